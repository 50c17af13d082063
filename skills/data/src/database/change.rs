//! Previewing a change: it is tried in a transaction that is rolled back, and every row that it touched becomes an effect.

use std::sync::Arc;

use belay_executor::{Binding, Effect, Place, Previewing, Result, Stage, World};
use belay_intent::{Cause, FieldKind, Item, Refusal, Row, Table, Value, fold};
use foldhash::{HashMap, HashSet};

use super::dialect::Dialect;
use super::effect::{Change, Image, RowChange, TableEffect};
use super::engine::{Act, Purpose, Trace, Traced, Write};
use super::replay::Finish;
use super::standing::{Group, Side};
use super::structure::{Relation, Stored};
use super::{Database, DatabaseItem};
use crate::assignment::{Assignments, Destination};
use crate::cell::Cell;
use crate::reading::{Habits, Reading};

/// What the steps so far do to each database.
#[derive(Default)]
pub struct Drafted(HashMap<String, (Vec<Vec<Write>>, Vec<TableEffect>)>);

/// A table that a step is to change.
pub struct Target {
    place: Place,
    relation: Arc<Relation>,
    /// Its stored columns.
    pub columns: Vec<Destination>,
}

impl Drafted {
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

impl Target {
    pub fn bind(place: &Place, table: &str, habits: Habits, binding: &Binding) -> Result<Self> {
        place.require_writable()?;
        let mut database = Database::for_reading(place, binding.world)?;
        database.habits = habits;
        let relation = database.relation(table)?;
        relation.require_changeable()?;
        let surveyed = relation.columns.iter().zip(database.surveys(&relation)?).filter(|(it, _)| !it.is_generated);
        let columns =
            surveyed.map(|(it, survey)| Destination { name: it.name.clone(), survey: survey.clone(), scale: it.scale });
        Ok(Self { place: place.clone(), columns: columns.collect(), relation })
    }

    pub fn insert(&self, assignments: &Assignments, previewing: &mut Previewing) -> Result<()> {
        let cells = assignments.cells(&Row::default(), &[])?;
        let write = self.write(Act::Insert, Vec::new(), assignments.columns(), cells);
        propose(&self.place, None, vec![write], &[], previewing)
    }

    /// With no assignments, deletes.
    pub fn change(&self, rows: &[Row], assignments: Option<&Assignments>, previewing: &mut Previewing) -> Result<()> {
        let (mut writes, mut seen, mut handles) = (Vec::new(), Vec::new(), HashSet::default());
        let items = rows.iter().filter_map(|row| Some((row, &row.item::<DatabaseItem>()?.0)));
        for (row, stored) in items.filter(|(_, stored)| handles.insert(&stored.handle)) {
            let handle = stored.handle.clone();
            writes.push(match assignments {
                Some(it) => self.write(Act::Update, handle, it.columns(), it.cells(row, &stored.cells)?),
                None => self.write(Act::Delete, handle, Vec::new(), Vec::new()),
            });
            seen.push(stored);
        }
        if writes.is_empty() { Ok(()) } else { propose(&self.place, None, writes, &seen, previewing) }
    }

    pub fn add_column(&self, name: String, kind: FieldKind, fill: &Value, previewing: &mut Previewing) -> Result<()> {
        let (reading, declared) = storage(&self.place, kind, &[fill]);
        if self.relation.has_triggers && *fill != Value::Null {
            let problem =
                format!("Filling it would run the triggers of {}. Add it empty, then set it.", self.relation.name);
            return Err(Cause::Impossible.because(problem).into());
        }
        let (fill, attachments) =
            (reading.write(fill, &Cell::Null, previewing.world.now.time_zone()), self.relation.attachments);
        let change = Change::Column { adds: true, name, declared: declared.into(), fill, attachments };
        let effect = TableEffect::new(&self.place.name, &self.relation.name, change);
        propose(&self.place, Some(effect), Vec::new(), &[], previewing)
    }

    pub fn require_new(place: &Place, table: &str, world: &World) -> Result<()> {
        place.require_writable()?;
        if Database::for_reading(place, world)?.relations.iter().any(|relation| fold(&relation.name) == fold(table)) {
            return Err(Cause::Impossible
                .because(format!("{} already has a table {table}. Give another name.", place.name))
                .into());
        }
        Ok(())
    }

    pub fn import(place: &Place, name: String, table: &Table, previewing: &mut Previewing) -> Result<()> {
        let fields = table.schema.fields.iter().enumerate().filter(|(_, field)| !field.hidden);
        let stored_as =
            |at: usize, kind| storage(place, kind, &table.rows.iter().map(|row| row.cell(at)).collect::<Vec<_>>());
        let columns: Vec<_> = fields.map(|(at, field)| (at, &field.name, stored_as(at, field.kind))).collect();
        let zone = previewing.world.now.time_zone();
        let write = |row: &Row| Write {
            relation: Arc::default(),
            act: Act::Insert,
            handle: Vec::new(),
            columns: (0..columns.len()).collect(),
            cells: columns
                .iter()
                .map(|(at, _, (reading, _))| reading.write(row.cell(*at), &Cell::Null, zone))
                .collect(),
        };
        let writes = table.rows.iter().map(write).collect();
        let columns = columns.into_iter().map(|(_, name, (_, declared))| (name.clone(), declared.to_owned())).collect();
        let effect = TableEffect::new(&place.name, &name, Change::Table { creates: true, columns });
        propose(place, Some(effect), writes, &[], previewing)
    }

    fn write(&self, act: Act, handle: Vec<Cell>, columns: Vec<usize>, cells: Vec<Cell>) -> Write {
        Write { relation: self.relation.clone(), act, handle, columns, cells }
    }
}

/// How a new column holds these values without losing any.
fn storage(place: &Place, kind: FieldKind, values: &[&Value]) -> (Reading, &'static str) {
    let all = |holds: fn(&Value) -> bool| values.iter().all(|value| **value == Value::Null || holds(value));
    let is_whole = |it: &Value| matches!(it, Value::Number(it) if it.scale() == 0 && i64::try_from(*it).is_ok());
    let fits_a_double =
        |it: &Value| matches!(it, Value::Number(it) if it.normalize().mantissa().abs() < 10_i128.pow(15));
    match kind {
        FieldKind::Flag => (Reading::Flag, "boolean"),
        FieldKind::Date if all(|it| matches!(it, Value::Day(_))) => (Reading::ISO_DATE, "date"),
        FieldKind::Date if all(|it| it.day().is_some()) => (Reading::ISO_DATE, "timestamp"),
        _ if !kind.is_numeric() || !all(|it| matches!(it, Value::Number(_))) => (Reading::Text, "text"),
        _ if values.len() > 1 && all(is_whole) => (Reading::Number, "bigint"),
        _ if place.is_a_server() => (Reading::PLAIN_NUMBER, "numeric"),
        _ if all(fits_a_double) => (Reading::Number, "numeric"),
        _ => (Reading::Text, "text"),
    }
}

/// `structure` makes a table or column, and `writes` then go to that table. `seen` are the rows as the search found them.
fn propose(
    place: &Place,
    structure: Option<TableEffect>,
    mut writes: Vec<Write>,
    seen: &[&Stored],
    previewing: &mut Previewing,
) -> Result<()> {
    let mut drafted: Drafted = previewing.take_shared().unwrap_or_default();
    let (earlier_writes, earlier) = drafted.0.entry(place.name.clone()).or_default();
    let (watch, limits) = (previewing.watch, previewing.world.limits);
    limits.admit_effects(writes.len())?;
    let effects = Database::open(place, true, previewing.world)?.watched(
        &|| watch.advance(Stage::Preparing, 0, None),
        |database| {
            database.engine.begin(Purpose::Trial)?;
            database.restructure(&earlier.iter().chain(&structure).collect::<Vec<_>>(), true)?;
            if let Some(made) = &structure {
                let relation = database.relation(&made.table)?;
                writes.iter_mut().for_each(|write| write.relation = relation.clone());
            }
            earlier_writes.iter().try_for_each(|writes| database.engine.write(writes))?;
            let trace = database.engine.trace(&writes, &database.relations)?;
            database.engine.run("ROLLBACK")?;
            database.read_structure()?;
            limits.admit_effects(trace.rows.len())?;

            let mut effects: Vec<_> = structure.into_iter().map(|effect| (effect, None)).collect();
            effects.extend(database.effects_of(trace, &writes, seen)?);
            let tables: HashSet<_> = effects.iter().map(|(effect, _)| &effect.table).collect();
            tables.into_iter().try_for_each(|table| untouched(earlier, table))?;
            let all: Vec<_> = earlier.iter().chain(effects.iter().map(|(effect, _)| effect)).collect();
            let obstacle = match (!all.iter().all(|effect| effect.can_undo()), earlier.is_empty()) {
                (true, true) => None,
                (false, true) if database.is_replayed_as_tried(&writes, &all) => None,
                (true, false) => {
                    Some("a change that runs triggers must be the task's only change to its database.".into())
                }
                (false, _) => database.replay(&all, Finish::RollBack)?,
            };
            obstacle
                .map_or(Ok(effects), |why| Err(Cause::Impossible.because(format!("This cannot be done: {why}")).into()))
        },
    )?;
    if !previewing.is_last_step() {
        earlier_writes.push(writes);
        earlier.extend(effects.iter().map(|(effect, _)| effect.clone()));
    }
    if !effects.iter().all(|(effect, _)| effect.can_undo()) {
        previewing.assume("This runs triggers in PostgreSQL, so it cannot be undone, and what they write may differ");
    }
    effects.into_iter().try_for_each(|(effect, item)| previewing.propose(effect, item))?;
    previewing.share(drafted);
    Ok(())
}

impl Database {
    /// An update by key that touches no link and sets nothing else off needs no second trial.
    fn is_replayed_as_tried(&self, writes: &[Write], effects: &[&TableEffect]) -> bool {
        let Some(Write { relation, act: Act::Update, .. }) = writes.first() else { return false };
        let linked = relation.links.iter().flat_map(|link| &link.columns);
        let linked_to = relation.children(&self.relations).flat_map(|(_, link)| &link.parent_columns);
        let tied: HashSet<_> = linked.chain(linked_to).chain(&relation.key).collect();
        let is_plain = |row: &RowChange| {
            !row.is_consequence && !row.key.is_empty() && row.changed().all(|at| !tied.contains(&row.columns[at]))
        };
        !relation.has_triggers && effects.iter().all(|it| matches!(&it.change, Change::Row(row) if is_plain(row)))
    }

    /// With the key of the item that each came from. Those that were asked for come first.
    fn effects_of(
        &mut self,
        trace: Trace,
        writes: &[Write],
        seen: &[&Stored],
    ) -> Result<Vec<(TableEffect, Option<String>)>> {
        let Some(request) = writes.first() else { return Ok(Vec::new()) };
        let seen: HashMap<_, _> = seen.iter().map(|stored| (&stored.handle, *stored)).collect();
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
                return Err(Cause::Impossible
                    .because(format!("{} changed while it was being read. Ask again.", relation.name))
                    .into());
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
            let item =
                as_seen.map(|stored| DatabaseItem(Stored { handle: stored.handle.clone(), cells: Vec::new() }).key());
            effects.push((TableEffect { database: database.clone(), table: table.clone(), change }, item));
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
