//! Going through a folder and all that is in it.

use std::collections::BTreeSet;

use belay_executor::Result;
use belay_message::message;
use belay_plan::Cause;
use foldhash::HashSet;

use super::{Entry, MAX_DEPTH, Tree};
use crate::Location;
use crate::bundles::{is_a_bundle, marks_a_repository};

/// A file, or a folder with all that is inside it.
#[derive(Default)]
pub struct Contents {
    /// Each folder comes before what it holds.
    pub entries: Vec<Entry>,
    /// The folders among them that could not be listed.
    pub unreadable: BTreeSet<Location>,
    /// The bundles and repositories among them.
    pub(crate) bundles: HashSet<Location>,
}

/// What a walk meets: a folder's whole listing, or the reason that it could not be listed.
pub struct Visit {
    pub folder: Entry,
    pub depth: usize,
    pub listing: Result<Vec<Entry>>,
}

impl Visit {
    pub fn is_a_bundle(&self) -> bool {
        let listing = self.listing.as_deref().unwrap_or_default();
        let holds = |name: &str| listing.binary_search_by(|entry| entry.location.name().cmp(name.as_ref())).is_ok();
        is_a_bundle(&self.folder.name(), holds)
    }

    pub fn is_a_repository(&self) -> bool {
        self.listing.iter().flatten().any(|entry| marks_a_repository(&entry.name()))
    }
}

impl Tree {
    /// Visits `start` and then, breadth first, the folders that `visit` returns.
    pub fn walk(&mut self, start: Entry, mut visit: impl FnMut(Visit) -> Result<Vec<Entry>>) -> Result<()> {
        let mut waiting = std::collections::VecDeque::from([(start, 0)]);
        while let Some((folder, depth)) = waiting.pop_front() {
            if depth > MAX_DEPTH {
                return Err(Cause::Limit.because(message!("disk-nested-too-deep", depth = MAX_DEPTH)).into());
            }
            let listing = self.list(&folder.location);
            waiting.extend(visit(Visit { folder, depth, listing })?.into_iter().map(|inner| (inner, depth + 1)));
        }
        Ok(())
    }

    pub fn contents(&mut self, top: &Entry) -> Result<Contents> {
        let mut contents = Contents { entries: vec![top.clone()], ..Contents::default() };
        if !top.is_folder() {
            return Ok(contents);
        }
        let limits = self.folders.world.limits;
        self.walk(top.clone(), |visit| {
            let is_whole = visit.is_a_bundle() || visit.is_a_repository();
            contents.bundles.extend(is_whole.then(|| visit.folder.location.clone()));
            let Ok(listing) = visit.listing else {
                contents.unreadable.insert(visit.folder.location);
                return Ok(Vec::new());
            };
            contents.entries.extend(listing.iter().cloned());
            limits.admit_rows(contents.entries.len())?;
            Ok(listing.into_iter().filter(Entry::is_folder).collect())
        })?;
        Ok(contents)
    }

    /// How many files can be seen in `folder`, at any depth.
    pub(crate) fn count_files(&mut self, folder: &Entry) -> Result<usize> {
        let mut count = 0;
        self.walk(folder.clone(), |visit| {
            let (folders, files): (Vec<_>, Vec<_>) =
                visit.listing.unwrap_or_default().into_iter().partition(Entry::is_folder);
            count += files.len();
            Ok(folders)
        })?;
        Ok(count)
    }
}
