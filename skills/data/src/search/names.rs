//! An id says little to a person, so an answer shows the name of the row that it points at beside it.

use std::collections::{BTreeSet, HashMap};

use belay_executor::Result;
use belay_plan::{Column, Expr, Field, Function, Link, Select, Table, TableName, Value};
use belay_query::RowUse;

use super::run::Run;

const IDS_AT_ONCE: usize = 5000;

pub fn add_linked_names(table: &mut Table, run: &mut Run) -> Result<()> {
    for at in (0..table.schema.fields.len()).rev() {
        let field = &table.schema.fields[at];
        let Some(link) = field.facts.link.clone().filter(|_| !field.hidden) else { continue };
        let ids: BTreeSet<_> = table.rows.iter().map(|row| row.cell(at)).filter(|id| !id.is_empty()).collect();
        let known = names_of(&ids.into_iter().collect::<Vec<_>>(), &link, run)?;
        let names: Vec<_> = table.rows.iter().map(|row| known.get(row.cell(at)).cloned().unwrap_or_default()).collect();
        let shows_them = |other: usize| table.rows.iter().zip(&names).all(|(row, name)| row.cell(other) == name);
        if known.is_empty() || (0..table.schema.fields.len()).any(shows_them) {
            continue;
        }
        let is_taken = table.schema.index_of(&link.called).is_ok();
        let name = if is_taken { format!("{}.{}", link.called, link.naming) } else { link.called };
        table.schema.fields.insert(at + 1, Field::new(name, Default::default()));
        table.rows.iter_mut().zip(names).for_each(|(row, name)| row.cells.insert(at + 1, name));
    }
    Ok(())
}

fn names_of(ids: &[&Value], link: &Link, run: &mut Run) -> Result<HashMap<Value, Value>> {
    let table = TableName::Named(link.table.clone());
    let mut names = HashMap::new();
    for some in ids.chunks(IDS_AT_ONCE).filter(|_| run.has(&table)).collect::<Vec<_>>() {
        let list = some.iter().map(|id| Expr::Text(id.to_string()));
        let select = Select {
            columns: [&link.key, &link.naming].map(|name| Column::Value(Expr::field(name))).into(),
            filter: Some(Expr::Call(Function::In, [Expr::field(&link.key)].into_iter().chain(list).collect())),
            ..Select::all_of(table.clone())
        };
        let rows = run.query(select, Vec::new(), RowUse::Values)?.table.rows;
        names.extend(rows.iter().map(|row| (row.cell(0).clone(), row.cell(1).clone())));
    }
    Ok(names)
}
