//! How a column is to be read, and what holds for its cells.

use belay_message::{Message, message};
use belay_plan::{Facts, Field, Refusal};

use super::{Epoch, Mark, Order, Reading};
use crate::cell::Cell;

#[derive(Clone, Debug)]
pub struct Survey {
    pub reading: Reading,
    /// A cell whose layout new ones take.
    pub like: Cell,
    /// Some cell can be read in this way alone.
    pub is_proven: bool,
    /// Only some of the column's cells were looked at.
    pub is_a_guess: bool,
    /// Why the column cannot be used until the person says more.
    pub doubt: Option<Refusal>,
    pub notes: Vec<Message>,
    pub facts: Facts,
}

/// How a table writes numbers and dates, as the person says or its other columns show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conventions {
    pub mark: Option<Mark>,
    pub order: Option<Order>,
}

impl Conventions {
    pub fn given(day_first: Option<bool>, decimal_comma: Option<bool>) -> Self {
        Self {
            mark: decimal_comma.map(|comma| if comma { Mark::Comma } else { Mark::Point }),
            order: day_first.map(|day| if day { Order::DayFirst } else { Order::MonthFirst }),
        }
    }
}

impl Survey {
    pub fn certain(reading: Reading) -> Self {
        let facts = Facts::default();
        Self { reading, like: Cell::Null, is_proven: false, is_a_guess: false, doubt: None, notes: Vec::new(), facts }
    }

    /// For a survey that has not seen all the cells.
    pub fn into_guess(self) -> Self {
        Self { is_a_guess: true, facts: Facts { currency: None, ..self.facts }, ..self }
    }

    pub fn with_decimals(self, decimals: Option<u32>) -> Self {
        Self { facts: Facts { decimals, ..self.facts }, ..self }
    }

    pub fn field(&self, name: &str) -> Field {
        Field { facts: self.facts.clone(), ..Field::new(name, self.reading.kind()) }
    }

    /// What cannot be read with certainty is shown as it is written.
    pub fn safe_reading(&self) -> Reading {
        match self.reading {
            _ if self.doubt.is_some() => Reading::Text,
            // An unseen cell may be "+4930", be in another currency, or have its month first.
            Reading::Written(Mark::Point) if self.is_a_guess => Reading::BareNumber,
            Reading::Date(_) if self.is_a_guess => Reading::IsoOnly,
            Reading::Written(_) | Reading::Charges(_) if self.is_a_guess => Reading::Text,
            reading => reading,
        }
    }
}

impl Conventions {
    /// Fills in what is not given from the columns that can be read in only one way.
    pub fn or_those_of<'a>(mut self, surveys: impl Iterator<Item = &'a Survey>) -> Self {
        for survey in surveys.filter(|survey| survey.is_proven && survey.doubt.is_none()) {
            match survey.reading {
                Reading::Written(mark) | Reading::Charges(mark) => self.mark = self.mark.or(Some(mark)),
                Reading::Date(order) => self.order = self.order.or(Some(order)),
                _ => {}
            }
        }
        self
    }
}

impl Reading {
    /// Tells the person that the column `name` is read in this way.
    pub(super) fn note(self, name: &str) -> Option<Message> {
        Some(match self {
            Self::Written(Mark::Point) => message!("column-read-decimal-point", name),
            Self::Written(Mark::Comma) => message!("column-read-decimal-comma", name),
            Self::Date(Order::DayFirst) => message!("column-read-day-first", name),
            Self::Date(Order::MonthFirst) => message!("column-read-month-first", name),
            Self::Counted(Epoch::Seconds) => message!("column-read-seconds", name),
            Self::Counted(Epoch::Milliseconds) => message!("column-read-milliseconds", name),
            Self::Counted(Epoch::JulianDay) => message!("column-read-julian-days", name),
            Self::Counted(Epoch::Serial) => message!("column-read-day-numbers", name),
            Self::Counted(Epoch::Digits) => message!("column-read-digits", name),
            Self::Hours => message!("column-read-hours", name),
            _ => return None,
        })
    }
}
