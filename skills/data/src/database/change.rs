//! The writes that a step asks of a table.

use std::sync::Arc;

use belay_executor::{Binding, Place, Previewing, Result, Stage};
use belay_message::message;
use belay_plan::{Cause, Field, Row, Table, Value, fold};
use foldhash::{HashMap, HashSet};

use super::blobs::Needed;
use super::connection::Database;
use super::draft::Draft;
use super::effect::{Change, TableEffect};
use super::engine::{Act, Trace, Traced, TransactionKind, Write};
use super::item::DatabaseItem;
use super::page::Page;
use super::storage::Storage;
use super::structure::{Relation, quoted};
use super::trial::{Request, propose};
use crate::assignment::{Assignments, Destination, Destinations};
use crate::cell::Cell;
use crate::emptying::require_survivors;
use crate::reading::Conventions;

const ROWS_IN_A_PAGE: usize = 1000;
/// A trial keeps in memory each row that it rewrites, BLOBs and all.
const KILOBYTES_IN_A_PAGE: u64 = 2048;
const CHANGING_SKILLS: [&str; 7] =
    ["db.update", "db.categorise", "db.delete", "db.insert", "db.append", "db.add_column", "db.import"];

/// A table that a step is to change.
pub struct Target {
    place: Place,
    /// As the earlier steps will leave it.
    relation: Arc<Relation>,
    /// Its stored columns.
    columns: Vec<Destination>,
    step: usize,
    /// The step that found the rows to change.
    found_at: usize,
    is_the_last_change: bool,
}

/// The number that a step's effects on rows carry. The one before it is for a column that the step adds.
fn number_for_rows(step: usize) -> usize {
    2 * step + 1
}

impl Target {
    pub fn bind(place: &Place, table: &str, conventions: Conventions, binding: &Binding) -> Result<Self> {
        place.require_writable()?;
        let mut database = Database::as_planned_with(place, conventions, binding)?;
        let relation = database.relation(table)?;
        relation.require_changeable()?;
        let surveyed = relation.columns.iter().zip(database.surveys(&relation)?);
        let columns = surveyed.filter(|(column, _)| !column.is_generated).map(|(column, survey)| Destination {
            name: column.name.clone(),
            survey: survey.clone(),
            scale: column.scale,
        });
        Ok(Self {
            place: place.clone(),
            columns: columns.collect(),
            relation,
            step: number_for_rows(binding.earlier_steps.len()),
            found_at: number_for_rows(binding.first_source.unwrap_or_default()),
            is_the_last_change: !binding.later_skills.iter().any(|skill| CHANGING_SKILLS.contains(skill)),
        })
    }

    pub fn destinations(&self) -> Destinations<'_> {
        let binary = self.relation.stored().enumerate().filter(|(_, column)| column.takes_bytes());
        Destinations { columns: &self.columns, taking_bytes: binary.map(|(position, _)| position).collect() }
    }

    /// The database works such a column out by itself.
    pub fn generates(&self, name: &str) -> bool {
        self.relation.columns.iter().any(|column| column.is_generated && fold(&column.name) == fold(name))
    }

    /// Adds one row for each of `rows`.
    pub fn insert(&self, rows: Vec<Row>, assignments: &Assignments, previewing: &mut Previewing) -> Result<()> {
        let request = move |database: &mut Database| {
            let relation = database.relation(&self.relation.name)?;
            let insert = |row: Row| -> Result<Write> {
                let cells = assignments.cells(&row, &[])?;
                Ok(insertion(&relation, assignments.columns(), cells))
            };
            Ok(Request { writes: rows.into_iter().map(insert).collect::<Result<_>>()?, seen: Vec::new() })
        };
        propose(open(&self.place, previewing)?, self.step, None, request, previewing)
    }

    /// With no assignments, deletes.
    pub fn change(&self, rows: Vec<Row>, assignments: Option<&Assignments>, previewing: &mut Previewing) -> Result<()> {
        let rows = each_once(rows, assignments)?;
        previewing.world.limits.admit_effects(rows.len())?;
        if rows.is_empty() {
            return Ok(());
        }
        let mut database = open(&self.place, previewing)?;
        let is_alone = self.is_the_last_change && database.draft.is_empty();
        if is_alone && self.has_independent_rows(assignments, &mut database)? {
            return self.change_in_pages(rows, assignments, database, previewing);
        }
        let request = move |database: &mut Database| {
            let request = self.request(&rows, assignments, database)?;
            if assignments.is_none() {
                self.require_survivors(request.writes.len(), database)?;
            }
            Ok(request)
        };
        propose(database, self.step, None, request, previewing)
    }

    fn change_in_pages(
        &self,
        rows: Vec<Row>,
        assignments: Option<&Assignments>,
        mut database: Database,
        previewing: &mut Previewing,
    ) -> Result<()> {
        if assignments.is_none() {
            self.require_survivors(rows.len(), &mut database)?;
        }
        let watch = previewing.watch;
        let carry_on = || watch.advance(Stage::Preparing, 0, None);
        let pages = database.watched(&carry_on, |database| self.pages(rows, assignments, database))?;
        if !previewing.is_last_step() {
            Draft::to_extend(&self.place.name, previewing).pages.extend(pages.iter().cloned());
        }
        pages.into_iter().try_for_each(|page| previewing.propose(page, None))
    }

    /// What earlier steps delete counts too.
    fn require_survivors(&self, deleted: usize, database: &mut Database) -> Result<()> {
        let up_to_one_more = format!("(SELECT 1 FROM {} LIMIT {}) some_rows", self.relation.sql, deleted + 1);
        let left = database.engine.count(&up_to_one_more, &[])?;
        let earlier = database.draft.deleted_from(&self.relation.name);
        let path = format!("{}.{}", self.place.name, self.relation.name);
        Ok(require_survivors(earlier + deleted, earlier + left, &path)?)
    }

    /// Whether each row has a key, and its change can neither set anything off nor clash with another's.
    fn has_independent_rows(&self, assignments: Option<&Assignments>, database: &mut Database) -> Result<bool> {
        let Relation { key, links, sql, .. } = &*self.relation;
        let written = assignments.into_iter().flat_map(Assignments::columns).map(|at| &self.columns[at].name);
        let generated = self.relation.columns.iter().filter(|column| column.is_generated).map(|column| &column.name);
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
        let mut rows = rows.into_iter();
        let mut pages = Vec::new();
        while rows.len() > 0 {
            let count = rows_in_next_page(rows.as_slice());
            let some: Vec<_> = rows.by_ref().take(count).collect();
            let (request, after) = database.within(TransactionKind::Trial, |database| {
                let request = self.request(&some, assignments, database)?;
                database.engine.write(&request.writes)?;
                let handles = request.seen.iter().map(|row| &row.handle);
                let after = database.engine.by_handle(&self.relation, handles, &needed_for(assignments))?;
                Ok((request, after))
            })?;
            let traced = request.seen.iter().zip(after).map(|(before, after)| Traced {
                relation: self.relation.clone(),
                before: Some(before.clone()),
                after,
            });
            let trace = Trace { rows: traced.collect(), fired_triggers: false };
            pages.extend(Page::of(database.effects_of(trace, &request)?)?);
        }
        Ok(pages)
    }

    /// A write for each of the rows that no earlier step deletes.
    fn request(&self, rows: &[Row], assignments: Option<&Assignments>, database: &mut Database) -> Result<Request> {
        let relation = database.relation(&self.relation.name)?;
        let items: Vec<_> = rows.iter().filter_map(Row::item::<DatabaseItem>).collect();
        let located = database.locate(&relation, &items, self.found_at, &needed_for(assignments))?;
        let mut request = Request::default();
        for (row, stored) in rows.iter().zip(located) {
            let Some(stored) = stored else { continue };
            let (act, columns, cells) = match assignments {
                Some(assignments) => (Act::Update, assignments.columns(), assignments.cells(row, &stored.cells)?),
                None => (Act::Delete, Vec::new(), Vec::new()),
            };
            request.writes.push(Write {
                relation: relation.clone(),
                act,
                handle: stored.handle.clone(),
                columns,
                cells,
            });
            request.seen.push(stored);
        }
        Ok(request)
    }

    pub fn add_column(&self, field: Field, fill: &Value, previewing: &mut Previewing) -> Result<()> {
        if self.relation.has_triggers && *fill != Value::Null {
            let problem = message!("column-fill-runs-triggers", table = self.relation.name);
            return Err(Cause::Impossible.because(problem).into());
        }
        let storage = Storage::of(&self.place, field.kind, &[fill]);
        let declared =
            if self.relation.is_strict { Storage::in_a_strict_table(storage.declared) } else { storage.declared };
        let change = Change::Column {
            adds: true,
            name: field.name,
            declared: declared.to_owned(),
            fill: storage.cell(fill, previewing.world.now.time_zone()),
            attachments: self.relation.attachments,
        };
        let effect = TableEffect::new(&self.place.name, &self.relation.name, change);
        propose(open(&self.place, previewing)?, self.step - 1, Some(effect), |_| Ok(Request::default()), previewing)
    }

    pub fn require_new(place: &Place, table: &str, binding: &Binding) -> Result<()> {
        place.require_writable()?;
        if Database::as_planned(place, binding)?.relations.iter().any(|relation| fold(&relation.name) == fold(table)) {
            return Err(Cause::Impossible
                .because(message!("database-has-table-already", database = place.name, table))
                .into());
        }
        Ok(())
    }

    /// `step` is the index of the step that does it.
    pub fn import(place: &Place, name: &str, table: Table, step: usize, previewing: &mut Previewing) -> Result<()> {
        let Table { schema, rows } = table;
        let shown: Vec<_> = (0..schema.fields.len()).filter(|&at| !schema.fields[at].hidden).collect();
        let storage_of = |&at: &usize| {
            Storage::of(place, schema.fields[at].kind, &rows.iter().map(|row| row.cell(at)).collect::<Vec<_>>())
        };
        let storages: Vec<_> = shown.iter().map(storage_of).collect();
        let columns = shown.iter().zip(&storages);
        let columns = columns.map(|(&at, storage)| (schema.fields[at].name.clone(), storage.declared.to_owned()));
        let effect = TableEffect::new(&place.name, name, Change::Table { creates: true, columns: columns.collect() });
        let request = move |database: &mut Database| {
            let relation = database.relation(name)?;
            let insert = |row: Row| {
                let cells =
                    shown.iter().zip(&storages).map(|(&at, storage)| storage.cell(row.cell(at), &database.zone));
                insertion(&relation, (0..shown.len()).collect(), cells.collect())
            };
            Ok(Request { writes: rows.into_iter().map(insert).collect(), seen: Vec::new() })
        };
        propose(open(place, previewing)?, number_for_rows(step), Some(effect), request, previewing)
    }
}

fn open(place: &Place, previewing: &mut Previewing) -> Result<Database> {
    Ok(Database::open(place, true, previewing.world)?.with_draft(Draft::of(&place.name, previewing)))
}

fn insertion(relation: &Arc<Relation>, columns: Vec<usize>, cells: Vec<Cell>) -> Write {
    Write { relation: relation.clone(), act: Act::Insert, handle: Vec::new(), columns, cells }
}

/// With no assignments the rows are deleted, and undo needs all of them.
fn needed_for(assignments: Option<&Assignments>) -> Needed {
    assignments.map_or(Needed::All, |assignments| Needed::Only(assignments.columns()))
}

fn rows_in_next_page(rows: &[Row]) -> usize {
    let mut kilobytes = 0;
    let has_room = |row: &&Row| {
        let had_room = kilobytes < KILOBYTES_IN_A_PAGE;
        kilobytes += row.item::<DatabaseItem>().map_or(0, |item| u64::from(item.kilobytes));
        had_room
    };
    rows.iter().take(ROWS_IN_A_PAGE).take_while(has_room).count()
}

/// A join can give one stored row several times, but not with different new values.
fn each_once(mut rows: Vec<Row>, assignments: Option<&Assignments>) -> Result<Vec<Row>> {
    let number = |row: &Row| match row.item::<DatabaseItem>()?.handle[..] {
        [Cell::Integer(number)] => Some(number),
        _ => None,
    };
    // Rows in the order of their numbers cannot repeat, and need no table of those seen.
    if rows.len() > 1 && rows.is_sorted_by(|a, b| number(a).zip(number(b)).is_some_and(|(a, b)| a < b)) {
        return Ok(rows);
    }
    let mut first_with = HashMap::default();
    let mut are_first = Vec::with_capacity(rows.len());
    for row in &rows {
        let first = row.item::<DatabaseItem>().map(|item| *first_with.entry(&item.handle).or_insert(row));
        let is_first = first.is_some_and(|first| std::ptr::eq(first, row));
        if let (Some(assignments), Some(first), false) = (assignments, first, is_first) {
            assignments.require_agreement(first, row)?;
        }
        are_first.push(is_first);
    }
    drop(first_with);
    let mut are_first = are_first.into_iter();
    rows.retain(|_| are_first.next() == Some(true));
    Ok(rows)
}
