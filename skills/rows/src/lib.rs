//! Skills that filter, sort, group and measure rows, whatever their source. Each is a short way to write a query.

use belay_executor::{Binding, Bound, Error, Result, Skills};
use belay_message::message;
use belay_plan::{Aggregate, Cause, Column, Expr, Function, Key, Order, Package, Schema, Select, Step, TableName};

pub struct RowSkills(Package);

belay_plan::calls!();

impl RowSkills {
    pub fn new() -> Result<Self> {
        let package = Package::parse(include_str!("../manifest.toml"));
        package.map(Self).map_err(|cause| Error::fault(message!("rows-load-skills"), cause))
    }
}

impl Skills for RowSkills {
    fn package(&self) -> Package {
        self.0.clone()
    }

    fn bind(&self, step: &Step, binding: &Binding) -> Result<Bound> {
        let all = Select::all_of(TableName::Given(0));
        let schema = binding.input;
        let chosen = |fields: Vec<String>| fields.into_iter().map(Expr::Field).map(Column::Value).collect();
        let select = match step.call()? {
            Call::Filter { r#where } => Select { filter: Some(Expr::of_conditions(&r#where)?), ..all },
            Call::Sort { field, descending } => {
                Select { order: vec![Order { by: Expr::Field(field), descending: descending == Some(true) }], ..all }
            }
            Call::Limit { count } => Select { limit: Some(count.try_into().unwrap_or(u32::MAX)), ..all },
            Call::Columns { fields } => Select { columns: chosen(fields), ..all },
            Call::Compute { name, .. } if schema.index_of(&name).is_ok() => {
                return Err(Cause::Impossible.because(message!("rows-field-exists", name)).into());
            }
            Call::Compute { name, formula } => {
                Select { columns: vec![Column::All, Column::Named(name, Expr::of_formula(&formula)?)], ..all }
            }
            Call::Distinct { fields } => Select { distinct: true, columns: chosen(fields), ..all },
            Call::Count { by } => measure(Aggregate::Count, None, by, schema)?,
            Call::Sum { field, by } => measure(Aggregate::Sum, Some(field), by, schema)?,
            Call::Average { field, by } => measure(Aggregate::Average, Some(field), by, schema)?,
            Call::Minimum { field, by } => measure(Aggregate::Minimum, Some(field), by, schema)?,
            Call::Maximum { field, by } => measure(Aggregate::Maximum, Some(field), by, schema)?,
        };
        belay_query::shape(select, binding)
    }
}

fn measure(aggregate: Aggregate, of: Option<String>, by: Option<String>, schema: &Schema) -> Result<Select> {
    let field = |at: usize| Expr::field(&schema.fields[at].name);
    let of = of.map(|name| schema.index_of(&name)).transpose()?;
    let key = by.map(|by| Key::bind(&by, schema)).transpose()?.map(|key| match key.part {
        Some(part) => {
            let text = Expr::call(Function::FormatDate, [Expr::Text(part.format().to_owned()), field(key.field)]);
            Column::Named(part.name().to_owned(), text)
        }
        None => Column::Value(field(key.field)),
    });
    Ok(Select {
        group: key.iter().filter_map(Column::expr).cloned().collect(),
        columns: key.into_iter().chain([Column::Value(Expr::measure(aggregate, of.map(field)))]).collect(),
        ..Select::all_of(TableName::Given(0))
    })
}
