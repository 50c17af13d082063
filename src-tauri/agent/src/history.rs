//! Reading the record.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use belay_executor::{AuditSummary, snapshot_bytes};
use belay_intent::{Cause, defused};
use serde::Serialize;
use ts_rs::TS;

use crate::error::at;
use crate::{
    Agent, Answer, Day, EffectPage, Error, FieldKind, PlaceKind, Report, Result, Search, Sorting, counted, locked,
};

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

    /// The whole answer, for a spreadsheet: with tabs to paste, or with commas to save.
    pub fn answer_as_text(&self, id: &str, sorting: Option<Sorting>, separator: u8) -> Result<String> {
        let Answer { columns, kinds, rows, .. } = self.rows(id, sorting, 0, usize::MAX)?;
        let cell = |(cell, kind): (Option<String>, &FieldKind)| {
            if *kind == FieldKind::Text { defused(&cell.unwrap_or_default()) } else { cell.unwrap_or_default() }
        };
        let rows = rows.into_iter().map(|row| row.into_iter().zip(&kinds).map(cell).collect());
        let mut text = Vec::new();
        write_rows(std::iter::once(columns.iter().map(|it| defused(it)).collect()).chain(rows), separator, &mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// Its chart, if the path ends in `.svg`, and otherwise its rows as CSV.
    pub fn save_answer(&self, id: &str, sorting: Option<Sorting>, path: &Path) -> Result<()> {
        let chart = self.rows(id, sorting, 0, 0)?.chart.filter(|_| path.extension().is_some_and(|it| it == "svg"));
        let content =
            chart.map_or_else(|| self.answer_as_text(id, sorting, b',').map(|text| format!("\u{feff}{text}")), Ok)?;
        std::fs::write(path, content).map_err(at(path))
    }

    /// Where a path that starts with an added folder is on this computer.
    pub fn locate(&self, path: &str) -> Result<PathBuf> {
        let (world, (place, rest)) = (self.world()?, path.split_once('/').unwrap_or((path, "")));
        let whole = Path::new(&world.place(PlaceKind::Folder, place)?.address).join(rest);
        let is_inside = Path::new(rest).components().all(|part| matches!(part, Component::Normal(_)));
        let gone = || Cause::UnknownName.because(format!("There is no {path}. Check the name.")).into();
        Some(whole).filter(|it| is_inside && it.symlink_metadata().is_ok()).ok_or_else(gone)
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

    /// The whole log, as JSON Lines.
    pub fn export_audit(&self, out: &mut dyn Write) -> Result<()> {
        Ok(locked(&self.records).export_audit(out)?)
    }

    /// One line of CSV for each task.
    pub fn export_history(&self, out: &mut dyn Write) -> Result<()> {
        let header =
            ["id", "time", "status", "caller", "request", "result", "changes", "applied", "approved by", "rule"];
        let name = |value: serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        let row = |Report { task, title, .. }: Report| {
            let [caller, approver] = [Some(task.caller), task.approved_by].map(|it| name(serde_json::json!(it)));
            let (counts, rule) =
                ([task.total_effects, task.applied].map(|it| it.to_string()), task.verdict.map(|it| it.rule));
            let cells = [task.id, task.created.to_string(), task.status.name(), caller, title, task.message];
            cells.into_iter().chain(counts).chain([approver, rule.unwrap_or_default()]).map(|it| defused(&it)).collect()
        };
        let tasks = self.history(&Search::default(), 0, usize::MAX)?;
        write_rows(std::iter::once(header.map(str::to_owned).into()).chain(tasks.into_iter().map(row)), b',', out)
    }

    /// CSV if the path ends so, and otherwise JSON Lines.
    pub fn save_history(&self, path: &Path) -> Result<()> {
        let mut file = std::io::BufWriter::new(std::fs::File::create(path).map_err(at(path))?);
        if path.extension().is_some_and(|it| it == "csv") {
            self.export_history(&mut file)
        } else {
            self.export_audit(&mut file)
        }?;
        file.flush().map_err(at(path))
    }

    pub fn storage(&self) -> Storage {
        let size = |name| self.home.folder.join(name).metadata().map_or(0, |it| it.len());
        Storage {
            kept_bytes: snapshot_bytes(&self.home.folder),
            journal_bytes: size("journal.sqlite") + size("journal.sqlite-wal"),
        }
    }
}

fn write_rows(mut rows: impl Iterator<Item = Vec<String>>, separator: u8, out: &mut dyn Write) -> Result<()> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(out);
    let written = rows.try_for_each(|row| writer.write_record(row)).map_err(Into::into).and_then(|()| writer.flush());
    written.map_err(|source| Error::Disk { path: "the export".into(), source })
}
