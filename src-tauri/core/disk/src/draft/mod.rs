//! What skills use to propose file effects. Each proposal is played on the tree at once, so later steps see it.

mod content;
mod relocate;

use std::collections::HashMap;
use std::ffi::OsStr;

use belay_executor::{Occasion, Previewing, Result, Stage};
use belay_intent::Cause;

pub use content::Stamped;
pub use relocate::Relocation;

use crate::effect::Purpose;
use crate::{Entry, FileEffect, Kind, Spot, Tree};

pub struct Draft<'a, 'b> {
    pub tree: Tree,
    pub previewing: &'a mut Previewing<'b>,
    slots_used: usize,
    /// The last number tried after each taken name, so that many files of one name take linear time.
    numbers: HashMap<Spot, usize>,
    proposed: usize,
}

/// What one step's draft leaves for the next.
struct Carried(Tree, usize);

impl<'a, 'b> Draft<'a, 'b> {
    pub fn during<T>(previewing: &'a mut Previewing<'b>, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Carried(tree, slots_used) =
            previewing.take_shared().unwrap_or_else(|| Carried(Tree::new(previewing.world), 0));
        let mut draft = Self { tree, previewing, slots_used, numbers: HashMap::new(), proposed: 0 };
        let outcome = work(&mut draft);
        draft.previewing.share(Carried(draft.tree, draft.slots_used));
        outcome
    }

    /// Makes `folder` and any missing folder above it.
    pub fn ensure_folder(&mut self, folder: &Spot) -> Result<()> {
        self.make_folder(folder, None)
    }

    /// The step's effects on `item`, or with none all of them, happen only while `file` is as it is now.
    pub fn rely_on(&mut self, file: &Entry, item: Option<&str>) -> Result<()> {
        self.propose(FileEffect::Keep { at: file.spot.clone(), state: file.state.clone() }, item)
    }

    /// A folder goes item by item, so that the preview shows all that it holds.
    pub fn trash(&mut self, top: &Entry, note: Option<String>, item: &str) -> Result<()> {
        let everything = self.tree.everything_in(top)?;
        let slot_volume = self.tree.volume(&Spot::kept(self.previewing.task, 0))?;
        if !self.can_take_all(
            &everything,
            |tree, entry| Ok(tree.volume(&entry.spot)?.device != slot_volume.device),
            false,
        )? {
            return Ok(());
        }
        for Entry { spot, state, .. } in everything.into_iter().rev() {
            let effect = match state.kind {
                Kind::Folder => FileEffect::RemoveFolder { at: spot, mode: Some(state.mode) },
                _ => {
                    FileEffect::Move { from: spot, to: self.slot(), state, purpose: Purpose::Trash, note: note.clone() }
                }
            };
            self.propose(effect, Some(item))?;
        }
        Ok(())
    }

    /// Returns the copy, unless it had to be left out.
    pub fn copy(&mut self, top: &Entry, folder: &Spot, name: &OsStr, item: &str) -> Result<Option<Entry>> {
        if folder.is_within(&top.spot) {
            return Err(Cause::Impossible.because(format!("{} cannot be copied into itself.", top.spot)).into());
        }
        let (everything, is_foreign) = (self.tree.everything_in(top)?, self.tree.volume(folder)?.is_foreign);
        if !self.can_take_all(&everything, |_, _| Ok(true), is_foreign)? {
            return Ok(None);
        }
        self.ensure_folder(folder)?;
        let (to, note) = self.free_name(folder, name)?;
        self.mirror(&everything, (to.clone(), note), |draft, entry, to, note| {
            let (from, state, slot) = (entry.spot.clone(), entry.state.clone(), draft.slot());
            draft.propose(FileEffect::Copy { from, to, state, slot, note }, Some(item))
        })?;
        self.tree.entry(&to)
    }

    /// Builds the folders of `everything` again at `top`, and hands each file and its new spot to `bring`.
    fn mirror(
        &mut self,
        everything: &[Entry],
        top: (Spot, Option<String>),
        mut bring: impl FnMut(&mut Self, &Entry, Spot, Option<String>) -> Result<()>,
    ) -> Result<()> {
        let mut mirrored: HashMap<Spot, Spot> = HashMap::new();
        for entry in everything {
            let (to, note) = match entry.spot.parent().and_then(|parent| mirrored.get(&parent)) {
                Some(folder) => self.free_name(folder, entry.spot.name())?,
                None => top.clone(),
            };
            if entry.is_folder() {
                self.make_folder(&to, Some(entry.state.mode | 0o700))?;
                mirrored.insert(entry.spot.clone(), to);
            } else {
                bring(self, entry, to, note)?;
            }
        }
        Ok(())
    }

    /// Says so if something among these cannot be taken safely. `is_read` tells whether its bytes have to be copied.
    fn can_take_all(
        &mut self,
        entries: &[Entry],
        is_read: impl Fn(&mut Tree, &Entry) -> Result<bool>,
        to_foreign_volume: bool,
    ) -> Result<bool> {
        if to_foreign_volume {
            self.previewing.assume("The destination may not keep permissions or exact dates; undo restores them");
        }
        for entry in entries {
            let problem = match entry.state.kind {
                Kind::Special => "is a device, pipe or socket",
                Kind::Link if to_foreign_volume => "is a link, which the destination cannot hold",
                Kind::File if !self.tree.is_local(entry) && is_read(&mut self.tree, entry)? => {
                    "is not downloaded to this computer"
                }
                _ => continue,
            };
            let top = entries.first().map_or(&entry.spot, |top| &top.spot);
            let inner = if *top == entry.spot { "it".to_owned() } else { entry.spot.to_string() };
            self.previewing.assume(format!("{top} is left alone: {inner} {problem}"));
            return Ok(false);
        }
        Ok(true)
    }

    fn make_folder(&mut self, folder: &Spot, mode: Option<u32>) -> Result<()> {
        match self.tree.entry(folder)? {
            Some(entry) if entry.is_folder() => return Ok(()),
            Some(_) => {
                let problem =
                    format!("{folder} is a file or a link, so it cannot be used as a folder. Choose another name.");
                return Err(Cause::Impossible.because(problem).into());
            }
            None => {}
        }
        folder.parent().map_or(Ok(()), |parent| self.ensure_folder(&parent))?;
        self.propose(FileEffect::MakeFolder { at: folder.clone(), mode }, None)
    }

    fn free_name(&mut self, folder: &Spot, wanted: &OsStr) -> Result<(Spot, Option<String>)> {
        self.name_unless(folder, wanted, |tree, spot| Ok(tree.node(spot)?.is_some()))
    }

    /// The nearest usable name to `wanted` that is not taken, and a note if that is not `wanted`.
    fn name_unless(
        &mut self,
        folder: &Spot,
        wanted: &OsStr,
        mut is_taken: impl FnMut(&mut Tree, &Spot) -> Result<bool>,
    ) -> Result<(Spot, Option<String>)> {
        let first = folder.join(self.tree.usable_in(folder, wanted, "")?);
        let mut spot = first.clone();
        while is_taken(&mut self.tree, &spot)? {
            let number = self.numbers.entry(first.clone()).and_modify(|number| *number += 1).or_insert(2);
            spot = folder.join(self.tree.usable_in(folder, wanted, &format!(" ({number})"))?);
        }
        let why = if spot == first { "Name not usable there" } else { "Name taken" };
        let note = (spot.name() != wanted).then(|| format!("{why}: saved as “{}”", spot.name().display()));
        Ok((spot, note))
    }

    fn slot(&mut self) -> Spot {
        self.slots_used += 1;
        Spot::kept(self.previewing.task, self.slots_used)
    }

    fn propose(&mut self, effect: FileEffect, item: Option<&str>) -> Result<()> {
        self.proposed += 1;
        self.previewing.watch.advance(Stage::Preparing, self.proposed, None)?;
        if let Some(obstacle) = self.tree.play(&effect, Occasion::Later)? {
            return Err(Cause::Impossible.because(format!("This cannot be done: {obstacle}")).into());
        }
        self.previewing.propose(effect, item.map(str::to_owned))
    }
}
