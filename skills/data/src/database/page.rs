//! Many rows of one table as one effect, where no row's change depends on another's. They stay packed as the journal
//! stores them, and only a few pages at a time are unpacked.

use std::collections::BTreeSet;
use std::sync::Arc;

use belay_executor::Result;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::effect::{Change, Image, RowChange, TableEffect};
use super::engine::Act;
use crate::cell::{Cell, picked};

#[derive(Clone, Serialize, Deserialize)]
pub struct Page {
    pub(super) database: Arc<str>,
    table: Arc<str>,
    pub(super) columns: Arc<[String]>,
    key: Vec<usize>,
    /// The columns that were first updated. With none, the rows were first deleted.
    pub(super) updated: Vec<usize>,
    /// It takes that first change back.
    is_inverse: bool,
    /// As in [`RowChange`].
    is_fresh: bool,
    pub(super) count: usize,
    /// A list of [`Packed`].
    rows: Arc<RawValue>,
}

/// A row before its first change, its new cells in the updated columns, and its name.
type Packed = (Image, Vec<Cell>, Option<String>);

impl Page {
    /// `effects` all update rows of one table that have a key, or all delete such rows. `None` if there are none.
    pub fn of(effects: Vec<(TableEffect, Option<String>)>) -> Result<Option<Self>> {
        let Some((TableEffect { database, table, change: Change::Row(first), .. }, _)) = effects.first().cloned()
        else {
            return Ok(None);
        };
        let rows = effects.into_iter().filter_map(|(effect, item)| match effect.change {
            Change::Row(row) => Some((row, item)),
            _ => None,
        });
        let rows: Vec<_> = rows.collect();
        let updates = rows.iter().filter(|(row, _)| row.act() == Act::Update);
        let updated = Vec::from_iter(updates.flat_map(|(row, _)| row.changed()).collect::<BTreeSet<_>>());
        let pack = |(row, item): (RowChange, _)| {
            Some((row.before?, row.after.map(|after| picked(&after.cells, &updated)).unwrap_or_default(), item))
        };
        let packed: Vec<Packed> = rows.into_iter().filter_map(pack).collect();
        let count = packed.len();
        let rows = to_raw_value(&packed)?.into();
        let RowChange { columns, key, .. } = first;
        Ok(Some(Self { database, table, columns, key, updated, is_inverse: false, is_fresh: true, count, rows }))
    }

    pub(super) fn unpacked(&self) -> Result<impl Iterator<Item = (RowChange, Option<String>)>> {
        let unpack = |(old, cells, item): Packed| {
            let mut new = (!self.updated.is_empty()).then(|| old.clone());
            for (position, cell) in self.updated.iter().zip(cells) {
                if let Some(place) = new.as_mut().and_then(|new| new.cells.get_mut(*position)) {
                    *place = cell;
                }
            }
            let (before, after) = if self.is_inverse { (new, Some(old)) } else { (Some(old), new) };
            let columns = self.columns.clone();
            let key = self.key.clone();
            let is_fresh = self.is_fresh;
            let row =
                RowChange { columns, key, before, after, is_fresh, is_consequence: false, despite_triggers: None };
            (row, item.filter(|_| is_fresh))
        };
        Ok(serde_json::from_str::<Vec<Packed>>(self.rows.get())?.into_iter().map(unpack))
    }

    pub(super) fn effect(&self, row: RowChange) -> TableEffect {
        TableEffect {
            database: self.database.clone(),
            table: self.table.clone(),
            change: Change::Row(row),
            is_lasting: false,
            step: 0,
        }
    }

    pub(super) fn inverted(&self) -> Self {
        Self { is_inverse: !self.is_inverse, is_fresh: false, ..self.clone() }
    }

    pub(super) fn path(&self) -> String {
        format!("{}.{}", self.database, self.table)
    }

    pub(super) fn act(&self) -> Act {
        match (self.updated.is_empty(), self.is_inverse) {
            (false, _) => Act::Update,
            (true, false) => Act::Delete,
            (true, true) => Act::Insert,
        }
    }
}
