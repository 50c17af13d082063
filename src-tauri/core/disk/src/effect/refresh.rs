//! A folder that goes is known only by its effect. So the effect is brought up to date before an undo or a redo.

use belay_executor::Result;

use super::{FileEffect, Folder};
use crate::{Entry, Location, Tree};

impl Tree {
    /// `effect` with the folder's present attributes or date, if they are not those that it records.
    pub(super) fn refreshed(&mut self, effect: &FileEffect) -> Result<Option<FileEffect>> {
        Ok(match effect {
            FileEffect::RemoveFolder(folder) => self.modelled_on(&folder.at, folder)?.map(FileEffect::RemoveFolder),
            FileEffect::MakeFolder(folder @ Folder { counterpart: Some(counterpart), .. }) => {
                self.modelled_on(counterpart, folder)?.map(FileEffect::MakeFolder)
            }
            FileEffect::NoteDate { at, modified_ns: noted } => {
                let present = self.entry(at)?.and_then(|folder| folder.folder_date());
                let changed = present.filter(|present| present != noted);
                changed.map(|modified_ns| FileEffect::NoteDate { at: at.clone(), modified_ns })
            }
            _ => None,
        })
    }

    fn modelled_on(&mut self, model: &Location, folder: &Folder) -> Result<Option<Folder>> {
        if !self.entry(model)?.as_ref().is_some_and(Entry::is_folder) {
            return Ok(None);
        }
        let attributes = self.attributes(model, folder.attributes.as_deref())?;
        let has_changed = attributes.is_some() && attributes != folder.attributes;
        Ok(has_changed.then(|| Folder { attributes, ..folder.clone() }))
    }
}
