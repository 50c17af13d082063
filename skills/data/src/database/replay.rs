//! Applying effects: exactly the previewed rows, read back before they are committed.

use std::collections::{HashMap, HashSet};

use belay_executor::Result;
use belay_message::{Message, message};
use belay_plan::Cause;
use belay_query::Dialect;

use super::blobs::Needed;
use super::connection::Database;
use super::effect::{Change, Image, Side, TableEffect, by_step};
use super::engine::{Act, Write, listed};
use super::standing::{Group, Standing};
use super::structure::{Column, Link, Relation, quoted};
use crate::cell::{Cell, picked};

impl Database {
    /// Refuses unless the database is as the effects expect to find it.
    pub(super) fn require_before<'a>(&mut self, effects: &[&'a TableEffect]) -> Result<Standing<'a>> {
        let before = Standing::read(self, effects)?;
        refuse(before.obstacle(Side::Before, true))?;
        refuse(self.row_left_dangling(&before.groups)?)?;
        Ok(before)
    }

    /// Whatever stands in the way comes as a refusal, after which the transaction must be rolled back.
    pub(super) fn replay(&mut self, effects: &[&TableEffect]) -> Result<()> {
        by_step(effects).try_for_each(|step| self.replay_step(step))
    }

    fn replay_step(&mut self, effects: &[&TableEffect]) -> Result<()> {
        let mut before = self.require_before(effects)?;
        if self.restructure(effects, true)? {
            before = Standing::read(self, effects)?;
        }
        let lost = before.groups.iter().find(|group| group.relation.is_none());
        refuse(lost.map(|lost| message!("table-gone-or-lost-column", table = lost.table)))?;
        self.engine.write(&before.groups.into_iter().flat_map(|group| writes(&group)).collect::<Vec<_>>())?;
        self.restructure(effects, false)?;

        let after = Standing::read(self, effects)?;
        for group in &after.groups {
            let is_new = |&index: &usize| group.changes[index].after.as_ref().is_some_and(|image| !image.is_orphan);
            let is_orphaned = self.orphans(group, Side::After)?.iter().any(is_new);
            refuse(is_orphaned.then(|| message!("row-would-be-orphan", table = group.table)))?;
        }
        refuse(after.obstacle(Side::After, false).map(|why| message!("database-read-back-differs", why)))
    }

    /// Does the effects that make tables and columns, or else those that remove them. Says whether there were any.
    pub(super) fn restructure(&mut self, effects: &[&TableEffect], makes: bool) -> Result<bool> {
        let mut did = false;
        for TableEffect { table, change, .. } in effects {
            let table = self.exactly(table).map_or_else(|| quoted(table), |relation| relation.sql.clone());
            match change {
                Change::Table { creates: true, columns } if makes => {
                    let columns = listed(columns, |(name, declared)| format!("{} {declared}", quoted(name)));
                    self.engine.run(&format!("CREATE TABLE {table} ({columns})"))?;
                }
                Change::Column { adds: true, name, declared, fill, .. } if makes => {
                    self.engine.run(&format!("ALTER TABLE {table} ADD COLUMN {} {declared}", quoted(name)))?;
                    if *fill != Cell::Null {
                        let given = self.engine.dialect().parameter(1, declared);
                        let update = format!("UPDATE {table} SET {} = {given}", quoted(name));
                        self.engine.rows(&update, std::slice::from_ref(fill))?;
                    }
                }
                Change::Table { creates: false, .. } if !makes => self.engine.run(&format!("DROP TABLE {table}"))?,
                Change::Column { adds: false, name, .. } if !makes => {
                    self.engine.run(&format!("ALTER TABLE {table} DROP COLUMN {}", quoted(name)))?;
                }
                _ => continue,
            }
            did = true;
        }
        if did { self.read_structure().map(|()| true) } else { Ok(false) }
    }

    /// Names a row that points at one which is about to go, and that the effects do not deal with.
    fn row_left_dangling(&mut self, groups: &[Group]) -> Result<Option<Message>> {
        let all = self.relations.clone();
        for (group, (parent, _)) in groups.iter().filter_map(|group| Some((group, group.relation.as_ref()?))) {
            for (child, link) in parent.children(&all).filter(|(_, link)| link.is_declared) {
                let values = |side| -> HashSet<_> {
                    linked(group, &link.parent_columns, side).map(|(_, value)| value).collect()
                };
                let going: Vec<_> = values(Side::Before).difference(&values(Side::After)).cloned().collect();
                let dealt_with = groups.iter().filter(|group| group.table == child.name).flat_map(|group| {
                    (0..group.changes.len()).flat_map(|index| group.rows(index, Side::Before)).map(|row| &row.handle)
                });
                let dealt_with: HashSet<_> = dealt_with.collect();
                let pointing = self.engine.fetch(child, &columns(child, &link.columns), &going, &Needed::NONE)?;
                if pointing.iter().any(|row| !dealt_with.contains(&row.handle)) {
                    return Ok(Some(message!("row-still-pointed-at", child = child.name, parent = parent.name)));
                }
            }
        }
        Ok(None)
    }

    /// Which of the changes, on `side`, point at a row that is not there now. PostgreSQL allows none.
    pub(super) fn orphans(&mut self, group: &Group, side: Side) -> Result<Vec<usize>> {
        let links = group
            .relation
            .iter()
            .filter(|_| self.engine.dialect() == Dialect::Sqlite)
            .flat_map(|(relation, _)| &relation.links);
        let links: Vec<(&Link, _)> = links
            .filter(|link| link.is_declared)
            .filter_map(|link| Some((link, self.exactly(&link.parent)?)))
            .collect();
        let mut orphans = Vec::new();
        for (link, parent) in links {
            let mut pointers: HashMap<_, Vec<_>> = HashMap::new();
            for (index, value) in linked(group, &link.columns, side) {
                let change = group.changes[index];
                if change.changed().any(|at| link.columns.contains(&change.columns[at])) {
                    pointers.entry(value).or_default().push(index);
                }
            }
            for (value, indices) in pointers {
                let key = columns(&parent, &link.parent_columns);
                if self.engine.fetch(&parent, &key, &[value], &Needed::NONE)?.is_empty() {
                    orphans.extend(indices);
                }
            }
        }
        Ok(orphans)
    }
}

fn refuse(obstacle: Option<Message>) -> Result<()> {
    obstacle.map_or(Ok(()), |why| Err(Cause::Impossible.because(why).into()))
}

fn columns<'a>(relation: &'a Relation, names: &[String]) -> Vec<&'a Column> {
    names.iter().filter_map(|name| relation.column(name)).collect()
}

/// What each change holds in these columns on `side`, where none of it is null.
fn linked<'a>(group: &'a Group, names: &[String], side: Side) -> impl Iterator<Item = (usize, Vec<Cell>)> + 'a {
    let position = |name: &String| group.changes[0].columns.iter().position(|column| column == name);
    let positions: Option<Vec<_>> = names.iter().map(position).collect();
    let value = move |image: &Image| {
        Some(picked(&image.cells, positions.as_ref()?)).filter(|cells| !cells.contains(&Cell::Null))
    };
    group.changes.iter().enumerate().filter_map(move |(index, change)| Some((index, value(change.image(side)?)?)))
}

fn writes(group: &Group) -> Vec<Write> {
    let Some((relation, positions)) = &group.relation else { return Vec::new() };
    let rowid = |image: &Image| image.rowid.map(|rowid| vec![Cell::Integer(rowid)]);
    // Of identical rows each change takes another, and its own where that is still there.
    let mut free: HashMap<_, std::collections::BTreeSet<_>> = HashMap::new();
    let mut writes = Vec::new();
    for (index, change) in group.changes.iter().enumerate().filter(|(_, change)| !change.is_left_to_triggers()) {
        let handle = change.before.as_ref().and_then(|image| {
            let rows = group.rows(index, Side::Before);
            if let [only] = rows {
                return Some(only.handle.clone());
            }
            let free = free.entry(group.identity(index, Side::Before)).or_insert_with(|| (0..rows.len()).collect());
            let own = rows.binary_search_by_key(&image.rowid, |row| row.handle[0].to_string().parse().ok()).ok();
            let index = own.filter(|own| free.remove(own)).or_else(|| free.pop_last())?;
            Some(rows[index].handle.clone())
        });
        let written = match (change.act(), &change.despite_triggers) {
            (Act::Delete, _) => Vec::new(),
            (Act::Update, Some(asked)) => asked.clone(),
            _ => change.changed().collect(),
        };
        writes.push(Write {
            relation: relation.clone(),
            act: change.act(),
            handle: handle.or_else(|| rowid(change.after.as_ref()?)).unwrap_or_default(),
            cells: change.after.as_ref().map(|image| picked(&image.cells, &written)).unwrap_or_default(),
            columns: written.into_iter().map(|at| positions[at]).collect(),
        });
    }
    writes
}
