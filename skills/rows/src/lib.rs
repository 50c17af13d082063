//! Skills that filter, sort, group and measure rows, whatever their source.

use belay_executor::{Binding, Bound, Error, Result, Skills};
use belay_intent::{Cause, Condition, Filter, Formula, Function, Key, Package, Shape, Step};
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
    count: usize,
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
        let field = || schema.index_of(&arguments.field);
        let fields = || arguments.fields.iter().map(|name| schema.index_of(name)).collect::<Result<_, _>>();
        let measure = |function| -> Result<Shape> {
            Ok(Shape::Measure { function, by: arguments.by.as_ref().map(|by| Key::bind(by, schema)).transpose()? })
        };
        let shape = match step.skill.as_str() {
            "rows.filter" => Shape::Filter(Filter::bind(&arguments.r#where, schema, binding.world.now.datetime())?),
            "rows.sort" => Shape::Sort { field: field()?, descending: arguments.descending },
            "rows.limit" => Shape::Limit(arguments.count),
            "rows.columns" => Shape::Columns(fields()?),
            "rows.compute" if schema.index_of(&arguments.name).is_ok() => {
                return Err(Cause::Impossible.because(format!("There already is a field {}.", arguments.name)).into());
            }
            "rows.compute" => {
                Shape::Compute { name: arguments.name.clone(), formula: Formula::bind(&arguments.formula, schema)? }
            }
            "rows.distinct" => Shape::Distinct(fields()?),
            "rows.count" => measure(Function::Count)?,
            "rows.sum" => measure(Function::Sum(schema.numeric(&arguments.field)?))?,
            "rows.average" => measure(Function::Average(schema.numeric(&arguments.field)?))?,
            "rows.minimum" => measure(Function::Minimum(field()?))?,
            "rows.maximum" => measure(Function::Maximum(field()?))?,
            other => return Err(Cause::NoSuchSkill.because(format!("There is no skill {other}.")).into()),
        };
        Ok(Bound::shape(shape, schema))
    }
}
