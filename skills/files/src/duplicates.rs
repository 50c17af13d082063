//! Finds the extra copies of files whose content is the same.

use std::collections::BTreeMap;
use std::sync::Arc;

use belay_disk::{Draft, FileItem, Kind};
use belay_executor::{Binding, Bound, Result, Stage};
use belay_intent::{Field, FieldKind, Row, Table, Value};

use crate::rows::files;

/// Files of one size mostly differ in their first bytes, which saves reading the rest.
const GLANCE_BYTES: u64 = 16 << 10;

type Group<'a> = Vec<(&'a Row, &'a FileItem)>;

pub fn bind(binding: &Binding) -> Bound {
    let mut schema = binding.input.clone();
    schema.fields.push(Field::new("copy of", FieldKind::Text));
    schema.noun = "duplicate".into();
    Bound::new(schema.clone(), |table, previewing| {
        previewing.assume("Of files with the same content, the oldest is kept; if they are as old, the shortest name");
        Ok(Table { schema, rows: Draft::during(previewing, |draft| extra_copies(&table.rows, draft))? })
    })
}

fn extra_copies(rows: &[Row], draft: &Draft) -> Result<Vec<Row>> {
    let has_content = |file: &FileItem| file.entry.state.kind == Kind::File && file.entry.state.size > 0;
    let candidates = files(rows).filter(|(_, file)| has_content(file) && draft.tree.is_local(&file.entry));
    let mut groups = split(vec![candidates.collect()], draft, |file| Ok(file.entry.state.size))?;
    for bytes in [GLANCE_BYTES, u64::MAX] {
        groups = split(groups, draft, |file| draft.tree.hash(&file.entry, bytes))?;
    }
    let mut copies = Vec::new();
    for mut group in groups {
        group.sort_by_key(|(_, file)| (file.entry.state.modified_ns, file.entry.spot.name().len(), &file.entry.spot));
        let Some(((_, kept), extras)) = group.split_first() else { continue };
        let mut twin = kept.entry.clone();
        twin.state.hash = Some(draft.tree.hash(&twin, u64::MAX)?);
        copies.extend(extras.iter().map(|&(row, file)| Row {
            cells: [&row.cells[..], &[Value::Text(kept.entry.spot.to_string())]].concat(),
            item: Some(Arc::new(FileItem { twin: Some(twin.clone()), keeps_layout: false, ..file.clone() })),
        }));
    }
    copies.sort_by_cached_key(|row| row.item::<FileItem>().map(|file| file.entry.spot.clone()));
    Ok(copies)
}

/// Splits each group by `key`, and drops the files that are then alone.
fn split<'a, K: Ord>(
    groups: Vec<Group<'a>>,
    draft: &Draft,
    key: impl Fn(&FileItem) -> Result<K>,
) -> Result<Vec<Group<'a>>> {
    let (mut finer, total): (BTreeMap<_, Group>, _) = (BTreeMap::new(), groups.iter().map(Vec::len).sum());
    let members =
        groups.into_iter().enumerate().flat_map(|(group, members)| members.into_iter().map(move |it| (group, it)));
    for (done, (group, member)) in members.enumerate() {
        draft.previewing.watch.advance(Stage::Looking, done, Some(total))?;
        finer.entry((group, key(member.1)?)).or_default().push(member);
    }
    Ok(finer.into_values().filter(|group| group.len() > 1).collect())
}
