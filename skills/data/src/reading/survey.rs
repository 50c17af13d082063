//! Working out from a column's cells how it is to be read. What could be read in two ways is never guessed.

use belay_intent::{Cause, Facts, Field, FieldKind, Refusal, counted, name_words};
use jiff::tz::TimeZone;

use super::{Epoch, Mark, Order, Reading, is_nothing};
use crate::cell::Cell;

/// So many cells settle whether a column is text.
const GLANCE: usize = 200;
const CODE_WORDS: [&str; 10] =
    ["phone", "tel", "telephone", "mobile", "fax", "zip", "postcode", "postal", "iban", "isbn"];
const DATE_WORDS: [&str; 12] =
    ["date", "datetime", "time", "timestamp", "at", "on", "day", "due", "created", "updated", "datum", "日期"];

#[derive(Clone, Debug)]
pub struct Survey {
    pub reading: Reading,
    /// A cell whose layout new ones take.
    pub like: Cell,
    /// Some cell can be read in this way alone.
    pub is_proven: bool,
    /// Why the column cannot be used until the person says more.
    pub doubt: Option<Refusal>,
    pub notes: Vec<String>,
    pub facts: Facts,
}

/// What is known of a table's ways from outside one column.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Habits {
    pub mark: Option<Mark>,
    pub order: Option<Order>,
}

impl Survey {
    pub fn certain(reading: Reading) -> Self {
        Self { reading, like: Cell::Null, is_proven: false, doubt: None, notes: Vec::new(), facts: Facts::default() }
    }

    pub fn field(&self, name: &str) -> Field {
        Field { facts: self.facts.clone(), ..Field::new(name, self.reading.kind()) }
    }

    /// `declared` is the column's type in a database.
    pub fn of(name: &str, declared: &str, cells: &[&Cell], habits: Habits) -> Self {
        let filled: Vec<_> = cells.iter().copied().filter(|cell| !is_nothing(cell)).collect();
        let (words, glance) = (name_words(&format!("{name} {declared}")), &filled[..filled.len().min(GLANCE)]);
        let is_called = |names: &[&str]| words.iter().any(|word| names.contains(&word.as_str()));
        let mostly = |readings: [Reading; 2]| {
            let fits = |cell: &&&Cell| readings.iter().any(|reading| reading.fit(cell, &TimeZone::UTC).is_some());
            2 * glance.iter().filter(fits).count() > glance.len()
        };
        if filled.is_empty() {
            return Self::certain(if is_called(&DATE_WORDS) { Reading::ISO_DATE } else { Reading::Text });
        }
        let epochs = [Epoch::Digits, Epoch::Seconds, Epoch::Milliseconds, Epoch::JulianDay];
        // A "time" of 45,000 is more likely a duration.
        let epochs = epochs.into_iter().chain(is_called(&["date", "datum", "日期"]).then_some(Epoch::Serial));
        let mut epochs = epochs.map(Reading::Counted);
        if let Some(reading) = epochs.find(|it| is_called(&DATE_WORDS) && mostly([*it; 2])) {
            Self::choosing(name, &filled, [reading; 2], None)
        } else if mostly([Order::DayFirst, Order::MonthFirst].map(Reading::Date)) {
            Self::of_dates(name, &filled, habits)
        } else if mostly([Mark::Point, Mark::Comma].map(Reading::Written))
            && !is_called(&CODE_WORDS)
            && !holds_codes(&filled)
        {
            Self::of_numbers(name, &filled, habits)
        } else {
            Self::certain(Reading::Text)
        }
    }

    pub fn of_dates(name: &str, filled: &[&Cell], habits: Habits) -> Self {
        // Nobody writes the month first with dots.
        let is_dotted = filled.iter().all(|cell| cell.text().is_some_and(|text| text.matches('.').count() >= 2));
        let habit = habits.order.or(is_dotted.then_some(Order::DayFirst)).map(Reading::Date);
        Self::choosing(name, filled, [Order::DayFirst, Order::MonthFirst].map(Reading::Date), habit)
    }

    pub fn of_numbers(name: &str, filled: &[&Cell], habits: Habits) -> Self {
        Self::choosing(
            name,
            filled,
            [Mark::Point, Mark::Comma].map(Reading::Written),
            habits.mark.map(Reading::Written),
        )
    }

    fn choosing(name: &str, filled: &[&Cell], readings: [Reading; 2], habit: Option<Reading>) -> Self {
        let (mut only, mut either, mut strays, mut like) = ([None, None], None, Vec::new(), None);
        for &cell in filled.iter().filter(|cell| !is_nothing(cell)) {
            match readings.map(|reading| reading.fit(cell, &TimeZone::UTC)) {
                [None, None] => {
                    strays.push(cell);
                    continue;
                }
                [Some(_), None] => only[0] = only[0].or(Some(cell)),
                [None, Some(_)] => only[1] = only[1].or(Some(cell)),
                [first, second] => either = either.or((first != second).then_some(cell)),
            }
            like = like.or(Some(cell));
        }
        let is_dates = readings[0].kind() == FieldKind::Date;
        let (things, ways) = if is_dates {
            ("date", "Say “day first” or “month first”")
        } else {
            ("number", "Say “decimal comma” or “decimal point”")
        };
        let mixed = |one: &Cell, other: &Cell| {
            format!("{name} mixes two ways of writing {things}s, as in “{one}” and “{other}”. Make them alike first.")
        };
        let has_digits = |cell: &&&Cell| is_dates && cell.to_string().bytes().filter(u8::is_ascii_digit).count() >= 6;
        let (reading, doubt) =
            match (only, either.filter(|_| habit.is_none()), like.zip(strays.iter().find(has_digits))) {
                ([Some(one), Some(other)], ..) | (.., Some((one, &other))) => (readings[0], Some(mixed(one, other))),
                ([Some(_), None], ..) => (readings[0], None),
                ([None, Some(_)], ..) => (readings[1], None),
                (_, Some(cell), _) => {
                    (readings[0], Some(format!("“{cell}” in {name} could be either of two {things}s. {ways}.")))
                }
                _ => (habit.unwrap_or(readings[0]), None),
            };
        let is_proven = only.iter().any(Option::is_some) && readings[0] != readings[1];
        let style = reading.in_words().filter(|_| is_proven || either.is_some() || readings[0] == readings[1]);
        let style = style.filter(|_| reading != Reading::PLAIN_NUMBER || either.is_some());
        let stray = strays.first().map(|first| {
            format!(
                "{} in {name} with no {things}, such as “{first}”, cannot be compared",
                counted(strays.len(), "cell")
            )
        });
        Self {
            reading,
            like: only.into_iter().flatten().next().or(like).cloned().unwrap_or_default(),
            is_proven,
            facts: Facts::default(),
            notes: style
                .filter(|_| doubt.is_none())
                .map(|it| format!("{name} is read {it}"))
                .into_iter()
                .chain(stray)
                .collect(),
            doubt: doubt.map(|doubt| Cause::Ambiguous.because(doubt)),
        }
    }

    /// What cannot be read with certainty is shown as it is written.
    pub fn safe_reading(&self) -> Reading {
        if self.doubt.is_some() { Reading::Text } else { self.reading }
    }
}

impl Habits {
    /// These habits, and where they are silent, what some column proves.
    pub fn or_those_of<'a>(mut self, surveys: impl Iterator<Item = &'a Survey>) -> Self {
        for survey in surveys.filter(|survey| survey.is_proven && survey.doubt.is_none()) {
            match survey.reading {
                Reading::Written(mark) => self.mark = self.mark.or(Some(mark)),
                Reading::Date(order) => self.order = self.order.or(Some(order)),
                _ => {}
            }
        }
        self
    }
}

impl Reading {
    fn in_words(self) -> Option<&'static str> {
        Some(match self {
            Self::Written(Mark::Point) => "with a decimal point",
            Self::Written(Mark::Comma) => "with a decimal comma",
            Self::Date(Order::DayFirst) => "day first",
            Self::Date(Order::MonthFirst) => "month first",
            Self::Counted(Epoch::Seconds) => "as seconds since 1970, in local time",
            Self::Counted(Epoch::Milliseconds) => "as milliseconds since 1970, in local time",
            Self::Counted(Epoch::JulianDay) => "as Julian days, in local time",
            Self::Counted(Epoch::Serial) => "as a spreadsheet's day numbers",
            Self::Counted(Epoch::Digits) => "as year, month and day",
            Self::Text | Self::Flag | Self::Number => return None,
        })
    }
}

/// Digits that would lose something as a number: "00742", or "+4930" where nothing is negative.
fn holds_codes(cells: &[&Cell]) -> bool {
    let texts = || cells.iter().filter_map(|cell| cell.text()).map(str::trim);
    let is_digits_after = |text: &str, first: char| {
        text.strip_prefix(first).is_some_and(|rest| !rest.is_empty() && rest.bytes().all(|it| it.is_ascii_digit()))
    };
    texts().any(|text| is_digits_after(text, '0'))
        || texts().any(|text| is_digits_after(text, '+')) && !texts().any(|text| text.starts_with('-'))
}
