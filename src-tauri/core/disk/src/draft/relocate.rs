//! Moving and renaming many things as one mapping, so that chains and swaps come out right.

use std::ffi::OsString;

use belay_executor::Result;
use foldhash::HashSet;

use super::followers::{Follower, goes_with, spots_with};
use super::selection::{Selection, Taking, read_only};
use super::{Destination, Draft};
use crate::effect::{Folder, Purpose};
use crate::{Entry, Spot, Tree};

pub struct Relocation {
    pub entry: Entry,
    pub folder: Spot,
    pub name: OsString,
    pub followers: Vec<Follower>,
    pub item: String,
}

impl Relocation {
    /// The leading one, and then its followers.
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        std::iter::once(&self.entry).chain(self.followers.iter().map(|follower| &follower.entry))
    }
}

struct Route<'a> {
    entry: &'a Entry,
    item: &'a str,
    group: Option<usize>,
    to: Spot,
    note: Option<String>,
    /// Where it waits while another file leaves the name that it wants.
    parked_at: Option<Spot>,
}

impl Draft<'_, '_> {
    /// Returns, for each in the order given, where it ends up and then where its followers do.
    pub fn relocate(&mut self, relocations: &[Relocation]) -> Result<Vec<Vec<Spot>>> {
        let mut ends = Vec::new();
        let mut moving = Vec::new();
        let mut leaving = HashSet::default();
        for (index, relocation) in relocations.iter().enumerate() {
            ends.push(relocation.entries().map(|entry| entry.spot.clone()).collect::<Vec<_>>());
            if self.will_move(relocation)? {
                self.ensure_folder(&relocation.folder)?;
                moving.push((index, relocation));
                for entry in relocation.entries() {
                    leaving.insert(identity(&mut self.tree, &entry.spot)?);
                }
            }
        }

        let (mut claimed, mut routes) = (HashSet::default(), Vec::new());
        for (index, relocation) in moving {
            let Relocation { folder, name, followers, item, .. } = relocation;
            let (to, note) = self.name_unless(folder, name, |tree, leader| {
                for spot in spots_with(leader, followers, tree)? {
                    let identity = identity(tree, &spot)?;
                    if claimed.contains(&identity) || !leaving.contains(&identity) && tree.node(&spot)?.is_some() {
                        return Ok(true);
                    }
                }
                Ok(false)
            })?;
            ends[index] = spots_with(&to, followers, &mut self.tree)?;
            let group = (!followers.is_empty()).then(|| self.next_number());
            let notes = std::iter::once(note).chain(std::iter::repeat_with(|| Some(goes_with(&relocation.entry))));
            for ((entry, to), note) in relocation.entries().zip(&ends[index]).zip(notes) {
                claimed.insert(identity(&mut self.tree, to)?);
                if *to != entry.spot {
                    let parked_at = self.tree.node(to)?.is_some().then(|| self.parking_spot(entry)).transpose()?;
                    routes.push(Route { entry, item, group, to: to.clone(), note, parked_at });
                }
            }
        }

        for Route { entry, item, group, to, note, parked_at } in &routes {
            let destination = match parked_at.clone() {
                Some(spot) => Destination { to: spot, purpose: Purpose::Park { bound_for: to.clone() }, note: None },
                None => Destination { to: to.clone(), purpose: Purpose::Move, note: note.clone() },
            };
            self.step(entry, destination, *group, item)?;
        }
        for Route { entry, item, group, to, note, parked_at } in routes {
            if let Some(spot) = parked_at {
                let purpose = Purpose::Unpark { came_from: entry.spot.clone() };
                self.step(&Entry { spot, ..entry.clone() }, Destination { to, purpose, note }, group, item)?;
            }
        }
        Ok(ends)
    }

    fn will_move(&mut self, relocation: &Relocation) -> Result<bool> {
        let Relocation { entry, folder, name, followers, .. } = relocation;
        let changes_folder = entry.spot.parent().as_ref() != Some(folder);
        if !changes_folder && entry.spot.name() == name {
            let spots = spots_with(&entry.spot, followers, &mut self.tree)?;
            if relocation.entries().map(|entry| &entry.spot).eq(&spots) {
                return Ok(false);
            }
        }
        for entry in relocation.entries() {
            self.tree.folders.require_changeable(&entry.spot)?;
            self.tree.recall(entry)?;
            if let Some(why) = self.why_it_cannot_go(entry, folder)? {
                self.leave_out(why);
                return Ok(false);
            }
            if self.tree.crosses_volumes(&entry.spot, folder)? && self.select(entry, Taking::MoveTo(folder))?.is_none()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn why_it_cannot_go(&mut self, entry: &Entry, folder: &Spot) -> Result<Option<String>> {
        if let Some(why) = self.why_it_stays(entry)? {
            return Ok(Some(why));
        }
        if self.tree.node(folder)?.is_some_and(|target| target.is_read_only) {
            return Ok(Some(read_only(folder)));
        }
        // A folder records its parent, so it must itself be written to get another.
        let gets_new_parent = entry.is_folder() && entry.spot.parent().as_ref() != Some(folder);
        let is_stuck = gets_new_parent && self.tree.node(&entry.spot)?.is_some_and(|own| own.is_read_only);
        Ok(is_stuck.then(|| format!("{} is left alone: it is read-only", entry.spot)))
    }

    /// Not hidden, so that it can be found even without Belay.
    fn parking_spot(&mut self, entry: &Entry) -> Result<Spot> {
        let folder = entry.spot.parent().unwrap_or_else(|| entry.spot.clone());
        let number = self.next_number();
        let name = format!("belay-{}-{number} {}", self.previewing.task, entry.name());
        Ok(folder.join(self.tree.usable_in(&folder, name.as_ref(), "")?))
    }

    /// One rename, except that a folder crosses to another volume file by file.
    fn step(&mut self, entry: &Entry, destination: Destination, group: Option<usize>, item: &str) -> Result<()> {
        if !entry.is_folder() {
            return self.propose_move(entry, destination, group, item);
        }
        if !self.tree.crosses_volumes(&entry.spot, &destination.to)? {
            let mut folder = entry.clone();
            folder.state.files_inside = Some(self.tree.count_files(entry)?);
            return self.propose_move(&folder, destination, group, item);
        }
        let Some(Selection { entries, incomplete }) = self.select(entry, Taking::MoveTo(&destination.to))? else {
            return Ok(());
        };
        let goes_whole = |entry: &&Entry| entry.is_folder() && !incomplete.contains(&entry.spot);
        let emptied: Vec<_> = entries.iter().filter(goes_whole).cloned().collect();
        self.note_dates(&emptied, item)?;
        let shape = |original: &Entry, folder: &mut Folder| folder.counterpart = Some(original.spot.clone());
        let bring = |draft: &mut Self, file: &Entry, to, note| {
            draft.propose_move(file, Destination { to, purpose: Purpose::Move, note }, None, item)
        };
        let rebuilt = self.rebuild(&entries, (destination.to, destination.note), shape, bring, item)?;
        emptied.iter().rev().try_for_each(|folder| self.remove_folder(folder, rebuilt.get(&folder.spot).cloned(), item))
    }
}

/// Equal for two spots that the volume takes for one.
fn identity(tree: &mut Tree, spot: &Spot) -> Result<(Option<Spot>, OsString)> {
    let holder = spot.parent().map(|parent| tree.node(&parent)).transpose()?.flatten();
    Ok((spot.parent(), holder.map_or_else(|| spot.name().to_owned(), |holder| holder.key(spot.name()).into_owned())))
}
