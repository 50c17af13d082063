//! What can be done to rows without touching the world.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use rust_decimal::Decimal;

use crate::{Cause, Field, FieldKind, Filter, Formula, Operator, Refusal, Row, Schema, Table, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Filter(Filter),
    /// Stable, with empty cells last in either direction.
    Sort {
        field: usize,
        descending: bool,
    },
    Limit(usize),
    Columns(Vec<usize>),
    /// One more field, after the others.
    Compute {
        name: String,
        formula: Formula,
    },
    /// The first of each set of rows that agree in these fields, and only these fields.
    Distinct(Vec<usize>),
    /// One row, or one for each group in the order of its key. Empty cells are not measured.
    Measure {
        function: Function,
        by: Option<Key>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Count,
    Sum(usize),
    Average(usize),
    Minimum(usize),
    Maximum(usize),
}

/// A field, or a part of a date field: `kind`, `year(modified)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub field: usize,
    pub part: Option<DatePart>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DatePart {
    Year,
    Month,
    Day,
}

impl DatePart {
    pub const ALL: [Self; 3] = [Self::Year, Self::Month, Self::Day];

    pub fn name(self) -> &'static str {
        match self {
            Self::Year => "year",
            Self::Month => "month",
            Self::Day => "day",
        }
    }

    /// How much of an ISO date it is.
    pub fn width(self) -> usize {
        match self {
            Self::Year => 4,
            Self::Month => 7,
            Self::Day => 10,
        }
    }
}

impl Key {
    pub fn split(text: &str) -> (&str, Option<DatePart>) {
        let inside = |part: DatePart| text.strip_prefix(part.name())?.strip_prefix('(')?.strip_suffix(')');
        DatePart::ALL.into_iter().find_map(|part| Some((inside(part)?, Some(part)))).unwrap_or((text, None))
    }

    pub fn bind(text: &str, schema: &Schema) -> Result<Self, Refusal> {
        let (name, part) = Self::split(text);
        let field = schema.index_of(name)?;
        if part.is_some() && schema.fields[field].kind != FieldKind::Date {
            return Err(Cause::Malformed.because(format!("“{text}” needs a date, and {name} is not one.")));
        }
        Ok(Self { field, part })
    }

    pub fn of(self, row: &Row) -> Value {
        let cell = row.cell(self.field);
        match self.part {
            None => cell.clone(),
            Some(part) => cell.day().map(|day| day.to_string()).as_deref().and_then(|it| it.get(..part.width())).into(),
        }
    }
}

impl Function {
    pub fn field(self) -> Option<usize> {
        match self {
            Self::Count => None,
            Self::Sum(field) | Self::Average(field) | Self::Minimum(field) | Self::Maximum(field) => Some(field),
        }
    }

    /// What the column is called that the measure named `function` gives: "count", "sum of size".
    pub fn result_name(function: &str, field: Option<&str>) -> String {
        field.map_or(function.to_owned(), |field| format!("{function} of {field}"))
    }

    fn result_field(self, schema: &Schema) -> Field {
        let function = match self {
            Self::Count => "count",
            Self::Sum(_) => "sum",
            Self::Average(_) => "average",
            Self::Minimum(_) => "minimum",
            Self::Maximum(_) => "maximum",
        };
        let field = self.field().map(|field| &schema.fields[field]);
        let name = Self::result_name(function, field.map(|it| &*it.name));
        let origin = field.map(|field| field.origin).unwrap_or_default();
        Field { origin, ..Field::new(name, field.map_or(FieldKind::Number, |it| it.kind)) }
    }

    /// The mean as every source gives it.
    pub fn mean(total: Decimal, count: u64) -> Value {
        Operator::Over.apply(&Value::Number(total), &count.into())
    }

    /// One step of a sum, as every source takes it.
    pub fn add(total: Decimal, cell: &Value) -> Result<Decimal, Refusal> {
        match cell {
            Value::Number(number) => total
                .checked_add(*number)
                .ok_or_else(|| Cause::Limit.because("The total has more than 28 digits, so it would not be exact.")),
            _ if cell.is_empty() => Ok(total),
            other => Err(Cause::Ambiguous.because(format!("“{other}” is not a number. Correct it or filter it out."))),
        }
    }

    fn over(self, rows: &[&Row], schema: &Schema) -> Result<Value, Refusal> {
        let cells = |field| rows.iter().map(move |row| row.cell(field)).filter(|cell| !cell.is_empty());
        let total = |field| cells(field).try_fold(Decimal::ZERO, Self::add);
        Ok(match self {
            Self::Count => (rows.len() as u64).into(),
            Self::Sum(field) => Value::Number(total(field)?),
            Self::Average(field) => Self::mean(total(field)?, cells(field).count() as u64),
            Self::Minimum(field) => cells(field).min_by_key(|cell| schema.fields[field].sort_key(cell)).cloned().into(),
            Self::Maximum(field) => cells(field).max_by_key(|cell| schema.fields[field].sort_key(cell)).cloned().into(),
        })
    }
}

impl Shape {
    pub fn schema_after(&self, schema: &Schema) -> Schema {
        let shown = |field: usize| Field { hidden: false, ..schema.fields[field].clone() };
        match self {
            Self::Sort { .. } => schema.clone(),
            Self::Filter(_) | Self::Limit(_) => Schema {
                source: schema.source.clone().map(|it| crate::Source { is_whole: false, ..it }),
                ..schema.clone()
            },
            Self::Compute { name, .. } => {
                let fields = schema.fields.iter().cloned().chain([Field::new(name, FieldKind::Number)]).collect();
                Schema { fields, ..schema.clone() }
            }
            Self::Columns(fields) => Schema { fields: fields.iter().copied().map(shown).collect(), ..schema.clone() },
            Self::Distinct(fields) => {
                Schema { fields: fields.iter().copied().map(shown).collect(), noun: "value".into(), ..schema.clone() }
            }
            Self::Measure { function, by } => {
                let key = by.map(|key| key.part.map_or(shown(key.field), |it| Field::new(it.name(), FieldKind::Text)));
                Schema {
                    fields: key.into_iter().chain([function.result_field(schema)]).collect(),
                    noun: "group".into(),
                    ..schema.clone()
                }
            }
        }
    }

    /// It depends on the plan alone, and not on whether any row is in fact dropped.
    fn picks_rows_out(&self) -> bool {
        match self {
            Self::Filter(Filter::All(conditions)) => !conditions.is_empty(),
            other => matches!(other, Self::Filter(_) | Self::Limit(_)),
        }
    }

    pub fn apply(&self, Table { schema, mut rows }: Table) -> Result<Table, Refusal> {
        let picked =
            |row: &Row, fields: &[usize]| -> Vec<_> { fields.iter().map(|&it| row.cell(it).clone()).collect() };
        match self {
            Self::Filter(filter) => rows.retain(|row| filter.holds(row)),
            Self::Sort { field, descending } => {
                let is_empty = |row: &Row| row.cell(*field).is_empty();
                let key = |row: &Row| schema.fields[*field].sort_key(row.cell(*field));
                if *descending {
                    rows.sort_by_cached_key(|row| (is_empty(row), Reverse(key(row))));
                } else {
                    rows.sort_by_cached_key(key);
                }
            }
            Self::Limit(count) => rows.truncate(*count),
            Self::Columns(fields) => rows.iter_mut().for_each(|row| row.cells = picked(row, fields)),
            Self::Compute { formula, .. } => rows.iter_mut().for_each(|row| row.cells.push(formula.of(row))),
            Self::Distinct(fields) => {
                let mut seen = HashSet::new();
                let all = rows.iter().map(|row| Row::plain(picked(row, fields)));
                rows = all
                    .filter(|row| seen.insert(row.cells.iter().map(Value::comparable).collect::<Vec<_>>()))
                    .collect();
            }
            Self::Measure { function, by: None } => {
                rows = vec![Row::plain(vec![function.over(&rows.iter().collect::<Vec<_>>(), &schema)?])];
            }
            Self::Measure { function, by: Some(key) } => rows = measure_groups(&rows, &schema, *function, *key)?,
        }
        if self.picks_rows_out() {
            rows.iter_mut().for_each(Row::pick_out);
        }
        Ok(Table { schema: self.schema_after(&schema), rows })
    }
}

/// Keys that differ only in case are one group, shown in its first spelling by code point.
fn measure_groups(rows: &[Row], schema: &Schema, function: Function, key: Key) -> Result<Vec<Row>, Refusal> {
    let mut groups: BTreeMap<Value, (Value, Vec<&Row>)> = BTreeMap::new();
    for row in rows {
        let value = Some(key.of(row)).filter(|value| !value.is_empty()).unwrap_or_default();
        let (spelling, members) = groups.entry(value.comparable()).or_default();
        *spelling = value.min(std::mem::take(spelling));
        members.push(row);
    }
    groups.into_values().map(|(key, members)| Ok(Row::plain(vec![key, function.over(&members, schema)?]))).collect()
}
