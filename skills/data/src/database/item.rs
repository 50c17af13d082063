//! What a row that a search has found stands for.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use belay_intent::Item;
use foldhash::quality::RandomState;

use super::engine::listed;
use super::structure::Stored;
use crate::cell::Cell;

static DIGESTS: LazyLock<RandomState> = LazyLock::new(RandomState::default);

#[derive(Debug)]
pub struct DatabaseItem {
    pub handle: Vec<Cell>,
    /// Of all its cells, which would take several times the memory.
    digest: u64,
}

impl DatabaseItem {
    pub fn of(Stored { handle, cells }: Stored) -> Self {
        Self { handle, digest: DIGESTS.hash_one(cells) }
    }

    /// Whether the row still holds what it did when it was found.
    pub fn is_still(&self, row: &Stored) -> bool {
        self.digest == DIGESTS.hash_one(&row.cells)
    }
}

impl Item for DatabaseItem {
    fn key(&self) -> String {
        item_key(&self.handle)
    }
}

pub fn item_key(handle: &[Cell]) -> String {
    listed(handle, Cell::to_string)
}
