//! Making file effects happen.

use std::io::{self, ErrorKind};

use belay_executor::{Error, Result};
use foldhash::HashSet;

use super::transfer::{Partial, temporary_name};
use super::{FileEffect, Folder};
use crate::folders::Folders;
use crate::{Kind, Spot, State, os};

pub fn apply_wave(effects: &[&FileEffect], folders: &Folders, tick: &dyn Fn(usize) -> Result<()>) -> Result<()> {
    for (done, effect) in effects.iter().enumerate() {
        tick(done)?;
        // A long copy reports too, so that it can be stopped.
        let carry_on = || tick(done).map_err(io::Error::other);
        apply(effect, folders, &carry_on)
            .map_err(|cause| cause.downcast::<Error>().unwrap_or_else(effect.fault("")))?;
    }
    let touched: HashSet<_> =
        effects.iter().flat_map(|effect| effect.changed_spots()).filter_map(Spot::parent).collect();
    touched.iter().try_for_each(|folder| {
        let synced = folders.handle(folder).and_then(|handle| os::sync(&handle.dir));
        synced.map_err(|cause| Error::fault(format!("write {folder} to disk"), cause))
    })
}

fn apply(effect: &FileEffect, folders: &Folders, carry_on: &dyn Fn() -> io::Result<()>) -> io::Result<()> {
    match effect {
        FileEffect::Move { from, to, state, .. } => {
            match folders.state(from)? {
                Some((found, volume)) if state.is_like(&found, volume) || effect.restores_grown(&found) => {}
                _ => return Err(changed_meanwhile()),
            }
            let (source, target) = (folders.holder(from)?, folders.holder_for_writing(to)?);
            match os::rename_to_free_name(&source.dir, from.name(), &target.dir, to.name()) {
                Err(error) if error.kind() == ErrorKind::CrossesDevices && state.kind != Kind::Folder => {
                    let ahead = effect.ties().and_then(|ties| ties.link_ahead.as_ref());
                    match ahead.and_then(|ahead| Partial::link(folders, from, state, ahead, to)) {
                        Some(link) => link.publish()?,
                        None => Partial::copy(folders, from, state, to, carry_on)?.publish()?,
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
            let copy = Partial::copy(folders, from, state, to, carry_on)?;
            require(folders, from, state)?;
            copy.publish()
        }
        FileEffect::Replace { at, before, after } => {
            let copy = Partial::next_version(folders, after, at, carry_on)?;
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
pub(super) fn set_date(folder: &Spot, modified_ns: i64, folders: &Folders) -> io::Result<()> {
    match folders.holder(folder).and_then(|holder| os::set_modified_at(&holder.dir, folder.name(), modified_ns)) {
        Err(error) if os::is_not_allowed(&error) || error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

fn require(folders: &Folders, spot: &Spot, expected: &State) -> io::Result<()> {
    match folders.state(spot)? {
        Some((found, volume)) if expected.is_like(&found, volume) => Ok(()),
        _ => Err(changed_meanwhile()),
    }
}

fn changed_meanwhile() -> io::Error {
    io::Error::other("it changed while Belay was working")
}
