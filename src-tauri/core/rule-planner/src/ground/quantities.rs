//! Numbers, sizes, ages and dates, which are put together from smaller findings.

use belay_intent::{Period, parse_size};
use jiff::civil::{Date, DateTime};

use super::meaning::{Finding, Meaning, Span};
use super::words::Word;

const YEARS: std::ops::RangeInclusive<i16> = 1900..=2100;

pub fn add(words: &[Word], findings: &mut Vec<Finding>, now: DateTime) {
    for (index, word) in words.iter().enumerate().filter(|(_, word)| !word.is_quoted) {
        let percent =
            word.key.strip_suffix('%').and_then(|it| number(it.trim_start_matches(['+', '-']))).map(Meaning::Percent);
        let sign =
            word.key.get(..1).filter(|it| percent.is_some() && "+-".contains(it)).map(|it| Meaning::Change(it.into()));
        let meanings = [
            number(&word.key).or_else(|| with_a_unit(&word.key)).map(Meaning::Number),
            percent,
            sign,
            joined_size(&word.key),
            iso_date(&word.key, now),
        ];
        findings.extend(meanings.into_iter().flatten().map(|meaning| Finding {
            span: Span::word(index),
            meaning,
            cost: 0.0,
        }));
    }
    let reader = Reader { words, findings, now };
    let composed: Vec<_> = findings.iter().flat_map(|first| reader.starting_with(first)).collect();
    findings.extend(composed.into_iter().map(|(span, meaning)| Finding { span, meaning, cost: 0.0 }));
}

/// "1,250.50", "$40" and "#17" are numbers. "1,25" is not: it could be either.
fn number(word: &str) -> Option<String> {
    let bare = word.trim_start_matches(['$', '€', '£', '¥', '#']).trim_end_matches(['€', '$']);
    let (whole, fraction) = bare.split_once('.').unwrap_or((bare, "0"));
    let mut groups = whole.strip_prefix('-').unwrap_or(whole).split(',');
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|digit| digit.is_ascii_digit());
    let is_number =
        groups.next().is_some_and(is_digits) && groups.all(|it| it.len() == 3 && is_digits(it)) && is_digits(fraction);
    is_number.then(|| bare.replace(',', ""))
}

/// "100k" is a hundred thousand, and "20kg" twenty of what its column measures.
fn with_a_unit(word: &str) -> Option<String> {
    let (amount, unit) = word.split_at(word.find(char::is_alphabetic)?);
    match unit {
        "k" => Some((number(amount)?.parse::<f64>().ok()? * 1000.0).round().to_string()),
        "kg" | "lb" | "lbs" | "ml" | "km" | "cm" | "mm" | "hrs" | "pcs" => number(amount),
        _ => None,
    }
}

fn joined_size(word: &str) -> Option<Meaning> {
    let (amount, unit) = word.split_at(word.find(char::is_alphabetic)?);
    let unit = unit.to_uppercase().replace('I', "i");
    let size = format!("{} {unit}{}", number(amount)?, if unit.ends_with('B') { "" } else { "B" });
    parse_size(&size).map(|_| Meaning::Size(size))
}

fn iso_date(word: &str, now: DateTime) -> Option<Meaning> {
    let date = word.replace('/', "-");
    let starts_with_a_year = date.get(..4)?.parse().is_ok_and(|year| YEARS.contains(&year));
    (starts_with_a_year && Period::parse(&date, now).is_some()).then_some(Meaning::Period(date))
}

struct Reader<'a> {
    words: &'a [Word],
    findings: &'a [Finding],
    now: DateTime,
}

impl Reader<'_> {
    fn starting_with(&self, first: &Finding) -> Vec<(Span, Meaning)> {
        let span = first.span;
        match &first.meaning {
            Meaning::Number(amount) => self.measures(span, amount).chain(self.counted_date(span)).collect(),
            // "The past month" is a stretch up to today, and "last month" a month of the calendar.
            Meaning::Recent if self.words[span.start].key != "last" || self.follows(span, "the") => {
                self.measures(span, "1").filter(|(_, meaning)| matches!(meaning, Meaning::Age(_))).collect()
            }
            Meaning::Quarter(quarter) => {
                let year = self.integer(span.end).filter(|year| YEARS.contains(year));
                let usual = self.now.year() - i16::from(3 * quarter - 2 > self.now.month());
                let span = year.map_or(span, |_| span.joined(Span::word(span.end)));
                vec![(span, Meaning::Period(format!("{}-Q{quarter}", year.unwrap_or(usual))))]
            }
            Meaning::Month(month) => self.named_date(span, *month).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    fn measures(&self, span: Span, amount: &str) -> impl Iterator<Item = (Span, Meaning)> {
        self.at(span.end).filter_map(move |unit| match &unit.meaning {
            Meaning::SizeUnit(name) => Some((span.joined(unit.span), Meaning::Size(format!("{amount} {name}")))),
            Meaning::PerCent => Some((span.joined(unit.span), Meaning::Percent(amount.to_owned()))),
            Meaning::TimeUnit(name) if amount.parse::<u16>().is_ok_and(|count| count < 1900) => {
                let end = self.at(unit.span.end).filter(|it| it.meaning == Meaning::Ago).map(|it| it.span).last();
                let doubled = amount.parse::<u16>().map(|count| (2 * count).to_string()).unwrap_or_default();
                let (amount, name) = if name == "fortnight" { (&*doubled, "week") } else { (amount, &**name) };
                let age = format!("{amount} {name}{} ago", if amount == "1" { "" } else { "s" });
                Some((span.joined(end.unwrap_or(unit.span)), Meaning::Age(age)))
            }
            _ => None,
        })
    }

    /// "2024年3月5日", and any leading part of it, or "3月".
    fn counted_date(&self, span: Span) -> Option<(Span, Meaning)> {
        let mut end = span.start;
        let mut part = |unit: &str| {
            let count = self.integer(end)?;
            let is_unit = |it: &&Finding| matches!(&it.meaning, Meaning::TimeUnit(name) if name == unit);
            let after = self
                .at(end + 1)
                .filter(is_unit)
                .filter(|it| matches!(&*self.words[it.span.start].key, "年" | "月" | "日" | "号"));
            end = after.map(|it| it.span.end).max()?;
            Some(count)
        };
        let (year, month) = (part("year"), part("month"));
        let day = month.and_then(|_| part("day"));
        let date = self.date(year, month.and_then(|month| i8::try_from(month).ok()), day)?;
        Some((Span { start: span.start, end }, date))
    }

    /// "March", "March 2024", "5 March 2024", "the 5th of March", "March 5, 2024".
    fn named_date(&self, mut span: Span, month: i8) -> Option<(Span, Meaning)> {
        let day_at =
            |index: usize| Some((self.integer(index).filter(|day| (1..=31).contains(day))?, Span::word(index)));
        let before = span.start.checked_sub(if self.follows(span, "of") { 2 } else { 1 });
        let day = before.and_then(day_at).or_else(|| day_at(span.end));
        span = day.map_or(span, |(_, word)| span.joined(word));
        let said_year =
            self.integer(span.end).filter(|year| YEARS.contains(year)).map(|year| (year, Span::word(span.end)));
        let relative_year = || {
            self.at(span.end).find_map(|it| match &it.meaning {
                Meaning::Period(period) if period.ends_with("year") => {
                    Some((Period::parse(period, self.now)?.start.year(), it.span))
                }
                _ => None,
            })
        };
        let year = said_year.or_else(relative_year);
        let date = self.date(year.map(|(year, _)| year), Some(month), day.map(|(day, _)| day))?;
        Some((year.map_or(span, |(_, words)| span.joined(words)), date))
    }

    /// A month without a year is the latest one that has begun.
    fn date(&self, year: Option<i16>, month: Option<i8>, day: Option<i16>) -> Option<Meaning> {
        let year = year.or_else(|| Some(self.now.year() - i16::from(month? > self.now.month())))?;
        let date = Date::new(year, month.unwrap_or(1), day.unwrap_or(1).try_into().ok()?).ok()?.to_string();
        let width = 4 + 3 * (usize::from(month.is_some()) + usize::from(day.is_some()));
        YEARS.contains(&year).then(|| Meaning::Period(date[..width].to_owned()))
    }

    fn integer(&self, index: usize) -> Option<i16> {
        let key = &self.words.get(index)?.key;
        ["st", "nd", "rd", "th"].iter().find_map(|ending| key.strip_suffix(ending)).unwrap_or(key).parse().ok()
    }

    fn follows(&self, span: Span, word: &str) -> bool {
        span.start.checked_sub(1).is_some_and(|before| self.words[before].key == word)
    }

    fn at(&self, index: usize) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.span.start == index)
    }
}
