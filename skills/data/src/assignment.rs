//! The new cells that a step gives a row.

use belay_executor::{Binding, Result};
use belay_intent::{Assignment, Cause, Field, FieldKind, Formula, Refusal, Row, Schema, Value};
use jiff::tz::TimeZone;
use rust_decimal::RoundingStrategy;

use crate::cell::Cell;
use crate::reading::Survey;

/// A computed number has at least this many decimals, unless its column holds fewer.
const DECIMALS_OF_MONEY: u32 = 2;

/// A column that can be written.
#[derive(Clone)]
pub struct Destination {
    pub name: String,
    pub survey: Survey,
    pub scale: Option<u32>,
}

pub struct Assignments {
    parts: Vec<(usize, Destination, New)>,
    zone: TimeZone,
}

enum New {
    Value(Value),
    Computed(Formula),
}

impl Assignments {
    pub fn bind(set: &belay_intent::Args, columns: &[Destination], binding: &Binding) -> Result<Self> {
        let fields = columns.iter().map(|column| Field::new(&column.name, column.survey.reading.kind())).collect();
        let (own, mut parts) = (Schema { fields, ..Schema::default() }, Vec::<(usize, _, _)>::new());
        for (name, given) in set {
            let at = own.index_of(name)?;
            if parts.iter().any(|(other, ..)| *other == at) {
                return Err(Cause::Malformed.because(format!("{name} is set twice.")).into());
            }
            let new = match Assignment::parse(name, given)? {
                Assignment::Value(json) => {
                    New::Value(Value::given(json, &own.fields[at], binding.world.now.datetime())?)
                }
                Assignment::Formula(_) if !own.fields[at].kind.is_numeric() => {
                    return Err(Cause::Impossible.because(format!("{name} does not hold numbers.")).into());
                }
                Assignment::Formula(formula) => New::Computed(Formula::bind(&formula, binding.input)?),
            };
            parts.push((at, columns[at].clone(), new));
        }
        Ok(Self { parts, zone: binding.world.now.time_zone().clone() })
    }

    pub fn columns(&self) -> Vec<usize> {
        self.parts.iter().map(|(at, ..)| *at).collect()
    }

    /// One for each of [`Self::columns`]. `old` are the row's stored cells.
    pub fn cells(&self, row: &Row, old: &[Cell]) -> Result<Vec<Cell>, Refusal> {
        let cell = |(at, column, new): &(usize, Destination, New)| {
            let (Survey { reading, like, doubt, .. }, old) = (&column.survey, old.get(*at).unwrap_or(&Cell::Null));
            doubt.clone().map_or(Ok(()), Err)?;
            let current = reading.read(old, &self.zone);
            let value = match (new, &current) {
                (New::Value(value), _) => value.clone(),
                (New::Computed(formula), _) => match formula.of(row) {
                    Value::Number(number) => {
                        let own = if let Value::Number(old) = current { old.scale() } else { 0 };
                        let scale = column.scale.unwrap_or(own.max(DECIMALS_OF_MONEY));
                        Value::Number(number.round_dp_with_strategy(scale, RoundingStrategy::MidpointAwayFromZero))
                    }
                    // Ten per cent more than nothing is not a reason to empty a cell.
                    _ => return Ok(old.clone()),
                },
            };
            let is_usable = reading.kind() != FieldKind::Text && !matches!(current, Value::Null | Value::Text(_));
            let is_unchanged = value == current && value != Value::Null;
            Ok(if is_unchanged {
                old.clone()
            } else {
                reading.write(&value, if is_usable { old } else { like }, &self.zone)
            })
        };
        self.parts.iter().map(cell).collect()
    }
}
