//! The folders as they would be after some effects: what has been touched is in memory, and the rest is read from disk.

mod content;
mod node;
mod paths;
mod volumes;
mod walk;

use std::borrow::Cow;
use std::collections::{BTreeSet, hash_map};
use std::ffi::OsString;

use belay_executor::{Error, PlaceKind, Result, World};
use belay_message::message;
use foldhash::HashMap;

use crate::folders::Folders;
use crate::{Kind, Location, State};
pub(crate) use node::Node;
pub use walk::{Contents, Visit};

const MAX_DEPTH: usize = 256;

/// A file or folder, where it will be.
#[derive(Clone, Debug)]
pub struct Entry {
    pub location: Location,
    pub state: State,
    /// Where its bytes are until the task is applied. A folder that is yet to be made has none.
    pub(crate) content: Option<Location>,
}

pub struct Tree {
    pub(crate) folders: Folders,
    roots: HashMap<Location, Node>,
    /// Bytes that effects will write, and bytes free, for each device.
    demands: HashMap<u64, (u64, u64)>,
    /// Where links have been seen or put.
    pub(crate) links: BTreeSet<Location>,
}

impl Entry {
    pub fn name(&self) -> Cow<'_, str> {
        self.location.name().to_string_lossy()
    }

    pub fn is_folder(&self) -> bool {
        self.state.kind == Kind::Folder
    }

    /// `None` for a file, and for a folder that has no date because it is yet to be made.
    pub(crate) fn folder_date(&self) -> Option<i64> {
        Some(self.state.modified_ns).filter(|date| self.is_folder() && *date != 0)
    }
}

impl Tree {
    pub fn new(world: &World) -> Self {
        Self {
            folders: Folders::new(world),
            roots: HashMap::default(),
            demands: HashMap::default(),
            links: BTreeSet::new(),
        }
    }

    pub fn places(&self) -> Vec<Location> {
        self.folders.world.places_of(PlaceKind::Folder).map(|place| Location::place(&place.name)).collect()
    }

    pub fn entry(&mut self, location: &Location) -> Result<Option<Entry>> {
        Ok(self.node(location)?.map(|node| node.entry(location.clone())))
    }

    /// Everything directly inside, by name. What is not a folder has nothing inside.
    pub fn list(&mut self, folder: &Location) -> Result<Vec<Entry>> {
        let node = self.node(folder)?.filter(|node| node.state.kind == Kind::Folder);
        let Some(content) = node.map(|node| node.content.clone()) else { return Ok(Vec::new()) };
        let on_disk = content.as_ref().map(|content| self.folders.list(content)).transpose();
        let on_disk = on_disk
            .map_err(|cause| Error::fault(message!("disk-doing-read", path = folder), cause))?
            .unwrap_or_default();
        let Some(node) = self.node(folder)? else { return Ok(Vec::new()) };
        let mut known: HashMap<_, _> = node.children.iter().map(|(key, child)| (&**key, child)).collect();
        let mut entries = Vec::new();
        for (name, state) in on_disk {
            let location = folder.join(&name);
            let content =
                content.as_ref().map(|stored| if stored == folder { location.clone() } else { stored.join(&name) });
            match known.remove(&*node.key(&name)) {
                None => entries.push(Entry { location, state, content }),
                Some(None) => {}
                // A volume that ignores case may have been asked for another spelling than the stored one.
                Some(Some(child)) if child.is_unmoved_from(content.as_ref()) => entries.push(child.entry(location)),
                Some(Some(child)) => entries.push(child.entry(folder.join(&child.name))),
            }
        }
        entries.extend(known.into_values().flatten().map(|child| child.entry(folder.join(&child.name))));
        entries.retain(|entry| !entry.is_folder() || !self.folders.is_off_limits(&entry.location));
        entries.sort_unstable_by(|a, b| a.location.as_path().as_os_str().cmp(b.location.as_path().as_os_str()));
        self.links
            .extend(entries.iter().filter(|entry| entry.state.kind == Kind::Link).map(|link| link.location.clone()));
        Ok(entries)
    }

    /// The names of the files directly inside, in no order. It costs far less than [`Self::list`].
    pub fn file_names(&mut self, folder: &Location) -> Result<Vec<OsString>> {
        let content = self.node(folder)?.and_then(|node| node.content.clone());
        let mut names = content.and_then(|content| self.folders.file_names(&content).ok()).unwrap_or_default();
        let Some(node) = self.node(folder)? else { return Ok(Vec::new()) };
        names.retain(|name| !node.children.contains_key(&*node.key(name)));
        let known = node.children.values().flatten().filter(|child| child.state.kind != Kind::Folder);
        names.extend(known.map(|child| child.name.clone()));
        Ok(names)
    }

    /// The thing called `name` in the folder that holds `entry`.
    pub fn beside(&mut self, entry: &Entry, name: &str) -> Result<Option<Entry>> {
        let is_one_name = !name.contains('/') && !matches!(name, "" | "." | "..");
        let folder = entry.location.parent().filter(|_| is_one_name);
        folder.map_or(Ok(None), |folder| self.entry(&folder.join(name)))
    }

    pub(crate) fn node(&mut self, location: &Location) -> Result<Option<&mut Node>> {
        let fault = |cause| Error::fault(message!("disk-doing-reach", path = location), cause);
        let mut node = match self.roots.entry(location.root()) {
            hash_map::Entry::Occupied(root) => root.into_mut(),
            hash_map::Entry::Vacant(unknown) => match Node::read(location.root(), &self.folders).map_err(fault)? {
                Some(root) => unknown.insert(root),
                None => return Ok(None),
            },
        };
        for name in location.names().skip(1) {
            match node.child(name, &self.folders).map_err(fault)? {
                Some(child) => node = child,
                None => return Ok(None),
            }
        }
        Ok(Some(node))
    }

    /// Takes a file that was listed to be still as it was, which spares a second look until the approval.
    pub(crate) fn trust_listing(&mut self, file: &Entry) -> Result<()> {
        let Entry { location, state, content } = file.clone();
        let Some(holder) = location.parent().filter(|_| !file.is_folder()) else { return Ok(()) };
        let listed_in = content.as_ref().and_then(Location::parent);
        if let Some(holder) = self.node(&holder)?.filter(|holder| holder.content == listed_in) {
            let node = Node::new(&location, state, content, holder.volume);
            let key = holder.key(location.name()).into_owned();
            holder.children.entry(key).or_insert(Some(Box::new(node)));
        }
        Ok(())
    }

    /// Puts `node` at `location`, whose folder must be there, and returns what was known to be there.
    pub(crate) fn put(&mut self, location: &Location, node: Option<Node>) -> Result<Option<Node>> {
        let Some(holder) = location.parent().map(|parent| self.node(&parent)).transpose()?.flatten() else {
            return Ok(None);
        };
        let node = node.map(|node| Box::new(Node { name: location.name().to_owned(), volume: holder.volume, ..node }));
        let key = holder.key(location.name()).into_owned();
        if let Some(mut spellings) = holder.spellings.take() {
            spellings.remove_like(location.name(), |other| holder.key(other) == key);
            if node.is_some() {
                spellings.add(location.name());
            }
            holder.spellings = Some(spellings);
        }
        Ok(holder.children.insert(key, node).flatten().map(|node| *node))
    }
}
