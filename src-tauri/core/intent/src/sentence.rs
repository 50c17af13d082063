//! A plan in plain words.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;

use crate::{Assignment, Condition, Package, Param, ParamKind, Plan, Select, Step, listed};

/// One step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Phrase(pub Vec<Part>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "part", content = "text", rename_all = "snake_case")]
pub enum Part {
    Words(String),
    /// Something that the plan chose: a place, a condition, a name.
    Choice(String),
}

pub fn sentence(plan: &Plan, package: &Package) -> Vec<Phrase> {
    plan.steps.iter().map(|step| Phrase::of(step, package, &plain)).collect()
}

impl Phrase {
    pub fn line(phrases: &[Self]) -> String {
        phrases.iter().map(ToString::to_string).collect::<Vec<_>>().join(" → ")
    }

    /// `spell` writes each value.
    pub fn of(step: &Step, package: &Package, spell: &dyn Fn(&Json) -> String) -> Self {
        let Some(manifest) = package.manifest(&step.skill) else {
            return Self(vec![Part::Words(step.skill.clone())]);
        };
        let given = manifest.params.iter().filter_map(|param| Some(parts(param, step.args.get(&param.name)?, spell)));
        let source = step.from.map(|number| Part::Words(format!("(the rows of step {number})")));
        let all = std::iter::once(Part::Words(manifest.says.clone())).chain(given.flatten()).chain(source);
        Self(all.filter(|part| !part.text().is_empty()).collect())
    }
}

fn parts(param: &Param, value: &Json, spell: &dyn Fn(&Json) -> String) -> Vec<Part> {
    let label = Part::Words(param.says.clone());
    match (param.kind, value) {
        // A flag's words are "if true|if false".
        (ParamKind::Flag, _) => {
            let words = param.says.split('|').nth(usize::from(value == false));
            vec![Part::Choice(words.unwrap_or_default().to_owned())]
        }
        (ParamKind::Query, _) if let Ok(select) = Select::given(value) => select
            .clauses()
            .into_iter()
            .flat_map(|it| [Part::Words(it.lead.to_owned()), Part::Choice(it.words)])
            .collect(),
        (ParamKind::Decisions, _) => Vec::new(),
        (ParamKind::Object, Json::Object(all)) if !param.options.is_empty() => {
            vec![label, Part::Choice(listed(all.keys()))]
        }
        (ParamKind::Conditions, _) => joined(label, Condition::list(value).iter().map(|it| it.in_words(spell))),
        (ParamKind::Assignments, Json::Object(columns)) => {
            joined(label, columns.iter().map(|(column, given)| Assignment::in_words(column, given, spell)))
        }
        (ParamKind::Field | ParamKind::NumberField | ParamKind::Fields | ParamKind::Key, _) => {
            vec![label, Part::Choice(plain(value))]
        }
        _ => vec![label, Part::Choice(spell(value))],
    }
}

fn joined(label: Part, choices: impl Iterator<Item = String>) -> Vec<Part> {
    let joints = std::iter::once(label).chain(std::iter::repeat(Part::Words("and".into())));
    joints.zip(choices.map(Part::Choice)).flat_map(<[Part; 2]>::from).collect()
}

pub(crate) fn plain(value: &Json) -> String {
    match value {
        Json::String(text) if text.trim().len() != text.len() || text.is_empty() => format!("“{text}”"),
        Json::String(text) => text.clone(),
        Json::Array(values) => values.iter().map(plain).collect::<Vec<_>>().join(", "),
        Json::Object(entries) => listed(entries.iter().map(|(name, value)| format!("{name}: {}", plain(value)))),
        other => other.to_string(),
    }
}

impl Part {
    pub fn text(&self) -> &str {
        let (Self::Words(text) | Self::Choice(text)) = self;
        text
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(Part::text).collect::<Vec<_>>().join(" "))
    }
}
