//! Finds the words that a name shares with the request. It knows no language, only letters.

use std::cell::RefCell;

use belay_message::message;
use belay_plan::{Cause, Overlap, Refusal, fold, is_an_ideograph};
use foldhash::HashMap;

const MOST_WORDS: usize = 128;
const MOST_BYTES: usize = 4000;
/// In a longer text, a short word may be there by chance.
const SHORT_TEXT_WORDS: usize = 3;
const TELLING_LETTERS: usize = 5;

#[derive(Default)]
pub struct Words {
    /// Folded, and each only once.
    own: Vec<String>,
    /// Names repeat their words, and there may be 500,000 of them.
    compared: RefCell<HashMap<String, u128>>,
}

#[derive(PartialEq)]
enum Class {
    Letter,
    Digit,
    /// Of a script that has no spaces.
    Ideograph,
    Other,
}

impl Words {
    pub fn of(request: &str) -> Result<Self, Refusal> {
        if request.len() > MOST_BYTES {
            return Err(Cause::Limit.because(message!("planner-request-too-long")));
        }
        Ok(Self::default().with(request))
    }

    pub fn with(self, more: &str) -> Self {
        let mut own = self.own;
        for word in words_in(more).map(fold) {
            if !own.contains(&word) && own.len() < MOST_WORDS {
                own.push(word);
            }
        }
        Self { own, compared: RefCell::default() }
    }

    pub fn compare(&self, text: &str) -> Option<Overlap> {
        let mut words = 0;
        let mut count = 0;
        let mut shared = 0;
        let mut all = 0;
        let mut longest = 0;
        let has_capitals = text.starts_with(char::is_uppercase) && text.contains(' ');
        for word in words_in(text) {
            // Among words with capitals, a very short one without is seldom a name.
            let is_filler = has_capitals && word.len() <= 3 && word.starts_with(char::is_lowercase);
            let alike = if is_filler { 0 } else { self.alike(word) };
            if alike & !words != 0 {
                shared += word.len();
                longest = longest.max(word.len());
            }
            words |= alike;
            count += 1;
            all += word.len();
        }
        let is_telling = count <= SHORT_TEXT_WORDS || longest >= TELLING_LETTERS || 3 * shared >= all;
        // Letters in common count up to double, as they come to be all of the text.
        (words != 0 && is_telling).then(|| Overlap { words, strength: (10 * shared * (all + shared) / all) as u32 })
    }

    fn alike(&self, word: &str) -> u128 {
        if let Some(known) = self.compared.borrow().get(word) {
            return *known;
        }
        let folded = fold(word);
        let alike = self.own.iter().enumerate().filter(|(_, own)| are_alike(own, &folded));
        let alike = alike.fold(0, |bits, (index, _)| bits | 1 << index);
        self.compared.borrow_mut().insert(word.to_owned(), alike);
        alike
    }
}

/// The same, or one is the other cut short, or they are one slip of the fingers apart.
fn are_alike(said: &str, stored: &str) -> bool {
    let shorter = said.len().min(stored.len());
    if said.starts_with(|first: char| class(first) != Class::Letter) {
        return said == stored && shorter >= 2;
    }
    let common = said.bytes().zip(stored.bytes()).take_while(|(a, b)| a == b).count();
    let apart = said.len().abs_diff(stored.len());
    match shorter {
        0..3 => false,
        3 => common == 3 && (stored.len() <= 4),
        4 => common == 4,
        _ => {
            common >= 5 && common + 2 >= shorter || common > 0 && apart <= 1 && strsim::osa_distance(said, stored) <= 1
        }
    }
}

fn class(letter: char) -> Class {
    match letter {
        _ if is_an_ideograph(letter) => Class::Ideograph,
        _ if letter.is_numeric() => Class::Digit,
        _ if letter.is_alphabetic() => Class::Letter,
        _ => Class::Other,
    }
}

/// "ScanMay_02" gives "Scan", "May" and "02". Each pair of neighbouring ideographs is a word.
pub fn words_in(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|letter| class(letter) == Class::Other);
            let mut letters = rest.char_indices();
            let (_, first) = letters.next()?;
            let own = class(first);
            if own == Class::Ideograph {
                let second = letters.next().filter(|(_, second)| class(*second) == own);
                let pair = second.map(|(at, second)| &rest[..at + second.len_utf8()]);
                rest = &rest[first.len_utf8()..];
                if pair.is_some() {
                    return pair;
                }
                continue;
            }
            let mut pairs = rest.chars().zip(letters);
            let end = pairs.find(|(a, (_, b))| class(*b) != own || a.is_lowercase() && b.is_uppercase());
            let word;
            (word, rest) = rest.split_at(end.map_or(rest.len(), |(_, (at, _))| at));
            return Some(word);
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_at_case_digits_and_pairs_of_ideographs() {
        assert_eq!(
            words_in("ScanMay_02b 三月发票").collect::<Vec<_>>(),
            ["Scan", "May", "02", "b", "三月", "月发", "发票"]
        );
    }

    #[test]
    fn a_name_is_found_through_an_ending_a_short_form_or_a_slip() {
        let words = Words::of("the reciepts and invoices for Ida").unwrap();
        for name in ["receipts", "Invoice 12", "inv_2041", "Ida Bergstrom"] {
            assert!(words.compare(name).is_some(), "{name}");
        }
        for name in ["recipes", "Idaho", "Bulbs for spring", "A note for the milkman at number nine"] {
            assert_eq!(words.compare(name), None, "{name}");
        }
    }
}
