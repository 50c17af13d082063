//! Where the messages that some effects concern are now, and would be after each.

use std::collections::{BTreeMap, HashMap, HashSet};

use belay_executor::{Error, Phase, Result};
use belay_message::{Message, message};

use super::effect::{Change, Mail, Position};
use crate::imap::{Folder, Imap, Opened};
use crate::parsing::Head;

pub struct MailPositions {
    folders: HashMap<String, Contents>,
    /// By a mail's key and a folder. Of identical messages, each key has another.
    known: HashMap<(String, String), Option<Head>>,
    /// Only the very number that was previewed will do.
    is_exact: bool,
    leaves_moved_mail_behind: bool,
}

#[derive(Default)]
struct Contents {
    validity: Option<u32>,
    /// Folders and messages, even those marked as deleted, which can still be brought back.
    count: usize,
    unclaimed: HashMap<String, Vec<Head>>,
    /// Numbers that some effect was previewed with.
    previewed_uids: HashSet<u32>,
}

/// A message, and a position at which it may be.
type Sought<'a> = (&'a Mail, &'a Position);

impl Contents {
    fn read(imap: &mut Imap, stored: &str, sought: &[Sought]) -> Result<Self> {
        let opened = imap.examine(stored)?;
        let validity = Some(opened.validity);
        let positions = || sought.iter().map(|(_, position)| position);
        let previewed_uids: HashSet<_> =
            positions().filter(|position| position.validity == validity).filter_map(|position| position.uid).collect();
        let floors = positions().map(|position| if position.validity == validity { position.floor } else { 1 });
        let floor = floors.min().unwrap_or(u32::MAX);
        let ids: Option<Vec<_>> = sought.iter().map(|(mail, _)| mail.id).collect();
        let uids = match ids {
            // With labels there is no floor, and the folder may show the whole account.
            Some(ids) if ids.len() < opened.count as usize => imap.search_by_ids(&ids)?,
            _ => imap
                .search(|all| all)?
                .into_iter()
                .filter(|uid| *uid >= floor || previewed_uids.contains(uid))
                .collect(),
        };
        let is_inside = |folder: &&Folder| {
            folder.stored.strip_prefix(stored).is_some_and(|rest| rest.starts_with(&folder.delimiter))
        };
        let count = opened.count as usize + imap.folders.iter().filter(is_inside).count();
        let mut unclaimed = HashMap::<_, Vec<_>>::new();
        for head in imap.heads(&uids)? {
            unclaimed.entry(head.print.clone()).or_default().push(head);
        }
        Ok(Self { validity, count, unclaimed, previewed_uids })
    }
}

impl MailPositions {
    pub fn read(imap: &mut Imap, changes: &[&Change], is_exact: bool) -> Result<Self> {
        let mut wanted: BTreeMap<&str, Vec<Sought>> = BTreeMap::new();
        for change in changes {
            for position in change.positions() {
                wanted.entry(&position.folder).or_default().extend(change.mail().map(|mail| (mail, position)));
            }
            if let Change::Folder { stored, holder, .. } = change {
                std::iter::once(stored).chain(holder).for_each(|folder| _ = wanted.entry(folder).or_default());
            }
        }
        let mut folders = HashMap::new();
        for (stored, sought) in wanted {
            if imap.has_folder(stored) {
                folders.insert(stored.to_owned(), Contents::read(imap, stored, &sought)?);
            }
        }
        Ok(Self { folders, known: HashMap::new(), is_exact, leaves_moved_mail_behind: imap.leaves_moved_mail_behind() })
    }

    pub fn find(&mut self, mail: &Mail, at: &Position) -> &mut Option<Head> {
        self.known.entry((mail.key.clone(), at.folder.clone())).or_insert_with(|| {
            let contents = self.folders.get_mut(&at.folder)?;
            let alike = contents.unclaimed.get_mut(&mail.print)?;
            let is_renumbered = contents.validity != at.validity;
            let fits = |head: &Head| mail.size.is_none_or(|size| size == head.size);
            let own = alike.iter().position(|head| fits(head) && !is_renumbered && Some(head.uid) == at.uid);
            let is_later = |head: &Head| {
                fits(head) && (is_renumbered || head.uid >= at.floor) && !contents.previewed_uids.contains(&head.uid)
            };
            let index =
                own.or_else(|| alike.iter().position(is_later).filter(|_| !self.is_exact || at.uid.is_none()))?;
            Some(alike.swap_remove(index))
        })
    }

    pub fn require_same_numbers(&self, stored: &str, opened: Opened) -> Result<()> {
        if self.folders.get(stored).and_then(|contents| contents.validity) != Some(opened.validity) {
            return Err(Error::fault(message!("mail-doing-change"), message!("mail-folder-replaced")));
        }
        Ok(())
    }

    /// Plays `change`, or says what stands in its way.
    pub fn play(&mut self, change: &Change) -> Option<Message> {
        let gone =
            |mail: &Mail, at: &Position| Some(message!("mail-no-longer-in", mail = mail.summary, path = at.path));
        if let Some(missing) =
            change.positions().into_iter().find(|position| !self.folders.contains_key(&position.folder))
        {
            return Some(message!("mail-folder-gone", path = missing.path));
        }
        match change {
            Change::Folder { makes, stored, path, holder } => {
                match (makes, self.folders.get(stored).map(|contents| contents.count)) {
                    (true, Some(_)) => return Some(message!("mail-folder-exists", path)),
                    (true, None) => drop(self.folders.insert(stored.clone(), Contents::default())),
                    (false, Some(1..)) => return Some(message!("mail-folder-not-empty", path)),
                    (false, _) => drop(self.folders.remove(stored)),
                }
                holder.iter().for_each(|holder| self.count(holder, *makes));
            }
            Change::Move { mail, from, to, .. } => {
                let Some(head) = self.find(mail, from).take() else { return gone(mail, from) };
                self.known.insert((mail.key.clone(), to.folder.clone()), Some(head));
                if !self.leaves_moved_mail_behind {
                    self.count(&from.folder, false);
                }
                self.count(&to.folder, true);
            }
            Change::Flag { mail, at, flag, on } => {
                let is_exact = self.is_exact;
                let Some(head) = self.find(mail, at) else { return gone(mail, at) };
                if is_exact && head.has(flag) == *on {
                    return Some(message!("mail-marked-by-another", mail = mail.summary));
                }
                head.mark(flag, *on);
            }
            Change::Draft { saves: false, mail, at, .. } if self.find(mail, at).take().is_none() => {
                return gone(mail, at);
            }
            Change::Draft { saves: false, .. } if self.leaves_moved_mail_behind => {}
            Change::Draft { saves, at, .. } => self.count(&at.folder, *saves),
        }
        None
    }

    fn count(&mut self, folder: &str, gains: bool) {
        if let Some(contents) = self.folders.get_mut(folder) {
            contents.count = if gains { contents.count + 1 } else { contents.count.saturating_sub(1) };
        }
    }

    /// Whether each move's message is at its start, and at its end.
    pub fn ends(&mut self, changes: &[&Change]) -> Vec<Option<[bool; 2]>> {
        // Of identical messages, one that has left its start has the first claim on one that has arrived.
        for change in changes {
            if let Change::Move { mail, from, to, .. } = change
                && self.find(mail, from).is_none()
            {
                self.find(mail, to);
            }
        }
        let ends = |change: &&Change| match change {
            Change::Move { mail, from, to, .. } => Some([from, to].map(|end| self.find(mail, end).is_some())),
            _ => None,
        };
        changes.iter().map(ends).collect()
    }

    pub fn phases(&mut self, changes: &[&Change]) -> Vec<Phase> {
        let ends = self.ends(changes);
        let phase = |(change, ends): (&&Change, Option<[bool; 2]>)| {
            let is_done = match change {
                Change::Folder { makes, stored, .. } => Some(self.folders.contains_key(stored) == *makes),
                Change::Flag { mail, at, flag, on } => self.find(mail, at).as_ref().map(|head| head.has(flag) == *on),
                Change::Draft { saves, mail, at, .. } => Some(self.find(mail, at).is_some() == *saves),
                Change::Move { from, .. } => match ends {
                    Some([true, true]) => Some(from.is_view),
                    Some([false, false]) | None => None,
                    Some([_, has_arrived]) => Some(has_arrived),
                },
            };
            is_done.map_or(Phase::Neither, |is_done| if is_done { Phase::After } else { Phase::Before })
        };
        changes.iter().zip(ends).map(phase).collect()
    }
}
