//! The skill that fills a template from each row.

use std::collections::HashMap;
use std::io::Write;

use belay_disk::{Draft, FileItem, Stamped, Tree, split_extension};
use belay_executor::{Binding, Bound, Error, Impact, Result};
use belay_message::{Message, message};
use belay_plan::{Args, Cause, Field, FieldKind, Row, Table, Value, loosely, one_line, shortened};
use jiff::civil::DateTime;
use serde_json::Value as Json;

use super::{Template, usual_folder};

const MAX_ROWS: usize = 1000;
const LONGEST_LABEL: usize = 60;

enum Filling {
    Given(String),
    /// A field, and the least number of decimals that it is shown with.
    Cell(usize, u32),
}

pub fn fill(path: &str, given: &Args, folder: Option<String>, binding: &Binding) -> Result<Bound> {
    let template = Template::open(path, binding.world)?;
    let fillings = fillings(&template, given, binding)?;
    let beside = template.folder.as_ref().map(ToString::to_string);
    let folder = folder.or(beside).map_or_else(|| usual_folder(binding.world), Ok)?;
    Tree::new(binding.world).resolve_for_writing(&folder)?;
    let places = template.folder.iter().map(|folder| folder.root().to_string()).collect();
    let bound = Bound::new(FileItem::schema(), move |table, previewing| {
        if table.rows.len() > MAX_ROWS {
            return Err(Cause::Limit.because(message!("fill-too-many-rows", most = MAX_ROWS)).into());
        }
        let (stem, extension) = split_extension(&template.name);
        let holds_text = |placeholder: &&String| match fillings[*placeholder] {
            Filling::Cell(at, _) => table.schema.fields[at].kind == FieldKind::Text,
            Filling::Given(_) => false,
        };
        let label_placeholder = template.placeholders.iter().find(holds_text).or(template.placeholders.first());
        let save = |row: &Row, draft: &mut Draft| {
            let value = |placeholder: &str| fillings[placeholder].of(row);
            let label = label_placeholder.map(|placeholder| value(placeholder)).unwrap_or_default();
            let name = format!("{stem} - {}{extension}", shortened(&one_line(&label), LONGEST_LABEL));
            let filled =
                template.placeholders.iter().map(|placeholder| format!("{placeholder}: {}", value(placeholder)));
            draft.remark(message!("fill-values", name, values = Message::listed(filled.map(Message::verbatim))));
            let bytes = template.fill(value)?;
            let folder = draft.tree.resolve(&folder)?;
            let item = row.item.as_ref().map(|item| item.key());
            draft.create((&folder, name.as_ref()), Stamped::default(), item.as_deref(), |_, file| {
                file.write_all(&bytes).map_err(|cause| Error::fault(message!("export-doing-prepare", name), cause))
            })
        };
        let rows = Draft::during(previewing, |draft| {
            table.rows.iter().map(|row| save(row, draft).map(FileItem::row)).collect()
        })?;
        Ok(Table { schema: FileItem::schema(), rows })
    });
    Ok(bound.reading(Impact { places, ..Impact::default() }))
}

fn fillings(template: &Template, given: &Args, binding: &Binding) -> Result<HashMap<String, Filling>> {
    let is_the_same = |one: &str, other: &str| loosely(one) == loosely(other);
    if let Some(unknown) = given.keys().find(|name| template.placeholders.iter().all(|own| !is_the_same(own, name))) {
        let gaps = Message::listed(template.placeholders.iter().map(Message::verbatim));
        let problem = message!("fill-unknown-gap", template = template.name, unknown, gaps);
        return Err(Cause::UnknownName.because(problem).into());
    }
    let now = binding.world.now.datetime();
    let filling = |placeholder: &str| {
        let given = given.iter().find(|(name, _)| is_the_same(name, placeholder)).map(|(_, value)| as_text(value, now));
        let cell = || {
            binding
                .input
                .index_of(placeholder)
                .ok()
                .map(|at| Filling::Cell(at, binding.input.fields[at].facts.decimals.unwrap_or(0)))
        };
        let today =
            || ["today", "date"].contains(&&*loosely(placeholder)).then(|| Filling::Given(now.date().to_string()));
        given.map(Filling::Given).or_else(cell).or_else(today)
    };
    let missing: Vec<_> = template.placeholders.iter().filter(|placeholder| filling(placeholder).is_none()).collect();
    if !missing.is_empty() {
        let gaps = Message::listed(missing.into_iter().map(Message::verbatim));
        return Err(Cause::Ambiguous.because(message!("fill-missing-values", template = template.name, gaps)).into());
    }
    Ok(template
        .placeholders
        .iter()
        .filter_map(|placeholder| Some((placeholder.clone(), filling(placeholder)?)))
        .collect())
}

/// A day such as "in 30 days" is written as its date.
fn as_text(value: &Json, now: DateTime) -> String {
    let day = value.as_str().and_then(|_| Value::given(value, &Field::new("", FieldKind::Date), now).ok()?.day());
    day.map(|day| day.to_string()).or(value.as_str().map(str::to_owned)).unwrap_or_else(|| value.to_string())
}

impl Filling {
    fn of(&self, row: &Row) -> String {
        match self {
            Self::Given(text) => text.clone(),
            &Self::Cell(at, decimals) => match row.cell(at) {
                Value::Number(number) => format!("{number:.*}", number.scale().max(decimals) as usize),
                other => other.to_string(),
            },
        }
    }
}
