//! An account's folders, and what each is for.

use belay_plan::fold;
use imap_proto::{MailboxListData, NameAttribute};

use super::usual_names::role_of;
use super::{names, unescaped};

#[derive(Clone, Debug)]
pub struct Folder {
    /// As the server spells it.
    pub stored: String,
    /// As a person reads it, with slashes.
    pub path: String,
    pub role: FolderRole,
    pub delimiter: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FolderRole {
    Inbox,
    Own,
    Archive,
    Sent,
    Drafts,
    Junk,
    Trash,
    /// It shows mail that is also elsewhere.
    View,
    /// It shows all mail.
    All,
    /// It holds only other folders.
    Holder,
}

impl Folder {
    pub fn listed(data: &MailboxListData) -> Self {
        let role = |attribute: &NameAttribute| match attribute {
            NameAttribute::NoSelect => Some(FolderRole::Holder),
            NameAttribute::All => Some(FolderRole::All),
            NameAttribute::Archive => Some(FolderRole::Archive),
            NameAttribute::Drafts => Some(FolderRole::Drafts),
            NameAttribute::Flagged => Some(FolderRole::View),
            NameAttribute::Junk => Some(FolderRole::Junk),
            NameAttribute::Sent => Some(FolderRole::Sent),
            NameAttribute::Trash => Some(FolderRole::Trash),
            NameAttribute::Extension(name) if name == "\\Important" => Some(FolderRole::View),
            NameAttribute::Extension(name) if name == "\\NonExistent" => Some(FolderRole::Holder),
            _ => None,
        };
        let unmarked = if data.name.eq_ignore_ascii_case("INBOX") { FolderRole::Inbox } else { FolderRole::Own };
        let role = data.name_attributes.iter().filter_map(role).max().unwrap_or(unmarked);
        Self { role, ..Self::new(&unescaped(&data.name), &unescaped(data.delimiter.as_deref().unwrap_or("/"))) }
    }

    pub fn new(stored: &str, delimiter: &str) -> Self {
        let path = names::decode(stored).replace(delimiter, "/");
        Self { stored: stored.to_owned(), path, role: FolderRole::Own, delimiter: delimiter.to_owned() }
    }

    /// A folder called `name` inside `holder`, or else at the top.
    pub fn named(name: &str, holder: Option<&Self>, delimiter: &str) -> Self {
        let lead = holder.map_or(String::new(), |holder| format!("{}{delimiter}", holder.stored));
        Self::new(&(lead + &names::encode(name)), delimiter)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

pub fn recognise_unmarked(folders: &mut [Folder]) {
    for index in 0..folders.len() {
        let usual = role_of(folders[index].path.trim_start_matches("INBOX/"));
        let vacant = usual.filter(|role| folders.iter().all(|folder| folder.role != *role));
        if let Some(role) = vacant.filter(|_| folders[index].role == FolderRole::Own) {
            folders[index].role = role;
        }
    }
    folders.sort_by(|a, b| (a.role, &a.path).cmp(&(b.role, &b.path)));
}

/// The folder that a plan means: by its path, by what it is for, or by its own name if only one has it.
pub fn find<'a>(folders: &'a [Folder], wanted: &str) -> Option<&'a Folder> {
    let wanted = fold(wanted);
    let all = || folders.iter();
    let mut namesakes = all().filter(|folder| fold(folder.name()) == wanted);
    let role = role_of(&wanted);
    let by_name = namesakes.next().filter(|_| namesakes.next().is_none());
    all()
        .find(|folder| fold(&folder.path) == wanted)
        .or_else(|| all().find(|folder| Some(folder.role) == role))
        .or(by_name)
}
