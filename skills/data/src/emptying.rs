//! No skill empties a table, whether the plan says so or its conditions happen to come to that.

use belay_message::message;
use belay_plan::{Cause, Refusal};

pub fn refusal(table: &str) -> Refusal {
    Cause::Denied.because(message!("table-emptying-denied", table))
}

/// Naming a table's only row is not emptying it.
pub fn require_survivors(deleted: usize, total: usize, table: &str) -> Result<(), Refusal> {
    if deleted > 1 && deleted >= total { Err(refusal(table)) } else { Ok(()) }
}
