//! Finding every row that some writes change. A cursor declared before them still sees the old versions afterwards, and
//! each version says which transaction made or ended it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use belay_executor::Result;
use belay_message::message;
use belay_plan::Cause;

use crate::cell::{Cell, picked};
use crate::database::engine::{Engine, Trace, Traced, Write, needed_to_trace};
use crate::database::structure::{Relation, Stored};

const IS_OURS: &str = "age(t.xmin) <= 0";
const LOCATION: &str = "t.tableoid::text || t.ctid::text";
const WRITTEN_TO: &str = r#"SELECT format('"%s"."%s"', replace(nspname, '"', '""'), replace(relname, '"', '""'))
    FROM pg_locks JOIN pg_class c ON c.oid = coalesce(pg_partition_root(relation), relation)
      JOIN pg_namespace n ON n.oid = relnamespace
    WHERE pid = pg_backend_pid() AND mode = 'RowExclusiveLock' AND relkind IN ('r', 'p', 'f') AND nspname !~ '^pg_'"#;

pub fn trace(engine: &mut dyn Engine, writes: &[Write], relations: &[Arc<Relation>]) -> Result<Trace> {
    let reachable = reachable(writes, relations);
    let dialect = engine.dialect();
    let versions = |table: &Relation, also: &str| {
        format!("SELECT {LOCATION}, {} FROM {} t WHERE {IS_OURS} OR {also}", table.stored_list(dialect), table.sql)
    };
    for (number, table) in reachable.iter().enumerate() {
        engine.run(&format!("DECLARE before{number} NO SCROLL CURSOR FOR {}", versions(table, "t.xmax <> '0'")))?;
    }
    engine.write(writes)?;

    let written: HashSet<_> = engine.rows(WRITTEN_TO, &[])?.concat().iter().map(Cell::to_string).collect();
    let touched: Vec<_> = reachable.iter().enumerate().filter(|(_, table)| written.contains(&table.sql)).collect();
    let mut trace = Trace { fired_triggers: touched.iter().any(|(_, table)| table.has_triggers), rows: Vec::new() };
    let is_seen = |name: &&String| relations.iter().any(|table| table.sql == **name && !table.handle.is_empty());
    if let Some(unseen) = written.iter().find(|name| !is_seen(name)).filter(|_| !trace.fired_triggers) {
        let problem = message!("postgres-cascade-unseen", table = unseen);
        return Err(Cause::Impossible.because(problem).into());
    }
    let needed = needed_to_trace(writes, trace.fired_triggers);
    for (number, table) in touched {
        let mut read_versions = |sql: &str, parameters: &[Cell]| -> Result<Vec<Vec<Cell>>> {
            let mut rows = Vec::new();
            engine.query(sql, parameters, &mut |mut row| {
                table.condense(&mut row[1 + table.handle.len()..], &needed);
                rows.push(row);
                Ok(())
            })?;
            Ok(rows)
        };
        let old = read_versions(&format!("FETCH ALL FROM before{number}"), &[])?;
        let locations: Vec<_> = old.iter().map(|row| row[0].to_string()).collect();
        let still_there = format!("{LOCATION} IN (SELECT unnest(string_to_array($1, ' ')))");
        let new = read_versions(&versions(table, &still_there), &[Cell::Text(locations.join(" "))])?;
        let only = |rows: &[Vec<Cell>], others: &[Vec<Cell>]| -> Vec<_> {
            let others: HashSet<_> = others.iter().map(|row| &row[0]).collect();
            rows.iter().filter(|row| !others.contains(&row[0])).map(|row| table.row(row[1..].to_vec())).collect()
        };
        trace.rows.extend(paired(table, only(&old, &new), only(&new, &old), writes));
    }
    Ok(trace)
}

/// The tables that foreign keys lead back from, or all of them once a trigger could run.
fn reachable<'a>(writes: &[Write], relations: &'a [Arc<Relation>]) -> Vec<&'a Arc<Relation>> {
    let targets: HashSet<_> = writes.iter().map(|write| &write.relation.name).collect();
    let mut found: Vec<_> = relations.iter().filter(|relation| targets.contains(&relation.name)).collect();
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        for (child, _) in parent.children(relations).filter(|(_, link)| link.is_declared) {
            if found.iter().all(|known| known.name != child.name) {
                found.push(child);
            }
        }
        next += 1;
    }
    if found.iter().any(|relation| relation.has_triggers) {
        found = relations.iter().collect();
    }
    found.retain(|relation| !relation.handle.is_empty());
    found
}

/// Matches old versions with new ones: by key, and then by the columns that no write or cascade could have changed.
fn paired(table: &Arc<Relation>, mut old: Vec<Stored>, mut new: Vec<Stored>, writes: &[Write]) -> Vec<Traced> {
    let assigned =
        writes.iter().filter(|write| write.relation.name == table.name).flat_map(|write| write.columns.clone());
    let linking = table.links.iter().filter(|link| link.is_declared).flat_map(|link| table.positions(&link.columns));
    let unsteady: HashSet<_> = assigned.chain(linking.flatten()).collect();
    let steady = (0..table.stored().count()).filter(|position| !unsteady.contains(position)).collect();
    let traced = |before, after| Traced { relation: table.clone(), before, after };
    let mut rows = Vec::new();
    for columns in [table.positions(&table.key).filter(|key| !key.is_empty()), Some(steady)].into_iter().flatten() {
        let mut waiting: HashMap<_, VecDeque<_>> = HashMap::new();
        for (index, row) in new.iter().enumerate() {
            waiting.entry(picked(&row.cells, &columns)).or_default().push_back(index);
        }
        let mut unmatched: Vec<_> = new.into_iter().map(Some).collect();
        for before in std::mem::take(&mut old) {
            match waiting.get_mut(&picked(&before.cells, &columns)).and_then(VecDeque::pop_front) {
                Some(index) => rows.push(traced(Some(before), unmatched[index].take())),
                None => old.push(before),
            }
        }
        new = unmatched.into_iter().flatten().collect();
    }
    rows.extend(old.into_iter().map(|before| traced(Some(before), None)));
    rows.extend(new.into_iter().map(|after| traced(None, Some(after))));
    rows
}
