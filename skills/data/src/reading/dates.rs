//! Dates as people and programs write them.

use belay_intent::Value;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;

const MONTHS: [&str; 12] = [
    "january januar jänner",
    "february februar",
    "march märz mrz",
    "april",
    "may mai",
    "june juni",
    "july juli",
    "august",
    "september",
    "october oktober",
    "november",
    "december dezember",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const SMALL_WORDS: [&str; 10] = ["st", "nd", "rd", "th", "of", "at", "t", "年", "月", "日"];
/// Two-digit years from this one on are in the 1900s.
const CENTURY_PIVOT: i16 = 69;
const LONGEST_DATE: usize = 64;

const DAY_FIRST_LAYOUTS: [&str; 8] =
    ["%d.%m.%Y", "%d/%m/%Y", "%d-%m-%Y", "%-d.%-m.%Y", "%-d/%-m/%Y", "%d.%m.%y", "%d/%m/%y", "%-d/%-m/%y"];
const MONTH_FIRST_LAYOUTS: [&str; 5] = ["%m/%d/%Y", "%m-%d-%Y", "%-m/%-d/%Y", "%m/%d/%y", "%-m/%-d/%y"];
const OTHER_LAYOUTS: [&str; 13] = [
    "%F",
    "%Y/%m/%d",
    "%Y/%-m/%-d",
    "%Y.%m.%d",
    "%Y年%-m月%-d日",
    "%Y年%m月%d日",
    "%d %b %Y",
    "%-d %b %Y",
    "%-d %B %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%b %-d, %Y",
    "%B %-d, %Y",
];
const TIME_LAYOUTS: [&str; 7] = ["", " %T", "T%T", " %R", "T%R", " %-I:%M %p", " %-I:%M:%S %p"];

/// Which of the first two numbers is the day, when the year comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// A time with an offset is given on the local clock. One without stays as it is written.
pub fn read(text: &str, order: Order, zone: &TimeZone) -> Option<Value> {
    let text = Some(text.trim()).filter(|text| text.len() <= LONGEST_DATE)?;
    let is_iso = text.as_bytes().get(4) == Some(&b'-');
    let Some(colon) = text.find(':') else {
        return is_iso.then(|| text.parse().ok()).flatten().or_else(|| day(text, order)).map(Value::Day);
    };
    let has_offset = text[colon..].contains(['Z', 'z', '+', '-']);
    let iso = match (is_iso, has_offset) {
        (true, true) => text.parse().ok().map(|instant| zone.to_datetime(instant)),
        (true, false) => text.parse().ok(),
        (false, _) => None,
    };
    let spelt = || {
        let (date, time) = text.split_at(text[..colon].trim_end_matches(|it: char| it.is_ascii_digit()).len());
        let utc = ["UTC", "GMT", "Z"].iter().find_map(|name| time.strip_suffix(name));
        let moment = day(date, order)?.to_datetime(clock(utc.unwrap_or(time).trim())?);
        Some(if utc.is_some() { zone.to_datetime(TimeZone::UTC.to_timestamp(moment).ok()?) } else { moment })
    };
    iso.or_else(spelt).map(Value::Time)
}

/// `value`, a day or a time, in the layout of `like`, or else as ISO 8601.
pub fn write(value: &Value, order: Order, like: &str, zone: &TimeZone) -> String {
    let moment = |value: &Value| if let Value::Time(time) = value.comparable() { Some(time) } else { None };
    let in_layout = |new: DateTime| {
        if like.parse::<Timestamp>().is_ok() {
            return zone.to_timestamp(new).ok().map(|instant| instant.to_string());
        }
        let sample = moment(&read(like, order, zone)?)?;
        let numeric = if order == Order::DayFirst { &DAY_FIRST_LAYOUTS[..] } else { &MONTH_FIRST_LAYOUTS };
        let mut layouts = OTHER_LAYOUTS.iter().chain(numeric).flat_map(|date| TIME_LAYOUTS.map(|time| (date, time)));
        let (date, time) =
            layouts.find(|(date, time)| sample.strftime(&format!("{date}{time}")).to_string() == like.trim())?;
        let time = if time.is_empty() && new.time() != Time::midnight() { " %T" } else { time };
        Some(new.strftime(&format!("{date}{time}")).to_string())
    };
    moment(value).and_then(in_layout).unwrap_or_else(|| value.to_string().replacen('T', " ", 1))
}

fn day(text: &str, order: Order) -> Option<Date> {
    let lower = text.to_lowercase();
    if !lower.chars().all(|it| it.is_alphanumeric() || it.is_whitespace() || "./-,".contains(it)) {
        return None;
    }
    let abbreviates = |word: &str, names: &str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word));
    let letters = lower.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
    let words: Vec<_> = letters.filter(|word| !SMALL_WORDS.contains(word) && !abbreviates(word, WEEKDAYS)).collect();
    let numbers: Vec<_> = lower.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
    let named = |word: &str| (1..).zip(MONTHS).find(|(_, names)| abbreviates(word, names)).map(|(month, _)| month);
    let (year, month, day) = match (&words[..], &numbers[..]) {
        ([word], [year, day]) if year.len() == 4 => (year, named(word)?, day),
        ([word], [day, year]) => (year, named(word)?, day),
        ([], [year, month, day]) if year.len() == 4 => (year, month.parse().ok()?, day),
        // "1.2.10" is a version.
        ([], [first, second, year]) if year.len() == 2 && lower.contains('.') && first.len() + second.len() < 4 => {
            return None;
        }
        ([], [day, month, year]) if order == Order::DayFirst => (year, month.parse().ok()?, day),
        ([], [month, day, year]) => (year, month.parse().ok()?, day),
        _ => return None,
    };
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (4, year @ 1000..) => year,
        (2, year) => year + if year >= CENTURY_PIVOT { 1900 } else { 2000 },
        _ => return None,
    };
    Date::new(year, month, day.parse().ok()?).ok()
}

fn clock(text: &str) -> Option<Time> {
    let text = text.replace(char::is_whitespace, "");
    ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%p", "%I:%M%p"].iter().find_map(|layout| Time::strptime(layout, &text).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day_first(text: &str) -> Option<String> {
        read(text, Order::DayFirst, &TimeZone::fixed(jiff::tz::offset(8))).map(|it| it.to_string())
    }

    #[test]
    fn every_spelling_gives_the_same_day() {
        for text in ["2024-03-05", "05.03.24", "5/3/2024", "Tue, March 5th, 2024", "05-Mar-24", "2024年3月5日"] {
            assert_eq!(day_first(text).as_deref(), Some("2024-03-05"), "{text}");
        }
        for text in ["2024-03-05 14:30", "2024-03-05T06:30:00Z", "5.3.2024 2:30 PM", "2024-03-05 06:30:00 UTC"] {
            assert_eq!(day_first(text).as_deref(), Some("2024-03-05T14:30:00"), "{text}");
        }
        assert_eq!(["1.2.10", "31/02/2024", "12.50", "Room 5 of 12"].map(day_first), [const { None }; 4]);
    }

    #[test]
    fn a_new_date_looks_like_the_old_one() {
        let written = |like| write(&Value::Day(jiff::civil::date(2025, 1, 9)), Order::MonthFirst, like, &TimeZone::UTC);
        assert_eq!(
            ["3/14/2024", "2024-03-14 10:00:00", "2024-03-14T10:00:00Z", ""].map(written),
            ["1/9/2025", "2025-01-09 00:00:00", "2025-01-09T00:00:00Z", "2025-01-09"]
        );
    }
}
