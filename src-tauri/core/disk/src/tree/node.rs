//! What is known of one file or folder.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::io;

use foldhash::HashMap;

use super::Entry;
use crate::folders::Folders;
use crate::os::Volume;
use crate::spellings::Spellings;
use crate::{Kind, Location, State};

#[derive(Debug)]
pub(crate) struct Node {
    pub name: OsString,
    pub state: State,
    pub content: Option<Location>,
    pub volume: Volume,
    /// A folder in which this user can add or remove nothing.
    pub is_read_only: bool,
    /// What is known of the names inside. `None` is a name known to be free.
    pub children: HashMap<OsString, Option<Box<Node>>>,
    /// Made when a name is first resolved in it, so that each further name does not list it again.
    pub spellings: Option<Box<Spellings>>,
}

impl Node {
    pub fn key<'a>(&self, name: &'a OsStr) -> Cow<'a, OsStr> {
        // The usual volumes of macOS and Windows ignore case too.
        let ignores_case = self.volume.is_foreign || !cfg!(target_os = "linux");
        if ignores_case { Cow::Owned(name.to_string_lossy().to_lowercase().into()) } else { Cow::Borrowed(name) }
    }

    pub(super) fn child(&mut self, name: &OsStr, folders: &Folders) -> io::Result<Option<&mut Node>> {
        let key = self.key(name);
        if !self.children.contains_key(&*key) {
            let content =
                self.content.as_ref().filter(|_| self.state.kind == Kind::Folder).map(|folder| folder.join(name));
            let child = content.map(|content| Self::read(content, folders)).transpose()?.flatten();
            return Ok(self.children.entry(key.into_owned()).or_insert(child.map(Box::new)).as_deref_mut());
        }
        Ok(self.children.get_mut(&*key).and_then(Option::as_deref_mut))
    }

    pub(super) fn read(content: Location, folders: &Folders) -> io::Result<Option<Self>> {
        let Some((state, holder)) = folders.state(&content)? else { return Ok(None) };
        // A folder may be where another volume is mounted.
        let own = (state.kind == Kind::Folder).then(|| folders.handle(&content).ok()).flatten();
        let is_read_only = own.as_ref().is_some_and(|handle| handle.is_read_only);
        let volume = own.map_or(holder, |handle| handle.volume);
        Ok(Some(Self { is_read_only, ..Self::new(&content, state, Some(content.clone()), volume) }))
    }

    pub fn new(location: &Location, state: State, content: Option<Location>, volume: Volume) -> Self {
        Self {
            name: location.name().to_owned(),
            state,
            content,
            volume,
            is_read_only: false,
            children: HashMap::default(),
            spellings: None,
        }
    }

    pub(super) fn entry(&self, location: Location) -> Entry {
        Entry { location, state: self.state.clone(), content: self.content.clone() }
    }

    pub(super) fn is_unmoved_from(&self, stored: Option<&Location>) -> bool {
        let folded = |location: &Location| location.to_string().to_lowercase();
        self.content.as_ref().is_some_and(|own| own.name() == self.name && stored.map(folded) == Some(folded(own)))
    }
}
