//! The folders as they would be after some effects: what has been touched is in memory, and the rest is read from disk.

use std::borrow::Cow;
use std::collections::{BTreeSet, hash_map};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use belay_executor::{Error, PlaceKind, Result, World};
use belay_intent::Cause;
use foldhash::{HashMap, HashSet};

use crate::attributes::Attributes;
use crate::bundles::{is_a_bundle, marks_a_repository};
use crate::folders::Folders;
use crate::os::{self, Volume};
use crate::spellings::Spellings;
use crate::state::hash_of;
use crate::{Kind, Spot, State, names};

const MAX_DEPTH: usize = 256;

/// A file or folder, where it will be.
#[derive(Clone, Debug)]
pub struct Entry {
    pub spot: Spot,
    pub state: State,
    /// Where its bytes are until the task is applied. A folder that is yet to be made has none.
    pub(crate) content: Option<Spot>,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub name: OsString,
    pub state: State,
    pub content: Option<Spot>,
    pub volume: Volume,
    /// A folder in which this user can add or remove nothing.
    pub is_read_only: bool,
    /// What is known of the names inside. `None` is a name known to be free.
    pub children: HashMap<OsString, Option<Box<Node>>>,
    /// Made when a name is first resolved in it, so that each further name does not list it again.
    pub spellings: Option<Box<Spellings>>,
}

pub struct Tree {
    pub(crate) folders: Folders,
    roots: HashMap<Spot, Node>,
    /// Bytes that effects will write, and bytes free, for each device.
    demands: HashMap<u64, (u64, u64)>,
    /// Where links have been seen or put.
    pub(crate) links: BTreeSet<Spot>,
}

/// A file, or a folder with all that is inside it.
#[derive(Default)]
pub struct Contents {
    /// Each folder comes before what it holds.
    pub entries: Vec<Entry>,
    /// The folders among them that could not be listed.
    pub unreadable: BTreeSet<Spot>,
    /// The bundles and repositories among them.
    pub(crate) bundles: HashSet<Spot>,
}

/// What a walk meets: a folder's whole listing, or the reason that it could not be listed.
pub struct Visit {
    pub folder: Entry,
    pub depth: usize,
    pub listing: Result<Vec<Entry>>,
}

impl Entry {
    pub fn name(&self) -> Cow<'_, str> {
        self.spot.name().to_string_lossy()
    }

    pub fn is_folder(&self) -> bool {
        self.state.kind == Kind::Folder
    }

    /// `None` for a file, and for a folder that has no date because it is yet to be made.
    pub(crate) fn folder_date(&self) -> Option<i64> {
        Some(self.state.modified_ns).filter(|date| self.is_folder() && *date != 0)
    }
}

impl Visit {
    pub fn is_a_bundle(&self) -> bool {
        let listing = self.listing.as_deref().unwrap_or_default();
        let holds = |name: &str| listing.binary_search_by(|entry| entry.spot.name().cmp(name.as_ref())).is_ok();
        is_a_bundle(&self.folder.name(), holds)
    }

    pub fn is_a_repository(&self) -> bool {
        self.listing.iter().flatten().any(|entry| marks_a_repository(&entry.name()))
    }
}

impl Node {
    pub fn key<'a>(&self, name: &'a OsStr) -> Cow<'a, OsStr> {
        // The usual volumes of macOS and Windows ignore case too.
        let ignores_case = self.volume.is_foreign || !cfg!(target_os = "linux");
        if ignores_case { Cow::Owned(name.to_string_lossy().to_lowercase().into()) } else { Cow::Borrowed(name) }
    }

    fn child(&mut self, name: &OsStr, folders: &Folders) -> io::Result<Option<&mut Node>> {
        let key = self.key(name);
        if !self.children.contains_key(&*key) {
            let content = self.content.as_ref().filter(|_| self.state.kind == Kind::Folder).map(|it| it.join(name));
            let child = content.map(|content| Self::read(content, folders)).transpose()?.flatten();
            return Ok(self.children.entry(key.into_owned()).or_insert(child.map(Box::new)).as_deref_mut());
        }
        Ok(self.children.get_mut(&*key).and_then(Option::as_deref_mut))
    }

    fn read(content: Spot, folders: &Folders) -> io::Result<Option<Self>> {
        let Some((state, holder)) = folders.state(&content)? else { return Ok(None) };
        // A folder may be where another volume is mounted.
        let own = (state.kind == Kind::Folder).then(|| folders.handle(&content).ok()).flatten();
        let is_read_only = own.as_ref().is_some_and(|handle| handle.is_read_only);
        let volume = own.map_or(holder, |handle| handle.volume);
        Ok(Some(Self { is_read_only, ..Self::new(&content, state, Some(content.clone()), volume) }))
    }

    pub fn new(spot: &Spot, state: State, content: Option<Spot>, volume: Volume) -> Self {
        Self {
            name: spot.name().to_owned(),
            state,
            content,
            volume,
            is_read_only: false,
            children: HashMap::default(),
            spellings: None,
        }
    }

    fn entry(&self, spot: Spot) -> Entry {
        Entry { spot, state: self.state.clone(), content: self.content.clone() }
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

    pub fn places(&self) -> Vec<Spot> {
        self.folders.world.places_of(PlaceKind::Folder).map(|place| Spot::place(&place.name)).collect()
    }

    /// The spot that a plan means by `path`. Names that exist are matched forgivingly; the rest are made usable.
    pub fn resolve(&mut self, path: &str) -> Result<Spot> {
        let is_plain = |part: Component| !matches!(part, Component::ParentDir);
        let path: PathBuf = match Path::new(path) {
            path if !path.components().all(is_plain) || path.components().count() > MAX_DEPTH => None,
            path if path.is_absolute() => self.folders.spot_of(path).map(|spot| spot.as_path().to_owned()),
            path => Some(path.components().filter(|part| *part != Component::CurDir).collect()),
        }
        .ok_or_else(|| Cause::Denied.because(format!("“{path}” is outside the folders that were added to Belay.")))?;
        let mut names = path.iter();
        let place = self.folders.world.place(PlaceKind::Folder, &names.next().unwrap_or_default().to_string_lossy())?;
        let spot = names.try_fold(Spot::place(&place.name), |folder, name| self.resolve_name(&folder, name))?;
        if self.folders.is_off_limits(&spot) {
            return Err(Cause::Denied
                .because(format!("{spot} holds Belay's own data, which no task may touch."))
                .into());
        }
        Ok(spot)
    }

    /// As [`Self::resolve`], for a folder that is to be written into.
    pub fn resolve_for_writing(&mut self, path: &str) -> Result<Spot> {
        let spot = self.resolve(path)?;
        self.folders.place(&spot)?.require_writable()?;
        Ok(spot)
    }

    /// The thing in `folder` that `name` means, or else a usable name for a new one.
    pub fn resolve_name(&mut self, folder: &Spot, name: &OsStr) -> Result<Spot> {
        let alike = self.names_like(folder, name)?;
        match (alike.iter().find(|own| *own == name), &alike[..]) {
            (Some(own), _) | (None, [own]) => Ok(folder.join(own)),
            (None, []) => Ok(folder.join(self.usable_in(folder, name, "")?)),
            (None, [first, second, ..]) => {
                let (first, second) = (folder.join(first), folder.join(second));
                Err(Cause::Ambiguous.because(format!("Both {first} and {second} exist. Spell one exactly.")).into())
            }
        }
    }

    fn names_like(&mut self, folder: &Spot, name: &OsStr) -> Result<Vec<OsString>> {
        if self.folders.is_off_limits(folder) {
            return Ok(Vec::new());
        }
        if self.node(folder)?.is_some_and(|node| node.spellings.is_none()) {
            let mut spellings = Spellings::default();
            self.list(folder)?.iter().for_each(|entry| spellings.add(entry.spot.name()));
            if let Some(node) = self.node(folder)? {
                node.spellings = Some(Box::new(spellings));
            }
        }
        let spellings = self.node(folder)?.and_then(|node| node.spellings.as_ref());
        Ok(spellings.map_or_else(Vec::new, |spellings| spellings.like(name)))
    }

    pub fn existing(&mut self, path: &str) -> Result<Entry> {
        let spot = self.resolve(path)?;
        self.entry(&spot)?
            .ok_or_else(|| Cause::UnknownName.because(format!("There is no {spot}. Check the name.")).into())
    }

    pub fn entry(&mut self, spot: &Spot) -> Result<Option<Entry>> {
        Ok(self.node(spot)?.map(|node| node.entry(spot.clone())))
    }

    /// Everything directly inside, by name. What is not a folder has nothing inside.
    pub fn list(&mut self, folder: &Spot) -> Result<Vec<Entry>> {
        let node = self.node(folder)?.filter(|node| node.state.kind == Kind::Folder);
        let Some(content) = node.map(|node| node.content.clone()) else { return Ok(Vec::new()) };
        let on_disk = content.as_ref().map(|content| self.folders.list(content)).transpose();
        let on_disk = on_disk.map_err(|cause| Error::fault(format!("read {folder}"), cause))?.unwrap_or_default();
        let Some(node) = self.node(folder)? else { return Ok(Vec::new()) };
        let mut known: HashMap<_, _> = node.children.iter().map(|(key, child)| (&**key, child)).collect();
        let mut entries = Vec::new();
        for (name, state) in on_disk {
            let spot = folder.join(&name);
            let content =
                content.as_ref().map(|stored| if stored == folder { spot.clone() } else { stored.join(&name) });
            match known.remove(&*node.key(&name)) {
                None => entries.push(Entry { spot, state, content }),
                Some(None) => {}
                // A volume that ignores case may have been asked for another spelling than the stored one.
                Some(Some(child)) if child.is_unmoved_from(content.as_ref()) => entries.push(child.entry(spot)),
                Some(Some(child)) => entries.push(child.entry(folder.join(&child.name))),
            }
        }
        entries.extend(known.into_values().flatten().map(|child| child.entry(folder.join(&child.name))));
        entries.retain(|entry| !entry.is_folder() || !self.folders.is_off_limits(&entry.spot));
        entries.sort_unstable_by(|a, b| a.spot.as_path().as_os_str().cmp(b.spot.as_path().as_os_str()));
        self.links.extend(entries.iter().filter(|entry| entry.state.kind == Kind::Link).map(|link| link.spot.clone()));
        Ok(entries)
    }

    /// The names of the files directly inside, in no order. It costs far less than [`Self::list`].
    pub fn file_names(&mut self, folder: &Spot) -> Result<Vec<OsString>> {
        let content = self.node(folder)?.and_then(|node| node.content.clone());
        let mut names = content.and_then(|content| self.folders.file_names(&content).ok()).unwrap_or_default();
        let Some(node) = self.node(folder)? else { return Ok(Vec::new()) };
        names.retain(|name| !node.children.contains_key(&*node.key(name)));
        let known = node.children.values().flatten().filter(|child| child.state.kind != Kind::Folder);
        names.extend(known.map(|child| child.name.clone()));
        Ok(names)
    }

    /// Visits `start` and then, breadth first, the folders that `visit` returns.
    pub fn walk(&mut self, start: Entry, mut visit: impl FnMut(Visit) -> Result<Vec<Entry>>) -> Result<()> {
        let mut waiting = std::collections::VecDeque::from([(start, 0)]);
        while let Some((folder, depth)) = waiting.pop_front() {
            if depth > MAX_DEPTH {
                return Err(Cause::Limit
                    .because(format!("Folders are nested more than {MAX_DEPTH} deep there."))
                    .into());
            }
            let listing = self.list(&folder.spot);
            waiting.extend(visit(Visit { folder, depth, listing })?.into_iter().map(|inner| (inner, depth + 1)));
        }
        Ok(())
    }

    pub fn contents(&mut self, top: &Entry) -> Result<Contents> {
        let mut contents = Contents { entries: vec![top.clone()], ..Contents::default() };
        if !top.is_folder() {
            return Ok(contents);
        }
        let limits = self.folders.world.limits;
        self.walk(top.clone(), |visit| {
            let is_whole = visit.is_a_bundle() || visit.is_a_repository();
            contents.bundles.extend(is_whole.then(|| visit.folder.spot.clone()));
            let Ok(listing) = visit.listing else {
                contents.unreadable.insert(visit.folder.spot);
                return Ok(Vec::new());
            };
            contents.entries.extend(listing.iter().cloned());
            limits.admit_rows(contents.entries.len())?;
            Ok(listing.into_iter().filter(Entry::is_folder).collect())
        })?;
        Ok(contents)
    }

    /// How many files can be seen in `folder`, at any depth.
    pub(crate) fn count_files(&mut self, folder: &Entry) -> Result<usize> {
        let mut count = 0;
        self.walk(folder.clone(), |visit| {
            let (folders, files): (Vec<_>, Vec<_>) =
                visit.listing.unwrap_or_default().into_iter().partition(Entry::is_folder);
            count += files.len();
            Ok(folders)
        })?;
        Ok(count)
    }

    pub fn open(&self, file: &Entry) -> Result<File> {
        let opened =
            file.content.as_ref().ok_or(io::ErrorKind::IsADirectory.into()).and_then(|it| self.folders.open(it));
        opened.map_err(|cause| Error::fault(format!("read {}", file.spot), cause))
    }

    /// For a library that must open the file itself.
    pub fn path_of(&self, file: &Entry) -> Result<PathBuf> {
        let path = self.folders.path_of(file.content.as_ref().unwrap_or(&file.spot));
        path.map_err(|cause| Error::fault(format!("read {}", file.spot), cause))
    }

    /// The thing called `name` in the folder that holds `entry`.
    pub fn beside(&mut self, entry: &Entry, name: &str) -> Result<Option<Entry>> {
        let is_one_name = !name.contains('/') && !matches!(name, "" | "." | "..");
        let folder = entry.spot.parent().filter(|_| is_one_name);
        folder.map_or(Ok(None), |folder| self.entry(&folder.join(name)))
    }

    pub fn read(&self, file: &Entry) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.open(file)?.take(file.state.size).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|cause| Error::fault(format!("read {}", file.spot), cause))
    }

    /// The hash of the file's first `bytes` bytes.
    pub fn hash(&self, file: &Entry, bytes: u64) -> Result<String> {
        hash_of(self.open(file)?.take(bytes)).map_err(|cause| Error::fault(format!("read {}", file.spot), cause))
    }

    /// Whether the file's content is really here, and not only in a cloud that lists it.
    pub fn is_local(&self, file: &Entry) -> bool {
        let is_remote = |content: &Spot| self.folders.holder(content).is_ok_and(|holder| holder.volume.is_foreign);
        let is_placeholder = || {
            file.content.as_ref().is_some_and(is_remote)
                || self.open(file).is_ok_and(|it| os::is_marked_placeholder(&it))
        };
        !(file.state.is_hollow() && is_placeholder())
    }

    pub(crate) fn node(&mut self, spot: &Spot) -> Result<Option<&mut Node>> {
        let fault = |cause| Error::fault(format!("reach {spot}"), cause);
        let mut node = match self.roots.entry(spot.root()) {
            hash_map::Entry::Occupied(root) => root.into_mut(),
            hash_map::Entry::Vacant(unknown) => match Node::read(spot.root(), &self.folders).map_err(fault)? {
                Some(root) => unknown.insert(root),
                None => return Ok(None),
            },
        };
        for name in spot.names().skip(1) {
            match node.child(name, &self.folders).map_err(fault)? {
                Some(child) => node = child,
                None => return Ok(None),
            }
        }
        Ok(Some(node))
    }

    /// Takes a file that was listed to be still as it was, which spares a second look until the approval.
    pub(crate) fn recall(&mut self, file: &Entry) -> Result<()> {
        let Entry { spot, state, content } = file.clone();
        let Some(holder) = spot.parent().filter(|_| !file.is_folder()) else { return Ok(()) };
        if let Some(holder) = self.node(&holder)?.filter(|it| it.content == content.as_ref().and_then(Spot::parent)) {
            let node = Node::new(&spot, state, content, holder.volume);
            let key = holder.key(spot.name()).into_owned();
            holder.children.entry(key).or_insert(Some(Box::new(node)));
        }
        Ok(())
    }

    /// Puts `node` at `spot`, whose folder must be there, and returns what was known to be there.
    pub(crate) fn put(&mut self, spot: &Spot, node: Option<Node>) -> Result<Option<Node>> {
        let Some(holder) = spot.parent().map(|parent| self.node(&parent)).transpose()?.flatten() else {
            return Ok(None);
        };
        let node = node.map(|node| Box::new(Node { name: spot.name().to_owned(), volume: holder.volume, ..node }));
        let key = holder.key(spot.name()).into_owned();
        if let Some(mut spellings) = holder.spellings.take() {
            spellings.remove_like(spot.name(), |other| holder.key(other) == key);
            if node.is_some() {
                spellings.add(spot.name());
            }
            holder.spellings = Some(spellings);
        }
        Ok(holder.children.insert(key, node).flatten().map(|node| *node))
    }

    /// The volume that `spot` is on, or would be on.
    pub(crate) fn volume(&mut self, spot: &Spot) -> Result<Volume> {
        for near in std::iter::once(spot.clone()).chain(spot.ancestors()) {
            if let Some(node) = self.node(&near)? {
                return Ok(node.volume);
            }
        }
        Err(Error::fault(format!("reach {spot}"), "its folder is missing"))
    }

    /// Whether taking `from` to `to` has to copy it.
    pub(crate) fn crosses_volumes(&mut self, from: &Spot, to: &Spot) -> Result<bool> {
        Ok(self.volume(from)?.device != self.volume(to)?.device)
    }

    /// Whether something that is put at `spot` can have an owner, permissions and extended attributes.
    pub(crate) fn holds_attributes(&mut self, spot: &Spot) -> Result<bool> {
        let nearest = spot.ancestors().find_map(|near| self.folders.handle(&near).ok());
        Ok(!self.volume(spot)?.is_foreign && nearest.is_none_or(|handle| os::holds_extended_attributes(&handle.dir)))
    }

    /// As [`Folders::attributes`]. `None` if it cannot be read, or is a plain folder that is yet to be made.
    pub(crate) fn attributes(&mut self, spot: &Spot, recorded: Option<&Attributes>) -> Result<Option<Arc<Attributes>>> {
        let Some(node) = self.node(spot)? else { return Ok(None) };
        let Some(content) = node.content.clone() else { return Ok(node.state.attributes.clone()) };
        Ok(self.folders.attributes(&content, recorded).ok().map(Arc::new))
    }

    /// The folder that keeps this user from putting something at `spot`, or taking it away.
    pub(crate) fn read_only_holder(&mut self, spot: &Spot) -> Result<Option<Spot>> {
        for near in spot.ancestors() {
            if let Some(node) = self.node(&near)? {
                return Ok(node.is_read_only.then_some(near));
            }
        }
        Ok(None)
    }

    pub(crate) fn usable_in(&mut self, folder: &Spot, name: &OsStr, mark: &str) -> Result<OsString> {
        Ok(names::usable(name, mark, self.volume(folder)?.is_foreign))
    }

    /// Counts `bytes` against the free space of the volume that will hold `spot`.
    pub(crate) fn demand_space(&mut self, spot: &Spot, bytes: u64) -> Result<()> {
        let device = self.volume(spot)?.device;
        let folders = &self.folders;
        let free = || spot.ancestors().find_map(|near| os::free_bytes(&folders.handle(&near).ok()?.dir).ok());
        let (needed, free) = self.demands.entry(device).or_insert_with(|| (0, free().unwrap_or(u64::MAX)));
        *needed = needed.saturating_add(bytes);
        if needed > free {
            let holder = if spot.is_kept() {
                "Belay's own folder, which keeps what undo needs,".into()
            } else {
                spot.root().to_string()
            };
            let (needed, free) = (belay_intent::human_size(*needed), belay_intent::human_size(*free));
            return Err(Cause::Limit
                .because(format!("{holder} has {free} free and this needs {needed}. Free some space."))
                .into());
        }
        Ok(())
    }
}

impl Node {
    fn is_unmoved_from(&self, stored: Option<&Spot>) -> bool {
        let folded = |spot: &Spot| spot.to_string().to_lowercase();
        self.content.as_ref().is_some_and(|own| own.name() == self.name && stored.map(folded) == Some(folded(own)))
    }
}
