//! Changing a sheet. A CSV file changes only in the cells asked for; a workbook is saved as a new file.

use std::collections::{BTreeMap, BTreeSet};

use belay_disk::{Draft, Stamped, split_extension};
use belay_executor::{Error, Impact, Result};
use belay_intent::{Cause, FieldKind, Row, Value, counted, defused};

use super::content::Content;
use super::delimited::{field, raw_fields};
use super::whole::Delimited;
use super::workbook::{self, Workbook};
use super::{SheetItem, WholeSheet};
use crate::assignment::Assignments;
use crate::cell::Cell;
use crate::database::{Act, impact_of_rows};
use crate::emptying::require_survivors;
use crate::reading::{Mark, Reading, numbers};

const LINES_SHOWN: usize = 1000;

/// New cells by their place in a record, and how each is read.
type Patch = Vec<(usize, Cell, Reading)>;

#[derive(Default)]
pub struct Edit {
    /// By record. `None` removes it.
    patches: BTreeMap<usize, Option<Patch>>,
    added: Vec<Patch>,
}

impl Edit {
    /// With no assignments, deletes.
    pub fn of_rows(sheet: &WholeSheet, rows: &[Row], assignments: Option<&Assignments>) -> Result<Self> {
        let mut edit = Self::default();
        for (row, &SheetItem { index, .. }) in rows.iter().filter_map(|row| Some((row, row.item()?))) {
            let patch = assignments.map(|it| patch(sheet, it, row, &sheet.stored(index))).transpose()?;
            if patch.as_ref().is_none_or(|patch| !patch.is_empty()) {
                edit.patches.insert(index, patch);
            }
        }
        if assignments.is_none() {
            require_survivors(edit.patches.len(), sheet.body.records.len(), &sheet.entry.spot.to_string())?;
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
        draft.previewing.assume(format!("{} of {} affected", counted(count, "line"), sheet.entry.name()));
        draft.previewing.declare(self.impact(sheet));
        match &sheet.text {
            Some(delimited) => self.in_text(sheet, delimited, draft),
            None => self.in_new_workbook(sheet, draft),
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
        impact_of_rows(act, rows, &sheet.entry.spot.to_string(), columns.map(|(name, _)| name))
    }

    /// New rows go after this record, and so above any total.
    fn last_record(sheet: &WholeSheet) -> usize {
        sheet.body.records.last().copied().or(sheet.header()).unwrap_or_default()
    }

    fn in_text(
        self,
        sheet: &WholeSheet,
        Delimited { text, separator, spans }: &Delimited,
        draft: &mut Draft,
    ) -> Result<()> {
        let content = &text.content;
        let ending =
            ["\r\n", "\n", "\r"].into_iter().find(|it| content[spans[0].end..].starts_with(it)).unwrap_or("\n");
        let patched = |mut fields: Vec<String>, patch: &Patch| {
            let quotes_all = fields.iter().all(|it| it.starts_with('"'));
            for (at, cell, reading) in patch {
                fields.resize(fields.len().max(at + 1), String::new());
                let plain =
                    if reading.kind() == FieldKind::Text { harmless(&cell.to_string()) } else { cell.to_string() };
                fields[*at] = field(&plain, *separator, quotes_all);
            }
            fields.join(&separator.to_string())
        };
        let fields = |index: usize| raw_fields(&content[spans[index].clone()], *separator);
        let (mut edited, mut done, mut old_lines, mut new_lines) = (String::new(), 0, Vec::new(), Vec::new());
        for (&index, patch) in &self.patches {
            let (span, new) = (
                &spans[index],
                patch.as_ref().map(|it| patched(fields(index).into_iter().map(Into::into).collect(), it)),
            );
            edited += &content[done..span.start];
            edited += new.as_deref().unwrap_or_default();
            done = span.end + if new.is_none() && content[span.end..].starts_with(ending) { ending.len() } else { 0 };
            old_lines.push(content[span.clone()].to_owned());
            new_lines.extend(new);
        }
        if !self.added.is_empty() {
            let last = Self::last_record(sheet);
            let blank = |like: &str| {
                if like.starts_with('"') && fields(last).iter().all(|it| it.starts_with('"')) { "\"\"" } else { "" }
            };
            let blanks: Vec<_> = fields(last).into_iter().map(|like| blank(like).to_owned()).collect();
            new_lines.extend(self.added.iter().map(|patch| patched(blanks.clone(), patch)));
            done = spans[last].end;
            edited = format!("{}{ending}{}", &content[..done], new_lines.join(ending));
        }
        edited += &content[done..];
        [&mut old_lines, &mut new_lines].into_iter().for_each(|lines| lines.truncate(LINES_SHOWN));
        let bytes = text.rewritten(&sheet.bytes, &edited, &sheet.entry.spot)?;
        draft.replace(&sheet.entry, (&sheet.bytes, old_lines), (&bytes, new_lines), None).map(drop)
    }

    fn in_new_workbook(self, sheet: &WholeSheet, draft: &mut Draft) -> Result<()> {
        let (mut old, mut new) = (Workbook::open(&sheet.bytes)?, rust_xlsxwriter::Workbook::new());
        let (zone, fault) =
            (draft.previewing.world.now.time_zone().clone(), |cause| Error::fault("write the new workbook", cause));
        let apply = |record: &mut Vec<Content>, patch: &Patch| {
            for (at, cell, reading) in patch {
                record.resize(record.len().max(at + 1), Content::default());
                record[*at] = match (&record[*at], reading.read(cell, &zone)) {
                    (Content::Money(_, currency), Value::Number(number)) => Content::Money(number, currency.clone()),
                    (_, Value::Number(hours)) if *reading == Reading::Hours => Content::Hours(hours),
                    (_, value) => Content::Value(value),
                };
            }
        };
        let tabs = old.tabs();
        let first_visible = tabs.iter().position(|tab| tab.is_visible);
        for (number, tab) in tabs.iter().enumerate() {
            let mut grid: Vec<_> = old.grid(&tab.name, usize::MAX)?.into_iter().map(Some).collect();
            if sheet.tab() == Some(&tab.name) {
                for (&index, patch) in &self.patches {
                    grid[index] = grid[index].take().zip(patch.as_ref()).map(|(mut record, patch)| {
                        apply(&mut record, patch);
                        record
                    });
                }
                let below = grid.split_off((Self::last_record(sheet) + 1).min(grid.len()));
                for patch in &self.added {
                    let mut record = Vec::new();
                    apply(&mut record, patch);
                    grid.push(Some(record));
                }
                grid.extend(below);
            }
            let page = new.add_worksheet().set_name(&tab.name).map_err(fault)?;
            page.set_active(first_visible == Some(number)).set_hidden(!tab.is_visible);
            for (row, record) in grid.iter().flatten().enumerate() {
                record
                    .iter()
                    .enumerate()
                    .try_for_each(|(column, content)| workbook::write_content(page, row, column, content))
                    .map_err(fault)?;
            }
            page.autofit();
        }
        let (own, folder) = (sheet.entry.name(), sheet.entry.spot.parent());
        let folder = folder.ok_or_else(|| Cause::Impossible.because("The workbook is in no folder."))?;
        draft.previewing.assume(format!(
            "{own} stays as it is. The new file has its values, without formulas, charts or formatting"
        ));
        let name = format!("{} (edited).xlsx", split_extension(&own).0);
        draft
            .create((&folder, name.as_ref()), Stamped::default(), None, |_, file| {
                new.save_to_writer(file).map_err(fault)
            })
            .map(drop)
    }
}

/// Only the cells that differ.
fn patch(sheet: &WholeSheet, assignments: &Assignments, row: &Row, old: &[Cell]) -> Result<Patch> {
    let cells = assignments.columns().into_iter().zip(assignments.cells(row, old)?);
    let differs =
        |(column, cell): &(usize, Cell)| old.get(*column).is_none_or(|old| old.to_string() != cell.to_string());
    Ok(cells
        .filter(differs)
        .map(|(it, cell)| (sheet.layout().columns[it].1, cell, sheet.columns[it].survey.reading))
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
