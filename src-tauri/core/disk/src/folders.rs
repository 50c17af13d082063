//! The real folders, reached by handle, one name at a time and never through a link.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use belay_executor::{PlaceKind, World};
use belay_intent::{Cause, Refusal, fold};
use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, DirEntry};
use foldhash::HashMap;

use crate::attributes::Attributes;
use crate::os::{self, Volume};
use crate::{Kind, Spot, State};

/// Well under the usual limit of open files.
const HANDLES_KEPT: usize = 128;
const WORTH_A_THREAD: usize = 1000;

pub struct Folders {
    pub world: World,
    off_limits: Vec<Spot>,
    handles: RefCell<HashMap<Spot, Rc<Handle>>>,
}

pub struct Handle {
    pub dir: Dir,
    pub volume: Volume,
    pub is_read_only: bool,
}

impl Folders {
    pub fn new(world: &World) -> Self {
        let mut folders = Self { world: world.clone(), off_limits: Vec::new(), handles: RefCell::default() };
        for own in world.off_limits.iter().filter_map(|path| fs::canonicalize(path).ok()) {
            let inside = world.places_of(PlaceKind::Folder).filter(|place| Path::new(&place.address).starts_with(&own));
            folders
                .off_limits
                .extend(inside.map(|place| Spot::place(&place.name)).chain(folders.spot_of(&own)).collect::<Vec<_>>());
        }
        folders
    }

    /// Where an absolute path without links is, if it is in an added folder.
    pub fn spot_of(&self, path: &Path) -> Option<Spot> {
        self.world.places_of(PlaceKind::Folder).find_map(|place| {
            Some(
                path.strip_prefix(&place.address).ok()?.iter().fold(Spot::place(&place.name), |at, name| at.join(name)),
            )
        })
    }

    pub fn path_of(&self, spot: &Spot) -> io::Result<PathBuf> {
        let root = if spot.is_kept() {
            self.world.snapshots()
        } else {
            self.place(spot).map_err(io::Error::other)?.address.clone().into()
        };
        Ok(spot.names().skip(1).fold(root, |path, name| path.join(name)))
    }

    pub fn is_off_limits(&self, spot: &Spot) -> bool {
        self.off_limits.iter().any(|own| spot.is_within(own))
    }

    pub fn require_changeable(&self, spot: &Spot) -> Result<(), Refusal> {
        if spot.is_kept() {
            return Ok(());
        }
        self.place(spot)?.require_writable()?;
        if spot.parent().is_none() {
            return Err(Cause::Denied.because(format!("{spot} is an added folder. Belay changes only what is in it.")));
        }
        if self.off_limits.iter().any(|own| spot.is_within(own) || own.is_within(spot)) {
            return Err(Cause::Denied.because(format!("{spot} holds Belay's own data, which no task may touch.")));
        }
        let protected = self.world.rules.policy.iter().flat_map(|policy| &policy.protected.paths);
        for path in protected {
            let [own, guarded] =
                [spot.to_string(), self.spot_of(Path::new(path)).map_or(path.clone(), |it| it.to_string())]
                    .map(|it| PathBuf::from(fold(&it)));
            if own.starts_with(&guarded) || guarded.starts_with(&own) {
                return Err(Cause::Denied.because(format!(
                    "Your rule “protected.paths: {path}” does not allow this. Change the request, or the rule."
                )));
            }
        }
        Ok(())
    }

    pub fn handle(&self, folder: &Spot) -> io::Result<Rc<Handle>> {
        if let Some(handle) = self.handles.borrow().get(folder) {
            return Ok(handle.clone());
        }
        if self.is_off_limits(folder) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it holds Belay's own data"));
        }
        let dir = match folder.parent() {
            Some(parent) => self.handle(&parent)?.dir.open_dir_nofollow(folder.name())?,
            None => self.open_root(folder)?,
        };
        let handle = Rc::new(Handle { volume: os::volume(&dir)?, is_read_only: os::is_read_only(&dir), dir });
        let mut handles = self.handles.borrow_mut();
        if handles.len() >= HANDLES_KEPT {
            handles.clear();
        }
        handles.insert(folder.clone(), handle.clone());
        Ok(handle)
    }

    /// The folder that holds `spot`.
    pub fn holder(&self, spot: &Spot) -> io::Result<Rc<Handle>> {
        self.handle(&spot.parent().ok_or(ErrorKind::InvalidInput)?)
    }

    /// As [`Self::holder`], making a task's own snapshot folder on first use.
    pub fn holder_for_writing(&self, spot: &Spot) -> io::Result<Rc<Handle>> {
        match (self.holder(spot), spot.parent()) {
            (Err(error), Some(parent)) if error.kind() == ErrorKind::NotFound && spot.is_kept() => {
                let snapshots = self.holder(&parent)?;
                snapshots.dir.create_dir(parent.name())?;
                os::sync(&snapshots.dir)?;
                self.holder(spot)
            }
            (outcome, _) => outcome,
        }
    }

    /// `None` if nothing is there. An added folder that is away is an error, not an empty folder.
    pub fn state(&self, spot: &Spot) -> io::Result<Option<(State, Volume)>> {
        let Some(parent) = spot.parent() else {
            let root = self.handle(spot)?;
            return Ok(Some((os::state_of(&root.dir.dir_metadata()?), root.volume)));
        };
        let holder = match self.handle(&parent) {
            Ok(holder) => holder,
            Err(error) if self.state(&parent)?.is_some_and(|(state, _)| state.kind == Kind::Folder) => {
                return Err(error);
            }
            Err(_) => return Ok(None),
        };
        match holder.dir.symlink_metadata(spot.name()) {
            Ok(metadata) => Ok(Some((os::state_of(&metadata), holder.volume))),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn list(&self, folder: &Spot) -> io::Result<Vec<(OsString, State)>> {
        let listed: Vec<_> = self.handle(folder)?.dir.entries()?.collect::<Result<_, _>>()?;
        let mut entries = if listed.len() < WORTH_A_THREAD {
            states_of(&listed)?
        } else {
            let (front, back) = listed.split_at(listed.len() / 2);
            let mut later = Ok(Vec::new());
            let earlier = std::thread::scope(|scope| {
                scope.spawn(|| later = states_of(back));
                states_of(front)
            });
            earlier?.into_iter().chain(later?).collect()
        };
        entries.retain(|(name, state)| state.kind != Kind::Folder || !self.is_off_limits(&folder.join(name)));
        Ok(entries)
    }

    pub fn open(&self, file: &Spot) -> io::Result<File> {
        os::open(&self.holder(file)?.dir, file.name())
    }

    /// Those that it has now, except that `recorded` ones stand in for what its volume cannot hold.
    pub fn attributes(&self, spot: &Spot, recorded: Option<&Attributes>) -> io::Result<Attributes> {
        let present = os::attributes_of(&self.open(spot)?)?;
        let holder = self.holder(spot)?;
        Ok(match recorded {
            Some(recorded) if holder.volume.is_foreign => recorded.clone(),
            Some(recorded) if !os::holds_extended_attributes(&holder.dir) => {
                Attributes { extended: recorded.extended.clone(), ..present }
            }
            _ => present,
        })
    }

    /// The names of all but the folders, without a look at any of them.
    pub fn file_names(&self, folder: &Spot) -> io::Result<Vec<OsString>> {
        let entries = self.handle(folder)?.dir.entries()?.flatten();
        let files = entries.filter(|entry| !entry.file_type().is_ok_and(|kind| kind.is_dir()));
        Ok(files.map(|entry| entry.file_name()).collect())
    }

    pub fn place(&self, spot: &Spot) -> Result<&belay_executor::Place, Refusal> {
        self.world.place(PlaceKind::Folder, &spot.root().name().to_string_lossy())
    }

    /// The only place where a path becomes authority.
    fn open_root(&self, root: &Spot) -> io::Result<Dir> {
        let path = self.path_of(root)?;
        if root.is_kept() {
            fs::create_dir_all(&path)?;
        } else if fs::canonicalize(&path).ok().as_ref() != Some(&path) {
            return Err(io::Error::other(format!(
                "{} is missing or has become a link; restore it or add it again",
                path.display()
            )));
        }
        Dir::open_ambient_dir(path, cap_std::ambient_authority())
    }
}

/// Without those that have gone since they were listed.
fn states_of(entries: &[DirEntry]) -> io::Result<Vec<(OsString, State)>> {
    let state = |entry: &DirEntry| match entry.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        metadata => Some(metadata.map(|it| (entry.file_name(), os::state_of(&it)))),
    };
    entries.iter().filter_map(state).collect()
}
