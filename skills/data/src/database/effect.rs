//! A change to a database, as data. All of one task's effects on a database are applied in one transaction.

use std::sync::Arc;

use belay_executor::{
    Description, Detail, Effect, Footprint, Occasion, Outlook, Phase, PlaceKind, Result, Verb, World,
};
use belay_intent::Cause;
use serde::{Deserialize, Serialize};

use super::Database;
use super::engine::{Act, Purpose, listed};
use super::replay::Finish;
use super::standing::{Side, Standing};
use crate::cell::Cell;

const CELLS_IN_A_SUMMARY: usize = 3;
const LONGEST_CELL_SHOWN: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TableEffect {
    pub(super) database: Arc<str>,
    pub(super) table: Arc<str>,
    pub(super) change: Change,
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

impl TableEffect {
    pub(super) fn new(database: &str, table: &str, change: Change) -> Self {
        Self { database: database.into(), table: table.into(), change }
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

    fn describe(&self, table: &str) -> (&'static str, Verb, String, Detail) {
        let shown = |image: &Option<Image>| -> Option<Vec<_>> {
            Some(image.as_ref()?.cells.iter().map(|cell| cell.shown().map(shortened)).collect())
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
        let (kind, doing, done, summary) = match self.act() {
            Act::Insert => ("row.insert", "Add", "Added", label),
            Act::Delete => ("row.delete", "Delete", "Deleted", label),
            Act::Update => {
                ("row.update", "Update", "Updated", format!("{label}: {}", listed(self.changed(), difference)))
            }
        };
        (
            kind,
            Verb { doing, done },
            summary,
            Detail::Row { table: table.into(), columns: self.columns.to_vec(), before, after },
        )
    }
}

fn shortened(text: String) -> String {
    text.char_indices().nth(LONGEST_CELL_SHOWN).map(|(end, _)| format!("{}…", &text[..end])).unwrap_or(text)
}

impl Effect for TableEffect {
    const DOMAIN: &'static str = "table";

    fn describe(&self) -> Option<Description> {
        let path = format!("{}.{}", self.database, self.table);
        let plain = |kind, (doing, done), noun, summary| {
            let (whereto, note, detail) = (None, None, None);
            Description { kind, verb: Verb { doing, done }, noun, count: 1, whereto, summary, note, detail }
        };
        let (add, remove) = (("Add", "Added"), ("Remove", "Removed"));
        Some(match &self.change {
            Change::Row(row) => {
                let (kind, Verb { doing, done }, summary, detail) = row.describe(&self.table);
                let noun = if row.is_consequence { "related row" } else { "row" };
                let whereto = Some(format!("{} {path}", if row.act() == Act::Insert { "to" } else { "in" }));
                Description { whereto, detail: Some(detail), ..plain(kind, (doing, done), noun, summary) }
            }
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

    fn is_guard(&self) -> bool {
        false
    }

    /// None, so that they share a wave. No task changes a table twice.
    fn footprint(&self) -> Footprint {
        Footprint::default()
    }

    fn can_undo(&self) -> bool {
        !matches!(self.change, Change::Row(RowChange { despite_triggers: Some(_), .. }))
    }

    fn is_shown(&self) -> bool {
        true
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
        let obstacles = for_each_database(effects, world, |mut database, own| {
            // The preview has just played them in full, and triggers are not run more often than need be.
            let finish =
                if occasion == Occasion::First || !own[0].can_undo() { Finish::Look } else { Finish::RollBack };
            database.replay(own, finish)
        })?;
        Ok(obstacles.into_iter().map(|obstacle| obstacle.map_or(Outlook::Clear, Outlook::Blocked)).collect())
    }

    fn apply(effects: &[&Self], world: &World, tick: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        let apply = |mut database: Database, own: &[&Self]| {
            tick(0)?;
            let obstacle = database.watched(&|| tick(0), |database| database.replay(own, Finish::Commit))?;
            obstacle.map_or(Ok(()), |why| Err(Cause::Impossible.because(why).into()))
        };
        for_each_database(effects, world, apply).map(drop)
    }

    fn probe(effects: &[&Self], world: &World) -> Result<Vec<Phase>> {
        for_each_database(effects, world, |mut database, own| {
            database.engine.begin(Purpose::Read)?;
            let standing = Standing::read(&mut database, own)?;
            let holds = |side| standing.obstacle(side, false).is_none();
            Ok(match () {
                () if holds(Side::After) => Phase::After,
                () if holds(Side::Before) => Phase::Before,
                () => Phase::Neither,
            })
        })
    }

    /// The database itself rolls back a transaction that was cut short.
    fn settle(_: &[&Self], _: &World) -> Result<()> {
        Ok(())
    }
}

/// Gives each effect what `work` finds for its database as a whole.
fn for_each_database<T: Clone>(
    effects: &[&TableEffect],
    world: &World,
    work: impl Fn(Database, &[&TableEffect]) -> Result<T>,
) -> Result<Vec<T>> {
    let mut outcomes = std::collections::HashMap::new();
    let mut outcome = |name: &Arc<str>| -> Result<T> {
        if !outcomes.contains_key(name) {
            let place = world.place(PlaceKind::Database, name)?;
            place.require_writable()?;
            let own: Vec<_> = effects.iter().copied().filter(|effect| effect.database == *name).collect();
            outcomes.insert(name.clone(), work(Database::open(place, true, world)?, &own)?);
        }
        Ok(outcomes[name].clone())
    };
    effects.iter().map(|effect| outcome(&effect.database)).collect()
}
