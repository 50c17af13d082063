//! The text that a row stands for.

use belay_disk::{Draft, FileItem};
use belay_documents::{Pictures, Unreadable, texts_of};
use belay_executor::{Attachments, Opener, Previewing, Result};
use belay_message::{counted, message};
use belay_plan::{Cause, Facts, Field, FieldKind, Origin, Refusal, Row, Schema, Table, loosely, tidy_lines};

const MAX_TEXT_BYTES: usize = 4_000_000;
/// Mail is downloaded to be read.
const MAX_MAILS: usize = 2000;

pub struct Document {
    /// A file's path, or a mail's sender and subject.
    pub name: String,
    pub text: String,
}

/// What to do if there is just one document, and it cannot be read.
#[derive(Clone, Copy)]
pub enum OnlyOneUnreadable {
    Refuse,
    Note,
}

/// Refuses before any reading begins, since each document takes the model seconds.
pub fn admit(table: &Table, most: usize) -> Result<(), Refusal> {
    let count = table.rows.len();
    if count > most {
        let found = counted(count, &table.schema.noun);
        return Err(Cause::Limit.because(message!("reading-too-many", found, most = most.to_string())));
    }
    Ok(())
}

pub fn name_of(row: &Row, schema: &Schema) -> String {
    let cell = |field| schema.index_of(field).map(|at| row.cell(at).to_string()).unwrap_or_default();
    let of_a_mail = || format!("{} “{}”", cell("from"), cell("subject")).trim().to_owned();
    row.item::<FileItem>().map_or_else(of_a_mail, |file| file.entry.location.to_string())
}

/// A document for each row. One of several that cannot be read is `None`, and is named. An only one is refused.
pub fn open_all(table: &Table, openers: &[Opener], previewing: &mut Previewing) -> Result<Vec<Option<Document>>> {
    open_all_with(table, OnlyOneUnreadable::Refuse, openers, previewing)
}

pub fn open_all_with(
    table: &Table,
    only_one: OnlyOneUnreadable,
    openers: &[Opener],
    previewing: &mut Previewing,
) -> Result<Vec<Option<Document>>> {
    let mut documents: Vec<_> = table.rows.iter().map(|_| None).collect();
    let keep = |at: usize, document| documents[at] = Some(document);
    for (name, why) in open_each(table, (Pictures::All, Attachments::LeftOut), openers, previewing, keep)? {
        match only_one {
            _ if table.rows.len() > 1 => previewing.assume(why.remark_on(&name)),
            OnlyOneUnreadable::Note => previewing.assume(why.message(&name)),
            OnlyOneUnreadable::Refuse => {
                return Err(Cause::Impossible.because(message!("document-refused", why = why.message(&name))).into());
            }
        }
    }
    Ok(documents)
}

/// For a search, which holds one text at a time, and names only what may hide some.
pub fn search_each(
    table: &Table,
    openers: &[Opener],
    previewing: &mut Previewing,
    each: impl FnMut(usize, Document),
) -> Result<()> {
    let unread = open_each(table, (Pictures::UnlessMany, Attachments::Included), openers, previewing, each)?;
    Draft::during(previewing, |draft| {
        unread.iter().filter(|(_, why)| why.hides_text()).for_each(|(name, why)| draft.remark(why.remark_on(name)));
        Ok(())
    })
}

/// Returns those that could not be read.
fn open_each(
    table: &Table,
    (pictures, attachments): (Pictures, Attachments),
    openers: &[Opener],
    previewing: &mut Previewing,
    mut each: impl FnMut(usize, Document),
) -> Result<Vec<(String, Unreadable)>> {
    let mut unread = Vec::new();
    let mut take = |at: usize, text: Result<String, Unreadable>| {
        let name = name_of(&table.rows[at], &table.schema);
        match text.and_then(tidied) {
            Ok(text) => each(at, Document { name, text }),
            Err(why) => unread.push((name, why)),
        }
        Ok(())
    };
    let files: Option<Vec<_>> = table.rows.iter().map(|row| Some(&row.item::<FileItem>()?.entry)).collect();
    if let Some(files) = files {
        Draft::during(previewing, |draft| {
            texts_of(&files, pictures, (&draft.tree, draft.previewing.world, draft.previewing.watch), take)
        })?;
    } else {
        admit(table, MAX_MAILS)?;
        let texts = openers.iter().find_map(|open| open(&table.rows, attachments, previewing));
        let texts = texts.ok_or_else(|| Cause::Impossible.because(message!("reading-rows-have-no-text")))??;
        texts.into_iter().enumerate().try_for_each(|(at, text)| take(at, Ok(text)))?;
    }
    unread.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(unread)
}

fn tidied(text: String) -> Result<String, Unreadable> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Unreadable::TooMuchText);
    }
    Some(tidy_lines(&text)).filter(|text| !text.is_empty()).ok_or(Unreadable::NoText)
}

/// A field whose cells quote their row's document.
pub fn passage_field(name: &str, origin: Origin) -> Field {
    Field { origin, facts: Facts { is_a_passage: true, ..Facts::default() }, ..Field::new(name, FieldKind::Text) }
}

/// Adds `field`, in the place of any of its name, and returns where it is.
pub fn add_field(schema: &mut Schema, field: Field) -> usize {
    let known = schema.fields.iter().position(|own| loosely(&own.name) == loosely(&field.name));
    let at = known.unwrap_or(schema.fields.len());
    schema.fields.splice(at..known.map_or(at, |at| at + 1), [field]);
    at
}
