//! Making file effects happen.

use std::io::{self, ErrorKind};

use belay_executor::{Error, Result};
use belay_message::message;
use foldhash::HashSet;

use super::describe::Activity;
use super::transfer::{Partial, StopCheck, temporary_name};
use super::{FileEffect, Folder};
use crate::folders::Folders;
use crate::{Kind, Location, State, os};

pub fn apply_wave(effects: &[&FileEffect], folders: &Folders, tick: &dyn Fn(usize) -> Result<()>) -> Result<()> {
    for (done, effect) in effects.iter().enumerate() {
        tick(done)?;
        // A long copy reports too, so that it can be stopped.
        let stop_check = || tick(done).map_err(io::Error::other);
        apply(effect, folders, &stop_check)
            .map_err(|cause| cause.downcast::<Error>().unwrap_or_else(effect.fault(Activity::Applying)))?;
    }
    let touched: HashSet<_> =
        effects.iter().flat_map(|effect| effect.changed_locations()).filter_map(Location::parent).collect();
    touched.iter().try_for_each(|folder| {
        let synced = folders.handle(folder).and_then(|handle| os::sync(&handle.dir));
        synced.map_err(|cause| Error::fault(message!("disk-doing-flush", path = folder), cause))
    })
}

fn apply(effect: &FileEffect, folders: &Folders, stop_check: StopCheck) -> io::Result<()> {
    match effect {
        FileEffect::Move { from, to, state, .. } => {
            match folders.state(from)? {
                Some((found, volume)) if state.is_like(&found, volume) || effect.restores_grown(&found) => {}
                _ => return Err(changed_meanwhile()),
            }
            let source = folders.holder(from)?;
            let target = folders.holder_for_writing(to)?;
            match os::rename_to_free_name(&source.dir, from.name(), &target.dir, to.name()) {
                Err(error) if error.kind() == ErrorKind::CrossesDevices && state.kind != Kind::Folder => {
                    let ahead = effect.ties().and_then(|ties| ties.link_ahead.as_ref());
                    match ahead.and_then(|ahead| Partial::link(folders, from, state, ahead, to)) {
                        Some(link) => link.publish()?,
                        None => Partial::copy(folders, from, state, to, stop_check)?.publish()?,
                    }
                    os::sync(&target.dir)?;
                    require(folders, from, state)
                        .and_then(|()| source.dir.remove_file(from.name()))
                        .inspect_err(|_| drop(target.dir.remove_file(to.name())))
                }
                outcome => outcome,
            }
        }
        FileEffect::Copy { from, to, state, .. } => {
            let copy = Partial::copy(folders, from, state, to, stop_check)?;
            require(folders, from, state)?;
            copy.publish()
        }
        FileEffect::Replace { at, before, after } => {
            let copy = Partial::next_version(folders, after, at, stop_check)?;
            require(folders, at, &before.state)?;
            copy.replace()
        }
        FileEffect::MakeFolder(folder) => make_folder(folder, folders),
        FileEffect::RemoveFolder(Folder { at, .. }) => folders.holder(at)?.dir.remove_dir(at.name()),
        FileEffect::SetDate { at, modified_ns } => set_date(at, *modified_ns, folders),
        FileEffect::NoteDate { .. } | FileEffect::Keep { .. } => Ok(()),
    }
}

/// It gets its name last, so that it is never there with other rights than its own.
fn make_folder(Folder { at, mode, attributes, .. }: &Folder, folders: &Folders) -> io::Result<()> {
    let holder = folders.holder(at)?;
    if holder.volume.is_foreign || mode.is_none() && attributes.is_none() {
        return holder.dir.create_dir(at.name());
    }
    let temporary = temporary_name(at);
    holder.dir.create_dir(&temporary)?;
    let folder = os::open(&holder.dir, &temporary)?;
    match attributes {
        Some(attributes) => os::set_attributes(&folder, attributes, holder.volume)?,
        None => mode.map_or(Ok(()), |mode| os::set_mode(&folder, mode))?,
    }
    os::rename_to_free_name(&holder.dir, &temporary, &holder.dir, at.name())
}

/// Only its owner may date a folder. The preview has said so if that is someone else.
pub(super) fn set_date(folder: &Location, modified_ns: i64, folders: &Folders) -> io::Result<()> {
    match folders.holder(folder).and_then(|holder| os::set_modified_at(&holder.dir, folder.name(), modified_ns)) {
        Err(error) if os::is_not_allowed(&error) || error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

fn require(folders: &Folders, location: &Location, expected: &State) -> io::Result<()> {
    match folders.state(location)? {
        Some((found, volume)) if expected.is_like(&found, volume) => Ok(()),
        _ => Err(changed_meanwhile()),
    }
}

fn changed_meanwhile() -> io::Error {
    io::Error::other(message!("disk-cause-changed-meanwhile"))
}
