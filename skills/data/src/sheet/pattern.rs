//! What the records of a table usually look like, so that a total stands out.

use rust_decimal::Decimal;

use super::labels::Label;
use super::layout::{Layout, is_a_date};
use super::record::Record;
use crate::reading::{ColumnName, Mark, numbers};

const ROWS_STUDIED: usize = 200;
const DECIMALS: u32 = 6;

/// A number in millionths, which add faster than decimals do.
pub type Figure = i128;
pub const ONE: Figure = 10_i128.pow(DECIMALS);

/// A bit for each usually filled column that a row leaves empty.
pub type Gaps = u64;

/// Columns are given by their place in a record.
pub struct Pattern {
    numbers: Vec<(usize, Mark)>,
    dates: Vec<usize>,
    usually_filled: Vec<usize>,
    /// The first column, where it gives each record a date or a number of its own.
    leading_date: Option<usize>,
    leading_number: Option<usize>,
    pub width: usize,
    /// Most rows have labels such as "Closing balance", so those are what the table is about.
    pub is_about_totals: bool,
}

impl Pattern {
    pub fn of(head: &[Record], layout: &Layout) -> Self {
        let rows: Vec<_> = head.iter().filter(|record| layout.is_a_row(record)).take(ROWS_STUDIED).collect();
        let mut pattern = Self {
            numbers: Vec::new(),
            dates: Vec::new(),
            usually_filled: Vec::new(),
            leading_date: None,
            leading_number: None,
            width: layout.columns.len(),
            is_about_totals: false,
        };
        let (labelled, plain): (Vec<_>, Vec<_>) = rows.iter().copied().partition(|record| label(record) != Label::None);
        let is_full = |record: &&&Record| record.filled().count() >= pattern.width;
        pattern.is_about_totals = labelled.iter().filter(is_full).count() > plain.len().max(2);
        let rows = if plain.is_empty() || pattern.is_about_totals { rows } else { plain };
        for (column, &(ref name, at)) in layout.columns.iter().enumerate() {
            let cells: Vec<_> = rows.iter().map(|record| record.text(at)).filter(|text| !text.is_empty()).collect();
            let read = |mark| cells.iter().filter(|text| numbers::read(text, mark).is_some()).count();
            let mark = if read(Mark::Comma) > read(Mark::Point) { Mark::Comma } else { Mark::Point };
            let is_usually_filled = 2 * cells.len() >= rows.len();
            let leads = column == 0 && is_usually_filled && pattern.width > 1;
            if !cells.is_empty() && 2 * read(mark) >= cells.len() {
                pattern.numbers.push((at, mark));
                let has_decimals =
                    cells.iter().any(|text| numbers::read(text, mark).is_some_and(|number| number.scale() > 0));
                let is_money = has_decimals || ColumnName::new(name, "").is_for_money();
                pattern.leading_number = pattern.leading_number.or((leads && !is_money).then_some(at));
            } else if !cells.is_empty() && 2 * cells.iter().filter(|text| is_a_date(text)).count() >= cells.len() {
                pattern.dates.push(at);
                pattern.leading_date = pattern.leading_date.or(leads.then_some(at));
            }
            pattern.usually_filled.extend(is_usually_filled.then_some(at));
        }
        pattern
    }

    pub fn columns_of_numbers(&self) -> usize {
        self.numbers.len()
    }

    /// The place of each of a row's figures.
    pub fn place_of_figure(&self, figure: usize) -> usize {
        self.numbers[figure].0
    }

    /// One for each column of numbers. An empty cell gives zero.
    pub fn read_figures(&self, record: &Record, figures: &mut [Figure]) {
        for (figure, &(at, mark)) in figures.iter_mut().zip(&self.numbers) {
            *figure = numbers::read(record.text(at), mark).map_or(0, millionths);
        }
    }

    pub fn gaps(&self, record: &Record) -> Gaps {
        let is_a_gap = |at: usize| match record.text(at) {
            "" => true,
            // A label stands where the date or the number would.
            text => (self.leading_date == Some(at) || self.leading_number == Some(at)) && !has_digits(text),
        };
        let bits = self.usually_filled.iter().zip(0..Gaps::BITS).filter(|(at, _)| is_a_gap(**at));
        bits.fold(0, |gaps, (_, bit)| gaps | 1 << bit)
    }

    pub fn has_a_date(&self, record: &Record) -> bool {
        self.dates.iter().any(|&at| is_a_date(record.text(at)))
    }

    /// The table is a ledger, and this row is not one of its entries.
    pub fn lacks_its_date(&self, record: &Record) -> bool {
        self.leading_date.is_some() && !self.has_a_date(record)
    }

    /// It starts with its own number, as "3, Tent, 300" does and a total does not.
    pub fn is_numbered(&self, record: &Record) -> bool {
        self.leading_number.is_some_and(|at| has_digits(record.text(at)) && Label::of(record.text(at)) == Label::None)
    }

    /// How many of its cells are words.
    pub fn words(&self, record: &Record) -> usize {
        let is_words = |text: &&str| Mark::BOTH.into_iter().all(|mark| numbers::read(text, mark).is_none());
        record.filled().filter(is_words).count()
    }
}

pub fn label(record: &Record) -> Label {
    record.filled().map(Label::of).max().unwrap_or(Label::None)
}

fn has_digits(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

fn millionths(number: Decimal) -> Figure {
    match DECIMALS.checked_sub(number.scale()) {
        Some(missing) => number.mantissa() * 10_i128.pow(missing),
        None => number.mantissa() / 10_i128.pow(number.scale() - DECIMALS),
    }
}
