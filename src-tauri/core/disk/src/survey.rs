//! A quick look at what things are called, for the planner's catalog.

use std::collections::VecDeque;

use crate::{Spot, Tree};

/// Past this many names, the deepest are not looked at. They can still be reached by their path.
const NAMES_SURVEYED: usize = 500_000;

/// Hidden things are left alone unless a plan names them.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

/// A folder that holds one of these is a repository, whose insides are left alone too.
pub fn marks_a_repository(name: &str) -> bool {
    matches!(name, ".git" | ".hg" | ".svn" | ".jj")
}

impl Tree {
    /// The files and folders whose name `wanted` accepts, nearest first, with whether each is a folder.
    pub fn survey(&self, mut wanted: impl FnMut(&str, bool) -> bool) -> Vec<(Spot, bool)> {
        let (mut found, mut seen, mut waiting) = (Vec::new(), 0, VecDeque::from(self.places()));
        while let Some(folder) = waiting.pop_front().filter(|_| seen < NAMES_SURVEYED) {
            let Ok(entries) = self.folders.handle(&folder).and_then(|handle| handle.dir.entries()) else { continue };
            let named = |entry: cap_std::fs::DirEntry| {
                Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?.is_dir()))
            };
            let mut names: Vec<_> = entries.flatten().filter_map(named).collect();
            seen += names.len();
            if folder.parent().is_some() && names.iter().any(|(name, _)| marks_a_repository(name)) {
                continue;
            }
            names.sort_unstable();
            for (name, is_folder) in names {
                if is_folder && self.folders.is_off_limits(&folder.join(&name)) {
                    continue;
                }
                found.extend(wanted(&name, is_folder).then(|| (folder.join(&name), is_folder)));
                waiting.extend((is_folder && !is_hidden(&name)).then(|| folder.join(&name)));
            }
        }
        found
    }
}
