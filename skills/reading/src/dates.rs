//! The days that a text spells out.

use jiff::civil::Date;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const YEARS: std::ops::RangeInclusive<i16> = 1900..=2199;

/// In order. One like 03/04/2024, which is two different days to different people, is left out.
pub fn all_in(text: &str) -> Vec<Date> {
    let text = text.to_lowercase();
    let words: Vec<_> =
        text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !matches!(*word, "" | "of")).collect();
    words.array_windows().filter_map(|words| day(*words, &text)).collect()
}

fn day(words: [&str; 3], text: &str) -> Option<Date> {
    let number = |word: &str| word.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse::<i8>().ok();
    let named =
        |word: &str| (1..).zip(MONTHS).find(|(_, name)| word.len() > 2 && name.starts_with(word)).map(|it| it.0);
    let year = |word: &str| word.parse().ok().filter(|year| YEARS.contains(year));
    let is_joined_by = |marks: &[&str]| marks.iter().any(|mark| text.contains(&words.join(mark)));
    let [first, second, third] = words;
    let (year, month, day) = match (year(first), named(first), named(second)) {
        (Some(year), ..) if is_joined_by(&["-", "/", "."]) || text.contains(&format!("{first}年{second}月{third}")) => {
            (year, number(second)?, number(third)?)
        }
        (_, Some(month), _) => (year(third)?, month, number(second)?),
        (_, _, Some(month)) => (year(third)?, month, number(first)?),
        _ => match (number(first)?, number(second)?) {
            (day, month) if is_joined_by(&["."]) => (year(third)?, month, day),
            (a, b) if is_joined_by(&["/", "-"]) && (a == b || a.max(b) > 12) => (year(third)?, a.min(b), a.max(b)),
            _ => return None,
        },
    };
    Date::new(year, month, day).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_is_read_in_the_usual_spellings_and_never_guessed() {
        let named = ["14 March 2024", "Mar 14th, 2024", "the 14th of March 2024", "2024年3月14日"];
        for spelling in named.into_iter().chain(["2024-03-14", "14.03.2024", "14/03/2024", "3/14/2024"]) {
            assert_eq!(all_in(spelling), [jiff::civil::date(2024, 3, 14)], "{spelling}");
        }
        assert_eq!(all_in("03/04/2024, 31 February 2024, rooms 2024 3 14"), []);
    }
}
