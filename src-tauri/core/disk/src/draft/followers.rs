//! Files that go wherever another file goes, and keep a name that matches it.

use std::ffi::OsString;

use belay_executor::Result;
use belay_message::{Message, message};
use belay_plan::Cause;

use crate::names::MAX_NAME_BYTES;
use crate::{Entry, Location, Tree, split_extension};

/// Its new name is `prefix`, the new name of the leading file without its extension, and `ending`.
pub struct Follower {
    pub entry: Entry,
    pub prefix: String,
    pub ending: String,
}

/// `leader`, and then where each follower goes if the leading file goes there.
pub fn locations_with(leader: &Location, followers: &[Follower], tree: &mut Tree) -> Result<Vec<Location>> {
    let mut locations = vec![leader.clone()];
    for Follower { entry, prefix, ending } in followers {
        let folder = leader.parent().unwrap_or_else(|| leader.clone());
        let name = OsString::from([prefix, split_extension(&leader.name().to_string_lossy()).0, ending].concat());
        if name.len() > MAX_NAME_BYTES {
            let problem = message!("disk-follower-name-too-long", path = entry.location);
            return Err(Cause::Impossible.because(problem).into());
        }
        locations.push(folder.join(tree.usable_in(&folder, &name, "")?));
    }
    Ok(locations)
}

/// The note on a file that follows `leader`.
pub fn goes_with(leader: &Entry) -> Message {
    message!("disk-note-goes-with", name = leader.name())
}
