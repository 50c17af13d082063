//! Which mails belong together, and which have been answered.

use std::collections::{HashMap, HashSet};

use belay_executor::Result;
use belay_plan::{fold, name_words};
use jiff::Timestamp;

use crate::imap::{Folder, FolderRole, Imap};
use crate::parsing::Head;

/// Of each folder.
const LATEST_MESSAGES: u32 = 2000;
/// How an address says that nobody reads it, without its dots and dashes.
const UNREAD_ADDRESSES: [&str; 3] = ["noreply", "donotreply", "mailerdaemon"];

/// What the person's sent mail answers.
pub struct Replies {
    own_address: String,
    ids: HashSet<String>,
    /// When they last wrote to each address under each subject, since some programs name no earlier mail.
    subjects: HashMap<(String, String), Option<Timestamp>>,
}

impl Replies {
    pub fn of(imap: &mut Imap) -> Result<Self> {
        let own_address = fold(imap.account.address.as_ref());
        let mut replies = Self { own_address, ids: HashSet::new(), subjects: HashMap::new() };
        for (_, head) in latest(imap, &[FolderRole::Sent])? {
            for person in head.recipients.iter().filter(|_| head.earlier.is_empty()) {
                let latest = replies.subjects.entry((fold(&person.address), bare_subject(&head))).or_default();
                *latest = head.arrived.max(*latest);
            }
            replies.ids.extend(head.earlier);
        }
        Ok(replies)
    }

    pub fn is_due_for(&self, head: &Head) -> bool {
        let sender = fold(&head.sender.address);
        let mailbox = name_words(sender.split('@').next().unwrap_or_default()).concat();
        let is_from_a_program =
            head.is_bulk || head.is_automatic || UNREAD_ADDRESSES.iter().any(|name| mailbox.contains(name));
        let is_own = sender == self.own_address;
        let was_followed = self.subjects.get(&(sender, bare_subject(head))).is_some_and(|sent| *sent >= head.arrived);
        !(is_from_a_program || is_own || was_followed || head.has("\\Answered") || self.ids.contains(&head.message_id))
    }
}

/// The account's mails that are in a thread with one of `heads`, each with its folder.
pub fn around(heads: &[&Head], imap: &mut Imap) -> Result<Vec<(Folder, Head)>> {
    fn ids(head: &Head) -> impl Iterator<Item = &String> {
        head.earlier.iter().chain([&head.message_id]).filter(|id| !id.is_empty())
    }
    let mut known: HashSet<_> = heads.iter().flat_map(|head| ids(head)).cloned().collect();
    let roles = [FolderRole::Inbox, FolderRole::Sent, FolderRole::Archive, FolderRole::Own, FolderRole::All];
    let mut others = latest(imap, &roles)?;
    let mut found = Vec::new();
    loop {
        let near: Vec<_> = others.extract_if(.., |(_, head)| ids(head).any(|id| known.contains(id))).collect();
        if near.is_empty() {
            return Ok(found);
        }
        known.extend(near.iter().flat_map(|(_, head)| ids(head)).cloned());
        found.extend(near);
    }
}

fn latest(imap: &mut Imap, roles: &[FolderRole]) -> Result<Vec<(Folder, Head)>> {
    let mut heads = Vec::new();
    for folder in imap.folders.clone().into_iter().filter(|folder| roles.contains(&folder.role)) {
        let opened = imap.examine(&folder.stored)?;
        heads.extend(imap.latest_heads(opened, LATEST_MESSAGES)?.into_iter().map(|head| (folder.clone(), head)));
    }
    Ok(heads)
}

/// Without "Re:" and its like in other languages.
fn bare_subject(head: &Head) -> String {
    let subject = fold(&head.subject);
    let mut parts = subject.split(':').map(str::trim).peekable();
    while parts.next_if(|part| part.chars().count() <= 3).is_some() {}
    parts.collect()
}
