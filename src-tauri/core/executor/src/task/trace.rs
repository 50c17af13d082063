//! How long a task's stages took, and how each went.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How one stage of a task went.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TraceEntry {
    #[serde(rename = "leg")]
    pub stage: TracedStage,
    #[ts(type = "string")]
    pub ended: Timestamp,
    #[ts(type = "number")]
    pub micros: u64,
    pub passed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TracedStage {
    Plan,
    Check,
    Bind,
    Preview,
    /// The preview is held against the world once more.
    Recheck,
    Apply,
    Verify,
    Send,
}

impl TraceEntry {
    pub fn of(stage: TracedStage, took: Duration, passed: bool) -> Self {
        Self { stage, ended: Timestamp::now(), micros: took.as_micros() as u64, passed }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
pub struct Timing {
    pub load_ms: u32,
    pub plan_ms: u32,
    pub preview_ms: u32,
    pub execute_ms: u32,
}

impl Timing {
    pub fn since(start: Instant) -> u32 {
        u32::try_from(start.elapsed().as_millis()).unwrap_or(u32::MAX)
    }
}
