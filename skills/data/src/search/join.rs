//! Joining rows of any kind with a table, where no link says how.

use std::sync::Arc;

use belay_executor::{Binding, Bound, Place, Previewing, Result};
use belay_message::{Message, counted, message};
use belay_plan::{
    Aggregate, Cause, Column, Expr, Field, Function, Joined, Refusal, Schema, Select, TableName, Value, loosely,
};
use belay_query::{Found, RowUse, with_following};

use super::ready::ReadyQuery;
use super::{Incoming, ResolvedQuery};
use crate::reading::Conventions;
use crate::sheet::Recent;

pub fn join(
    with: String,
    on: Option<String>,
    other: Option<String>,
    recent: &Arc<Recent>,
    binding: &Binding,
) -> Result<Bound> {
    let left = binding.input;
    let table = TableName::Named(with.clone());
    let right =
        ResolvedQuery::bind(Select::all_of(table.clone()), Conventions::default(), recent, binding)?.schema(binding)?;
    let on = on.map_or_else(|| only_shared_name(left, &right), Ok)?;
    let own = left.index_of(&on)?;
    let theirs = right.index_of(other.as_ref().unwrap_or(&on))?;
    let of = |table: &str, field: &Field| Expr::Field(format!("{table}.{}", field.name));
    let added = right.fields.iter().enumerate().filter(|(at, _)| *at != theirs).map(|(_, field)| {
        let is_taken = left.index_of(&field.name).is_ok();
        Column::Named(if is_taken { format!("other {}", field.name) } else { field.name.clone() }, of("other", field))
    });
    let key = of("other", &right.fields[theirs]);
    let condition = Expr::call(Function::Is, [of("own", &left.fields[own]), key.clone()]);
    let select = Select {
        columns: [Column::AllOf("own".into())].into_iter().chain(added).collect(),
        from: vec![
            Joined { alias: Some("own".into()), ..TableName::Given(0).into() },
            Joined { table, alias: Some("other".into()), optional: true, on: Some(condition) },
        ],
        ..Select::default()
    };
    let mut query = ResolvedQuery::bind(select, Conventions::default(), recent, binding)?;
    // Only what the plan itself names must be beyond doubt.
    query.requirements.named = [binding.fields_named, &[right.fields[theirs].name.clone()]].concat();
    let schema = Schema { source: left.source.clone(), ..query.schema(binding)? };
    let reads = std::mem::take(&mut query.reads);
    let noun = schema.noun.clone();
    let bound = Bound::new(schema, move |input, previewing| {
        let Incoming { mut table, query: mut earlier } = Incoming::of(input, previewing);
        if let Some(mut of_a_database) = earlier.take_if(|earlier| !can_take_in(earlier, &query)) {
            // Groups stand for no rows, so nothing will ask what each row is.
            let is_summarised = previewing.following().iter().any(Select::summarises);
            table = of_a_database.rows(if is_summarised { RowUse::Values } else { RowUse::Step }, previewing)?;
        }
        let select = query.select.clone();
        let mut ready = query.ready(select, table, previewing)?;
        earlier.into_iter().for_each(|earlier| take_in(earlier, &mut ready));
        let mut joined = ready.select.clone();
        let [all, matched] = count_rows(&mut ready, key, previewing)?;
        let unmatched = all.saturating_sub(matched);
        if unmatched > 0 {
            previewing.assume(message!("join-unmatched-kept", rows = counted(unmatched, &noun), table = with));
        }
        // Each of its own rows gives at least one, so the first are enough to fill an answer.
        let is_cut_short = previewing.is_last_step() && all > Found::ROWS_ANSWERED;
        if is_cut_short {
            let limit = u32::try_from(Found::ROWS_ANSWERED).ok();
            let first = Select { limit, ..Select::all_of(joined.from[0].table.clone()) };
            joined.from[0].table = TableName::Query(Box::new(first));
        }
        let (select, row_use) = with_following(joined, previewing);
        let table = ReadyQuery { select, ..ready }.give(row_use, previewing)?;
        if is_cut_short {
            previewing.stop_short_of(all);
        }
        Ok(table)
    });
    Ok(reads.into_iter().fold(bound.taking_parts(), Bound::reading))
}

/// Whether the earlier query reads no database but the join's own, and reads that in the same way.
fn can_take_in(earlier: &ReadyQuery, join: &ResolvedQuery) -> bool {
    let is_shared = |place: &Place| join.databases.iter().any(|(own, _)| own.id == place.id);
    let reads_alike = earlier.requirements.conventions == join.requirements.conventions;
    earlier.databases.iter().all(|(place, _)| reads_alike && is_shared(place))
}

/// Makes the query that finds the join's own rows a part of the join, so that they are never copied.
fn take_in(earlier: ReadyQuery, join: &mut ReadyQuery) {
    if let TableName::Given(number) = &mut join.select.from[1].table {
        *number += earlier.guests.len();
    }
    join.select.from[0].table = TableName::Query(Box::new(earlier.select));
    join.guests.splice(0..0, earlier.guests);
    if !earlier.databases.is_empty() {
        join.requirements.named.extend(earlier.requirements.named);
    }
}

/// All, and those that have the other table's `key`. The join is left with the query that counts.
fn count_rows(join: &mut ReadyQuery, key: Expr, previewing: &mut Previewing) -> Result<[usize; 2]> {
    join.select.columns = [None, Some(key)].map(|of| Column::Value(Expr::measure(Aggregate::Count, of))).into();
    let counts = join.rows(RowUse::Values, previewing)?.rows.pop().unwrap_or_default();
    Ok([0, 1].map(|at| match counts.cell(at) {
        Value::Number(count) => usize::try_from(*count).unwrap_or_default(),
        _ => 0,
    }))
}

fn only_shared_name(left: &Schema, right: &Schema) -> Result<String, Refusal> {
    let is_shared = |field: &&Field| right.fields.iter().any(|other| loosely(&other.name) == loosely(&field.name));
    match &left.fields.iter().filter(is_shared).map(|field| field.name.as_str()).collect::<Vec<_>>()[..] {
        [only] => Ok((*only).to_owned()),
        [] => Err(Cause::Ambiguous.because(message!("join-no-shared-column"))),
        several => {
            let columns = Message::listed(several.iter().map(Message::verbatim));
            Err(Cause::Ambiguous.because(message!("join-several-shared-columns", columns)))
        }
    }
}
