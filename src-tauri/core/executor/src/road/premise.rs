//! The table rows that a step acted on. No effect holds all that chose them, so they are read again before effects run.

use std::collections::HashSet;
use std::fmt::Write;

use belay_intent::{Table, loosely};

/// The rows that one step gave.
#[derive(Clone, Default)]
pub struct Premise {
    pub step: u32,
    /// The hash of each row's key, and of its cells.
    rows: Vec<[u64; 2]>,
}

/// The rows that are not as they were.
pub struct Difference {
    /// The hashes of the keys of rows that went, came or changed.
    keys: HashSet<u64>,
    pub has_lost_rows: bool,
}

impl Premise {
    /// With `only`, the other cells do not count.
    pub fn of(step: usize, table: &Table, only: Option<&[String]>) -> Self {
        let is_counted = |name: &str| only.is_none_or(|names| names.iter().any(|own| loosely(own) == loosely(name)));
        let fields = &table.schema.fields;
        let counted: Vec<_> = (0..fields.len()).filter(|&at| is_counted(&fields[at].name)).collect();
        let mut text = String::new();
        let rows = table.rows.iter().map(|row| {
            text.clear();
            for &field in &counted {
                // Writing to a string cannot fail.
                let _ = write!(text, "{}\0", row.cell(field));
            }
            [row.item.as_ref().map_or(0, |item| hash(&item.key())), hash(&text)]
        });
        Self { step: step as u32, rows: rows.collect() }
    }

    pub fn from_bytes(step: u32, bytes: &[u8]) -> Self {
        let numbers: Vec<_> = bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
        Self { step, rows: numbers.as_chunks().0.to_vec() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.rows.iter().flatten().flat_map(|number| number.to_le_bytes()).collect()
    }

    pub fn difference(&self, now: &Self) -> Difference {
        let [before, after] = [self, now].map(|premise| premise.rows.iter().collect::<foldhash::HashSet<_>>());
        let keys = before.symmetric_difference(&after).map(|[key, _]| *key).collect();
        Difference { keys, has_lost_rows: !before.is_subset(&after) }
    }
}

impl Difference {
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn concerns(&self, item: &str) -> bool {
        self.keys.contains(&hash(item))
    }
}

/// It is stored, so it must never change.
fn hash(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}
