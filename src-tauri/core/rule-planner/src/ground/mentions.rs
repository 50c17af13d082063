//! Which names a request mentions, however it spells them.

use std::collections::HashMap;

use belay_intent::{Cause, Name, NameKind, Refusal, name_words, singular};

use super::meaning::{AllWords, Finding, Meaning, Span, Words};
use super::vocabulary::{Vocabulary, is_slip_for};
use super::words::{Word, split, squash};

const MAX_WORDS: usize = Words::BITS as usize;
const MAX_BYTES: usize = 4000;
const LONGEST_NAME: usize = 12;
const OTHER_NUMBER_COST: f32 = 0.6;
const SLIP_COST: f32 = 1.0;
const ALIAS_COST: f32 = 0.3;
const OTHER_FORM_COST: f32 = 0.6;
const DENYING_PREFIXES: [&str; 5] = ["un", "in", "non", "dis", "de"];

pub struct Mentions<'a> {
    pub(super) text: &'a str,
    pub(super) words: Vec<Word>,
    pub(super) findings: Vec<Finding>,
    /// Every run of words, squashed, by its singular.
    runs: HashMap<String, Vec<(String, Span, f32)>>,
    /// Single words by their stem, and by their stem without a denying prefix.
    stems: HashMap<String, Vec<Span>>,
    denied: HashMap<String, Vec<Span>>,
    /// The words that the vocabulary lacks. Only these can be slips.
    pub(super) unknown: Vec<usize>,
    /// For each first letter, the second letters that a mentioned name can have.
    openings: [u128; 128],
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
        let mut add = |name: String, span, cost| runs.entry(singular(&name)).or_default().push((name, span, cost));
        for start in 0..words.len() {
            let (mut name, mut cost) = (String::new(), 0.0);
            for (last, word) in words.iter().enumerate().skip(start).take(LONGEST_NAME) {
                // A slash parts a path more often than it joins a name.
                if word.key == "/" {
                    cost = if name.is_empty() { break } else { OTHER_FORM_COST };
                    continue;
                }
                name += &squash(&word.key);
                add(name.clone(), Span { start, end: last + 1 }, cost);
                if word.key.ends_with("'s") {
                    add(name[..name.len() - 1].to_owned(), Span { start, end: last + 1 }, 0.0);
                }
                if word.pause.is_some_and(|pause| !",.".contains(pause)) {
                    break;
                }
            }
        }
        for finding in &findings {
            if let Meaning::Alias(name) = &finding.meaning {
                let Span { start, end } = finding.span;
                add(squash(name), finding.span, ALIAS_COST);
                // "Minimum stock" is `min_stock`.
                if let Some(next) = words.get(end).filter(|next| next.key != "/" && words[end - 1].pause.is_none()) {
                    add(squash(name) + &squash(&next.key), Span { start, end: end + 1 }, ALIAS_COST);
                }
            }
        }
        let known = findings.iter().all_words();
        let unknown: Vec<_> =
            (0..words.len()).filter(|&index| known & 1 << index == 0 && !words[index].is_quoted).collect();
        for finding in unknown.iter().flat_map(|&index| vocabulary.near_misses(&words[index], index)) {
            if let Meaning::Alias(name) = &finding.meaning {
                add(squash(name), finding.span, ALIAS_COST + SLIP_COST);
            }
        }
        let (mut stems, mut denied) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (index, word) in words.iter().map(|word| squash(&word.key)).enumerate() {
            stems.entry(stem(&word)).or_default().push(Span::word(index));
            let rest =
                DENYING_PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix)).filter(|rest| rest.len() >= 4);
            rest.into_iter().for_each(|rest| denied.entry(stem(rest)).or_default().push(Span::word(index)));
        }
        let mut openings = [0; 128];
        for key in runs.keys().chain(stems.keys()).chain(denied.keys()) {
            if let [first @ ..128, second @ ..128, ..] = key.as_bytes() {
                openings[usize::from(*first)] |= 1 << second;
            }
        }
        Ok(Self { text, words, findings, runs, stems, denied, unknown, openings })
    }

    /// "@" stands for any mail address.
    pub fn include(&self, name: &str) -> bool {
        if name == "@" {
            return self.words.iter().any(Word::is_an_address);
        }
        if self.is_surely_absent(name) {
            return false;
        }
        let name = squash(name);
        let is_a_word =
            || Some(stem(&name)).is_some_and(|it| self.stems.contains_key(&it) || self.denied.contains_key(&it));
        !name.is_empty()
            && (self.runs.contains_key(&singular(&name)) || is_a_word() || self.slips(&name).next().is_some())
    }

    /// Turns most names away at a glance, since every file's name and every stored value is tried.
    fn is_surely_absent(&self, name: &str) -> bool {
        let [first, second, ..] = name.as_bytes() else { return false };
        let [first, second] = [first, second].map(u8::to_ascii_lowercase);
        let may_be_a_slip = |index: &usize| {
            let typed = self.words[*index].key.as_bytes();
            typed.first() == Some(&first) && name.len() <= typed.len() + 4
        };
        first.is_ascii_alphanumeric()
            && second.is_ascii_alphanumeric()
            && self.openings[usize::from(first)] >> second & 1 == 0
            && !self.unknown.iter().any(may_be_a_slip)
    }

    /// For the name at `index` of the catalog. Tables are found by their own rules.
    pub(super) fn of_name(&self, index: usize, name: &Name) -> Vec<Finding> {
        let (mut places, mut meaning) = (self.of(&name.label), Meaning::Name(index));
        match name.kind {
            NameKind::Table { .. } => places.clear(),
            NameKind::Person => {
                let is_ordinary = |span: &Span| (span.start..span.end).all(|word| self.is_vocabulary(word));
                places.retain(|(span, _)| !is_ordinary(span) || self.is_written_as_a_name(*span));
                meaning = Meaning::Person(name.label.clone());
            }
            NameKind::Template => {
                let parts = name_words(&name.label).into_iter().flat_map(|word| self.loosely(&word));
                places.extend(
                    parts
                        .filter(|(span, _)| !self.is_grammar(*span))
                        .map(|(span, cost)| (span, cost + OTHER_FORM_COST)),
                );
            }
            _ => {}
        }
        places.into_iter().map(|(span, cost)| Finding { span, meaning: meaning.clone(), cost }).collect()
    }

    /// Where `name` is mentioned, and how loosely.
    pub(super) fn of(&self, name: &str) -> Vec<(Span, f32)> {
        self.found(name, OTHER_NUMBER_COST)
    }

    /// As [`Self::of`], in any number or form: "ordered" mentions "orders".
    pub(super) fn loosely(&self, name: &str) -> Vec<(Span, f32)> {
        let mut found = self.found(name, 0.0);
        let forms = self.stems.get(&stem(&squash(name))).into_iter().flatten();
        let others: Vec<_> = forms.filter(|span| found.iter().all(|(known, _)| known != *span)).collect();
        found.extend(others.into_iter().filter(|span| !self.is_grammar(**span)).map(|span| (*span, OTHER_FORM_COST)));
        found
    }

    /// Where its opposite is: "unpaid", "inactive".
    pub(super) fn denials(&self, name: &str) -> Vec<(Span, f32)> {
        let cost =
            |span: &Span| if self.words[span.start].key.ends_with(&squash(name)) { 0.0 } else { OTHER_FORM_COST };
        self.denied.get(&stem(&squash(name))).into_iter().flatten().map(|span| (*span, cost(span))).collect()
    }

    fn found(&self, name: &str, other_number_cost: f32) -> Vec<(Span, f32)> {
        let name = squash(name);
        let cost = |said: &String, cost: f32| if *said == name || cost > 0.0 { cost } else { other_number_cost };
        let runs = self.runs.get(&singular(&name)).filter(|_| !name.is_empty()).into_iter().flatten();
        let runs = runs.map(|(said, span, own)| (*span, cost(said, *own)));
        runs.chain(self.slips(&name).map(|span| (span, SLIP_COST))).collect()
    }

    fn slips(&self, name: &str) -> impl Iterator<Item = Span> {
        let is_slip = move |index: &&usize| {
            let typed = &self.words[**index].key;
            typed.as_bytes().first() == name.as_bytes().first() && is_slip_for(typed, name)
        };
        self.unknown.iter().filter(is_slip).map(|&index| Span::word(index))
    }

    fn readings(&self, index: usize) -> impl Iterator<Item = &Meaning> {
        self.findings.iter().filter(move |it| (it.span.start..it.span.end).contains(&index)).map(|it| &it.meaning)
    }

    pub(super) fn is_vocabulary(&self, index: usize) -> bool {
        self.readings(index).any(|it| !matches!(it, Meaning::Choice { .. }))
            || self.words[index].key.parse::<u16>().is_ok()
    }

    /// Whether these are small words, which only hold the request together.
    pub(super) fn is_grammar(&self, span: Span) -> bool {
        let is_small = |it: &Meaning| {
            matches!(it, Meaning::Filler | Meaning::Marker(_) | Meaning::Period(_) | Meaning::Extreme { .. })
        };
        (span.start..span.end).all(|index| self.readings(index).any(is_small))
    }

    pub(super) fn is_written_as_a_name(&self, span: Span) -> bool {
        let first = &self.words[span.start];
        let starts_a_sentence =
            span.start == 0 || self.words[span.start - 1].pause.is_some_and(|it| ".!?".contains(it));
        first.is_quoted
            || !starts_a_sentence
                && first.key.len() > 1
                && self.text[first.range.clone()].starts_with(char::is_uppercase)
    }
}

/// "Ship", "ships", "shipped" and "shipping" have one.
fn stem(word: &str) -> String {
    let word = singular(word);
    let bare = ["ing", "ed", "e"].iter().find_map(|ending| word.strip_suffix(ending)).filter(|rest| rest.len() >= 3);
    let bare = bare.unwrap_or(&word);
    let bare = bare.strip_suffix("at").filter(|rest| rest.ends_with("iv")).unwrap_or(bare);
    let is_doubled =
        matches!(bare.as_bytes(), [.., _, _, before, last] if before == last && last.is_ascii_alphabetic());
    bare[..bare.len() - usize::from(is_doubled)].to_owned()
}
