//! A change as data, and the few things that each kind of change must know about itself.

use std::any::Any;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Outbox, Result, World};

pub type Sender<E> = fn(&[&E], &World, &mut dyn Outbox) -> Result<()>;

/// A target, its state before and its state after. The serialised form is stored, so it may only be extended.
pub trait Effect: Serialize + DeserializeOwned + Send + 'static {
    /// Names this type in the journal.
    const DOMAIN: &'static str;
    /// Only a [`crate::Dispatch`] has one.
    #[doc(hidden)]
    const SEND: Option<Sender<Self>> = None;

    /// `None` for plumbing that a person need not see, such as a temporary name.
    fn describe(&self) -> Option<Description>;

    /// A guard changes nothing. It states what the other effects rely on, and is only rehearsed.
    fn is_guard(&self) -> bool;

    fn footprint(&self) -> Footprint;

    /// `None` if it cannot be undone.
    fn inverse(&self) -> Option<Self>;

    /// As [`Self::inverse`] would say. It is asked of every effect, so a costly inverse should spare itself here.
    fn can_undo(&self) -> bool {
        self.inverse().is_some()
    }

    /// As [`Self::describe`] would say.
    fn is_shown(&self) -> bool {
        self.describe().is_some()
    }

    /// Whether a tally may count it as one more of `other`: their descriptions differ only in names and values.
    fn is_alike(&self, _other: &Self) -> bool {
        false
    }

    /// Plays `effects` in order against the world as it is, changing nothing, and gives an outlook for each.
    fn rehearse(effects: &[&Self], occasion: Occasion, world: &World) -> Result<Vec<Outlook<Self>>>;

    /// Applies one wave and makes it durable. `tick` takes the number done so far and may stop the work.
    fn apply(effects: &[&Self], world: &World, tick: &dyn Fn(usize) -> Result<()>) -> Result<()>;

    /// Reads back which state each target is in.
    fn probe(effects: &[&Self], world: &World) -> Result<Vec<Phase>>;

    /// Clears away what an interrupted `apply` left half done, so that `probe` can tell.
    fn settle(effects: &[&Self], world: &World) -> Result<()>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// Such as `file.move`.
    pub kind: &'static str,
    pub verb: Verb,
    pub noun: &'static str,
    /// How many of `noun` this stands for.
    pub count: usize,
    /// Ends the task's summary if every effect of this kind has the same: "to Documents".
    pub whereto: Option<String>,
    pub summary: String,
    pub note: Option<String>,
    pub detail: Option<Detail>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verb {
    pub doing: &'static str,
    pub done: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "form", rename_all = "snake_case")]
pub enum Detail {
    Route {
        from: String,
        to: String,
    },
    /// Lines that go and lines that come.
    Text {
        removed: Vec<String>,
        added: Vec<String>,
    },
    Mail {
        from: String,
        recipients: Vec<Recipient>,
        subject: String,
        body: String,
        attachments: Vec<String>,
    },
    /// A row that comes has no `before`, and one that goes no `after`.
    Row {
        table: String,
        columns: Vec<String>,
        before: Option<Vec<Option<String>>>,
        after: Option<Vec<Option<String>>>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Recipient {
    pub address: String,
    pub is_copied: bool,
    /// The account has not lately written to it.
    pub is_new: bool,
}

/// Effects whose footprints meet are put in different waves.
#[derive(Debug, Default)]
pub struct Footprint {
    pub changes: Vec<String>,
    pub needs: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// Straight after a preview: the world must be just as it was seen.
    First,
    /// An undo, redo or resume: Belay's own work may have changed identities since.
    Later,
    /// As `Later`, but what cannot go back in its place goes beside it.
    Beside,
}

#[derive(Debug, PartialEq)]
pub enum Outlook<E> {
    Clear,
    /// Why not, as a sentence that names the target.
    Blocked(String),
    Instead(Vec<E>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Before,
    After,
    Neither,
}

pub(crate) type Boxed = Box<dyn AnyEffect>;

/// An [`Effect`] of a type that the executor does not know.
pub(crate) trait AnyEffect: Any + Send {
    fn domain(&self) -> Domain;
    fn describe(&self) -> Option<Description>;
    fn is_guard(&self) -> bool;
    fn footprint(&self) -> Footprint;
    fn inverse(&self) -> Option<Boxed>;
    fn can_undo(&self) -> bool;
    fn is_shown(&self) -> bool;
    fn is_alike(&self, other: &dyn AnyEffect) -> bool;
    fn encode(&self) -> Result<String>;
    fn is_send(&self) -> bool;
}

impl<E: Effect> AnyEffect for E {
    fn domain(&self) -> Domain {
        domain::<E>()
    }

    fn describe(&self) -> Option<Description> {
        Effect::describe(self)
    }

    fn is_guard(&self) -> bool {
        Effect::is_guard(self)
    }

    fn footprint(&self) -> Footprint {
        Effect::footprint(self)
    }

    fn inverse(&self) -> Option<Boxed> {
        Some(Box::new(Effect::inverse(self)?))
    }

    fn can_undo(&self) -> bool {
        Effect::can_undo(self)
    }

    fn is_shown(&self) -> bool {
        Effect::is_shown(self)
    }

    fn is_alike(&self, other: &dyn AnyEffect) -> bool {
        (other as &dyn Any).downcast_ref().is_some_and(|other| Effect::is_alike(self, other))
    }

    fn is_send(&self) -> bool {
        E::SEND.is_some()
    }

    fn encode(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
    }
}

/// One type of effect, as a value.
#[derive(Clone, Copy)]
pub struct Domain {
    pub(crate) name: &'static str,
    pub(crate) batches: &'static dyn Batches,
}

pub fn domain<E: Effect>() -> Domain {
    Domain { name: E::DOMAIN, batches: const { &Of::<E>(PhantomData) } }
}

/// The batch functions of [`Effect`], for effects that are all of one domain.
pub(crate) trait Batches: Sync {
    fn decode(&self, body: &str) -> Result<Boxed>;
    fn rehearse(&self, effects: &[&dyn AnyEffect], occasion: Occasion, world: &World) -> Result<Vec<Outlook<Boxed>>>;
    fn apply(&self, effects: &[&dyn AnyEffect], world: &World, tick: &dyn Fn(usize) -> Result<()>) -> Result<()>;
    fn probe(&self, effects: &[&dyn AnyEffect], world: &World) -> Result<Vec<Phase>>;
    fn settle(&self, effects: &[&dyn AnyEffect], world: &World) -> Result<()>;
    fn send(&self, effects: &[&dyn AnyEffect], world: &World, outbox: &mut dyn Outbox) -> Result<()>;
}

struct Of<E>(PhantomData<fn() -> E>);

fn typed<'a, E: Effect>(effects: &[&'a dyn AnyEffect]) -> Vec<&'a E> {
    effects.iter().filter_map(|&effect| (effect as &dyn Any).downcast_ref()).collect()
}

impl<E: Effect> Batches for Of<E> {
    fn decode(&self, body: &str) -> Result<Boxed> {
        Ok(Box::new(serde_json::from_str::<E>(body)?))
    }

    fn rehearse(&self, effects: &[&dyn AnyEffect], occasion: Occasion, world: &World) -> Result<Vec<Outlook<Boxed>>> {
        let erased = |outlook: Outlook<E>| match outlook {
            Outlook::Clear => Outlook::Clear,
            Outlook::Blocked(why) => Outlook::Blocked(why),
            Outlook::Instead(others) => Outlook::Instead(others.into_iter().map(|it| Box::new(it) as Boxed).collect()),
        };
        Ok(E::rehearse(&typed(effects), occasion, world)?.into_iter().map(erased).collect())
    }

    fn apply(&self, effects: &[&dyn AnyEffect], world: &World, tick: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        E::apply(&typed(effects), world, tick)
    }

    fn probe(&self, effects: &[&dyn AnyEffect], world: &World) -> Result<Vec<Phase>> {
        E::probe(&typed(effects), world)
    }

    fn settle(&self, effects: &[&dyn AnyEffect], world: &World) -> Result<()> {
        E::settle(&typed(effects), world)
    }

    fn send(&self, effects: &[&dyn AnyEffect], world: &World, outbox: &mut dyn Outbox) -> Result<()> {
        E::SEND.map_or(Ok(()), |send| send(&typed(effects), world, outbox))
    }
}
