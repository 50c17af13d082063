//! A date in a plan is a stretch of time: "2024" is a whole year and "yesterday" a whole day.

use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::{Span, ToSpan};

/// From `start` up to, and not including, `end`, on the local clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub start: DateTime,
    pub end: DateTime,
}

impl Period {
    /// Reads ISO 8601 down to a year; "2024-Q1"; "today", "yesterday", "tomorrow"; "this", "last" or "next" with "week",
    /// "month", "quarter" or "year"; "last" or "next" with a weekday, a month, or a month and a day; "3 weeks ago" or
    /// "in 3 weeks", each of which is one day; and a day with its month's name, which without a year is the nearest.
    pub fn parse(text: &str, now: DateTime) -> Option<Self> {
        let text = text.trim().to_lowercase();
        let today = now.date();
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["today"] => Self::calendar("day", 0, today),
            ["yesterday"] => Self::calendar("day", -1, today),
            ["tomorrow"] => Self::calendar("day", 1, today),
            ["this", unit] => Self::calendar(unit, 0, today),
            ["last", unit] => Self::calendar(unit, -1, today).or_else(|| Self::named(unit, -1, today)),
            ["next", unit] => Self::calendar(unit, 1, today).or_else(|| Self::named(unit, 1, today)),
            ["last", month, day] => Self::anniversary(month, day, -1, today),
            ["next", month, day] => Self::anniversary(month, day, 1, today),
            [count, unit, "ago"] => Self::away(count, unit, -1, now),
            ["in", count, unit] => Self::away(count, unit, 1, now),
            [day, month] | [month, day] if month_named(month).is_some() => {
                let both = [-1, 1].into_iter().filter_map(|direction| Self::anniversary(month, day, direction, today));
                both.min_by_key(|period| period.start.date().duration_since(today).abs())
            }
            [day, month, year] | [month, day, year] if let Some(month) = month_named(month) => {
                let year = year.parse().ok().filter(|_| year.len() == 4)?;
                Self::calendar("day", 0, Date::new(year, month, day.trim_end_matches(',').parse().ok()?).ok()?)
            }
            _ => Self::iso(&text),
        }
    }

    fn away(count: &str, unit: &str, direction: i64, now: DateTime) -> Option<Self> {
        let unit = unit.trim_end_matches('s');
        let count = i64::from(count.parse::<u32>().ok()?);
        let start = now.checked_add(span(unit, direction * count)?).ok()?;
        match unit {
            "hour" | "minute" => Self::lasting(start, 1.second()),
            _ => Self::lasting(start.date().into(), 1.day()),
        }
    }

    /// The nearest weekday or month of that name. The month may be the present one; the weekday is never today.
    fn named(name: &str, direction: i8, today: Date) -> Option<Self> {
        let Some(month) = month_named(name) else {
            let weekday = BrokenDownTime::parse("%A", name).ok()?.weekday()?;
            return Self::calendar("day", 0, today.nth_weekday(direction.into(), weekday).ok()?);
        };
        let months_away = (direction * (month - today.month())).rem_euclid(12);
        Self::calendar("month", (direction * months_away).into(), today)
    }

    /// The nearest such day, which may be today. The 29th of February can be eight years away.
    fn anniversary(month: &str, day: &str, direction: i16, today: Date) -> Option<Self> {
        let month = month_named(month)?;
        let day = day.parse().ok()?;
        let mut days = (0..=8).filter_map(|years| Date::new(today.year() + direction * years, month, day).ok());
        let nearest = days.find(|day| if direction < 0 { *day <= today } else { *day >= today })?;
        Self::calendar("day", 0, nearest)
    }

    fn iso(text: &str) -> Option<Self> {
        if let Some((year, quarter)) = text.split_once("-q") {
            let month = quarter.parse::<i8>().ok()?.checked_mul(3)?.checked_sub(2)?;
            return Self::calendar("quarter", 0, Date::new(year.parse().ok()?, month, 1).ok()?);
        }
        let (filled, length) = match text.len() {
            4 => (format!("{text}-01-01"), 1.year()),
            7 => (format!("{text}-01"), 1.month()),
            10 => (text.to_owned(), 1.day()),
            16 => (text.to_owned(), 1.minute()),
            19 => (text.to_owned(), 1.second()),
            _ => return None,
        };
        Self::lasting(filled.parse().ok()?, length)
    }

    /// The calendar unit that is `offset` away from the one holding `today`. Weeks start on Monday.
    fn calendar(unit: &str, offset: i64, today: Date) -> Option<Self> {
        let first = match unit {
            "day" => today,
            "week" => today.checked_sub(i64::from(today.weekday().to_monday_zero_offset()).days()).ok()?,
            "month" => today.first_of_month(),
            "quarter" => Date::new(today.year(), (today.month() - 1) / 3 * 3 + 1, 1).ok()?,
            "year" => today.first_of_year(),
            _ => return None,
        };
        Self::lasting(first.checked_add(span(unit, offset)?).ok()?.into(), span(unit, 1)?)
    }

    fn lasting(start: DateTime, length: Span) -> Option<Self> {
        Some(Self { start, end: start.checked_add(length).ok()? })
    }
}

fn month_named(name: &str) -> Option<i8> {
    BrokenDownTime::parse("%B", name).ok()?.month()
}

fn span(unit: &str, count: i64) -> Option<Span> {
    let none = Span::new();
    match unit {
        "minute" => none.try_minutes(count).ok(),
        "hour" => none.try_hours(count).ok(),
        "day" => none.try_days(count).ok(),
        "week" => none.try_weeks(count).ok(),
        "month" => none.try_months(count).ok(),
        "quarter" => none.try_months(count * 3).ok(),
        "year" => none.try_years(count).ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn days(text: &str) -> Option<String> {
        let period = Period::parse(text, "2024-03-31T15:00".parse().unwrap())?;
        Some(format!("{} {}", period.start.date(), period.end.date()))
    }

    #[test]
    fn every_spelling_gives_its_whole_stretch() {
        for (text, expected) in [
            ("2023", "2023-01-01 2024-01-01"),
            ("2024-02", "2024-02-01 2024-03-01"),
            ("2024-Q4", "2024-10-01 2025-01-01"),
            ("2024-02-29", "2024-02-29 2024-03-01"),
            ("Yesterday", "2024-03-30 2024-03-31"),
            ("this week", "2024-03-25 2024-04-01"),
            ("last month", "2024-02-01 2024-03-01"),
            ("last quarter", "2023-10-01 2024-01-01"),
            ("1 month ago", "2024-02-29 2024-03-01"),
            ("in 2 weeks", "2024-04-14 2024-04-15"),
            ("last March", "2024-03-01 2024-04-01"),
            ("last april", "2023-04-01 2023-05-01"),
            ("next February", "2025-02-01 2025-03-01"),
            ("last Sunday", "2024-03-24 2024-03-25"),
            ("next friday", "2024-04-05 2024-04-06"),
            ("18 December", "2023-12-18 2023-12-19"),
            ("June 2", "2024-06-02 2024-06-03"),
            ("June 2, 2021", "2021-06-02 2021-06-03"),
            ("last April 2", "2023-04-02 2023-04-03"),
            ("next February 29", "2028-02-29 2028-03-01"),
        ] {
            assert_eq!(days(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn ambiguous_and_impossible_dates_are_not_guessed() {
        for text in ["01/02/2024", "2023-02-29", "4000000000 years ago", "last fortnight", "June 2021", "9999", ""] {
            assert_eq!(days(text), None, "{text}");
        }
    }
}
