//! The states of a task, and the ways from one to another.

use belay_plan::name_of;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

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

impl Status {
    pub fn name(self) -> String {
        name_of(self)
    }

    /// Nothing more will happen to it. An undo is a task of its own.
    pub fn is_over(self) -> bool {
        !matches!(self, Self::AwaitingApproval | Self::Running | Self::Held | Self::Interrupted)
    }

    /// Whether the journal may record `next` for a task that it last recorded as `self`.
    pub(crate) fn leads_to(self, next: Self) -> bool {
        use Status::*;
        match self {
            _ if self == next => true,
            // Unticking previews it again, which can end in any way that needs no approval.
            AwaitingApproval => !matches!(next, Held | Interrupted | SendUnknown | Unsupported),
            Running => matches!(next, Done | Conflict | Failed | Held | Interrupted | SendUnknown),
            Held => matches!(next, Running | Rejected | Conflict | Interrupted | SendUnknown),
            Interrupted => matches!(next, Running | Failed),
            Done | Previewed | Rejected | NeedsAnswer | Unsupported | Refused | Conflict | Failed | SendUnknown => {
                false
            }
        }
    }
}
