//! The skills that take files somewhere else: move, copy, organise and trash.

use std::collections::HashMap;
use std::ffi::OsString;

use belay_disk::{Draft, FileItem, Relocation, Spot, Tree};
use belay_executor::{Binding, Bound, Result};
use belay_intent::{Cause, DatePart, FieldKind, Key, Row, Schema, Table, counted};
use serde::Deserialize;

use crate::databases::{back_up, followers, side_files};
use crate::rows::{FileRows, files};

#[derive(Deserialize)]
pub struct Towards {
    to: String,
}

#[derive(Deserialize)]
pub struct Organise {
    by: String,
    to: Option<String>,
}

/// A file, and the folder and name that it is to have.
pub type Placement<'a> = (&'a FileItem, Spot, OsString);

pub fn relocate(Towards { to }: Towards, rows: FileRows, binding: &Binding) -> Result<Bound> {
    Tree::new(binding.world).resolve_for_writing(&to)?;
    Ok(rows.step(move |input, rows, draft| {
        let to = draft.tree.resolve(&to)?;
        place(placements(&input, &to, false, draft)?, rows, draft)
    }))
}

pub fn copy(Towards { to }: Towards, rows: FileRows, binding: &Binding) -> Result<Bound> {
    Tree::new(binding.world).resolve_for_writing(&to)?;
    Ok(rows.step(move |input, rows, draft| {
        let (to, mut copies) = (draft.tree.resolve(&to)?, Vec::new());
        for (file, folder, name) in without_followers(placements(&input, &to, true, draft)?, draft)? {
            let copy = match back_up(file, &folder, &name, draft)? {
                None => draft.copy(&file.entry, &folder, &name, &file.key)?,
                whole => whole,
            };
            copies.extend(copy.and_then(|copy| rows.changed(file, copy, draft)));
        }
        Ok(copies)
    }))
}

pub fn organise(Organise { by, to }: Organise, rows: FileRows, binding: &Binding) -> Result<Bound> {
    let mut key = Key::bind(&by, binding.input)?;
    if binding.input.fields[key.field].kind == FieldKind::Date {
        key.part.get_or_insert(DatePart::Day);
    }
    to.as_ref().map(|to| Tree::new(binding.world).resolve_for_writing(to)).transpose()?;
    Ok(rows.step(move |input, rows, draft| {
        let to = to.map(|to| draft.tree.resolve(&to)).transpose()?;
        let (mut placements, mut subfolders, mut nested, mut valueless) = (Vec::new(), Subfolders::default(), 0, 0);
        for (row, file) in files(&input) {
            let (within, value) = (to.as_ref().unwrap_or(&file.base), key.of(row));
            if file.is_incidental && within.is_within(&file.base) {
                nested += 1;
            } else if value.is_empty() {
                valueless += 1;
            } else {
                let folder = subfolders.named(within, value.to_string().into(), &mut draft.tree)?;
                placements.push((file, folder, file.entry.spot.name().to_owned()));
            }
        }
        for (count, why) in [(nested, "already in subfolders".to_owned()), (valueless, format!("with no {by}"))] {
            if count > 0 {
                draft.previewing.assume(format!("{} {why} left alone", counted(count, "file")));
            }
        }
        place(placements, rows, draft)
    }))
}

pub fn trash() -> Bound {
    Bound::new(Schema::default(), |table, previewing| {
        Draft::during(previewing, |draft| {
            let followers = followers(files(&table.rows).map(|(_, file)| file), draft)?;
            for (_, file) in files(&table.rows).filter(|(_, file)| !followers.contains(&file.entry.spot)) {
                side_files(&file.entry, draft)?.iter().try_for_each(|(side, _)| draft.trash(side, None, &file.key))?;
                file.twin.as_ref().map(|twin| draft.rely_on(twin, Some(&file.key))).transpose()?;
                let note = file.twin.as_ref().map(|twin| format!("Same as {}, which is kept", twin.spot));
                draft.trash(&file.entry, note, &file.key)?;
            }
            Ok(Table::default())
        })
    })
}

/// Moves and renames the files as one mapping, and returns them as they then are.
pub fn place(placements: Vec<Placement>, rows: &FileRows, draft: &mut Draft) -> Result<Vec<Row>> {
    let (files, relocations): (Vec<_>, Vec<_>) = without_followers(placements, draft)?
        .into_iter()
        .map(|(file, folder, name)| {
            (file, Relocation { entry: file.entry.clone(), folder, name, item: file.key.clone() })
        })
        .unzip();
    let sides: Vec<_> = files.iter().map(|file| side_files(&file.entry, draft)).collect::<Result<_>>()?;
    let (ends, mut following) = (draft.relocate(&relocations)?, Vec::new());
    for ((file, end), sides) in files.iter().zip(&ends).zip(sides) {
        following.extend(sides.into_iter().filter_map(|(entry, suffix)| {
            let name = [end.spot.name(), suffix.as_ref()].join(std::ffi::OsStr::new(""));
            Some(Relocation { entry, folder: end.spot.parent()?, name, item: file.key.clone() })
        }));
    }
    draft.relocate(&following)?;
    Ok(files.into_iter().zip(ends).filter_map(|(file, entry)| rows.changed(file, entry, draft)).collect())
}

fn without_followers<'a>(mut placements: Vec<Placement<'a>>, draft: &mut Draft) -> Result<Vec<Placement<'a>>> {
    let followers = followers(placements.iter().map(|(file, ..)| *file), draft)?;
    placements.retain(|(file, ..)| !followers.contains(&file.entry.spot));
    Ok(placements)
}

/// Files that were picked out go straight into `to`. A whole folder's contents keep their layout.
fn placements<'a>(input: &'a [Row], to: &Spot, is_copy: bool, draft: &mut Draft) -> Result<Vec<Placement<'a>>> {
    let (mut placements, mut subfolders) = (Vec::new(), Subfolders::default());
    for (_, file) in files(input) {
        let spot = &file.entry.spot;
        if to == spot && input.len() == 1 {
            return Err(Cause::Impossible
                .because(format!("{spot} cannot go inside itself. Choose another folder."))
                .into());
        }
        let is_there_already = spot.is_within(to) && !file.base.is_within(to);
        if is_there_already {
            continue;
        }
        let keeps_layout = file.keeps_layout && (is_copy || *to != file.base);
        let between = spot.parent().filter(|_| keeps_layout);
        let mut between = between.iter().flat_map(Spot::names).skip(file.base.names().count());
        let folder =
            between.try_fold(to.clone(), |at, name| subfolders.named(&at, name.to_owned(), &mut draft.tree))?;
        placements.push((file, folder, spot.name().to_owned()));
    }
    Ok(placements)
}

/// Remembers which subfolder each name means, since finding out lists the folder.
#[derive(Default)]
pub struct Subfolders(HashMap<(Spot, OsString), Spot>);

impl Subfolders {
    pub fn named(&mut self, folder: &Spot, name: OsString, tree: &mut Tree) -> Result<Spot> {
        let key = (folder.clone(), name);
        if let Some(known) = self.0.get(&key) {
            return Ok(known.clone());
        }
        let spot = tree.resolve_name(folder, &key.1)?;
        Ok(self.0.entry(key).or_insert(spot).clone())
    }
}
