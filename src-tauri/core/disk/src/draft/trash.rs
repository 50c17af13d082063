//! Taking files into the task's snapshot folder.

use belay_executor::Result;
use belay_message::Message;

use super::selection::{Selection, Taking};
use super::{Destination, Draft};
use crate::effect::MoveKind;
use crate::{Entry, Location};

impl Draft<'_, '_> {
    /// Trashes all of `together` or none, each with its note. A folder goes item by item, so that the preview shows
    /// all that it holds.
    pub fn trash(&mut self, together: &[(&Entry, Option<Message>)], item: &str) -> Result<()> {
        let snapshots = Location::kept(self.previewing.task, 0);
        let mut selections = Vec::new();
        for (top, _) in together {
            self.tree.folders.require_changeable(&top.location)?;
            let Some(selection) = self.select(top, Taking::MoveTo(&snapshots))? else { return Ok(()) };
            selections.push(selection);
        }
        let group = (together.len() > 1).then(|| self.next_number());
        for (Selection { mut entries, incomplete }, (_, note)) in selections.into_iter().zip(together) {
            entries.retain(|entry| !incomplete.contains(&entry.location));
            self.note_dates(&entries, item)?;
            for entry in entries.iter().rev() {
                if entry.is_folder() {
                    self.remove_folder(entry, None, item)?;
                } else {
                    let destination = Destination { to: self.slot(), purpose: MoveKind::Trash, note: note.clone() };
                    self.propose_move(entry, destination, group, item)?;
                }
            }
        }
        Ok(())
    }
}
