//! The names of one file stay one file when they cross to another volume together.

use std::collections::BTreeMap;

use belay_executor::Result;
use belay_message::message;

use super::Draft;
use crate::{FileEffect, Location};

#[derive(Default)]
pub struct HardLinks {
    /// The effects from the first such move on. They wait here, because each move has to learn of the next.
    waiting: Vec<(FileEffect, Option<String>)>,
    /// By device and inode.
    files: BTreeMap<(u64, u64), Crossing>,
}

struct Crossing {
    first_name: Location,
    names_left: u64,
    /// The index in `waiting` of the move of its latest name.
    latest: usize,
}

impl Draft<'_, '_> {
    pub(super) fn tie_hard_link(&mut self, effect: &mut FileEffect) -> Result<()> {
        let FileEffect::Move { from, to, state, ties, .. } = effect else { return Ok(()) };
        let Some((inode, _)) = state.stamp.filter(|_| state.has_hard_links()) else { return Ok(()) };
        if !self.tree.crosses_volumes(from, to)? {
            return Ok(());
        }
        let HardLinks { waiting, files } = &mut self.hard_links;
        let first = Crossing { first_name: from.clone(), names_left: state.names, latest: waiting.len() };
        let crossing = files.entry((self.tree.volume(from)?.device, inode)).or_insert(first);
        if let Some((FileEffect::Move { to: ahead, ties: earlier_ties, .. }, _)) = waiting.get_mut(crossing.latest) {
            earlier_ties.get_or_insert_default().link_behind = Some(from.clone());
            ties.get_or_insert_default().link_ahead = Some(ahead.clone());
        }
        crossing.latest = waiting.len();
        crossing.names_left = crossing.names_left.saturating_sub(1);
        Ok(())
    }

    pub(super) fn hand_over(&mut self, effect: FileEffect, item: Option<String>) -> Result<()> {
        if self.hard_links.files.is_empty() {
            return self.previewing.propose(effect, item);
        }
        self.hard_links.waiting.push((effect, item));
        Ok(())
    }

    pub(super) fn hand_over_hard_links(&mut self) -> Result<()> {
        let HardLinks { waiting, files } = std::mem::take(&mut self.hard_links);
        for Crossing { first_name, .. } in files.into_values().filter(|crossing| crossing.names_left > 0) {
            self.remark(message!("disk-hard-links-stay", path = first_name));
        }
        waiting.into_iter().try_for_each(|(effect, item)| self.previewing.propose(effect, item))
    }
}
