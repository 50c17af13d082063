//! The measures that SQLite cannot take exactly by itself.

use std::panic::AssertUnwindSafe;

use belay_plan::{Aggregate, FieldKind, Refusal, Value};
use rusqlite::functions::{self, Context, WindowAggregate};
use rusqlite::types::{Value as Cell, ValueRef};
use rust_decimal::Decimal;

use super::Failure;
use super::cells::{decode, encode, fitting, kind_of};
use super::functions::too_many_digits;

pub struct Measuring {
    pub aggregate: Aggregate,
    pub failure: Failure,
}

#[derive(Default)]
pub struct Tally {
    total: Decimal,
    count: u64,
    /// All of them for a median or a list, and the best so far for an extreme.
    values: Vec<Value>,
}

type State = AssertUnwindSafe<Tally>;

impl Measuring {
    /// An extreme has the kind as a second argument, and then whether texts go in counting order.
    pub fn arguments(aggregate: Aggregate) -> Option<i32> {
        match aggregate {
            Aggregate::Sum | Aggregate::Average | Aggregate::Median | Aggregate::List => Some(1),
            Aggregate::Minimum | Aggregate::Maximum => Some(3),
            _ => None,
        }
    }

    fn add(&self, call: &Context, tally: &mut Tally) -> Result<(), Refusal> {
        let kind = match self.aggregate {
            Aggregate::Minimum | Aggregate::Maximum => kind_of(call.get_raw(1)),
            Aggregate::List => FieldKind::Text,
            _ => FieldKind::Number,
        };
        match (self.aggregate, fitting(decode(call.get_raw(0), kind), kind)?) {
            (_, value) if value.is_empty() => {}
            (Aggregate::Sum | Aggregate::Average, Value::Number(number)) => {
                tally.total = tally.total.checked_add(number).ok_or_else(too_many_digits)?;
                tally.count += 1;
            }
            (Aggregate::Minimum | Aggregate::Maximum, value) => {
                let counts = call.get_raw(2) == ValueRef::Integer(1);
                let key = if counts { Value::in_counting_order } else { Value::comparable };
                let is_better = |best: &Value| (key(&value) >= key(best)) == (self.aggregate == Aggregate::Maximum);
                if tally.values.first().is_none_or(is_better) {
                    tally.values = vec![value];
                }
            }
            (_, value) => tally.values.push(value),
        }
        Ok(())
    }

    fn result(&self, tally: &mut Tally) -> Cell {
        encode(match self.aggregate {
            Aggregate::Sum => Value::Number(tally.total),
            Aggregate::Average => tally.total.checked_div(tally.count.into()).map(Value::Number).into(),
            _ if tally.values.is_empty() => Value::Null,
            Aggregate::Median => {
                tally.values.sort_unstable();
                let last = tally.values.len() - 1;
                match (&tally.values[last / 2], &tally.values[last.div_ceil(2)]) {
                    (Value::Number(low), Value::Number(high)) if low != high => {
                        Value::Number(low / Decimal::TWO + high / Decimal::TWO)
                    }
                    (middle, _) => middle.clone(),
                }
            }
            Aggregate::List => {
                tally.values.sort_by_cached_key(Value::comparable);
                Value::Text(belay_plan::listed(&tally.values))
            }
            _ => tally.values[0].clone(),
        })
    }
}

impl functions::Aggregate<State, Cell> for Measuring {
    fn init(&self, _: &mut Context) -> rusqlite::Result<State> {
        Ok(State::default())
    }

    fn step(&self, call: &mut Context, tally: &mut State) -> rusqlite::Result<()> {
        self.failure.note(self.add(call, tally))
    }

    fn finalize(&self, _: &mut Context, tally: Option<State>) -> rusqlite::Result<Cell> {
        Ok(self.result(&mut tally.unwrap_or_default()))
    }
}

impl WindowAggregate<State, Cell> for Measuring {
    fn value(&self, tally: Option<&mut State>) -> rusqlite::Result<Cell> {
        Ok(self.result(tally.map_or(&mut Tally::default(), |tally| tally)))
    }

    /// Every window starts at its partition's first row, so no row ever leaves one.
    fn inverse(&self, _: &mut Context, _: &mut State) -> rusqlite::Result<()> {
        Err(rusqlite::Error::InvalidQuery)
    }
}
