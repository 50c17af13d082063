//! A change to a mailbox, as data. The journal holds these, so the serialised form may only be extended.

use std::collections::HashMap;

use belay_executor::{Description, Effect, Footprint, Impact, Occasion, Outlook, Phase, Result, Role, Verb, World};
use serde::{Deserialize, Serialize};

use super::{apply, whereabouts::Whereabouts};
use crate::account::Account;
use crate::imap::{Folder, Imap, Opened, Purpose};
use crate::message::Head;
use crate::sending::Letter;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MailEffect {
    pub account: String,
    pub change: Change,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Folder {
        makes: bool,
        stored: String,
        path: String,
        holder: Option<String>,
    },
    /// `labels` are those that it had at first, which a move back gives it again.
    Move {
        mail: Mail,
        from: Position,
        to: Position,
        filing: Filing,
        is_back: bool,
        labels: Vec<String>,
    },
    Flag {
        mail: Mail,
        at: Position,
        flag: String,
        on: bool,
    },
    Draft {
        saves: bool,
        mail: Mail,
        at: Position,
        letter: Box<Letter>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filing {
    Move,
    Archive,
    Trash,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mail {
    /// Its number and folder when it was found.
    pub key: String,
    pub print: String,
    pub size: Option<u32>,
    pub summary: String,
    /// On a server with labels, its number in the whole account.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
}

/// Where a message is or will be. It is the one with `uid` or, once Belay has moved it, one like it from `floor` on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Position {
    pub folder: String,
    pub path: String,
    pub validity: Option<u32>,
    pub uid: Option<u32>,
    pub floor: u32,
    /// The folder shows the message wherever else it is too.
    pub is_view: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_trash: bool,
}

impl Mail {
    pub fn of(head: &Head, folder: &Folder) -> Self {
        let sender = if head.sender.name.is_empty() { &head.sender.address } else { &head.sender.name };
        let summary = format!("“{}” from {sender}", head.subject);
        Self {
            key: format!("{} {}", head.uid, folder.stored),
            print: head.print.clone(),
            size: Some(head.size),
            summary,
            id: head.labelled.as_ref().map(|(id, _)| *id),
        }
    }

    /// Where it was found.
    pub fn folder(&self) -> &str {
        self.key.split_once(' ').map_or("", |(_, folder)| folder)
    }
}

impl Position {
    /// `opened` is `None` for a folder that is yet to be made.
    pub fn in_folder(folder: &Folder, opened: Option<Opened>, has_labels: bool) -> Self {
        Self {
            folder: folder.stored.clone(),
            path: folder.path.clone(),
            validity: opened.map(|it| it.validity),
            uid: None,
            // A label may be on it already, under an old number.
            floor: opened.filter(|_| !has_labels).map_or(1, |it| it.next_uid.max(1)),
            is_view: folder.purpose == Purpose::All,
            is_trash: folder.purpose == Purpose::Trash,
        }
    }
}

impl Change {
    pub fn mail(&self) -> Option<&Mail> {
        match self {
            Self::Folder { .. } => None,
            Self::Move { mail, .. } | Self::Flag { mail, .. } | Self::Draft { mail, .. } => Some(mail),
        }
    }

    pub fn positions(&self) -> Vec<&Position> {
        match self {
            Self::Folder { .. } => Vec::new(),
            Self::Move { from, to, .. } => vec![from, to],
            Self::Flag { at, .. } | Self::Draft { at, .. } => vec![at],
        }
    }
}

impl Effect for MailEffect {
    const DOMAIN: &'static str = "mailbox";

    fn describe(&self) -> Option<Description> {
        let plain = |kind, (doing, done), noun, summary: &String| {
            let (whereto, note, detail) = (None, None, None);
            Description {
                kind,
                verb: Verb { doing, done },
                noun,
                count: 1,
                whereto,
                summary: summary.clone(),
                note,
                detail,
            }
        };
        Some(match &self.change {
            Change::Folder { makes: true, path, .. } => {
                plain("mail.make_folder", ("Create", "Created"), "mail folder", path)
            }
            Change::Folder { path, .. } => plain("mail.remove_folder", ("Remove", "Removed"), "mail folder", path),
            Change::Move { mail, from, to, filing, is_back, .. } => {
                let (kind, verb, whereto) = match (filing, is_back) {
                    (Filing::Archive, false) => ("mail.archive", ("Archive", "Archived"), None),
                    (Filing::Trash, false) => ("mail.trash", ("Trash", "Trashed"), None),
                    _ => ("mail.move", ("Move", "Moved"), Some(format!("to {}", to.path))),
                };
                Description {
                    whereto,
                    ..plain(kind, verb, "mail", &format!("{}: {} → {}", mail.summary, from.path, to.path))
                }
            }
            Change::Flag { mail, flag, on, .. } if flag == "\\Seen" => {
                let whereto = Some(if *on { "as read" } else { "as unread" }.to_owned());
                Description { whereto, ..plain("mail.mark", ("Mark", "Marked"), "mail", &mail.summary) }
            }
            Change::Flag { mail, on: true, .. } => plain("mail.flag", ("Flag", "Flagged"), "mail", &mail.summary),
            Change::Flag { mail, .. } => plain("mail.flag", ("Unflag", "Unflagged"), "mail", &mail.summary),
            Change::Draft { saves: true, mail, letter, .. } => Description {
                detail: Some(letter.detail()),
                ..plain("mail.draft", ("Save", "Saved"), "draft", &mail.summary)
            },
            Change::Draft { mail, .. } => plain("mail.remove_draft", ("Remove", "Removed"), "draft", &mail.summary),
        })
    }

    fn impact(&self) -> Impact {
        let (role, same_as) = match &self.change {
            Change::Folder { makes, .. } => (Role::Container, makes.then_some("mail.new_folder")),
            Change::Move { to: Position { is_trash: true, .. }, .. }
            | Change::Move { filing: Filing::Trash, is_back: false, .. } => (Role::Discard, Some("mail.trash")),
            Change::Move { .. } => (Role::Change, Some("mail.move")),
            Change::Flag { flag, on, .. } if flag == "\\Seen" => {
                (Role::Change, Some(if *on { "mail.mark_read" } else { "mail.mark_unread" }))
            }
            Change::Flag { on, .. } => (Role::Change, Some(if *on { "mail.flag" } else { "mail.unflag" })),
            Change::Draft { saves: true, .. } => (Role::Change, Some("mail.draft")),
            Change::Draft { saves: false, .. } => (Role::Discard, None),
        };
        Impact { role, same_as, places: vec![self.account.clone()], ..Impact::default() }
    }

    fn footprint(&self) -> Footprint {
        let named = |name: &String| format!("mail {} {name}", self.account);
        let (changed, holder) = match &self.change {
            Change::Folder { stored, holder, .. } => (stored, holder.as_ref()),
            Change::Move { mail, .. } | Change::Flag { mail, .. } | Change::Draft { mail, .. } => (&mail.key, None),
        };
        let needed = self.change.positions().into_iter().map(|position| &position.folder).chain(holder);
        Footprint { changes: vec![named(changed)], needs: needed.map(named).collect() }
    }

    fn inverse(&self) -> Option<Self> {
        let mut inverse = self.clone();
        match &mut inverse.change {
            Change::Move { from, to, is_back, .. } => {
                std::mem::swap(from, to);
                *is_back = !*is_back;
            }
            Change::Folder { makes: forward, .. }
            | Change::Flag { on: forward, .. }
            | Change::Draft { saves: forward, .. } => {
                *forward = !*forward;
            }
        }
        Some(inverse)
    }

    fn rehearse(effects: &[&Self], occasion: Occasion, world: &World) -> Result<Vec<Outlook<Self>>> {
        for_each_account(effects, world, |imap, changes| {
            let mut whereabouts = Whereabouts::read(imap, changes, occasion == Occasion::First)?;
            Ok(changes.iter().map(|change| whereabouts.play(change).map_or(Outlook::Clear, Outlook::Blocked)).collect())
        })
    }

    fn apply(effects: &[&Self], world: &World, tick: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        for_each_account(effects, world, |imap, changes| {
            apply::wave(imap, changes, world, tick).map(|()| Vec::<()>::new())
        })
        .map(drop)
    }

    fn probe(effects: &[&Self], world: &World) -> Result<Vec<Phase>> {
        for_each_account(effects, world, |imap, changes| Ok(Whereabouts::read(imap, changes, false)?.phases(changes)))
    }

    fn settle(effects: &[&Self], world: &World) -> Result<()> {
        for_each_account(effects, world, |imap, changes| apply::finish_moves(imap, changes).map(|()| Vec::<()>::new()))
            .map(drop)
    }
}

/// Gives each effect what `work` finds for it among its own account's.
fn for_each_account<T>(
    effects: &[&MailEffect],
    world: &World,
    work: impl Fn(&mut Imap, &[&Change]) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let mut outcomes = HashMap::new();
    for MailEffect { account, .. } in effects {
        if !outcomes.contains_key(account) {
            let own: Vec<_> = effects.iter().filter(|it| it.account == *account).map(|it| &it.change).collect();
            outcomes.insert(account, work(&mut Imap::open(Account::writable(account, world)?)?, &own)?.into_iter());
        }
    }
    Ok(effects.iter().filter_map(|effect| outcomes.get_mut(&effect.account)?.next()).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// In the form that has no `is_trash` and no `id`, as the first journals hold it.
    fn stored_move(filing: &str) -> MailEffect {
        let at = |name| json!({"folder": name, "path": name, "validity": 1, "uid": null, "floor": 1, "is_view": false});
        let mail = json!({"key": "1 INBOX", "print": "", "size": 9, "summary": ""});
        let change = json!({"mail": mail, "from": at("INBOX"), "to": at("Bin"), "filing": filing, "is_back": false, "labels": []});
        serde_json::from_value(json!({"account": "work", "change": {"move": change}})).unwrap()
    }

    #[test]
    fn any_move_into_the_trash_is_judged_as_trashing_and_none_out_of_it() {
        let mut by_name = stored_move("move");
        assert_eq!(by_name.impact().same_as, Some("mail.move"));
        let Change::Move { to, .. } = &mut by_name.change else { panic!() };
        to.is_trash = true;
        for effect in [by_name, stored_move("trash")] {
            let Impact { role, same_as, places, .. } = effect.impact();
            assert_eq!((role, same_as, places), (Role::Discard, Some("mail.trash"), vec!["work".to_owned()]));
            assert_eq!(effect.inverse().unwrap().impact().role, Role::Change);
        }
    }
}
