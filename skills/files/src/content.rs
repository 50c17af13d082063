//! Conditions on what files say. A file is read only if its other fields leave the answer open.

use belay_disk::{Draft, FileItem};
use belay_documents::{Pictures, Unreadable, texts_of};
use belay_executor::Result;
use belay_message::{counted, message};
use belay_plan::{Filter, Row, Schema, Value};
use belay_query::RowFilter;

use crate::rows::files;

pub struct ContentTest {
    /// Where `content` goes in a row. `text` follows it.
    content: usize,
    whole: RowFilter,
    before_reading: RowFilter,
    /// For a file whose name alone is known.
    without_content: RowFilter,
    has_conditions: bool,
}

impl ContentTest {
    /// The conditions that need no content, and the test of the others.
    pub fn split(filter: Filter, schema: &Schema) -> Result<(Filter, Self)> {
        let content = schema.index_of("content")?;
        let text = schema.index_of("text")?;
        let (by_details, own) = filter.split(|part| !part.reads(content) && !part.reads(text));
        let test = Self {
            content,
            whole: RowFilter::new(&own, schema)?,
            before_reading: RowFilter::without(&[content, text], &own, schema)?,
            without_content: RowFilter::without(&[content], &own, schema)?,
            has_conditions: own.reads(content) || own.reads(text),
        };
        Ok((by_details, test))
    }

    pub fn keep_those_that_pass(&self, rows: Vec<Row>, draft: &mut Draft) -> Result<Vec<Row>> {
        if !self.has_conditions {
            return Ok(rows);
        }
        let mut verdicts = rows.iter().map(|row| self.before_reading.outcome(row)).collect::<Result<Vec<_>>>()?;
        let open: Vec<_> = files(&rows).enumerate().filter(|(at, _)| verdicts[*at].is_none()).collect();
        let entries: Vec<_> = open.iter().map(|(_, (_, file))| &file.entry).collect();
        let mut unread = Vec::new();
        let surroundings = (&draft.tree, draft.previewing.world, draft.previewing.watch);
        texts_of(&entries, Pictures::UnlessMany, surroundings, |index, outcome| {
            let (at, (row, file)) = open[index];
            verdicts[at] = match outcome {
                Ok(content) => Some(self.whole.holds(&self.with_text(row, file, &content))?),
                // Conditions on its content stay undecided, so only its other fields can let it pass.
                Err(why) => {
                    unread.push((at, why));
                    self.without_content.outcome(&self.with_text(row, file, ""))?
                }
            };
            Ok(())
        })?;
        unread.retain(|(at, _)| verdicts[*at] != Some(true));
        remark_on_unread(unread, &rows, draft);
        Ok(rows.into_iter().zip(verdicts).filter(|(_, verdict)| *verdict == Some(true)).map(|(row, _)| row).collect())
    }

    fn with_text(&self, row: &Row, file: &FileItem, content: &str) -> Row {
        let name = file.entry.name();
        // In a document, a line ends wherever the page did.
        let content = if belay_documents::is_a_document(&name) { &content.replace('\n', " ") } else { content };
        let cell =
            |field: usize, text: &dyn Fn() -> String| self.whole.reads(field).then(|| Value::Text(text())).into();
        let own = [cell(self.content, &|| content.to_owned()), cell(self.content + 1, &|| format!("{name} {content}"))];
        Row::plain(row.cells.iter().cloned().chain(own).collect())
    }
}

fn remark_on_unread(mut unread: Vec<(usize, Unreadable)>, rows: &[Row], draft: &mut Draft) {
    unread.sort_by_key(|(at, _)| *at);
    let without_text = unread.iter().filter(|(_, why)| !why.hides_text()).count();
    if without_text > 0 {
        draft.previewing.assume(message!("files-search-without-text", files = counted(without_text, "file")));
    }
    for (at, why) in unread.iter().filter(|(_, why)| why.hides_text()) {
        if let Some(file) = rows[*at].item::<FileItem>() {
            draft.remark(why.remark_on(&file.entry.location.to_string()));
        }
    }
}
