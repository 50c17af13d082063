//! How a column's cells become values, and values cells.

mod dates;
mod numbers;
mod survey;

use belay_intent::{FieldKind, Value};
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

pub use dates::Order;
pub use numbers::Mark;
pub use survey::{Habits, Survey};

use crate::cell::Cell;

/// What people type into a column of numbers or dates to say that there is none.
const NOTHINGS: [&str; 9] = ["", "-", "–", "—", "n/a", "na", "#n/a", "null", "nan"];
const UNIX_EPOCH_AS_JULIAN_DAY: f64 = 2_440_587.5;
const SERIAL_ZERO: DateTime = jiff::civil::datetime(1899, 12, 30, 0, 0, 0, 0);
const SECONDS_A_DAY: f64 = 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Text,
    Flag,
    /// Stored as numbers, so that SQLite can compare them itself.
    Number,
    Written(Mark),
    Date(Order),
    Counted(Epoch),
}

/// A date stored as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Epoch {
    Seconds,
    Milliseconds,
    JulianDay,
    /// Days as a spreadsheet counts them.
    Serial,
    /// 20240305.
    Digits,
}

impl Reading {
    pub const PLAIN_NUMBER: Self = Self::Written(Mark::Point);
    pub const ISO_DATE: Self = Self::Date(Order::DayFirst);
    pub const ALL: [Self; 12] = [
        Self::Text,
        Self::Flag,
        Self::Number,
        Self::Written(Mark::Point),
        Self::Written(Mark::Comma),
        Self::Date(Order::DayFirst),
        Self::Date(Order::MonthFirst),
        Self::Counted(Epoch::Seconds),
        Self::Counted(Epoch::Milliseconds),
        Self::Counted(Epoch::JulianDay),
        Self::Counted(Epoch::Digits),
        Self::Counted(Epoch::Serial),
    ];

    /// Its place in [`Self::ALL`].
    pub fn code(self) -> usize {
        Self::ALL.iter().position(|it| *it == self).unwrap_or_default()
    }

    pub fn kind(self) -> FieldKind {
        match self {
            Self::Text => FieldKind::Text,
            Self::Flag => FieldKind::Flag,
            Self::Number | Self::Written(_) => FieldKind::Number,
            Self::Date(_) | Self::Counted(_) => FieldKind::Date,
        }
    }

    /// A cell that does not fit stays the text that it is.
    pub fn read(self, cell: &Cell, zone: &TimeZone) -> Value {
        self.fit(cell, zone).unwrap_or_else(|| match cell {
            _ if self != Self::Text && is_nothing(cell) => Value::Null,
            Cell::Null => Value::Null,
            other => Value::Text(other.to_string()),
        })
    }

    fn fit(self, cell: &Cell, zone: &TimeZone) -> Option<Value> {
        match (self, cell) {
            (Self::Flag, Cell::Integer(number @ (0 | 1))) => Some(Value::Flag(*number == 1)),
            (Self::Flag, Cell::Text(text)) => text.to_lowercase().parse().ok().map(Value::Flag),
            (Self::Number | Self::Written(_), Cell::Integer(number)) => Some(Value::Number((*number).into())),
            (Self::Number | Self::Written(_), Cell::Real { bits }) => decimal(f64::from_bits(*bits)).map(Value::Number),
            (Self::Written(mark), Cell::Text(text)) => numbers::read(text, mark).map(Value::Number),
            (Self::Date(order), Cell::Text(text)) => dates::read(text, order, zone),
            (Self::Counted(epoch), _) => epoch.read(cell.to_string().trim().parse().ok()?, zone),
            _ => None,
        }
    }

    /// `value` as this column stores it. `like` is a cell to take the layout from.
    pub fn write(self, value: &Value, like: &Cell, zone: &TimeZone) -> Cell {
        let is_native = matches!(like, Cell::Integer(_) | Cell::Real { .. });
        match (self, value) {
            (_, Value::Null) => Cell::Null,
            (Self::Flag, Value::Flag(flag)) if like.text().is_none() => Cell::Integer((*flag).into()),
            (Self::Written(mark), Value::Number(number)) if !is_native => {
                Cell::Text(numbers::write(*number, mark, &like.to_string()))
            }
            (Self::Number | Self::Written(_), Value::Number(number)) => native(*number),
            (Self::Date(order), _) => Cell::Text(dates::write(value, order, &like.to_string(), zone)),
            (Self::Counted(epoch), _) => epoch.write(value, zone).unwrap_or_default(),
            _ => Cell::Text(value.to_string()),
        }
    }
}

impl Epoch {
    /// Only the years in which a date is likelier than any other number.
    fn read(self, count: f64, zone: &TimeZone) -> Option<Value> {
        let seconds = match self {
            Self::Digits => {
                let day = Date::strptime("%Y%m%d", count.to_string()).ok();
                return day.filter(|_| (19e6..22e6).contains(&count)).map(Value::Day);
            }
            Self::Serial => {
                let time =
                    SERIAL_ZERO.checked_add(SignedDuration::from_secs((count * SECONDS_A_DAY).round() as i64)).ok();
                let time = time.filter(|_| (3e4..6e4).contains(&count));
                return time.map(|time| if count.fract() == 0.0 { Value::Day(time.date()) } else { Value::Time(time) });
            }
            Self::Seconds => count,
            Self::Milliseconds => count / 1000.0,
            Self::JulianDay => ((count - UNIX_EPOCH_AS_JULIAN_DAY) * SECONDS_A_DAY).round(),
        };
        let instant = Timestamp::from_millisecond((seconds * 1000.0).round() as i64).ok();
        instant.filter(|_| (1e8..5e9).contains(&seconds)).map(|instant| Value::Time(zone.to_datetime(instant)))
    }

    fn write(self, value: &Value, zone: &TimeZone) -> Option<Cell> {
        let Value::Time(time) = value.comparable() else { return None };
        let instant = zone.to_timestamp(time).ok()?;
        Some(match self {
            Self::Seconds => Cell::Integer(instant.as_second()),
            Self::Milliseconds => Cell::Integer(instant.as_millisecond()),
            Self::JulianDay => Cell::real(instant.as_second() as f64 / SECONDS_A_DAY + UNIX_EPOCH_AS_JULIAN_DAY),
            Self::Serial => Cell::real(time.duration_since(SERIAL_ZERO).as_secs_f64() / SECONDS_A_DAY),
            Self::Digits => Cell::Integer(time.strftime("%Y%m%d").to_string().parse().ok()?),
        })
    }
}

/// The shortest decimal that gives this double. Up to 15 digits there is only one, and it is found without printing.
fn decimal(number: f64) -> Option<Decimal> {
    let short = (0..).zip([1.0, 1e1, 1e2, 1e3, 1e4]).find_map(|(scale, power)| {
        let digits = (number * power + 0.5_f64.copysign(number)) as i64;
        (digits.unsigned_abs() < 10_u64.pow(15) && digits as f64 / power == number).then(|| Decimal::new(digits, scale))
    });
    short.or_else(|| number.to_string().parse().ok())
}

/// A whole number as an integer, and any other as the nearest double.
pub fn native(number: Decimal) -> Cell {
    match number.to_i64().filter(|_| number.is_integer()) {
        Some(whole) => Cell::Integer(whole),
        None => number.to_string().parse().map_or(Cell::Null, Cell::real),
    }
}

fn is_nothing(cell: &Cell) -> bool {
    *cell == Cell::Null
        || cell.text().is_some_and(|text| NOTHINGS.iter().any(|it| text.trim().eq_ignore_ascii_case(it)))
}
