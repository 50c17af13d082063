//! Skills that filter, sort, group and measure rows, whatever their source. Each is a short way to write a query.

use belay_executor::{Binding, Bound, Error, Result, Skills};
use belay_intent::{
    Aggregate, Cause, Column, Condition, Expr, Function, Key, Order, Package, Schema, Select, Step, TableName,
};
use serde::Deserialize;

pub struct RowSkills(Package);

/// The arguments of all these skills. L1 has already held each to its own.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    r#where: Vec<Condition>,
    field: String,
    fields: Vec<String>,
    by: Option<String>,
    descending: bool,
    count: u64,
    name: String,
    formula: String,
}

impl RowSkills {
    pub fn new() -> Result<Self> {
        let words = [include_str!("../words/en.toml"), include_str!("../words/zh.toml")];
        let package = Package::parse(include_str!("../manifest.toml"), &words);
        package.map(Self).map_err(|cause| Error::fault("load the row skills", cause))
    }
}

impl Skills for RowSkills {
    fn package(&self) -> Package {
        self.0.clone()
    }

    fn bind(&self, step: &Step, binding: &Binding) -> Result<Bound> {
        let (arguments, schema): (Arguments, _) = (step.arguments()?, binding.input);
        let all = Select::all_of(TableName::Given(0));
        let chosen = || arguments.fields.iter().map(|name| Column::Value(Expr::field(name))).collect();
        let select = match step.skill.as_str() {
            "rows.filter" => Select { filter: Some(Expr::of_conditions(&arguments.r#where)?), ..all },
            "rows.sort" => Select {
                order: vec![Order { by: Expr::field(&arguments.field), descending: arguments.descending }],
                ..all
            },
            "rows.limit" => Select { limit: Some(arguments.count.try_into().unwrap_or(u32::MAX)), ..all },
            "rows.columns" => Select { columns: chosen(), ..all },
            "rows.compute" if schema.index_of(&arguments.name).is_ok() => {
                return Err(Cause::Impossible.because(format!("There already is a field {}.", arguments.name)).into());
            }
            "rows.compute" => {
                let computed = Column::Named(arguments.name.clone(), Expr::of_formula(&arguments.formula)?);
                Select { columns: vec![Column::All, computed], ..all }
            }
            "rows.distinct" => Select { distinct: true, columns: chosen(), ..all },
            "rows.count" => arguments.measure(Aggregate::Count, schema)?,
            "rows.sum" => arguments.measure(Aggregate::Sum, schema)?,
            "rows.average" => arguments.measure(Aggregate::Average, schema)?,
            "rows.minimum" => arguments.measure(Aggregate::Minimum, schema)?,
            "rows.maximum" => arguments.measure(Aggregate::Maximum, schema)?,
            other => return Err(Cause::NoSuchSkill.because(format!("There is no skill {other}.")).into()),
        };
        belay_query::shape(select, binding)
    }
}

impl Arguments {
    fn measure(&self, aggregate: Aggregate, schema: &Schema) -> Result<Select> {
        let field = |at: usize| Expr::field(&schema.fields[at].name);
        let of = (aggregate != Aggregate::Count).then(|| schema.index_of(&self.field)).transpose()?;
        let key = self.by.as_ref().map(|by| Key::bind(by, schema)).transpose()?.map(|key| match key.part {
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
}
