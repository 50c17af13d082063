//! Where a request mentions the catalog's tables, their columns and their values.

use belay_intent::{Catalog, Field, NameKind, Role, name_words};

use super::meaning::{Finding, Meaning, Span};
use super::mentions::Mentions;

const PART_OF_A_NAME_COST: f32 = 0.5;
const LINK_COST: f32 = 0.15;
const FRAGMENT_COST: f32 = 0.6;
/// Parts of columns' names that say nothing.
const SMALL_PARTS: [&str; 9] = ["at", "on", "of", "is", "has", "in", "to", "by", "per"];

pub fn findings(mentions: &Mentions, catalog: &Catalog) -> Vec<Finding> {
    let mut found = Found { mentions, findings: Vec::new() };
    for (index, name) in catalog.iter().enumerate() {
        let NameKind::Table { fields, also_called } = &name.kind else { continue };
        found.add(mentions.loosely(&name.label), 0.0, Meaning::Table(index));
        found.add(found.parts_of(&name.label), 2.0 * PART_OF_A_NAME_COST, Meaning::Table(index));
        also_called.iter().for_each(|words| found.add(mentions.loosely(words), 0.0, Meaning::AboutTable(index)));
        fields.iter().for_each(|field| found.add_field(field));
    }
    found.findings
}

struct Found<'a> {
    mentions: &'a Mentions<'a>,
    findings: Vec<Finding>,
}

impl Found<'_> {
    fn add(&mut self, places: Vec<(Span, f32)>, extra: f32, meaning: Meaning) {
        for (span, cost) in places {
            match self.findings.iter_mut().find(|known| known.span == span && known.meaning == meaning) {
                Some(known) => known.cost = known.cost.min(cost + extra),
                None => self.findings.push(Finding { span, meaning: meaning.clone(), cost: cost + extra }),
            }
        }
    }

    /// A word of a longer name, where the request does not use it for something else.
    fn parts_of(&self, name: &str) -> Vec<(Span, f32)> {
        let words = name_words(name);
        let telling = words.iter().filter(|word| words.len() > 1 && !SMALL_PARTS.contains(&word.as_str()));
        let places =
            telling.filter(|word| word.contains(char::is_alphabetic)).flat_map(|word| self.mentions.loosely(word));
        places.filter(|(span, _)| !self.mentions.is_grammar(*span)).collect()
    }

    fn add_field(&mut self, field: &Field) {
        let (mentions, name) = (self.mentions, || field.name.clone());
        let distance = LINK_COST * (field.name.matches('.').count() + usize::from(field.hidden)) as f32;
        for called in &field.called {
            self.add(mentions.loosely(called), distance, Meaning::Column(name()));
        }
        let parts = match (field.called.first(), &field.role) {
            // The rest of such a name is that of another table.
            (Some(own), Role::Key(_) | Role::Tally) => name_words(own).last().map(|last| mentions.loosely(last)),
            (own, _) => own.map(|own| self.parts_of(own)),
        };
        self.add(parts.unwrap_or_default(), distance + PART_OF_A_NAME_COST, Meaning::Column(name()));
        if let Role::Key(noun) = &field.role {
            self.add(mentions.loosely(noun), 2.0 * distance, Meaning::Numbered(name()));
        }
        field.via.iter().for_each(|link| self.add(mentions.loosely(link), 0.0, Meaning::Via(name())));
        for (words, _) in &field.idioms {
            let idiom = |is_denied| Meaning::Idiom { field: name(), words: words.clone(), is_denied };
            self.add(mentions.loosely(words), distance, idiom(false));
            self.add(mentions.denials(words), distance, idiom(true));
        }
        let is_a_category = matches!(field.role, Role::Category | Role::State);
        for (value, is_whole) in
            field.values.iter().map(|it| (it, true)).chain(field.fragments.iter().map(|it| (it, false)))
        {
            let meaning = |is_denied| Meaning::Value { field: name(), value: value.clone(), is_whole, is_denied };
            let mut places = if is_a_category { mentions.loosely(value) } else { mentions.of(value) };
            // Some row somewhere is called "Today" or "The Most". That is meant only if it is written as a name.
            places.retain(|(span, cost)| {
                let is_ordinary = (span.start..span.end).all(|index| mentions.is_vocabulary(index));
                let may_be_ordinary = is_a_category && is_whole || mentions.is_written_as_a_name(*span);
                (!is_ordinary || may_be_ordinary) && (is_whole || *cost < 1.0)
            });
            self.add(places, distance + if is_whole { 0.0 } else { FRAGMENT_COST }, meaning(false));
            let is_own_value =
                |span: Span| field.values.iter().any(|it| mentions.of(it).iter().any(|(own, _)| *own == span));
            let denials = mentions.denials(value).into_iter().filter(|(span, _)| is_a_category && !is_own_value(*span));
            self.add(denials.collect(), distance + FRAGMENT_COST, meaning(true));
        }
    }
}
