//! How much any task may touch, whatever the rules say.

use std::time::Duration;

use belay_intent::{Cause, Refusal, counted};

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
        at_most(self.steps, count, "step", "Split it into several tasks")
    }

    pub fn admit_rows(&self, count: usize) -> Result<(), Refusal> {
        at_most(self.rows, count, "item", "Add a condition or name a smaller place")
    }

    pub fn admit_recipients(&self, count: usize) -> Result<(), Refusal> {
        at_most(self.recipients, count, "recipient", "Send it in parts, or raise mail.max_recipients")
    }

    pub fn admit_effects(&self, count: usize) -> Result<(), Refusal> {
        at_most(self.effects, count, "change", "Do it in parts")
    }
}

fn at_most(limit: usize, count: usize, noun: &str, advice: &str) -> Result<(), Refusal> {
    if count > limit {
        return Err(Cause::Limit.because(format!("This needs more than {}. {advice}.", counted(limit, noun))));
    }
    Ok(())
}
