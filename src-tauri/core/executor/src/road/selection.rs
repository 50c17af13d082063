//! Keeping to the rows that a person selected.

use std::collections::HashMap;

use belay_message::{Message, message};
use belay_plan::{Cause, Item, Refusal, Row, Table, Thing};

pub struct Selection {
    /// By key, whether a search has come upon it.
    is_found: HashMap<String, bool>,
}

impl Selection {
    /// `None` if nothing was selected.
    pub fn of(things: &[Thing]) -> Option<Self> {
        let is_found = things.iter().map(|thing| (thing.key(), false)).collect();
        (!things.is_empty()).then_some(Self { is_found })
    }

    /// A total has taken in rows that were not selected, so it is refused.
    pub fn narrow(&mut self, table: &mut Table) -> Result<(), Refusal> {
        if table.rows.iter().any(|row| row.item.is_none()) {
            return Err(Cause::Impossible.because(message!("selection-cannot-total")));
        }
        table.rows.retain(|row| key_of(row).is_some_and(|key| self.take(&key)));
        table.rows.iter_mut().for_each(Row::pick_out);
        Ok(())
    }

    pub fn notes(&self) -> impl Iterator<Item = Message> {
        let missing = self.is_found.values().filter(|is_found| !**is_found).count();
        let missing = (missing > 0).then(|| message!("selection-not-found", count = missing));
        std::iter::once(message!("selection-only", count = self.is_found.len())).chain(missing)
    }

    fn take(&mut self, key: &str) -> bool {
        self.is_found.get_mut(key).map(|is_found| *is_found = true).is_some()
    }
}

/// Files that belong together share an item's key, but each is a thing of its own.
pub fn key_of(row: &Row) -> Option<String> {
    let item = row.item.as_ref()?;
    Some(item.thing().map_or_else(|| item.key(), |thing| thing.key()))
}
