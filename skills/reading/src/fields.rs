//! The skills that add a field to each row: classify and extract. What the reader says is checked before it is kept.

use belay_disk::{FileItem, Spot, Tree, is_hidden};
use belay_executor::{Binding, Bound, Previewing, Result};
use belay_intent::{Cause, Field, FieldKind, Origin, Row, Table, Value, fold, loosely, one_line};

use crate::dates;
use crate::documents::{self, Document};
use crate::passages::{self, SHORT};

const MAX_DOCUMENTS: usize = 200;
const MAX_CHOICES: usize = 40;
const MAX_CHOICES_BYTES: usize = 1200;
const MAX_FACT_BYTES: usize = 100;
/// A fact that is not this near the start is not looked for further.
const PASSAGES_SEARCHED: usize = 6;

pub fn classify(choices: Option<String>, folders_in: Option<String>, binding: &Binding) -> Result<Bound> {
    let (choices, shelf): (Vec<_>, Option<Spot>) = match (choices, folders_in) {
        (Some(list), None) => (list.split([',', '，']).map(one_line).filter(|it| !it.is_empty()).collect(), None),
        (None, Some(path)) => {
            let mut tree = Tree::new(binding.world);
            let shelf = tree.existing(&path)?.spot;
            let folders = tree.list(&shelf)?.into_iter().filter(|it| it.is_folder() && !is_hidden(&it.name()));
            (folders.map(|folder| folder.name().into_owned()).collect(), Some(shelf))
        }
        _ => return Err(Cause::Malformed.because("reading.classify needs either “choices” or “folders_in”.").into()),
    };
    if !(2..=MAX_CHOICES).contains(&choices.len()) || choices.concat().len() > MAX_CHOICES_BYTES {
        let place = shelf.map_or(String::new(), |shelf| format!(" among the folders in {shelf}"));
        let problem = format!("The model needs 2 to {MAX_CHOICES} short choices, and has {}{place}.", choices.len());
        return Err(Cause::Limit.because(problem).into());
    }
    let field = Field { values: choices.clone(), ..Field::new("category", FieldKind::Text) };
    let is_filed = move |row: &Row| {
        let is_on = |file: &FileItem, shelf: &Spot| file.is_incidental && shelf.is_within(&file.base);
        row.item().zip(shelf.as_ref()).is_some_and(|(file, shelf)| is_on(file, shelf))
    };
    Ok(adding(field, binding, is_filed, move |document, previewing| {
        let passages = passages::split(&document.text, SHORT);
        if passages.len() > 1 {
            previewing.assume("Long texts were classified by their first passage");
        }
        let chosen = previewing.world.reader.choose(&choices, passages[0], previewing.watch)?;
        Ok(chosen.and_then(|index| choices.get(index)).map(String::as_str).into())
    }))
}

pub fn extract(fact: String, is_a_date: bool, binding: &Binding) -> Result<Bound> {
    if fact.len() > MAX_FACT_BYTES {
        return Err(Cause::Limit.because("Name the field in a few words.").into());
    }
    let field = Field::new(&fact, if is_a_date { FieldKind::Date } else { FieldKind::Text });
    let find = move |document: &Document, previewing: &mut Previewing| {
        let passages = passages::split(&document.text, SHORT);
        for passage in passages.iter().take(PASSAGES_SEARCHED) {
            let days = dates::all_in(passage);
            if is_a_date && days.is_empty() {
                continue;
            }
            let quote = previewing.world.reader.quote(&fact, passage, previewing.watch)?;
            let found = match is_a_date {
                true => dates::all_in(&quote).into_iter().find(|day| days.contains(day)).map(Value::Day),
                false => held_by(passage, &quote).map(Value::Text),
            };
            if let Some(value) = found {
                return Ok(value);
            }
        }
        let part = if passages.len() > PASSAGES_SEARCHED { "the first pages of " } else { "" };
        previewing.assume(format!("No {fact} found in {part}{}", document.name));
        Ok(Value::Null)
    };
    Ok(adding(field, binding, |_| false, find))
}

/// The quote, if the passage really has it. It never starts with a dot, which in a name would hide the file.
fn held_by(passage: &str, quote: &str) -> Option<String> {
    let quote = one_line(quote).trim_matches(['.', ',', ' ']).to_owned();
    let is_short = (1..=MAX_FACT_BYTES).contains(&quote.len());
    (is_short && fold(&one_line(passage)).contains(&fold(&quote))).then_some(quote)
}

/// Every row is passed on, with an empty cell if it was passed over or could not be read.
fn adding(
    field: Field,
    binding: &Binding,
    is_passed_over: impl Fn(&Row) -> bool + 'static,
    read: impl Fn(&Document, &mut Previewing) -> Result<Value> + 'static,
) -> Bound {
    let mut schema = binding.input.clone();
    let at =
        schema.fields.iter().position(|it| loosely(&it.name) == loosely(&field.name)).unwrap_or(schema.fields.len());
    schema.fields.resize(schema.fields.len().max(at + 1), Field::default());
    schema.fields[at] = Field { origin: Origin::Model, ..field };
    let openers = binding.openers();
    Bound::new(schema.clone(), move |table, previewing| {
        documents::admit(table.rows.iter().filter(|row| !is_passed_over(row)).count(), MAX_DOCUMENTS, &table)?;
        let mut rows = table.rows.clone();
        for row in &mut rows {
            let document = if is_passed_over(row) { None } else { documents::open(row, &table, &openers, previewing)? };
            row.cells.resize(schema.fields.len(), Value::Null);
            row.cells[at] = document.map(|document| read(&document, previewing)).transpose()?.into();
        }
        Ok(Table { schema, rows })
    })
}
