//! What several steps' effects come to in all, by which reading alone tells whether they have been applied.
//!
//! A row that one step changes from A to B and the next from B to C has changed from A to C. B is never to be seen.

use std::collections::BTreeMap;

use belay_executor::Result;
use foldhash::HashMap;

use super::connection::Database;
use super::effect::{Change, RowChange, Side, TableEffect, by_step};
use super::standing::Standing;
use crate::cell::{Cell, condensed};

impl Database {
    /// Whether the database is as it is before all these steps, or after them all.
    pub(super) fn is_at_end_of(&mut self, effects: &[&TableEffect], side: Side) -> Result<bool> {
        let mut by_table = BTreeMap::<_, Vec<_>>::new();
        effects.iter().for_each(|&effect| by_table.entry(&*effect.table).or_default().push(effect));
        let mut net = Vec::new();
        for (table, own) in by_table {
            if !own.iter().all(|effect| self.has_structure_of(effect, side)) {
                return Ok(false);
            }
            let changes = net_changes(with_the_columns_of(&own, side));
            net.extend(changes.map(|row| TableEffect::new(&self.name, table, Change::Row(row))));
        }
        Ok(Standing::read(self, &net.iter().collect::<Vec<_>>())?.obstacle(side, false).is_none())
    }

    fn has_structure_of(&self, effect: &TableEffect, side: Side) -> bool {
        let (is_there, is_made) = match &effect.change {
            Change::Row(_) => return true,
            Change::Table { creates, .. } => (self.exactly(&effect.table).is_some(), *creates),
            Change::Column { adds, name, .. } => {
                (self.exactly(&effect.table).is_some_and(|relation| relation.column(name).is_some()), *adds)
            }
        };
        is_there == (is_made == (side == Side::After))
    }
}

/// One table's effects from the end on `side` up to its nearest change of structure. Beyond that, rows have other columns.
fn with_the_columns_of<'a, 'b>(effects: &'a [&'b TableEffect], side: Side) -> &'a [&'b TableEffect] {
    let mut runs = effects.split(|effect| !matches!(effect.change, Change::Row(_)));
    if side == Side::Before { runs.next() } else { runs.next_back() }.unwrap_or_default()
}

/// One change for each row that ends otherwise than it began.
fn net_changes(effects: &[&TableEffect]) -> impl Iterator<Item = RowChange> {
    let mut net: Vec<RowChange> = Vec::new();
    let mut ending_as: HashMap<Vec<Cell>, Vec<usize>> = HashMap::default();
    for step in by_step(effects) {
        let mut written = Vec::new();
        for change in row_changes(step) {
            let earlier = change.before.as_ref().and_then(|image| ending_as.get_mut(&condensed(&image.cells))?.pop());
            match earlier {
                Some(index) => extend(&mut net[index], change),
                None => net.push(change.clone()),
            }
            let index = earlier.unwrap_or(net.len() - 1);
            written.extend(change.after.as_ref().map(|image| (condensed(&image.cells), index)));
        }
        written.into_iter().for_each(|(cells, index)| ending_as.entry(cells).or_default().push(index));
    }
    let copies = net_copies(effects);
    for image in net.iter_mut().flat_map(|change| change.before.iter_mut().chain(&mut change.after)) {
        image.copies = copies.get(&condensed(&image.cells)).copied().unwrap_or_default();
    }
    net.iter_mut().for_each(match_unchanged_cells);
    net.into_iter().filter(|change| {
        change.before.as_ref().map(|image| &image.cells) != change.after.as_ref().map(|image| &image.cells)
    })
}

fn extend(earlier: &mut RowChange, later: &RowChange) {
    earlier.after.clone_from(&later.after);
    if later.key.is_empty() {
        earlier.key.clear();
    }
}

/// A BLOB that one step knew by its digest and another in full has not changed.
fn match_unchanged_cells(change: &mut RowChange) {
    let (Some(before), Some(after)) = (&change.before, &mut change.after) else { return };
    for (old, new) in before.cells.iter().zip(&mut after.cells) {
        if old != new && old.is_same_as(new) {
            new.clone_from(old);
        }
    }
}

/// For each row that the effects mention: how many are just like it before the first step, and after the last.
fn net_copies(effects: &[&TableEffect]) -> HashMap<Vec<Cell>, [usize; 2]> {
    let mut copies: HashMap<_, [usize; 2]> = HashMap::default();
    for change in row_changes(effects) {
        for (image, with_a_key) in [(&change.before, [1, 0]), (&change.after, [0, 1])] {
            let Some(image) = image else { continue };
            let own = if change.key.is_empty() { image.copies } else { with_a_key };
            copies.entry(condensed(&image.cells)).or_insert(own)[Side::After as usize] = own[Side::After as usize];
        }
    }
    copies
}

fn row_changes<'a>(effects: &[&'a TableEffect]) -> impl Iterator<Item = &'a RowChange> {
    effects.iter().filter_map(|effect| if let Change::Row(row) = &effect.change { Some(row) } else { None })
}
