//! Joining rows of any kind with a table, where no link says how.

use std::sync::Arc;

use belay_executor::{Binding, Bound, Result};
use belay_message::{Message, counted, message};
use belay_plan::{Cause, Column, Expr, Field, Function, Joined, Refusal, Schema, Select, TableName, loosely};
use belay_query::RowUse;

use super::ResolvedQuery;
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
        // The last one only tells which rows found no match.
        columns: [Column::AllOf("own".into())].into_iter().chain(added).chain([Column::Value(key)]).collect(),
        from: vec![
            Joined { alias: Some("own".into()), ..TableName::Given(0).into() },
            Joined { table, alias: Some("other".into()), optional: true, on: Some(condition) },
        ],
        ..Select::default()
    };
    let mut query = ResolvedQuery::bind(select, Conventions::default(), recent, binding)?;
    // Only what the plan itself names must be beyond doubt.
    query.requirements.named = [binding.fields_named, &[right.fields[theirs].name.clone()]].concat();
    let mut schema = Schema { source: left.source.clone(), ..query.schema(binding)? };
    schema.fields.pop();
    let reads = std::mem::take(&mut query.reads);
    let bound = Bound::new(schema, move |input, previewing| {
        let select = query.select.clone();
        let mut table = query.run(select, RowUse::Step, input, previewing)?;
        table.schema.fields.pop();
        let unmatched = table.rows.iter_mut().filter_map(|row| row.cells.pop()).filter(|key| key.is_empty()).count();
        if unmatched > 0 {
            previewing.assume(message!(
                "join-unmatched-kept",
                rows = counted(unmatched, &table.schema.noun),
                table = with
            ));
        }
        Ok(table)
    });
    Ok(reads.into_iter().fold(bound, Bound::reading))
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
