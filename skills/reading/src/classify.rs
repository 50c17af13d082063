//! The skill that has the model choose a category for each document or mail.

use belay_disk::{FileItem, Location, Tree, is_hidden};
use belay_executor::{Binding, Bound, Decisions, Result};
use belay_message::message;
use belay_plan::{Args, Cause, Field, FieldKind, Origin, Row, Table, Value, choices_in};

use crate::documents::{self, OnlyOneUnreadable, add_field, name_of};
use crate::passages::{self, SHORT};

const MAX_DOCUMENTS: usize = 200;

pub fn bind(choices: Option<String>, folders_in: Option<String>, decided: Args, binding: &Binding) -> Result<Bound> {
    let (choices, parent): (Vec<_>, Option<Location>) = match (choices, folders_in) {
        (Some(list), None) => (choices_in(&list), None),
        (None, Some(path)) => {
            let mut tree = Tree::new(binding.world);
            let parent = tree.existing(&path)?.location;
            let folders =
                tree.list(&parent)?.into_iter().filter(|entry| entry.is_folder() && !is_hidden(&entry.name()));
            (folders.map(|folder| folder.name().into_owned()).collect(), Some(parent))
        }
        _ => return Err(Cause::Malformed.because(message!("reading-needs-choices")).into()),
    };
    let mut decisions = Decisions::new(choices, decided)?;
    let field = Field {
        values: decisions.choices().to_vec(),
        origin: Origin::Model,
        ..Field::new("category", FieldKind::Text)
    };
    let is_filed = move |row: &Row| {
        let is_in = |file: &FileItem, parent: &Location| file.is_incidental && parent.is_within(&file.base);
        row.item().zip(parent.as_ref()).is_some_and(|(file, parent)| is_in(file, parent))
    };
    let mut schema = binding.input.clone();
    let openers = binding.openers();
    let at = add_field(&mut schema, field);
    Ok(Bound::new(schema.clone(), move |mut table, previewing| {
        let is_open = |row: &&Row| !is_filed(row) && !decisions.is_made_for(&name_of(row, &table.schema));
        let open = Table { schema: table.schema.clone(), rows: table.rows.iter().filter(is_open).cloned().collect() };
        documents::admit(&open, MAX_DOCUMENTS)?;
        // What cannot be read is no reason to refuse, if other rows already have a category.
        let has_others = table.rows.len() > open.rows.len();
        let only_one = if has_others { OnlyOneUnreadable::Note } else { OnlyOneUnreadable::Refuse };
        let documents = match documents::open_all_with(&open, only_one, &openers, previewing) {
            Err(belay_executor::Error::Refused(why)) if has_others => {
                previewing.assume(why.message);
                Vec::new()
            }
            opened => opened?,
        };
        for document in documents.into_iter().flatten() {
            let passages = passages::split(&document.text, SHORT);
            if passages.len() > 1 {
                previewing.assume(message!("reading-classified-by-first-passage"));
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
