//! Answers and history, as text for other programs.

use std::io::Write;
use std::path::Path;

use belay_message::{Audience, counted, message};
use belay_plan::{Cause, defused, name_of};

use crate::error::at;
use crate::{Agent, Answer, Error, FieldKind, HistorySearch, Report, Result, Sorting};

impl Agent {
    /// The whole answer, for a spreadsheet: with tabs to paste, or with commas to save.
    pub fn answer_as_text(&self, id: &str, sorting: Option<Sorting>, separator: u8) -> Result<String> {
        let Answer { columns, kinds, rows, .. } = self.rows(id, sorting, 0, usize::MAX)?;
        if self.show(id, 0)?.tables.iter().any(|answer| answer.total_rows > rows.len()) {
            return Err(Cause::Limit
                .because(message!("saving-answer-cut-short", rows = counted(rows.len(), "row")))
                .into());
        }
        let cell = |(cell, kind): (Option<String>, &FieldKind)| {
            if *kind == FieldKind::Text { defused(&cell.unwrap_or_default()) } else { cell.unwrap_or_default() }
        };
        let rows = rows.into_iter().map(|row| row.into_iter().zip(&kinds).map(cell).collect());
        let header = columns.iter().map(|column| defused(column)).collect();
        let mut text = Vec::new();
        write_rows(std::iter::once(header).chain(rows), separator, &mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// Its chart or its rows, as the path ends.
    pub fn save_answer(&self, id: &str, sorting: Option<Sorting>, path: &Path) -> Result<()> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let rows = |separator| self.answer_as_text(id, sorting, separator).map(|text| format!("\u{feff}{text}"));
        let content = match (extension.as_str(), self.rows(id, sorting, 0, 0)?.chart) {
            ("svg", Some(chart)) => chart,
            ("csv", _) => rows(b',')?,
            ("tsv", _) => rows(b'\t')?,
            _ => return Err(Cause::Impossible.because(message!("saving-unknown-format")).into()),
        };
        std::fs::write(path, content).map_err(at(path))
    }

    /// The whole log, as JSON Lines.
    pub fn export_audit(&self, out: &mut dyn Write) -> Result<()> {
        Ok(self.tasks.records().export_audit(out)?)
    }

    /// One line of CSV for each task, in English.
    pub fn export_history(&self, out: &mut dyn Write) -> Result<()> {
        let header =
            ["id", "time", "status", "caller", "request", "result", "changes", "applied", "approved by", "rule"];
        let row = |Report { task, title, .. }: Report| {
            let [caller, approver] = [Some(task.caller), task.approved_by].map(name_of);
            let counts = [task.total_effects, task.applied].map(|count| count.to_string());
            let rule = task.verdict.map(|verdict| verdict.rule).unwrap_or_default();
            let cells = [task.id, task.created.to_string(), task.status.name(), caller, title, task.message];
            cells.into_iter().chain(counts).chain([approver, rule]).map(|cell| defused(&cell)).collect()
        };
        let tasks = self.tasks.records().history(&HistorySearch::default(), 0, usize::MAX, Audience::TERMINAL)?;
        write_rows(std::iter::once(header.map(str::to_owned).into()).chain(tasks.into_iter().map(row)), b',', out)
    }

    /// CSV if the path ends so, and otherwise JSON Lines.
    pub fn save_history(&self, path: &Path) -> Result<()> {
        let mut file = std::io::BufWriter::new(std::fs::File::create(path).map_err(at(path))?);
        if path.extension().is_some_and(|extension| extension == "csv") {
            self.export_history(&mut file)?;
        } else {
            self.export_audit(&mut file)?;
        }
        file.flush().map_err(at(path))
    }
}

fn write_rows(mut rows: impl Iterator<Item = Vec<String>>, separator: u8, out: &mut dyn Write) -> Result<()> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(out);
    let written = rows.try_for_each(|row| writer.write_record(row)).map_err(Into::into).and_then(|()| writer.flush());
    written.map_err(Error::Export)
}
