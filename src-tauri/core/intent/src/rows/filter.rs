//! The one definition of what a condition means.
//!
//! Logic is two-valued: a test of an empty cell fails, and `not` (so `!=` too) of a failed test holds.

use std::cmp::Ordering;
use std::mem::discriminant;

use jiff::civil::DateTime;
use serde_json::Value as Json;

use crate::{Cause, Condition, Field, FieldKind, Op, Period, Refusal, Row, Schema, Value, fold};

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
        conditions.iter().map(|it| Self::bind_one(it, schema, now)).collect::<Result<_, _>>().map(Self::All)
    }

    fn bind_one(condition: &Condition, schema: &Schema, now: DateTime) -> Result<Self, Refusal> {
        match condition {
            Condition::All { all } => Self::bind(all, schema, now),
            Condition::Any { any } => {
                any.iter().map(|it| Self::bind_one(it, schema, now)).collect::<Result<_, _>>().map(Self::Any)
            }
            Condition::Not { not } => Ok(Self::bind_one(not, schema, now)?.negated()),
            Condition::Fields { field, op, other } => Self::between_fields(schema, field, *op, other),
            Condition::Value { field, op, value } => {
                let index = schema.index_of(field)?;
                Self::against_value(index, &schema.fields[index], *op, value, now)
            }
        }
    }

    fn between_fields(schema: &Schema, field: &str, op: Op, other: &str) -> Result<Self, Refusal> {
        let (left, right) = (schema.index_of(field)?, schema.index_of(other)?);
        let kinds = [schema.fields[left].kind, schema.fields[right].kind];
        let alike = kinds[0] == kinds[1] || kinds.iter().all(|kind| kind.is_numeric());
        let comparison = Comparison::of(op).filter(|_| alike).ok_or_else(|| {
            Cause::Malformed
                .because(format!("“{field} {} {other}” compares things that cannot be compared.", op.words(false)))
        })?;
        let filter = Self::Field(left, Test::CompareField(comparison, right));
        Ok(if op == Op::IsNot { filter.negated() } else { filter })
    }

    fn against_value(index: usize, field: &Field, op: Op, value: &Json, now: DateTime) -> Result<Self, Refusal> {
        let wrong = |problem: &str| {
            Cause::Malformed.because(format!("In “{} {} {value}”, {problem}.", field.name, op.words(false)))
        };
        let test = |test| Ok(Self::Field(index, test));
        let text = match (op, value) {
            (Op::IsNot, _) => return Ok(Self::against_value(index, field, Op::Is, value, now)?.negated()),
            (Op::In, Json::Array(values)) => {
                let each = values.iter().map(|value| Self::against_value(index, field, Op::Is, value, now));
                return each.collect::<Result<_, _>>().map(Self::Any);
            }
            (Op::In, _) => return Err(wrong("the value must be a list")),
            (Op::Is, Json::Null) => return test(Test::Empty),
            (Op::Is, Json::String(text)) if text.is_empty() => return test(Test::Empty),
            (_, Json::String(text)) => text.clone(),
            (_, Json::Number(_) | Json::Bool(_)) => value.to_string(),
            _ => return Err(wrong("the value must be text, a number, true or false")),
        };
        let Some(comparison) = Comparison::of(op) else {
            return match (op, field.kind) {
                (Op::Contains, FieldKind::Text) => test(Test::Contains(fold(&text))),
                (Op::StartsWith, FieldKind::Text) => test(Test::StartsWith(fold(&text))),
                (Op::EndsWith, FieldKind::Text) => test(Test::EndsWith(fold(&text))),
                _ => Err(wrong("the field is not text. Use =, < or >")),
            };
        };
        let value = match field.kind {
            FieldKind::Text => Value::Text(fold(&text)),
            FieldKind::Flag | FieldKind::Size | FieldKind::Number => Value::given(value, field, now)?,
            FieldKind::Date => {
                let period = Period::parse(&text, now)
                    .ok_or_else(|| wrong("write a date like 2024-03-31, 2024-03, “last month” or “30 days ago”"))?;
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

    pub fn holds(&self, row: &Row) -> bool {
        match self {
            Self::All(filters) => filters.iter().all(|filter| filter.holds(row)),
            Self::Any(filters) => filters.iter().any(|filter| filter.holds(row)),
            Self::Not(filter) => !filter.holds(row),
            Self::Field(index, test) => test.holds(row.cell(*index), row),
        }
    }

    /// As [`Self::holds`], for a row whose cell in `unknown` cannot be had. `None` if the outcome depends on it.
    pub fn holds_without(&self, unknown: usize, row: &Row) -> Option<bool> {
        let decided_by = |filters: &[Self], decisive: bool| {
            let outcomes: Vec<_> = filters.iter().map(|filter| filter.holds_without(unknown, row)).collect();
            if outcomes.contains(&Some(decisive)) {
                Some(decisive)
            } else {
                (!outcomes.contains(&None)).then_some(!decisive)
            }
        };
        match self {
            Self::All(filters) => decided_by(filters, false),
            Self::Any(filters) => decided_by(filters, true),
            Self::Not(filter) => filter.holds_without(unknown, row).map(|holds| !holds),
            Self::Field(..) => (!self.reads(unknown)).then(|| self.holds(row)),
        }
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

impl Test {
    fn holds(&self, cell: &Value, row: &Row) -> bool {
        match (self, cell.comparable()) {
            (Self::Empty, cell) => cell.is_empty(),
            (Self::Compare(comparison, value), cell) => comparison.holds(&cell, value),
            (Self::CompareField(comparison, other), cell) => comparison.holds(&cell, &row.cell(*other).comparable()),
            (Self::Contains(part), Value::Text(text)) => text.contains(part),
            (Self::StartsWith(part), Value::Text(text)) => text.starts_with(part),
            (Self::EndsWith(part), Value::Text(text)) => text.ends_with(part),
            _ => false,
        }
    }
}

impl Comparison {
    fn of(op: Op) -> Option<Self> {
        match op {
            Op::Is | Op::IsNot => Some(Self::Equal),
            Op::Below => Some(Self::Below),
            Op::AtMost => Some(Self::AtMost),
            Op::Above => Some(Self::Above),
            Op::AtLeast => Some(Self::AtLeast),
            Op::Contains | Op::StartsWith | Op::EndsWith | Op::In => None,
        }
    }

    fn holds(self, left: &Value, right: &Value) -> bool {
        let comparable = discriminant(left) == discriminant(right) && *left != Value::Null;
        comparable
            && match left.cmp(right) {
                Ordering::Less => matches!(self, Self::Below | Self::AtMost),
                Ordering::Equal => matches!(self, Self::AtMost | Self::Equal | Self::AtLeast),
                Ordering::Greater => matches!(self, Self::AtLeast | Self::Above),
            }
    }
}
