//! One run of tokens in llama.cpp's attention cache: an opening, the rest of the prompt, and the reply so far.
//!
//! Rounding depends on how tokens are batched. So what is kept from an earlier request is only ever whole batches, and the
//! result does not depend on what was asked before.

use std::collections::VecDeque;
use std::fs;
use std::num::NonZeroU32;
use std::path::Path;

use belay_message::message;
use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::{LlamaLoraAdapter, LlamaModel};
use llama_cpp_2::token::LlamaToken;

use crate::Token;
use crate::protocol::Failure;

const BATCH_TOKENS: usize = 64;
/// llama.cpp multiplies this many tokens at once, in about the time that two take by themselves.
const TOKENS_AT_ONCE: usize = 4;

/// For each token that was read, the scores of all that could follow it.
pub type Logits = VecDeque<Vec<f32>>;

pub struct Sequence<'model> {
    context: LlamaContext<'model>,
    held: Vec<Token>,
    opening_length: usize,
    /// The prompt's length and what follows it, for another reply to the same one.
    asked: Option<(usize, Logits)>,
}

impl<'model> Sequence<'model> {
    pub fn new(backend: &LlamaBackend, model: &'model LlamaModel, tokens: u32, threads: i32) -> Result<Self, Failure> {
        let parameters = LlamaContextParams::default()
            .with_n_ctx(NonZeroU32::new(tokens.min(model.n_ctx_train())))
            .with_n_batch(BATCH_TOKENS as u32)
            .with_n_ubatch(BATCH_TOKENS as u32)
            .with_flash_attention_policy(llama_cpp_sys_2::LLAMA_FLASH_ATTN_TYPE_DISABLED)
            .with_n_threads(threads)
            .with_n_threads_batch(threads);
        let context =
            model.new_context(backend, parameters).map_err(Failure::unusable(message!("model-out-of-memory")))?;
        Ok(Self { context, held: Vec::new(), opening_length: 0, asked: None })
    }

    pub fn prompt(&self) -> &[Token] {
        &self.held[..self.asked.as_ref().map_or(0, |(length, _)| *length)]
    }

    /// Reads `opening` without the adapter, unless it is held or `saved`, and then turns the adapter on.
    pub fn open(
        &mut self,
        opening: &[Token],
        saved: Option<&Path>,
        mut adapter: Option<&mut LlamaLoraAdapter>,
        progress: impl Fn(usize, usize),
    ) -> Result<(), Failure> {
        self.require_room(opening.len())?;
        if let Some(path) = saved.filter(|_| self.held.is_empty()) {
            self.load(path);
        }
        if self.held[..self.opening_length] != *opening {
            let shared = self.held[..self.opening_length].iter().zip(opening).take_while(|(a, b)| a == b).count();
            self.cut(shared - shared % BATCH_TOKENS)?;
            self.opening_length = opening.len();
            self.asked = None;
            if let Some(adapter) = adapter.as_deref_mut() {
                self.context
                    .lora_adapter_remove(adapter)
                    .map_err(Failure::unusable(message!("model-adapter-failed")))?;
            }
            for batch in opening[self.held.len()..].chunks(BATCH_TOKENS) {
                progress(self.held.len(), opening.len());
                self.decode(batch, 0)?;
            }
            saved.inspect(|path| self.save(path));
        }
        let set = adapter.map(|adapter| self.context.lora_adapter_set(adapter, 1.0));
        set.transpose().map(drop).map_err(Failure::unusable(message!("model-adapter-failed")))
    }

    /// Reads the rest of the prompt, and leaves room for a reply.
    pub fn ask(&mut self, rest: &[Token], room: usize, progress: impl Fn(usize, usize)) -> Result<Logits, Failure> {
        self.require_room(self.opening_length + rest.len() + room)?;
        let same = self.asked.clone().filter(|(length, _)| self.held[self.opening_length..*length] == *rest);
        if let Some((_, logits)) = same {
            return Ok(logits);
        }
        self.cut(self.opening_length)?;
        let mut logits = Logits::new();
        for batch in rest.chunks(BATCH_TOKENS) {
            progress(self.held.len() - self.opening_length, rest.len());
            logits = self.decode(batch, 1)?;
        }
        self.asked = Some((self.held.len(), logits.clone()));
        Ok(logits)
    }

    /// Forgets the last reply. One that is to branch off from it leaves this out, and so need not read their shared start.
    pub fn begin_reply(&mut self) -> Result<(), Failure> {
        self.cut(self.prompt().len())
    }

    /// Reads what it does not yet hold of `reply`, and then `guessed`. Gives the logits after the reply and after each guess.
    pub fn go_on(&mut self, reply: &[Token], guessed: &[Token]) -> Result<Logits, Failure> {
        let start = self.prompt().len();
        let shared = self.held[start..].iter().zip(reply).take_while(|(a, b)| a == b).count();
        let kept = shared.min(reply.len().saturating_sub(1));
        self.cut(start + kept)?;
        let unread = [&reply[kept..], guessed].concat();
        let (earlier, last) = unread.split_at(unread.len().saturating_sub(BATCH_TOKENS));
        for batch in earlier.chunks(BATCH_TOKENS) {
            self.decode(batch, 0)?;
        }
        self.decode(last, 1 + guessed.len())
    }

    fn cut(&mut self, length: usize) -> Result<(), Failure> {
        self.held.truncate(length);
        let cleared = self.context.clear_kv_cache_seq(Some(0), Some(length as u32), None);
        cleared.map(drop).map_err(Failure::unusable(message!("model-cannot-step-back")))
    }

    /// Gives the logits of the last `wanted` tokens.
    fn decode(&mut self, tokens: &[Token], wanted: usize) -> Result<Logits, Failure> {
        let mut batch = LlamaBatch::new(BATCH_TOKENS, 1);
        let first_wanted = tokens.len() - wanted;
        let is_worth_filling = tokens.len() > 2 * TOKENS_AT_ONCE && tokens.len() % TOKENS_AT_ONCE > 1;
        let length = if is_worth_filling { tokens.len().next_multiple_of(TOKENS_AT_ONCE) } else { tokens.len() };
        for (index, &token) in tokens.iter().cycle().take(length).enumerate() {
            let position = (self.held.len() + index) as i32;
            let added = batch.add(LlamaToken(token), position, &[0], (first_wanted..tokens.len()).contains(&index));
            added.map_err(Failure::unusable(message!("model-batch-overflowed")))?;
        }
        self.context.decode(&mut batch).map_err(Failure::unusable(message!("model-request-not-read")))?;
        self.held.extend(tokens);
        self.cut(self.held.len())?;
        Ok((first_wanted..tokens.len()).map(|index| self.context.get_logits_ith(index as i32).to_vec()).collect())
    }

    fn load(&mut self, path: &Path) {
        if let Ok((tokens, _)) = self.context.state_seq_load_file(path, 0, self.context.n_ctx() as usize) {
            self.held = tokens.into_iter().map(|token| token.0).collect();
            self.opening_length = self.held.len();
        }
    }

    /// Without the file the next start is slower, and no worse.
    fn save(&self, path: &Path) {
        let tokens: Vec<_> = self.held.iter().copied().map(LlamaToken).collect();
        let partial = path.with_extension(format!("{}.part", std::process::id()));
        let is_saved = self.context.state_seq_save_file(&partial, 0, &tokens).is_ok()
            && belay_platform::sync_file(&partial).is_ok();
        let _ = if is_saved { fs::rename(&partial, path) } else { fs::remove_file(&partial) };
    }

    fn require_room(&self, needed: usize) -> Result<(), Failure> {
        let available = self.context.n_ctx() as usize;
        if needed < available { Ok(()) } else { Err(Failure::TooLong { needed, available }) }
    }
}
