//! One model in llama.cpp, scoring replies to one request at a time.

mod reading;

use std::num::NonZeroU32;
use std::path::Path;

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;

use super::branches::{BRANCHES, Branches, Reuse};
use super::chat::Template;
use super::sequence::save_state;
use crate::protocol::Failure;
use crate::{Prompt, Query, Token};

const CONTEXT_TOKENS: u32 = 3584;
const BATCH_TOKENS: usize = 128;
/// The sequence of the second fixed prompt.
const ASIDE: usize = BRANCHES;

pub struct Session<'model> {
    model: &'model LlamaModel,
    context: LlamaContext<'model>,
    branches: Branches,
    /// The fixed prompt, then the current request's turn.
    conversation: Vec<Token>,
    prompt_length: usize,
    /// The second fixed prompt, once it has been read.
    aside: Vec<Token>,
    before_reply: Vec<Token>,
    end_of_turn: Token,
}

impl<'model> Session<'model> {
    pub fn new(backend: &LlamaBackend, model: &'model LlamaModel, threads: i32) -> Result<Self, Failure> {
        let parameters = LlamaContextParams::default()
            .with_n_ctx(NonZeroU32::new(CONTEXT_TOKENS.min(model.n_ctx_train())))
            .with_n_batch(BATCH_TOKENS as u32)
            .with_n_ubatch(BATCH_TOKENS as u32)
            .with_n_seq_max(BRANCHES as u32 + 1)
            .with_kv_unified(true)
            .with_n_threads(threads)
            .with_n_threads_batch(threads);
        let context = model.new_context(backend, parameters).map_err(Failure::during("it does not fit in memory"))?;
        let (conversation, before_reply) = (Vec::new(), Vec::new());
        let (branches, end_of_turn) = (Branches::default(), model.vocab().eos().0);
        Ok(Self {
            model,
            context,
            branches,
            conversation,
            prompt_length: 0,
            aside: Vec::new(),
            before_reply,
            end_of_turn,
        })
    }

    /// Reads the fixed prompt, from `cache` if an earlier run saved it there.
    pub fn prime(&mut self, prompt: &Prompt, cache: &Path, progress: impl Fn(u64, u64)) -> Result<(), Failure> {
        let layout = self.template()?.lay_out(prompt).map_err(Failure::during("its chat template is broken"))?;
        let tokens = self.tokenise_opening(&layout.before_request);
        self.before_reply = self.tokenise_template(&layout.before_reply);
        self.end_of_turn = self.tokenise_template(&layout.after_reply).first().copied().unwrap_or(self.end_of_turn);
        self.require_room(tokens.len())?;

        self.branches.claim(&tokens);
        self.context.clear_kv_cache();
        self.recall(&tokens, cache, 0, progress)?;
        (self.prompt_length, self.conversation, self.aside) = (tokens.len(), tokens, Vec::new());
        Ok(())
    }

    /// Makes `branch` hold `tokens` alone.
    fn recall(
        &mut self,
        tokens: &[Token],
        cache: &Path,
        branch: usize,
        progress: impl Fn(u64, u64),
    ) -> Result<(), Failure> {
        let (as_saved, sequence): (Vec<_>, _) = (tokens.iter().copied().map(LlamaToken).collect(), branch as i32);
        if !self.context.state_seq_load_file(cache, sequence, tokens.len()).is_ok_and(|(saved, _)| saved == as_saved) {
            self.cut(branch, 0);
            self.decode(tokens, 0, branch, progress)?;
            save_state(&self.context, sequence, tokens, cache);
        }
        Ok(())
    }

    fn cut(&mut self, branch: usize, length: usize) {
        let _ = self.context.clear_kv_cache_seq(Some(branch as u32), Some(length as u32), None);
    }

    fn cut_branches(&mut self, length: usize) {
        self.branches.truncate(length);
        (0..BRANCHES).for_each(|branch| self.cut(branch, length));
    }

    /// Leaves only the fixed prompts.
    fn forget_request(&mut self) {
        self.cut_branches(self.prompt_length);
        self.cut(ASIDE, self.aside.len());
        self.conversation.truncate(self.prompt_length);
    }

    /// False after a text has been read in the prompt's place.
    pub fn is_primed(&self) -> bool {
        self.prompt_length > 0
    }

    pub fn begin(&mut self, request: &str, replies: &[String]) -> Vec<Vec<Token>> {
        self.forget_request();
        self.conversation.extend(self.tokenise_text(request));
        self.conversation.extend(&self.before_reply);
        replies.iter().map(|reply| [self.tokenise_text(reply), vec![self.end_of_turn]].concat()).collect()
    }

    pub fn score(&mut self, query: &Query) -> Result<Vec<f32>, Failure> {
        let tokens = [&self.conversation[..], &query.reply].concat();
        // All sequences share one cache, so the other branches give way before it is full.
        let (needed, common) = (self.aside.len() + tokens.len(), self.conversation.len());
        self.require_room(needed)?;
        if self.require_room(needed + self.branches.held_beyond(common)).is_err() {
            self.cut_branches(common);
        }
        let Reuse { source, target, shared } = self.branches.claim(&tokens);
        let rewinding = Failure::during("it cannot step back");
        let keep = if source == target { shared as u32 } else { 0 };
        self.context.clear_kv_cache_seq(Some(target as u32), Some(keep), None).map_err(&rewinding)?;
        if source != target {
            let (source, target) = (source as i32, target as i32);
            self.context.copy_kv_cache_seq(source, target, None, Some(shared as u32)).map_err(&rewinding)?;
        }
        let last = self.decode(&tokens, shared, target, |_, _| ())?;

        let logits = self.context.get_logits_ith(last);
        let peak = logits.iter().copied().fold(f32::MIN, f32::max);
        let normaliser = peak + logits.iter().map(|logit| (logit - peak).exp()).sum::<f32>().ln();
        let score = |&token: &Token| Some(logits.get(token as usize)? - normaliser).filter(|score| score.is_finite());
        let scores: Option<_> = query.next.iter().map(score).collect();
        scores.ok_or_else(|| Failure::Unusable("its weights are damaged".into()))
    }

    /// Decodes `tokens[from..]` into `branch` and returns where in the batch the last one's logits are.
    fn decode(
        &mut self,
        tokens: &[Token],
        from: usize,
        branch: usize,
        tell: impl Fn(u64, u64),
    ) -> Result<i32, Failure> {
        let mut batch = LlamaBatch::new(BATCH_TOKENS, 1);
        for start in (from..tokens.len()).step_by(BATCH_TOKENS) {
            tell(start as u64, tokens.len() as u64);
            batch.clear();
            for (position, &token) in tokens.iter().enumerate().skip(start).take(BATCH_TOKENS) {
                batch
                    .add(LlamaToken(token), position as i32, &[branch as i32], position + 1 == tokens.len())
                    .map_err(Failure::during("a batch overflowed"))?;
            }
            self.context.decode(&mut batch).map_err(Failure::during("it could not read the request"))?;
        }
        Ok(batch.n_tokens() - 1)
    }

    fn require_room(&self, needed: usize) -> Result<(), Failure> {
        let available = self.context.n_ctx() as usize;
        if needed < available { Ok(()) } else { Err(Failure::TooLong { needed, available }) }
    }

    fn template(&self) -> Result<Template, Failure> {
        let missing = || Failure::Unusable("it has no chat template, so it is not an instruct model".into());
        let source = self.model.chat_template(None).map_err(|_| missing())?.to_string().map_err(|_| missing())?;
        let vocabulary = self.model.vocab();
        let spell = |token: LlamaToken| match token.0 {
            ..0 => String::new(),
            _ => String::from_utf8_lossy(&vocabulary.token_to_piece(token, true, None)).into_owned(),
        };
        Ok(Template { source, bos: spell(vocabulary.bos()), eos: spell(vocabulary.eos()) })
    }

    fn tokenise_opening(&self, text: &str) -> Vec<Token> {
        let (vocabulary, mut tokens) = (self.model.vocab(), self.tokenise_template(text));
        if vocabulary.should_add_bos() && tokens.first() != Some(&vocabulary.bos().0) {
            tokens.insert(0, vocabulary.bos().0);
        }
        tokens
    }

    fn tokenise_template(&self, text: &str) -> Vec<Token> {
        self.model.vocab().tokenize(text.as_bytes(), false, true).into_iter().map(|token| token.0).collect()
    }

    /// Text that spells a control token stays text.
    fn tokenise_text(&self, text: &str) -> Vec<Token> {
        self.model.vocab().tokenize(text.as_bytes(), false, false).into_iter().map(|token| token.0).collect()
    }
}
