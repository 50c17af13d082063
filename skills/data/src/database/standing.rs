//! Whether a database is as some effects find it, or as they leave it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use belay_executor::Result;

use super::Database;
use super::effect::{Change, Image, RowChange, TableEffect};
use super::engine::{Act, listed};
use super::structure::{Relation, Stored};
use crate::cell::{Cell, picked};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before = 0,
    After = 1,
}

pub struct Standing<'a> {
    pub groups: Vec<Group<'a>>,
    /// Why the tables and columns are not as on each side.
    structure: [Option<String>; 2],
}

/// Changes to one table's rows that are identified in the same way, and the rows that are there now.
pub struct Group<'a> {
    pub table: &'a str,
    pub changes: Vec<&'a RowChange>,
    /// With where the changes' columns are in its rows.
    pub relation: Option<(Arc<Relation>, Vec<usize>)>,
    found: HashMap<Vec<Cell>, Vec<Stored>>,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl RowChange {
    /// The key, or else the whole row.
    pub fn identity(&self, cells: &[Cell]) -> Vec<Cell> {
        if self.key.is_empty() { cells.to_vec() } else { picked(cells, &self.key) }
    }

    /// The database will do it by itself, and perhaps differently.
    pub fn is_left_to_triggers(&self) -> bool {
        self.is_consequence && self.despite_triggers.is_some()
    }
}

impl<'a> Standing<'a> {
    pub fn read(database: &mut Database, effects: &[&'a TableEffect]) -> Result<Self> {
        let (mut by_table, mut structure) = (BTreeMap::<_, Vec<_>>::new(), [None, None]);
        for TableEffect { table, change, .. } in effects {
            let (relation, path) = (database.exactly(table), format!("{}.{table}", database.name));
            // Why it is not as if the thing were absent, and as if it were there and untouched.
            let (is_forward, mut obstacles) = match (change, relation) {
                (Change::Row(row), _) => {
                    by_table.entry((table.as_str(), row.key.len())).or_default().push(row);
                    continue;
                }
                (Change::Table { creates, .. }, None) => (*creates, [None, Some(format!("{path} is gone."))]),
                (Change::Column { .. }, None) => (true, [0, 1].map(|_| Some(format!("{path} is gone.")))),
                (Change::Table { creates, columns }, Some(relation)) => {
                    let own_rows =
                        effects.iter().filter(|it| it.table == *table && matches!(it.change, Change::Row(_))).count();
                    let is_untouched = relation.columns.len() == columns.len()
                        && relation.attachments == 0
                        && relation.children(&database.relations).all(|(_, link)| !link.is_declared)
                        && database.engine.count(&relation.sql, &[])? == own_rows;
                    (
                        *creates,
                        [Some(format!("{path} exists.")), (!is_untouched).then(|| format!("{path} holds newer work."))],
                    )
                }
                (Change::Column { adds, name, fill, attachments, .. }, Some(relation)) => match relation.column(name) {
                    None => (*adds, [None, Some(format!("{path} has no column {name}."))]),
                    Some(column) => {
                        let given = database.engine.dialect().parameter(1, &column.declared);
                        let filled = format!(
                            "{0} t WHERE t.{1} IS NOT NULL AND NOT coalesce(t.{1} = {given}, false)",
                            relation.sql, column.sql
                        );
                        let is_untouched = database.engine.count(&filled, std::slice::from_ref(fill))? == 0
                            && relation.attachments <= *attachments;
                        let newer = (!is_untouched)
                            .then(|| format!("{path}.{name} holds newer values, or its table a newer index."));
                        (*adds, [Some(format!("{path} has a column {name}.")), newer])
                    }
                },
            };
            if !is_forward {
                obstacles.reverse();
            }
            structure.iter_mut().zip(obstacles).for_each(|(known, obstacle)| *known = known.take().or(obstacle));
        }
        let groups = by_table.into_iter().map(|((table, _), changes)| Group::read(database, table, changes));
        Ok(Self { groups: groups.collect::<Result<_>>()?, structure })
    }

    /// Why the database is not as on `side`. `is_strict` holds fresh changes to every cell that was previewed.
    pub fn obstacle(&self, side: Side, is_strict: bool) -> Option<String> {
        self.structure[side as usize].clone().or_else(|| self.groups.iter().find_map(|it| it.obstacle(side, is_strict)))
    }
}

impl<'a> Group<'a> {
    pub fn read(database: &mut Database, table: &'a str, changes: Vec<&'a RowChange>) -> Result<Self> {
        let first = changes[0];
        let relation = database.exactly(table).and_then(|it| Some((it.clone(), it.positions(&first.columns)?)));
        let images = changes.iter().flat_map(|change| Side::BOTH.map(|side| change.image(side))).flatten();
        let mut found: HashMap<_, _> = images.map(|image| (first.identity(&image.cells), Vec::new())).collect();
        if let Some((relation, positions)) = &relation {
            let keys: Vec<_> = found.keys().filter(|_| !first.key.is_empty()).cloned().collect();
            let mut note = |row: Stored| {
                if let Some(rows) = found.get_mut(&first.identity(&picked(&row.cells, positions)))
                    && rows.last().is_none_or(|last: &Stored| last.handle != row.handle)
                {
                    rows.push(row);
                }
                Ok(())
            };
            if first.key.is_empty() {
                database.engine.scan(relation, &mut note)?;
            } else {
                let key: Vec<_> = first.key.iter().filter_map(|&at| relation.column(&first.columns[at])).collect();
                database.engine.fetch(relation, &key, &keys)?.into_iter().try_for_each(note)?;
            }
        }
        Ok(Self { table, changes, relation, found })
    }

    pub fn rows_like(&self, image: &Image) -> &[Stored] {
        self.found.get(&self.changes[0].identity(&image.cells)).map_or(&[], Vec::as_slice)
    }

    fn obstacle(&self, side: Side, is_strict: bool) -> Option<String> {
        let vouched = || self.changes.iter().filter(|change| !change.is_left_to_triggers());
        let identity = |change: &RowChange| Some(change.identity(&change.image(side)?.cells));
        let present: HashSet<_> = vouched().filter_map(|change| identity(change)).collect();
        let positions = self.relation.as_ref().map_or(&[][..], |(_, positions)| positions);
        vouched().find_map(|change| {
            let (own, other) = (change.image(side), change.image(side.other()));
            let is_same = |image: &Image, row: &Stored| {
                let compared = match &change.despite_triggers {
                    _ if is_strict && change.is_fresh && side == Side::Before => (0..positions.len()).collect(),
                    Some(asked) => asked.clone(),
                    None => change.changed(),
                };
                let is_newer = |at: usize| !positions.contains(&at) && row.cells[at] != Cell::Null;
                let would_lose = is_strict && change.act() == Act::Delete && (0..row.cells.len()).any(is_newer);
                !would_lose && compared.into_iter().all(|at| image.cells.get(at) == row.cells.get(positions[at]))
            };
            let is_changed = own.is_some_and(|image| {
                self.rows_like(image).is_empty() || !self.rows_like(image).iter().all(|row| is_same(image, row))
            });
            let is_crowded = if change.key.is_empty() {
                own.into_iter().chain(other).any(|image| self.rows_like(image).len() != image.copies[side as usize])
            } else {
                other.is_some_and(|it| !self.rows_like(it).is_empty() && !present.contains(&change.identity(&it.cells)))
            };
            let name = || Some(listed(change.identity(&own.or(other)?.cells).iter().take(3), Cell::to_string));
            match (is_changed, is_crowded) {
                (true, _) => Some(format!("row {} of {} has changed since, or is gone.", name()?, self.table)),
                (_, true) => Some(format!("{} now has another row {}.", self.table, name()?)),
                _ => None,
            }
        })
    }
}
