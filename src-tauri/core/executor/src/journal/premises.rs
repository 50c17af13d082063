//! The rows that each task's effects were made from.

use rusqlite::params;

use super::Journal;
use super::tasks::clamp;
use crate::Result;
use crate::road::Premise;

impl Journal {
    /// `applied` is how many of the task's own effects are in force.
    pub fn save_premises(&self, id: &str, applied: usize, premises: &[Premise]) -> Result<()> {
        self.atomically(|| {
            self.connection
                .execute("DELETE FROM premises WHERE task = ? AND applied = ?", params![id, clamp(applied)])?;
            for premise in premises {
                let row = params![id, clamp(applied), premise.step, premise.to_bytes()];
                self.connection.execute("INSERT INTO premises VALUES (?, ?, ?, ?)", row)?;
            }
            Ok(())
        })
    }

    pub fn premises(&self, id: &str, applied: usize) -> Result<Vec<Premise>> {
        let mut select =
            self.connection.prepare_cached("SELECT step, rows FROM premises WHERE task = ? AND applied = ?")?;
        let premises = select.query_map(params![id, clamp(applied)], |row| {
            Ok(Premise::from_bytes(row.get(0)?, row.get_ref(1)?.as_blob()?))
        })?;
        Ok(premises.collect::<Result<_, _>>()?)
    }
}
