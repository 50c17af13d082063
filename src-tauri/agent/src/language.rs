//! Belay's messages in the person's language. They are recorded in English and translated as they are shown, so history
//! follows a change of language too.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Agent, EffectPage, EffectView, Integrity, ModelInfo, Part, Phrase, RefusalGroup, Report, RoutineView, RulesFile,
    StepForm,
};

const MAX_DEPTH: usize = 6;
/// A name can hold what looks like the end of a sentence, this many times.
const FALSE_STOPS: usize = 3;
const LONGEST_SENTENCE: usize = 1000;

const CHINESE_FILES: [&str; 8] = [
    include_str!("../messages/zh/general.toml"),
    include_str!("../messages/zh/files.toml"),
    include_str!("../messages/zh/tables.toml"),
    include_str!("../messages/zh/changes.toml"),
    include_str!("../messages/zh/mail.toml"),
    include_str!("../messages/zh/queries.toml"),
    include_str!("../messages/zh/planning.toml"),
    include_str!("../messages/zh/chores.toml"),
];

static CHINESE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let sentences: BTreeMap<String, String> = toml::from_str(&CHINESE_FILES.concat()).unwrap_or_default();
    let mut entries: Vec<_> =
        sentences.into_iter().map(|(english, translation)| Entry::new(&english, translation)).collect();
    entries.sort_by_key(|entry| {
        std::cmp::Reverse(entry.opening.len() + entry.gaps.iter().map(|(_, words)| words.len()).sum::<usize>())
    });
    entries
});

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    En,
    Zh,
}

/// An English sentence with gaps, each followed by fixed words. `messages/zh/general.toml` explains the notation.
struct Entry {
    opening: String,
    gaps: Vec<(String, String)>,
    translation: String,
}

impl Agent {
    pub fn language(&self) -> Language {
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()));
        let usual = if locale.is_some_and(|it| it.starts_with("zh")) { Language::Zh } else { Language::En };
        self.settings().ok().and_then(|settings| settings.window.language).unwrap_or(usual)
    }
}

impl Language {
    /// A sentence that has no translation stays as it is.
    pub fn say(self, text: &str) -> String {
        if self == Self::En {
            return text.to_owned();
        }
        let (sentences, mut said, mut at): (Vec<_>, _, _) = (text.split_inclusive(". ").collect(), String::new(), 0);
        let starting_at = |start: usize| {
            let (sentences, ends) = (&sentences, start + 1..=sentences.len().min(start + 1 + FALSE_STOPS));
            ends.filter_map(move |end| Some((end, sentence(sentences[start..end].concat().trim())?)))
        };
        while at < sentences.len() {
            let leads_on = |(end, _): &(usize, String)| *end == sentences.len() || starting_at(*end).next().is_some();
            let found = starting_at(at).find(leads_on).or_else(|| starting_at(at).next());
            let (end, words) = found.unwrap_or_else(|| (at + 1, sentences[at].to_owned()));
            (said, at) = (said + &words, end);
        }
        said
    }
}

fn sentence(text: &str) -> Option<String> {
    let (words, stop) = text.strip_suffix('.').map_or((text, ""), |words| (words, "。"));
    (text.len() <= LONGEST_SENTENCE).then(|| translate(words, 0))?.map(|said| said + stop)
}

fn translate(text: &str, depth: usize) -> Option<String> {
    CHINESE.iter().filter(|_| depth < MAX_DEPTH).find_map(|entry| {
        let opening = text.get(..entry.opening.len()).filter(|it| it.eq_ignore_ascii_case(&entry.opening))?;
        let values = fill(&entry.gaps, &text[opening.len()..], depth)?;
        let mut parts = entry.translation.split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.try_fold(start, |said, part| {
            let (number, words) = part.split_once('}')?;
            Some(said + values.get(number.parse::<usize>().ok()?.checked_sub(1)?)? + words)
        })
    })
}

/// What stands in each gap, if `text` has their shape.
fn fill(gaps: &[(String, String)], text: &str, depth: usize) -> Option<Vec<String>> {
    let Some(((kind, words), later)) = gaps.split_first() else { return text.is_empty().then(Vec::new) };
    let ends: Vec<_> = if words.is_empty() {
        vec![text.len()]
    } else {
        text.match_indices(words.as_str()).map(|(at, _)| at).collect()
    };
    ends.into_iter().find_map(|end| {
        let (value, rest) = (&text[..end], fill(later, &text[end + words.len()..], depth)?);
        let value = match kind.as_str() {
            "n" => Some(value.to_owned())
                .filter(|it| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit() || it == b','))?,
            "t" => translate(value, depth + 1)?,
            "m" => translate(value, depth + 1).unwrap_or_else(|| value.to_owned()),
            _ => value.to_owned(),
        };
        Some([vec![value], rest].concat())
    })
}

impl Entry {
    fn new(english: &str, translation: String) -> Self {
        let mut parts = english.split('{');
        let opening = parts.next().unwrap_or_default().to_owned();
        let gaps =
            parts.filter_map(|part| part.split_once('}')).map(|(kind, words)| (kind.to_owned(), words.to_owned()));
        Self { opening, gaps: gaps.collect(), translation }
    }
}

/// Something that holds Belay's own words. A person's words, names and contents are left as they are.
pub trait Worded {
    fn put_into(&mut self, language: Language);
}

impl Worded for String {
    fn put_into(&mut self, language: Language) {
        *self = language.say(self);
    }
}

impl<T: Worded> Worded for Vec<T> {
    fn put_into(&mut self, language: Language) {
        self.iter_mut().for_each(|it| it.put_into(language));
    }
}

impl<T: Worded> Worded for Option<T> {
    fn put_into(&mut self, language: Language) {
        self.iter_mut().for_each(|it| it.put_into(language));
    }
}

macro_rules! worded {
    ($($name:ty: $($($field:ident).+),+;)*) => {$(
        impl Worded for $name {
            fn put_into(&mut self, language: Language) {
                $(self.$($field).+.put_into(language);)+
            }
        }
    )*};
}

worded! {
    EffectView: verb, note, skipped;
    EffectPage: effects;
    Integrity: message;
    ModelInfo: about;
    RefusalGroup: examples;
    RoutineView: sentence;
    RulesFile: problem;
    StepForm: says, slots, alternatives;
    belay_executor::Choice: sentence;
    belay_intent::Alternative: says;
}

impl Worded for Report {
    fn put_into(&mut self, language: Language) {
        let task = &mut self.task;
        let lists: [&mut dyn Worded; 7] = [
            &mut task.message,
            &mut task.sentence,
            &mut task.assumptions,
            &mut task.choices,
            &mut task.action,
            &mut task.needs_a_person,
            &mut self.effects,
        ];
        lists.into_iter().for_each(|it| it.put_into(language));
        // The request stays in the person's own words.
        if let Some(opening) = self.title.strip_suffix(&task.request).filter(|it| !it.is_empty()) {
            let stand_in = if task.request.is_empty() { "" } else { "\u{1}" };
            self.title = language.say(&format!("{opening}{stand_in}")).replace('\u{1}', &task.request);
        }
    }
}

impl Worded for Phrase {
    fn put_into(&mut self, language: Language) {
        for part in &mut self.0 {
            match part {
                Part::Words(words) => words.put_into(language),
                Part::Choice(choice) => choice_into(choice, language),
            }
        }
    }
}

impl Worded for belay_intent::Slot {
    fn put_into(&mut self, language: Language) {
        self.lead.put_into(language);
        let is_a_name =
            matches!(&self.control, belay_intent::Control::Text { value } if self.text.as_ref() == Some(value));
        self.text.iter_mut().filter(|_| !is_a_name).for_each(|text| choice_into(text, language));
        if let belay_intent::Control::Choice { options, .. } = &mut self.control {
            options.iter_mut().for_each(|(_, words)| choice_into(words, language));
        }
    }
}

/// One word, or a path, is a name.
fn choice_into(choice: &mut String, language: Language) {
    if choice.contains(' ') && !choice.split(' ').next().is_some_and(|first| first.contains('/')) {
        choice.put_into(language);
    }
}
