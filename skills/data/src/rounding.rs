//! How many decimals a number keeps when it is stored. Rounding never makes it zero.

use belay_message::message;
use belay_plan::{Cause, Refusal, Value};
use rust_decimal::{Decimal, RoundingStrategy};

use crate::assignment::Destination;
use crate::derived::mentioning;

const DECIMALS_OF_MONEY: u32 = 2;
/// Words in the name of a column of money whose cells name no currency.
const MONEY_WORDS: [&str; 20] = [
    "price", "cost", "total", "subtotal", "amount", "fee", "salary", "wage", "balance", "revenue", "tax", "rent",
    "budget", "preis", "betrag", "价格", "单价", "金额", "总额", "工资",
];

/// Where a number comes from, which decides what may be cut from it.
#[derive(Clone, Copy, PartialEq)]
pub enum Derivation {
    /// The plan spells it.
    Given,
    /// It is a cell of a row that is appended.
    Copied,
    Computed,
    /// It is the cell's own number, raised or lowered.
    Relative,
}

impl Destination {
    /// `number` as this column is to hold it in place of `current`.
    pub fn rounded(&self, number: Decimal, current: &Value, derivation: Derivation) -> Result<Decimal, Refusal> {
        let Some(scale) = self.scale else { return Ok(self.in_any_scale(number, current, derivation)) };
        let rounded = round(number, scale);
        let may_round = match derivation {
            Derivation::Given | Derivation::Relative => true,
            Derivation::Copied => false,
            Derivation::Computed => scale == 0 || self.holds_money(),
        };
        if rounded != number && (rounded.is_zero() || !may_round) {
            let number = number.normalize().to_string();
            let problem = message!("column-too-few-decimals", column = self.name, scale, number);
            return Err(Cause::Impossible.because(problem));
        }
        Ok(if derivation == Derivation::Given { number } else { rounded })
    }

    /// Computed money has the cell's own decimals and at least two. Any other number keeps its digits.
    fn in_any_scale(&self, number: Decimal, current: &Value, derivation: Derivation) -> Decimal {
        if matches!(derivation, Derivation::Given | Derivation::Copied) {
            return number;
        }
        let own = if let Value::Number(old) = current { old.scale() } else { 0 };
        let as_money = round(number, own.max(self.survey.facts.decimals.unwrap_or(0)).max(DECIMALS_OF_MONEY));
        if self.holds_money() && !as_money.is_zero() {
            return as_money;
        }
        round(number, own.max(number.normalize().scale()))
    }

    fn holds_money(&self) -> bool {
        let facts = &self.survey.facts;
        facts.currency.is_some() || facts.currency_column.is_some() || mentioning(&[&self.name], &MONEY_WORDS).is_some()
    }
}

fn round(number: Decimal, scale: u32) -> Decimal {
    number.round_dp_with_strategy(scale, RoundingStrategy::MidpointAwayFromZero)
}
