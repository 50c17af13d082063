//! What a skill crate gives the executor.

use belay_intent::{Catalog, Package, Schema, Shape, Step, Table};

use crate::{Domain, Place, Previewing, Result, World};

/// The skills of one crate.
pub trait Skills: Send + Sync {
    fn package(&self) -> Package;

    /// L2: turns a checked step's names into handles and its values into typed ones. Reads no rows.
    fn bind(&self, step: &Step, binding: &Binding) -> Result<Bound>;

    /// The types of effect that these skills return.
    fn domains(&self) -> Vec<Domain> {
        Vec::new()
    }

    /// The names that these skills know and that `is_mentioned` accepts.
    fn lookup(&self, _is_mentioned: &dyn Fn(&str) -> bool, _world: &World) -> Catalog {
        Catalog::new()
    }

    /// Columns that `step` would have its rows' table provide, if need be from a linked row.
    fn fields_wanted(&self, _step: &Step, _world: &World) -> Vec<String> {
        Vec::new()
    }

    /// Tries a place that is being added, if it is of a kind that these skills use.
    fn test(&self, _place: &Place, _world: &World) -> Result<()> {
        Ok(())
    }
}

/// What a step is bound against.
pub struct Binding<'a> {
    pub world: &'a World,
    /// The rows that the step takes.
    pub input: &'a Schema,
    /// Every field that any step of the plan names, so that costly ones are read only when needed.
    pub fields_named: &'a [String],
    /// See [`Skills::fields_wanted`].
    pub fields_wanted: &'a [String],
    pub earlier_steps: &'a [&'a Step],
    /// The rows that each of [`Self::earlier_steps`] takes.
    pub earlier_inputs: &'a [&'a Schema],
    /// The index of the step that first found the rows which this one takes.
    pub first_source: Option<usize>,
    pub later_skills: &'a [&'a str],
    /// An earlier step changes things, so what this one names may not exist yet.
    pub after_a_change: bool,
}

pub(crate) type Work = Box<dyn FnOnce(Table, &mut Previewing) -> Result<Table>>;

/// A step that is ready to preview.
pub struct Bound {
    pub(crate) output: Schema,
    pub(crate) shape: Option<Shape>,
    pub(crate) work: Work,
}

impl Bound {
    pub fn new(output: Schema, work: impl FnOnce(Table, &mut Previewing) -> Result<Table> + 'static) -> Self {
        Self { output, shape: None, work: Box::new(work) }
    }

    pub fn schema(&self) -> &Schema {
        &self.output
    }

    /// A step that only reshapes rows, which their source may be able to do better.
    pub fn shape(shape: Shape, input: &Schema) -> Self {
        let (output, kept) = (shape.schema_after(input), shape.clone());
        Self { shape: Some(kept), ..Self::new(output, move |table, _| Ok(shape.apply(table)?)) }
    }
}
