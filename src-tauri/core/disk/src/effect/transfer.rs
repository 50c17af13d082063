//! Copying a file so that its final name only ever holds a whole, flushed and verified copy.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::rc::Rc;

use crate::folders::{Folders, Handle};
use crate::state::hash_of;
use crate::{Kind, Spot, State, os};

const CHUNK_BYTES: u64 = 4 << 20;

/// A copy under a temporary name beside its target. Dropping it removes it.
pub struct Partial {
    holder: Rc<Handle>,
    temporary: OsString,
    name: OsString,
}

/// The same for each attempt, so that recovery can find it.
pub fn temporary_name(target: &Spot) -> OsString {
    format!(".belay-{}.part", &blake3::hash(target.name().as_encoded_bytes()).to_hex()[..16]).into()
}

impl Partial {
    pub fn copy(
        folders: &Folders,
        from: &Spot,
        state: &State,
        to: &Spot,
        carry_on: &dyn Fn() -> io::Result<()>,
    ) -> io::Result<Self> {
        let (origin, holder) = (folders.holder(from)?, folders.holder_for_writing(to)?);
        let partial = Self { holder, temporary: temporary_name(to), name: to.name().to_owned() };
        let Handle { dir, volume } = &*partial.holder;
        if state.kind == Kind::Link {
            os::copy_link(&origin.dir, from.name(), dir, &partial.temporary, state.modified_ns)?;
            return Ok(partial);
        }
        let (source, mut copy) = (os::open(&origin.dir, from.name())?, os::create(dir, &partial.temporary, true)?);
        let hash = pour(&source, &mut copy, state.size, carry_on)?;
        os::copy_attributes(&source, &copy);
        if !volume.is_foreign {
            // A volume without permissions cannot say what they were, but the journal can.
            let now = folders.state(from)?.filter(|_| !origin.volume.is_foreign);
            os::set_mode(&copy, now.map_or(state.mode, |(found, _)| found.mode))?;
        }
        os::set_modified(&copy, state.modified_ns)?;
        copy.sync_all()?;
        copy.rewind()?;
        if hash_of(&copy)? != hash || state.hash.as_ref().is_some_and(|expected| *expected != hash) {
            return Err(io::Error::other("the copy differs from the original"));
        }
        Ok(partial)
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
fn pour(source: &File, copy: &mut File, size: u64, carry_on: &dyn Fn() -> io::Result<()>) -> io::Result<String> {
    let (mut hasher, mut chunk) = (blake3::Hasher::new(), Vec::new());
    while source.take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
        hasher.update(&chunk);
        copy.write_all(&chunk)?;
        chunk.clear();
        carry_on()?;
    }
    if hasher.count() != size {
        return Err(io::Error::other(format!("it is listed at {size} bytes but gave {}", hasher.count())));
    }
    Ok(hasher.finalize().to_string())
}
