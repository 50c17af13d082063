//! What has become of one mail for each of its recipients.

use belay_executor::Delivery;
use belay_message::{Message, message};

use super::smtp::{Failure, Transaction};
use crate::letter::Letter;

pub struct Receipt<'a> {
    letter: &'a Letter,
    /// With those of earlier attempts.
    reached: Vec<String>,
    /// Those who are still to get it.
    waiting: Vec<String>,
    /// Why they have not.
    delay: Message,
    /// A clause for each refusal that is final.
    refusals: Vec<Message>,
    /// What broke after the whole text had been sent to some.
    doubt: Option<Message>,
}

impl<'a> Receipt<'a> {
    pub fn new(letter: &'a Letter, reached: Vec<String>) -> Self {
        let addresses = letter.recipients.iter().map(|recipient| recipient.address.clone());
        let waiting = addresses.filter(|address| !reached.contains(address)).collect();
        Self { letter, reached, waiting, delay: Message::default(), refusals: Vec::new(), doubt: None }
    }

    pub fn waiting(&self) -> &[String] {
        &self.waiting
    }

    pub fn has_reached_anyone(&self) -> bool {
        !self.reached.is_empty()
    }

    pub fn note(&mut self, transaction: Transaction) {
        let Transaction { accepted, refused, postponed, failure } = transaction;
        for (address, why) in refused {
            self.waiting.retain(|waiting| *waiting != address);
            self.refusals.push(message!("mail-not-sent-to", address, why));
        }
        let first_reason = postponed.into_iter().next().map(|(_, why)| why);
        self.delay = first_reason.unwrap_or_else(|| message!("mail-too-many-recipients"));
        match failure {
            None => {
                self.waiting.retain(|address| !accepted.contains(address));
                self.reached.extend(accepted);
            }
            Some(Failure::Unknown(why)) => {
                self.waiting.retain(|address| !accepted.contains(address));
                self.doubt = Some(why);
            }
            Some(Failure::Temporary(why)) => self.delay = why,
            Some(Failure::Permanent(why)) => {
                let addresses = listed(&std::mem::take(&mut self.waiting));
                self.refusals.push(message!("mail-refused", subject = self.letter.subject, addresses, why));
            }
        }
    }

    /// As things stand. `remark` is a sentence to add.
    pub fn delivery(&self, remark: Option<Message>) -> Delivery {
        let is_whole = self.waiting.is_empty() && self.refusals.is_empty() && self.doubt.is_none();
        let mut clauses = Vec::new();
        if !is_whole && self.has_reached_anyone() {
            clauses.push(message!("mail-went-to", addresses = listed(&self.reached)));
        }
        clauses.extend(self.refusals.iter().cloned());
        if !self.waiting.is_empty() {
            clauses.push(message!("mail-not-yet-sent-to", addresses = listed(&self.waiting), why = self.delay));
        }
        // Resuming would send it again to those who may have it.
        if let Some(why) = &self.doubt {
            let parts = [why.clone()].into_iter().chain(clauses).chain(remark);
            return Delivery::Unknown(Message::joined("mail-between-clauses", parts));
        }
        let sentences = clauses.iter().map(|clause| message!("mail-sentence", clause));
        let text = Message::sentences(sentences.chain(remark));
        if !self.waiting.is_empty() {
            Delivery::Deferred { reached: self.reached.clone(), why: text }
        } else if !self.has_reached_anyone() {
            Delivery::Refused(text)
        } else {
            Delivery::Sent { to_all: is_whole, remark: (!text.is_empty()).then_some(text) }
        }
    }
}

fn listed(addresses: &[String]) -> Message {
    Message::listed(addresses.iter().map(Message::verbatim))
}
