//! The date that a photo or a video records in itself.

mod matroska;
mod photo;
mod quicktime;

use std::io::{BufReader, Read};

use belay_disk::{Entry, Kind, Tree};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

/// The format is told by the content, since extensions are often wrong. A time in UTC is given as it is in `zone`.
pub fn recorded_date(entry: &Entry, tree: &Tree, zone: &TimeZone) -> Option<DateTime> {
    if entry.state.kind != Kind::File || !tree.is_local(entry) {
        return None;
    }
    let mut file = BufReader::new(tree.open(entry).ok()?);
    let mut start = [0; 12];
    file.read_exact(&mut start).ok()?;
    if start.starts_with(&matroska::SIGNATURE) {
        return matroska::date(&mut file).map(|time| zone.to_datetime(time));
    }
    photo::date(&start, &mut file).or_else(|| quicktime::date(&mut file, zone))
}

/// Reads "2019:07:14 10:00:00" whatever stands between the numbers. What follows the seconds is ignored.
fn written_date(text: &[u8]) -> Option<DateTime> {
    let runs = text.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty());
    let mut numbers = runs.map(|run| str::from_utf8(run).ok()?.parse::<i16>().ok());
    let year = numbers.next()?.filter(|year| *year >= 1800)?;
    let mut next = || numbers.next().flatten().and_then(|number| i8::try_from(number).ok());
    let day = jiff::civil::Date::new(year, next()?, next()?).ok()?;
    let [hour, minute, second] = [next(), next(), next()].map(Option::unwrap_or_default);
    Some(day.to_datetime(jiff::civil::Time::new(hour, minute, second, 0).unwrap_or_default()))
}
