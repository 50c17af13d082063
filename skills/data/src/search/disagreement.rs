//! A table may say the same thing twice, as `status = 'paid'` and as a date `paid_on`. An answer that rests on one of
//! them tells where the other differs.

use belay_executor::Result;
use belay_message::{Message, counted, message};
use belay_plan::{Column, Expr, Field, FieldKind, Row, Select, Value, fold, name_words};
use belay_query::RowUse;

use super::run::Run;

const ROWS_COMPARED: u32 = 10_000;
const ROWS_NAMED: usize = 5;

pub fn in_the_table_of(select: &Select, run: &mut Run) -> Result<Vec<Message>> {
    let (Some(table), Some(filter)) = (select.lead(), &select.filter) else { return Ok(Vec::new()) };
    let Some(schema) = run.fields_of(table)? else { return Ok(Vec::new()) };
    let is_tested = |field: &Field| {
        filter
            .nodes()
            .into_iter()
            .any(|node| matches!(node, Expr::Field(name) if field.is_called(&belay_plan::loosely(name))))
    };
    let own = || schema.fields.iter().filter(|field| !field.hidden && !field.name.contains('.'));
    let mut notes = Vec::new();
    for date in own().filter(|field| field.kind == FieldKind::Date && name_words(&field.name).len() > 1) {
        let words = name_words(&date.name);
        let may_repeat_it = |field: &&Field| field.kind == FieldKind::Text || words.contains(&fold(&field.name));
        let states: Vec<_> = own().filter(may_repeat_it).filter(|state| is_tested(date) || is_tested(state)).collect();
        let Some(key) = own().next().filter(|_| !states.is_empty()) else { continue };
        let columns =
            [key, date].into_iter().chain(states.iter().copied()).map(|field| Column::Value(Expr::field(&field.name)));
        let sample = Select { columns: columns.collect(), limit: Some(ROWS_COMPARED), ..Select::all_of(table.clone()) };
        // What cannot be read in one way is no ground for a remark, and the query itself may not need it.
        let Ok(found) = run.query(sample, Vec::new(), RowUse::Values) else { continue };
        for (at, state) in (2..).zip(states) {
            let keys = contradicted(&found.table.rows, at, state, &words);
            if !keys.is_empty() {
                let examples = Message::listed(keys.iter().take(ROWS_NAMED).map(Message::verbatim));
                notes.push(message!(
                    "table-columns-disagree",
                    state = state.name,
                    date = date.name,
                    rows = counted(keys.len(), "row"),
                    key = key.name,
                    examples
                ));
            }
        }
    }
    Ok(notes)
}

/// Each row has its key, then the date, whose name has `words`. A later state, such as delivered after shipped, has the date too.
fn contradicted<'a>(rows: &'a [Row], at: usize, state: &Field, words: &[String]) -> Vec<&'a Value> {
    let says_so = |row: &Row| match row.cell(at) {
        Value::Text(text) => words.contains(&fold(text)),
        Value::Flag(flag) => *flag,
        Value::Number(number) => state.kind == FieldKind::Number && *number == 1.into(),
        _ => false,
    };
    let is_dated = |row: &Row| !row.cell(1).is_empty();
    if !rows.iter().any(|row| says_so(row) && is_dated(row)) {
        return Vec::new();
    }
    let undated: std::collections::HashSet<_> =
        rows.iter().filter(|row| !is_dated(row)).map(|row| row.cell(at)).collect();
    let disagrees =
        |row: &&Row| if says_so(row) { !is_dated(row) } else { is_dated(row) && undated.contains(row.cell(at)) };
    rows.iter().filter(disagrees).map(|row| row.cell(0)).collect()
}
