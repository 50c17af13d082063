//! Lengths of time, such as `8:30`, as numbers of hours.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

const SECONDS_AN_HOUR: i64 = 3600;

pub fn read(text: &str) -> Option<Decimal> {
    let text = text.trim();
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (hours, rest) = unsigned.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    let sixtieths = |part: &str| part.parse::<u8>().ok().filter(|count| part.len() == 2 && *count < 60).map(i64::from);
    let total =
        i64::from(hours.parse::<u32>().ok()?) * SECONDS_AN_HOUR + sixtieths(minutes)? * 60 + sixtieths(seconds)?;
    Some(of_seconds(if unsigned.len() < text.len() { -total } else { total }))
}

pub fn of_seconds(seconds: i64) -> Decimal {
    (Decimal::from(seconds) / Decimal::from(SECONDS_AN_HOUR)).normalize()
}

/// To the nearest second.
pub fn write(hours: Decimal) -> String {
    let total = hours.abs().saturating_mul(SECONDS_AN_HOUR.into()).round().to_i64().unwrap_or(i64::MAX);
    let sign = if hours < Decimal::ZERO { "-" } else { "" };
    let short = format!("{sign}{}:{:02}", total / SECONDS_AN_HOUR, total / 60 % 60);
    if total % 60 == 0 { short } else { format!("{short}:{:02}", total % 60) }
}
