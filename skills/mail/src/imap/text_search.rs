//! How far a server's search for text can be relied on. Some answer every such search with nothing and an OK.

use belay_executor::Result;
use imap_proto::{MailboxDatum, Response};

use super::{Command, Imap, Opened};
use crate::parsing::Head;

/// Among so many of the latest mails, one is looked for whose sender has a word to search for.
const SAMPLES: u32 = 3;
const SHORTEST_WORD: usize = 3;

/// What may be left to the server. The default is nothing.
#[derive(Clone, Copy, Default)]
pub struct TextSearch {
    /// It finds any part of a word in a header.
    pub in_headers: bool,
    /// It finds a whole word anywhere in a mail.
    pub in_text: bool,
    pub beyond_ascii: bool,
    /// It finds a sender by the whole address, though not by a part.
    pub by_address: bool,
}

impl Imap {
    /// Finds out by searching the open folder for a mail that is known to be there.
    pub fn text_search(&mut self, opened: Opened) -> Result<TextSearch> {
        if self.has_labels() {
            return Ok(TextSearch { in_headers: false, in_text: true, beyond_ascii: true, by_address: true });
        }
        if self.text_search.is_none() {
            let heads = self.latest_heads(opened, SAMPLES)?;
            let sample = heads.iter().find_map(|head| Some((head.uid, word_of_sender(head)?)));
            self.text_search = sample.map(|(uid, word)| self.try_text_search(uid, word)).transpose()?;
        }
        Ok(self.text_search.unwrap_or_default())
    }

    fn try_text_search(&mut self, uid: u32, word: &str) -> Result<TextSearch> {
        let search = |charset: &str, key: &str| Command::new(&format!("UID SEARCH {charset}UID {uid} {key}"));
        Ok(TextSearch {
            in_headers: self.finds(uid, &search("", "FROM").text(&word[1..]))?,
            in_text: self.finds(uid, &search("", "TEXT").text(word))?,
            beyond_ascii: self.finds(uid, &search("CHARSET UTF-8 ", "ALL"))?,
            by_address: false,
        })
    }

    fn finds(&mut self, uid: u32, search: &Command) -> Result<bool> {
        let mut is_found = false;
        let outcome = self.attempt(search, &mut |response| {
            is_found |= matches!(response, Response::MailboxData(MailboxDatum::Search(uids)) if uids.contains(&uid));
        })?;
        Ok(is_found && outcome.refusal.is_none())
    }
}

fn word_of_sender(head: &Head) -> Option<&str> {
    let mut words = head.sender.address.split(|letter: char| !letter.is_alphanumeric());
    words.find(|word| word.is_ascii() && word.len() >= SHORTEST_WORD)
}
