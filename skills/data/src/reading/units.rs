//! What a column's numbers are counted in, and which other column may say so.

use std::cmp::Reverse;

use belay_message::{Message, message};
use belay_plan::fold;

use super::currencies;
use super::names::ColumnName;
use super::numbers::{Amount, Side};

/// What stands beside a column's numbers. Each example is the first cell of its sort.
#[derive(Default)]
pub struct Units {
    /// A currency, and a cell that is in it.
    currency: Option<(String, String)>,
    other_currency: Option<String>,
    percent: Option<String>,
    not_percent: Option<String>,
    has_debits: bool,
    has_credits: bool,
    /// An amount that is marked as neither.
    unmarked: Option<String>,
    pub most_decimals: u32,
    pub fewest_decimals: Option<u32>,
}

impl Units {
    /// `text` is asked for only when the cell is needed as an example.
    pub fn add(&mut self, amount: &Amount, text: impl Fn() -> String) {
        let decimals = amount.number.scale();
        self.most_decimals = self.most_decimals.max(decimals);
        self.fewest_decimals = Some(self.fewest_decimals.map_or(decimals, |fewest| fewest.min(decimals)));
        match (amount.currency, &self.currency) {
            (Some(currency), None) => self.currency = Some((currency.to_owned(), text())),
            (Some(currency), Some((known, _))) if self.other_currency.is_none() => {
                self.other_currency = (!currencies::are_the_same(currency, known)).then(&text);
            }
            _ => {}
        }
        if amount.number.is_zero() {
            return;
        }
        let example = if amount.is_percent { &mut self.percent } else { &mut self.not_percent };
        example.get_or_insert_with(&text);
        match amount.side {
            Some(Side::Debit) => self.has_debits = true,
            Some(Side::Credit) => self.has_credits = true,
            None => drop(self.unmarked.get_or_insert_with(&text)),
        }
    }

    pub fn currency(&self) -> Option<String> {
        self.currency.as_ref().map(|(currency, _)| currency.clone())
    }

    pub fn has_percentages(&self) -> bool {
        self.percent.is_some()
    }

    /// Only credits are marked, as on a card's statement.
    pub fn are_charges(&self) -> bool {
        self.has_credits && !self.has_debits && self.unmarked.is_some()
    }

    /// Why the numbers cannot be compared or added.
    pub fn obstacle(&self, name: &str) -> Option<Message> {
        if let (Some((_, one)), Some(other)) = (&self.currency, &self.other_currency) {
            return Some(message!("column-mixed-currencies", name, one, other));
        }
        if let (Some(one), Some(other)) = (&self.percent, &self.not_percent) {
            return Some(message!("column-mixed-percentages", name, one, other));
        }
        let unmarked = self.unmarked.as_ref().filter(|_| self.has_debits && self.has_credits)?;
        Some(message!("column-neither-debit-nor-credit", cell = unmarked, name))
    }
}

/// Whether these cells, a sample of a column, name currencies.
pub fn are_currencies<'a>(name: &str, texts: impl Iterator<Item = &'a str>) -> bool {
    let texts: Vec<_> = texts.map(str::trim).filter(|text| !text.is_empty()).collect();
    let is_a_currency = |text: &&&str| currencies::is_certain(text) || currencies::is_a_code(&text.to_uppercase());
    let is_so_named = ["currency", "ccy", "currency code", "币种"].contains(&&*fold(name).replace('_', " "));
    is_so_named || 2 * texts.iter().filter(is_a_currency).count() > texts.len()
}

/// Which of the columns of currencies belongs to the amounts in column `amounts`: by name, or else the nearest.
pub fn currency_column(names: &[String], amounts: usize, candidates: &[usize]) -> Option<usize> {
    let own = ColumnName::new(&names[amounts], "");
    let score =
        |&column: &usize| (ColumnName::new(&names[column], "").likeness(&own), Reverse(column.abs_diff(amounts)));
    let others = candidates.iter().copied().filter(|&column| column != amounts);
    others.max_by_key(score).filter(|_| own.may_take_a_currency())
}

/// Finds out whether a column of currencies holds more than one.
#[derive(Default)]
pub struct CurrenciesSeen {
    first: Option<String>,
    pub are_several: bool,
}

impl CurrenciesSeen {
    pub fn add(&mut self, text: &str) {
        let text = text.trim();
        if !self.are_several && !text.is_empty() {
            self.are_several = !currencies::are_the_same(self.first.get_or_insert_with(|| text.to_owned()), text);
        }
    }
}
