//! Splitting a text into passages that a model can hold.

use std::collections::HashSet;

use belay_plan::{fold, is_an_ideograph, singular};

/// About 1,100 tokens of English, and under 3,000 of anything.
pub const LONG: usize = 4800;
pub const SHORT: usize = 1600;
/// So that renew finds renewal.
pub const LETTERS_IN_A_STEM: usize = 5;

/// A byte of an ordinary word is a fraction of a token. Any other byte can be a whole one.
fn weight(character: char) -> usize {
    if character.is_ascii_lowercase() || character == ' ' { 1 } else { 3 * character.len_utf8() }
}

/// All of `text`, in passages that weigh `most` at most and end with a sentence or a line where they can.
pub fn split(mut text: &str, most: usize) -> Vec<&str> {
    let mut passages = Vec::new();
    while !text.is_empty() {
        let mut total = 0;
        let overflow = text.char_indices().find(|(_, character)| {
            total += weight(*character);
            total > most
        });
        let end = overflow.map_or(text.len(), |(end, _)| {
            let after = |mark: &str| text[..end].rfind(mark).map(|at| at + mark.len()).filter(|at| *at > end / 2);
            [".\n", ". ", "。", "\n", " "].into_iter().find_map(after).unwrap_or(end)
        });
        let (passage, rest) = text.split_at(end);
        passages.push(passage);
        text = rest;
    }
    passages
}

/// Up to `count` passages that share the rarest words with `question`, in the text's order.
pub fn nearest<'a>(passages: &[&'a str], question: &str, count: usize) -> Vec<&'a str> {
    let asked = terms(question);
    let held: Vec<_> = passages.iter().map(|passage| terms(passage)).collect();
    let mut scores: Vec<_> = (0..passages.len()).map(|index| (index, 0.0)).collect();
    for term in &asked {
        let holders: Vec<_> = (0..held.len()).filter(|&index| held[index].contains(term)).collect();
        holders.iter().for_each(|&index| scores[index].1 += (held.len() as f32 / holders.len() as f32).ln());
    }
    scores.retain(|(_, score)| *score > 0.0);
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    scores.truncate(count);
    scores.sort_by_key(|(index, _)| *index);
    scores.into_iter().map(|(index, _)| passages[index]).collect()
}

/// What every text with this term holds, once folded. "Cities" has the term "city".
pub fn always_spelt(term: &str) -> &str {
    term.strip_suffix('y').unwrap_or(term)
}

/// The stems of words, and pairs of characters where a script has no spaces.
pub fn terms(text: &str) -> HashSet<String> {
    let letters: Vec<_> = fold(text).chars().collect();
    let goes_on =
        |a: &char, b: &char| a.is_alphanumeric() && b.is_alphanumeric() && is_an_ideograph(*a) == is_an_ideograph(*b);
    let mut terms = HashSet::new();
    for word in letters.chunk_by(goes_on) {
        match word {
            [first, _, ..] if is_an_ideograph(*first) => terms.extend(word.windows(2).map(String::from_iter)),
            [_] | [_, _] => {}
            _ if word.iter().any(char::is_ascii_digit) => drop(terms.insert(String::from_iter(word))),
            _ => drop(terms.insert(singular(&String::from_iter(word)).chars().take(LETTERS_IN_A_STEM).collect())),
        }
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_loses_nothing_and_keeps_to_the_limit() {
        for text in ["One sentence here. ".repeat(900), "押金两个月。".repeat(900), "9".repeat(9000), "🧗".repeat(900)]
        {
            let passages = split(&text, SHORT);
            assert_eq!(passages.concat(), text);
            assert!(passages.iter().all(|passage| (1..=SHORT).contains(&passage.chars().map(weight).sum())));
        }
        assert_eq!(split("one two. three four five", 16), ["one two. ", "three four five"]);
    }

    #[test]
    fn a_text_always_spells_its_own_terms() {
        let text = "Cities, BOXES and Ｆｉｌｅｓ of the day: 押金两个月, ΟΔΟΣ INV-2041y";
        assert_eq!(terms(text).iter().find(|term| !fold(text).contains(always_spelt(term))), None);
    }

    #[test]
    fn the_nearest_passages_share_a_word_that_not_all_have() {
        let passages = ["the rent is due", "the Deposits are held", "the 押金两个月"];
        assert_eq!(nearest(&passages, "what about the deposit?", 2), [passages[1]]);
        assert_eq!(nearest(&passages, "押金是多少", 2), [passages[2]]);
        assert!(nearest(&passages, "the pets?", 2).is_empty());
    }
}
