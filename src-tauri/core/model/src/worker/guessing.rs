//! Guesses how a reply goes on. Tokens cost less together than one by one, so a guess is checked with the token before it.

use std::collections::BTreeMap;

use crate::Token;

pub const MOST_GUESSED: usize = 4;
/// A wrong guess costs nearly as much as a right one saves.
const WORTH_TRYING: f32 = 0.55;
const LONGEST_MATCH: usize = 3;
const TOKENS_MATCHED_IN_THE_PROMPT: usize = 2;
/// How often a reply that has begun to copy from the prompt goes on with it.
const GOES_ON_COPYING: f32 = 0.6;

/// `samples` are other replies, one after the other.
pub fn guess(written: &[Token], prompt: &[Token], samples: &[Token]) -> Vec<Token> {
    let mut tokens = written.to_vec();
    let mut chance = 1.0;
    while tokens.len() < written.len() + MOST_GUESSED {
        let usual = usual_after(&tokens, samples).filter(|(_, share)| *share >= GOES_ON_COPYING);
        let Some((token, share)) = usual.or_else(|| Some((copied_after(&tokens, prompt)?, GOES_ON_COPYING))) else {
            break;
        };
        chance *= share;
        if chance < WORTH_TRYING {
            break;
        }
        tokens.push(token);
    }
    tokens.split_off(written.len())
}

/// What most often follows the longest ending of `written` that `samples` have twice, and how often.
fn usual_after(written: &[Token], samples: &[Token]) -> Option<(Token, f32)> {
    (1..=LONGEST_MATCH.min(written.len())).rev().find_map(|length| {
        let ending = &written[written.len() - length..];
        let mut counts = BTreeMap::<Token, usize>::new();
        for run in samples.windows(length + 1).filter(|run| run.starts_with(ending)) {
            *counts.entry(run[length]).or_default() += 1;
        }
        let all: usize = counts.values().sum();
        let (token, count) = counts.into_iter().max_by_key(|(_, count)| *count).filter(|_| all > 1)?;
        // Two of two is less sure than twenty of twenty.
        Some((token, count as f32 / (all as f32 + 0.5)))
    })
}

/// What followed in `prompt` when it last had the tokens that `written` ends with.
fn copied_after(written: &[Token], prompt: &[Token]) -> Option<Token> {
    let ending = written.last_chunk::<TOKENS_MATCHED_IN_THE_PROMPT>()?;
    prompt.windows(ending.len() + 1).rfind(|run| run.starts_with(ending))?.last().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guess_follows_the_samples_while_they_agree_and_else_the_prompt() {
        let samples = [[1, 2, 3, 4], [1, 2, 3, 5]].concat().repeat(4);
        assert_eq!(guess(&[9, 1], &[], &samples), [2, 3]);
        assert_eq!(guess(&[2, 3], &[2, 3, 7, 8], &samples), [7]);
        assert_eq!(guess(&[9], &[], &samples), [0; 0]);
    }
}
