//! A change to a database, as data.

use std::sync::Arc;

use belay_executor::{Description, Detail, Effect, Impact, Occasion, Outlook, Phase, Result, Role, Verb, World};
use belay_intent::shortened;
use serde::{Deserialize, Serialize};

use super::batch::{self, Portion, Replayed};
use super::engine::{Act, listed};
use super::standing::Side;
use crate::cell::Cell;

const CELLS_IN_A_SUMMARY: usize = 3;
pub(super) const LONGEST_CELL_SHOWN: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TableEffect {
    pub(super) database: Arc<str>,
    pub(super) table: Arc<str>,
    pub(super) change: Change,
    /// The server would refuse its inverse.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) is_lasting: bool,
    /// It grows with each step of the plan, and between a step's new column and its rows. The effects of each number
    /// find the database as those before leave it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) step: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Row(RowChange),
    /// A column that is `fill` in every row.
    Column {
        adds: bool,
        name: String,
        declared: String,
        fill: Cell,
        attachments: usize,
    },
    /// A table with no rows. Each column has a name and a type.
    Table {
        creates: bool,
        columns: Vec<(String, String)>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RowChange {
    pub columns: Arc<[String]>,
    /// The columns that identify the row. With none, it is known by all that it holds.
    pub key: Vec<usize>,
    pub before: Option<Image>,
    pub after: Option<Image>,
    /// It comes straight from a preview, so cells that it does not change must be as they were seen too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_fresh: bool,
    /// A cascade or a trigger did it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_consequence: bool,
    /// Triggers will run again when it is applied, so only these columns can be vouched for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub despite_triggers: Option<Vec<usize>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Image {
    pub cells: Vec<Cell>,
    /// SQLite's own number for the row, which it gets back if that is free.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rowid: Option<i64>,
    /// Without a key: how many rows are just like this, before the task and after it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub copies: [usize; 2],
    /// It points at a row that is not there, and did so before Belay came.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_orphan: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The effects of each step in turn.
pub fn by_step<'a, 'b>(effects: &'a [&'b TableEffect]) -> impl Iterator<Item = &'a [&'b TableEffect]> {
    effects.chunk_by(|one, next| one.step == next.step)
}

pub fn are_of_one_step(effects: &[&TableEffect]) -> bool {
    effects.first().map(|first| first.step) == effects.last().map(|last| last.step)
}

impl TableEffect {
    pub(super) fn new(database: &str, table: &str, change: Change) -> Self {
        Self { database: database.into(), table: table.into(), change, is_lasting: false, step: 0 }
    }

    /// Such as `shop.orders`.
    pub(super) fn path(&self) -> String {
        format!("{}.{}", self.database, self.table)
    }
}

impl RowChange {
    pub fn image(&self, side: Side) -> Option<&Image> {
        if side == Side::Before { self.before.as_ref() } else { self.after.as_ref() }
    }

    pub fn act(&self) -> Act {
        Act::between(&self.before, &self.after)
    }

    /// The columns that it writes: all of them, unless it is an update.
    pub fn changed(&self) -> impl Iterator<Item = usize> {
        let images = self.before.as_ref().zip(self.after.as_ref());
        (0..self.columns.len())
            .filter(move |&at| images.is_none_or(|(old, new)| old.cells.get(at) != new.cells.get(at)))
    }

    pub fn describe(&self, database: &str, table: &str) -> Description {
        let shown = |image: &Option<Image>| -> Option<Vec<_>> {
            Some(
                image
                    .as_ref()?
                    .cells
                    .iter()
                    .map(|cell| cell.shown().map(|text| shortened(&text, LONGEST_CELL_SHOWN)))
                    .collect(),
            )
        };
        let (before, after) = (shown(&self.before), shown(&self.after));
        let cell = |row: &Option<Vec<Option<String>>>, at: usize| {
            row.as_ref().and_then(|cells| cells.get(at)?.clone()).unwrap_or_else(|| "empty".to_owned())
        };
        let known = if before.is_some() { &before } else { &after };
        let names: Vec<_> = self.columns.iter().map(String::as_str).collect();
        let naming = crate::derived::naming_field(&names).and_then(|name| names.iter().position(|it| *it == name));
        let mut telling: Vec<_> = self.key.iter().copied().chain(naming).collect();
        if self.act() != Act::Update || telling.is_empty() {
            telling.extend((0..names.len()).filter(|at| !self.key.contains(at) && Some(*at) != naming));
        }
        telling.dedup();
        let label = format!("{table} {}", listed(telling.iter().take(CELLS_IN_A_SUMMARY), |&at| cell(known, at)));
        let difference = |at: usize| format!("{} {} → {}", names[at], cell(&before, at), cell(&after, at));
        let is_an_update = self.act() == Act::Update;
        let noun = if self.is_consequence { "related row" } else { "row" };
        Description {
            summary: if is_an_update { format!("{label}: {}", listed(self.changed(), difference)) } else { label },
            detail: Some(Detail::Row { table: table.into(), columns: self.columns.to_vec(), before, after }),
            ..describe_rows(self.act(), noun, 1, &format!("{database}.{table}"))
        }
    }
}

/// With no summary. `path` is the table's.
pub fn describe_rows(act: Act, noun: &'static str, count: usize, path: &str) -> Description {
    let (kind, doing, done, preposition) = match act {
        Act::Insert => ("row.insert", "Add", "Added", "to"),
        Act::Delete => ("row.delete", "Delete", "Deleted", "in"),
        Act::Update => ("row.update", "Update", "Updated", "in"),
    };
    let (verb, whereto) = (Verb { doing, done }, Some(format!("{preposition} {path}")));
    Description { kind, verb, noun, count, whereto, summary: String::new(), note: None, detail: None }
}

/// With no place. `path` is the table's, and `columns` are those that are written.
pub fn impact_of_rows<'a>(act: Act, rows: usize, path: &str, columns: impl Iterator<Item = &'a String>) -> Impact {
    let (role, skill) = match act {
        Act::Insert => (Role::Change, "db.insert"),
        Act::Update => (Role::Discard, "db.update"),
        Act::Delete => (Role::Discard, "db.delete"),
    };
    let columns = columns.filter(|_| act != Act::Insert).map(|column| format!("{path}.{column}")).collect();
    Impact { role, same_as: Some(skill), rows, columns, ..Impact::default() }
}

impl Effect for TableEffect {
    const DOMAIN: &'static str = "table";

    fn describe(&self) -> Option<Description> {
        let path = self.path();
        let plain = |kind, (doing, done), noun, summary| {
            let (whereto, note, detail) = (None, None, None);
            Description { kind, verb: Verb { doing, done }, noun, count: 1, whereto, summary, note, detail }
        };
        let (add, remove) = (("Add", "Added"), ("Remove", "Removed"));
        Some(match &self.change {
            Change::Row(row) => row.describe(&self.database, &self.table),
            Change::Column { adds: true, name, declared, fill, .. } => Description {
                whereto: Some(format!("to {path}")),
                note: fill.shown().map(|fill| format!("“{fill}” in every row")),
                ..plain("table.add_column", add, "column", format!("{path}.{name} ({declared})"))
            },
            Change::Column { name, .. } => plain("table.remove_column", remove, "column", format!("{path}.{name}")),
            Change::Table { creates: true, columns } => {
                let columns = listed(columns, |(name, declared)| format!("{name} {declared}"));
                plain("table.create", ("Create", "Created"), "table", format!("{path} ({columns})"))
            }
            Change::Table { .. } => plain("table.remove", remove, "table", path),
        })
    }

    fn can_undo(&self) -> bool {
        !self.is_lasting && !matches!(self.change, Change::Row(RowChange { despite_triggers: Some(_), .. }))
    }

    fn lines(&self) -> usize {
        1
    }

    fn impact(&self) -> Impact {
        let places = vec![self.database.to_string()];
        match &self.change {
            Change::Row(row) => {
                let changed = row.changed().map(|at| &row.columns[at]);
                Impact { places, ..impact_of_rows(row.act(), 1, &self.path(), changed) }
            }
            Change::Column { adds: true, .. } | Change::Table { creates: true, .. } => {
                Impact { places, ..Impact::default() }
            }
            Change::Column { .. } | Change::Table { .. } => Impact { places, role: Role::Discard, ..Impact::default() },
        }
    }

    fn unit(&self) -> Option<&str> {
        Some(&self.database)
    }

    fn is_alike(&self, other: &Self) -> bool {
        let (Change::Row(a), Change::Row(b)) = (&self.change, &other.change) else { return false };
        (&self.database, &self.table, a.act(), a.is_consequence)
            == (&other.database, &other.table, b.act(), b.is_consequence)
            && a.changed().eq(b.changed())
    }

    fn inverse(&self) -> Option<Self> {
        let mut inverse = self.can_undo().then(|| self.clone())?;
        match &mut inverse.change {
            Change::Row(row) => {
                std::mem::swap(&mut row.before, &mut row.after);
                row.before.iter_mut().chain(&mut row.after).for_each(|image| image.copies.reverse());
                row.is_fresh = false;
            }
            Change::Column { adds: forward, .. } | Change::Table { creates: forward, .. } => *forward = !*forward,
        }
        Some(inverse)
    }

    fn rehearse(effects: &[&Self], occasion: Occasion, world: &World) -> Result<Vec<Outlook<Self>>> {
        batch::rehearse(effects, occasion, world)
    }

    fn apply(effects: &[&Self], world: &World, tick: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        batch::apply(effects, world, tick)
    }

    fn probe(effects: &[&Self], world: &World) -> Result<Vec<Phase>> {
        batch::probe(effects, world)
    }
}

impl Replayed for TableEffect {
    fn build_on_each_other(effects: &[&Self]) -> bool {
        !are_of_one_step(effects)
    }

    /// They may depend on each other, so all go at once.
    fn in_portions(effects: &[&Self], each: Portion) -> Result<()> {
        each(effects)
    }
}
