//! Many rows of one table as one effect, where no row's change depends on another's. They stay packed as the journal
//! stores them, and only a few pages at a time are unpacked.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::sync_channel;

use belay_executor::{Description, Effect, Impact, Occasion, Outlook, Part, Phase, Result, World};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::batch::{self, Portion, Replayed};
use super::effect::{Change, Image, RowChange, TableEffect, describe_rows, impact_of_rows};
use super::engine::Act;
use super::item::item_key;
use crate::cell::{Cell, picked};

#[derive(Clone, Serialize, Deserialize)]
pub struct Page {
    database: Arc<str>,
    table: Arc<str>,
    columns: Arc<[String]>,
    key: Vec<usize>,
    /// The columns that were first updated. With none, the rows were first deleted.
    updated: Vec<usize>,
    /// It takes that first change back.
    is_inverse: bool,
    /// As in [`RowChange`].
    is_fresh: bool,
    count: usize,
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
        let (count, rows, RowChange { columns, key, .. }) = (packed.len(), to_raw_value(&packed)?.into(), first);
        Ok(Some(Self { database, table, columns, key, updated, is_inverse: false, is_fresh: true, count, rows }))
    }

    fn unpacked(&self) -> Result<impl Iterator<Item = (RowChange, Option<String>)>> {
        let unpack = |(old, cells, item): Packed| {
            let mut new = (!self.updated.is_empty()).then(|| old.clone());
            for (position, cell) in self.updated.iter().zip(cells) {
                if let Some(place) = new.as_mut().and_then(|new| new.cells.get_mut(*position)) {
                    *place = cell;
                }
            }
            let (before, after) = if self.is_inverse { (new, Some(old)) } else { (Some(old), new) };
            let (columns, key, is_fresh) = (self.columns.clone(), self.key.clone(), self.is_fresh);
            let row =
                RowChange { columns, key, before, after, is_fresh, is_consequence: false, despite_triggers: None };
            (row, item.filter(|_| is_fresh))
        };
        Ok(serde_json::from_str::<Vec<Packed>>(self.rows.get())?.into_iter().map(unpack))
    }

    fn effect(&self, row: RowChange) -> TableEffect {
        TableEffect {
            database: self.database.clone(),
            table: self.table.clone(),
            change: Change::Row(row),
            is_lasting: false,
            step: 0,
        }
    }

    fn path(&self) -> String {
        format!("{}.{}", self.database, self.table)
    }

    fn act(&self) -> Act {
        match (self.updated.is_empty(), self.is_inverse) {
            (false, _) => Act::Update,
            (true, false) => Act::Delete,
            (true, true) => Act::Insert,
        }
    }
}

impl Effect for Page {
    const DOMAIN: &'static str = "page";

    fn describe(&self) -> Option<Description> {
        let path = self.path();
        Some(Description { summary: path.clone(), ..describe_rows(self.act(), "row", self.count, &path) })
    }

    fn inverse(&self) -> Option<Self> {
        Some(Self { is_inverse: !self.is_inverse, is_fresh: false, ..self.clone() })
    }

    fn lines(&self) -> usize {
        self.count
    }

    fn parts(&self) -> Result<Vec<Part>> {
        let path = self.path();
        let part =
            |(row, name): (_, Option<String>)| Part::new(self.effect(row), name.map(|name| item_key(&path, &name)));
        Ok(self.unpacked()?.map(part).collect())
    }

    fn impact(&self) -> Impact {
        let is_changed = |at: &usize| self.act() == Act::Delete || self.updated.contains(at);
        let changed = (0..self.columns.len()).filter(is_changed).map(|at| &self.columns[at]);
        Impact {
            places: vec![self.database.to_string()],
            ..impact_of_rows(self.act(), self.count, &self.path(), changed)
        }
    }

    fn unit(&self) -> Option<&str> {
        Some(&self.database)
    }

    fn rehearse(effects: &[&Self], occasion: Occasion, world: &World) -> Result<Vec<Outlook<Self>>> {
        batch::rehearse(effects, occasion, world)
    }

    fn apply(effects: &[&Self], world: &World, tick: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        batch::apply(effects, world, tick)
    }

    fn probe(effects: &[&Self], world: &World) -> Result<Vec<Phase>> {
        batch::probe(effects, world)
    }
}

impl Replayed for Page {
    /// Another thread unpacks the next page while the database works on this one.
    fn in_portions(pages: &[&Self], each: Portion) -> Result<()> {
        let unpack = |page: &&Self| Ok(page.unpacked()?.map(|(row, _)| page.effect(row)).collect());
        std::thread::scope(|scope| {
            let (sender, unpacked) = sync_channel::<Result<Vec<_>>>(1);
            scope.spawn(move || pages.iter().map(unpack).all(|effects| sender.send(effects).is_ok()));
            unpacked.into_iter().try_for_each(|effects| each(&effects?.iter().collect::<Vec<_>>()))
        })
    }
}
