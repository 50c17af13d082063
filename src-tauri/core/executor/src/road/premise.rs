//! The table rows that a step acted on. No effect holds all that chose them, so they are read again before effects run.

use std::collections::HashSet;
use std::fmt::Write;

use belay_plan::{Table, loosely};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// The rows that one step gave.
#[derive(Clone, Default)]
pub struct Premise {
    pub step: u32,
    /// For each row, the hash of its key, and the hash of what it is and holds.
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
            let key = row.item.as_ref().map_or(0, |item| hash(&item.key()));
            let identity = row.item.as_ref().and_then(|item| item.fingerprint()).map_or(key, hash);
            [key, xxh3_64_with_seed(text.as_bytes(), identity)]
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
        let lost = self.keys_missing_from(now);
        let new = now.keys_missing_from(self);
        Difference { has_lost_rows: !lost.is_empty(), keys: lost.into_iter().chain(new).collect() }
    }

    fn keys_missing_from(&self, other: &Self) -> Vec<u64> {
        let known: foldhash::HashSet<_> = other.rows.iter().map(|[_, content]| content).collect();
        self.rows.iter().filter(|[_, content]| !known.contains(content)).map(|[key, _]| *key).collect()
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
    xxh3_64(text.as_bytes())
}
