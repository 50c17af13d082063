//! An account's folders, and what each is for.

use belay_intent::fold;
use imap_proto::{MailboxListData, NameAttribute};

use super::usual_names::purpose_of;
use super::{names, unescaped};

#[derive(Clone, Debug)]
pub struct Folder {
    /// As the server spells it.
    pub stored: String,
    /// As a person reads it, with slashes.
    pub path: String,
    pub purpose: Purpose,
    pub delimiter: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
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
        let purpose = |attribute: &NameAttribute| match attribute {
            NameAttribute::NoSelect => Some(Purpose::Holder),
            NameAttribute::All => Some(Purpose::All),
            NameAttribute::Archive => Some(Purpose::Archive),
            NameAttribute::Drafts => Some(Purpose::Drafts),
            NameAttribute::Flagged => Some(Purpose::View),
            NameAttribute::Junk => Some(Purpose::Junk),
            NameAttribute::Sent => Some(Purpose::Sent),
            NameAttribute::Trash => Some(Purpose::Trash),
            NameAttribute::Extension(name) if name == "\\Important" => Some(Purpose::View),
            NameAttribute::Extension(name) if name == "\\NonExistent" => Some(Purpose::Holder),
            _ => None,
        };
        let unmarked = if data.name.eq_ignore_ascii_case("INBOX") { Purpose::Inbox } else { Purpose::Own };
        let purpose = data.name_attributes.iter().filter_map(purpose).max().unwrap_or(unmarked);
        Self { purpose, ..Self::new(&unescaped(&data.name), &unescaped(data.delimiter.as_deref().unwrap_or("/"))) }
    }

    pub fn new(stored: &str, delimiter: &str) -> Self {
        let path = names::decode(stored).replace(delimiter, "/");
        Self { stored: stored.to_owned(), path, purpose: Purpose::Own, delimiter: delimiter.to_owned() }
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
        let usual = purpose_of(folders[index].path.trim_start_matches("INBOX/"));
        let vacant = usual.filter(|purpose| folders.iter().all(|folder| folder.purpose != *purpose));
        if let Some(purpose) = vacant.filter(|_| folders[index].purpose == Purpose::Own) {
            folders[index].purpose = purpose;
        }
    }
    folders.sort_by(|a, b| (a.purpose, &a.path).cmp(&(b.purpose, &b.path)));
}

/// The folder that a plan means: by its path, by what it is for, or by its own name if only one has it.
pub fn find<'a>(folders: &'a [Folder], wanted: &str) -> Option<&'a Folder> {
    let (wanted, all) = (fold(wanted), || folders.iter());
    let mut namesakes = all().filter(|folder| fold(folder.name()) == wanted);
    let purpose = purpose_of(&wanted);
    let by_name = namesakes.next().filter(|_| namesakes.next().is_none());
    all()
        .find(|folder| fold(&folder.path) == wanted)
        .or_else(|| all().find(|it| Some(it.purpose) == purpose))
        .or(by_name)
}
