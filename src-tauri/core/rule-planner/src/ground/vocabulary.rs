//! Every phrase that Belay knows: the planner's own, and each skill's.

use std::collections::{BTreeMap, HashMap};

use belay_intent::{Field, Lexicon, Marker, Op, Package, singular};
use serde::Deserialize;

use super::meaning::{Finding, Meaning, Span};
use super::words::{Word, split};

const LANGUAGES: [&str; 2] = [include_str!("../../words/en.toml"), include_str!("../../words/zh.toml")];
const SHORTEST_CORRECTED: usize = 5;
const SLIP_COST: f32 = 0.8;

type Phrases<K = String> = BTreeMap<K, Vec<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Language {
    filler: String,
    clause: Vec<String>,
    and: Vec<String>,
    or: Vec<String>,
    not: Vec<String>,
    question: Vec<String>,
    speaker: Vec<String>,
    auxiliary: Vec<String>,
    opener: Vec<String>,
    narrowing: Vec<String>,
    beneficiary: Vec<String>,
    telling: Vec<String>,
    asking: Vec<String>,
    pivot: Vec<String>,
    referring: Vec<String>,
    article: Vec<String>,
    small_talk: Vec<String>,
    such_as: Vec<String>,
    indefinite: Vec<String>,
    between: Vec<String>,
    counter: Vec<String>,
    and_so_on: Vec<String>,
    ago: Vec<String>,
    recent: Vec<String>,
    vague: Vec<String>,
    beyond: Vec<String>,
    help: Vec<String>,
    quoting: Vec<String>,
    myself: Vec<String>,
    missing: Vec<String>,
    clear: Vec<String>,
    becomes: Vec<String>,
    per_cent: Vec<String>,
    switch: Phrases,
    change: Phrases,
    operator: Phrases,
    marker: Phrases<Marker>,
    op: Phrases<Op>,
    time_op: Phrases<Op>,
    extreme: Phrases,
    period: Phrases,
    time_unit: Phrases,
    size_unit: Phrases,
    month: Phrases,
    quarter: Phrases,
    number: Phrases,
    literal: Phrases,
}

/// Phrases by the singular of their first word.
#[derive(Default)]
pub struct Vocabulary(HashMap<String, Vec<(Vec<String>, Meaning)>>);

impl Vocabulary {
    pub fn new(package: &Package) -> Result<Self, toml::de::Error> {
        let mut vocabulary = Self::default();
        for language in LANGUAGES {
            vocabulary.add_language(toml::from_str(language)?);
        }
        package.lexicons.iter().for_each(|lexicon| vocabulary.add_lexicon(lexicon));
        package.rows.values().flatten().for_each(|field| vocabulary.add_values(field));
        Ok(vocabulary)
    }

    fn add_language(&mut self, language: Language) {
        language.filler.split_whitespace().for_each(|word| self.add(word, Meaning::Filler));
        self.add("/", Meaning::Slash);
        for (phrases, meaning) in [
            (language.clause, Meaning::Clause),
            (language.and, Meaning::And),
            (language.or, Meaning::Or),
            (language.not, Meaning::Not),
            (language.question, Meaning::Question),
            (language.speaker, Meaning::Speaker),
            (language.auxiliary, Meaning::Auxiliary),
            (language.opener, Meaning::Opener),
            (language.narrowing, Meaning::Narrowing),
            (language.beneficiary, Meaning::Beneficiary),
            (language.telling, Meaning::Telling),
            (language.asking, Meaning::Asking),
            (language.pivot, Meaning::Pivot),
            (language.referring, Meaning::Referring),
            (language.article, Meaning::Article),
            (language.small_talk, Meaning::Filler),
            (language.such_as, Meaning::SuchAs),
            (language.indefinite, Meaning::Indefinite),
            (language.between, Meaning::Between),
            (language.counter, Meaning::Counter),
            (language.and_so_on, Meaning::AndSoOn),
            (language.ago, Meaning::Ago),
            (language.recent, Meaning::Recent),
            (language.vague, Meaning::Vague),
            (language.beyond, Meaning::Beyond),
            (language.help, Meaning::Help),
            (language.quoting, Meaning::Quoting),
            (language.myself, Meaning::Person("me".into())),
            (language.missing, Meaning::Missing),
            (language.clear, Meaning::Clear),
            (language.becomes, Meaning::Becomes),
            (language.per_cent, Meaning::PerCent),
        ] {
            phrases.iter().for_each(|phrase| self.add(phrase, meaning.clone()));
        }
        self.add_all(&language.marker, Meaning::Marker);
        self.add_all(&language.switch, |it| Meaning::Switch(it == "on"));
        self.add_all(&language.change, Meaning::Change);
        self.add_all(&language.operator, Meaning::Operator);
        self.add_all(&language.op, Meaning::Op);
        self.add_all(&language.time_op, Meaning::TimeOp);
        self.add_all(&language.extreme, |end| Meaning::Extreme {
            is_time: matches!(&*end, "latest" | "earliest"),
            descending: matches!(&*end, "latest" | "most"),
        });
        self.add_all(&language.period, Meaning::Period);
        self.add_all(&language.time_unit, Meaning::TimeUnit);
        self.add_all(&language.size_unit, Meaning::SizeUnit);
        self.add_all(&language.month, |number| Meaning::Month(number.parse().unwrap_or(1)));
        self.add_all(&language.quarter, |number| Meaning::Quarter(number.parse().unwrap_or(1)));
        self.add_all(&language.number, Meaning::Number);
        self.add_all(&language.literal, Meaning::Literal);
    }

    fn add_lexicon(&mut self, lexicon: &Lexicon) {
        self.add_all(&lexicon.skill, Meaning::Skill);
        self.add_all(&lexicon.hint, Meaning::Hint);
        self.add_all(&lexicon.field, Meaning::Field);
        self.add_all(&lexicon.name, Meaning::Alias);
        for (field, values) in &lexicon.value {
            let choice = |values: String| Meaning::Choice {
                field: field.clone(),
                values: values.split(',').map(Into::into).collect(),
            };
            self.add_all(values, choice);
        }
        for (param, values) in &lexicon.option {
            self.add_all(values, |value| Meaning::Option { param: param.clone(), value });
        }
    }

    /// A value stands for itself, unless a lexicon has said more about it.
    fn add_values(&mut self, field: &Field) {
        for value in &field.values {
            let is_said = self.0.get(&singular(value)).into_iter().flatten().any(|(phrase, meaning)| {
                phrase.len() == 1 && matches!(meaning, Meaning::Choice { field: known, .. } if *known == field.name)
            });
            if !is_said {
                self.add(value, Meaning::Choice { field: field.name.clone(), values: vec![value.clone()] });
            }
        }
    }

    fn add_all<K: Clone>(&mut self, phrases: &Phrases<K>, meaning: impl Fn(K) -> Meaning) {
        for (key, phrases) in phrases {
            phrases.iter().for_each(|phrase| self.add(phrase, meaning(key.clone())));
        }
    }

    fn add(&mut self, phrase: &str, meaning: Meaning) {
        let keys: Vec<_> = split(phrase).into_iter().map(|word| word.key).collect();
        if let Some(first) = keys.first() {
            self.0.entry(singular(first)).or_default().push((keys, meaning));
        }
    }

    pub fn find(&self, words: &[Word]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (start, first) in words.iter().enumerate() {
            for (phrase, meaning) in self.0.get(&singular(first.key.trim_start_matches('.'))).into_iter().flatten() {
                let span = Span { start, end: start + phrase.len() };
                let Some(said) = words.get(span.start..span.end) else { continue };
                let is_unbroken = said[..said.len() - 1].iter().all(|word| word.pause.is_none());
                // The rest of a phrase makes a slip in it plain: "older then", "how mnay".
                let compares = matches!(meaning, Meaning::Op(_) | Meaning::TimeOp(_));
                let is_said = |(word, key): (&Word, &String)| {
                    let forgives = phrase.len() > 1 && (compares || !self.0.contains_key(&singular(&word.key)));
                    is_form_of(word, key, meaning)
                        || forgives
                            && !word.is_quoted
                            && key.len() > 3
                            && key.is_ascii()
                            && strsim::osa_distance(&word.key, key) == 1
                };
                if is_unbroken && said.iter().zip(phrase).all(is_said) {
                    findings.push(Finding { span, meaning: meaning.clone(), cost: 0.0 });
                }
            }
        }
        let is_inflected = |it: &&Finding| it.meaning == Meaning::Auxiliary && it.span.end < words.len();
        let verbs: Vec<_> =
            findings.iter().filter(is_inflected).flat_map(|it| self.inflected(words, it.span.end)).collect();
        let is_an_act = |it: &Finding| matches!(it.meaning, Meaning::Skill(_));
        // "Should be removed" gives no column a value.
        findings.retain(|it| {
            !is_an_act(it) || it.span.len() == 1 || verbs.iter().all(|verb| verb.span.start != it.span.end)
        });
        findings.extend(verbs);
        findings
    }

    /// "Be discarded" and "mind arranging" ask as "discard" and "arrange" do.
    fn inflected(&self, words: &[Word], index: usize) -> Vec<Finding> {
        let key = &words[index].key;
        let Some(bare) =
            key.strip_suffix("ed").or_else(|| key.strip_suffix("ing")).filter(|it| it.is_ascii() && it.len() > 2)
        else {
            return Vec::new();
        };
        let forms = [bare.to_owned(), format!("{bare}e"), bare[..bare.len() - 1].to_owned()];
        let known = forms.iter().find_map(|form| self.0.get(form)).into_iter().flatten();
        let verbs = known
            .filter(|(phrase, meaning)| phrase.len() == 1 && matches!(meaning, Meaning::Skill(_) | Meaning::Change(_)));
        verbs.map(|(_, meaning)| Finding { span: Span::word(index), meaning: meaning.clone(), cost: 0.0 }).collect()
    }

    /// What a word that means nothing would mean with one slip of the finger put right.
    pub fn near_misses(&self, word: &Word, index: usize) -> Vec<Finding> {
        let all =
            self.0.values().flatten().filter(|(phrase, _)| phrase.len() == 1 && is_slip_for(&word.key, &phrase[0]));
        let worth_it = all.filter(|(_, meaning)| {
            matches!(
                meaning,
                Meaning::Skill(_)
                    | Meaning::Choice { .. }
                    | Meaning::Extreme { .. }
                    | Meaning::Field(_)
                    | Meaning::Alias(_)
            ) || *meaning == Meaning::Filler && word.key.len() > SHORTEST_CORRECTED
        });
        let mut found: Vec<_> = worth_it
            .map(|(_, meaning)| Finding { span: Span::word(index), meaning: meaning.clone(), cost: SLIP_COST })
            .collect();
        found.sort_by_cached_key(|finding| format!("{:?}", finding.meaning));
        found
    }
}

/// Nouns match in the plural too. Verbs and small words do not: "zips" is never an order.
fn is_form_of(word: &Word, key: &str, meaning: &Meaning) -> bool {
    match meaning {
        Meaning::Choice { .. } => singular(word.key.trim_start_matches('.')) == singular(key),
        _ if word.is_quoted => false,
        Meaning::Field(_)
        | Meaning::Alias(_)
        | Meaning::Period(_)
        | Meaning::TimeUnit(_)
        | Meaning::SizeUnit(_)
        | Meaning::Literal(_) => singular(&word.key) == singular(key),
        Meaning::Hint(_) => word.key == key || singular(&word.key) == key && !matches!(key, "file" | "folder"),
        _ => word.key == key,
    }
}

pub fn is_slip_for(typed: &str, meant: &str) -> bool {
    let (typed, meant) = (singular(typed), singular(meant));
    let is_long_enough = typed.len().max(meant.len()) >= SHORTEST_CORRECTED && typed.len().abs_diff(meant.len()) <= 1;
    let is_plain = |word: &str| word.bytes().all(|letter| letter.is_ascii_alphabetic());
    is_long_enough
        && is_plain(&typed)
        && is_plain(&meant)
        && typed.get(..1) == meant.get(..1)
        && strsim::osa_distance(&typed, &meant) == 1
}
