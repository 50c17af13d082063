//! What a file effect really touches, for the policy to judge.

use belay_executor::{Impact, Role};

use super::{FileEffect, MoveKind};
use crate::{Kind, Location};

pub fn impact(effect: &FileEffect) -> Impact {
    let touched = effect.read_location().into_iter().chain(effect.changed_locations());
    let mut places: Vec<_> =
        touched.filter(|location| !location.is_kept()).map(|location| location.root().to_string()).collect();
    places.dedup();
    Impact { role: role(effect), places, same_as: same_as(effect), files: files(effect), ..Impact::default() }
}

fn role(effect: &FileEffect) -> Role {
    match effect {
        FileEffect::Move { purpose: MoveKind::Trash | MoveKind::Remove, .. } | FileEffect::Replace { .. } => {
            Role::Discard
        }
        FileEffect::MakeFolder(_) | FileEffect::RemoveFolder(_) => Role::Container,
        FileEffect::NoteDate { .. } | FileEffect::SetDate { .. } => Role::Container,
        FileEffect::Move { .. } | FileEffect::Copy { .. } | FileEffect::Keep { .. } => Role::Change,
    }
}

fn same_as(effect: &FileEffect) -> Option<&'static str> {
    let relocation =
        |from: &Location, to: &Location| if from.parent() == to.parent() { "files.rename" } else { "files.move" };
    match effect {
        FileEffect::Move { from, to, purpose, .. } => match purpose {
            MoveKind::Move => Some(relocation(from, to)),
            MoveKind::Unpark { came_from } => Some(relocation(came_from, to)),
            MoveKind::Trash => Some("files.trash"),
            MoveKind::Create => Some("files.write"),
            MoveKind::Restore | MoveKind::Remove | MoveKind::Park { .. } => None,
        },
        FileEffect::Copy { from, .. } => (!from.is_kept()).then_some("files.copy"),
        FileEffect::Replace { .. } => Some("files.replace_text"),
        _ => None,
    }
}

fn files(effect: &FileEffect) -> usize {
    match effect {
        // It is counted when it leaves the temporary name.
        FileEffect::Move { purpose: MoveKind::Park { .. }, .. } => 0,
        FileEffect::Move { state, .. } if state.kind == Kind::Folder => state.files_inside.unwrap_or(1),
        FileEffect::Move { .. } | FileEffect::Copy { .. } | FileEffect::Replace { .. } => 1,
        _ => 0,
    }
}
