use serde::Serialize;
use ts_rs::TS;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Counts the plan's steps.
    Step,
    Looking,
    LoadingModel,
    Reading,
    Preparing,
    Waiting,
    Applying,
    Verifying,
    Sending,
    RollingBack,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub stage: Stage,
    pub done: u64,
    pub total: Option<u64>,
}

/// Hears of progress and can ask for the work to stop.
pub trait Watch {
    fn report(&self, progress: Progress);
    fn is_cancelled(&self) -> bool;

    /// All that the model has written so far of its current reply.
    fn draft(&self, _words: &str) {}

    /// Reports, then stops the work if that was asked for. A rollback is never stopped.
    fn advance(&self, stage: Stage, done: usize, total: Option<usize>) -> Result<()> {
        self.report(Progress { stage, done: done as u64, total: total.map(|total| total as u64) });
        if stage != Stage::RollingBack && self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

pub struct Unwatched;

impl Watch for Unwatched {
    fn report(&self, _: Progress) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}
