//! How much of a file or folder can be taken. What cannot is named and left out.

use std::collections::HashSet;

use belay_executor::Result;

use super::Draft;
use crate::{Contents, Entry, Kind, Spot, os};

#[derive(Clone, Copy)]
pub enum Taking<'a> {
    /// It is copied into this folder.
    CopyTo(&'a Spot),
    /// It leaves its place item by item, for this folder.
    MoveTo(&'a Spot),
    Archive,
}

pub struct Selection {
    /// Each folder comes before what it holds.
    pub entries: Vec<Entry>,
    /// The folders that hold something which is left out.
    pub incomplete: HashSet<Spot>,
}

enum Problem {
    /// Only this item stays, or the bundle that it is in.
    OfItem(String),
    /// All that was to go with it stays too. The text follows its name.
    OfAll(&'static str),
}

impl Draft<'_, '_> {
    /// `top` and what is inside it, as far as they can be read into an archive.
    pub fn packable(&mut self, top: &Entry) -> Result<Vec<Entry>> {
        Ok(self.select(top, Taking::Archive)?.map(|selection| selection.entries).unwrap_or_default())
    }

    /// `None` if `top` itself is left out.
    pub(super) fn select(&mut self, top: &Entry, taking: Taking) -> Result<Option<Selection>> {
        let contents = self.tree.contents(top)?;
        let mut left_out = HashSet::new();
        for entry in &contents.entries {
            match self.problem(entry, &contents, taking)? {
                None => {}
                Some(Problem::OfAll(problem)) => {
                    let inner = if top.spot == entry.spot { "it".to_owned() } else { entry.spot.to_string() };
                    self.remark(format!("{} is left alone: {inner} {problem}", top.spot));
                    left_out.insert(top.spot.clone());
                    break;
                }
                Some(Problem::OfItem(why)) => {
                    self.leave_out(why);
                    let bundle = entry.spot.ancestors().filter(|folder| contents.bundles.contains(folder)).last();
                    bundle
                        .iter()
                        .for_each(|bundle| self.remark(format!("{bundle} only goes whole, so it is left out")));
                    left_out.insert(bundle.unwrap_or_else(|| entry.spot.clone()));
                }
            }
        }
        let mut entries = contents.entries;
        if !left_out.is_empty() {
            entries.retain(|entry| {
                !left_out.contains(&entry.spot) && !entry.spot.ancestors().any(|folder| left_out.contains(&folder))
            });
        }
        let incomplete = left_out.iter().flat_map(Spot::ancestors).collect();
        if !matches!(taking, Taking::MoveTo(_)) {
            self.earlier.not_copied.extend(left_out);
        }
        Ok((!entries.is_empty()).then_some(Selection { entries, incomplete }))
    }

    fn problem(&mut self, entry: &Entry, contents: &Contents, taking: Taking) -> Result<Option<Problem>> {
        let spot = &entry.spot;
        let unreadable = || Some(Problem::OfItem(format!("{spot} could not be read and is left out")));
        if contents.unreadable.contains(spot) {
            return Ok(unreadable());
        }
        let (is_copied, target) = match taking {
            Taking::CopyTo(folder) => (true, Some(folder)),
            Taking::Archive => (true, None),
            Taking::MoveTo(folder) => {
                if let Some(why) = self.why_it_stays(entry)? {
                    return Ok(Some(Problem::OfItem(why)));
                }
                if folder.is_kept() && self.was_not_copied(spot) {
                    return Ok(Some(Problem::OfItem(format!(
                        "{spot} is left alone: an earlier step could not copy it"
                    ))));
                }
                (self.tree.crosses_volumes(spot, folder)?, Some(folder))
            }
        };
        let is_for_foreign =
            target.map(|folder| self.tree.volume(folder)).transpose()?.is_some_and(|volume| volume.is_foreign);
        let problem = match entry.state.kind {
            Kind::Special => "is a device, pipe or socket",
            Kind::Link if is_for_foreign => "is a link, which the destination cannot hold",
            Kind::File if is_copied && !self.tree.is_local(entry) => "is not downloaded to this computer",
            Kind::File if is_copied => match self.tree.open(entry) {
                Err(_) => return Ok(unreadable()),
                // The program would go on writing to the original, which is deleted.
                Ok(file) if matches!(taking, Taking::MoveTo(_)) && os::is_locked(&file) => {
                    "is in use by another program"
                }
                Ok(_) => return Ok(None),
            },
            _ => return Ok(None),
        };
        Ok(Some(match taking {
            Taking::Archive => Problem::OfItem(format!("{spot} is left alone: it {problem}")),
            _ => Problem::OfAll(problem),
        }))
    }

    /// For a file whose content a step should have saved elsewhere, and could not.
    pub fn protect_from_trash(&mut self, file: &Entry) {
        self.earlier.not_copied.insert(file.spot.clone());
    }

    fn was_not_copied(&self, spot: &Spot) -> bool {
        let not_copied = &self.earlier.not_copied;
        !not_copied.is_empty()
            && (not_copied.contains(spot) || spot.ancestors().any(|above| not_copied.contains(&above)))
    }

    /// Why this user cannot take `entry` out of its folder, or put something else in its place.
    pub fn why_it_stays(&mut self, entry: &Entry) -> Result<Option<String>> {
        let Some(folder) = entry.spot.parent() else { return Ok(None) };
        Ok(match self.tree.node(&folder)? {
            Some(holder) if holder.is_read_only => Some(read_only(&folder)),
            Some(holder) if os::is_reserved_for_its_owner(&entry.state, &holder.state) => {
                Some(format!("{} is left alone: it belongs to another user", entry.spot))
            }
            _ => None,
        })
    }
}

pub fn read_only(folder: &Spot) -> String {
    format!("The folder {folder} is read-only, so nothing goes into it or out of it")
}
