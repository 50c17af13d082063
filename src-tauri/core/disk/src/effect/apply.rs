//! Making file effects happen.

use std::io::{self, ErrorKind};

use belay_executor::{Error, Result};
use foldhash::HashSet;

use super::FileEffect;
use super::transfer::Partial;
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
            require(folders, from, state)?;
            let (source, target) = (folders.holder(from)?, folders.holder_for_writing(to)?);
            match os::rename_to_free_name(&source.dir, from.name(), &target.dir, to.name()) {
                Err(error) if error.kind() == ErrorKind::CrossesDevices && state.kind != Kind::Folder => {
                    Partial::copy(folders, from, state, to, carry_on)?.publish()?;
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
            let copy = Partial::copy(folders, &after.copy, &after.state, at, carry_on)?;
            require(folders, at, &before.state)?;
            copy.replace()
        }
        FileEffect::MakeFolder { at, mode } => {
            let holder = folders.holder(at)?;
            holder.dir.create_dir(at.name())?;
            let mode = mode.filter(|_| !holder.volume.is_foreign);
            mode.map_or(Ok(()), |mode| os::set_mode(&os::open(&holder.dir, at.name())?, mode))
        }
        FileEffect::RemoveFolder { at, .. } => folders.holder(at)?.dir.remove_dir(at.name()),
        FileEffect::Keep { .. } => Ok(()),
    }
}

fn require(folders: &Folders, spot: &Spot, expected: &State) -> io::Result<()> {
    match folders.state(spot)? {
        Some((found, volume)) if expected.is_like(&found, volume) => Ok(()),
        _ => Err(io::Error::other("it changed while Belay was working")),
    }
}
