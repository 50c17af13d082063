//! What each function of the language gives. An empty argument gives an empty result, except in `concat`.

use std::collections::HashMap;

use belay_message::message;
use belay_plan::FieldKind::{self, Date, Flag, Number, Text};
use belay_plan::{Cause, Function, Refusal, Value};
use jiff::civil::DateTime;
use jiff::{SignedDuration, Span};
use regex::{Regex, RegexBuilder};
use rust_decimal::Decimal;
use rust_decimal::RoundingStrategy::MidpointAwayFromZero;

const LONGEST_TEXT: usize = 10 << 20;
const LARGEST_PATTERN: usize = 1 << 20;
const PATTERNS_KEPT: usize = 64;
const SECONDS_A_DAY: i64 = 86_400;

/// The kinds of the arguments, of which the last may repeat, and that of the result.
pub type Signature = (&'static [FieldKind], FieldKind);

/// `None` for those that the compiler spells out in SQL.
pub fn signature(function: Function) -> Option<Signature> {
    use Function as F;
    Some(match function {
        F::Plus | F::Minus | F::Times | F::Over | F::Remainder => (&[Number], Number),
        F::Abs | F::Round | F::Floor | F::Ceiling => (&[Number], Number),
        F::Number | F::Length | F::Position => (&[Text], Number),
        F::Concat | F::Lower | F::Upper | F::Trim | F::Replace | F::Extract | F::ReplaceMatches => (&[Text], Text),
        F::Matches => (&[Text], Flag),
        F::Substring => (&[Text, Number], Text),
        F::Pad => (&[Text, Number, Text], Text),
        F::Year => (&[Date], Number),
        F::Day => (&[Date], Date),
        F::Weekday | F::Quarter => (&[Date], Text),
        F::FormatDate => (&[Text, Date], Text),
        F::AddMonths => (&[Date, Number], Date),
        _ => return None,
    })
}

/// The regular expressions that have been compiled.
#[derive(Default)]
pub struct Patterns(HashMap<String, Regex>);

impl Patterns {
    fn get(&mut self, pattern: &str) -> Result<&Regex, Refusal> {
        if !self.0.contains_key(pattern) {
            let compiled = RegexBuilder::new(pattern).case_insensitive(true).size_limit(LARGEST_PATTERN).build();
            let wrong = |_| Cause::Malformed.because(message!("query-bad-pattern", pattern));
            if self.0.len() == PATTERNS_KEPT {
                self.0.clear();
            }
            self.0.insert(pattern.to_owned(), compiled.map_err(wrong)?);
        }
        Ok(&self.0[pattern])
    }
}

pub fn apply(function: Function, arguments: &[Value], patterns: &mut Patterns) -> Result<Value, Refusal> {
    use Function as F;
    use Value::{Number as N, Text as T};
    let text = |text: String| if text.len() > LONGEST_TEXT { Err(too_long()) } else { Ok(T(text)) };
    let exact = |result: Option<Decimal>| result.map(N).ok_or_else(too_many_digits);
    match (function, arguments) {
        (F::Concat, parts) => text(parts.iter().map(Value::to_string).collect()),
        // A sheet has empty text where a database has null.
        (_, [first, ..]) if first.is_empty() => Ok(Value::Null),
        (F::Plus, [N(left), N(right)]) => exact(left.checked_add(*right)),
        (F::Minus, [N(left), N(right)]) => exact(left.checked_sub(*right)),
        (F::Times, [N(left), N(right)]) => exact(left.checked_mul(*right)),
        (F::Over, [N(left), N(right)]) if !right.is_zero() => exact(left.checked_div(*right)),
        (F::Remainder, [N(left), N(right)]) if !right.is_zero() => exact(left.checked_rem(*right)),
        (F::Abs, [N(number)]) => Ok(N(number.abs())),
        (F::Floor, [N(number)]) => Ok(N(number.floor())),
        (F::Ceiling, [N(number)]) => Ok(N(number.ceil())),
        (F::Round, [N(number)]) => exact(rounded(*number, 0)),
        (F::Round, [N(number), N(decimals)]) => exact(rounded(*number, whole(*decimals))),
        (F::Number, [T(digits)]) => match Decimal::from_str_exact(digits.trim()) {
            Ok(number) => Ok(N(number)),
            Err(_) => super::cells::fitting(T(digits.trim().to_owned()), Number),
        },
        (F::Lower, [T(own)]) => text(own.to_lowercase()),
        (F::Upper, [T(own)]) => text(own.to_uppercase()),
        (F::Trim, [T(own)]) => text(own.trim().to_owned()),
        (F::Length, [T(own)]) => Ok((own.chars().count() as u64).into()),
        (F::Position, [T(own), T(part)]) => {
            Ok(own.find(part).map_or(0, |at| 1 + own[..at].chars().count() as u64).into())
        }
        (F::Substring, [T(own), N(start)]) => text(substring(own, whole(*start), i64::MAX)),
        (F::Substring, [T(own), N(start), N(count)]) => text(substring(own, whole(*start), whole(*count))),
        (F::Replace, [T(own), T(old), T(_)]) if old.is_empty() => text(own.clone()),
        (F::Replace, [T(own), T(old), T(new)]) if own.matches(old).count() * new.len() <= LONGEST_TEXT => {
            text(own.replace(old, new))
        }
        (F::Replace, [T(_), T(_), T(_)]) => Err(too_long()),
        (F::Pad, [T(own), N(width), T(filler)]) => {
            let missing = (whole(*width).clamp(0, LONGEST_TEXT as i64) as usize).saturating_sub(own.chars().count());
            text(filler.chars().cycle().take(missing).chain(own.chars()).collect())
        }
        (F::Matches, [T(own), T(pattern)]) => Ok(Value::Flag(patterns.get(pattern)?.is_match(own))),
        // The first group if it has one, and else the whole match.
        (F::Extract, [T(own), T(pattern)]) => {
            let found = patterns.get(pattern)?.captures(own).and_then(|groups| groups.get(1).or(groups.get(0)));
            Ok(found.map(|found| found.as_str()).into())
        }
        (F::ReplaceMatches, [T(own), T(pattern), T(new)]) => {
            let pattern = patterns.get(pattern)?;
            if pattern.find_iter(own).count() * new.len() > LONGEST_TEXT {
                return Err(too_long());
            }
            text(pattern.replace_all(own, new).into_owned())
        }
        (F::FormatDate, [T(format), date]) if let Some(time) = moment(date) => {
            let wrong = |_| Cause::Malformed.because(message!("query-bad-date-format", format));
            text(jiff::fmt::strtime::format(format, time).map_err(wrong)?)
        }
        (_, [date, rest @ ..]) if let Some(time) = moment(date) => Ok(match (function, rest) {
            (F::Year, _) => N(time.year().into()),
            (F::Quarter, _) => T(format!("{}-Q{}", time.year(), (time.month() + 2) / 3)),
            (F::Day, _) => Value::Day(time.date()),
            (F::Weekday, _) => T(time.strftime("%A").to_string()),
            (F::AddMonths, [N(months)]) => {
                like(date, Span::new().try_months(whole(*months)).and_then(|months| time.checked_add(months)).ok())
            }
            _ => Value::Null,
        }),
        _ => Ok(Value::Null),
    }
}

pub fn add_days(date: &Value, days: Decimal) -> Value {
    let seconds = days.checked_mul(SECONDS_A_DAY.into()).map(|seconds| SignedDuration::from_secs(whole(seconds)));
    like(date, moment(date).zip(seconds).and_then(|(time, seconds)| time.checked_add(seconds).ok()))
}

pub fn days_between(later: &Value, earlier: &Value) -> Value {
    let seconds = moment(later).zip(moment(earlier)).map(|(later, earlier)| later.duration_since(earlier).as_secs());
    seconds.map(|seconds| Value::Number((Decimal::from(seconds) / Decimal::from(SECONDS_A_DAY)).normalize())).into()
}

pub fn too_many_digits() -> Refusal {
    Cause::Limit.because(message!("query-too-many-digits"))
}

fn too_long() -> Refusal {
    Cause::Limit.because(message!("query-text-too-long"))
}

fn moment(value: &Value) -> Option<DateTime> {
    match value {
        Value::Day(day) => Some((*day).into()),
        Value::Time(time) => Some(*time),
        _ => None,
    }
}

/// A day stays a day, unless it has gained a time.
fn like(original: &Value, time: Option<DateTime>) -> Value {
    let is_a_day = |time: DateTime| matches!(original, Value::Day(_)) && time == time.start_of_day();
    time.map(|time| if is_a_day(time) { Value::Day(time.date()) } else { Value::Time(time) }).into()
}

fn whole(number: Decimal) -> i64 {
    i64::try_from(number).unwrap_or(if number.is_sign_negative() { i64::MIN } else { i64::MAX })
}

/// Halves go away from zero. Negative `decimals` round to tens, hundreds and so on.
fn rounded(number: Decimal, decimals: i64) -> Option<Decimal> {
    let Ok(decimals) = u32::try_from(decimals.min(Decimal::MAX_SCALE.into())) else {
        let unit = Decimal::from(10_i64.checked_pow(u32::try_from(decimals.unsigned_abs()).ok()?)?);
        return rounded(number / unit, 0)?.checked_mul(unit);
    };
    let mut rounded = number.round_dp_with_strategy(decimals, MidpointAwayFromZero);
    rounded.rescale(decimals);
    Some(if rounded.is_zero() { rounded.abs() } else { rounded })
}

/// `start` counts letters from 1 or, if it is negative, from the end.
fn substring(text: &str, start: i64, count: i64) -> String {
    let skipped = if start < 0 { (text.chars().count() as i64).saturating_add(start) } else { start - 1 };
    text.chars().skip(skipped.max(0) as usize).take(count.max(0) as usize).collect()
}
