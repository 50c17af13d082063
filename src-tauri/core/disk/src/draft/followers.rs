//! Files that go wherever another file goes, and keep a name that matches it.

use std::ffi::OsString;

use belay_executor::Result;
use belay_intent::Cause;

use crate::names::MAX_NAME_BYTES;
use crate::{Entry, Spot, Tree, split_extension};

/// Its new name is `prefix`, the new name of the leading file without its extension, and `ending`.
pub struct Follower {
    pub entry: Entry,
    pub prefix: String,
    pub ending: String,
}

/// `leader`, and then where each follower goes if the leading file goes there.
pub fn spots_with(leader: &Spot, followers: &[Follower], tree: &mut Tree) -> Result<Vec<Spot>> {
    let mut spots = vec![leader.clone()];
    for Follower { entry, prefix, ending } in followers {
        let folder = leader.parent().unwrap_or_else(|| leader.clone());
        let name = OsString::from([prefix, split_extension(&leader.name().to_string_lossy()).0, ending].concat());
        if name.len() > MAX_NAME_BYTES {
            let problem =
                format!("The new name is too long for {}, which goes with it. Choose another name.", entry.spot);
            return Err(Cause::Impossible.because(problem).into());
        }
        spots.push(folder.join(tree.usable_in(&folder, &name, "")?));
    }
    Ok(spots)
}

pub fn goes_with(leader: &Entry) -> String {
    format!("Goes with “{}”", leader.name())
}
