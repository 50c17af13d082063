//! Moving and renaming many things as one mapping, so that chains and swaps come out right.

use std::ffi::OsString;

use belay_executor::Result;
use foldhash::HashSet;

use super::Draft;
use crate::effect::Purpose;
use crate::{Entry, FileEffect, Spot, Tree};

pub struct Relocation {
    pub entry: Entry,
    pub folder: Spot,
    pub name: OsString,
    pub item: String,
}

struct Route<'a> {
    relocation: &'a Relocation,
    to: Spot,
    note: Option<String>,
    /// Where it waits while another file leaves the name that it wants.
    parked_at: Option<Spot>,
}

impl Draft<'_, '_> {
    /// Returns where each one ends up, in the order given.
    pub fn relocate(&mut self, relocations: &[Relocation]) -> Result<Vec<Entry>> {
        let mut ends: Vec<_> = relocations.iter().map(|relocation| relocation.entry.spot.clone()).collect();
        let mut moving = Vec::new();
        for (index, relocation) in relocations.iter().enumerate() {
            if self.will_move(relocation)? {
                self.ensure_folder(&relocation.folder)?;
                moving.push((index, relocation));
            }
        }
        let leaving = moving.iter().map(|(_, relocation)| identity(&mut self.tree, &relocation.entry.spot));
        let leaving: HashSet<_> = leaving.collect::<Result<_>>()?;

        let (mut claimed, mut routes) = (HashSet::default(), Vec::new());
        for (index, relocation) in moving {
            let (to, note) = self.name_unless(&relocation.folder, &relocation.name, |tree, spot| {
                let identity = identity(tree, spot)?;
                Ok(claimed.contains(&identity) || !leaving.contains(&identity) && tree.node(spot)?.is_some())
            })?;
            claimed.insert(identity(&mut self.tree, &to)?);
            ends[index] = to.clone();
            if to != relocation.entry.spot {
                let parked_at =
                    self.tree.node(&to)?.is_some().then(|| self.parking_spot(&relocation.entry)).transpose()?;
                routes.push(Route { relocation, to, note, parked_at });
            }
        }

        for Route { relocation: Relocation { entry, item, .. }, to, note, parked_at } in &routes {
            match parked_at {
                Some(parked_at) => self.step(entry, parked_at, Purpose::Park { bound_for: to.clone() }, None, item)?,
                None => self.step(entry, to, Purpose::Move, note.clone(), item)?,
            }
        }
        for Route { relocation: Relocation { entry, item, .. }, to, note, parked_at } in routes {
            if let Some(spot) = parked_at {
                let purpose = Purpose::Unpark { came_from: entry.spot.clone() };
                self.step(&Entry { spot, ..entry.clone() }, &to, purpose, note, item)?;
            }
        }
        ends.iter().filter_map(|spot| self.tree.entry(spot).transpose()).collect()
    }

    fn will_move(&mut self, Relocation { entry, folder, name, .. }: &Relocation) -> Result<bool> {
        if entry.spot.parent().as_ref() == Some(folder) && entry.spot.name() == name {
            return Ok(false);
        }
        self.tree.folders.require_changeable(&entry.spot)?;
        self.tree.recall(entry)?;
        let target = self.tree.volume(folder)?;
        if self.tree.volume(&entry.spot)?.device == target.device {
            return Ok(true);
        }
        let everything = self.tree.everything_in(entry)?;
        self.can_take_all(&everything, |_, _| Ok(true), target.is_foreign)
    }

    /// Not hidden, so that it can be found even without Belay.
    fn parking_spot(&mut self, entry: &Entry) -> Result<Spot> {
        let folder = entry.spot.parent().unwrap_or_else(|| entry.spot.clone());
        let number = self.slot();
        let name = format!("belay-{}-{} {}", self.previewing.task, number.name().display(), entry.name());
        Ok(folder.join(self.tree.usable_in(&folder, name.as_ref(), "")?))
    }

    /// One rename, except that a folder crosses to another volume file by file.
    fn step(&mut self, entry: &Entry, to: &Spot, purpose: Purpose, note: Option<String>, item: &str) -> Result<()> {
        let moved = |entry: &Entry, to, purpose, note| FileEffect::Move {
            from: entry.spot.clone(),
            to,
            state: entry.state.clone(),
            purpose,
            note,
        };
        if !entry.is_folder() {
            return self.propose(moved(entry, to.clone(), purpose, note), Some(item));
        }
        if self.tree.volume(&entry.spot)?.device == self.tree.volume(to)?.device {
            let mut folder = entry.clone();
            folder.state.files_inside = Some(self.tree.count_files(entry)?);
            return self.propose(moved(&folder, to.clone(), purpose, note), Some(item));
        }
        let everything = self.tree.everything_in(entry)?;
        self.mirror(&everything, (to.clone(), note), |draft, file, to, note| {
            draft.propose(moved(file, to, Purpose::Move, note), Some(item))
        })?;
        everything.into_iter().rev().filter(Entry::is_folder).try_for_each(|folder| {
            self.propose(FileEffect::RemoveFolder { at: folder.spot, mode: Some(folder.state.mode) }, Some(item))
        })
    }
}

/// Equal for two spots that the volume takes for one.
fn identity(tree: &mut Tree, spot: &Spot) -> Result<(Option<Spot>, OsString)> {
    let holder = spot.parent().map(|parent| tree.node(&parent)).transpose()?.flatten();
    Ok((spot.parent(), holder.map_or_else(|| spot.name().to_owned(), |holder| holder.key(spot.name()).into_owned())))
}
