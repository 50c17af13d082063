use std::path::PathBuf;

use belay_intent::{Cause, Refusal, fold};
use jiff::ZonedDateTime;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Limits, snapshots};

/// Something that the person has added. Nothing else is within reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Place {
    pub name: String,
    pub kind: PlaceKind,
    /// A path or a server's address, never with a secret in it.
    pub address: String,
    #[serde(default)]
    pub read_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PlaceKind {
    Folder,
}

/// All that one command may reach, and when it runs.
#[derive(Clone)]
pub struct World {
    pub places: Vec<Place>,
    pub home: PathBuf,
    /// Belay's own folders, which are out of reach even inside an added folder.
    pub off_limits: Vec<PathBuf>,
    pub limits: Limits,
    pub now: ZonedDateTime,
}

impl World {
    pub fn new(home: PathBuf, places: Vec<Place>) -> Self {
        Self { places, off_limits: vec![home.clone()], home, limits: Limits::default(), now: ZonedDateTime::now() }
    }

    pub fn places_of(&self, kind: PlaceKind) -> impl Iterator<Item = &Place> {
        self.places.iter().filter(move |place| place.kind == kind)
    }

    pub fn place(&self, kind: PlaceKind, name: &str) -> Result<&Place, Refusal> {
        self.places_of(kind).find(|place| fold(&place.name) == fold(name)).ok_or_else(|| {
            let known: Vec<_> = self.places_of(kind).map(|place| place.name.as_str()).collect();
            let next = if known.is_empty() { String::new() } else { format!(", or use {}", known.join(", ")) };
            Cause::UnknownName.because(format!("“{name}” has not been added to Belay. Add it first{next}."))
        })
    }

    /// Where tasks keep what they stage, replace or remove, in a folder each.
    pub fn snapshots(&self) -> PathBuf {
        snapshots::root(&self.home)
    }
}

impl Place {
    pub fn require_writable(&self) -> Result<(), Refusal> {
        if self.read_only {
            return Err(
                Cause::Denied.because(format!("{} was added read-only. Add it again to allow changes.", self.name))
            );
        }
        Ok(())
    }
}
