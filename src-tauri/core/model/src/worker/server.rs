//! Answers the app's requests. Each attention cache takes its memory only when it is first needed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::{LlamaLoraAdapter, LlamaModel};

use super::constraint::Grammars;
use super::sequence::Sequence;
use super::session::Session;
use super::writer::Writer;
use super::{say, try_to_reach};
use crate::protocol::{Failure, Reply, Request};
use crate::{Prompt, Purpose};

const ACTION_TOKENS: u32 = 1792;
const PLAN_TOKENS: u32 = 3584;

/// Where the model's state is kept.
pub struct Files<'a> {
    /// After the fixed prompt, which holds nothing private.
    pub cache: &'a Path,
    /// After the opening of a plan, which holds the person's names.
    pub opening: &'a Path,
}

pub struct Server<'a> {
    backend: &'a LlamaBackend,
    model: &'a LlamaModel,
    files: Files<'a>,
    threads: i32,
    session: Option<Session<'a>>,
    fixed_prompt: Option<Prompt>,
    writers: HashMap<Purpose, Writer<'a>>,
    grammars: Option<Grammars>,
    /// Only the writers use it.
    adapter: Option<LlamaLoraAdapter>,
}

impl<'a> Server<'a> {
    pub fn new(
        backend: &'a LlamaBackend,
        model: &'a LlamaModel,
        adapter: Option<LlamaLoraAdapter>,
        files: Files<'a>,
        threads: i32,
    ) -> Self {
        let writers = HashMap::new();
        Self { backend, model, files, threads, session: None, fixed_prompt: None, writers, grammars: None, adapter }
    }

    pub fn answer(&mut self, request: Request) -> Result<Reply, Failure> {
        let cache = self.files.cache;
        Ok(match request {
            Request::Open(purpose, opening) => self.opened(purpose, &opening).map(|_| Reply::Ready)?,
            Request::Complete(completion) => {
                let grammars = self.grammars.take().map_or_else(|| Grammars::of(self.model), Ok)?;
                let writer = self.opened(completion.purpose, &completion.text.opening)?;
                let written = writer.complete(&completion, &grammars, say)?;
                self.grammars = Some(grammars);
                Reply::Completed(written)
            }
            Request::Prime(prompt) => {
                self.session()?.prime(&prompt, cache, |done, total| say(&Reply::Progress { done, total }))?;
                self.fixed_prompt = Some(prompt);
                Reply::Ready
            }
            Request::Begin { request, replies } => {
                let (prompt, session) = (self.fixed_prompt.clone(), self.session()?);
                if let Some(prompt) = prompt.filter(|_| !session.is_primed()) {
                    session.prime(&prompt, cache, |_, _| ())?;
                }
                Reply::Tokens(session.begin(&request, &replies))
            }
            Request::Write { reading, most_tokens } => self.session()?.write(&reading, most_tokens, say)?,
            Request::Reply { prompt, cache, request, most_tokens } => {
                self.session()?.reply(&prompt, &cache, &request, most_tokens, say)?
            }
            Request::Choose { reading, choices } => self.session()?.choose(&reading, &choices, say)?,
            Request::Score(query) => Reply::LogProbabilities(self.session()?.score(&query)?),
            Request::TryToReach(path) => Reply::Reached(try_to_reach(&path)),
        })
    }

    fn session(&mut self) -> Result<&mut Session<'a>, Failure> {
        let session = self.session.take().map_or_else(|| Session::new(self.backend, self.model, self.threads), Ok)?;
        Ok(self.session.insert(session))
    }

    fn opened(&mut self, purpose: Purpose, opening: &str) -> Result<&mut Writer<'a>, Failure> {
        let writer = match self.writers.entry(purpose) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let (tokens, saved) = match purpose {
                    Purpose::Action => (ACTION_TOKENS, None),
                    Purpose::Plan => (PLAN_TOKENS, Some(self.files.opening.to_owned())),
                };
                let sequence = Sequence::new(self.backend, self.model, tokens, self.threads)?;
                slot.insert(Writer::new(self.model, sequence, saved))
            }
        };
        writer.open(opening, self.adapter.as_mut(), say)?;
        Ok(writer)
    }
}
