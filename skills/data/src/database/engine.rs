//! The little that differs between kinds of database.

use std::sync::Arc;

use belay_executor::Result;
use belay_query::Dialect;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::blobs::Needed;
use super::structure::{Column, Relation, Stored};
use crate::cell::Cell;

/// Well under what either database takes in one statement.
const VALUES_AT_ONCE: usize = 10_000;

pub type Each<'a, T> = &'a mut dyn FnMut(T) -> Result<()>;

pub trait Engine: Send {
    fn dialect(&self) -> Dialect;

    /// Its connection, if it is SQLite.
    fn sqlite(&self) -> Option<&rusqlite::Connection> {
        None
    }

    fn relations(&mut self) -> Result<Vec<Relation>>;

    /// How a table will be described once it is made.
    fn new_table(&self, name: &str, columns: Vec<Column>) -> Relation;

    /// Streams the rows.
    fn query(&mut self, sql: &str, parameters: &[Cell], each: Each<Vec<Cell>>) -> Result<()>;

    /// For statements that hold no value.
    fn run(&mut self, statements: &str) -> Result<()>;

    fn begin(&mut self, kind: TransactionKind) -> Result<()>;

    /// Makes the rest of a rehearsal a trial.
    fn go_on_as_trial(&mut self) -> Result<()>;

    fn end(&mut self, commit: bool) -> Result<()> {
        self.run(if commit { "COMMIT" } else { "ROLLBACK" })
    }

    fn write(&mut self, writes: &[Write]) -> Result<()>;

    /// Writes, and tells every row that this changed. The transaction is then only fit to be rolled back.
    fn trace(&mut self, writes: &[Write], relations: &[Arc<Relation>]) -> Result<Trace>;

    /// What could make one row's change bear on another. Each row is `delete` or `update`, and for an update the column,
    /// or null for any.
    fn ties(&mut self, relation: &Relation) -> Result<Vec<Vec<Cell>>>;

    /// Stops, from another thread, whatever statement is running.
    fn stopper(&self) -> Box<dyn Fn() + Send>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum TransactionKind {
    Read,
    /// Writes have their cascades and fire their triggers.
    Trial,
    /// Writes change only the rows that they name, where the database allows that.
    Rehearsal,
    /// As a rehearsal, and the only one whose writes are kept.
    Commit,
}

#[derive(Clone)]
pub struct Write {
    pub relation: Arc<Relation>,
    pub act: Act,
    /// Which row; for an insert, the one to take if it is free.
    pub handle: Vec<Cell>,
    /// Positions in a [`Stored`] row.
    pub columns: Vec<usize>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Act {
    Delete,
    Update,
    Insert,
}

#[derive(Default)]
pub struct Trace {
    pub rows: Vec<Traced>,
    /// A trigger ran that cannot be kept from running again.
    pub fired_triggers: bool,
}

pub struct Traced {
    pub relation: Arc<Relation>,
    pub before: Option<Stored>,
    pub after: Option<Stored>,
}

impl Act {
    pub fn between<T>(before: &Option<T>, after: &Option<T>) -> Self {
        match (before, after) {
            (None, _) => Self::Insert,
            (_, None) => Self::Delete,
            _ => Self::Update,
        }
    }
}

impl Write {
    pub fn column_list(&self) -> Vec<&Column> {
        let stored: Vec<_> = self.relation.stored().collect();
        self.columns.iter().map(|&position| stored[position]).collect()
    }
}

/// A row that comes or goes is needed whole, and a trigger can do anything to any row.
pub fn needed_to_trace(writes: &[Write], may_run_triggers: bool) -> Needed {
    match writes.first() {
        Some(write) if write.act == Act::Update && !may_run_triggers => Needed::Only(write.columns.clone()),
        _ => Needed::All,
    }
}

impl Relation {
    /// The select list of a [`Stored`] row, for the relation under the alias `t`.
    pub fn stored_list(&self, dialect: Dialect) -> String {
        listed(self.handle.iter().chain(self.stored()), |column| column.as_stored(dialect))
    }

    pub fn row(&self, mut cells: Vec<Cell>) -> Stored {
        Stored { handle: cells.drain(..self.handle.len().min(cells.len())).collect(), cells }
    }
}

impl dyn Engine + '_ {
    pub fn rows(&mut self, sql: &str, parameters: &[Cell]) -> Result<Vec<Vec<Cell>>> {
        let mut rows = Vec::new();
        self.query(sql, parameters, &mut |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    pub fn count(&mut self, from: &str, parameters: &[Cell]) -> Result<usize> {
        let rows = self.rows(&format!("SELECT {} FROM {from}", self.dialect().exact("count(*)")), parameters)?;
        Ok(rows.concat().first().and_then(|count| count.to_string().parse().ok()).unwrap_or_default())
    }

    pub fn scan(&mut self, relation: &Relation, each: Each<Stored>) -> Result<()> {
        let sql = format!("SELECT {} FROM {} t", relation.stored_list(self.dialect()), relation.sql);
        self.query(&sql, &[], &mut |row| each(relation.row(row)))
    }

    /// The rows that have one of `values` in `columns`, once for each that the database takes to be the same.
    pub fn fetch(
        &mut self,
        relation: &Relation,
        columns: &[&Column],
        values: &[Vec<Cell>],
        needed: &Needed,
    ) -> Result<Vec<Stored>> {
        let mut rows = Vec::new();
        self.fetch_each(relation, columns, values.iter(), &mut |mut row| {
            relation.condense(&mut row.cells, needed);
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    /// The row that each of these handles has, if any. No two handles are the same.
    pub fn by_handle<'a>(
        &mut self,
        relation: &Relation,
        handles: impl Iterator<Item = &'a Vec<Cell>>,
        needed: &Needed,
    ) -> Result<Vec<Option<Stored>>> {
        let handles: IndexSet<_, RandomState> = handles.collect();
        let mut rows = vec![None; handles.len()];
        self.fetch_each(
            relation,
            &relation.handle.iter().collect::<Vec<_>>(),
            handles.iter().copied(),
            &mut |mut row| {
                if let Some(at) = handles.get_index_of(&row.handle) {
                    relation.condense(&mut row.cells, needed);
                    rows[at] = Some(row);
                }
                Ok(())
            },
        )?;
        Ok(rows)
    }

    pub fn fetch_each<'a>(
        &mut self,
        relation: &Relation,
        columns: &[&Column],
        mut values: impl Iterator<Item = &'a Vec<Cell>>,
        each: Each<Stored>,
    ) -> Result<()> {
        let dialect = self.dialect();
        let width = columns.len().max(1);
        let mut sql = String::new();
        let mut places = 0;
        loop {
            let cells: Vec<_> = values.by_ref().take(VALUES_AT_ONCE / width).flatten().cloned().collect();
            if cells.is_empty() {
                return Ok(());
            }
            if std::mem::replace(&mut places, cells.len()) != cells.len() {
                let mut numbers = 1..;
                let mut tuple = || {
                    listed(columns.iter().zip(&mut numbers), |(column, number)| {
                        dialect.parameter(number, &column.declared)
                    })
                };
                sql = format!(
                    "SELECT {} FROM (VALUES {}) wanted JOIN {} t ON ({}) = ({})",
                    relation.stored_list(dialect),
                    listed(0..places / width, |_| format!("({})", tuple())),
                    relation.sql,
                    listed(columns, |column| format!("t.{}", column.sql)),
                    listed(1..=width, |number| format!("wanted.column{number}")),
                );
            }
            self.query(&sql, &cells, &mut |row| each(relation.row(row)))?;
        }
    }
}

pub fn listed<T>(items: impl IntoIterator<Item = T>, spell: impl FnMut(T) -> String) -> String {
    items.into_iter().map(spell).collect::<Vec<_>>().join(", ")
}
