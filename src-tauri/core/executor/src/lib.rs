//! The executor checks a plan, previews it, applies it once approved, verifies, records and undoes.
//!
//! Skills never change anything. They return [`Effect`]s, and all that makes a change safe is written here, once.

mod answer;
mod connections;
mod decisions;
mod dispatch;
mod effect;
mod erased;
mod error;
mod executor;
mod handing_over;
mod impact;
mod journal;
mod lookup;
mod place_names;
mod policy;
mod reader;
mod records;
mod registry;
mod road;
mod service;
mod skill;
mod snapshots;
mod stopping;
mod task;
mod watch;
mod wording;
mod world;

pub use answer::Answer;
pub use connections::Connections;
pub use decisions::Decisions;
pub use dispatch::{Delivery, Dispatch, Outbox, sending_domain};
pub use effect::{Description, Detail, Effect, Footprint, Occasion, Part, Phase, Readiness, Recipient, Target, Verb};
pub use erased::{Domain, domain, earlier_domain};
pub use error::{Error, Result};
pub use executor::{Command, Consent, Executor, Findings, Proposal, Reversal};
pub use handing_over::hand_over;
pub use impact::{Impact, Role};
pub use journal::{AuditFault, AuditProblem, AuditSummary, Checkpoint, Day, Head, HistorySearch, Sort};
pub use place_names::{PlaceNames, Reused};
pub use policy::{
    Ceilings, Extent, Grant, Limits, Policy, Protected, Reference, Rule, Rules, Ruling, Touch, Verdict, VerdictView,
};
pub use reader::{Attachments, Opener, Reader, Writing};
pub use records::{EffectPage, EffectView, Records, Report, Sorting, TrashItem, TrashPage};
pub use registry::Registry;
pub use road::Previewing;
pub use service::Service;
pub use skill::{Binding, Bound, Skills};
pub use snapshots::size as snapshot_bytes;
pub use stopping::{Stoppable, stop};
pub use task::{
    Caller, Choice, ChoiceView, Status, Task, TaskKind, TaskView, Timing, TraceEntry, TracedStage, local_time,
};
pub use watch::{Progress, Stage, Unwatched, Watch};
pub use world::{Place, PlaceKind, Secrets, World};
