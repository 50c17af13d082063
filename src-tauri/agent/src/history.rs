//! Reading the record.

use belay_executor::{AuditSummary, snapshot_bytes};
use serde::Serialize;
use ts_rs::TS;

use crate::{Agent, Answer, Day, EffectPage, Report, Result, Search, Sorting, counted, locked};

#[derive(Debug, Serialize, TS)]
pub struct Integrity {
    pub is_intact: bool,
    pub message: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Storage {
    /// Files that were trashed or replaced.
    #[ts(type = "number")]
    pub kept_bytes: u64,
    #[ts(type = "number")]
    pub journal_bytes: u64,
}

impl Agent {
    /// The task with at most `limit` of its rows and of its effects.
    pub fn show(&self, id: &str, limit: usize) -> Result<Report> {
        Ok(locked(&self.records).report(id, limit)?)
    }

    pub fn history(&self, search: &Search, skip: usize, count: usize) -> Result<Vec<Report>> {
        Ok(locked(&self.records).history(search, skip, count)?)
    }

    pub fn days(&self, search: &Search) -> Result<Vec<Day>> {
        Ok(locked(&self.records).days(search)?)
    }

    /// It grows whenever any face records anything.
    pub fn latest_entry(&self) -> Result<i64> {
        Ok(locked(&self.records).latest_entry()?)
    }

    pub fn effects(&self, id: &str, text: &str, skip: usize, count: usize) -> Result<EffectPage> {
        Ok(locked(&self.records).effects(id, text, skip, count)?)
    }

    pub fn rows(&self, id: &str, sorting: Option<Sorting>, skip: usize, count: usize) -> Result<Answer> {
        Ok(locked(&self.records).rows(id, sorting, skip, count)?)
    }

    pub fn verify_audit(&self) -> Result<String> {
        let heads: Vec<_> = self.checkpoints.iter().filter_map(|checkpoint| checkpoint.load()).collect();
        let AuditSummary { entries, past_checkpoint } = locked(&self.records).verify_audit(&heads)??;
        let tail = if past_checkpoint == 0 {
            String::new()
        } else {
            format!(" No checkpoint vouches for the last {past_checkpoint}.")
        };
        Ok(format!("The audit log is intact: {}.{tail}", counted(entries as usize, "record")))
    }

    pub fn integrity(&self) -> Integrity {
        let outcome = self.verify_audit();
        Integrity { is_intact: outcome.is_ok(), message: outcome.unwrap_or_else(|error| error.to_string()) }
    }

    pub fn storage(&self) -> Storage {
        let size = |name| self.home.folder.join(name).metadata().map_or(0, |it| it.len());
        Storage {
            kept_bytes: snapshot_bytes(&self.home.folder),
            journal_bytes: size("journal.sqlite") + size("journal.sqlite-wal"),
        }
    }
}
