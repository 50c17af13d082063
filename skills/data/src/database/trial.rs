//! Previewing a change: it is tried in a transaction that is rolled back, and every row that it touched becomes an effect.

use std::sync::Arc;

use belay_executor::{Effect, Error, Previewing, Result, Stage};
use belay_message::message;
use belay_plan::Cause;
use belay_query::Dialect;
use foldhash::{HashMap, HashSet};

use super::blobs::Needed;
use super::connection::Database;
use super::draft::Draft;
use super::effect::{Change, Image, RowChange, Side, TableEffect, are_of_one_step};
use super::engine::{Act, Trace, Traced, TransactionKind, Write};
use super::item::{item_key, row_name};
use super::standing::Group;
use super::structure::{Relation, Stored};
use crate::cell::{Cell, condensed};

/// What a step asks of a table.
#[derive(Default)]
pub struct Request {
    pub writes: Vec<Write>,
    /// The rows that the writes name, as they were found.
    pub seen: Vec<Stored>,
}

/// `structure` makes a table or column. `request` is then asked for the writes, whose effects get the number `step`.
pub fn propose(
    mut database: Database,
    step: usize,
    structure: Option<TableEffect>,
    request: impl FnOnce(&mut Database) -> Result<Request> + Send,
    previewing: &mut Previewing,
) -> Result<()> {
    let watch = previewing.watch;
    let limits = previewing.world.limits;
    // The step that adds a column may go on to fill it.
    let more_may_follow = structure.is_some() || !previewing.is_last_step();
    let effects = database.watched(&|| watch.advance(Stage::Preparing, 0, None), |database| {
        let (request, trace) = database.trying(|database| {
            database.restructure(&structure.iter().collect::<Vec<_>>(), true)?;
            let request = request(database)?;
            limits.admit_effects(request.writes.len())?;
            let trace = database.engine.trace(&request.writes, &database.relations)?;
            Ok((request, trace))
        })?;
        limits.admit_effects(trace.rows.len())?;

        let mut effects: Vec<_> = structure.into_iter().map(|effect| (effect, None)).collect();
        effects.extend(database.reading(|database| database.effects_of(trace, &request))?);
        effects.iter_mut().for_each(|(effect, _)| effect.step = step);
        let earlier = database.draft.clone();
        let all: Vec<_> = earlier.effects.iter().chain(effects.iter().map(|(effect, _)| effect)).collect();
        database.require_replayable(&all)?;
        if earlier.effects.iter().any(|effect| effect.is_lasting) || !database.allows_undoing(&all)? {
            // Undo takes back all of a database's changes or none, and the earlier ones were promised to it.
            if earlier.effects.iter().any(|effect| effect.can_undo()) {
                let problem = message!("database-only-some-undoable");
                return Err(Cause::Impossible.because(problem).into());
            }
            effects.iter_mut().for_each(|(effect, _)| effect.is_lasting = true);
        }
        Ok(effects)
    })?;
    let name = database.name.clone();
    drop(database);
    if more_may_follow {
        Draft::to_extend(&name, previewing).effects.extend(effects.iter().map(|(effect, _)| effect.clone()));
    }
    if effects.iter().any(|(effect, _)| runs_triggers(effect)) {
        previewing.assume(message!("database-runs-triggers"));
    }
    if effects.iter().any(|(effect, _)| !effect.can_undo() && !runs_triggers(effect)) {
        previewing.assume(message!("database-user-cannot-undo"));
    }
    for (effect, row) in effects {
        let item = row.map(|row| item_key(&effect.path(), &row));
        previewing.propose(effect, item)?;
    }
    Ok(())
}

fn holds_the_same(one: &Stored, other: &Stored) -> bool {
    one.cells.len() == other.cells.len() && one.cells.iter().zip(&other.cells).all(|(one, other)| one.is_same_as(other))
}

/// An update keeps only the digests of the large BLOBs that it leaves alone.
fn condense_update(relation: &Relation, change: &mut RowChange) {
    let has_large_blobs = |image: &Image| image.cells.iter().any(|cell| cell.large_length().is_some());
    if change.act() != Act::Update || !change.before.iter().any(has_large_blobs) {
        return;
    }
    let asked = change.despite_triggers.iter().flatten().copied();
    let needed = Needed::Only(change.changed().chain(asked).collect());
    change.before.iter_mut().chain(&mut change.after).for_each(|image| relation.condense(&mut image.cells, &needed));
}

fn runs_triggers(effect: &TableEffect) -> bool {
    matches!(effect.change, Change::Row(RowChange { despite_triggers: Some(_), .. }))
}

pub fn changed_meanwhile(relation: &Relation) -> Error {
    Cause::Impossible.because(message!("table-changed-while-read", table = relation.name)).into()
}

impl Database {
    /// Plays the effects as they will be applied, unless that would run triggers once more.
    fn require_replayable(&mut self, effects: &[&TableEffect]) -> Result<()> {
        let obstacle = match effects.iter().copied().any(runs_triggers) {
            true if are_of_one_step(effects) => return Ok(()),
            true => message!("database-triggers-need-own-task"),
            false => match self.within(TransactionKind::Rehearsal, |database| {
                database.read_structure()?;
                database.replay(effects)
            }) {
                Err(Error::Refused(refusal)) => refusal.message,
                outcome => return outcome,
            },
        };
        Err(Cause::Impossible.because(message!("database-change-impossible", obstacle)).into())
    }

    /// Tries the effects and then their inverses, where the server may refuse those.
    fn allows_undoing(&mut self, effects: &[&TableEffect]) -> Result<bool> {
        let tables: HashSet<_> = effects.iter().map(|effect| &*effect.table).collect();
        let mut relations = self.relations.iter().filter(|relation| tables.contains(&*relation.name));
        let may_refuse = relations.any(|relation| relation.has_row_security || relation.lacks_privileges);
        if !may_refuse || effects.iter().copied().any(runs_triggers) {
            return Ok(true);
        }
        let inverses: Vec<_> = effects.iter().rev().filter_map(|effect| effect.inverse()).collect();
        self.within(TransactionKind::Rehearsal, |database| {
            database.read_structure()?;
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
        Request { writes, seen }: &Request,
    ) -> Result<Vec<(TableEffect, Option<String>)>> {
        let Some(request) = writes.first() else { return Ok(Vec::new()) };
        let seen: HashMap<_, _> = seen.iter().map(|stored| (&stored.handle, stored)).collect();
        let has_rowids = self.engine.dialect() == Dialect::Sqlite;
        let mut effects = Vec::new();
        let database = Arc::<str>::from(&*self.name);
        let mut layouts = HashMap::default();
        for Traced { relation, before, after } in trace.rows {
            let (table, columns, key) = &*layouts.entry(Arc::as_ptr(&relation)).or_insert_with(|| {
                let columns: Arc<[_]> = relation.stored().map(|column| column.name.clone()).collect();
                (Arc::<str>::from(&*relation.name), columns, relation.positions(&relation.key))
            });
            let is_target = relation.name == request.relation.name;
            let as_seen = before.as_ref().filter(|_| is_target).and_then(|row| seen.get(&row.handle).copied());
            if as_seen.zip(before.as_ref()).is_some_and(|(as_seen, before)| !holds_the_same(as_seen, before)) {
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
                return Err(Cause::Impossible
                    .because(message!("table-triggers-unverifiable", table = relation.name))
                    .into());
            }
            let is_an_integer = |name: &str| relation.column(name).is_some_and(|column| column.declared == "integer");
            let is_own_key = matches!(&relation.key[..], [key] if is_an_integer(key));
            let image = |Stored { handle, cells }| {
                let is_apart = has_rowids && !is_own_key && relation.column(&relation.handle[0].name).is_none();
                let rowid =
                    if let ([Cell::Integer(rowid)], true) = (&handle[..], is_apart) { Some(*rowid) } else { None };
                Image { cells, rowid, ..Image::default() }
            };
            let mut row = RowChange {
                columns: columns.clone(),
                key,
                before: before.map(image),
                after: after.map(image),
                is_fresh: true,
                is_consequence: !is_asked,
                despite_triggers: trace.fired_triggers.then(|| request.columns.clone()),
            };
            condense_update(&relation, &mut row);
            let change = Change::Row(row);
            let item = as_seen.map(|stored| row_name(&relation, stored));
            effects.push((
                TableEffect { database: database.clone(), table: table.clone(), change, is_lasting: false, step: 0 },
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
            let orphans = self.orphans(&group, Side::Before)?;
            let mut copies = HashMap::default();
            for side in Side::BOTH.into_iter().filter(|_| is_keyless) {
                for (index, image) in group.images(side) {
                    let [_, after] =
                        copies.entry(condensed(&image.cells)).or_insert([group.rows(index, side).len(); 2]);
                    *after = if side == Side::Before { after.saturating_sub(1) } else { *after + 1 };
                }
            }
            for index in orphans {
                changes[index].before.iter_mut().for_each(|image| image.is_orphan = true);
            }
            let images = changes.into_iter().flat_map(|change| change.before.iter_mut().chain(&mut change.after));
            for image in images.filter(|_| is_keyless) {
                image.copies = copies.get(&condensed(&image.cells)).copied().unwrap_or_default();
            }
        }
        Ok(())
    }
}
