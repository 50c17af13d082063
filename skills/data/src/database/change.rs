//! The writes that a step asks of a table.

use std::sync::Arc;

use belay_executor::{Binding, Place, Previewing, Result, Stage, World};
use belay_intent::{Cause, FieldKind, Row, Table, Value, fold};
use foldhash::HashSet;

use super::effect::{Change, TableEffect};
use super::engine::{Act, Purpose, Trace, Traced, Write};
use super::item::DatabaseItem;
use super::structure::{Relation, Stored, quoted};
use super::trial::{Drafted, changed_meanwhile, propose};
use super::{Database, Page};
use crate::assignment::{Assignments, Destination};
use crate::cell::Cell;
use crate::emptying::require_survivors;
use crate::reading::{Habits, Reading};

const ROWS_IN_A_PAGE: usize = 1000;

/// A table that a step is to change.
pub struct Target {
    place: Place,
    relation: Arc<Relation>,
    /// Its stored columns.
    pub columns: Vec<Destination>,
    is_the_last_use_of_tables: bool,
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
        let is_the_last_use_of_tables = !binding.later_skills.iter().any(|skill| skill.starts_with("db."));
        Ok(Self { place: place.clone(), columns: columns.collect(), relation, is_the_last_use_of_tables })
    }

    pub fn insert(&self, assignments: &Assignments, previewing: &mut Previewing) -> Result<()> {
        let cells = assignments.cells(&Row::default(), &[])?;
        let write = self.write(Act::Insert, Vec::new(), assignments.columns(), cells);
        propose(self.open(previewing)?, None, vec![write], &[], previewing)
    }

    /// With no assignments, deletes.
    pub fn change(&self, rows: Vec<Row>, assignments: Option<&Assignments>, previewing: &mut Previewing) -> Result<()> {
        let (rows, watch) = (each_once(rows), previewing.watch);
        previewing.world.limits.admit_effects(rows.len())?;
        if rows.is_empty() {
            return Ok(());
        }
        let (mut database, carry_on) = (self.open(previewing)?, || watch.advance(Stage::Preparing, 0, None));
        if assignments.is_none() {
            let up_to_one_more = format!("(SELECT 1 FROM {} LIMIT {}) some_rows", self.relation.sql, rows.len() + 1);
            let total = database.engine.count(&up_to_one_more, &[])?;
            require_survivors(rows.len(), total, &format!("{}.{}", self.place.name, self.relation.name))?;
        }
        let is_alone = self.is_the_last_use_of_tables && !Drafted::changes(previewing, &self.place.name);
        if is_alone && self.has_independent_rows(assignments, &mut database)? {
            let pages = database.watched(&carry_on, |database| self.pages(rows, assignments, database))?;
            return pages.into_iter().try_for_each(|page| previewing.propose(page, None));
        }
        let (seen, writes) = database.watched(&carry_on, |it| self.writes(&rows, assignments, it))?;
        drop(rows);
        propose(database, None, writes, &seen, previewing)
    }

    /// Whether each row has a key, and its change can neither set anything off nor clash with another's.
    fn has_independent_rows(&self, assignments: Option<&Assignments>, database: &mut Database) -> Result<bool> {
        let Relation { key, links, sql, .. } = &*self.relation;
        let written = assignments.iter().flat_map(|it| it.columns()).map(|at| &self.columns[at].name);
        let generated = self.relation.columns.iter().filter(|it| it.is_generated).map(|it| &it.name);
        let changed: HashSet<_> = written.chain(generated).map(String::as_str).collect();
        let is_in_the_way = |tie: &Vec<Cell>| match assignments {
            Some(_) => tie[0].text() == Some("update") && tie[1].text().is_none_or(|column| changed.contains(column)),
            None => tie[0].text() == Some("delete"),
        };
        let mut naming = links.iter().filter(|link| link.is_declared).flat_map(|link| &link.columns).chain(key);
        if key.is_empty()
            || self.relation.has_row_security
            || assignments.is_none() && self.relation.lacks_privileges
            || assignments.is_some() && naming.any(|column| changed.contains(column.as_str()))
            || database.engine.ties(&self.relation)?.iter().any(is_in_the_way)
        {
            return Ok(false);
        }
        let lacking: Vec<_> = key.iter().map(|column| format!("t.{} IS NULL", quoted(column))).collect();
        Ok(database.engine.count(&format!("{sql} t WHERE {}", lacking.join(" OR ")), &[])? == 0)
    }

    /// Each page has a trial of its own, so neither memory nor the time that a lock is held grows with their number.
    fn pages(&self, rows: Vec<Row>, assignments: Option<&Assignments>, database: &mut Database) -> Result<Vec<Page>> {
        let (mut rows, mut pages) = (rows.into_iter(), Vec::new());
        while rows.len() > 0 {
            let some: Vec<_> = rows.by_ref().take(ROWS_IN_A_PAGE).collect();
            let (seen, writes, after) = database.within(Purpose::Trial, |database| {
                let (seen, writes) = self.writes(&some, assignments, database)?;
                database.engine.write(&writes)?;
                let after = database.engine.by_handle(&self.relation, seen.iter().map(|row| &row.handle))?;
                Ok((seen, writes, after))
            })?;
            let traced = seen.iter().zip(after).map(|(before, after)| Traced {
                relation: self.relation.clone(),
                before: Some(before.clone()),
                after,
            });
            let trace = Trace { rows: traced.collect(), fired_triggers: false };
            pages.extend(Page::of(database.effects_of(trace, &writes, &seen)?)?);
        }
        Ok(pages)
    }

    /// The rows as they are stored, which must be as the search found them, and a write for each.
    fn writes(
        &self,
        rows: &[Row],
        assignments: Option<&Assignments>,
        database: &mut Database,
    ) -> Result<(Vec<Stored>, Vec<Write>)> {
        let items = || rows.iter().filter_map(|row| Some((row, row.item::<DatabaseItem>()?)));
        let found = database.engine.by_handle(&self.relation, items().map(|(_, item)| &item.handle))?;
        let with_write = |((row, item), stored): ((&Row, &DatabaseItem), Option<Stored>)| {
            let stored = stored.filter(|it| item.is_still(it)).ok_or_else(|| changed_meanwhile(&self.relation))?;
            let write = match assignments {
                Some(it) => self.write(Act::Update, item.handle.clone(), it.columns(), it.cells(row, &stored.cells)?),
                None => self.write(Act::Delete, item.handle.clone(), Vec::new(), Vec::new()),
            };
            Ok((stored, write))
        };
        items().zip(found).map(with_write).collect()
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
        propose(self.open(previewing)?, Some(effect), Vec::new(), &[], previewing)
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
        propose(Database::open(place, true, previewing.world)?, Some(effect), writes, &[], previewing)
    }

    fn open(&self, previewing: &Previewing) -> Result<Database> {
        Database::open(&self.place, true, previewing.world)
    }

    fn write(&self, act: Act, handle: Vec<Cell>, columns: Vec<usize>, cells: Vec<Cell>) -> Write {
        Write { relation: self.relation.clone(), act, handle, columns, cells }
    }
}

/// A join can give one stored row several times.
fn each_once(mut rows: Vec<Row>) -> Vec<Row> {
    let mut handles = HashSet::default();
    let is_first = |row| Row::item::<DatabaseItem>(row).is_some_and(|item| handles.insert(&item.handle));
    let mut are_first = rows.iter().map(is_first).collect::<Vec<_>>().into_iter();
    drop(handles);
    rows.retain(|_| are_first.next() == Some(true));
    rows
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
