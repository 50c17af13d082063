//! The days that a text spells out.

use std::sync::LazyLock;

use belay_plan::{fold, locales};
use jiff::civil::Date;
use regex::{Captures, Regex};

const YEARS: std::ops::RangeInclusive<i16> = 1900..=2199;
/// `a` and `b` are the day and the month, in either order. Two digits before a colon are an hour, not a year.
const SPELLINGS: [&str; 4] = [
    r"(?-u:\b)(?<year>[0-9]{4}) ?[-/.年] ?(?<month>[0-9]{1,2}) ?[-/.月] ?(?<day>[0-9]{1,2})(?:[^0-9]|$)",
    r"(?-u:\b)(?<a>[0-9]{1,2})(?<mark>[-/.])(?<b>[0-9]{1,2})[-/.](?<year>[0-9]{4}|[0-9]{2})(?:[^0-9]|$)",
    r"(?-u:\b)(?<day>[0-9]{1,2})(?:st|nd|rd|th|er|\.)?[ /-]?(?:of |de )?(?<name>\p{L}{3,})\.?,?[ /-]?(?:de )?(?<year>[0-9]{4}|[0-9]{2})(?:[^0-9:.]|\.[^0-9]|\.?$)",
    r"(?<name>\p{L}{3,})\.? ?(?<day>[0-9]{1,2})(?:st|nd|rd|th)?(?:, ?| )(?<year>[0-9]{4})(?:[^0-9]|$)",
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| SPELLINGS.into_iter().flat_map(Regex::new).collect());

/// How one document writes its dates.
pub struct Dates {
    is_day_first: Option<bool>,
}

impl Dates {
    /// A date like 25/04/2024 settles the others.
    pub fn as_in(document: &str) -> Self {
        let folded = fold(document);
        let mut orders = spelt_in(&folded).filter_map(|found| own_order(&found));
        let first = orders.next();
        Self { is_day_first: first.filter(|first| orders.all(|other| other == *first)) }
    }

    /// One like 03/04/2024, which is two different days to different people, is left out unless the document settles it.
    pub fn all_in(&self, text: &str) -> Vec<Date> {
        spelt_in(&fold(text)).filter_map(|found| self.day(&found)).collect()
    }

    fn day(&self, found: &Captures) -> Option<Date> {
        let year: i16 = found["year"].parse().ok()?;
        let year = Some(if year < 100 { locales::year_of_two_digits(year) } else { year })
            .filter(|year| YEARS.contains(year))?;
        let (month, day) = match number(found, "a").zip(number(found, "b")) {
            Some((a, b)) if a == b || own_order(found).or(self.is_day_first)? => (b, a),
            Some(month_first) => month_first,
            None => (
                number(found, "month").or_else(|| locales::month(found.name("name")?.as_str()))?,
                number(found, "day")?,
            ),
        };
        Date::new(year, month, day).ok()
    }
}

fn spelt_in(folded: &str) -> impl Iterator<Item = Captures<'_>> {
    PATTERNS.iter().flat_map(move |pattern| pattern.captures_iter(folded))
}

fn number(found: &Captures, part: &str) -> Option<i8> {
    found.name(part)?.as_str().parse().ok()
}

/// Whether the day is first, if the date itself shows that. Nobody writes the month first with dots.
fn own_order(found: &Captures) -> Option<bool> {
    match (number(found, "a")?, number(found, "b")?) {
        (13..=31, 1..=12) => Some(true),
        (1..=12, 13..=31) => Some(false),
        (1..=12, 1..=12) if &found["mark"] == "." => Some(true),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_in(text: &str) -> Vec<Date> {
        Dates::as_in(text).all_in(text)
    }

    #[test]
    fn a_day_is_read_in_the_usual_spellings_and_never_guessed() {
        let named = [
            "14 March 2024",
            "Mar 14th, 2024",
            "the 14th of March 2024",
            "2024年3月14日",
            "14. März 2024",
            "14-MAR-24",
        ];
        for spelling in named.into_iter().chain(["2024-03-14T09:00", "14.03.2024", "14/03/24 10:15", "3/14/2024"]) {
            assert_eq!(all_in(spelling), [jiff::civil::date(2024, 3, 14)], "{spelling}");
        }
        assert_eq!(all_in("03/04/2024, 31 February 2024, rooms 2024 3 14, 5 May 12:30"), []);
        assert_eq!(all_in("14/03/99"), [jiff::civil::date(1999, 3, 14)]);
        assert_eq!(all_in("03/04/2024, due 17/04/2024")[0], jiff::civil::date(2024, 4, 3));
    }
}
