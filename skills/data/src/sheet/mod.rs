//! CSV, TSV and XLSX files as tables.

mod delimited;
mod edit;
mod layout;
pub mod workbook;

use std::io::Read;
use std::sync::{Arc, Mutex, PoisonError};

use belay_disk::{Coding, Entry, Kind, Text, Tree, split_extension};
use belay_executor::{Error, Result, World};
use belay_intent::{Cause, Field, Item, Refusal, Value, counted, fold, human_size};

pub use edit::Edit;

use crate::assignment::Destination;
use crate::cell::Cell;
use crate::reading::{Habits, Mark, Survey};
use delimited::Delimited;
use layout::Layout;
use workbook::Workbook;

const MAX_BYTES: u64 = 250_000_000;
const MAX_CELLS: usize = 20_000_000;
/// How much of a file the planner's catalog is made from.
const GLANCE_BYTES: u64 = 500_000;
const GLANCE_ROWS: usize = 5000;
const TABS_GLANCED: usize = 12;

pub struct Sheet {
    pub entry: Entry,
    /// As a plan spells it.
    pub path: String,
    pub tab: Option<String>,
    pub columns: Vec<Destination>,
    /// How the file was read, where that is not the plainest way.
    notes: Vec<String>,
    bytes: Vec<u8>,
    text: Option<(Text, Delimited)>,
    records: Vec<Vec<Cell>>,
    layout: Layout,
    habits: Habits,
}

/// Some columns of a sheet, for all its records.
pub struct Loaded {
    pub count: usize,
    pub columns: Vec<Arc<LoadedColumn>>,
    /// How the file was read, where that is not the plainest way.
    pub notes: Vec<String>,
    /// What each row, from 0 up to `count`, stands for.
    pub items: Arc<dyn Fn(usize) -> Arc<dyn Item> + Send + Sync>,
}

pub struct LoadedColumn {
    /// Of all its cells.
    pub survey: Survey,
    pub values: Vec<Value>,
}

/// What a row of a sheet stands for: its place among the records.
#[derive(Debug)]
pub struct SheetItem {
    /// The sheet's path.
    table: Arc<str>,
    index: usize,
}

/// The sheet that was read last, since the planner tries several plans on one.
#[derive(Default)]
pub struct Recent(Mutex<Option<Arc<Sheet>>>);

impl Item for SheetItem {
    fn key(&self) -> String {
        format!("{}/{}", self.table, self.index)
    }
}

pub fn is_a_sheet(name: &str) -> bool {
    is_a_workbook(name) || matches!(&*split_extension(name).1.to_lowercase(), ".csv" | ".tsv" | ".tab")
}

pub fn is_a_workbook(name: &str) -> bool {
    matches!(&*split_extension(name).1.to_lowercase(), ".xlsx" | ".xlsm")
}

/// `path` may end in `#` and the name of a workbook's sheet.
pub fn file_and_tab(path: &str) -> (&str, Option<&str>) {
    let mut splits = path.match_indices('#').map(|(at, _)| (&path[..at], Some(&path[at + 1..])));
    splits.find(|(file, _)| is_a_workbook(file)).unwrap_or((path, None))
}

impl Recent {
    pub fn sheet(&self, path: &str, habits: Habits, tree: &mut Tree) -> Result<Arc<Sheet>> {
        let (file, tab) = file_and_tab(path);
        let entry = tree.existing(file)?;
        let mut recent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |it: &&Arc<Sheet>| (&*it.path, &it.entry.state, it.habits) == (path, &entry.state, habits);
        if let Some(sheet) = recent.as_ref().filter(is_it) {
            return Ok(sheet.clone());
        }
        if entry.state.kind != Kind::File || !tree.is_local(&entry) {
            return Err(Cause::Impossible
                .because(format!("{file} is not a file on this computer. Name a CSV or XLSX file."))
                .into());
        } else if entry.state.size > MAX_BYTES {
            return Err(Cause::Limit
                .because(format!("{file} is over {}. Split it first.", human_size(MAX_BYTES)))
                .into());
        }
        let sheet = Sheet::parse(tree.read(&entry)?, entry, tab, usize::MAX, habits)
            .map_err(|refusal| Refusal { message: format!("{file}: {}", refusal.message), ..refusal })?;
        Ok(recent.insert(Arc::new(Sheet { path: path.to_owned(), ..sheet })).clone())
    }
}

impl Sheet {
    /// The start of each of a file's tables.
    pub fn glance(entry: &Entry, tree: &Tree) -> Result<Vec<Self>> {
        let (mut bytes, is_workbook) = (Vec::new(), is_a_workbook(&entry.name()));
        let read = tree.open(entry)?.take(if is_workbook { MAX_BYTES } else { GLANCE_BYTES }).read_to_end(&mut bytes);
        read.map_err(|cause| Error::fault(format!("read {}", entry.spot), cause))?;
        if !is_workbook {
            let whole_lines = delimited::end_of_last_record(&bytes).filter(|_| entry.state.size > GLANCE_BYTES);
            bytes.truncate(whole_lines.map_or(bytes.len(), |end| end + 1));
            return Ok(vec![Self::parse(bytes, entry.clone(), None, GLANCE_ROWS, Habits::default())?]);
        }
        let tabs = Workbook::open(&bytes)?.tabs();
        let glance =
            |tab: &String| Self::parse(bytes.clone(), entry.clone(), Some(tab), GLANCE_ROWS, Habits::default()).ok();
        Ok(tabs.iter().take(TABS_GLANCED).filter_map(glance).collect())
    }

    fn parse(bytes: Vec<u8>, entry: Entry, tab: Option<&str>, rows: usize, habits: Habits) -> Result<Self, Refusal> {
        let (mut notes, mut path) = (Vec::new(), entry.spot.to_string());
        let (tab, text, records) = if is_a_workbook(&entry.name()) {
            let (mut workbook, mut grid, mut chosen) = (Workbook::open(&bytes)?, Vec::new(), None);
            let tabs = workbook.tabs();
            for name in tabs.iter().filter(|name| tab.is_none_or(|tab| fold(tab) == fold(name))) {
                let values = workbook.values(name, rows)?;
                // A cover page is no table.
                let is_a_table = values.iter().filter(|record| record.len() > 1).count() > 1;
                if is_a_table || chosen.is_none() || values.len() > grid.len() {
                    (grid, chosen) = (values, Some(name.clone()));
                }
                if is_a_table {
                    break;
                }
            }
            let chosen =
                chosen.ok_or_else(|| Cause::UnknownName.because(format!("Its sheets are: {}.", tabs.join(", "))))?;
            if tabs.len() > 1 {
                notes.push(format!("The sheet is “{chosen}”"));
                path += &format!("#{chosen}");
            }
            (
                Some(chosen),
                None,
                grid.into_iter().map(|record| record.into_iter().map(workbook::cell).collect()).collect(),
            )
        } else {
            let text = Text::decode(&bytes)
                .ok_or_else(|| Cause::Malformed.because("It is not text. Save it as CSV or XLSX."))?;
            let (delimited, records) = delimited::parse(&text.content)?;
            notes.extend(dialect(text.coding, delimited.separator));
            (None, Some((text, delimited)), records)
        };
        let layout = Layout::of(&records);
        let mut sheet = Self { entry, path, tab, columns: Vec::new(), notes, bytes, text, records, layout, habits };
        if sheet.layout.columns.is_empty() {
            return Err(Cause::Impossible.because("It holds no table."));
        } else if let Some(index) = sheet.layout.overflow.filter(|_| sheet.text.is_some()) {
            let problem = format!(
                "Line {} has more cells than the header. Put quotes around a cell that holds the separator.",
                sheet.line(index)
            );
            return Err(Cause::Ambiguous.because(problem));
        }
        sheet.survey();
        Ok(sheet)
    }

    fn survey(&mut self) {
        let survey = |(name, at): &(String, usize), habits| {
            Survey::of(
                name,
                "",
                &self.layout.body.iter().map(|&index| self.cell(index, *at)).collect::<Vec<_>>(),
                habits,
            )
        };
        let surveys: Vec<_> = self.layout.columns.iter().map(|column| survey(column, self.habits)).collect();
        let mut habits = self.habits.or_those_of(surveys.iter());
        // Where commas separate, a decimal comma is the one that would need proof.
        habits.mark =
            habits.mark.or(self.text.as_ref().is_some_and(|(_, it)| it.separator == ',').then_some(Mark::Point));
        let settled = self.layout.columns.iter().zip(surveys).map(|(column, first)| Destination {
            name: column.0.clone(),
            survey: if first.doubt.is_some() { survey(column, habits) } else { first },
            scale: None,
        });
        self.columns = settled.collect();
        match self.layout.header.map(|header| self.line(header)) {
            None => self.notes.push("There is no header, so the columns are numbered".into()),
            Some(line @ 2..) => self.notes.push(format!("The header is on line {line}")),
            _ => {}
        }
        if !self.layout.left_out.is_empty() {
            self.notes.push(format!(
                "{} of totals or notes at the end left out",
                counted(self.layout.left_out.len(), "line")
            ));
        }
    }

    fn line(&self, index: usize) -> usize {
        self.text.as_ref().map_or(index + 1, |(text, it)| delimited::line_at(&text.content, it.spans[index].start))
    }

    fn cell(&self, index: usize, at: usize) -> &Cell {
        self.records[index].get(at).unwrap_or(&Cell::Null)
    }

    /// As [`belay_intent::Source::name`].
    pub fn name(&self) -> String {
        file_and_tab(&self.path).1.map_or_else(|| split_extension(&self.entry.name()).0.to_owned(), str::to_owned)
    }

    /// A guess from the first rows, fit only for columns that the plan does not use.
    pub fn fields(&self) -> Vec<Field> {
        self.columns.iter().map(|column| column.survey.field(&column.name)).collect()
    }

    pub fn column_names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    /// The cells of each row, a column each.
    pub fn cells(&self) -> impl Iterator<Item = Vec<Cell>> {
        self.layout.body.iter().map(|&index| self.stored(index))
    }

    fn stored(&self, index: usize) -> Vec<Cell> {
        self.layout.columns.iter().map(|(_, at)| self.cell(index, *at).clone()).collect()
    }

    /// Reads these columns, in this order. `carry_on` is asked now and then, and stops the work by failing.
    pub fn load(&self, columns: &[usize], world: &World, carry_on: &dyn Fn() -> Result<()>) -> Result<Loaded> {
        let column = |&column: &usize| {
            carry_on()?;
            let survey = self.columns[column].survey.clone();
            let value = |&index: &usize| match self.cell(index, self.layout.columns[column].1) {
                Cell::Text(text) => survey.safe_reading().read(&Cell::Text(text.trim().into()), world.now.time_zone()),
                cell => survey.safe_reading().read(cell, world.now.time_zone()),
            };
            let values = self.layout.body.iter().map(value).collect();
            Ok(Arc::new(LoadedColumn { survey, values }))
        };
        let tab = self.tab.as_ref().map_or(String::new(), |tab| format!("#{tab}"));
        let table = Arc::<str>::from(format!("{}{tab}", self.entry.spot));
        let body = self.layout.body.clone();
        Ok(Loaded {
            count: body.len(),
            columns: columns.iter().map(column).collect::<Result<_>>()?,
            notes: self.notes.clone(),
            items: Arc::new(move |row| Arc::new(SheetItem { table: table.clone(), index: body[row] })),
        })
    }
}

fn dialect(coding: Coding, separator: char) -> impl Iterator<Item = String> {
    let encoding = (coding.name() != "UTF-8").then(|| format!("The encoding is {}", coding.name()));
    let separator = match separator {
        ',' => None,
        '\t' => Some("Tabs separate the cells".to_owned()),
        other => Some(format!("“{other}” separates the cells")),
    };
    encoding.into_iter().chain(separator)
}

fn admit_cells(count: usize) -> Result<(), belay_intent::Refusal> {
    match count > MAX_CELLS {
        true => Err(Cause::Limit.because("The sheet spans more than 20,000,000 cells. Save a part of it.")),
        false => Ok(()),
    }
}
