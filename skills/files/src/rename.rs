//! The skills that give files new names where they are.

use belay_disk::{Entry, split_extension};
use belay_executor::{Binding, Bound, Result};
use belay_intent::{Cause, DatePart, FieldKind, Key, Pattern, Piece, Refusal, Row, Schema, counted};
use serde::Deserialize;

use crate::edit::Replacement;
use crate::rows::{FileRows, files};
use crate::transport::place;

#[derive(Deserialize)]
pub struct To {
    to: String,
}

#[derive(Deserialize)]
pub struct Affix {
    text: String,
}

#[derive(Deserialize)]
pub struct Case {
    #[serde(default)]
    upper: bool,
}

#[derive(Clone, Copy)]
pub enum End {
    Start,
    Finish,
}

/// A pattern whose fields have been found.
struct Template(Vec<(Piece, Option<Key>)>);

pub fn by_pattern(To { to }: To, rows: FileRows, binding: &Binding) -> Result<Bound> {
    let template = Template::bind(&to, binding.input)?;
    let is_one_name = template.0.len() == 1;
    let ending = split_extension(&to).1;
    let gives_extension = to.ends_with("{ext}") || to.ends_with("{name}") || ending.contains(char::is_alphabetic);
    Ok(renaming(rows, move |file, row, (number, total)| {
        if is_one_name && total > 1 {
            let problem = format!(
                "{} cannot all be called “{to}”. Name one, or add a counter: “{to} {{n}}”.",
                counted(total, "file")
            );
            return Err(Cause::Ambiguous.because(problem));
        }
        Ok(template.fill(row, number).map(|name| if gives_extension { name } else { name + &parts(file).1 }))
    }))
}

pub fn affix(Affix { text }: Affix, end: End, rows: FileRows, binding: &Binding) -> Result<Bound> {
    let template = Template::bind(&text, binding.input)?;
    Ok(renaming(rows, move |file, row, (number, _)| {
        let (stem, extension) = parts(file);
        Ok(template.fill(row, number).map(|text| match end {
            End::Start => format!("{text}{stem}{extension}"),
            End::Finish => format!("{stem}{text}{extension}"),
        }))
    }))
}

/// The extension is touched only by a replacement that has a dot and more in it.
pub fn replace(replacement: Replacement, rows: FileRows) -> Result<Bound> {
    let Replacement { old, new } = replacement.checked()?;
    Ok(renaming(rows, move |file, _, _| {
        let (stem, extension) = parts(file);
        let reaches_extension = old.len() > 1 && old.contains('.');
        Ok(Some(if reaches_extension {
            (stem + &extension).replace(&old, &new)
        } else {
            stem.replace(&old, &new) + &extension
        }))
    }))
}

pub fn extension(To { to }: To, rows: FileRows) -> Bound {
    renaming(rows, move |file, _, _| Ok(Some(format!("{}.{}", parts(file).0, to.trim_start_matches('.')))))
}

pub fn case(Case { upper }: Case, rows: FileRows) -> Bound {
    renaming(rows, move |file, _, _| {
        let (stem, extension) = parts(file);
        Ok(Some(if upper { stem.to_uppercase() + &extension } else { (stem + &extension).to_lowercase() }))
    })
}

/// `new_name` also gets the row's number and the number of rows. `None` means that the row lacks a field it needs.
fn renaming(
    rows: FileRows,
    new_name: impl Fn(&Entry, &Row, (usize, usize)) -> Result<Option<String>, Refusal> + 'static,
) -> Bound {
    rows.step(move |input, rows, draft| {
        let mut placements = Vec::new();
        for (number, (row, file)) in (1..).zip(files(&input)) {
            let (spot, name) = (&file.entry.spot, new_name(&file.entry, row, (number, input.len()))?);
            let folder = spot.parent().unwrap_or_else(|| spot.clone());
            // A name that is not Unicode must not be respelt by a rule that leaves it as it is.
            let name =
                name.filter(|name| *name != file.entry.name()).map_or_else(|| spot.name().to_owned(), Into::into);
            placements.push((file, folder, name));
        }
        place(placements, rows, draft)
    })
}

fn parts(entry: &Entry) -> (String, String) {
    let name = entry.name();
    let (stem, extension) = if entry.is_folder() { (&*name, "") } else { split_extension(&name) };
    (stem.to_owned(), extension.to_owned())
}

impl Template {
    fn bind(pattern: &str, schema: &Schema) -> Result<Self, Refusal> {
        let bind = |piece: Piece| {
            let Piece::Field(name) = &piece else { return Ok((piece, None)) };
            let mut key = Key::bind(name, schema)?;
            if schema.fields[key.field].kind == FieldKind::Date {
                key.part.get_or_insert(DatePart::Day);
            }
            Ok((piece, Some(key)))
        };
        Pattern::parse(pattern)?.0.into_iter().map(bind).collect::<Result<_, _>>().map(Self)
    }

    fn fill(&self, row: &Row, number: usize) -> Option<String> {
        let fill = |(piece, key): &(Piece, Option<Key>)| match piece {
            Piece::Text(text) => Some(text.clone()),
            Piece::Counter { width } => Some(format!("{number:0width$}")),
            Piece::Field(_) => key.as_ref()?.of(row).to_cell(),
        };
        self.0.iter().map(fill).collect()
    }
}
