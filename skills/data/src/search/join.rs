//! Joining rows of any kind with a table, where no link says how.

use std::sync::Arc;

use belay_executor::{Binding, Bound, Result};
use belay_intent::{
    Cause, Column, Expr, Field, Function, Joined, Refusal, Schema, Select, TableName, counted, listed, loosely,
};
use belay_query::Purpose;

use super::Search;
use crate::reading::Habits;
use crate::sheet::Recent;

pub fn join(
    with: String,
    on: Option<String>,
    other: Option<String>,
    recent: &Arc<Recent>,
    binding: &Binding,
) -> Result<Bound> {
    let (left, table) = (binding.input, TableName::Named(with.clone()));
    let right = Search::bind(Select::all_of(table.clone()), Habits::default(), recent, binding)?.schema(binding)?;
    let on = on.map_or_else(|| only_shared_name(left, &right), Ok)?;
    let (own, theirs) = (left.index_of(&on)?, right.index_of(other.as_ref().unwrap_or(&on))?);
    let of = |table: &str, field: &Field| Expr::Field(format!("{table}.{}", field.name));
    let added = right.fields.iter().enumerate().filter(|(at, _)| *at != theirs).map(|(_, field)| {
        let is_taken = left.index_of(&field.name).is_ok();
        Column::Named(if is_taken { format!("other {}", field.name) } else { field.name.clone() }, of("other", field))
    });
    let key = of("other", &right.fields[theirs]);
    let condition = Expr::call(Function::Is, [of("own", &left.fields[own]), key.clone()]);
    let select = Select {
        // The last one only tells which rows found no match.
        columns: [Column::AllOf("own".into())].into_iter().chain(added).chain([Column::Value(key)]).collect(),
        from: vec![
            Joined { alias: Some("own".into()), ..TableName::Given(0).into() },
            Joined { table, alias: Some("other".into()), optional: true, on: Some(condition) },
        ],
        ..Select::default()
    };
    let mut search = Search::bind(select, Habits::default(), recent, binding)?;
    // Only what the plan itself names must be beyond doubt.
    search.wishes.named = [binding.fields_named, &[right.fields[theirs].name.clone()]].concat();
    let mut schema = Schema { source: left.source.clone(), ..search.schema(binding)? };
    schema.fields.pop();
    let reads = std::mem::take(&mut search.reads);
    let bound = Bound::new(schema, move |input, previewing| {
        let select = search.select.clone();
        let mut table = search.run(select, Purpose::Step, input, previewing)?;
        table.schema.fields.pop();
        let unmatched = table.rows.iter_mut().filter_map(|row| row.cells.pop()).filter(|key| key.is_empty()).count();
        if unmatched > 0 {
            previewing.assume(format!("{} with no match in {with} kept", counted(unmatched, &table.schema.noun)));
        }
        Ok(table)
    });
    Ok(reads.into_iter().fold(bound, Bound::reading))
}

fn only_shared_name(left: &Schema, right: &Schema) -> Result<String, Refusal> {
    let is_shared = |field: &&Field| right.fields.iter().any(|other| loosely(&other.name) == loosely(&field.name));
    match &left.fields.iter().filter(is_shared).map(|field| field.name.as_str()).collect::<Vec<_>>()[..] {
        [only] => Ok((*only).to_owned()),
        [] => Err(Cause::Ambiguous.because("The tables share no column name. Say which columns match.")),
        several => {
            Err(Cause::Ambiguous.because(format!("The tables share {}. Say which one to match on.", listed(several))))
        }
    }
}
