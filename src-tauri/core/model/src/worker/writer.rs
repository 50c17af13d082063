//! Continues a text, always with the likeliest token, so that one text gives one reply.

use belay_message::message;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use llguidance::toktrie::SimpleVob;

use super::constraint::Constraint;
use super::guessing::{MOST_GUESSED, guess};
use super::say;
use super::sequence::Sequence;
use super::server::tell_progress;
use crate::Token;
use crate::protocol::{Choice, Failure, Reply, Written};

const MOST_RIVALS: usize = 3;
/// In free writing, no run of this many tokens may come twice, since a small model can repeat itself to the limit.
const LONGEST_REPEAT: usize = 12;
/// A plan may say a thing twice, but one that ends in so many tokens of one short phrase will never finish.
const TOKENS_IN_A_LOOP: usize = 48;

/// What a reply must keep to.
pub struct Bounds<'a> {
    /// With none, the model writes freely.
    pub constraint: Option<Constraint>,
    /// Its words are told as they come.
    pub is_watched: bool,
    /// Once the grammar leaves one way to end, the model is not asked how likely it finds that.
    pub skips_a_forced_ending: bool,
    pub begun: &'a [Choice],
    pub samples: &'a [Token],
    pub most_tokens: usize,
    pub end_of_turn: Option<Token>,
}

pub struct Writer<'a, 'model> {
    pub model: &'model LlamaModel,
    /// It has read its opening.
    pub sequence: &'a mut Sequence<'model>,
    pub bounds: Bounds<'a>,
}

impl Writer<'_, '_> {
    /// `rest` is what follows the opening.
    pub fn write(mut self, rest: &[Token]) -> Result<Written, Failure> {
        let mut logits = self.sequence.ask(rest, self.bounds.most_tokens + MOST_GUESSED, tell_progress)?;
        let mut written = Written::default();
        let mut bytes = Vec::new();
        let mut tokens = Vec::new();
        let mut guessed = Vec::new();
        let mut begun = self.bounds.begun.iter().cloned();
        if begun.len() == 0 {
            self.sequence.begin_reply()?;
        }
        loop {
            let choice = match begun.next() {
                Some(given) => given,
                None => {
                    let next = logits.pop_front().ok_or_else(damaged)?;
                    // The reply may have begun something for which there is no name, such as a template when there are none.
                    let Some(allowed) = self.allowed(next.len()) else { return Ok(written) };
                    Choice { start: bytes.len(), ..choose(self.model, &next, allowed)? }
                }
            };
            let token = choice.token;
            if let Some(constraint) = &mut self.bounds.constraint {
                if constraint.take(token).is_err() {
                    return Ok(written);
                }
                written.is_whole = constraint.is_complete();
            } else if self.ends_the_turn(token) {
                return Ok(Written { is_whole: true, ..written });
            } else if repeats(&tokens) {
                return Ok(written);
            }
            written.choices.push(choice);
            tokens.push(token);
            bytes.extend(self.model.vocab().token_to_piece(LlamaToken(token), false, None));
            written.text = String::from_utf8_lossy(&bytes).into_owned();
            if written.is_whole || tokens.len() >= self.bounds.most_tokens || loops(&tokens) {
                return Ok(written);
            }
            if let Some(ending) = self.forced_ending() {
                return Ok(Written { text: written.text + &ending, is_whole: true, ..written });
            }
            if begun.len() > 0 {
                continue;
            }
            if self.bounds.is_watched {
                say(&Reply::Writing(written.text.clone()));
            }
            if guessed.first() == Some(&token) {
                guessed.remove(0);
                continue;
            }
            guessed = self.guess(&tokens);
            logits = self.sequence.go_on(&tokens, &guessed)?;
        }
    }

    fn forced_ending(&mut self) -> Option<String> {
        let constraint = self.bounds.constraint.as_mut().filter(|_| self.bounds.skips_a_forced_ending)?;
        Some(constraint.forced()).filter(|forced| forced.ends_with('\n'))
    }

    fn allowed(&mut self, vocabulary_size: usize) -> Option<SimpleVob> {
        let constraint = self.bounds.constraint.as_mut();
        constraint.map_or_else(|| Some(SimpleVob::alloc_ones(vocabulary_size)), Constraint::allowed)
    }

    fn ends_the_turn(&self, token: Token) -> bool {
        Some(token) == self.bounds.end_of_turn || self.model.vocab().is_eog(LlamaToken(token))
    }

    fn guess(&mut self, written: &[Token]) -> Vec<Token> {
        let Some(constraint) = &mut self.bounds.constraint else { return Vec::new() };
        let mut forced = tokens_of_text(self.model, &constraint.forced());
        // The last may be the start of a longer token.
        forced.pop();
        forced.truncate(MOST_GUESSED);
        let mut guessed =
            if forced.is_empty() { guess(written, self.sequence.prompt(), self.bounds.samples) } else { forced };
        guessed.truncate(constraint.admits(&guessed).unwrap_or(0));
        // Nothing follows the end of a line of a plan, so that token need not be read.
        let ends_a_line =
            |token: &mut Token| self.model.vocab().token_to_piece(LlamaToken(*token), false, None).ends_with(b"\n");
        guessed.pop_if(ends_a_line);
        guessed
    }
}

/// Text that spells a control token stays text.
pub fn tokens_of_text(model: &LlamaModel, text: &str) -> Vec<Token> {
    model.vocab().tokenize(text.as_bytes(), false, false).into_iter().map(|token| token.0).collect()
}

pub fn tokens_of_template(model: &LlamaModel, text: &str) -> Vec<Token> {
    model.vocab().tokenize(text.as_bytes(), false, true).into_iter().map(|token| token.0).collect()
}

fn repeats(tokens: &[Token]) -> bool {
    let mut runs = tokens.windows(LONGEST_REPEAT);
    runs.next_back().is_some_and(|latest| runs.any(|earlier| earlier == latest))
}

fn loops(tokens: &[Token]) -> bool {
    let Some(ending) = tokens.last_chunk::<TOKENS_IN_A_LOOP>() else { return false };
    (1..=LONGEST_REPEAT).any(|period| ending[period..] == ending[..TOKENS_IN_A_LOOP - period])
}

/// Probabilities are of all tokens, so that one which the grammar forced on the model counts as unlikely.
fn choose(model: &LlamaModel, logits: &[f32], mut allowed: SimpleVob) -> Result<Choice, Failure> {
    let peak = logits.iter().copied().fold(f32::MIN, f32::max);
    let weights: Vec<f32> = logits.iter().map(|logit| (logit - peak).exp()).collect();
    let total: f32 = weights.iter().sum();
    let probability = |token: u32| weights.get(token as usize).map_or(0.0, |weight| weight / total);
    let ruled_out = (1.0 - allowed.iter().map(probability).sum::<f32>()).max(0.0);
    let in_lower_case = |token| model.vocab().token_to_piece(LlamaToken(token), false, None).to_ascii_lowercase();
    let mut ranked = Vec::<(Token, f32)>::new();
    while let Some(token) = likeliest(logits, &allowed).filter(|_| total.is_finite()) {
        let is_full = ranked.len() > MOST_RIVALS;
        // Belay compares names in any case, so wavering between cases is no doubt.
        match ranked.iter_mut().find(|(other, _)| in_lower_case(*other) == in_lower_case(token)) {
            Some((_, sum)) => *sum += probability(token as u32),
            None if is_full => break,
            None => ranked.push((token, probability(token as u32))),
        }
        allowed.disallow_token(token as u32);
    }
    ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let (&(token, probability), rivals) = ranked.split_first().ok_or_else(damaged)?;
    Ok(Choice { token, start: 0, probability, rivals: rivals.to_vec(), ruled_out })
}

fn likeliest(logits: &[f32], allowed: &SimpleVob) -> Option<Token> {
    allowed.iter().max_by(|a, b| logits[*a as usize].total_cmp(&logits[*b as usize])).map(|token| token as Token)
}

fn damaged() -> Failure {
    Failure::Unusable(message!("model-weights-damaged"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_over_and_over_is_a_loop_and_a_long_one_said_twice_is_not() {
        let repeated = |length: Token, times| Vec::from_iter(0..length).repeat(times);
        assert!(loops(&repeated(7, 7)));
        assert!(!loops(&repeated(7, 3)) && !loops(&repeated(30, 2)));
    }
}
