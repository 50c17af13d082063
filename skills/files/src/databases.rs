//! A SQLite file must not be copied without its side files: committed rows may be in the log alone.

use std::fs::File;
use std::io::{self, Read, Write};

use belay_disk::{Draft, Entry, Kind, Relocation, Stamped, Tree};
use belay_executor::{Error, Result};
use belay_message::message;
use rusqlite::{Connection, MAIN_DB, OpenFlags};

const HEADER: &[u8; 16] = b"SQLite format 3\0";
const SMALLEST_PAGE: u64 = 512;

/// For a file that has something named like a log beside it. An encrypted database has no header, so its size tells.
pub fn is_a_database(file: &Entry) -> bool {
    file.state.kind == Kind::File && file.state.size.is_multiple_of(SMALLEST_PAGE)
}

/// If not, its side files are copied with it.
pub fn sqlite_can_read(file: &Entry, tree: &Tree) -> bool {
    let mut header = [0; HEADER.len()];
    tree.is_local(file)
        && tree.open(file).is_ok_and(|mut file| file.read_exact(&mut header).is_ok())
        && header == *HEADER
}

/// Proposes a copy that is one whole file.
pub fn back_up(Relocation { entry, folder, name, item, .. }: &Relocation, draft: &mut Draft) -> Result<Entry> {
    prepare(entry, draft)?;
    let stamped = Stamped { modified_ns: Some(entry.state.modified_ns), mode: Some(entry.state.mode) };
    draft.create((folder, name), stamped, Some(item), |draft, staged| write_whole(entry, staged, draft))
}

/// Comes before [`write_whole`].
pub fn prepare(database: &Entry, draft: &mut Draft) -> Result<()> {
    draft.remark(message!("files-database-in-use", path = database.location));
    draft.reserve(database.state.size.saturating_mul(2))
}

/// Writes the database with all its committed rows.
pub fn write_whole(database: &Entry, out: &mut dyn Write, draft: &Draft) -> Result<()> {
    let path = draft.tree.path_of(database)?;
    let copy = || -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let scratch = tempfile::TempDir::new_in(&draft.previewing.world.home)?;
        let whole = scratch.path().join("whole");
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?.backup(MAIN_DB, &whole, None::<fn(_)>)?;
        Ok(io::copy(&mut File::open(whole)?, out).map(drop)?)
    };
    copy().map_err(|cause| Error::fault(message!("files-doing-copy", path = database.location), cause))
}
