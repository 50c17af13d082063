//! The rows that a task found.

use belay_plan::{FieldKind, Table};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Rows as text, so that long integers and decimals reach every face exactly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Answer {
    pub columns: Vec<String>,
    pub kinds: Vec<FieldKind>,
    pub rows: Vec<Vec<Option<String>>>,
    pub total_rows: usize,
    /// An SVG image.
    #[serde(default)]
    pub chart: Option<String>,
}

impl Answer {
    pub(crate) fn of(table: &Table, fields_named: &[String]) -> Self {
        let fields = &table.schema.fields;
        let shown = table.schema.shown(fields_named);
        Self {
            columns: shown.iter().map(|&at| fields[at].name.clone()).collect(),
            kinds: shown.iter().map(|&at| fields[at].kind).collect(),
            rows: table.rows.iter().map(|row| shown.iter().map(|&at| row.cell(at).to_cell()).collect()).collect(),
            total_rows: table.rows.len(),
            chart: None,
        }
    }
}
