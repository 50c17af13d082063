//! Finding again the rows that a search gave, which the steps since may have changed, moved or deleted.

use belay_executor::Result;
use foldhash::{HashMap, HashSet};

use super::blobs::Needed;
use super::connection::Database;
use super::effect::{Change, TableEffect, by_step};
use super::item::{DatabaseItem, digest_of};
use super::structure::{Relation, Stored};
use super::trial::changed_meanwhile;

impl Database {
    /// The row of each item as it is now, or `None` if a step after the one at `found_at` has deleted it.
    pub(super) fn locate(
        &mut self,
        relation: &Relation,
        items: &[&DatabaseItem],
        found_at: usize,
        needed: &Needed,
    ) -> Result<Vec<Option<Stored>>> {
        let width = items.first().map_or(0, |item| item.width);
        let is_since = |effect: &&TableEffect| effect.step > found_at && *effect.table == relation.name;
        let since: Vec<_> = self.draft.effects.iter().filter(is_since).collect();
        let expected = digests_after(&since, items, width);

        let mut rows = self.engine.by_handle(relation, items.iter().map(|item| &item.handle), needed)?;
        let mut moved: HashMap<u64, Vec<usize>> = HashMap::default();
        for (index, (row, digest)) in rows.iter_mut().zip(expected).enumerate() {
            row.take_if(|row| Some(digest_of(&row.cells, width)) != digest);
            if let (None, Some(digest)) = (row, digest) {
                moved.entry(digest).or_default().push(index);
            }
        }
        // A changed key moves a row, and PostgreSQL stores a row with no key elsewhere each time that it is written.
        if !moved.is_empty() && !self.draft.is_empty() {
            let taken: HashSet<_> = rows.iter().flatten().map(|row| row.handle.clone()).collect();
            self.engine.scan(relation, &mut |mut row| {
                let waiting = moved.get_mut(&digest_of(&row.cells, width)).filter(|_| !taken.contains(&row.handle));
                if let Some(index) = waiting.and_then(Vec::pop) {
                    relation.condense(&mut row.cells, needed);
                    rows[index] = Some(row);
                }
                Ok(())
            })?;
        }
        if moved.values().all(Vec::is_empty) { Ok(rows) } else { Err(changed_meanwhile(relation)) }
    }
}

/// The digest that each item's row has after these effects, or `None` if they delete it.
fn digests_after(effects: &[&TableEffect], items: &[&DatabaseItem], width: u16) -> Vec<Option<u64>> {
    let mut digests: Vec<_> = items.iter().map(|item| Some(item.digest)).collect();
    for step in by_step(effects) {
        let mut successors: HashMap<u64, Vec<Option<u64>>> = HashMap::default();
        for effect in step {
            if let Change::Row(row) = &effect.change
                && let Some(before) = &row.before
            {
                let after = row.after.as_ref().map(|after| digest_of(&after.cells, width));
                successors.entry(digest_of(&before.cells, width)).or_default().push(after);
            }
        }
        for digest in &mut digests {
            if let Some(successor) = digest.and_then(|own| successors.get_mut(&own)?.pop()) {
                *digest = successor;
            }
        }
    }
    digests
}
