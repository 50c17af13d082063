//! A mail in the outbox. The journal holds these, so the serialised form may only be extended.

use belay_executor::{Description, Dispatch, Impact, Outbox, Result, Role, Verb, World};
use belay_message::message;
use serde::{Deserialize, Serialize};

use super::sender::Sender;
use crate::letter::Letter;

#[derive(Serialize, Deserialize)]
pub struct Outgoing {
    pub account: String,
    pub letter: Letter,
}

impl Dispatch for Outgoing {
    const DOMAIN: &'static str = "mail";

    fn describe(&self) -> Description {
        let letter = &self.letter;
        let whereto =
            (letter.recipients.len() == 1).then(|| message!("mail-whereto", to = letter.recipients[0].address));
        Description {
            kind: "mail.send",
            verb: Verb("verb-mail-send"),
            noun: "mail",
            count: 1,
            whereto,
            summary: letter.summary(),
            note: None,
            detail: Some(letter.detail()),
        }
    }

    fn impact(&self) -> Impact {
        Impact {
            role: Role::Send,
            places: vec![self.account.clone()],
            same_as: Some("mail.send"),
            recipients: self.letter.recipients.len(),
            ..Impact::default()
        }
    }

    fn send(all: &[&Self], world: &World, outbox: &mut dyn Outbox) -> Result<()> {
        let mut indices = 0..all.len();
        for of_one_account in all.chunk_by(|one, next| one.account == next.account) {
            let mut sender = Sender::new(&of_one_account[0].account, world);
            for (outgoing, index) in of_one_account.iter().zip(&mut indices) {
                if !sender.has_given_up() {
                    sender.send(&outgoing.letter, index, outbox)?;
                }
            }
            sender.finish();
        }
        Ok(())
    }
}
