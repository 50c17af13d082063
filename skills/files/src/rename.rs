//! The skills that give files new names where they are.

use belay_disk::{Entry, kinds, split_extension};
use belay_executor::{Binding, Bound, Result};
use belay_message::{counted, message};
use belay_plan::{Cause, DatePart, FieldKind, Key, Pattern, Piece, Refusal, Row, Schema};

use crate::edit::Replacement;
use crate::groups::{Companion, groups};
use crate::rows::{FileRows, extension_of};
use crate::transport::relocate_groups;

#[derive(Clone, Copy)]
pub enum End {
    Start,
    Finish,
}

/// A pattern whose fields have been found.
struct Template(Vec<(Piece, Option<Key>)>);

pub fn by_pattern(to: String, rows: FileRows, binding: &Binding) -> Result<Bound> {
    let template = Template::bind(&to, binding.input)?;
    let is_one_name = template.0.len() == 1;
    let ends_with_own_extension = to.ends_with("{ext}") || to.ends_with("{name}");
    // A field that is the whole pattern holds names, which count as if they were typed.
    let is_one_field = template.0.len() == 3 && to.starts_with('{') && to.ends_with('}');
    Ok(renaming(rows, move |file, row, (number, total)| {
        if is_one_name && total > 1 {
            let problem = message!("files-one-name-for-many", files = counted(total, "file"), name = to);
            return Err(Cause::Ambiguous.because(problem));
        }
        let Some(name) = template.fill(row, number) else { return Ok(None) };
        let typed = if is_one_field { &name } else { &to };
        let ending = split_extension(typed).1.rsplit('.').next().unwrap_or_default().to_lowercase();
        let gives_extension = ends_with_own_extension || is_an_extension_for(&ending, file);
        Ok(Some(if gives_extension { name } else { name + &parts(file).1 }))
    }))
}

/// The end of "Invoice travel.com" is no extension, and for a PDF neither is the end of "Learning Node.js".
fn is_an_extension_for(ending: &str, file: &Entry) -> bool {
    let own = extension_of(file);
    let is_implausible = kinds::is_never_text(&own) && kinds::kind_of(ending) == "code";
    ending == own || kinds::is_known(ending) && !is_implausible
}

pub fn affix(text: &str, end: End, rows: FileRows, binding: &Binding) -> Result<Bound> {
    let template = Template::bind(text, binding.input)?;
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

pub fn extension(to: String, rows: FileRows) -> Bound {
    renaming(rows, move |file, _, _| Ok(Some(format!("{}.{}", parts(file).0, to.trim_start_matches('.')))))
}

pub fn case(upper: bool, rows: FileRows) -> Bound {
    renaming(rows, move |file, _, _| {
        let (stem, extension) = parts(file);
        Ok(Some(if upper { stem.to_uppercase() + &extension } else { (stem + &extension).to_lowercase() }))
    })
}

/// `new_name` also gets the file's number and the number of files, where files that belong together count as one.
/// `None` means that the row lacks a field it needs.
fn renaming(
    rows: FileRows,
    new_name: impl Fn(&Entry, &Row, (usize, usize)) -> Result<Option<String>, Refusal> + 'static,
) -> Bound {
    rows.step(move |input, rows, draft| {
        let mut placements = Vec::new();
        let groups = groups(&input, draft)?;
        let total = groups.len();
        for (number, group) in (1..).zip(groups) {
            let entry = &group.file.entry;
            let name = new_name(entry, group.row, (number, total))?;
            let folder = entry.location.parent().unwrap_or_else(|| entry.location.clone());
            // A name that is not Unicode must not be respelt by a rule that leaves it as it is.
            let name =
                name.filter(|name| *name != entry.name()).map_or_else(|| entry.location.name().to_owned(), Into::into);
            let new_extension = |companion: &Companion| {
                let name = new_name(&companion.entry, companion.chosen?.0, (number, total)).ok()??;
                Some(split_extension(&name).1.to_owned()).filter(|extension| !extension.is_empty())
            };
            let relocation = group.relocation(folder, name, new_extension);
            placements.push((group, relocation));
        }
        relocate_groups(placements, rows, draft)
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
