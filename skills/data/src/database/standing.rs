//! Whether a database is as some effects find it, or as they leave it.

use std::collections::BTreeMap;
use std::sync::Arc;

use belay_executor::Result;
use belay_message::{Message, message};
use belay_plan::shortened;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::blobs::Needed;
use super::connection::Database;
use super::effect::{Change, Image, LONGEST_CELL_SHOWN, RowChange, Side, TableEffect};
use super::engine::{Act, listed};
use super::structure::{Relation, Stored};
use crate::cell::{Cell, condensed, picked};

pub struct Standing<'a> {
    pub groups: Vec<Group<'a>>,
    /// Why the tables and columns are not as on each side.
    structure: [Option<Message>; 2],
}

/// Changes to one table's rows that are identified in the same way, and the rows that are there now.
pub struct Group<'a> {
    pub table: &'a str,
    pub changes: Vec<&'a RowChange>,
    /// With where the changes' columns are in its rows.
    pub relation: Option<(Arc<Relation>, Vec<usize>)>,
    /// For each change and side, the number of the identity that its row has.
    identities: Vec<[usize; 2]>,
    /// The rows that have each identity.
    found: Vec<Vec<Stored>>,
}

impl RowChange {
    /// The key, or else the whole row.
    pub fn identity(&self, cells: &[Cell]) -> Vec<Cell> {
        if self.key.is_empty() { condensed(cells) } else { picked(cells, &self.key) }
    }

    fn keeps_its_key(&self) -> bool {
        let cell = |side, at: usize| self.image(side).and_then(|image| image.cells.get(at));
        !self.key.is_empty() && self.key.iter().all(|&at| cell(Side::Before, at) == cell(Side::After, at))
    }

    /// The database will do it by itself, and perhaps differently.
    pub fn is_left_to_triggers(&self) -> bool {
        self.is_consequence && self.despite_triggers.is_some()
    }
}

impl<'a> Standing<'a> {
    pub fn read(database: &mut Database, effects: &[&'a TableEffect]) -> Result<Self> {
        let mut by_table = BTreeMap::<_, Vec<_>>::new();
        let mut structure = [None, None];
        for TableEffect { table, change, .. } in effects {
            if let Change::Row(row) = change {
                by_table.entry((&**table, row.key.len())).or_default().push(row);
                continue;
            }
            let obstacles = structure_obstacles(database, table, change, effects)?;
            structure.iter_mut().zip(obstacles).for_each(|(known, obstacle)| *known = known.take().or(obstacle));
        }
        let mut groups: Vec<_> =
            by_table.into_iter().map(|((table, _), changes)| Group::of(database, table, changes)).collect();
        groups.iter_mut().try_for_each(|group| group.find_rows(database))?;
        Ok(Self { groups, structure })
    }

    /// Why the database is not as on `side`. `is_strict` holds fresh changes to every cell that was previewed.
    pub fn obstacle(&self, side: Side, is_strict: bool) -> Option<Message> {
        self.structure[side as usize]
            .clone()
            .or_else(|| self.groups.iter().find_map(|group| group.obstacle(side, is_strict)))
    }
}

/// Why the table or column that `change` makes or removes is not as on each side.
fn structure_obstacles(
    database: &mut Database,
    table: &str,
    change: &Change,
    effects: &[&TableEffect],
) -> Result<[Option<Message>; 2]> {
    let path = format!("{}.{table}", database.name);
    let gone = || Some(message!("table-gone", table = path));
    // Why it is not as if the thing were absent, and as if it were there and untouched.
    let (is_forward, mut obstacles) = match (change, database.exactly(table)) {
        (Change::Row(_), _) => (true, [None, None]),
        (Change::Table { creates, .. }, None) => (*creates, [None, gone()]),
        (Change::Column { .. }, None) => (true, [gone(), gone()]),
        (Change::Table { creates, columns }, Some(relation)) => {
            let is_own_row =
                |effect: &&&TableEffect| *effect.table == *table && matches!(effect.change, Change::Row(_));
            let own_rows = effects.iter().filter(is_own_row).count();
            let is_untouched = relation.columns.len() == columns.len()
                && relation.attachments == 0
                && relation.children(&database.relations).all(|(_, link)| !link.is_declared)
                && database.engine.count(&relation.sql, &[])? == own_rows;
            let newer = (!is_untouched).then(|| message!("table-holds-newer-work", table = path));
            (*creates, [Some(message!("table-exists", table = path)), newer])
        }
        (Change::Column { adds, name, fill, attachments, .. }, Some(relation)) => match relation.column(name) {
            None => (*adds, [None, Some(message!("column-gone", table = path, column = name))]),
            Some(column) => {
                let given = database.engine.dialect().parameter(1, &column.declared);
                let filled = format!(
                    "{0} t WHERE t.{1} IS NOT NULL AND NOT coalesce(t.{1} = {given}, false)",
                    relation.sql, column.sql
                );
                let is_untouched = database.engine.count(&filled, std::slice::from_ref(fill))? == 0
                    && relation.attachments <= *attachments;
                let newer = (!is_untouched).then(|| message!("column-holds-newer-values", table = path, column = name));
                (*adds, [Some(message!("column-exists", table = path, column = name)), newer])
            }
        },
    };
    if !is_forward {
        obstacles.reverse();
    }
    Ok(obstacles)
}

impl<'a> Group<'a> {
    pub fn of(database: &Database, table: &'a str, changes: Vec<&'a RowChange>) -> Self {
        let relation = database
            .exactly(table)
            .and_then(|relation| Some((relation.clone(), relation.positions(&changes[0].columns)?)));
        Self { table, changes, relation, identities: Vec::new(), found: Vec::new() }
    }

    pub fn find_rows(&mut self, database: &mut Database) -> Result<()> {
        let first = self.changes[0];
        let mut known = IndexSet::with_capacity_and_hasher(self.changes.len(), RandomState::default());
        let mut number = |change: &RowChange, image: &Image| known.insert_full(change.identity(&image.cells)).0;
        let numbers = |change: &&RowChange| match (&change.before, &change.after) {
            (Some(before), Some(after)) if !change.keeps_its_key() => [number(change, before), number(change, after)],
            (Some(image), _) | (_, Some(image)) => [number(change, image); 2],
            (None, None) => [0; 2],
        };
        self.identities = self.changes.iter().map(numbers).collect();
        self.found = vec![Vec::new(); known.len()];
        let Some((relation, positions)) = &self.relation else { return Ok(()) };
        let identifying: Vec<_> = match first.key.is_empty() {
            true => positions.clone(),
            false => first.key.iter().map(|&at| positions[at]).collect(),
        };
        let mut note = |mut row: Stored| {
            relation.condense(&mut row.cells, &Needed::NONE);
            let mut identity = picked(&row.cells, &identifying);
            if first.key.is_empty() {
                identity = condensed(&identity);
            }
            if let Some(rows) = known.get_index_of(&identity).map(|at| &mut self.found[at])
                && rows.last().is_none_or(|last: &Stored| last.handle != row.handle)
            {
                rows.reserve_exact(usize::from(rows.is_empty()));
                rows.push(row);
            }
            Ok(())
        };
        if first.key.is_empty() {
            return database.engine.scan(relation, &mut note);
        }
        let key: Vec<_> = first.key.iter().filter_map(|&at| relation.column(&first.columns[at])).collect();
        database.engine.fetch_each(relation, &key, known.iter(), &mut note)
    }

    /// With the index of each one's change.
    pub fn images(&self, side: Side) -> impl Iterator<Item = (usize, &'a Image)> {
        self.changes.iter().enumerate().filter_map(move |(index, change)| Some((index, change.image(side)?)))
    }

    /// Changes have the same number if their rows on that side have the same identity.
    pub fn identity(&self, change: usize, side: Side) -> usize {
        self.identities[change][side as usize]
    }

    /// The rows that are there now with the identity that a change's row has on `side`.
    pub fn rows(&self, change: usize, side: Side) -> &[Stored] {
        self.changes[change].image(side).map_or(&[], |_| &self.found[self.identity(change, side)])
    }

    /// A sentence on the first cell that the change would write over, and that someone else has written since.
    fn newer_value(&self, index: usize, side: Side) -> Option<Message> {
        let change = self.changes[index];
        let (_, positions) = self.relation.as_ref()?;
        let expected = change.image(side)?;
        let found = self.rows(index, side).first()?;
        let is_newer =
            |at: &usize| expected.cells.get(*at).is_some_and(|cell| !cell.is_same_as(&found.cells[positions[*at]]));
        let at = change.changed().find(is_newer)?;
        let value = found.cells[positions[at]].shown().unwrap_or_default();
        Some(message!("row-newer-value", column = change.columns[at], value = shortened(&value, LONGEST_CELL_SHOWN)))
    }

    fn obstacle(&self, side: Side, is_strict: bool) -> Option<Message> {
        let is_vouched_for = |index: usize| !self.changes[index].is_left_to_triggers();
        let mut is_present = vec![false; self.found.len()];
        for (index, _) in self.images(side).filter(|(index, _)| is_vouched_for(*index)) {
            is_present[self.identity(index, side)] = true;
        }
        let positions = self.relation.as_ref().map_or(&[][..], |(_, positions)| positions);
        self.changes.iter().enumerate().filter(|(index, _)| is_vouched_for(*index)).find_map(|(index, change)| {
            let own = change.image(side);
            let other = change.image(side.other());
            let rows = |side| self.rows(index, side);
            let is_same = |image: &Image, row: &Stored| {
                let agrees =
                    |at: usize| image.cells.get(at).is_some_and(|cell| cell.is_same_as(&row.cells[positions[at]]));
                let is_newer = |at: usize| !positions.contains(&at) && row.cells[at] != Cell::Null;
                let would_lose = is_strict && change.act() == Act::Delete && (0..row.cells.len()).any(is_newer);
                !would_lose
                    && match &change.despite_triggers {
                        _ if is_strict && change.is_fresh && side == Side::Before => (0..positions.len()).all(agrees),
                        Some(asked) => asked.iter().copied().all(agrees),
                        None => change.changed().all(agrees),
                    }
            };
            let is_changed =
                own.is_some_and(|image| rows(side).is_empty() || !rows(side).iter().all(|row| is_same(image, row)));
            let is_crowded = if change.key.is_empty() {
                let is_miscounted = |either| {
                    change.image(either).is_some_and(|image| rows(either).len() != image.copies[side as usize])
                };
                Side::BOTH.into_iter().any(is_miscounted)
            } else {
                !rows(side.other()).is_empty() && !is_present[self.identity(index, side.other())]
            };
            let name = || Some(listed(change.identity(&own.or(other)?.cells).iter().take(3), Cell::to_string));
            match (is_changed, is_crowded) {
                (true, _) => {
                    let newer = self.newer_value(index, side).unwrap_or_default();
                    Some(message!("row-changed-or-gone", row = name()?, table = self.table).then(newer))
                }
                (_, true) => Some(message!("row-has-a-double", table = self.table, row = name()?)),
                _ => None,
            }
        })
    }
}
