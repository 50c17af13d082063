//! What a spot's volume can hold.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;

use belay_executor::{Error, Result};
use belay_intent::Cause;

use super::Tree;
use crate::attributes::Attributes;
use crate::os::{self, Volume};
use crate::{Spot, names};

impl Tree {
    /// The volume that `spot` is on, or would be on.
    pub(crate) fn volume(&mut self, spot: &Spot) -> Result<Volume> {
        for near in std::iter::once(spot.clone()).chain(spot.ancestors()) {
            if let Some(node) = self.node(&near)? {
                return Ok(node.volume);
            }
        }
        Err(Error::fault(format!("reach {spot}"), "its folder is missing"))
    }

    /// Whether taking `from` to `to` has to copy it.
    pub(crate) fn crosses_volumes(&mut self, from: &Spot, to: &Spot) -> Result<bool> {
        Ok(self.volume(from)?.device != self.volume(to)?.device)
    }

    /// Whether something that is put at `spot` can have an owner, permissions and extended attributes.
    pub(crate) fn holds_attributes(&mut self, spot: &Spot) -> Result<bool> {
        let nearest = spot.ancestors().find_map(|near| self.folders.handle(&near).ok());
        Ok(!self.volume(spot)?.is_foreign && nearest.is_none_or(|handle| os::holds_extended_attributes(&handle.dir)))
    }

    /// As [`Folders::attributes`]. `None` if it cannot be read, or is a plain folder that is yet to be made.
    pub(crate) fn attributes(&mut self, spot: &Spot, recorded: Option<&Attributes>) -> Result<Option<Arc<Attributes>>> {
        let Some(node) = self.node(spot)? else { return Ok(None) };
        let Some(content) = node.content.clone() else { return Ok(node.state.attributes.clone()) };
        Ok(self.folders.attributes(&content, recorded).ok().map(Arc::new))
    }

    /// The folder that keeps this user from putting something at `spot`, or taking it away.
    pub(crate) fn read_only_holder(&mut self, spot: &Spot) -> Result<Option<Spot>> {
        for near in spot.ancestors() {
            if let Some(node) = self.node(&near)? {
                return Ok(node.is_read_only.then_some(near));
            }
        }
        Ok(None)
    }

    pub(crate) fn usable_in(&mut self, folder: &Spot, name: &OsStr, mark: &str) -> Result<OsString> {
        Ok(names::usable(name, mark, self.volume(folder)?.is_foreign))
    }

    /// Counts `bytes` against the free space of the volume that will hold `spot`.
    pub(crate) fn demand_space(&mut self, spot: &Spot, bytes: u64) -> Result<()> {
        let device = self.volume(spot)?.device;
        let folders = &self.folders;
        let free = || spot.ancestors().find_map(|near| os::free_bytes(&folders.handle(&near).ok()?.dir).ok());
        let (needed, free) = self.demands.entry(device).or_insert_with(|| (0, free().unwrap_or(u64::MAX)));
        *needed = needed.saturating_add(bytes);
        if needed > free {
            let holder = if spot.is_kept() {
                "Belay's own folder, which keeps what undo needs,".into()
            } else {
                spot.root().to_string()
            };
            let (needed, free) = (belay_intent::human_size(*needed), belay_intent::human_size(*free));
            return Err(Cause::Limit
                .because(format!("{holder} has {free} free and this needs {needed}. Free some space."))
                .into());
        }
        Ok(())
    }
}
