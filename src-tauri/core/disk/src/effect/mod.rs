//! The file effects.

mod apply;
mod describe;
mod impact;
mod probe;
mod refresh;
mod rehearse;
pub mod transfer;

use std::sync::Arc;

use belay_executor::{Description, Effect, Footprint, Impact, Occasion, Outlook, Phase, Result, World};
use serde::{Deserialize, Serialize};

use crate::attributes::Attributes;
use crate::folders::Folders;
use crate::{Spot, State};

/// Creating and trashing are moves too: out of the task's snapshot folder, and into it. So nothing is ever deleted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileEffect {
    Move {
        from: Spot,
        to: Spot,
        state: State,
        purpose: Purpose,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        ties: Option<Box<Ties>>,
    },
    Copy {
        from: Spot,
        to: Spot,
        state: State,
        /// Where undo puts the copy.
        slot: Spot,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    },
    /// Both versions are in the snapshot folder, and one takes the other's place in a single rename.
    Replace {
        at: Spot,
        before: Box<Version>,
        after: Box<Version>,
    },
    MakeFolder(Folder),
    RemoveFolder(Folder),
    /// Records a folder's date before it is emptied, so that undo can set it once the folder is full again.
    NoteDate {
        at: Spot,
        modified_ns: i64,
    },
    /// Gives a folder its date, after all has been put into it.
    SetDate {
        at: Spot,
        modified_ns: i64,
    },
    /// A guard: the file must still be as it was seen.
    Keep {
        at: Spot,
        state: State,
    },
}

/// How a move is bound to other moves of its task.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ties {
    /// Moves with the same number are of files that belong together. If one file has to stay, all do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    /// Another name of the same file, which has crossed to the other volume just before this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link_ahead: Option<Spot>,
    /// Another name of the same file, which is to cross next. For undo, it is the one ahead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link_behind: Option<Spot>,
}

/// An empty folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Folder {
    pub at: Spot,
    /// All that tasks from before `attributes` recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attributes: Option<Arc<Attributes>>,
    /// For a folder that crosses to another volume: where it is on the other side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterpart: Option<Spot>,
}

impl Folder {
    pub fn plain(at: Spot) -> Self {
        Self { at, mode: None, attributes: None, counterpart: None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub copy: Spot,
    pub state: State,
    /// Some of the lines that the other version lacks.
    pub lines: Vec<String>,
    /// An earlier effect of the same task wrote it, so the file has been counted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_staged: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Move,
    Trash,
    Restore,
    Create,
    Remove,
    /// To a temporary name, on the way to a name that another file is about to leave.
    Park {
        bound_for: Spot,
    },
    Unpark {
        came_from: Spot,
    },
}

impl Purpose {
    fn inverse(&self) -> Self {
        match self.clone() {
            Self::Move => Self::Move,
            Self::Trash => Self::Restore,
            Self::Restore => Self::Trash,
            Self::Create => Self::Remove,
            Self::Remove => Self::Create,
            Self::Park { bound_for } => Self::Unpark { came_from: bound_for },
            Self::Unpark { came_from } => Self::Park { bound_for: came_from },
        }
    }
}

impl FileEffect {
    /// All that a move has in common with others of its batch.
    fn route(&self) -> Option<impl PartialEq> {
        let Self::Move { from, to, state, purpose, .. } = self else { return None };
        Some((from.parent(), to.parent(), state.kind, state.files_inside, purpose))
    }

    fn changed_spots(&self) -> Vec<&Spot> {
        match self {
            Self::Move { from, to, .. } => vec![from, to],
            Self::Copy { to: at, .. } | Self::Replace { at, .. } => vec![at],
            Self::MakeFolder(folder) | Self::RemoveFolder(folder) => vec![&folder.at],
            Self::NoteDate { at, .. } | Self::SetDate { at, .. } => vec![at],
            Self::Keep { .. } => Vec::new(),
        }
    }

    fn ties(&self) -> Option<&Ties> {
        if let Self::Move { ties, .. } = self { ties.as_deref() } else { None }
    }

    fn is_about_a_date(&self) -> bool {
        matches!(self, Self::NoteDate { .. } | Self::SetDate { .. })
    }

    /// Whether this restores `found`, a trashed file that a program went on writing to.
    fn restores_grown(&self, found: &State) -> bool {
        matches!(self, Self::Move { state, purpose: Purpose::Restore, .. } if state.has_grown_into(found))
    }

    fn read_spot(&self) -> Option<&Spot> {
        match self {
            Self::Copy { from: at, .. } | Self::Keep { at, .. } => Some(at),
            _ => None,
        }
    }
}

impl Effect for FileEffect {
    const DOMAIN: &'static str = "file";

    fn describe(&self) -> Option<Description> {
        describe::describe(self)
    }

    fn impact(&self) -> Impact {
        impact::impact(self)
    }

    fn is_guard(&self) -> bool {
        matches!(self, Self::Keep { .. })
    }

    fn footprint(&self) -> Footprint {
        // Treating two spellings as one target is safe on every volume: at worst it costs a wave.
        let target = |spot: &Spot| belay_intent::fold(&spot.as_path().to_string_lossy());
        let changed = self.changed_spots();
        let read = self.read_spot().or_else(|| self.ties()?.link_ahead.as_ref());
        let folders = changed.iter().copied().chain(read).flat_map(Spot::ancestors).map(|folder| target(&folder));
        Footprint {
            needs: folders.chain(read.map(target)).collect(),
            changes: changed.into_iter().map(target).collect(),
        }
    }

    fn inverse(&self) -> Option<Self> {
        Some(match self.clone() {
            Self::Move { from, to, state, purpose, mut ties, .. } => {
                if let Some(ties) = &mut ties {
                    std::mem::swap(&mut ties.link_ahead, &mut ties.link_behind);
                }
                Self::Move { from: to, to: from, state, purpose: purpose.inverse(), note: None, ties }
            }
            Self::Copy { to, state, slot, .. } => Self::Move {
                from: to,
                to: slot,
                state: state.unstamped(),
                purpose: Purpose::Remove,
                note: None,
                ties: None,
            },
            Self::Replace { at, before, after } => Self::Replace { at, before: after, after: before },
            Self::MakeFolder(folder) => Self::RemoveFolder(folder),
            Self::RemoveFolder(folder) => Self::MakeFolder(folder),
            Self::NoteDate { at, modified_ns } => Self::SetDate { at, modified_ns },
            Self::SetDate { at, modified_ns } => Self::NoteDate { at, modified_ns },
            guard @ Self::Keep { .. } => guard,
        })
    }

    fn can_undo(&self) -> bool {
        true
    }

    fn lines(&self) -> usize {
        let is_parking = matches!(self, Self::Move { purpose: Purpose::Park { .. }, .. });
        usize::from(!(is_parking || self.is_guard() || self.is_about_a_date()))
    }

    fn is_alike(&self, other: &Self) -> bool {
        self.route().is_some_and(|route| Some(route) == other.route())
    }

    fn rehearse(effects: &[&Self], occasion: Occasion, world: &World) -> Result<Vec<Outlook<Self>>> {
        rehearse::rehearse(effects, occasion, world)
    }

    fn apply(effects: &[&Self], world: &World, tick: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        apply::apply_wave(effects, &Folders::new(world), tick)
    }

    fn probe(effects: &[&Self], world: &World) -> Result<Vec<Phase>> {
        let folders = Folders::new(world);
        effects.iter().map(|effect| probe::probe(effect, &folders).map_err(effect.fault("check"))).collect()
    }

    fn settle(effects: &[&Self], world: &World) -> Result<()> {
        let folders = Folders::new(world);
        effects.iter().try_for_each(|effect| probe::settle(effect, &folders).map_err(effect.fault("tidy up after")))
    }
}
