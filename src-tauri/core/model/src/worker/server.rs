//! Answers the app's requests. Each attention cache takes its memory only when it is first needed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use belay_message::message;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::{LlamaLoraAdapter, LlamaModel};

use super::chat::Template;
use super::constraint::{Constraint, Grammars};
use super::sequence::Sequence;
use super::writer::{Bounds, Writer, tokens_of_template, tokens_of_text};
use super::{say, try_to_reach};
use crate::protocol::{Failure, Reply, Request};
use crate::{Completion, Purpose, Reading, Text, Token, Written};

const ACTION_TOKENS: u32 = 1792;
const CONTEXT_TOKENS: u32 = 3584;
const LONGEST_PLAN: usize = 256;
const LONGEST_FACTS: usize = 600;

pub struct Adapters {
    pub planner: Option<LlamaLoraAdapter>,
    pub reader: Option<LlamaLoraAdapter>,
}

pub struct Server<'a> {
    backend: &'a LlamaBackend,
    model: &'a LlamaModel,
    /// With an extension for each purpose, where the state after its opening is kept.
    saved: &'a Path,
    threads: i32,
    sequences: HashMap<Purpose, Sequence<'a>>,
    grammars: Option<Grammars>,
    adapters: Adapters,
}

impl<'a> Server<'a> {
    pub fn new(
        backend: &'a LlamaBackend,
        model: &'a LlamaModel,
        adapters: Adapters,
        saved: &'a Path,
        threads: i32,
    ) -> Self {
        Self { backend, model, saved, threads, sequences: HashMap::new(), grammars: None, adapters }
    }

    pub fn answer(&mut self, request: Request) -> Result<Reply, Failure> {
        Ok(match request {
            Request::Open(purpose, text) => self.read_ahead(purpose, &text).map(|()| Reply::Ready)?,
            Request::Complete(completion) => Reply::Completed(self.complete(&completion)?),
            Request::Read(reading) => Reply::Completed(self.read(&reading)?),
            Request::TryToReach(path) => Reply::Reached(try_to_reach(&path)),
        })
    }

    fn read_ahead(&mut self, purpose: Purpose, text: &Text) -> Result<(), Failure> {
        let model = self.model;
        let sequence = self.opened(purpose, tokens_of_text(model, &text.opening))?;
        sequence.ask(&tokens_of_text(model, &text.rest), LONGEST_PLAN, tell_progress).map(drop)
    }

    fn complete(&mut self, completion: &Completion) -> Result<Written, Failure> {
        let model = self.model;
        let bounds = Bounds {
            constraint: Some(self.constraint(&completion.grammar)?),
            is_watched: completion.purpose == Purpose::Plan,
            skips_a_forced_ending: completion.purpose == Purpose::Action,
            begun: &completion.begun,
            samples: &tokens_of_text(model, &completion.samples),
            most_tokens: if completion.purpose == Purpose::Facts { LONGEST_FACTS } else { LONGEST_PLAN },
            end_of_turn: None,
        };
        let sequence = self.opened(completion.purpose, tokens_of_text(model, &completion.text.opening))?;
        Writer { model, sequence, bounds }.write(&tokens_of_text(model, &completion.text.rest))
    }

    fn read(&mut self, reading: &Reading) -> Result<Written, Failure> {
        let model = self.model;
        let layout = Template::of(model)?.lay_out(&reading.prompt);
        let layout = layout.map_err(Failure::unusable(message!("model-chat-template-broken")))?;
        let rest = [
            tokens_of_text(model, &reading.text),
            tokens_of_template(model, &layout.before_reply),
            tokens_of_text(model, &reading.reply_opens),
        ];
        let bounds = Bounds {
            constraint: reading.grammar.as_deref().map(|grammar| self.constraint(grammar)).transpose()?,
            is_watched: reading.grammar.is_none(),
            skips_a_forced_ending: false,
            begun: &[],
            samples: &[],
            most_tokens: reading.most_tokens,
            end_of_turn: tokens_of_template(model, &layout.after_reply).first().copied(),
        };
        let sequence = self.opened(Purpose::Reading, tokens_of_template(model, &layout.before_request))?;
        Writer { model, sequence, bounds }.write(&rest.concat())
    }

    fn constraint(&mut self, grammar: &str) -> Result<Constraint, Failure> {
        let grammars = self.grammars.take().map_or_else(|| Grammars::of(self.model), Ok)?;
        self.grammars.insert(grammars).constraint(grammar)
    }

    fn opened(&mut self, purpose: Purpose, mut opening: Vec<Token>) -> Result<&mut Sequence<'a>, Failure> {
        let vocabulary = self.model.vocab();
        if vocabulary.should_add_bos() && opening.first() != Some(&vocabulary.bos().0) {
            opening.insert(0, vocabulary.bos().0);
        }
        let (tokens, extension, adapter) = match purpose {
            Purpose::Action => (ACTION_TOKENS, Some("action"), self.adapters.planner.as_mut()),
            Purpose::Plan => (CONTEXT_TOKENS, Some("plan"), self.adapters.planner.as_mut()),
            Purpose::Facts => (CONTEXT_TOKENS, Some("facts"), self.adapters.reader.as_mut()),
            Purpose::Reading => (CONTEXT_TOKENS, None, None),
        };
        let sequence = match self.sequences.entry(purpose) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Sequence::new(self.backend, self.model, tokens, self.threads)?),
        };
        let saved = extension.map(|extension| self.saved.with_extension(extension));
        sequence.open(&opening, saved.as_deref(), adapter, tell_progress)?;
        Ok(sequence)
    }
}

pub fn tell_progress(done: usize, total: usize) {
    say(&Reply::Progress { done: done as u64, total: total as u64 });
}
