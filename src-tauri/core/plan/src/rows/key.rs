//! What rows are grouped or filed by.

use belay_message::message;

use crate::{Cause, FieldKind, Refusal, Row, Schema, Value};

/// A field, or a part of a date field: `kind`, `year(modified)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub field: usize,
    pub part: Option<DatePart>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DatePart {
    Year,
    Month,
    Day,
}

impl DatePart {
    pub const ALL: [Self; 3] = [Self::Year, Self::Month, Self::Day];

    pub fn name(self) -> &'static str {
        match self {
            Self::Year => "year",
            Self::Month => "month",
            Self::Day => "day",
        }
    }

    /// As `strftime` takes it.
    pub fn format(self) -> &'static str {
        match self {
            Self::Year => "%Y",
            Self::Month => "%Y-%m",
            Self::Day => "%Y-%m-%d",
        }
    }

    /// How much of an ISO date it is.
    pub fn width(self) -> usize {
        match self {
            Self::Year => 4,
            Self::Month => 7,
            Self::Day => 10,
        }
    }
}

impl Key {
    pub fn split(text: &str) -> (&str, Option<DatePart>) {
        let inside = |part: DatePart| text.strip_prefix(part.name())?.strip_prefix('(')?.strip_suffix(')');
        DatePart::ALL.into_iter().find_map(|part| Some((inside(part)?, Some(part)))).unwrap_or((text, None))
    }

    pub fn bind(text: &str, schema: &Schema) -> Result<Self, Refusal> {
        let (name, part) = Self::split(text);
        let field = schema.index_of(name)?;
        if part.is_some() && schema.fields[field].kind != FieldKind::Date {
            return Err(Cause::Malformed.because(message!("key-needs-a-date", text, name)));
        }
        Ok(Self { field, part })
    }

    pub fn of(self, row: &Row) -> Value {
        let cell = row.cell(self.field);
        match self.part {
            None => cell.clone(),
            Some(part) => {
                cell.day().map(|day| day.to_string()).as_deref().and_then(|date| date.get(..part.width())).into()
            }
        }
    }
}
