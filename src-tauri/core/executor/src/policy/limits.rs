//! How much any task may touch, whatever the rules say.

use std::time::Duration;

use belay_message::{Message, counted, message};
use belay_plan::{Cause, Refusal};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: usize,
    /// Rows that one step may hold in memory.
    pub rows: usize,
    pub effects: usize,
    pub recipients: usize,
    /// How long sends wait in the outbox.
    pub hold: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 32, rows: 2_000_000, effects: 1_000_000, recipients: 1000, hold: Duration::from_secs(30) }
    }
}

impl Limits {
    pub fn admit_steps(&self, count: usize) -> Result<(), Refusal> {
        at_most(self.steps, count, "step", || message!("advice-split-task"))
    }

    pub fn admit_rows(&self, count: usize) -> Result<(), Refusal> {
        at_most(self.rows, count, "item", || message!("advice-narrow-search"))
    }

    pub fn admit_recipients(&self, count: usize) -> Result<(), Refusal> {
        at_most(self.recipients, count, "recipient", || message!("advice-send-in-parts"))
    }

    pub fn admit_effects(&self, count: usize) -> Result<(), Refusal> {
        at_most(self.effects, count, "change", || message!("advice-do-in-parts"))
    }
}

fn at_most(limit: usize, count: usize, noun: &str, advice: impl FnOnce() -> Message) -> Result<(), Refusal> {
    if count > limit {
        return Err(Cause::Limit.because(message!("task-over-limit", limit = counted(limit, noun)).then(advice())));
    }
    Ok(())
}
