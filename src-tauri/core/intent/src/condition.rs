//! Conditions as a plan spells them. They are a short form of the simplest [expressions](crate::Expr).

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum Condition {
    All { all: Vec<Condition> },
    Any { any: Vec<Condition> },
    Not { not: Box<Condition> },
    Fields { field: String, op: Op, other: String },
    Value { field: String, op: Op, value: Json },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    #[serde(rename = "=")]
    Is,
    #[serde(rename = "!=")]
    IsNot,
    #[serde(rename = "<")]
    Below,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    Above,
    #[serde(rename = ">=")]
    AtLeast,
    Contains,
    StartsWith,
    EndsWith,
    In,
}

impl Op {
    pub const ALL: [Self; 10] = [
        Self::Is,
        Self::IsNot,
        Self::Below,
        Self::AtMost,
        Self::Above,
        Self::AtLeast,
        Self::Contains,
        Self::StartsWith,
        Self::EndsWith,
        Self::In,
    ];

    pub fn words(self, on_dates: bool) -> &'static str {
        match (self, on_dates) {
            (Self::Is, _) => "is",
            (Self::IsNot, _) => "is not",
            (Self::Below, false) => "is under",
            (Self::AtMost, false) => "is at most",
            (Self::Above, false) => "is over",
            (Self::AtLeast, false) => "is at least",
            (Self::Below, true) => "is before",
            (Self::AtMost, true) => "is up to",
            (Self::Above, true) => "is after",
            (Self::AtLeast, true) => "is since",
            (Self::Contains, _) => "contains",
            (Self::StartsWith, _) => "starts with",
            (Self::EndsWith, _) => "ends with",
            (Self::In, _) => "is one of",
        }
    }
}

impl Condition {
    pub fn new(field: &str, op: Op, value: impl Into<Json>) -> Self {
        Self::Value { field: field.to_owned(), op, value: value.into() }
    }

    /// The conditions of a `where` argument, or none if it is not one.
    pub fn list(json: &Json) -> Vec<Self> {
        Vec::deserialize(json).unwrap_or_default()
    }

    /// The same test of the row at the other end of `link`.
    pub fn under(self, link: &str) -> Self {
        let (each, path) =
            (|inner: Vec<Self>| inner.into_iter().map(|it| it.under(link)).collect(), |name| format!("{link}.{name}"));
        match self {
            Self::All { all } => Self::All { all: each(all) },
            Self::Any { any } => Self::Any { any: each(any) },
            Self::Not { not } => Self::Not { not: Box::new(not.under(link)) },
            Self::Fields { field, op, other } => Self::Fields { field: path(field), op, other: path(other) },
            Self::Value { field, op, value } => Self::Value { field: path(field), op, value },
        }
    }

    pub fn depth(&self) -> usize {
        match self {
            Self::All { all: inner } | Self::Any { any: inner } => 1 + inner.iter().map(Self::depth).max().unwrap_or(0),
            Self::Not { not } => 1 + not.depth(),
            Self::Fields { .. } | Self::Value { .. } => 1,
        }
    }

    pub fn fields(&self) -> Vec<&str> {
        match self {
            Self::All { all: inner } | Self::Any { any: inner } => inner.iter().flat_map(Self::fields).collect(),
            Self::Not { not } => not.fields(),
            Self::Fields { field, other, .. } => vec![field, other],
            Self::Value { field, .. } => vec![field],
        }
    }

    /// The condition in plain words, with each value as `spell` writes it.
    pub fn in_words(&self, spell: &dyn Fn(&Json) -> String) -> String {
        let joined = |inner: &[Self], joint: &str| {
            let bracketed = |it: &Self| match it {
                Self::All { .. } | Self::Any { .. } => format!("({})", it.in_words(spell)),
                _ => it.in_words(spell),
            };
            inner.iter().map(bracketed).collect::<Vec<_>>().join(joint)
        };
        match self {
            Self::All { all } => joined(all, " and "),
            Self::Any { any } => joined(any, " or "),
            Self::Not { not } => format!("not {}", joined(std::slice::from_ref(not), "")),
            Self::Fields { field, op, other } => format!("{field} {} {other}", op.words(false)),
            Self::Value { field, op, value: Json::Null } => format!("{field} {} empty", op.words(false)),
            Self::Value { field, op, value } => {
                let on_dates =
                    value.as_str().is_some_and(|text| crate::Period::parse(text, Default::default()).is_some());
                format!("{field} {} {}", op.words(on_dates), spell(value))
            }
        }
    }
}
