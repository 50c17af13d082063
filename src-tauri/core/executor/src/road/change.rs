//! An effect together with what the journal knows of it.

use belay_message::{Message, message};

use crate::erased::{AnyEffect, Boxed};
use crate::{Domain, Error, Occasion, Part, Readiness, Result, World};

pub struct Change {
    /// Its row in the journal, once it has one.
    pub id: i64,
    pub effect: Boxed,
    pub item: Option<String>,
    pub wave: u32,
    pub state: State,
    /// Why it was skipped, or how a send went.
    pub reason: Option<Message>,
    /// The row of the effect that this one takes back.
    pub reverses: Option<i64>,
    /// The position of its first ancestor in the original task, which orders every undo and redo.
    pub lineage: u32,
    /// The index of the plan's step that it comes from.
    pub step: u32,
    /// The recipients that an unfinished send has reached.
    pub reached: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Pending = 0,
    Applied = 1,
    Skipped = 2,
    /// Applied, and taken back since.
    Reversed = 3,
    /// A send was begun, and its end is not known.
    Unknown = 4,
}

impl Change {
    pub fn new(effect: Boxed) -> Self {
        Self {
            id: 0,
            effect,
            item: None,
            wave: 0,
            state: State::Pending,
            reason: None,
            reverses: None,
            lineage: 0,
            step: 0,
            reached: Vec::new(),
        }
    }

    pub fn is_due(&self) -> bool {
        self.state == State::Pending && !self.effect.is_guard()
    }

    pub fn is_in_a_wave(&self) -> bool {
        self.is_due() && !self.effect.is_send()
    }

    pub fn is_waiting_to_go(&self) -> bool {
        self.is_due() && self.effect.is_send()
    }

    pub fn summary(&self) -> Message {
        self.effect.describe().map_or_else(|| message!("effect-temporary-name"), |description| description.summary)
    }

    /// One change for each line that a preview gives it.
    pub fn into_lines(self) -> Result<Vec<Self>> {
        let parts = self.effect.parts()?;
        if parts.is_empty() {
            return Ok(vec![self]);
        }
        Ok(parts
            .into_iter()
            .map(|Part { effect, item }| Self {
                effect,
                item,
                reason: self.reason.clone(),
                reached: Vec::new(),
                ..self
            })
            .collect())
    }

    pub fn skip(&mut self, reason: Message) {
        self.state = State::Skipped;
        self.reason = Some(reason);
    }
}

impl State {
    pub fn from_code(code: u8) -> Self {
        [Self::Pending, Self::Applied, Self::Reversed, Self::Unknown]
            .into_iter()
            .find(|state| *state as u8 == code)
            .unwrap_or(Self::Skipped)
    }
}

/// Some effects of one domain, and where each stands among all the changes.
pub struct Batch<'a> {
    pub domain: Domain,
    pub indices: Vec<usize>,
    pub effects: Vec<&'a dyn AnyEffect>,
}

pub fn by_domain(changes: &[Change], indices: impl IntoIterator<Item = usize>) -> Vec<Batch<'_>> {
    let mut batches: Vec<Batch> = Vec::new();
    for index in indices {
        let effect = &*changes[index].effect;
        match batches.iter_mut().find(|batch| batch.domain.name == effect.domain().name) {
            Some(batch) => {
                batch.indices.push(index);
                batch.effects.push(effect);
            }
            None => batches.push(Batch { domain: effect.domain(), indices: vec![index], effects: vec![effect] }),
        }
    }
    batches
}

/// A readiness for every change. Those that are not pending, or not `is_included`, are clear.
pub fn rehearse(
    changes: &[Change],
    is_included: impl Fn(usize) -> bool,
    occasion: Occasion,
    world: &World,
) -> Result<Vec<Readiness<Boxed>>> {
    let takes_part = |&index: &usize| changes[index].state == State::Pending && is_included(index);
    let mut readinesses: Vec<_> = changes.iter().map(|_| Readiness::Clear).collect();
    for batch in by_domain(changes, (0..changes.len()).filter(takes_part)) {
        let found = batch.domain.batches.rehearse(&batch.effects, occasion, world)?;
        if found.len() != batch.indices.len() {
            return Err(Error::fault(message!("doing-check-changes"), message!("cause-not-all-looked-at")));
        }
        batch.indices.into_iter().zip(found).for_each(|(index, readiness)| readinesses[index] = readiness);
    }
    Ok(readinesses)
}
