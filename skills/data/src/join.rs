//! Joining rows of any kind with a table, where no link says how.

use std::collections::HashMap;
use std::sync::Arc;

use belay_executor::{Binding, Bound, Result};
use belay_intent::{Cause, Field, Refusal, Row, Schema, Table, Value, counted, loosely};
use serde::Deserialize;

use crate::find::Find;
use crate::sheet::Recent;

#[derive(Deserialize)]
pub struct Join {
    with: String,
    on: Option<String>,
    other: Option<String>,
}

pub fn bind(Join { with, on, other }: Join, recent: &Arc<Recent>, binding: &Binding) -> Result<Bound> {
    let (left, right) = (binding.input, Find::all_of(with.clone()).bind(recent, binding)?);
    let on = on.map_or_else(|| only_shared_name(left, right.schema()), Ok)?;
    let (own, theirs) = (left.index_of(&on)?, right.schema().index_of(other.as_ref().unwrap_or(&on))?);
    let renamed = |field: &Field| match left.index_of(&field.name) {
        Ok(_) => Field { name: format!("other {}", field.name), ..field.clone() },
        Err(_) => field.clone(),
    };
    let added: Vec<_> = (0..right.schema().fields.len()).filter(|&field| field != theirs).collect();
    let fields = left.fields.iter().cloned().chain(added.iter().map(|&field| renamed(&right.schema().fields[field])));
    let schema = Schema { fields: fields.collect(), ..left.clone() };
    Ok(Bound::new(schema.clone(), move |table, previewing| {
        // The number 7 and the text "7" are one key.
        let key = |value: &Value| match value.comparable() {
            Value::Number(number) => number.normalize().to_string(),
            other => other.to_string(),
        };
        let (others, mut matches) = (previewing.whole(right)?.rows, HashMap::<_, Vec<_>>::new());
        others
            .iter()
            .filter(|row| !row.cell(theirs).is_empty())
            .for_each(|row| matches.entry(key(row.cell(theirs))).or_default().push(row));
        let (mut rows, mut unmatched, nothing) = (Vec::new(), 0, Row::default());
        for row in table.rows {
            let found = matches.get(&key(row.cell(own)));
            unmatched += usize::from(found.is_none());
            for other in found.map_or(&[&nothing][..], Vec::as_slice) {
                let cells = row.cells.iter().chain(added.iter().map(|&field| other.cell(field))).cloned().collect();
                rows.push(Row { cells, item: row.item.clone() });
                previewing.world.limits.admit_rows(rows.len())?;
            }
        }
        if unmatched > 0 {
            previewing.assume(format!("{} with no match in {with} kept", counted(unmatched, &schema.noun)));
        }
        Ok(Table { schema, rows })
    }))
}

fn only_shared_name(left: &Schema, right: &Schema) -> Result<String, Refusal> {
    let is_shared = |field: &&Field| right.fields.iter().any(|other| loosely(&other.name) == loosely(&field.name));
    match &left.fields.iter().filter(is_shared).map(|field| field.name.as_str()).collect::<Vec<_>>()[..] {
        [only] => Ok((*only).to_owned()),
        [] => Err(Cause::Ambiguous.because("The tables share no column name. Say which columns match.")),
        several => {
            Err(Cause::Ambiguous
                .because(format!("The tables share {}. Say which one to match on.", several.join(", "))))
        }
    }
}
