//! The skills that change a table, whether it is in a database or in a file.

use std::sync::Arc;

use belay_disk::{Draft, Tree};
use belay_executor::{Binding, Bound, PlaceKind, Previewing, Result};
use belay_intent::{Args, Cause, Field, FieldKind, Schema, Table, Value, loosely};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::assignment::{Assignments, Destination};
use crate::database::Target;
use crate::location::{Location, is_in_a_file};
use crate::reading::Habits;
use crate::sheet::{Edit, Recent, Sheet};

/// The arguments of all these skills. L1 has already held each to its own.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments {
    r#in: String,
    set: Args,
    name: Option<String>,
    holds: Option<FieldKind>,
    value: Option<String>,
}

enum Changeable {
    Table(Target),
    Sheet(Arc<Sheet>),
}

impl Changeable {
    fn bind(path: &str, habits: Habits, recent: &Recent, binding: &Binding) -> Result<Self> {
        match Location::of(path, binding.world)? {
            Location::Table(place, table) => Target::bind(place, &table, habits, binding).map(Self::Table),
            Location::File => {
                let mut tree = Tree::new(binding.world);
                let sheet = recent.sheet(path, habits, &mut tree)?;
                tree.resolve_for_writing(&sheet.entry.spot.to_string())?;
                Ok(Self::Sheet(sheet))
            }
        }
    }

    fn columns(&self) -> &[Destination] {
        match self {
            Self::Table(target) => &target.columns,
            Self::Sheet(sheet) => &sheet.columns,
        }
    }
}

fn acting(work: impl FnOnce(Table, &mut Previewing) -> Result<()> + 'static) -> Bound {
    Bound::new(Schema::default(), |table, previewing| work(table, previewing).map(|()| Table::default()))
}

/// `sheet` was read before any step ran, so its records are not those of a file that a step has changed.
fn edit(sheet: &Sheet, previewing: &mut Previewing, make: impl FnOnce() -> Result<Edit>) -> Result<()> {
    Draft::during(previewing, |draft| {
        if draft.tree.entry(&sheet.entry.spot)?.is_none_or(|now| now.state != sheet.entry.state) {
            let problem = format!("An earlier step changes {}. Do the rest as a second task.", sheet.entry.spot);
            return Err(Cause::Impossible.because(problem).into());
        }
        make()?.propose(sheet, draft)
    })
}

/// Updates the rows or, if nothing is set, deletes them.
pub fn rows(Arguments { set, .. }: Arguments, recent: &Recent, binding: &Binding) -> Result<Bound> {
    let source =
        binding.input.source.as_ref().ok_or_else(|| Cause::Malformed.because("These rows are from no table."))?;
    if set.is_empty() && source.is_whole {
        return Err(crate::emptying::refusal(&source.path).into());
    }
    let target =
        Changeable::bind(&source.path, source.detail.downcast_ref().copied().unwrap_or_default(), recent, binding)?;
    let assignments = (!set.is_empty()).then(|| Assignments::bind(&set, target.columns(), binding)).transpose()?;
    Ok(acting(move |table, previewing| match target {
        Changeable::Table(target) => target.change(table.rows, assignments.as_ref(), previewing),
        Changeable::Sheet(sheet) => {
            edit(&sheet, previewing, || Edit::of_rows(&sheet, &table.rows, assignments.as_ref()))
        }
    }))
}

pub fn insert(Arguments { r#in, set, .. }: Arguments, recent: &Recent, binding: &Binding) -> Result<Bound> {
    let target = Changeable::bind(&r#in, Habits::default(), recent, binding)?;
    let assignments = Assignments::bind(&set, target.columns(), binding)?;
    Ok(acting(move |_, previewing| match target {
        Changeable::Table(target) => target.insert(&assignments, previewing),
        Changeable::Sheet(sheet) => edit(&sheet, previewing, || Edit::adding_row(&sheet, &assignments)),
    }))
}

pub fn add_column(
    Arguments { r#in, name, holds, value, .. }: Arguments,
    recent: &Recent,
    binding: &Binding,
) -> Result<Bound> {
    let (target, name) = (Changeable::bind(&r#in, Habits::default(), recent, binding)?, name.unwrap_or_default());
    if target.columns().iter().any(|column| loosely(&column.name) == loosely(&name)) {
        return Err(Cause::Impossible.because(format!("{} already has a column {name}.", r#in)).into());
    }
    let field = Field::new(name, holds.unwrap_or_default());
    let fill = Value::given(&Json::from(value), &field, binding.world.now.datetime())?;
    Ok(acting(move |_, previewing| match target {
        Changeable::Table(target) => target.add_column(field.name, field.kind, &fill, previewing),
        Changeable::Sheet(sheet) => edit(&sheet, previewing, || Ok(Edit::adding_column(&sheet, &field.name, &fill))),
    }))
}

pub fn import(Arguments { r#in, name, .. }: Arguments, binding: &Binding) -> Result<Bound> {
    let place = binding.world.place(PlaceKind::Database, &r#in)?.clone();
    let own_name =
        binding.input.source.as_ref().filter(|source| is_in_a_file(source)).map(|source| source.name.clone());
    let name = name.or(own_name).ok_or_else(|| Cause::Malformed.because("Give the new table a name."))?;
    Target::require_new(&place, &name, binding.world)?;
    Ok(acting(move |table, previewing| Target::import(&place, name, &table, previewing)))
}
