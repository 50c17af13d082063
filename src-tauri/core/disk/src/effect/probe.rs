//! Reading back which side of an effect the disk is on.

use std::io::{self, ErrorKind};

use belay_executor::Phase;

use super::FileEffect;
use super::transfer::temporary_name;
use crate::folders::Folders;
use crate::state::hash_of;
use crate::{Kind, Spot, State};

pub fn probe(effect: &FileEffect, folders: &Folders) -> io::Result<Phase> {
    let holds = |spot, state| holds(folders, spot, state);
    let is_free = |spot| folders.state(spot).map(|found| found.is_none());
    let (before, after) = match effect {
        FileEffect::Move { from, to, state, .. } => match folders.state(to)? {
            Some((found, volume)) if state.has_inode_of(&found) && state.is_like(&found, volume) => (false, true),
            _ if holds(from, state)? => (true, false),
            // A file that another program goes on writing has still been moved.
            found => (false, found.is_some_and(|(found, _)| state.has_inode_of(&found)) || holds(to, state)?),
        },
        FileEffect::Copy { to, state, .. } => (is_free(to)?, holds(to, state)?),
        FileEffect::Replace { at, before, after } => (holds(at, &before.state)?, holds(at, &after.state)?),
        FileEffect::MakeFolder { at, .. } => (is_free(at)?, holds(at, &State::new_folder())?),
        FileEffect::RemoveFolder { at, .. } => (holds(at, &State::new_folder())?, is_free(at)?),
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
    let (FileEffect::Move { to, .. } | FileEffect::Copy { to, .. } | FileEffect::Replace { at: to, .. }) = effect
    else {
        return Ok(());
    };
    let Ok(holder) = folders.holder(to) else { return Ok(()) };
    match holder.dir.remove_file(temporary_name(to)) {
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

fn holds(folders: &Folders, spot: &Spot, expected: &State) -> io::Result<bool> {
    let is_alike = folders.state(spot)?.is_some_and(|(found, volume)| expected.is_like(&found, volume));
    match &expected.hash {
        Some(hash) if is_alike => Ok(hash_of(folders.open(spot)?)? == *hash),
        _ => Ok(is_alike),
    }
}

/// Two files with the same content, as opposed to two spellings of one name.
fn is_duplicate(folders: &Folders, first: &Spot, second: &Spot, kind: Kind) -> io::Result<bool> {
    if first.parent() == second.parent() {
        return Ok(false);
    }
    let target = |link: &Spot| folders.holder(link)?.dir.read_link_contents(link.name());
    let hash = |file| hash_of(folders.open(file)?);
    Ok(if kind == Kind::Link { target(first)? == target(second)? } else { hash(first)? == hash(second)? })
}
