use std::fmt;

use jiff::civil::{Date, DateTime};
use rust_decimal::Decimal;

use crate::fold;

/// One cell. Numbers are decimal, so that money and long integers stay exact.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Flag(bool),
    Number(Decimal),
    Day(Date),
    Time(DateTime),
    Text(String),
    #[default]
    Null,
}

impl Value {
    /// The form in which values are compared, sorted and grouped: text folded, a day as its midnight.
    pub fn comparable(&self) -> Self {
        match self {
            Self::Text(text) => Self::Text(fold(text)),
            Self::Day(day) => Self::Time((*day).into()),
            other => other.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Null) || matches!(self, Self::Text(text) if text.is_empty())
    }

    pub fn day(&self) -> Option<Date> {
        match self {
            Self::Day(day) => Some(*day),
            Self::Time(time) => Some(time.date()),
            _ => None,
        }
    }

    /// The cell as answers give it.
    pub fn to_cell(&self) -> Option<String> {
        (*self != Self::Null).then(|| self.to_string())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Day(day) => day.fmt(formatter),
            Self::Time(time) => time.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
            Self::Null => Ok(()),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        Self::Number(number.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
