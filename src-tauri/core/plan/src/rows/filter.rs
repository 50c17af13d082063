//! Conditions on single fields, with their values read as those fields hold them. A source can search by these.

use belay_message::{Message, message};
use jiff::civil::DateTime;
use serde_json::Value as Json;

use crate::{Case, Cause, Condition, Field, FieldKind, Op, Period, Refusal, Schema, Value, fold};

/// Conditions bound to a schema and a moment.
#[derive(Clone, Debug, PartialEq)]
pub enum Filter {
    All(Vec<Filter>),
    Any(Vec<Filter>),
    Not(Box<Filter>),
    Field(usize, Test),
}

/// Values in a test are already in their [`Value::comparable`] form.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Empty,
    Compare(Comparison, Value),
    CompareField(Comparison, usize),
    Contains(String),
    StartsWith(String),
    EndsWith(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Below,
    AtMost,
    Equal,
    AtLeast,
    Above,
}

impl Filter {
    pub fn bind(conditions: &[Condition], schema: &Schema, now: DateTime) -> Result<Self, Refusal> {
        conditions
            .iter()
            .map(|condition| Self::bind_one(condition, schema, now))
            .collect::<Result<_, _>>()
            .map(Self::All)
    }

    fn bind_one(condition: &Condition, schema: &Schema, now: DateTime) -> Result<Self, Refusal> {
        match condition {
            Condition::All { all } => Self::bind(all, schema, now),
            Condition::Any { any } => any
                .iter()
                .map(|condition| Self::bind_one(condition, schema, now))
                .collect::<Result<_, _>>()
                .map(Self::Any),
            Condition::Not { not } => Ok(Self::bind_one(not, schema, now)?.negated()),
            Condition::Fields { field, op, other } => Self::between_fields(schema, field, *op, other),
            Condition::Value { field, op, value } => {
                let index = schema.index_of(field)?;
                Self::against_value(index, &schema.fields[index], *op, value, now)
            }
        }
    }

    fn between_fields(schema: &Schema, field: &str, op: Op, other: &str) -> Result<Self, Refusal> {
        let left = schema.index_of(field)?;
        let right = schema.index_of(other)?;
        let kinds = [schema.fields[left].kind, schema.fields[right].kind];
        let alike = kinds[0] == kinds[1] || kinds.iter().all(|kind| kind.is_numeric());
        let comparison = Comparison::of(op).filter(|_| alike).ok_or_else(|| {
            let condition = op.words(Message::verbatim(field), Message::verbatim(other), false);
            Cause::Malformed.because(message!("condition-unlike-fields", condition))
        })?;
        let filter = Self::Field(left, Test::CompareField(comparison, right));
        Ok(if op == Op::IsNot { filter.negated() } else { filter })
    }

    /// Refuses to ask whether a column of text is over or under what looks like a number or a date.
    pub fn require_an_order(field: &Field, op: Op, value: &Json, now: DateTime) -> Result<(), Refusal> {
        let is_a_quantity = |text: &str| text.trim().parse::<f64>().is_ok() || Period::parse(text, now).is_some();
        let asks_for_order = Comparison::of(op).is_some_and(|comparison| comparison != Comparison::Equal);
        match &field.facts.obstacle {
            _ if !asks_for_order => Ok(()),
            Some(obstacle) => Err(Cause::Ambiguous.because(obstacle.clone())),
            None if value.as_str().is_some_and(|text| !is_a_quantity(text)) => Ok(()),
            None => {
                let problem = message!("condition-text-has-no-order", field = field.name, value = value.to_string());
                Err(Cause::Impossible.because(problem))
            }
        }
    }

    /// `index` is that of `field`.
    pub fn against_value(index: usize, field: &Field, op: Op, value: &Json, now: DateTime) -> Result<Self, Refusal> {
        let in_words = || op.words(Message::verbatim(&field.name), Message::verbatim(value), false);
        let test = |test| Ok(Self::Field(index, test));
        let text = match (op, value) {
            (Op::IsNot, _) => return Ok(Self::against_value(index, field, Op::Is, value, now)?.negated()),
            (Op::In, Json::Array(values)) => {
                let each = values.iter().map(|value| Self::against_value(index, field, Op::Is, value, now));
                return each.collect::<Result<_, _>>().map(Self::Any);
            }
            (Op::In, _) => {
                return Err(Cause::Malformed.because(message!("condition-needs-a-list", condition = in_words())));
            }
            (Op::Is, Json::Null) => return test(Test::Empty),
            (Op::Is, Json::String(text)) if text.is_empty() => return test(Test::Empty),
            (_, Json::Bool(flag)) if field.kind == FieldKind::Number => {
                return Self::against_value(index, field, op, &u8::from(*flag).into(), now);
            }
            (_, Json::String(text)) => text.clone(),
            (_, Json::Number(_) | Json::Bool(_)) => value.to_string(),
            _ => return Err(Cause::Malformed.because(message!("condition-needs-one-value", condition = in_words()))),
        };
        let Some(comparison) = Comparison::of(op) else {
            return match (op, field.kind) {
                (Op::Contains, FieldKind::Text) => test(Test::Contains(fold(&text))),
                (Op::StartsWith, FieldKind::Text) => test(Test::StartsWith(fold(&text))),
                (Op::EndsWith, FieldKind::Text) => test(Test::EndsWith(fold(&text))),
                _ => Err(Cause::Malformed.because(message!("condition-needs-text", condition = in_words()))),
            };
        };
        if comparison == Comparison::Equal && !field.only.is_empty() && !field.only.contains(&fold(&text)) {
            let known = Message::listed(field.only.iter().map(Message::verbatim));
            return Err(Cause::UnknownName.because(message!(
                "condition-unknown-value",
                field = field.name,
                text,
                known
            )));
        }
        let value = match field.kind {
            FieldKind::Text if comparison == Comparison::Equal && field.facts.case == Case::Everywhere => {
                Value::Text(text)
            }
            FieldKind::Text => Value::Text(fold(&text)),
            // So that a word among a column's numbers or dates can be found, or left out.
            FieldKind::Number | FieldKind::Date if comparison == Comparison::Equal && is_a_word(&text, field, now) => {
                Value::Text(fold(&text))
            }
            FieldKind::Flag | FieldKind::Size | FieldKind::Number => Value::given(value, field, now)?,
            FieldKind::Date => {
                let period = Period::parse(&text, now).ok_or_else(|| {
                    Cause::Malformed.because(message!("condition-needs-a-date", condition = in_words()))
                })?;
                return Ok(Self::against_period(index, comparison, period));
            }
        };
        test(Test::Compare(comparison, value))
    }

    fn against_period(index: usize, comparison: Comparison, Period { start, end }: Period) -> Self {
        let from = |time| Self::Field(index, Test::Compare(Comparison::AtLeast, Value::Time(time)));
        let before = |time| Self::Field(index, Test::Compare(Comparison::Below, Value::Time(time)));
        match comparison {
            Comparison::Below => before(start),
            Comparison::AtMost => before(end),
            Comparison::Equal => Self::All(vec![from(start), before(end)]),
            Comparison::AtLeast => from(start),
            Comparison::Above => from(end),
        }
    }

    fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    pub fn reads(&self, field: usize) -> bool {
        match self {
            Self::All(filters) | Self::Any(filters) => filters.iter().any(|filter| filter.reads(field)),
            Self::Not(filter) => filter.reads(field),
            Self::Field(index, Test::CompareField(_, other)) => *index == field || *other == field,
            Self::Field(index, _) => *index == field,
        }
    }

    /// Two filters that must both hold: the part that `is_easy` accepts, and the rest.
    pub fn split(self, is_easy: impl Fn(&Self) -> bool) -> (Self, Self) {
        let parts = if let Self::All(parts) = self { parts } else { vec![self] };
        let (easy, rest) = parts.into_iter().partition(is_easy);
        (Self::All(easy), Self::All(rest))
    }
}

fn is_a_word(text: &str, field: &Field, now: DateTime) -> bool {
    field.facts.may_hold_words
        && !text.contains(|letter: char| letter.is_ascii_digit())
        && Period::parse(text, now).is_none()
}

impl Comparison {
    pub fn of(op: Op) -> Option<Self> {
        match op {
            Op::Is | Op::IsNot => Some(Self::Equal),
            Op::Below => Some(Self::Below),
            Op::AtMost => Some(Self::AtMost),
            Op::Above => Some(Self::Above),
            Op::AtLeast => Some(Self::AtLeast),
            Op::Contains | Op::StartsWith | Op::EndsWith | Op::In => None,
        }
    }

    pub fn op(self) -> Op {
        match self {
            Self::Below => Op::Below,
            Self::AtMost => Op::AtMost,
            Self::Equal => Op::Is,
            Self::AtLeast => Op::AtLeast,
            Self::Above => Op::Above,
        }
    }

    pub fn sign(self) -> String {
        crate::name_of(self.op())
    }

    /// The same with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Below => Self::Above,
            Self::AtMost => Self::AtLeast,
            Self::Equal => Self::Equal,
            Self::AtLeast => Self::AtMost,
            Self::Above => Self::Below,
        }
    }
}
