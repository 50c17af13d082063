//! What a skill says about itself. Schemas, checks, the grammar and the plan's sentence all follow from it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{Assignment, Cause, Condition, Field, Key, Pattern, Refusal, Select, Statement, Step};

const MAX_CONDITION_DEPTH: usize = 16;

/// One crate's manifests, and the kinds of row that they give.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Package {
    #[serde(rename = "skill")]
    pub skills: Vec<Manifest>,
    /// The fields of each kind of row whose fields are fixed.
    #[serde(default)]
    pub rows: BTreeMap<String, Vec<Field>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub id: String,
    pub description: String,
    pub risk: Risk,
    /// How the step begins, in the plan's sentence and in the model's notation.
    pub says: String,
    pub takes: Flow,
    pub gives: Flow,
    /// What it gives is new, and what it took is still there.
    #[serde(default)]
    pub makes: bool,
    /// It only makes sense before one of these skills. The next such step takes what it gives.
    #[serde(default)]
    pub prepares: Vec<String>,
    /// How the notation can also spell it.
    pub sql: Option<Statement>,
    #[serde(default, rename = "param")]
    pub params: Vec<Param>,
    #[serde(default, rename = "example")]
    pub examples: Vec<Example>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    Generate,
    Read,
    Internal,
    Notify,
    Change,
}

/// What passes into or out of a step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flow {
    #[default]
    Nothing,
    /// Taken: rows of any kind. Given: plain rows that stand for nothing, such as totals.
    Rows,
    /// Given only: rows of the kind that was taken.
    Same,
    /// Rows that each stand for one thing of this kind, such as a file.
    #[serde(untagged)]
    Items(String),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Param {
    pub name: String,
    pub kind: ParamKind,
    pub description: String,
    #[serde(default)]
    pub optional: bool,
    /// The words before the value in the sentence. For a flag, the words that stand for it.
    #[serde(default)]
    pub says: String,
    /// For the kind `one_of`, and for the values of an `object`.
    #[serde(default)]
    pub options: Vec<String>,
    /// The model is not offered it.
    #[serde(default)]
    pub unsaid: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParamKind {
    /// A folder that exists, or a list of them.
    Folders,
    /// A file or folder that exists.
    Item,
    /// A folder that is made if it is missing.
    Destination,
    /// One name, without a path.
    Name,
    Text,
    Pattern,
    Conditions,
    Field,
    NumberField,
    Fields,
    /// A field, or the year, month or day of one.
    Key,
    Count,
    Flag,
    OneOf,
    Table,
    Database,
    Template,
    Account,
    Mailbox,
    Webhook,
    People,
    Formula,
    /// Columns, each with its [`Assignment`].
    Assignments,
    Service,
    /// Any JSON object, which its skill checks.
    Object,
    /// The model's choice for each value, which its skill notes in the plan so that a person can correct it.
    Decisions,
    /// A [`Select`], as its tree or in the notation.
    Query,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub request: String,
    /// In the notation.
    pub plan: String,
}

impl Package {
    pub fn parse(manifests: &str) -> Result<Self, toml::de::Error> {
        toml::from_str(manifests)
    }

    pub fn merge(&mut self, other: Self) {
        self.skills.extend(other.skills);
        self.rows.extend(other.rows);
    }

    pub fn manifest(&self, id: &str) -> Option<&Manifest> {
        self.skills.iter().find(|manifest| manifest.id == id)
    }

    /// Whether the skill with this id changes or sends anything.
    pub fn acts(&self, id: &str) -> bool {
        self.manifest(id).is_some_and(|it| it.risk.needs_approval())
    }
}

impl Risk {
    /// Whether a person sees a preview and approves it first.
    pub fn needs_approval(self) -> bool {
        self >= Self::Notify
    }
}

impl Flow {
    pub fn accepts(&self, given: &Self) -> bool {
        match self {
            Self::Nothing => true,
            Self::Rows | Self::Same => *given != Self::Nothing,
            Self::Items(_) => self == given,
        }
    }

    /// What a step that gives `self` passes on, having taken `taken`.
    pub fn after<'a>(&'a self, taken: &'a Self) -> &'a Self {
        if *self == Self::Same { taken } else { self }
    }
}

impl Manifest {
    pub fn has(&self, kind: ParamKind) -> bool {
        self.params.iter().any(|param| param.kind == kind)
    }

    /// Checks that `step` has this skill's arguments and no others.
    pub fn check(&self, step: &Step) -> Result<(), Refusal> {
        let wrong = |problem: String| Err(Cause::Malformed.because(format!("{} {problem}.", self.id)));
        if let Some(unknown) = step.args.keys().find(|key| self.params.iter().all(|param| param.name != **key)) {
            let known: Vec<_> = self.params.iter().map(|param| param.name.as_str()).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            return wrong(format!("has no argument “{unknown}”. It takes {known}"));
        }
        for param in &self.params {
            match step.args.get(&param.name) {
                None if !param.optional => return wrong(format!("needs “{}”: {}", param.name, param.kind.wanted())),
                Some(value) if param.kind == ParamKind::Query => drop(Select::given(value)?),
                Some(value) if !param.kind.admits(value) => {
                    return wrong(format!("needs “{}” to be {}", param.name, param.kind.wanted()));
                }
                Some(value) if param.kind == ParamKind::OneOf && param.options.iter().all(|it| it != value) => {
                    return wrong(format!("needs “{}” to be one of {}", param.name, param.options.join(", ")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The names of the fields that `step` reads.
    pub fn fields_named(&self, step: &Step) -> Vec<String> {
        let given = self.params.iter().filter_map(|param| Some((param.kind, step.args.get(&param.name)?)));
        given.flat_map(|(kind, value)| kind.fields_in(value)).collect()
    }
}

impl ParamKind {
    fn admits(self, value: &Json) -> bool {
        let is_name = |value: &Json| value.as_str().is_some_and(|text| !text.is_empty());
        let are_names = || value.as_array().is_some_and(|list| !list.is_empty() && list.iter().all(is_name));
        match self {
            Self::Folders => is_name(value) || are_names(),
            Self::Fields | Self::People => are_names(),
            Self::Account | Self::Mailbox | Self::Webhook | Self::Service => is_name(value),
            Self::Object => value.is_object(),
            Self::Decisions => {
                value.as_object().is_some_and(|all| all.values().all(|it| it.is_string() || it.is_null()))
            }
            Self::Query => value.is_object() || value.is_string(),
            Self::Item | Self::Destination | Self::Name | Self::Pattern => is_name(value),
            Self::Field | Self::NumberField | Self::Key => is_name(value),
            Self::OneOf | Self::Table | Self::Database | Self::Template | Self::Formula => is_name(value),
            Self::Assignments => value.as_object().is_some_and(|columns| !columns.is_empty()),
            Self::Text => value.is_string(),
            Self::Count => value.is_u64(),
            Self::Flag => value.is_boolean(),
            Self::Conditions => Vec::<Condition>::deserialize(value)
                .is_ok_and(|conditions| conditions.iter().all(|it| it.depth() <= MAX_CONDITION_DEPTH)),
        }
    }

    fn wanted(self) -> &'static str {
        match self {
            Self::Folders => "a folder's path, or a list of them",
            Self::Item | Self::Destination => "a path that starts with an added folder",
            Self::Name | Self::Text | Self::Pattern | Self::OneOf => "text",
            Self::Table | Self::Database | Self::Template | Self::Account | Self::Mailbox | Self::Webhook => "a name",
            Self::Service => "a name",
            Self::Object => "an object",
            Self::Decisions => "an object of texts",
            Self::Query => "a query like SELECT * FROM shop.orders",
            Self::People => "a list of addresses or names",
            Self::Formula => "a formula like {price} * 2",
            Self::Assignments => r#"columns with values, like {"status": "paid"}"#,
            Self::Field | Self::NumberField | Self::Key => "the name of a field",
            Self::Fields => "a list of field names",
            Self::Count => "a whole number",
            Self::Flag => "true or false",
            Self::Conditions => {
                r#"a list of conditions like {"field": "ext", "op": "=", "value": "pdf"}, 16 deep at most"#
            }
        }
    }

    fn fields_in(self, value: &Json) -> Vec<String> {
        let text = value.as_str().unwrap_or_default();
        let field_of = |key: &str| Key::split(key).0.to_owned();
        match self {
            Self::Field | Self::NumberField | Self::Key => vec![field_of(text)],
            Self::Query => Select::given(value).map(|select| select.fields()).unwrap_or_default(),
            Self::Fields => Vec::<&str>::deserialize(value).unwrap_or_default().into_iter().map(field_of).collect(),
            Self::Assignments => {
                let read = |(column, given): (&String, _)| match Assignment::parse(column, given) {
                    Ok(Assignment::Formula(formula)) => Self::Formula.fields_in(&formula.into()),
                    Ok(Assignment::Field(field)) => vec![field.to_owned()],
                    _ => vec![column.clone()],
                };
                value.as_object().into_iter().flatten().flat_map(read).collect()
            }
            Self::Pattern | Self::Formula => {
                Pattern::parse(text).iter().flat_map(Pattern::fields).map(field_of).collect()
            }
            Self::Conditions => Condition::list(value).iter().flat_map(Condition::fields).map(str::to_owned).collect(),
            _ => Vec::new(),
        }
    }
}
