//! The text that a row stands for.

use belay_disk::{Draft, Entry, FileItem, Kind, Tree};
use belay_executor::{Error, Opener, Previewing, Result, Stage, Watch};
use belay_intent::{Cause, Refusal, Row, Table, counted, human_size};

use crate::formats::{self, MAX_FILE_BYTES, Unreadable};
use crate::passages;

pub struct Document {
    /// A file's path, or a mail's subject.
    pub name: String,
    pub text: String,
}

/// Refuses before any reading begins, since each document takes the model seconds.
pub fn admit(count: usize, most: usize, table: &Table) -> Result<(), Refusal> {
    if count > most {
        let found = counted(count, &table.schema.noun);
        return Err(
            Cause::Limit.because(format!("That is {found}, and the model reads {most} at a time. Add a condition."))
        );
    }
    Ok(())
}

/// `None`, with a word to the person, for one of several files that cannot be read. An only one is refused.
pub fn open(row: &Row, table: &Table, openers: &[Opener], previewing: &mut Previewing) -> Result<Option<Document>> {
    previewing.watch.advance(Stage::Reading, 0, Some(1))?;
    let (name, text) = match row.item::<FileItem>() {
        Some(FileItem { entry, .. }) => {
            let text = Draft::during(previewing, |draft| Ok(of_file(entry, &draft.tree, draft.previewing.watch)))?;
            (entry.spot.to_string(), text)
        }
        None if let Some(text) = openers.iter().find_map(|open| open(row, previewing)) => {
            let subject = table.schema.index_of("subject").map(|at| row.cell(at).to_string()).unwrap_or_default();
            (format!("“{subject}”"), Ok(text?))
        }
        None => return Err(Cause::Impossible.because("These rows stand for no file or mail.").into()),
    };
    let text = text.map(|text| passages::tidied(&text));
    match text.and_then(|text| if text.is_empty() { Err(Unreadable::NoText) } else { Ok(text) }) {
        Ok(text) => Ok(Some(Document { name, text })),
        Err(Unreadable::Stopped) => Err(Error::Cancelled),
        Err(why) if table.rows.len() == 1 => Err(Cause::Impossible.because(format!("{name} {why}.")).into()),
        Err(why) => {
            previewing.assume(format!("Not read: {name} {why}"));
            Ok(None)
        }
    }
}

fn of_file(entry: &Entry, tree: &Tree, watch: &dyn Watch) -> Result<String, Unreadable> {
    if entry.state.kind != Kind::File || !tree.is_local(entry) {
        return Err(Unreadable::NotAFile);
    } else if entry.state.size > MAX_FILE_BYTES {
        return Err(Unreadable::TooLarge(human_size(MAX_FILE_BYTES)));
    }
    let bytes = tree.read(entry).map_err(|error| Unreadable::Closed(error.to_string().trim_end_matches('.').into()))?;
    formats::text_of(&entry.name(), bytes, watch)
}
