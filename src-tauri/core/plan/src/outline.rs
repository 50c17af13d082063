//! All that the planner may know of a person's world: names, and the stored values that share a word with the request.

use belay_message::Message;

use crate::{FieldKind, ParamKind};

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub tables: Vec<TableOutline>,
    /// Each with the kind of argument that it can be, such as a folder or a template. The nearest come first.
    pub names: Vec<(ParamKind, String)>,
    pub tools: Vec<ToolOutline>,
    pub matches: Vec<Match>,
    /// Documents to fill in that bear on the request, each with its placeholders.
    pub forms: Vec<(String, Vec<String>)>,
    /// Why a place or a sheet could not be looked at.
    pub obstacles: Vec<Message>,
}

#[derive(Clone, Debug)]
pub struct TableOutline {
    /// A sheet has none.
    pub database: Option<String>,
    /// For a sheet, its path.
    pub name: String,
    pub columns: Vec<ColumnOutline>,
}

#[derive(Clone, Debug, Default)]
pub struct ColumnOutline {
    pub name: String,
    pub kind: FieldKind,
    /// All that it holds, where those are a few short ones that repeat.
    pub values: Vec<String>,
    pub has_empty_cells: bool,
    pub is_mostly_negative: bool,
    /// What a plan calls the row that it points at, and that row's table.
    pub link: Option<(String, String)>,
}

/// A tool of a service that the person has enabled.
#[derive(Clone, Debug)]
pub struct ToolOutline {
    pub service: String,
    pub name: String,
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Match {
    /// A table's [`TableOutline::path`], or a name such as `files`.
    pub table: String,
    pub column: String,
    pub value: String,
    pub overlap: Overlap,
}

/// What a text shares with the request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    /// One bit for each of the request's words.
    pub words: u128,
    pub strength: u32,
}

/// How a skill learns what bears on the request, without seeing it.
pub type Compare<'a> = &'a dyn Fn(&str) -> Option<Overlap>;

impl Outline {
    pub fn names_of(&self, kind: ParamKind) -> impl Iterator<Item = &str> {
        self.names.iter().filter(move |(own, _)| *own == kind).map(|(_, name)| name.as_str())
    }

    /// Adds those of a column's `values` that bear on the request.
    pub fn offer<'a>(&mut self, table: &str, column: &str, values: impl Iterator<Item = &'a str>, compare: Compare) {
        self.matches.extend(values.filter_map(|value| Some(Match::new(table, column, value, compare(value)?))));
    }
}

impl TableOutline {
    pub fn path(&self) -> String {
        self.database.as_ref().map_or_else(|| self.name.clone(), |database| format!("{database}.{}", self.name))
    }
}

impl Match {
    pub fn new(table: &str, column: &str, value: &str, overlap: Overlap) -> Self {
        Self { table: table.to_owned(), column: column.to_owned(), value: value.to_owned(), overlap }
    }
}
