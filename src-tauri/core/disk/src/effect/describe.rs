//! File effects in words.

use std::io;

use belay_executor::{Description, Detail, Error, Verb};

use super::{FileEffect, Folder, Purpose};
use crate::{Kind, Spot};

const MOVE: Verb = Verb { doing: "Move", done: "Moved" };
const RENAME: Verb = Verb { doing: "Rename", done: "Renamed" };
const COPY: Verb = Verb { doing: "Copy", done: "Copied" };
const TRASH: Verb = Verb { doing: "Trash", done: "Trashed" };
const RESTORE: Verb = Verb { doing: "Restore", done: "Restored" };
const CREATE: Verb = Verb { doing: "Create", done: "Created" };
const REMOVE: Verb = Verb { doing: "Remove", done: "Removed" };
const EDIT: Verb = Verb { doing: "Edit", done: "Edited" };

pub fn describe(effect: &FileEffect) -> Option<Description> {
    let folder = |kind, verb, at| Description { noun: "folder", whereto: None, ..single(kind, verb, at) };
    Some(match effect {
        FileEffect::Move { from, to, state, purpose, note, .. } => {
            let origin = if let Purpose::Unpark { came_from } = purpose { came_from } else { from };
            let description = match purpose {
                Purpose::Park { .. } => return None,
                Purpose::Trash => single("file.trash", TRASH, from),
                Purpose::Remove => single("file.remove", REMOVE, from),
                Purpose::Restore => single("file.restore", RESTORE, to),
                Purpose::Create => single("file.create", CREATE, to),
                _ if origin.parent() != to.parent() => route("file.move", MOVE, origin, to),
                _ => Description { whereto: None, ..route("file.rename", RENAME, origin, to) },
            };
            let noun = if state.kind == Kind::Folder { "folder" } else { "file" };
            Description { noun, note: note.clone(), ..description }
        }
        FileEffect::Copy { from, to, note, .. } if from.is_kept() => {
            Description { note: note.clone(), ..single("file.restore", RESTORE, to) }
        }
        FileEffect::Copy { from, to, note, .. } => {
            Description { note: note.clone(), ..route("file.copy", COPY, from, to) }
        }
        FileEffect::Replace { at, before, after } => {
            let detail = Detail::Text { removed: before.lines.clone(), added: after.lines.clone() };
            let count = usize::from(!before.is_staged && !after.is_staged);
            Description { count, detail: Some(detail), ..single("file.edit", EDIT, at) }
        }
        FileEffect::MakeFolder(Folder { at, .. }) => folder("file.make_folder", CREATE, at),
        FileEffect::RemoveFolder(Folder { at, .. }) => folder("file.remove_folder", REMOVE, at),
        FileEffect::Keep { .. } | FileEffect::NoteDate { .. } | FileEffect::SetDate { .. } => return None,
    })
}

fn single(kind: &'static str, verb: Verb, at: &Spot) -> Description {
    let whereto = at.parent().map(|folder| format!("in {folder}"));
    Description { kind, verb, noun: "file", count: 1, whereto, summary: at.to_string(), note: None, detail: None }
}

fn route(kind: &'static str, verb: Verb, from: &Spot, to: &Spot) -> Description {
    Description {
        whereto: to.parent().map(|folder| format!("to {folder}")),
        summary: format!("{from} → {to}"),
        detail: Some(Detail::Route { from: from.to_string(), to: to.to_string() }),
        ..single(kind, verb, to)
    }
}

impl FileEffect {
    /// For `map_err`. `doing` goes before this effect's own description, and may be empty.
    pub(super) fn fault(&self, doing: &'static str) -> impl Fn(io::Error) -> Error {
        move |cause| {
            let spot = self.changed_spots().into_iter().chain(self.read_spot()).next();
            let spot = spot.map(Spot::to_string).unwrap_or_default();
            let what = match describe(self) {
                Some(it) if doing.is_empty() => format!("{} {}", it.verb.doing.to_lowercase(), it.summary),
                Some(it) => format!("{doing} {}", it.summary),
                None if self.is_about_a_date() => format!("set the date of {spot}"),
                None => format!("rename {spot}"),
            };
            Error::fault(what, cause)
        }
    }
}
