//! The skills that write about a document: summarise and answer.

use belay_executor::{Binding, Bound, Previewing, Result, Writing};
use belay_intent::{Cause, Field, FieldKind, Origin, Row, Schema, Table, Value, one_line};

use crate::documents::{self, Document};
use crate::passages::{self, LONG, SHORT};

const MAX_DOCUMENTS: usize = 20;
/// About 60 pages, which take a small computer a quarter of an hour.
const MAX_PASSAGES: usize = 40;
const MAX_QUESTION_BYTES: usize = 500;
/// The fields that tell one document from another.
const KEPT: [&str; 3] = ["name", "from", "subject"];

pub fn summarise(binding: &Binding) -> Bound {
    writing("summary", binding, |Document { name, text }, previewing| of_all(Writing::Summary, name, text, previewing))
}

pub fn answer(question: String, binding: &Binding) -> Result<Bound> {
    admit_question(&question)?;
    Ok(writing("answer", binding, move |document, previewing| answer_from(document, &question, previewing)))
}

pub fn answer_from(document: &Document, question: &str, previewing: &mut Previewing) -> Result<String> {
    // The question may name the document, and the model must see that this is the one.
    let with_name = |text: &str| format!("From {}:\n{text}", document.name);
    let (all, writing) = (passages::split(&document.text, SHORT), Writing::Answer(question));
    let nearest = passages::nearest(&all, question, LONG / SHORT);
    if all.len() <= LONG / SHORT || nearest.is_empty() {
        return of_all(writing, &document.name, &with_name(&document.text), previewing);
    }
    let (name, read, total) = (&document.name, nearest.len(), all.len());
    previewing.assume(format!(
        "{name} is long, so the model read the {read} of its {total} passages nearest to the question"
    ));
    previewing.world.reader.write(writing, &with_name(&nearest.join("\n")), previewing.watch)
}

pub fn admit_question(question: &str) -> Result<()> {
    if question.trim().is_empty() || question.len() > MAX_QUESTION_BYTES {
        return Err(Cause::Limit.because("Ask the question in one or two sentences.").into());
    }
    Ok(())
}

/// A long text is read in passages, and then the notes on those are, until one is left.
fn of_all(writing: Writing, name: &str, text: &str, previewing: &mut Previewing) -> Result<String> {
    let (mut text, count) = (text.to_owned(), passages::split(text, LONG).len());
    if count > MAX_PASSAGES {
        let problem =
            format!("{name} is too long to read whole: about 60 pages is the most. Ask about a word that is in it.");
        return Err(Cause::Limit.because(problem).into());
    } else if count > 1 {
        previewing.assume(format!("{name} is long, so it was read in {count} parts"));
    }
    loop {
        let parts = passages::split(&text, LONG);
        let note = |part: &&str| previewing.world.reader.write(writing, part, previewing.watch);
        let notes = parts.iter().map(note).collect::<Result<Vec<_>>>()?.join("\n");
        if parts.len() <= 1 || passages::split(&notes, LONG).len() >= parts.len() {
            return Ok(notes);
        }
        text = notes;
    }
}

/// The rows that it gives stand for nothing, so no later step can act on a file through them.
fn writing(
    column: &str,
    binding: &Binding,
    write: impl Fn(&Document, &mut Previewing) -> Result<String> + 'static,
) -> Bound {
    let kept: Vec<_> = KEPT.iter().filter_map(|name| binding.input.index_of(name).ok()).collect();
    let written = Field { origin: Origin::Model, ..Field::new(column, FieldKind::Text) };
    let fields = kept.iter().map(|&at| binding.input.fields[at].clone()).chain([written]).collect();
    let schema = Schema { fields, noun: binding.input.noun.clone(), source: None };
    let openers = binding.openers();
    Bound::new(schema.clone(), move |table, previewing| {
        documents::admit(&table, MAX_DOCUMENTS)?;
        let mut rows = Vec::new();
        for (row, document) in table.rows.iter().zip(documents::open_all(&table, &openers, previewing)?) {
            if let Some(document) = document {
                let text = Value::Text(one_line(&write(&document, previewing)?));
                rows.push(Row::plain(kept.iter().map(|&at| row.cell(at).clone()).chain([text]).collect()));
            }
        }
        Ok(Table { schema, rows })
    })
}
