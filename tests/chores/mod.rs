//! Whole chores, from plan files.

mod accounts;
mod finding;
mod inbox;
mod receipts;
mod tidying;
mod workbooks;

use serde_json::Value;

/// Each row of the answer, with bars between these columns.
#[track_caller]
fn shown(reply: &Value, columns: &[&str]) -> Vec<String> {
    let table = &reply["tables"][0];
    let names = table["columns"].as_array().unwrap_or_else(|| panic!("{reply}"));
    let position = |column: &&str| names.iter().position(|name| name == column).unwrap_or_else(|| panic!("{reply}"));
    let positions: Vec<_> = columns.iter().map(position).collect();
    let text = |cell: &Value| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
    let line = |row: &Value| positions.iter().map(|at| text(&row[at])).collect::<Vec<_>>().join("|");
    table["rows"].as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
fn says(reply: &Value, words: &str) {
    assert!(reply.to_string().contains(words), "no “{words}” in {reply}");
}
