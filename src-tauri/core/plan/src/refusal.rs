use belay_message::Message;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Why a plan may not run. Nothing has changed when one is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub cause: Cause,
    pub message: Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The plan does not fit the schema.
    Malformed,
    NoSuchSkill,
    /// A place, table or field does not exist.
    UnknownName,
    /// The plan or the data can be read in more than one way.
    Ambiguous,
    Limit,
    Denied,
    /// The plan is sound, but the world does not allow it.
    Impossible,
}

impl Cause {
    pub fn because(self, message: Message) -> Refusal {
        Refusal { cause: self, message: message.clipped() }
    }
}
