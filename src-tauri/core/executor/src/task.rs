//! The record of one task. It is stored as JSON, so fields may be added with a default, and never renamed.

use std::time::{Duration, Instant};

use belay_intent::{Cause, FieldKind, Phrase, Plan, Table, name_of};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Extent, PlaceNames, Touch, Verdict};

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Task {
    pub id: String,
    pub status: Status,
    pub message: String,
    pub kind: TaskKind,
    /// What was asked, in the person's words if there were any.
    pub request: String,
    #[ts(type = "string")]
    pub created: Timestamp,
    pub caller: Caller,
    /// The name of the routine or the agent that proposed it.
    pub by: Option<String>,
    /// Which place each name in its plan, reach and effects stands for.
    #[ts(skip)]
    pub places: PlaceNames,
    pub reach: Vec<Touch>,
    pub extent: Extent,
    pub verdict: Option<Verdict>,
    /// That of the policy in shadow, where it differs.
    pub shadow: Option<Verdict>,
    #[ts(type = "unknown")]
    pub plan: Plan,
    pub sentence: Vec<Phrase>,
    pub assumptions: Vec<String>,
    /// The answers that a question offers.
    pub choices: Vec<Choice>,
    pub refusal: Option<Cause>,
    /// The levels that its risk class calls for.
    pub levels: Vec<u8>,
    /// What the approving button says.
    pub action: Option<String>,
    /// The hash of all its effects, which is what an approval is of.
    pub preview: Option<String>,
    pub undoable: bool,
    /// Why no standing consent will do.
    pub needs_a_person: Vec<String>,
    /// Only in tasks from before journal format 4. Their sends rest on rows that can no longer be compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub relies_on: Option<String>,
    #[ts(type = "string | null")]
    pub held_until: Option<Timestamp>,
    /// It was asked for in words, so more words can answer a question about it.
    pub is_in_words: bool,
    pub unticked: Vec<String>,
    pub approved_by: Option<Caller>,
    /// For an undo, redo or rollback: the task that first made the change.
    pub original: Option<String>,
    /// Its effects take the original change back.
    pub backward: bool,
    pub total_effects: usize,
    pub applied: usize,
    pub skipped: usize,
    pub timing: Timing,
    pub trace: Vec<Lap>,
    /// What it kept for undo has been freed.
    pub is_freed: bool,
    /// Nothing is left of it but that it happened.
    pub is_erased: bool,
}

/// One stretch of a task's road.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Lap {
    pub leg: Leg,
    #[ts(type = "string")]
    pub ended: Timestamp,
    #[ts(type = "number")]
    pub micros: u64,
    pub passed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Leg {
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

impl Lap {
    pub fn of(leg: Leg, took: Duration, passed: bool) -> Self {
        Self { leg, ended: Timestamp::now(), micros: took.as_micros() as u64, passed }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Done,
    Previewed,
    Rejected,
    AwaitingApproval,
    NeedsAnswer,
    Unsupported,
    Refused,
    Conflict,
    #[default]
    Failed,
    Running,
    Interrupted,
    Held,
    SendUnknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaskKind {
    #[default]
    Request,
    Undo,
    Redo,
    Rollback,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Caller {
    #[default]
    Terminal,
    Window,
    Routine,
    /// Another program, over MCP. It may only propose.
    Agent,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Choice {
    pub sentence: Vec<Phrase>,
    #[ts(type = "unknown")]
    pub plan: Plan,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
pub struct Timing {
    pub load_ms: u32,
    pub plan_ms: u32,
    pub preview_ms: u32,
    pub execute_ms: u32,
}

/// Rows as text, so that long integers and decimals reach every face exactly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Answer {
    pub columns: Vec<String>,
    pub kinds: Vec<FieldKind>,
    pub rows: Vec<Vec<Option<String>>>,
    pub total_rows: usize,
    /// An SVG image.
    #[serde(default)]
    pub chart: Option<String>,
}

impl Task {
    /// The id shared by a change and all its undos and redos.
    pub fn family(&self) -> &str {
        self.original.as_deref().unwrap_or(&self.id)
    }

    /// The request, and what this task does to it.
    pub(crate) fn title(&self) -> String {
        match self.kind {
            _ if self.is_erased => "An erased task".to_owned(),
            TaskKind::Request => self.request.clone(),
            TaskKind::Undo => format!("Undo: {}", self.request),
            TaskKind::Redo => format!("Redo: {}", self.request),
            TaskKind::Rollback => format!("Roll back: {}", self.request),
        }
    }

    pub fn local_time(&self) -> String {
        local_time(self.created)
    }

    /// Does one leg of the road, and notes how it went.
    pub(crate) fn lap<T, E>(&mut self, leg: Leg, work: impl FnOnce(&Self) -> Result<T, E>) -> Result<T, E> {
        let (start, outcome) = (Instant::now(), work(self));
        self.note(Lap::of(leg, start.elapsed(), outcome.is_ok()));
        outcome
    }

    pub(crate) fn note(&mut self, lap: Lap) {
        tracing::info!(task = self.id, leg = ?lap.leg, micros = lap.micros, passed = lap.passed);
        self.trace.retain(|earlier| earlier.leg != lap.leg);
        self.trace.push(lap);
    }

    pub(crate) fn end(&mut self, status: Status, message: impl Into<String>) {
        (self.status, self.message) = (status, message.into());
    }
}

pub fn local_time(time: Timestamp) -> String {
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%F %R").to_string()
}

impl Status {
    pub fn name(self) -> String {
        name_of(self)
    }
}

impl Timing {
    pub fn since(start: Instant) -> u32 {
        u32::try_from(start.elapsed().as_millis()).unwrap_or(u32::MAX)
    }
}

impl Answer {
    pub(crate) fn of(table: &Table, fields_named: &[String]) -> Self {
        let (fields, shown) = (&table.schema.fields, table.schema.shown(fields_named));
        Self {
            columns: shown.iter().map(|&at| fields[at].name.clone()).collect(),
            kinds: shown.iter().map(|&at| fields[at].kind).collect(),
            rows: table.rows.iter().map(|row| shown.iter().map(|&at| row.cell(at).to_cell()).collect()).collect(),
            total_rows: table.rows.len(),
            chart: None,
        }
    }
}
