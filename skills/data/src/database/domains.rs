//! What the executor asks of the two kinds of effect on a database: a single change, and a page of rows.

use std::sync::mpsc::sync_channel;

use belay_executor::{Description, Effect, Impact, Occasion, Part, Phase, Readiness, Result, Role, Verb, World};
use belay_message::{Message, message};

use super::batch::{self, Portion, Replayed};
use super::effect::{Change, RowChange, TableEffect, are_of_one_step, describe_rows, impact_of_rows};
use super::engine::{Act, listed};
use super::item::item_key;
use super::page::Page;

impl Effect for TableEffect {
    const DOMAIN: &'static str = "table";

    fn describe(&self) -> Option<Description> {
        let path = self.path();
        let plain = |kind, verb, noun, summary: String| Description {
            kind,
            verb,
            noun,
            count: 1,
            whereto: None,
            summary: Message::verbatim(summary),
            note: None,
            detail: None,
        };
        let remove = Verb("verb-table-remove");
        Some(match &self.change {
            Change::Row(row) => row.describe(&self.database, &self.table),
            Change::Column { adds: true, name, declared, fill, .. } => Description {
                whereto: Some(message!("table-added-to", table = path)),
                note: fill.shown().map(|fill| message!("column-filled-with", fill)),
                ..plain("table.add_column", Verb("verb-table-add"), "column", format!("{path}.{name} ({declared})"))
            },
            Change::Column { name, .. } => plain("table.remove_column", remove, "column", format!("{path}.{name}")),
            Change::Table { creates: true, columns } => {
                let columns = listed(columns, |(name, declared)| format!("{name} {declared}"));
                plain("table.create", Verb("verb-table-create"), "table", format!("{path} ({columns})"))
            }
            Change::Table { .. } => plain("table.remove", remove, "table", path),
        })
    }

    fn can_undo(&self) -> bool {
        !self.is_lasting && !matches!(self.change, Change::Row(RowChange { despite_triggers: Some(_), .. }))
    }

    fn lines(&self) -> usize {
        1
    }

    fn impact(&self) -> Impact {
        let places = vec![self.database.to_string()];
        match &self.change {
            Change::Row(row) => {
                let changed = row.changed().map(|at| &row.columns[at]);
                Impact { places, ..impact_of_rows(row.act(), 1, &self.path(), changed) }
            }
            Change::Column { adds: true, .. } | Change::Table { creates: true, .. } => {
                Impact { places, ..Impact::default() }
            }
            Change::Column { .. } | Change::Table { .. } => Impact { places, role: Role::Discard, ..Impact::default() },
        }
    }

    fn unit(&self) -> Option<&str> {
        Some(&self.database)
    }

    fn is_alike(&self, other: &Self) -> bool {
        let (Change::Row(a), Change::Row(b)) = (&self.change, &other.change) else { return false };
        (&self.database, &self.table, a.act(), a.is_consequence)
            == (&other.database, &other.table, b.act(), b.is_consequence)
            && a.changed().eq(b.changed())
    }

    fn inverse(&self) -> Option<Self> {
        let mut inverse = self.can_undo().then(|| self.clone())?;
        match &mut inverse.change {
            Change::Row(row) => {
                std::mem::swap(&mut row.before, &mut row.after);
                row.before.iter_mut().chain(&mut row.after).for_each(|image| image.copies.reverse());
                row.is_fresh = false;
            }
            Change::Column { adds: forward, .. } | Change::Table { creates: forward, .. } => *forward = !*forward,
        }
        Some(inverse)
    }

    fn rehearse(effects: &[&Self], occasion: Occasion, world: &World) -> Result<Vec<Readiness<Self>>> {
        batch::rehearse(effects, occasion, world)
    }

    fn apply(effects: &[&Self], world: &World, tick: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        batch::apply(effects, world, tick)
    }

    fn probe(effects: &[&Self], world: &World) -> Result<Vec<Phase>> {
        batch::probe(effects, world)
    }
}

impl Replayed for TableEffect {
    fn build_on_each_other(effects: &[&Self]) -> bool {
        !are_of_one_step(effects)
    }

    /// They may depend on each other, so all go at once.
    fn in_portions(effects: &[&Self], each: Portion) -> Result<()> {
        each(effects)
    }
}

impl Effect for Page {
    const DOMAIN: &'static str = "page";

    fn describe(&self) -> Option<Description> {
        let path = self.path();
        Some(Description { summary: Message::verbatim(&path), ..describe_rows(self.act(), "row", self.count, &path) })
    }

    fn inverse(&self) -> Option<Self> {
        Some(self.inverted())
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

    fn rehearse(effects: &[&Self], occasion: Occasion, world: &World) -> Result<Vec<Readiness<Self>>> {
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
