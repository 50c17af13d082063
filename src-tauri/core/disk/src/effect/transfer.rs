//! Copying a file so that its final name only ever holds a whole, flushed and verified copy.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::rc::Rc;

use belay_message::message;

use super::Version;
use crate::attributes::Attributes;
use crate::folders::{Folders, Handle};
use crate::state::hash_of;
use crate::{Kind, Location, State, os};

const CHUNK_BYTES: u64 = 4 << 20;
/// The smallest hole that a volume makes.
const BLOCK_BYTES: usize = 4096;

/// Called now and then during a long copy, which it may stop.
pub type StopCheck<'a> = &'a dyn Fn() -> io::Result<()>;

/// A copy under a temporary name beside its target. Dropping it removes it.
pub struct Partial {
    holder: Rc<Handle>,
    temporary: OsString,
    name: OsString,
}

/// The same for each attempt, so that recovery can find it.
pub fn temporary_name(target: &Location) -> OsString {
    format!(".belay-{}.part", &blake3::hash(target.name().as_encoded_bytes()).to_hex()[..16]).into()
}

impl Partial {
    pub fn copy(
        folders: &Folders,
        from: &Location,
        state: &State,
        to: &Location,
        stop_check: StopCheck,
    ) -> io::Result<Self> {
        let partial = Self::beside(folders, to)?;
        let origin = folders.holder(from)?;
        if state.kind == Kind::Link {
            os::copy_link(&origin.dir, from.name(), &partial.holder.dir, &partial.temporary, state.modified_ns)?;
            return Ok(partial);
        }
        let mut attributes = folders.attributes(from, state.attributes.as_deref())?;
        if origin.volume.is_foreign {
            // A volume without permissions cannot say what they were, but the journal can.
            attributes.mode = state.mode;
        }
        partial.filled(&folders.open(from)?, state, &attributes, stop_check)
    }

    /// Only the content changes: the owner, permissions and attributes are those that the file `at` has by now.
    pub fn next_version(
        folders: &Folders,
        version: &Version,
        at: &Location,
        stop_check: StopCheck,
    ) -> io::Result<Self> {
        let attributes = folders.attributes(at, None)?;
        Self::beside(folders, at)?.filled(&folders.open(&version.copy)?, &version.state, &attributes, stop_check)
    }

    /// Another name for `twin` in place of a copy of `from`. `None` if they differ by now, or the volume has no links.
    pub fn link(folders: &Folders, from: &Location, state: &State, twin: &Location, to: &Location) -> Option<Self> {
        let hash = |file| folders.open(file).and_then(hash_of).ok();
        let (found, volume) = folders.state(twin).ok()??;
        if !state.is_like(&found, volume) || hash(from)? != hash(twin)? {
            return None;
        }
        let partial = Self::beside(folders, to).ok()?;
        folders.holder(twin).ok()?.dir.hard_link(twin.name(), &partial.holder.dir, &partial.temporary).ok()?;
        Some(partial)
    }

    fn beside(folders: &Folders, target: &Location) -> io::Result<Self> {
        let holder = folders.holder_for_writing(target)?;
        Ok(Self { holder, temporary: temporary_name(target), name: target.name().to_owned() })
    }

    fn filled(self, source: &File, state: &State, attributes: &Attributes, stop_check: StopCheck) -> io::Result<Self> {
        let mut copy = os::create(&self.holder.dir, &self.temporary, true)?;
        let hash = copy_content(source, &mut copy, state.size, stop_check)?;
        os::set_attributes(&copy, attributes, self.holder.volume)?;
        os::set_modified(&copy, state.modified_ns)?;
        copy.sync_all()?;
        copy.rewind()?;
        if hash_of(&copy)? != hash || state.hash.as_ref().is_some_and(|expected| *expected != hash) {
            return Err(io::Error::other(message!("disk-cause-copy-differs")));
        }
        Ok(self)
    }

    pub fn publish(self) -> io::Result<()> {
        os::rename_to_free_name(&self.holder.dir, &self.temporary, &self.holder.dir, &self.name)
    }

    pub fn replace(self) -> io::Result<()> {
        self.holder.dir.rename(&self.temporary, &self.holder.dir, &self.name)
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        let _ = self.holder.dir.remove_file(&self.temporary);
    }
}

/// Returns the hash of what was read, which must be `size` bytes: a cloud placeholder gives fewer.
fn copy_content(source: &File, copy: &mut File, size: u64, stop_check: StopCheck) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    let mut chunk = Vec::new();
    let has_holes = os::state_of(&cap_std::fs::Metadata::from_file(source)?).holes > 0;
    while source.take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
        hasher.update(&chunk);
        if has_holes { write_with_holes(&chunk, copy) } else { copy.write_all(&chunk) }?;
        chunk.clear();
        stop_check()?;
    }
    if hasher.count() != size {
        let cause = message!("disk-cause-wrong-size", listed = size.to_string(), read = hasher.count().to_string());
        return Err(io::Error::other(cause));
    }
    if has_holes {
        copy.set_len(size)?;
    }
    Ok(hasher.finalize().to_string())
}

fn write_with_holes(bytes: &[u8], file: &mut File) -> io::Result<()> {
    for block in bytes.chunks(BLOCK_BYTES) {
        if block == &[0; BLOCK_BYTES][..block.len()] {
            file.seek_relative(block.len() as i64)?;
        } else {
            file.write_all(block)?;
        }
    }
    Ok(())
}
