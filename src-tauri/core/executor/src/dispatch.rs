//! An effect that leaves the computer. It cannot be read back or taken back, so it goes last and is never repeated.

use belay_message::{Message, message};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Description, Domain, Effect, Error, Impact, Occasion, Phase, Readiness, Result, World};

/// The serialised form is stored, so it may only be extended.
pub trait Dispatch: Serialize + DeserializeOwned + Send + 'static {
    /// Names this type in the journal.
    const DOMAIN: &'static str;

    fn describe(&self) -> Description;

    fn impact(&self) -> Impact {
        Impact::default()
    }

    /// Sends these in order. An error leaves unsent all that were not begun.
    fn send(all: &[&Self], world: &World, outbox: &mut dyn Outbox) -> Result<()>;
}

/// The journal, as a sender sees it.
pub trait Outbox {
    /// The recipients who have this one from an earlier attempt, and must not get it again.
    fn reached(&self, index: usize) -> Vec<String>;

    /// Must succeed before anything is done that could deliver this one.
    fn begin(&mut self, index: usize) -> Result<()>;

    /// May be called again, to add to the remark.
    fn end(&mut self, index: usize, delivery: Delivery) -> Result<()>;
}

#[derive(Clone, Debug)]
pub enum Delivery {
    /// The remark, in sentences, tells what went otherwise than planned.
    Sent { to_all: bool, remark: Option<Message> },
    /// It certainly did not go, for this reason, as a sentence.
    Refused(Message),
    /// It has gone to those in `reached` alone, earlier attempts included. Resume tries the others. `why` is a sentence.
    Deferred { reached: Vec<String>, why: Message },
    /// It may have gone. This is what broke.
    Unknown(Message),
}

pub fn sending_domain<D: Dispatch>() -> Domain {
    crate::domain::<Outgoing<D>>()
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Outgoing<D>(pub D);

impl<D: Dispatch> Effect for Outgoing<D> {
    const DOMAIN: &'static str = D::DOMAIN;
    const SEND: Option<crate::effect::Sender<Self>> =
        Some(|all, world, outbox| D::send(&all.iter().map(|outgoing| &outgoing.0).collect::<Vec<_>>(), world, outbox));

    fn describe(&self) -> Option<Description> {
        Some(self.0.describe())
    }

    fn impact(&self) -> Impact {
        self.0.impact()
    }

    fn inverse(&self) -> Option<Self> {
        None
    }

    fn rehearse(effects: &[&Self], _: Occasion, _: &World) -> Result<Vec<Readiness<Self>>> {
        Ok(effects.iter().map(|_| Readiness::Clear).collect())
    }

    fn apply(_: &[&Self], _: &World, _: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        Err(Error::fault(message!("doing-send-unheld"), message!("cause-only-the-outbox")))
    }

    fn probe(effects: &[&Self], _: &World) -> Result<Vec<Phase>> {
        Ok(vec![Phase::Neither; effects.len()])
    }
}
