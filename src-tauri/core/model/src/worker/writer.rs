//! Continues a text under a grammar, always with the likeliest token, so that one text gives one reply.

use std::path::PathBuf;

use llama_cpp_2::model::{LlamaLoraAdapter, LlamaModel};
use llama_cpp_2::token::LlamaToken;
use llguidance::toktrie::SimpleVob;

use super::constraint::{Constraint, Grammars};
use super::sequence::Sequence;
use crate::Token;
use crate::protocol::{Choice, Completion, Failure, Reply, Written};

const MOST_TOKENS: usize = 256;
/// With the token before them, they fill one block of llama.cpp's matrix kernels.
const TOKENS_GUESSED: usize = 3;
const TOKENS_MATCHED: usize = 2;

pub struct Writer<'model> {
    model: &'model LlamaModel,
    sequence: Sequence<'model>,
    /// Where the state after the opening is kept between runs.
    saved: Option<PathBuf>,
}

impl<'model> Writer<'model> {
    pub fn new(model: &'model LlamaModel, sequence: Sequence<'model>, saved: Option<PathBuf>) -> Self {
        Self { model, sequence, saved }
    }

    /// The adapter is off for the opening, as it was in training.
    pub fn open(
        &mut self,
        opening: &str,
        adapter: Option<&mut LlamaLoraAdapter>,
        say: impl Fn(&Reply),
    ) -> Result<(), Failure> {
        let mut tokens = self.tokenise(opening);
        let vocabulary = self.model.vocab();
        if vocabulary.should_add_bos() {
            tokens.insert(0, vocabulary.bos().0);
        }
        self.sequence.open(&tokens, self.saved.as_deref(), adapter, |done, total| say(&Reply::Progress { done, total }))
    }

    /// After [`Self::open`].
    pub fn complete(
        &mut self,
        completion: &Completion,
        grammars: &Grammars,
        say: impl Fn(&Reply),
    ) -> Result<Written, Failure> {
        let mut constraint = grammars.constraint(&completion.grammar)?;
        let rest = self.tokenise(&completion.text.rest);
        let mut logits = self.sequence.ask(&rest, MOST_TOKENS + TOKENS_GUESSED)?;
        let (mut written, mut bytes, mut guessed) = (Written::default(), Vec::new(), Vec::new());
        let mut given = completion.begun.iter().copied();
        loop {
            let next = logits.pop_front().ok_or_else(damaged)?;
            // The reply may have begun something for which there is no name, such as a template when there are none.
            let Some(allowed) = constraint.allowed() else { return Ok(written) };
            let choice = Choice { start: bytes.len(), ..choose(&next, &allowed, given.next())? };
            if constraint.take(choice.token).is_err() {
                return Ok(written);
            }
            written.choices.push(choice);
            let tokens: Vec<_> = written.choices.iter().map(|choice| choice.token).collect();
            bytes.extend(self.model.vocab().token_to_piece(LlamaToken(choice.token), false, None));
            written.text = String::from_utf8_lossy(&bytes).into_owned();
            written.is_whole = constraint.is_complete();
            if written.is_whole || tokens.len() == MOST_TOKENS {
                return Ok(written);
            }
            say(&Reply::Writing(written.text.clone()));
            if guessed.first() == Some(&choice.token) {
                guessed.remove(0);
                continue;
            }
            self.sequence.take_back(guessed.len())?;
            guessed = given.clone().collect();
            if guessed.is_empty() {
                guessed = self.guess(&tokens, &mut constraint);
            }
            logits = self.sequence.extend(&[&[choice.token], &guessed[..]].concat())?;
        }
    }

    /// Several tokens cost little more than one, so what the grammar forces, or the text has had before, is tried at once.
    fn guess(&self, written: &[Token], constraint: &mut Constraint) -> Vec<Token> {
        let mut forced = self.tokenise(&constraint.forced());
        // The last may be the start of a longer token.
        forced.pop();
        let mut guessed =
            if forced.is_empty() { after_the_same(self.sequence.prompt(), written).to_vec() } else { forced };
        guessed.truncate(TOKENS_GUESSED);
        guessed.truncate(constraint.admits(&guessed).unwrap_or(0));
        guessed
    }

    /// Text that spells a control token stays text.
    fn tokenise(&self, text: &str) -> Vec<Token> {
        self.model.vocab().tokenize(text.as_bytes(), false, false).into_iter().map(|token| token.0).collect()
    }
}

/// What followed in `prompt` when it last had the tokens that `written` ends with.
fn after_the_same<'a>(prompt: &'a [Token], written: &[Token]) -> &'a [Token] {
    let Some(ending) = written.last_chunk::<TOKENS_MATCHED>() else { return &[] };
    let found = prompt.windows(TOKENS_MATCHED).rposition(|window| window == ending);
    found.map_or(&[], |at| &prompt[at + TOKENS_MATCHED..])
}

/// Probabilities are of all tokens, so that one which the grammar forced on the model counts as unlikely.
fn choose(logits: &[f32], allowed: &SimpleVob, given: Option<Token>) -> Result<Choice, Failure> {
    let peak = logits.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = logits.iter().map(|logit| (logit - peak).exp()).sum();
    let best_but = |other: Option<Token>| {
        let tokens = allowed.iter().map(|token| token as Token).filter(|token| Some(*token) != other);
        tokens.max_by(|a, b| logits[*a as usize].total_cmp(&logits[*b as usize]))
    };
    let token = given.or_else(|| best_but(None)).filter(|_| total.is_finite()).ok_or_else(damaged)?;
    let probability = |token: Token| logits.get(token as usize).map_or(0.0, |logit| (logit - peak).exp() / total);
    let rival = best_but(Some(token)).map(|rival| (rival, probability(rival)));
    Ok(Choice { token, start: 0, probability: probability(token), rival })
}

fn damaged() -> Failure {
    Failure::Unusable("its weights are damaged".into())
}
