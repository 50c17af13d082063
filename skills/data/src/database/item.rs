//! What a row that a search has found stands for.

use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock};

use belay_intent::Item;
use foldhash::quality::RandomState;

use super::engine::listed;
use super::structure::{Relation, Stored};
use crate::cell::Cell;

static DIGESTS: LazyLock<RandomState> = LazyLock::new(RandomState::default);

#[derive(Debug)]
pub struct DatabaseItem {
    /// Such as `shop.orders`.
    table: Arc<str>,
    pub handle: Vec<Cell>,
    /// Names the row where its handle does not last.
    content: Option<Box<str>>,
    /// Of all its cells, which would take several times the memory.
    digest: u64,
}

impl DatabaseItem {
    pub fn of(table: &Arc<str>, relation: &Relation, row: Stored) -> Self {
        let content = relation.has_passing_handles.then(|| row_name(relation, &row).into());
        Self { table: table.clone(), content, digest: DIGESTS.hash_one(row.cells), handle: row.handle }
    }

    /// Whether the row still holds what it did when it was found.
    pub fn is_still(&self, row: &Stored) -> bool {
        self.digest == DIGESTS.hash_one(&row.cells)
    }
}

impl Item for DatabaseItem {
    fn key(&self) -> String {
        match &self.content {
            Some(name) => item_key(&self.table, name),
            None => item_key(&self.table, &listed(&self.handle, Cell::to_string)),
        }
    }
}

/// `shop.orders/7`
pub fn item_key(table: &str, row: &str) -> String {
    [table, "/", row].concat()
}

/// What names a row within its table.
pub fn row_name(relation: &Relation, row: &Stored) -> String {
    if relation.has_passing_handles {
        blake3::hash(listed(&row.cells, Cell::to_string).as_bytes()).to_hex()[..16].to_owned()
    } else {
        listed(&row.handle, Cell::to_string)
    }
}
