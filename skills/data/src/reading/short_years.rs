//! Whether years of two digits are likely to be in the century that they are read in.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::names::ColumnName;
use crate::cell::Cell;

/// A year that would be further ahead than this may be in the last century.
const YEARS_AHEAD: i16 = 10;
const LONG_AGO: i16 = 1970;

/// The earliest and the latest year of a column, each with its cell.
#[derive(Default)]
pub struct ShortYears {
    earliest: Option<(i16, Cell)>,
    latest: Option<(i16, Cell)>,
}

impl ShortYears {
    pub fn add(&mut self, year: i16, cell: &Cell) {
        if self.earliest.as_ref().is_none_or(|(earliest, _)| year < *earliest) {
            self.earliest = Some((year, cell.clone()));
        }
        if self.latest.as_ref().is_none_or(|(latest, _)| year > *latest) {
            self.latest = Some((year, cell.clone()));
        }
    }

    /// A birth in 2045 or a deadline in 1955.
    pub fn cell_of_unknown_century(&self, name: &ColumnName) -> Option<&Cell> {
        let (earliest, early_cell) = self.earliest.as_ref()?;
        let (latest, late_cell) = self.latest.as_ref()?;
        if name.is_for_deadlines() {
            return (*earliest < LONG_AGO).then_some(early_cell);
        }
        let this_year = TimeZone::UTC.to_datetime(Timestamp::now()).year();
        let looks_back = name.is_for_births() || *earliest < LONG_AGO;
        let last_likely_year = if looks_back { this_year } else { this_year + YEARS_AHEAD };
        (*latest > last_likely_year).then_some(late_cell)
    }
}
