//! An effect whose guard fails, or whose dependency did not happen, does not happen either.

use belay_message::{Message, message};
use foldhash::HashMap;

use super::Change;
use crate::Role;

/// What has not happened, by step.
#[derive(Default)]
pub struct Missing {
    steps: HashMap<u32, Items>,
    guards: HashMap<u32, Items>,
}

/// The first reason for each item, and for what has no item.
#[derive(Default)]
struct Items {
    named: HashMap<String, Message>,
    whole: Option<Message>,
}

impl Missing {
    pub fn add(&mut self, change: &Change, why: &Message) {
        let is_guard = change.effect.is_guard();
        // Nothing rests on a send: one that is refused leaves the others to go.
        if !is_guard && matches!(change.effect.impact().role, Role::Container | Role::Send) {
            return;
        }
        let items = if is_guard { &mut self.guards } else { &mut self.steps }.entry(change.step).or_default();
        match &change.item {
            Some(item) => items.named.entry(item.clone()).or_insert_with(|| why.clone()),
            None => items.whole.get_or_insert_with(|| why.clone()),
        };
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.guards.is_empty()
    }

    /// Why `change` must not run, if it must not.
    ///
    /// Going forward it depends on earlier steps: rows are deleted only if their export was written. Going `backward`,
    /// only what takes content away depends on anything: the export is removed only if the rows have come back.
    pub fn obstacle(&self, change: &Change, backward: bool) -> Option<Message> {
        let item = change.item.as_ref();
        let guarded =
            self.guards.get(&change.step).and_then(|guards| guards.whole.as_ref().or(guards.named.get(item?)));
        if let Some(why) = guarded {
            return Some(why.clone());
        }
        let is_needed = |step: u32| if backward { step > change.step } else { step < change.step };
        let concerns = |items: &Items| items.whole.is_some() || item.is_none_or(|item| items.named.contains_key(item));
        if !self.steps.iter().any(|(&step, items)| is_needed(step) && concerns(items)) {
            return None;
        }
        match (change.effect.impact().role, backward) {
            (Role::Container, _) | (Role::Change | Role::Send, true) => None,
            (Role::Discard, true) => Some(message!("skipped-later-step-stands", change = change.summary())),
            (_, false) => Some(message!("skipped-earlier-step-missing", change = change.summary())),
        }
    }
}
