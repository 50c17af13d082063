//! What a file effect really touches, for the policy to judge.

use belay_executor::{Impact, Role};

use super::{FileEffect, Purpose};
use crate::{Kind, Spot};

pub fn impact(effect: &FileEffect) -> Impact {
    let touched = effect.read_spot().into_iter().chain(effect.changed_spots());
    let mut places: Vec<_> = touched.filter(|spot| !spot.is_kept()).map(|spot| spot.root().to_string()).collect();
    places.dedup();
    Impact { role: role(effect), places, same_as: same_as(effect), files: files(effect), ..Impact::default() }
}

fn role(effect: &FileEffect) -> Role {
    match effect {
        FileEffect::Move { purpose: Purpose::Trash | Purpose::Remove, .. } | FileEffect::Replace { .. } => {
            Role::Discard
        }
        FileEffect::MakeFolder(_) | FileEffect::RemoveFolder(_) => Role::Container,
        FileEffect::NoteDate { .. } | FileEffect::SetDate { .. } => Role::Container,
        FileEffect::Move { .. } | FileEffect::Copy { .. } | FileEffect::Keep { .. } => Role::Change,
    }
}

fn same_as(effect: &FileEffect) -> Option<&'static str> {
    let relocation = |from: &Spot, to: &Spot| if from.parent() == to.parent() { "files.rename" } else { "files.move" };
    match effect {
        FileEffect::Move { from, to, purpose, .. } => match purpose {
            Purpose::Move => Some(relocation(from, to)),
            Purpose::Unpark { came_from } => Some(relocation(came_from, to)),
            Purpose::Trash => Some("files.trash"),
            Purpose::Create => Some("files.write"),
            Purpose::Restore | Purpose::Remove | Purpose::Park { .. } => None,
        },
        FileEffect::Copy { from, .. } => (!from.is_kept()).then_some("files.copy"),
        FileEffect::Replace { .. } => Some("files.replace_text"),
        _ => None,
    }
}

fn files(effect: &FileEffect) -> usize {
    match effect {
        // It is counted when it leaves the temporary name.
        FileEffect::Move { purpose: Purpose::Park { .. }, .. } => 0,
        FileEffect::Move { state, .. } if state.kind == Kind::Folder => state.files_inside.unwrap_or(1),
        FileEffect::Move { .. } | FileEffect::Copy { .. } | FileEffect::Replace { .. } => 1,
        _ => 0,
    }
}
