//! A quick look at what things are called, for the planner's catalog.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use belay_intent::name_words;

use crate::bundles::marks_a_repository;
use crate::{Spot, Tree, os, split_extension};

/// Past this many names, the deepest are not looked at. They can still be reached by their path.
const NAMES_SURVEYED: usize = 500_000;

/// Hidden things are left alone unless a plan names them.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

/// A folder's device, inode and time of last change, which moves whenever a name in it does.
type Stamp = (u64, u64, i64);

/// The folders of the latest survey, so that the next reads only those that have changed.
static LISTINGS: LazyLock<Mutex<HashMap<Stamp, Arc<Listing>>>> = LazyLock::new(Mutex::default);

/// What one folder holds.
pub struct Listing {
    /// Each name, and whether it is a folder's.
    names: Vec<(String, bool)>,
    /// The different words in its files' names.
    pub words: Vec<String>,
    is_a_repository: bool,
}

/// The files and folders that were wanted, nearest first, with whether each is a folder; and all that was looked at.
pub struct Survey {
    pub found: Vec<(Spot, bool)>,
    pub listings: Vec<Arc<Listing>>,
}

impl Tree {
    pub fn survey(&self, mut wanted: impl FnMut(&str, bool) -> bool) -> Survey {
        let (mut found, mut listings, mut seen, mut waiting) =
            (Vec::new(), Vec::new(), 0, VecDeque::from(self.places()));
        let (mut known, mut kept) = (LISTINGS.lock().unwrap_or_else(PoisonError::into_inner), HashMap::new());
        while let Some(folder) = waiting.pop_front().filter(|_| seen < NAMES_SURVEYED) {
            let Ok(handle) = self.folders.handle(&folder) else { continue };
            let stamp = os::settled_stamp(&handle.dir).filter(|_| !handle.volume.is_foreign);
            let Some(listing) = stamp.and_then(|it| known.get(&it).cloned()).or_else(|| Listing::of(&handle.dir))
            else {
                continue;
            };
            kept.extend(stamp.map(|stamp| (stamp, listing.clone())));
            seen += listing.names.len();
            if folder.parent().is_some() && listing.is_a_repository {
                continue;
            }
            for (name, is_folder) in &listing.names {
                if *is_folder && self.folders.is_off_limits(&folder.join(name)) {
                    continue;
                }
                found.extend(wanted(name, *is_folder).then(|| (folder.join(name), *is_folder)));
                waiting.extend((*is_folder && !is_hidden(name)).then(|| folder.join(name)));
            }
            listings.push(listing);
        }
        *known = kept;
        Survey { found, listings }
    }
}

impl Listing {
    fn of(dir: &cap_std::fs::Dir) -> Option<Arc<Self>> {
        let named = |entry: cap_std::fs::DirEntry| {
            Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?.is_dir()))
        };
        let mut names: Vec<_> = dir.entries().ok()?.flatten().filter_map(named).collect();
        names.sort_unstable();
        let stems = names.iter().filter(|(_, is_folder)| !is_folder).map(|(name, _)| split_extension(name).0);
        let runs: BTreeSet<_> =
            stems.flat_map(|stem| stem.split(|it: char| !it.is_alphabetic())).filter(|run| run.len() > 2).collect();
        let words = runs.into_iter().flat_map(name_words).flat_map(pairs_if_chinese).collect();
        Some(Arc::new(Self { is_a_repository: names.iter().any(|(name, _)| marks_a_repository(name)), names, words }))
    }
}

/// Chinese has no spaces, so each pair of characters counts as a word.
fn pairs_if_chinese(word: String) -> Vec<String> {
    let letters: Vec<_> = word.chars().filter(|it| it.len_utf8() > 2).collect();
    if letters.len() > 2 { letters.windows(2).map(String::from_iter).collect() } else { vec![word] }
}
