//! Finding every row that some writes change: temporary triggers note the handles, and the rows are read before and after.

use std::sync::Arc;

use belay_executor::Result;
use belay_message::message;
use belay_plan::Cause;
use foldhash::{HashMap, HashSet};

use crate::cell::Cell;
use crate::database::blobs::Needed;
use crate::database::engine::{Engine, Trace, Traced, Write, listed, needed_to_trace};
use crate::database::structure::{Relation, Stored};

/// The tables whose triggers write to a virtual table, such as a full-text index.
const FEEDING_VIRTUAL_TABLES: &str =
    "SELECT own.tbl_name, virtual.name FROM sqlite_schema own, pragma_table_list virtual
    WHERE own.type = 'trigger' AND virtual.type = 'virtual' AND instr(lower(own.sql), lower(virtual.name))";
const TRIGGERS: &str = "sqlite_schema WHERE type = 'trigger'";
const REPLACERS: &str = "sqlite_schema WHERE sql LIKE '%replace%'";

/// The handles that one row had before and after. A row that came or went lacks one.
type HandleChange = [Option<Vec<Cell>>; 2];

pub fn trace(engine: &mut dyn Engine, writes: &[Write], relations: &[Arc<Relation>]) -> Result<Trace> {
    let tables: Vec<_> = relations.iter().filter(|relation| !relation.handle.is_empty()).collect();
    (0..).zip(&tables).try_for_each(|(number, table)| engine.run(&watcher(number, table)))?;
    engine.run("SAVEPOINT trial")?;
    engine.write(writes)?;

    let may_replace = engine.count(REPLACERS, &[])? > 0;
    let needed = needed_to_trace(writes, engine.count(TRIGGERS, &[])? > 0);
    let mut touched = Vec::new();
    for (number, &table) in tables.iter().enumerate() {
        let handle_changes = handle_changes(engine.rows(&format!("SELECT * FROM belay_{number} ORDER BY rowid"), &[])?);
        if !handle_changes.is_empty() {
            let count = may_replace.then(|| engine.count(&table.sql, &[])).transpose()?;
            let after = by_handle(engine, table, handle_changes.iter().map(|[_, end]| end), &needed)?;
            touched.push((table, after, handle_changes, count));
        }
    }
    engine.run("ROLLBACK TO trial")?;

    let mut trace = Trace::default();
    let feeding = engine.rows(FEEDING_VIRTUAL_TABLES, &[])?;
    for (table, mut after, handle_changes, count_after) in touched {
        if let Some(pair) = feeding.iter().find(|pair| pair[0].to_string().eq_ignore_ascii_case(&table.name)) {
            let problem = message!("sqlite-writes-virtual-table", table = table.name, other = pair[1].to_string());
            return Err(Cause::Impossible.because(problem).into());
        }
        // A row that takes another's place by REPLACE has a before too.
        let starts = || handle_changes.iter().map(|[start, end]| if start.is_some() { start } else { end });
        let mut before = by_handle(engine, table, starts(), &needed)?;
        if let Some(count_after) = count_after
            && engine.count(&table.sql, &[])? + after.len() != count_after + before.len()
        {
            return Err(Cause::Impossible.because(message!("sqlite-replaces-rows", table = table.name)).into());
        }
        for (start, [_, end]) in starts().zip(&handle_changes) {
            let before = start.as_ref().and_then(|handle| before.remove(handle));
            let after = end.as_ref().and_then(|handle| after.remove(handle));
            trace.rows.push(Traced { relation: table.clone(), before, after });
        }
    }
    Ok(trace)
}

fn watcher(number: usize, table: &Relation) -> String {
    let side = |row: &str| {
        listed(&table.handle, |column| if row.is_empty() { "NULL".into() } else { format!("{row}.{}", column.sql) })
    };
    let columns = listed(0..2 * table.handle.len(), |index| format!("c{index}"));
    let triggers = [("INSERT", "", "new"), ("UPDATE", "old", "new"), ("DELETE", "old", "")].map(|(event, old, new)| {
        let note = format!("INSERT INTO belay_{number} VALUES ({}, {})", side(old), side(new));
        format!("CREATE TEMP TRIGGER belay_{number}_{event} AFTER {event} ON {} BEGIN {note}; END;", table.sql)
    });
    format!("CREATE TEMP TABLE belay_{number} ({columns}); {}", triggers.concat())
}

/// Each different note, in the order of first mention. Where a row was touched twice, the first note finds it.
fn handle_changes(notes: Vec<Vec<Cell>>) -> Vec<HandleChange> {
    let handle_change = |mut start: Vec<Cell>| {
        let end = start.split_off(start.len() / 2);
        [start, end].map(|handle| (handle.first() != Some(&Cell::Null)).then_some(handle))
    };
    let mut seen = HashSet::default();
    notes.into_iter().map(handle_change).filter(|handle_change| seen.insert(handle_change.clone())).collect()
}

fn by_handle<'a>(
    engine: &mut dyn Engine,
    table: &Relation,
    handles: impl Iterator<Item = &'a Option<Vec<Cell>>>,
    needed: &Needed,
) -> Result<HashMap<Vec<Cell>, Stored>> {
    let handles: Vec<_> = handles.flatten().cloned().collect();
    let rows = engine.fetch(table, &table.handle.iter().collect::<Vec<_>>(), &handles, needed)?;
    Ok(rows.into_iter().map(|row| (row.handle.clone(), row)).collect())
}
