//! Previewing a change: it is tried in a transaction that is rolled back, and every row that it touched becomes an effect.

use std::sync::Arc;

use belay_executor::{Effect, Error, Previewing, Result, Stage};
use belay_intent::{Cause, Refusal};
use foldhash::{HashMap, HashSet};

use super::Database;
use super::dialect::Dialect;
use super::effect::{Change, Image, RowChange, TableEffect};
use super::engine::{Act, Purpose, Trace, Traced, Write};
use super::item::{item_key, row_name};
use super::standing::{Group, Side};
use super::structure::{Relation, Stored};
use crate::cell::Cell;

/// What the steps so far do to each database.
#[derive(Default)]
pub struct Drafted(HashMap<String, (Vec<Vec<Write>>, Vec<TableEffect>)>);

impl Drafted {
    pub(super) fn changes(previewing: &mut Previewing, database: &str) -> bool {
        previewing.shared::<Self>().0.contains_key(database)
    }

    pub fn require_unchanged(previewing: &mut Previewing, database: &str, table: &str) -> Result<(), Refusal> {
        previewing.shared::<Self>().0.get(database).map_or(Ok(()), |(_, effects)| untouched(effects, table))
    }
}

fn untouched(effects: &[TableEffect], table: &str) -> Result<(), Refusal> {
    if effects.iter().any(|effect| *effect.table == *table) {
        return Err(
            Cause::Impossible.because(format!("An earlier step changes {table}. Do the rest as a second task."))
        );
    }
    Ok(())
}

/// `structure` makes a table or column, and `writes` then go to that table. `seen` are the rows as the search found them.
pub fn propose(
    mut database: Database,
    structure: Option<TableEffect>,
    mut writes: Vec<Write>,
    seen: &[Stored],
    previewing: &mut Previewing,
) -> Result<()> {
    let mut drafted: Drafted = previewing.take_shared().unwrap_or_default();
    let (earlier_writes, earlier) = drafted.0.entry(database.name.clone()).or_default();
    let (watch, limits) = (previewing.watch, previewing.world.limits);
    limits.admit_effects(writes.len())?;
    let effects = database.watched(&|| watch.advance(Stage::Preparing, 0, None), |database| {
        let trace = database.within(Purpose::Trial, |database| {
            database.restructure(&earlier.iter().chain(&structure).collect::<Vec<_>>(), true)?;
            if let Some(made) = &structure {
                let relation = database.relation(&made.table)?;
                writes.iter_mut().for_each(|write| write.relation = relation.clone());
            }
            earlier_writes.iter().try_for_each(|writes| database.engine.write(writes))?;
            database.engine.trace(&writes, &database.relations)
        })?;
        database.read_structure()?;
        limits.admit_effects(trace.rows.len())?;

        let mut effects: Vec<_> = structure.into_iter().map(|effect| (effect, None)).collect();
        effects.extend(database.effects_of(trace, &writes, seen)?);
        let tables: HashSet<_> = effects.iter().map(|(effect, _)| &effect.table).collect();
        tables.into_iter().try_for_each(|table| untouched(earlier, table))?;
        let all: Vec<_> = earlier.iter().chain(effects.iter().map(|(effect, _)| effect)).collect();
        database.require_replayable(&all, earlier.is_empty())?;
        if !database.allows_undoing(&all)? {
            effects.iter_mut().for_each(|(effect, _)| effect.is_lasting = true);
        }
        Ok(effects)
    })?;
    if !previewing.is_last_step() {
        earlier_writes.push(writes);
        earlier.extend(effects.iter().map(|(effect, _)| effect.clone()));
    }
    if effects.iter().any(|(effect, _)| runs_triggers(effect)) {
        previewing.assume("This runs triggers in PostgreSQL, so it cannot be undone, and what they write may differ");
    }
    if effects.iter().any(|(effect, _)| !effect.can_undo() && !runs_triggers(effect)) {
        previewing.assume("The database would not let this user take the change back, so it cannot be undone");
    }
    for (effect, row) in effects {
        let item = row.map(|row| item_key(&effect.path(), &row));
        previewing.propose(effect, item)?;
    }
    previewing.share(drafted);
    Ok(())
}

fn runs_triggers(effect: &TableEffect) -> bool {
    matches!(effect.change, Change::Row(RowChange { despite_triggers: Some(_), .. }))
}

pub fn changed_meanwhile(relation: &Relation) -> Error {
    Cause::Impossible.because(format!("{} changed while it was being read. Ask again.", relation.name)).into()
}

impl Database {
    /// Plays the effects as they will be applied, unless that would run triggers once more.
    fn require_replayable(&mut self, effects: &[&TableEffect], are_of_one_step: bool) -> Result<()> {
        let obstacle = match effects.iter().copied().any(runs_triggers) {
            true if are_of_one_step => return Ok(()),
            true => "a change that runs triggers must be the task's only change to its database.".to_owned(),
            false => match self.within(Purpose::Rehearsal, |database| database.replay(effects)) {
                Err(Error::Refused(refusal)) => refusal.message,
                outcome => return outcome,
            },
        };
        Err(Cause::Impossible.because(format!("This cannot be done: {obstacle}")).into())
    }

    /// Tries the effects and then their inverses, where the server may refuse those.
    fn allows_undoing(&mut self, effects: &[&TableEffect]) -> Result<bool> {
        let tables: HashSet<_> = effects.iter().map(|effect| &*effect.table).collect();
        let mut relations = self.relations.iter().filter(|relation| tables.contains(&*relation.name));
        if !relations.any(|it| it.has_row_security || it.lacks_privileges) || effects.iter().copied().any(runs_triggers)
        {
            return Ok(true);
        }
        let inverses: Vec<_> = effects.iter().rev().filter_map(|effect| effect.inverse()).collect();
        self.within(Purpose::Rehearsal, |database| {
            database.replay(effects)?;
            match database.replay(&inverses.iter().collect::<Vec<_>>()) {
                Err(Error::Refused(_)) => Ok(false),
                outcome => outcome.map(|()| true),
            }
        })
    }

    /// With the name of the row that each came from. Those that were asked for come first.
    pub(super) fn effects_of(
        &mut self,
        trace: Trace,
        writes: &[Write],
        seen: &[Stored],
    ) -> Result<Vec<(TableEffect, Option<String>)>> {
        let Some(request) = writes.first() else { return Ok(Vec::new()) };
        let seen: HashMap<_, _> = seen.iter().map(|stored| (&stored.handle, stored)).collect();
        let (has_rowids, mut effects) = (self.engine.dialect() == Dialect::Sqlite, Vec::new());
        let (database, mut layouts) = (Arc::<str>::from(&*self.name), HashMap::default());
        for Traced { relation, before, after } in trace.rows {
            let (table, columns, key) = &*layouts.entry(Arc::as_ptr(&relation)).or_insert_with(|| {
                let columns: Arc<[_]> = relation.stored().map(|column| column.name.clone()).collect();
                (Arc::<str>::from(&*relation.name), columns, relation.positions(&relation.key))
            });
            let is_target = relation.name == request.relation.name;
            let as_seen = before.as_ref().filter(|_| is_target).and_then(|row| seen.get(&row.handle).copied());
            if as_seen.is_some_and(|as_seen| Some(as_seen) != before.as_ref()) {
                return Err(changed_meanwhile(&relation));
            }
            let is_asked = as_seen.is_some() || is_target && request.act == Act::Insert && before.is_none();
            let is_same = before.as_ref().map(|row| &row.cells) == after.as_ref().map(|row| &row.cells);
            if is_same {
                continue;
            }
            let is_keyed = |key: &Vec<usize>| {
                before.iter().chain(&after).all(|row| key.iter().all(|&at| row.cells[at] != Cell::Null))
            };
            let key = key.clone().filter(is_keyed).unwrap_or_default();
            if trace.fired_triggers && is_asked && (key.is_empty() || Act::between(&before, &after) != request.act) {
                let problem = format!(
                    "{} has triggers, and either no key or a trigger that does something else in its place.",
                    relation.name
                );
                return Err(Cause::Impossible.because(problem + " Belay could not verify this change.").into());
            }
            let is_own_key =
                matches!(&relation.key[..], [key] if relation.column(key).is_some_and(|it| it.declared == "integer"));
            let image = |Stored { handle, cells }| {
                let is_apart = has_rowids && !is_own_key && relation.column(&relation.handle[0].name).is_none();
                let rowid =
                    if let ([Cell::Integer(rowid)], true) = (&handle[..], is_apart) { Some(*rowid) } else { None };
                Image { cells, rowid, ..Image::default() }
            };
            let change = Change::Row(RowChange {
                columns: columns.clone(),
                key,
                before: before.map(image),
                after: after.map(image),
                is_fresh: true,
                is_consequence: !is_asked,
                despite_triggers: trace.fired_triggers.then(|| request.columns.clone()),
            });
            let item = as_seen.map(|stored| row_name(&relation, stored));
            effects.push((
                TableEffect { database: database.clone(), table: table.clone(), change, is_lasting: false },
                item,
            ));
        }
        effects.sort_by_key(|(effect, _)| matches!(&effect.change, Change::Row(row) if row.is_consequence));
        self.complete(effects.iter_mut().map(|(effect, _)| effect))?;
        Ok(effects)
    }

    /// Notes what an undo must know of the rest of the table: how many rows are alike, and which were orphans already.
    fn complete<'a>(&mut self, effects: impl Iterator<Item = &'a mut TableEffect>) -> Result<()> {
        let mut groups: HashMap<_, Vec<_>> = HashMap::default();
        for TableEffect { table, change, .. } in effects {
            if let Change::Row(row) = change {
                groups.entry((&**table, row.key.is_empty())).or_default().push(row);
            }
        }
        for ((table, is_keyless), mut changes) in groups {
            let mut group = Group::of(self, table, changes.iter().map(|change| &**change).collect());
            if is_keyless {
                group.find_rows(self)?;
            }
            let (orphans, mut copies) = (self.orphans(&group, Side::Before)?, HashMap::default());
            for side in Side::BOTH.into_iter().filter(|_| is_keyless) {
                for (index, image) in group.images(side) {
                    let [_, after] = copies.entry(image.cells.clone()).or_insert([group.rows(index, side).len(); 2]);
                    *after = if side == Side::Before { after.saturating_sub(1) } else { *after + 1 };
                }
            }
            orphans
                .into_iter()
                .for_each(|index| changes[index].before.iter_mut().for_each(|image| image.is_orphan = true));
            for image in changes.into_iter().flat_map(|change| change.before.iter_mut().chain(&mut change.after)) {
                image.copies = copies.get(&image.cells).copied().unwrap_or_default();
            }
        }
        Ok(())
    }
}
