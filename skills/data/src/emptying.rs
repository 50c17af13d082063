//! No skill empties a table, whether the plan says so or its conditions happen to come to that.

use belay_intent::{Cause, Refusal};

pub fn refusal(table: &str) -> Refusal {
    Cause::Denied.because(format!("Emptying {table} is not authorised. Say which rows are to go."))
}

/// Naming a table's only row is not emptying it.
pub fn require_survivors(deleted: usize, total: usize, table: &str) -> Result<(), Refusal> {
    if deleted > 1 && deleted >= total { Err(refusal(table)) } else { Ok(()) }
}
