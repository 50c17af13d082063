//! The real folders, reached by handle, one name at a time and never through a link.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use belay_executor::{PlaceKind, World};
use belay_message::message;
use belay_plan::{Cause, Refusal, fold};
use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, DirEntry};
use foldhash::HashMap;

use crate::attributes::Attributes;
use crate::os::{self, Volume};
use crate::{Kind, Location, State};

/// Well under the usual limit of open files.
const HANDLES_KEPT: usize = 128;
const WORTH_A_THREAD: usize = 1000;

pub struct Folders {
    pub world: World,
    off_limits: Vec<Location>,
    handles: RefCell<HashMap<Location, Rc<Handle>>>,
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
            folders.off_limits.extend(inside.map(|place| Location::place(&place.name)));
            folders.off_limits.extend(folders.location_of(&own));
        }
        folders
    }

    /// Where an absolute path without links is, if it is in an added folder.
    pub fn location_of(&self, path: &Path) -> Option<Location> {
        self.world.places_of(PlaceKind::Folder).find_map(|place| {
            let inside = path.strip_prefix(&place.address).ok()?;
            Some(inside.iter().fold(Location::place(&place.name), |at, name| at.join(name)))
        })
    }

    pub fn path_of(&self, location: &Location) -> io::Result<PathBuf> {
        let root = if location.is_kept() {
            self.world.snapshots()
        } else {
            self.place(location).map_err(|refusal| io::Error::other(refusal.message))?.address.clone().into()
        };
        Ok(location.names().skip(1).fold(root, |path, name| path.join(name)))
    }

    pub fn is_off_limits(&self, location: &Location) -> bool {
        self.off_limits.iter().any(|own| location.is_within(own))
    }

    pub fn require_changeable(&self, location: &Location) -> Result<(), Refusal> {
        if location.is_kept() {
            return Ok(());
        }
        self.place(location)?.require_writable()?;
        if location.parent().is_none() {
            return Err(Cause::Denied.because(message!("disk-is-added-folder", path = location)));
        }
        if self.off_limits.iter().any(|own| location.is_within(own) || own.is_within(location)) {
            return Err(Cause::Denied.because(message!("disk-own-data", path = location)));
        }
        let protected = self.world.rules.policy.iter().flat_map(|policy| &policy.protected.paths);
        for path in protected {
            let own = PathBuf::from(fold(&location.to_string()));
            let guarded = self.location_of(Path::new(path)).map_or(path.clone(), |guarded| guarded.to_string());
            let guarded = PathBuf::from(fold(&guarded));
            if own.starts_with(&guarded) || guarded.starts_with(&own) {
                return Err(Cause::Denied.because(message!("disk-protected-path", path)));
            }
        }
        Ok(())
    }

    pub fn handle(&self, folder: &Location) -> io::Result<Rc<Handle>> {
        if let Some(handle) = self.handles.borrow().get(folder) {
            return Ok(handle.clone());
        }
        if self.is_off_limits(folder) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, message!("disk-cause-own-data")));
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

    /// The folder that holds `location`.
    pub fn holder(&self, location: &Location) -> io::Result<Rc<Handle>> {
        self.handle(&location.parent().ok_or(ErrorKind::InvalidInput)?)
    }

    /// As [`Self::holder`], making a task's own snapshot folder on first use.
    pub fn holder_for_writing(&self, location: &Location) -> io::Result<Rc<Handle>> {
        match (self.holder(location), location.parent()) {
            (Err(error), Some(parent)) if error.kind() == ErrorKind::NotFound && location.is_kept() => {
                let snapshots = self.holder(&parent)?;
                snapshots.dir.create_dir(parent.name())?;
                os::sync(&snapshots.dir)?;
                self.holder(location)
            }
            (outcome, _) => outcome,
        }
    }

    /// `None` if nothing is there. An added folder that is away is an error, not an empty folder.
    pub fn state(&self, location: &Location) -> io::Result<Option<(State, Volume)>> {
        let Some(parent) = location.parent() else {
            let root = self.handle(location)?;
            return Ok(Some((os::state_of(&root.dir.dir_metadata()?), root.volume)));
        };
        let holder = match self.handle(&parent) {
            Ok(holder) => holder,
            Err(error) if self.state(&parent)?.is_some_and(|(state, _)| state.kind == Kind::Folder) => {
                return Err(error);
            }
            Err(_) => return Ok(None),
        };
        match holder.dir.symlink_metadata(location.name()) {
            Ok(metadata) => Ok(Some((os::state_of(&metadata), holder.volume))),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn list(&self, folder: &Location) -> io::Result<Vec<(OsString, State)>> {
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

    pub fn open(&self, file: &Location) -> io::Result<File> {
        os::open(&self.holder(file)?.dir, file.name())
    }

    /// Those that it has now, except that `recorded` ones stand in for what its volume cannot hold.
    pub fn attributes(&self, location: &Location, recorded: Option<&Attributes>) -> io::Result<Attributes> {
        let present = os::attributes_of(&self.open(location)?)?;
        let holder = self.holder(location)?;
        Ok(match recorded {
            Some(recorded) if holder.volume.is_foreign => recorded.clone(),
            Some(recorded) if !os::holds_extended_attributes(&holder.dir) => {
                Attributes { extended: recorded.extended.clone(), ..present }
            }
            _ => present,
        })
    }

    /// The names of all but the folders, without a look at any of them.
    pub fn file_names(&self, folder: &Location) -> io::Result<Vec<OsString>> {
        let entries = self.handle(folder)?.dir.entries()?.flatten();
        let files = entries.filter(|entry| !entry.file_type().is_ok_and(|kind| kind.is_dir()));
        Ok(files.map(|entry| entry.file_name()).collect())
    }

    pub fn place(&self, location: &Location) -> Result<&belay_executor::Place, Refusal> {
        self.world.place(PlaceKind::Folder, &location.root().name().to_string_lossy())
    }

    /// The only folder that is opened by its path. All others are opened from their parent's handle.
    fn open_root(&self, root: &Location) -> io::Result<Dir> {
        let path = self.path_of(root)?;
        if root.is_kept() {
            fs::create_dir_all(&path)?;
        } else if fs::canonicalize(&path).ok().as_ref() != Some(&path) {
            return Err(io::Error::other(message!("disk-cause-place-missing", path)));
        }
        Dir::open_ambient_dir(path, cap_std::ambient_authority())
    }
}

/// Without those that have gone since they were listed.
fn states_of(entries: &[DirEntry]) -> io::Result<Vec<(OsString, State)>> {
    let state = |entry: &DirEntry| match entry.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        metadata => Some(metadata.map(|metadata| (entry.file_name(), os::state_of(&metadata)))),
    };
    entries.iter().filter_map(state).collect()
}
