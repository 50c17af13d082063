//! What has become of one mail for each of its recipients.

use belay_executor::Delivery;

use super::Letter;
use super::smtp::{Failure, Transaction};

pub struct Receipt<'a> {
    letter: &'a Letter,
    /// With those of earlier attempts.
    reached: Vec<String>,
    /// Those who are still to get it.
    waiting: Vec<String>,
    /// Why they have not.
    delay: String,
    /// A sentence for each refusal that is final.
    refusals: Vec<String>,
    /// What broke after the whole text had been sent to some.
    doubt: Option<String>,
}

impl<'a> Receipt<'a> {
    pub fn new(letter: &'a Letter, reached: Vec<String>) -> Self {
        let addresses = letter.recipients.iter().map(|recipient| recipient.address.clone());
        let waiting = addresses.filter(|address| !reached.contains(address)).collect();
        Self { letter, reached, waiting, delay: String::new(), refusals: Vec::new(), doubt: None }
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
            self.refusals.push(format!("Not sent to {address}: {why}."));
        }
        let first_reason = postponed.into_iter().next().map(|(_, why)| why);
        self.delay = first_reason.unwrap_or_else(|| "the server takes only so many recipients at once".to_owned());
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
                let addresses = std::mem::take(&mut self.waiting).join(", ");
                self.refusals.push(format!("“{}” to {addresses} was refused: {why}.", self.letter.subject));
            }
        }
    }

    /// As things stand. `remark` is a sentence to add.
    pub fn delivery(&self, remark: Option<String>) -> Delivery {
        let is_whole = self.waiting.is_empty() && self.refusals.is_empty() && self.doubt.is_none();
        let mut sentences = Vec::new();
        if !is_whole && self.has_reached_anyone() {
            sentences.push(format!("It went to {}.", self.reached.join(", ")));
        }
        sentences.extend(self.refusals.iter().cloned());
        if !self.waiting.is_empty() {
            sentences.push(format!("Not yet sent to {}: {}.", self.waiting.join(", "), self.delay));
        }
        sentences.extend(remark);
        let text = sentences.join(" ");
        match &self.doubt {
            // Resuming would send it again to those who may have it.
            Some(why) => Delivery::Unknown(format!("{why}. {text}").trim_end_matches(['.', ' ']).to_owned()),
            None if !self.waiting.is_empty() => Delivery::Deferred { reached: self.reached.clone(), why: text },
            None if !self.has_reached_anyone() => Delivery::Refused(text),
            None => Delivery::Sent { to_all: is_whole, remark: (!text.is_empty()).then_some(text) },
        }
    }
}
