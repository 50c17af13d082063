//! What skills use to propose file effects. Each proposal is played on the tree at once, so later steps see it.

mod content;
mod copy;
mod followers;
mod hard_links;
mod relocate;
mod remarks;
mod selection;
mod trash;

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;

use belay_executor::{Occasion, Previewing, Result, Stage};
use belay_intent::Cause;

pub use content::Stamped;
pub use followers::Follower;
pub use relocate::Relocation;

use crate::effect::{Folder, Purpose, Ties};
use crate::{Entry, FileEffect, Kind, Spot, Tree, os};
use hard_links::HardLinks;
use remarks::Remarks;

pub struct Draft<'a, 'b> {
    pub tree: Tree,
    pub previewing: &'a mut Previewing<'b>,
    earlier: Earlier,
    /// The last number tried after each taken name, so that many files of one name take linear time.
    numbers: HashMap<Spot, usize>,
    proposed: usize,
    hard_links: HardLinks,
    remarks: Remarks,
}

/// What the steps so far have done, besides changing the tree.
#[derive(Default)]
struct Earlier {
    numbers_used: usize,
    /// What a copy or an archive lacks, so that a later step must not trash it.
    not_copied: HashSet<Spot>,
}

/// Where one move leads, and why.
struct Destination {
    to: Spot,
    purpose: Purpose,
    note: Option<String>,
}

/// What one step's draft leaves for the next.
struct Carried(Tree, Earlier);

impl<'a, 'b> Draft<'a, 'b> {
    pub fn during<T>(previewing: &'a mut Previewing<'b>, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let Carried(tree, earlier) =
            previewing.take_shared().unwrap_or_else(|| Carried(Tree::new(previewing.world), Earlier::default()));
        let mut draft = Self {
            tree,
            previewing,
            earlier,
            numbers: HashMap::new(),
            proposed: 0,
            hard_links: HardLinks::default(),
            remarks: Remarks::default(),
        };
        let outcome = work(&mut draft).and_then(|value| {
            draft.hand_over_hard_links()?;
            draft.finish_remarks()?;
            Ok(value)
        });
        draft.previewing.share(Carried(draft.tree, draft.earlier));
        outcome
    }

    /// Makes `folder` and any missing folder above it.
    pub fn ensure_folder(&mut self, folder: &Spot) -> Result<()> {
        self.make_folder(Folder::plain(folder.clone()))
    }

    /// The step's effects on `item`, or with none all of them, happen only while `file` is as it is now.
    pub fn rely_on(&mut self, file: &Entry, item: Option<&str>) -> Result<()> {
        self.propose(FileEffect::Keep { at: file.spot.clone(), state: file.state.clone() }, item)
    }

    /// Builds the folders of `entries` again at `top`, hands each file and its new spot to `bring`, and dates the
    /// folders. `shape` gives each new folder its attributes. Returns where each folder was built.
    fn rebuild(
        &mut self,
        entries: &[Entry],
        top: (Spot, Option<String>),
        shape: impl Fn(&Entry, &mut Folder),
        mut bring: impl FnMut(&mut Self, &Entry, Spot, Option<String>) -> Result<()>,
        item: &str,
    ) -> Result<HashMap<Spot, Spot>> {
        let mut rebuilt: HashMap<Spot, Spot> = HashMap::new();
        let mut dates = Vec::new();
        for entry in entries {
            let (to, note) = match entry.spot.parent().and_then(|parent| rebuilt.get(&parent)) {
                Some(folder) => self.free_name(folder, entry.spot.name())?,
                None => top.clone(),
            };
            if entry.is_folder() {
                let mut folder =
                    Folder { attributes: self.tree.attributes(&entry.spot, None)?, ..Folder::plain(to.clone()) };
                shape(entry, &mut folder);
                self.make_folder(folder)?;
                dates
                    .extend(entry.folder_date().map(|modified_ns| FileEffect::SetDate { at: to.clone(), modified_ns }));
                rebuilt.insert(entry.spot.clone(), to);
            } else {
                bring(self, entry, to, note)?;
            }
        }
        dates.into_iter().rev().try_for_each(|date| self.propose(date, Some(item)))?;
        Ok(rebuilt)
    }

    fn note_dates(&mut self, entries: &[Entry], item: &str) -> Result<()> {
        for entry in entries {
            if let Some(modified_ns) = entry.folder_date() {
                self.propose(FileEffect::NoteDate { at: entry.spot.clone(), modified_ns }, Some(item))?;
            }
        }
        Ok(())
    }

    fn remove_folder(&mut self, folder: &Entry, counterpart: Option<Spot>, item: &str) -> Result<()> {
        self.warn_of_lost_owner(folder)?;
        let attributes = self.tree.attributes(&folder.spot, None)?;
        let folder = Folder { attributes, counterpart, ..Folder::plain(folder.spot.clone()) };
        self.propose(FileEffect::RemoveFolder(folder), Some(item))
    }

    /// One move. `group` is shared by files that belong together.
    fn propose_move(
        &mut self,
        entry: &Entry,
        destination: Destination,
        group: Option<usize>,
        item: &str,
    ) -> Result<()> {
        let Destination { to, purpose, note } = destination;
        let from = entry.spot.clone();
        let mut state = entry.state.clone();
        if self.tree.crosses_volumes(&from, &to)? {
            self.warn_of_lost_owner(entry)?;
            if state.kind == Kind::File && !self.tree.holds_attributes(&to)? {
                self.previewing.assume(
                    "The destination may not keep owners, permissions, attributes or exact dates; undo restores them",
                );
                state.attributes = self.tree.attributes(&from, None)?;
            }
        }
        let ties = group.map(|_| Box::new(Ties { group, ..Ties::default() }));
        self.propose(FileEffect::Move { from, to, state, purpose, note, ties }, Some(item))
    }

    /// For something that Belay has to make anew, and could only give to its owner as the administrator.
    fn warn_of_lost_owner(&mut self, entry: &Entry) -> Result<()> {
        if !os::can_give_to(entry.state.owner) && !self.tree.volume(&entry.spot)?.is_foreign {
            self.remark(format!("{} will lose its owner or group, and undo cannot restore that", entry.spot));
        }
        Ok(())
    }

    fn make_folder(&mut self, folder: Folder) -> Result<()> {
        match self.tree.entry(&folder.at)? {
            Some(entry) if entry.is_folder() => return Ok(()),
            Some(Entry { spot, .. }) => {
                let problem =
                    format!("{spot} is a file or a link, so it cannot be used as a folder. Choose another name.");
                return Err(Cause::Impossible.because(problem).into());
            }
            None => {}
        }
        folder.at.parent().map_or(Ok(()), |parent| self.ensure_folder(&parent))?;
        self.propose(FileEffect::MakeFolder(folder), None)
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

    /// No other in this task has it.
    fn next_number(&mut self) -> usize {
        self.earlier.numbers_used += 1;
        self.earlier.numbers_used
    }

    fn slot(&mut self) -> Spot {
        Spot::kept(self.previewing.task, self.next_number())
    }

    fn propose(&mut self, mut effect: FileEffect, item: Option<&str>) -> Result<()> {
        self.proposed += 1;
        self.previewing.watch.advance(Stage::Preparing, self.proposed, None)?;
        self.tie_hard_link(&mut effect)?;
        if let Some(obstacle) = self.tree.play(&effect, Occasion::Later)? {
            return Err(Cause::Impossible.because(format!("This cannot be done: {obstacle}")).into());
        }
        self.hand_over(effect, item.map(str::to_owned))
    }
}
