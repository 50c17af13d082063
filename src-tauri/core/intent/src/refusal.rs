use serde::{Deserialize, Serialize};
use ts_rs::TS;

const KEPT_AT_EACH_END: usize = 900;

/// Why a plan may not run. Nothing has changed when one is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub cause: Cause,
    pub message: String,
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
    /// A message that quotes something huge loses its middle, and keeps the cause and the advice.
    pub fn because(self, message: impl Into<String>) -> Refusal {
        let mut message = message.into();
        if message.len() > 2 * KEPT_AT_EACH_END {
            let (start, end) = (KEPT_AT_EACH_END, message.len() - KEPT_AT_EACH_END);
            message.replace_range(message.floor_char_boundary(start)..message.ceil_char_boundary(end), "…");
        }
        Refusal { cause: self, message }
    }
}
