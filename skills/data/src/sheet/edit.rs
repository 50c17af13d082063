//! Changing a sheet. Only the cells that were asked for change, and in a workbook what follows from them.

use std::collections::{BTreeMap, BTreeSet};

use belay_disk::Draft;
use belay_executor::{Impact, Result};
use belay_message::{counted, message};
use belay_plan::{FieldKind, Row, Value, defused};

use super::delimited::{field, raw_fields};
use super::whole::Delimited;
use super::{SheetItem, WholeSheet, xlsx};
use crate::assignment::Assignments;
use crate::cell::Cell;
use crate::database::{Act, impact_of_rows};
use crate::emptying::require_survivors;
use crate::reading::{Mark, Reading, numbers};

pub const LINES_SHOWN: usize = 1000;

/// New cells by their place in a record, and how each is read.
pub type Patch = Vec<(usize, Cell, Reading)>;

#[derive(Default)]
pub struct Edit {
    /// By record. `None` removes it.
    pub(super) patches: BTreeMap<usize, Option<Patch>>,
    pub(super) added: Vec<Patch>,
}

impl Edit {
    /// With no assignments, deletes.
    pub fn of_rows(sheet: &WholeSheet, rows: &[Row], assignments: Option<&Assignments>) -> Result<Self> {
        let mut edit = Self::default();
        for (row, &SheetItem { index, .. }) in rows.iter().filter_map(|row| Some((row, row.item()?))) {
            let patch =
                assignments.map(|assignments| patch(sheet, assignments, row, &sheet.stored(index))).transpose()?;
            if patch.as_ref().is_none_or(|patch| !patch.is_empty()) {
                edit.patches.insert(index, patch);
            }
        }
        if assignments.is_none() {
            require_survivors(edit.patches.len(), sheet.body.records.len(), &sheet.entry.location.to_string())?;
        }
        Ok(edit)
    }

    pub fn adding_rows(sheet: &WholeSheet, rows: &[Row], assignments: &Assignments) -> Result<Self> {
        let added = rows.iter().map(|row| patch(sheet, assignments, row, &[])).collect::<Result<_>>()?;
        Ok(Self { added, ..Self::default() })
    }

    pub fn adding_column(sheet: &WholeSheet, name: &str, fill: &Value) -> Self {
        let at = sheet.layout().columns.last().map_or(0, |(_, last)| last + 1);
        let reading = if matches!(fill, Value::Number(_)) { Reading::PLAIN_NUMBER } else { Reading::Text };
        let cell = |text: String, reading| Some(vec![(at, Cell::Text(text), reading)]);
        let header = sheet.header().map(|header| (header, cell(name.to_owned(), Reading::Text)));
        let body = sheet.body.records.iter().map(|&index| (index, cell(fill.to_string(), reading)));
        Self { patches: header.into_iter().chain(body).collect(), added: Vec::new() }
    }

    pub fn propose(self, sheet: &WholeSheet, draft: &mut Draft) -> Result<()> {
        let count = self.patches.len() + self.added.len();
        if count == 0 {
            return Ok(());
        }
        draft.previewing.assume(message!(
            "sheet-lines-affected",
            lines = counted(count, "line"),
            file = sheet.entry.name()
        ));
        draft.previewing.declare(self.impact(sheet));
        match &sheet.text {
            Some(delimited) => self.in_text(sheet, delimited, draft),
            None => xlsx::propose(&self, sheet, draft),
        }
    }

    /// The file's effect cannot tell the policy which rows and columns change in it.
    fn impact(&self, sheet: &WholeSheet) -> Impact {
        let is_a_deletion = self.patches.values().any(Option::is_none);
        let patched: BTreeSet<_> = self.patches.values().flatten().flatten().map(|(at, ..)| *at).collect();
        let columns = sheet.layout().columns.iter().filter(|(_, at)| is_a_deletion || patched.contains(at));
        let (act, rows) = match self.added.len() {
            0 if is_a_deletion => (Act::Delete, self.patches.len()),
            0 => (Act::Update, self.patches.keys().filter(|&&index| Some(index) != sheet.header()).count()),
            added => (Act::Insert, added),
        };
        impact_of_rows(act, rows, &sheet.entry.location.to_string(), columns.map(|(name, _)| name))
    }

    /// New rows go after this record, and so above any total.
    pub(super) fn last_record(sheet: &WholeSheet) -> usize {
        sheet.body.records.last().copied().or(sheet.header()).unwrap_or_default()
    }

    fn in_text(
        self,
        sheet: &WholeSheet,
        Delimited { text, separator, spans }: &Delimited,
        draft: &mut Draft,
    ) -> Result<()> {
        let content = &text.content;
        let after_first = &content[spans[0].end..];
        let ending = ["\r\n", "\n", "\r"].into_iter().find(|ending| after_first.starts_with(ending)).unwrap_or("\n");
        let patched = |mut fields: Vec<String>, patch: &Patch| {
            let quotes_all = fields.iter().all(|field| field.starts_with('"'));
            for (at, cell, reading) in patch {
                fields.resize(fields.len().max(at + 1), String::new());
                let plain =
                    if reading.kind() == FieldKind::Text { harmless(&cell.to_string()) } else { cell.to_string() };
                fields[*at] = field(&plain, *separator, quotes_all);
            }
            fields.join(&separator.to_string())
        };
        let fields = |index: usize| raw_fields(&content[spans[index].clone()], *separator);
        let mut edited = String::new();
        let mut done = 0;
        let mut old_lines = Vec::new();
        let mut new_lines = Vec::new();
        for (&index, patch) in &self.patches {
            let span = &spans[index];
            let old_fields = || fields(index).into_iter().map(Into::into).collect();
            let new = patch.as_ref().map(|patch| patched(old_fields(), patch));
            edited += &content[done..span.start];
            edited += new.as_deref().unwrap_or_default();
            done = span.end + if new.is_none() && content[span.end..].starts_with(ending) { ending.len() } else { 0 };
            old_lines.push(content[span.clone()].to_owned());
            new_lines.extend(new);
        }
        if !self.added.is_empty() {
            let last = Self::last_record(sheet);
            let last_fields = fields(last);
            let quotes_all = last_fields.iter().all(|field| field.starts_with('"'));
            let blank = if quotes_all { "\"\"" } else { "" };
            let blanks = vec![blank.to_owned(); last_fields.len()];
            new_lines.extend(self.added.iter().map(|patch| patched(blanks.clone(), patch)));
            done = spans[last].end;
            edited = format!("{}{ending}{}", &content[..done], new_lines.join(ending));
        }
        edited += &content[done..];
        old_lines.truncate(LINES_SHOWN);
        new_lines.truncate(LINES_SHOWN);
        let bytes = text.rewritten(&sheet.bytes, &edited, &sheet.entry.location)?;
        draft.replace(&sheet.entry, (&sheet.bytes, old_lines), (&bytes, new_lines), None).map(drop)
    }
}

/// Only the cells that differ.
fn patch(sheet: &WholeSheet, assignments: &Assignments, row: &Row, old: &[Cell]) -> Result<Patch> {
    let cells = assignments.columns().into_iter().zip(assignments.cells(row, old)?);
    let differs =
        |(column, cell): &(usize, Cell)| old.get(*column).is_none_or(|old| old.to_string() != cell.to_string());
    Ok(cells
        .filter(differs)
        .map(|(column, cell)| (sheet.layout().columns[column].1, cell, sheet.columns[column].survey.reading))
        .collect())
}

/// A phone number or an amount can name no function, so only other text needs the apostrophe that keeps it from running.
fn harmless(text: &str) -> String {
    let number = text
        .split_once(" ext")
        .or_else(|| text.split_once(" x"))
        .map_or(text.to_owned(), |(line, extension)| format!("{line} {extension}"));
    let is_a_phone_number =
        number.chars().all(|sign| sign.is_ascii_digit() || sign.is_whitespace() || "+-–()./,".contains(sign));
    let is_an_amount = Mark::BOTH.into_iter().any(|mark| numbers::read(text, mark).is_some());
    if is_a_phone_number || is_an_amount { text.to_owned() } else { defused(text) }
}
