//! Copying files and folders.

use std::sync::Arc;

use belay_executor::Result;
use belay_intent::Cause;

use super::followers::{goes_with, spots_with};
use super::selection::Taking;
use super::{Draft, Relocation};
use crate::effect::Folder;
use crate::{Entry, FileEffect, Kind, Spot};

impl Draft<'_, '_> {
    /// Returns where the copy is, and then those of its followers. There are none if it had to be left out.
    pub fn copy(&mut self, wanted: &Relocation) -> Result<Vec<Spot>> {
        let Relocation { entry, folder, name, followers, item } = wanted;
        if folder.is_within(&entry.spot) {
            return Err(Cause::Impossible.because(format!("{} cannot be copied into itself.", entry.spot)).into());
        }
        let mut selections = Vec::new();
        for top in wanted.entries() {
            let Some(selection) = self.select(top, Taking::CopyTo(folder))? else {
                wanted.entries().for_each(|entry| self.protect_from_trash(entry));
                return Ok(Vec::new());
            };
            selections.push(selection);
        }
        self.ensure_folder(folder)?;
        let (to, note) = self.name_unless(folder, name, |tree, leader| {
            let spots = spots_with(leader, followers, tree)?;
            spots.iter().try_fold(false, |is_taken, spot| Ok(is_taken || tree.node(spot)?.is_some()))
        })?;
        if !self.tree.holds_attributes(&to)? {
            self.previewing.assume("The copies may not keep owners, permissions, attributes or exact dates");
        }
        let spots = spots_with(&to, followers, &mut self.tree)?;
        let notes = std::iter::once(note).chain(std::iter::repeat_with(|| Some(goes_with(entry))));
        for (selection, top) in selections.iter().zip(spots.iter().cloned().zip(notes)) {
            let bring = |draft: &mut Self, file: &Entry, to, note| draft.copy_file(file, to, note, item);
            self.rebuild(&selection.entries, top, open_to_its_owner, bring, item)?;
        }
        Ok(spots)
    }

    fn copy_file(&mut self, file: &Entry, to: Spot, note: Option<String>, item: &str) -> Result<()> {
        let mut state = file.state.clone();
        // Undo takes the copy away only if it has this hash, since an edit can keep both size and date.
        if state.kind == Kind::File && state.hash.is_none() {
            state.hash = Some(self.tree.hash(file, u64::MAX)?);
            self.tree.node(&file.spot)?.into_iter().for_each(|node| node.state.hash.clone_from(&state.hash));
        }
        let slot = self.slot();
        self.propose(FileEffect::Copy { from: file.spot.clone(), to, state, slot, note }, Some(item))
    }
}

/// The copy of a read-only folder could otherwise be neither filled nor undone.
fn open_to_its_owner(_: &Entry, folder: &mut Folder) {
    if let Some(attributes) = &mut folder.attributes {
        Arc::make_mut(attributes).mode |= 0o700;
    }
}
