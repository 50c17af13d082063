//! The evaluator's own code, as functions that SQLite can call. Most take a cell and the code of its reading.

use std::panic::AssertUnwindSafe;

use belay_intent::{Function, Operator, Value, fold};
use jiff::tz::TimeZone;
use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::types::{Value as Output, ValueRef};
use rusqlite::{Connection, Error, Result};
use rust_decimal::Decimal;

use crate::cell::Cell;
use crate::database::dialect::comparable_cell;
use crate::reading::Reading;

#[derive(Clone)]
struct Reader(TimeZone);

struct Sum(Reader);

struct Extreme(Reader);

pub fn register(connection: &Connection, zone: &TimeZone) -> Result<()> {
    // A database's own triggers and views cannot call them.
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC | FunctionFlags::SQLITE_DIRECTONLY;
    let scalar = |name: &str, arguments, function: fn(&Reader, &Context) -> Result<Cell>| {
        let reader = Reader(zone.clone());
        connection.create_scalar_function(name, arguments, flags, move |call| output(function(&reader, call)?))
    };
    scalar("belay_comparable", 2, |reader, call| reader.comparable(call, true))?;
    scalar("belay_fitting", 2, |reader, call| reader.comparable(call, false))?;
    // The commonest test of all, which mostly needs no folded copy.
    connection.create_scalar_function("belay_is_text", 2, flags, |call| {
        Ok(match (call.get_raw(0), call.get_raw(1)) {
            (ValueRef::Text(own), ValueRef::Text(wanted)) if own.is_ascii() => own.eq_ignore_ascii_case(wanted),
            (own, wanted) => wanted.as_str().is_ok_and(|wanted| fold(&Cell::from(own).to_string()) == wanted),
        })
    })?;
    scalar("belay_part", 3, |reader, call| {
        let (day, width) = (reader.value(call, 0)?.day(), call.get::<u32>(2)? as usize);
        Ok(day.map_or(Cell::Null, |day| Cell::Text(day.to_string().chars().take(width).collect())))
    })?;
    scalar("belay_arithmetic", 5, |reader, call| {
        let (left, right) = (reader.value(call, 0)?, reader.value(call, 2)?);
        let operator = call.get::<String>(4)?.chars().next().and_then(Operator::of);
        Ok(operator.and_then(|operator| operator.apply(&left, &right).to_cell()).map_or(Cell::Null, Cell::Text))
    })?;
    connection.create_aggregate_function("belay_sum", 2, flags, Sum(Reader(zone.clone())))?;
    connection.create_aggregate_function("belay_extreme", 3, flags, Extreme(Reader(zone.clone())))
}

impl Reader {
    /// A misfit is text in a column of another kind.
    fn comparable(&self, call: &Context, keeps_misfits: bool) -> Result<Cell> {
        let is_text = reading(call, 1)? == Reading::Text;
        Ok(match call.get_raw(0).as_str() {
            Ok(text) if is_text && !text.is_empty() => Cell::Text(fold(text)),
            _ => match self.value(call, 0)? {
                Value::Text(_) if !is_text && !keeps_misfits => Cell::Null,
                value => comparable_cell(&value.comparable()),
            },
        })
    }

    fn value(&self, call: &Context, at: usize) -> Result<Value> {
        Ok(reading(call, at + 1)?.read(&call.get_raw(at).into(), &self.0))
    }
}

fn reading(call: &Context, at: usize) -> Result<Reading> {
    Ok(Reading::ALL.get(call.get::<u32>(at)? as usize).copied().unwrap_or(Reading::Text))
}

fn output(cell: Cell) -> Result<Output> {
    Ok(match cell {
        Cell::Null => Output::Null,
        Cell::Integer(number) => Output::Integer(number),
        Cell::Real { bits } => Output::Real(f64::from_bits(bits)),
        Cell::Text(text) => Output::Text(text),
        other => Output::Text(other.to_string()),
    })
}

impl Aggregate<Decimal, String> for Sum {
    fn init(&self, _: &mut Context) -> Result<Decimal> {
        Ok(Decimal::ZERO)
    }

    fn step(&self, call: &mut Context, total: &mut Decimal) -> Result<()> {
        *total = Function::add(*total, &self.0.value(call, 0)?).map_err(|why| Error::UserFunctionError(why.into()))?;
        Ok(())
    }

    fn finalize(&self, _: &mut Context, total: Option<Decimal>) -> Result<String> {
        Ok(total.unwrap_or_default().to_string())
    }
}

/// The best cell so far, with its comparable value.
type Leader = AssertUnwindSafe<Option<(Value, Cell)>>;

impl Aggregate<Leader, Output> for Extreme {
    fn init(&self, _: &mut Context) -> Result<Leader> {
        Ok(AssertUnwindSafe(None))
    }

    fn step(&self, call: &mut Context, leader: &mut Leader) -> Result<()> {
        let (value, wants_greatest) = (self.0.value(call, 0)?.comparable(), call.get::<bool>(2)?);
        if !value.is_empty() && leader.as_ref().is_none_or(|(best, _)| (value >= *best) == wants_greatest) {
            leader.0 = Some((value, call.get_raw(0).into()));
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context, leader: Option<Leader>) -> Result<Output> {
        output(leader.and_then(|leader| leader.0).map(|(_, cell)| cell).unwrap_or_default())
    }
}
