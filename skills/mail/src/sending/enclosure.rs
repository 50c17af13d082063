//! What an earlier step gives a mail or a post to carry.

use std::sync::Arc;

use belay_disk::{Draft, FileItem, Kind};
use belay_executor::{Binding, Bound, Previewing, Result};
use belay_message::{message, plural};
use belay_plan::{Cause, Item, Origin, Refusal, Row, Schema, Table, human_size, one_line};

use crate::letter::Staged;

/// More than most providers take.
const MAX_BYTES: u64 = 50_000_000;
const MAX_ROWS: usize = 1000;

#[derive(Debug, Default)]
pub struct Enclosure {
    pub files: Vec<Staged>,
    /// Rows, as lines.
    pub text: String,
    /// What it is, in a few words.
    pub title: String,
}

pub fn admit_size(bytes: u64) -> Result<(), Refusal> {
    if bytes > MAX_BYTES {
        return Err(Cause::Limit.because(message!("mail-attachments-too-large", most = human_size(MAX_BYTES))));
    }
    Ok(())
}

impl Item for Enclosure {
    fn key(&self) -> String {
        self.title.clone()
    }
}

impl Enclosure {
    /// All that was attached for this step. It is called after its first file, or else its last rows.
    pub fn given(previewing: &Previewing) -> Self {
        let mut all = Self::default();
        for part in previewing.prepared::<Self>() {
            if all.files.is_empty() {
                all.title.clone_from(&part.title);
            }
            all.text = part.after(&all.text);
            all.files.extend(part.files.iter().cloned());
        }
        all
    }

    pub fn after(&self, body: &str) -> String {
        [body, &self.text].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }
}

pub fn attach(carriers: &[String], binding: &Binding) -> Result<Bound> {
    if !binding.later_skills.iter().any(|skill| carriers.iter().any(|carrier| carrier == skill)) {
        return Err(Cause::Malformed.because(message!("mail-attached-not-sent")).into());
    }
    let shown = binding.input.shown(binding.fields_named);
    Ok(Bound::new(Schema::default(), move |table, previewing| {
        let mut enclosure = Enclosure::default();
        if table.rows.is_empty() {
            return Err(Cause::Impossible
                .because(message!("mail-nothing-to-send", things = plural(&table.schema.noun)))
                .into());
        }
        let files: Vec<_> =
            table.rows.iter().filter_map(|row| row.item::<FileItem>()).map(|item| &item.entry).collect();
        admit_size(files.iter().map(|file| file.state.size).sum())?;
        for file in &files {
            let contents = Draft::during(previewing, |draft| {
                if file.state.kind != Kind::File || !draft.tree.is_local(file) {
                    return Err(Cause::Impossible
                        .because(message!("mail-not-a-local-file", path = file.location.to_string()))
                        .into());
                }
                draft.tree.read(file)
            })?;
            enclosure.files.push(Staged::new(&file.name(), &contents, previewing)?);
        }
        if files.is_empty() {
            enclosure.text = lines(&table, &shown)?;
        }
        let title = table.schema.source.as_ref().map(|source| &*source.name);
        let title =
            title.or(table.schema.fields.iter().find(|field| field.origin == Origin::Model).map(|field| &*field.name));
        enclosure.title = enclosure.files.first().map_or(title.unwrap_or("List"), |file| &file.name).to_owned();
        Ok(Table { rows: vec![Row { cells: Vec::new(), item: Some(Arc::new(enclosure)) }], ..Table::default() })
    }))
}

fn lines(table: &Table, shown: &[usize]) -> Result<String, Refusal> {
    if table.rows.len() > MAX_ROWS {
        return Err(Cause::Limit.because(message!("mail-too-many-rows", most = MAX_ROWS)));
    }
    let line =
        |cell: &dyn Fn(usize) -> String| shown.iter().map(|&at| one_line(&cell(at))).collect::<Vec<_>>().join(" | ");
    let rows = table.rows.iter().map(|row| line(&|at| row.cell(at).to_string()));
    Ok(std::iter::once(line(&|at| table.schema.fields[at].name.clone())).chain(rows).collect::<Vec<_>>().join("\n"))
}
