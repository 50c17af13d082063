//! Changing a mailbox. An original goes only once its copy has been seen, and only by its own number.

use std::collections::BTreeMap;

use belay_executor::{Error, Result, World};
use belay_message::message;

use super::effect::Change;
use super::mail_positions::MailPositions;
use crate::imap::{Command, Imap};

/// What one command does to messages of one folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Order<'a> {
    Flag(&'a str, bool),
    Move(&'a str),
    Remove,
}

pub fn wave(imap: &mut Imap, changes: &[&Change], world: &World, tick: &dyn Fn(usize) -> Result<()>) -> Result<()> {
    let mut mail_positions = MailPositions::read(imap, changes, false)?;
    let mut orders = BTreeMap::<_, Vec<_>>::new();
    for change in changes {
        let (mail, at, order) = match change {
            Change::Flag { mail, at, flag, on } => (mail, at, Order::Flag(flag, *on)),
            Change::Move { mail, from, to, .. } => (mail, from, Order::Move(&to.folder)),
            Change::Draft { saves: false, mail, at, .. } => (mail, at, Order::Remove),
            Change::Draft { at, letter, .. } => {
                imap.append(&at.folder, "\\Draft \\Seen", letter.written, &letter.compose(None, world)?)?;
                continue;
            }
            Change::Folder { makes, stored, .. } => {
                if let Some(why) = mail_positions.play(change) {
                    return Err(Error::Failed(message!("mail-folder-not-changed", why)));
                }
                folder(imap, stored, *makes)?;
                continue;
            }
        };
        let gone = || Error::fault(message!("mail-doing-find", mail = mail.summary), message!("mail-just-gone"));
        let found = mail_positions.find(mail, at).as_ref().ok_or_else(gone)?;
        orders.entry((&at.folder, order)).or_default().push(found.uid);
    }
    let mut done = 0;
    for ((stored, order), mut uids) in orders {
        tick(done)?;
        uids.sort_unstable();
        mail_positions.require_same_numbers(stored, imap.select(stored)?)?;
        match order {
            Order::Flag(flag, on) => imap.with_each("STORE", &uids, |command| {
                command.words(&format!("{}FLAGS.SILENT ({flag})", if on { '+' } else { '-' }))
            })?,
            Order::Move(to) => {
                imap.with_each(if imap.can("MOVE") { "MOVE" } else { "COPY" }, &uids, |command| command.text(to))?
            }
            Order::Remove => remove(imap, &uids)?,
        }
        done += uids.len();
    }
    if !imap.can("MOVE") || imap.has_labels() {
        finish_moves(imap, changes)?;
    }
    Ok(())
}

/// Removes the originals of messages that have been copied, and gives those that came back their labels.
pub fn finish_moves(imap: &mut Imap, changes: &[&Change]) -> Result<()> {
    let changes = &changes.iter().copied().filter(|change| matches!(change, Change::Move { .. })).collect::<Vec<_>>();
    let mut mail_positions = MailPositions::read(imap, changes, false)?;
    let mut originals = BTreeMap::<_, Vec<_>>::new();
    let mut unlabelled = BTreeMap::<_, Vec<_>>::new();
    for (change, ends) in changes.iter().zip(mail_positions.ends(changes)) {
        let (Change::Move { mail, from, to, is_back, labels, .. }, Some([is_at_start, true])) = (change, ends) else {
            continue;
        };
        if is_at_start && !imap.has_labels() {
            originals
                .entry(&from.folder)
                .or_default()
                .extend(mail_positions.find(mail, from).as_ref().map(|head| head.uid));
        }
        for label in labels.iter().filter(|_| *is_back) {
            unlabelled
                .entry((&to.folder, label))
                .or_default()
                .extend(mail_positions.find(mail, to).as_ref().map(|head| head.uid));
        }
    }
    for (stored, uids) in originals {
        mail_positions.require_same_numbers(stored, imap.select(stored)?)?;
        remove(imap, &uids)?;
    }
    for ((stored, label), uids) in unlabelled {
        mail_positions.require_same_numbers(stored, imap.select(stored)?)?;
        imap.with_each("STORE", &uids, |command| command.words("+X-GM-LABELS").text(label))?;
    }
    Ok(())
}

/// Without UIDPLUS they stay, marked as deleted, since expunging would take others' marked mail along.
fn remove(imap: &mut Imap, uids: &[u32]) -> Result<()> {
    imap.with_each("STORE", uids, |command| command.words("+FLAGS.SILENT (\\Deleted)"))?;
    if imap.can("UIDPLUS") { imap.with_each("EXPUNGE", uids, |command| command) } else { Ok(()) }
}

fn folder(imap: &mut Imap, stored: &str, makes: bool) -> Result<()> {
    // A server may hang up on a program whose open folder goes.
    imap.examine("INBOX")?;
    let (doing, verb, listing) = if makes {
        (message!("mail-doing-make-folder"), "CREATE", "SUBSCRIBE")
    } else {
        (message!("mail-doing-remove-folder"), "DELETE", "UNSUBSCRIBE")
    };
    imap.tell(&doing, &Command::new(verb).text(stored))?;
    // Subscribing only makes it show in other programs, and not every server has that.
    let _ = imap.tell(&doing, &Command::new(listing).text(stored));
    Ok(())
}
