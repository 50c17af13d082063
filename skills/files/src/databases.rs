//! A SQLite file and its side files are one thing: committed rows may be in the log alone.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;

use belay_disk::{Draft, Entry, FileItem, Kind, Spot, Stamped};
use belay_executor::{Error, Result};
use rusqlite::{Connection, MAIN_DB, OpenFlags};

const SUFFIXES: [&str; 3] = ["-wal", "-shm", "-journal"];
const SMALLEST_PAGE: u64 = 512;

/// With the suffix of each.
pub fn side_files(file: &Entry, draft: &mut Draft) -> Result<Vec<(Entry, &'static str)>> {
    if file.state.kind != Kind::File || !file.state.size.is_multiple_of(SMALLEST_PAGE) {
        return Ok(Vec::new());
    }
    let found = SUFFIXES.into_iter().map(|suffix| Ok(draft.tree.companion(file, suffix)?.map(|side| (side, suffix))));
    found.filter_map(Result::transpose).collect()
}

/// The side files that will follow these files, and so need no step of their own.
pub fn followers<'a>(files: impl Iterator<Item = &'a FileItem>, draft: &mut Draft) -> Result<HashSet<Spot>> {
    let all: Vec<_> = files.map(|file| side_files(&file.entry, draft)).collect::<Result<_>>()?;
    Ok(all.into_iter().flatten().map(|(side, _)| side.spot).collect())
}

/// Copies a database that has side files through SQLite, as one whole file. `None` if it is no such thing.
pub fn back_up(file: &FileItem, folder: &Spot, name: &OsStr, draft: &mut Draft) -> Result<Option<Entry>> {
    if side_files(&file.entry, draft)?.is_empty() {
        return Ok(None);
    }
    let (path, state) = (draft.tree.path_of(&file.entry)?, &file.entry.state);
    let copy = |home, staged: &mut File| -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let scratch = tempfile::TempDir::new_in(home)?;
        let whole = scratch.path().join("whole");
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?.backup(MAIN_DB, &whole, None::<fn(_)>)?;
        Ok(std::io::copy(&mut File::open(whole)?, staged).map(drop)?)
    };
    draft.reserve(2 * state.size)?;
    draft.previewing.assume(format!("{} is a database in use, so SQLite itself makes the copy", file.entry.spot));
    let stamped = Stamped { modified_ns: Some(state.modified_ns), mode: Some(state.mode) };
    let write = |draft: &Draft, staged: &mut File| {
        copy(draft.previewing.world.home.clone(), staged)
            .map_err(|cause| Error::fault(format!("copy {}", file.entry.spot), cause))
    };
    draft.create((folder, name), stamped, Some(&file.key), write).map(Some)
}
