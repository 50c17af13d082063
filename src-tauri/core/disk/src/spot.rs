use std::ffi::OsStr;
use std::fmt;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::os;

/// Stands for the snapshots folder. No added folder can have this name.
const KEPT: &str = ":kept";

/// Where something is: the name of an added folder, then exact stored names. It never holds `..`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Spot(PathBuf);

/// File names need not be Unicode.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Bytes(Vec<u8>),
}

impl Spot {
    pub fn place(name: &str) -> Self {
        Self(name.into())
    }

    pub(crate) fn kept(task: &str, slot: usize) -> Self {
        Self([KEPT, task, &slot.to_string()].iter().collect())
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.0.starts_with(KEPT)
    }

    /// `name` is one usable name: read from a folder, or made by [`crate::names::usable`].
    pub(crate) fn join(&self, name: impl AsRef<OsStr>) -> Self {
        Self(self.0.join(name.as_ref()))
    }

    /// `None` for an added folder itself.
    pub fn parent(&self) -> Option<Self> {
        self.0.parent().filter(|parent| !parent.as_os_str().is_empty()).map(|parent| Self(parent.to_owned()))
    }

    pub fn name(&self) -> &OsStr {
        self.0.file_name().unwrap_or_default()
    }

    pub fn names(&self) -> impl Iterator<Item = &OsStr> {
        self.0.iter()
    }

    pub(crate) fn root(&self) -> Self {
        Self(self.names().take(1).collect())
    }

    pub fn is_within(&self, folder: &Self) -> bool {
        self.0.starts_with(&folder.0)
    }

    pub(crate) fn ancestors(&self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), Self::parent)
    }

    pub(crate) fn as_path(&self) -> &Path {
        &self.0
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.is_kept() { formatter.write_str("Belay's saved copy") } else { self.0.display().fmt(formatter) }
    }
}

impl From<Spot> for Stored {
    fn from(spot: Spot) -> Self {
        spot.0.into_os_string().into_string().map_or_else(|raw| Self::Bytes(raw.into_encoded_bytes()), Self::Text)
    }
}

impl TryFrom<Stored> for Spot {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let path: PathBuf = match stored {
            Stored::Text(text) => text.into(),
            Stored::Bytes(bytes) => os::name_from_bytes(bytes).into(),
        };
        let is_plain = path.components().all(|part| matches!(part, Component::Normal(_)));
        if is_plain { Ok(Self(path)) } else { Err("a path that leaves its folder") }
    }
}
