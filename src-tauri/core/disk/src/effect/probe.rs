//! Reading back which side of an effect the disk is on.

use std::io::{self, ErrorKind};

use belay_executor::Phase;

use super::apply::set_date;
use super::transfer::temporary_name;
use super::{FileEffect, Folder};
use crate::folders::Folders;
use crate::state::hash_of;
use crate::{Kind, Location, State};

pub fn probe(effect: &FileEffect, folders: &Folders) -> io::Result<Phase> {
    let holds = |location, state| holds(folders, location, state);
    let is_free = |location| folders.state(location).map(|found| found.is_none());
    let (before, after) = match effect {
        FileEffect::Move { from, to, state, .. } => match folders.state(to)? {
            Some((found, volume)) if state.has_inode_of(&found) && state.is_like(&found, volume) => (false, true),
            _ if holds(from, state)? => (true, false),
            None if folders.state(from)?.is_some_and(|(found, _)| effect.restores_grown(&found)) => (true, false),
            // A file that another program goes on writing has still been moved.
            found => (false, found.is_some_and(|(found, _)| state.has_inode_of(&found)) || holds(to, state)?),
        },
        FileEffect::Copy { to, state, .. } => (is_free(to)?, holds(to, state)?),
        FileEffect::Replace { at, before, after } => (holds(at, &before.state)?, holds(at, &after.state)?),
        FileEffect::MakeFolder(Folder { at, .. }) => (is_free(at)?, holds(at, &State::new_folder())?),
        FileEffect::RemoveFolder(Folder { at, .. }) => (holds(at, &State::new_folder())?, is_free(at)?),
        // Any program that writes in the folder changes its date, and that is no reason to roll a task back.
        FileEffect::NoteDate { .. } | FileEffect::SetDate { .. } => (false, true),
        FileEffect::Keep { at, state } => (false, holds(at, state)?),
    };
    Ok(match (before, after) {
        (_, true) => Phase::After,
        (true, _) => Phase::Before,
        _ => Phase::Neither,
    })
}

/// Removes a copy that was not finished, and one that was finished while its original had yet to go.
pub fn settle(effect: &FileEffect, folders: &Folders) -> io::Result<()> {
    let to = match effect {
        FileEffect::Move { to, .. } | FileEffect::Copy { to, .. } | FileEffect::Replace { at: to, .. } => to,
        FileEffect::MakeFolder(folder) => &folder.at,
        // The probe takes it for done.
        FileEffect::SetDate { at, modified_ns } => return set_date(at, *modified_ns, folders),
        _ => return Ok(()),
    };
    let Ok(holder) = folders.holder(to) else { return Ok(()) };
    let removal = match effect {
        FileEffect::MakeFolder(_) => holder.dir.remove_dir(temporary_name(to)),
        _ => holder.dir.remove_file(temporary_name(to)),
    };
    match removal {
        Err(error)
            if !matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::ReadOnlyFilesystem | ErrorKind::PermissionDenied
            ) =>
        {
            return Err(error);
        }
        _ => {}
    }
    if let FileEffect::Move { from, state, .. } = effect
        && state.kind != Kind::Folder
        && holds(folders, from, state)?
        && holds(folders, to, state)?
        && is_duplicate(folders, from, to, state.kind)?
    {
        holder.dir.remove_file(to.name())?;
    }
    Ok(())
}

fn holds(folders: &Folders, location: &Location, expected: &State) -> io::Result<bool> {
    let is_alike = folders.state(location)?.is_some_and(|(found, volume)| expected.is_like(&found, volume));
    match &expected.hash {
        Some(hash) if is_alike => Ok(hash_of(folders.open(location)?)? == *hash),
        _ => Ok(is_alike),
    }
}

/// Two files with the same content, as opposed to two spellings of one name.
fn is_duplicate(folders: &Folders, first: &Location, second: &Location, kind: Kind) -> io::Result<bool> {
    if first.parent() == second.parent() {
        return Ok(false);
    }
    let target = |link: &Location| folders.holder(link)?.dir.read_link_contents(link.name());
    let hash = |file| hash_of(folders.open(file)?);
    Ok(if kind == Kind::Link { target(first)? == target(second)? } else { hash(first)? == hash(second)? })
}
