//! The skill that has the model choose a category for each document or mail.

use belay_disk::{FileItem, Spot, Tree, is_hidden};
use belay_executor::{Binding, Bound, Decisions, Result};
use belay_intent::{Args, Cause, Field, FieldKind, Origin, Row, Table, Value, choices_in};

use crate::documents::{self, add_field, name_of};
use crate::passages::{self, SHORT};

const MAX_DOCUMENTS: usize = 200;

pub fn bind(choices: Option<String>, folders_in: Option<String>, decided: Args, binding: &Binding) -> Result<Bound> {
    let (choices, shelf): (Vec<_>, Option<Spot>) = match (choices, folders_in) {
        (Some(list), None) => (choices_in(&list), None),
        (None, Some(path)) => {
            let mut tree = Tree::new(binding.world);
            let shelf = tree.existing(&path)?.spot;
            let folders = tree.list(&shelf)?.into_iter().filter(|it| it.is_folder() && !is_hidden(&it.name()));
            (folders.map(|folder| folder.name().into_owned()).collect(), Some(shelf))
        }
        _ => return Err(Cause::Malformed.because("reading.classify needs either “choices” or “folders_in”.").into()),
    };
    let mut decisions = Decisions::new(choices, decided)?;
    let field = Field {
        values: decisions.choices().to_vec(),
        origin: Origin::Model,
        ..Field::new("category", FieldKind::Text)
    };
    let is_filed = move |row: &Row| {
        let is_on = |file: &FileItem, shelf: &Spot| file.is_incidental && shelf.is_within(&file.base);
        row.item().zip(shelf.as_ref()).is_some_and(|(file, shelf)| is_on(file, shelf))
    };
    let (mut schema, openers) = (binding.input.clone(), binding.openers());
    let at = add_field(&mut schema, field);
    Ok(Bound::new(schema.clone(), move |mut table, previewing| {
        let is_open = |row: &&Row| !is_filed(row) && !decisions.is_made_for(&name_of(row, &table.schema));
        let open = Table { schema: table.schema.clone(), rows: table.rows.iter().filter(is_open).cloned().collect() };
        documents::admit(&open, MAX_DOCUMENTS)?;
        // An only one that cannot be read is no reason to refuse, if there are others whose category is known.
        let documents = match documents::open_all(&open, &openers, previewing) {
            Err(belay_executor::Error::Refused(why)) if table.rows.len() > open.rows.len() => {
                previewing.assume(why.message.trim_end_matches('.'));
                Vec::new()
            }
            opened => opened?,
        };
        for document in documents.into_iter().flatten() {
            let passages = passages::split(&document.text, SHORT);
            if passages.len() > 1 {
                previewing.assume("Long texts were classified by their first passage");
            }
            decisions.make_for(&document.name, |choices| {
                previewing.world.reader.choose(choices, passages[0], previewing.watch)
            })?;
        }
        for row in &mut table.rows {
            let category = decisions.choice_for(&name_of(row, &table.schema)).into();
            row.cells.resize(schema.fields.len(), Value::Null);
            row.cells[at] = category;
        }
        decisions.note_in_the_plan(previewing);
        Ok(Table { schema, rows: table.rows })
    }))
}
