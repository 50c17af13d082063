//! Which names a request mentions, however it spells them.

use std::collections::HashMap;

use belay_intent::{Cause, Refusal};

use super::meaning::{Finding, Meaning, Span, Words};
use super::vocabulary::{Vocabulary, is_slip_for};
use super::words::{Word, singular, split, squash};

const MAX_WORDS: usize = Words::BITS as usize;
const MAX_BYTES: usize = 4000;
const LONGEST_NAME: usize = 12;
const OTHER_NUMBER_COST: f32 = 0.6;
const SLIP_COST: f32 = 1.0;

pub struct Mentions<'a> {
    pub(super) text: &'a str,
    pub(super) words: Vec<Word>,
    pub(super) findings: Vec<Finding>,
    /// Every run of words, squashed, by its singular.
    runs: HashMap<String, Vec<(String, Span)>>,
    /// The words that the vocabulary lacks. Only these can be slips.
    pub(super) unknown: Vec<usize>,
}

impl<'a> Mentions<'a> {
    pub fn new(text: &'a str, vocabulary: &Vocabulary) -> Result<Self, Refusal> {
        let words = if text.len() <= MAX_BYTES { split(text) } else { Vec::new() };
        if words.len() > MAX_WORDS || text.len() > MAX_BYTES {
            let limit =
                format!("A request may have {MAX_WORDS} words and {MAX_BYTES} bytes; quoted text counts as one word.");
            return Err(Cause::Limit.because(limit + " Shorten it or split it."));
        }
        let findings = vocabulary.find(&words);
        let mut runs: HashMap<_, Vec<_>> = HashMap::new();
        let mut add = |name: String, span| runs.entry(singular(&name)).or_default().push((name, span));
        for start in 0..words.len() {
            let mut name = String::new();
            for (last, word) in
                words.iter().enumerate().skip(start).take(LONGEST_NAME).take_while(|(_, word)| word.key != "/")
            {
                name += &squash(&word.key);
                add(name.clone(), Span { start, end: last + 1 });
            }
        }
        for finding in &findings {
            if let Meaning::Alias(name) = &finding.meaning {
                add(squash(name), finding.span);
            }
        }
        let known = findings.iter().fold(0, |known, finding| known | finding.span.words());
        let unknown = (0..words.len()).filter(|&index| known & 1 << index == 0 && !words[index].is_quoted).collect();
        Ok(Self { text, words, findings, runs, unknown })
    }

    pub fn include(&self, name: &str) -> bool {
        !self.of(name).is_empty()
    }

    /// Where `name` is mentioned, and how loosely.
    pub(super) fn of(&self, name: &str) -> Vec<(Span, f32)> {
        let name = squash(name);
        let cost = |said: &String| if *said == name { 0.0 } else { OTHER_NUMBER_COST };
        match self.runs.get(&singular(&name)).filter(|_| !name.is_empty()) {
            Some(runs) => runs.iter().map(|(said, span)| (*span, cost(said))).collect(),
            None => {
                let slips = self.unknown.iter().filter(|&&index| is_slip_for(&self.words[index].key, &name));
                slips.map(|&index| (Span::word(index), SLIP_COST)).collect()
            }
        }
    }
}
