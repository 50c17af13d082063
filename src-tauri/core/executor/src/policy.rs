//! Which levels a plan must pass and how much it may touch. Pure functions only.

use std::time::Duration;

use belay_intent::{Cause, Refusal, Risk, counted};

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

/// 1 check, 2 bind, 3 preview and approval, 4 verify.
pub fn levels(risk: Risk) -> &'static [u8] {
    match risk {
        Risk::Generate => &[1],
        Risk::Read => &[1, 2],
        Risk::Internal => &[1, 2, 4],
        Risk::Notify => &[1, 2, 3],
        Risk::Change => &[1, 2, 3, 4],
    }
}
