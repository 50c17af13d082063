//! Trying a step's writes in a transaction that is rolled back, to learn every row that they change.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use belay_executor::{Error, Limits, Result, hand_over};
use belay_plan::Row;
use foldhash::HashSet;

use super::blobs::Needed;
use super::connection::Database;
use super::effect::TableEffect;
use super::engine::{Act, Traced, Writes};
use super::handle::Handle;
use super::item::DatabaseItem;
use super::page::{KILOBYTES_IN_A_PAGE, ROWS_IN_A_PAGE};
use super::recorder::Recorder;
use super::structure::{Relation, Stored};
use crate::cell::Cell;
use crate::emptying::require_survivors;

/// Adds the new cells for a row, given those that it stores now.
pub type NewCells<'a> = &'a (dyn Fn(&Row, &[Cell], &mut Vec<Cell>) -> Result<()> + Sync);

/// What a step asks of a table.
pub struct Request<'a> {
    pub table: &'a str,
    pub act: Act,
    /// Positions in a [`Stored`] row.
    pub columns: Vec<usize>,
    /// One for each write. Unless they are to be inserted, each stands for a stored row.
    pub rows: Vec<Row>,
    /// The number of the step that found them.
    pub found_at: usize,
    pub new_cells: NewCells<'a>,
}

/// Some of a request's writes.
#[derive(Default)]
struct Prepared {
    count: usize,
    handles: Vec<Handle>,
    cells: Vec<Cell>,
}

/// A page of rows whose writes changed nothing else.
struct Tried {
    relation: Arc<Relation>,
    before: Vec<Stored>,
    after: Vec<Option<Stored>>,
}

impl Request<'_> {
    /// A row that comes or goes is needed whole.
    fn needed(&self) -> Needed {
        if self.act == Act::Update { Needed::Only(self.columns.clone()) } else { Needed::All }
    }

    fn writes<'a>(&self, relation: &'a Relation, prepared: &'a Prepared) -> Writes<'a> {
        Writes {
            relation,
            act: self.act,
            columns: self.columns.clone(),
            count: prepared.count,
            handles: prepared.handles.iter().flat_map(Handle::values).collect(),
            cells: prepared.cells.iter().map(Cell::as_value).collect(),
            are_read_back: false,
        }
    }
}

impl Database {
    /// The pages of all the rows that change. `structure` first makes the table that they go into.
    pub(super) fn try_out(
        &mut self,
        mut request: Request,
        structure: &[&TableEffect],
        limits: Limits,
    ) -> Result<Vec<TableEffect>> {
        let mut recorder = Recorder::new(&self.name, request.act, request.columns.clone(), limits);
        let rows = std::mem::take(&mut request.rows);
        // A trial keeps in memory all that it rewrites, and holds a lock. So where it can, each page has its own.
        if self.draft.is_empty() && request.act != Act::Insert && !self.may_set_off_more(&request)? {
            self.require_survivors(&request, rows.len())?;
            recorder.pages_stand_alone = true;
            record_pages(rows, &mut recorder, |page| self.trying(|database| database.try_plainly(&request, page)))?;
            return recorder.into_effects();
        }
        self.trying(|database| {
            database.restructure(structure, true)?;
            let rows = database.as_they_are_now(&request, rows)?;
            database.require_survivors(&request, rows.len())?;
            if database.may_set_off_more(&request)? {
                return database.try_with_a_trace(&request, rows, &mut recorder);
            }
            // Undo looks for rows that point at new ones, which it had better do once than for each page.
            let relation = database.relation(request.table)?;
            let is_pointed_at = relation.children(&database.relations).any(|(_, link)| link.is_declared);
            recorder.pages_stand_alone = request.act != Act::Insert || !is_pointed_at;
            record_pages(rows, &mut recorder, |page| database.try_plainly(&request, page))
        })?;
        recorder.into_effects()
    }

    /// Whether a write could change another row, clash with another write, or leave its row where it is not found again.
    fn may_set_off_more(&mut self, request: &Request) -> Result<bool> {
        let relation = self.relation(request.table)?;
        let ties = self.ties(&relation)?;
        let stored: Vec<_> = relation.stored().collect();
        let points_at_itself = relation.links.iter().any(|link| link.is_declared && link.parent == relation.name);
        let is_bound_to_others = match request.act {
            Act::Delete => ties.is_pointed_at,
            Act::Update => ties.holds_any_of(request.columns.iter().map(|&at| &stored[at].name)),
            Act::Insert => points_at_itself || self.engine.sqlite().is_some() && !relation.has_rowids(),
        };
        Ok(is_bound_to_others || ties.has_triggers || relation.has_row_security)
    }

    /// What earlier steps delete counts too.
    fn require_survivors(&mut self, request: &Request, deleted: usize) -> Result<()> {
        if request.act != Act::Delete {
            return Ok(());
        }
        let relation = self.relation(request.table)?;
        let up_to_one_more = format!("(SELECT 1 FROM {} LIMIT {}) some_rows", relation.sql, deleted + 1);
        let left = self.engine.count(&up_to_one_more, &[])?;
        let earlier = self.draft.deleted_from(&relation.name);
        Ok(require_survivors(earlier + deleted, earlier + left, &format!("{}.{}", self.name, relation.name))?)
    }

    /// Adds the writes for `rows`, and returns the stored rows that they name.
    fn prepare(&mut self, request: &Request, rows: &[Row], prepared: &mut Prepared) -> Result<Vec<Stored>> {
        let relation = self.relation(request.table)?;
        let named = if request.act == Act::Insert { &[] } else { rows };
        let found = self.read_unchanged(&relation, named, &request.needed())?;
        for (index, row) in rows.iter().enumerate() {
            (request.new_cells)(row, found.get(index).map_or(&[], |stored| &stored.cells), &mut prepared.cells)?;
        }
        prepared.count += rows.len();
        prepared.handles.extend(found.iter().map(|stored| stored.handle.clone()));
        Ok(found)
    }

    /// For writes that change only the rows that they name.
    fn try_plainly(&mut self, request: &Request, rows: &[Row]) -> Result<Tried> {
        let relation = self.relation(request.table)?;
        let mut prepared = Prepared::default();
        let before = self.prepare(request, rows, &mut prepared)?;
        let writes = Writes { are_read_back: true, ..request.writes(&relation, &prepared) };
        let needed = request.needed();
        let mut after = vec![None; rows.len()];
        self.engine.write(&[writes], &mut |_, row, found| after[row] = Some(relation.row(found, &needed)))?;
        Ok(Tried { relation, before, after })
    }

    fn try_with_a_trace(&mut self, request: &Request, rows: Vec<Row>, recorder: &mut Recorder) -> Result<()> {
        let relation: Arc<Relation> = self.relation(request.table)?;
        let mut prepared = Prepared::default();
        in_pages(rows).try_for_each(|page| self.prepare(request, &page, &mut prepared).map(drop))?;
        let named: HashSet<_> = prepared.handles.iter().collect();
        self.engine.trace(request.writes(&relation, &prepared), &self.relations, &mut |traced| {
            let is_named = traced.before.as_ref().map_or(request.act == Act::Insert, |row| named.contains(&row.handle));
            let is_asked = is_named && traced.relation.name == relation.name;
            recorder.add(traced, is_asked)
        })
    }
}

/// Another thread packs what one page's trial found, and frees its rows, while the next is tried.
fn record_pages(
    rows: Vec<Row>,
    recorder: &mut Recorder,
    mut try_page: impl FnMut(&[Row]) -> Result<Tried>,
) -> Result<()> {
    let try_each = |pages: &SyncSender<_>| {
        in_pages(rows).try_for_each(|page| pages.send((try_page(&page)?, page)).map_err(|_| Error::Cancelled))
    };
    hand_over(1, try_each, |(Tried { relation, before, after }, _)| {
        let mut before = before.into_iter();
        let traced = |after| Traced { relation: &relation, before: before.next(), after, fired_triggers: false };
        after.into_iter().map(traced).try_for_each(|traced| recorder.add(traced, true))
    })
}

/// Each page's rows are freed once it is done with.
fn in_pages(rows: Vec<Row>) -> impl Iterator<Item = Vec<Row>> {
    let mut rows = rows.into_iter();
    std::iter::from_fn(move || {
        let mut kilobytes = 0;
        let has_room = |row: &&Row| {
            let had_room = kilobytes < KILOBYTES_IN_A_PAGE;
            kilobytes += row.item::<DatabaseItem>().map_or(0, |item| item.kilobytes as usize);
            had_room
        };
        let count = rows.as_slice().iter().take(ROWS_IN_A_PAGE).take_while(has_room).count();
        (count > 0).then(|| rows.by_ref().take(count).collect())
    })
}
