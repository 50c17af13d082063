//! The skills that turn folders into rows.

use std::collections::BTreeSet;

use belay_disk::bundles::marks_a_repository;
use belay_disk::{
    Contents, Draft, Effort, Entry, FileItem, Kind, Listed, Location, Tree, Visit, Walk, is_hidden, unreadable,
};
use belay_executor::{Binding, Bound, Previewing, Result, Stage, World};
use belay_message::message;
use belay_plan::{Aggregate, Cause, Condition, Filter, Op, Paths, Row};
use belay_query::RowFilter;
use foldhash::HashSet;

use crate::families::Families;
use crate::rows::FileRows;
use crate::sieve::{Candidates, Sieve, as_people_count};

#[derive(Default)]
pub struct FileSearch {
    pub r#in: Option<Paths>,
    pub r#where: Vec<Condition>,
    pub subfolders: Option<bool>,
    pub hidden: bool,
}

/// Which folders and names a search takes.
#[derive(Default)]
struct Scope {
    takes_hidden: bool,
    enters_bundles: bool,
    visited: HashSet<Location>,
    passed_over: PassedOver,
}

/// What a search passed over, to be told to the person.
#[derive(Default)]
struct PassedOver {
    hidden: usize,
    repositories: usize,
    bundles: Vec<Location>,
    /// A total of sizes does not pass these over, as other searches do.
    bundles_counted: Vec<Location>,
    unreadable: Vec<Location>,
}

/// How much a file or folder holds, at any depth.
struct Extent {
    things: usize,
    size: u64,
    unreadable: BTreeSet<Location>,
}

pub fn files(mut search: FileSearch, rows: FileRows, binding: &Binding) -> Result<Bound> {
    if let Some(Paths::One(folder)) = &search.r#in
        && search.r#where.contains(&Condition::new("folder", Op::Is, folder.as_str()))
    {
        search.subfolders = Some(false);
    }
    let filter = Filter::bind(&search.r#where, &rows.schema, binding.world.now.datetime())?;
    let sieve = Sieve::new(filter, &rows)?;
    search.check(binding)?;
    Ok(rows.step(move |_, rows, draft| {
        let found = search.run(&sieve, rows, draft)?;
        sieve.keep_by_content(found, draft)
    }))
}

/// Files that belong together are unticked together.
fn share_key(item: &mut FileItem, families: &mut Families, draft: &mut Draft) -> Result<()> {
    if let Some(family) = families.of(&item.entry, draft)?
        && let Some((folder, first)) = item.entry.location.parent().zip(family.members.first())
    {
        item.key = format!("{folder}/{}", first.name);
    }
    Ok(())
}

pub fn folders(search: FileSearch, mut rows: FileRows, binding: &Binding) -> Result<Bound> {
    rows.schema = rows.schema.carried();
    rows.schema.noun = "folder".into();
    let filter = Filter::bind(&search.r#where, &rows.schema, binding.world.now.datetime())?;
    let row_filter = RowFilter::new(&filter, &rows.schema)?;
    search.check(binding)?;
    let after_a_change = binding.after_a_change;
    Ok(rows.step(move |_, rows, draft| {
        let mut entries = Vec::new();
        for start in search.starts(&mut draft.tree)? {
            for listed in subfolders(&start, &mut draft.tree)? {
                entries.extend(draft.tree.look_at(&listed)?);
            }
        }
        let Previewing { world, watch, .. } = *draft.previewing;
        let carry_on = |done| watch.advance(Stage::Looking, done, Some(entries.len()));
        let extents = if after_a_change || !draft.previewing.is_for_show() {
            let in_the_draft = |(done, entry)| carry_on(done).and_then(|()| Extent::of(entry, &mut draft.tree));
            entries.iter().enumerate().map(in_the_draft).collect::<Result<Vec<_>>>()?
        } else {
            // No other step bears on what is inside, so each folder is walked by itself and then forgotten.
            let on_disk = |entry| Extent::of(entry, &mut Tree::new(world));
            Effort::Long.map_while(entries.iter(), carry_on, on_disk)?.into_iter().collect::<Result<_>>()?
        };
        let mut found = Vec::new();
        for (entry, extent) in entries.into_iter().zip(extents) {
            let row = extent.row(entry, rows, draft);
            found.extend(row_filter.holds(&row)?.then_some(row));
        }
        Ok(found)
    }))
}

/// The names of the folders directly inside one. Nothing is measured, so it is quick.
pub fn folders_in(path: &str, world: &World) -> Result<Vec<String>> {
    let mut tree = Tree::new(world);
    let folder = tree.existing(path)?;
    Ok(subfolders(&folder, &mut tree)?.iter().map(|entry| entry.name().into_owned()).collect())
}

fn subfolders(folder: &Entry, tree: &mut Tree) -> Result<Vec<Listed>> {
    let mut listing = tree.names(&folder.location)?;
    listing.retain(|listed| listed.is_folder() && !is_hidden(&listed.name()));
    listing.sort_by_cached_key(|listed| as_people_count(&listed.location));
    Ok(listing)
}

pub fn pick(path: String, rows: FileRows, binding: &Binding) -> Result<Bound> {
    if !binding.after_a_change {
        Tree::new(binding.world).existing(&path)?;
    }
    Ok(rows.step(move |_, rows, draft| {
        let entry = draft.tree.existing(&path)?;
        Ok(vec![Extent::of(&entry, &mut draft.tree)?.row(entry, rows, draft)])
    }))
}

impl Extent {
    fn of(entry: &Entry, tree: &mut Tree) -> Result<Self> {
        let Contents { entries, unreadable, .. } = tree.contents(entry)?;
        // A folder that cannot be read is not known to be empty.
        let things = entries.len() - 1 + unreadable.len();
        Ok(Self { things, size: entries.iter().map(|entry| entry.state.size).sum(), unreadable })
    }

    fn row(self, entry: Entry, rows: &FileRows, draft: &mut Draft) -> Row {
        self.unreadable.iter().for_each(|folder| draft.remark(message!("files-folder-not-counted", folder)));
        rows.measured_row(FileItem::alone(entry), Some((self.things, self.size)), &draft.tree)
    }
}

impl FileSearch {
    fn check(&self, binding: &Binding) -> Result<()> {
        if binding.after_a_change { Ok(()) } else { self.starts(&mut Tree::new(binding.world)).map(drop) }
    }

    fn starts(&self, tree: &mut Tree) -> Result<Vec<Entry>> {
        let paths = match &self.r#in {
            Some(Paths::One(path)) => vec![path.clone()],
            Some(Paths::Many(paths)) => paths.clone(),
            None => tree.places().iter().map(ToString::to_string).collect(),
        };
        if paths.is_empty() {
            return Err(Cause::UnknownName.because(message!("files-no-folder-added")).into());
        }
        let starts = paths.iter().map(|path| tree.existing(path)).collect::<Result<Vec<_>>>()?;
        match starts.iter().find(|start| !start.is_folder()) {
            Some(file) => {
                Err(Cause::Impossible.because(message!("files-search-not-a-folder", path = file.location)).into())
            }
            None => Ok(starts),
        }
    }

    /// The files that pass all but the conditions on content.
    fn run(&self, sieve: &Sieve, rows: &FileRows, draft: &mut Draft) -> Result<Vec<Row>> {
        // A total of sizes includes what is in bundles, since it only reads them.
        let is_a_total = |shape: &belay_plan::Select| shape.summarises() && shape.measures(Aggregate::Sum);
        let mut scope = Scope {
            takes_hidden: self.hidden || self.r#where.iter().any(names_something_hidden),
            enters_bundles: draft.previewing.following().iter().any(is_a_total),
            ..Scope::default()
        };
        let mut families = Families::default();
        let mut found = Vec::new();
        let mut seen = 0;
        for start in self.starts(&mut draft.tree)? {
            let mut walk = Walk::new(&start.location);
            let mut is_finished = false;
            while !is_finished {
                let mut candidates = Candidates::default();
                while !candidates.are_enough() {
                    draft.previewing.watch.advance(Stage::Looking, seen, None)?;
                    draft.previewing.world.limits.admit_rows(seen)?;
                    let Some(visit) = walk.visit_next(&mut draft.tree)? else {
                        is_finished = true;
                        break;
                    };
                    let mut listing = scope.names_in(visit)?;
                    self.enter_subfolders(&mut listing, &mut walk, draft);
                    seen += listing.len();
                    sieve.add(listing, &mut candidates, rows)?;
                }
                let mut items = Vec::new();
                for file in sieve.look_at(candidates, rows, draft)? {
                    let mut item = self.item(file, &start.location);
                    if !draft.previewing.is_for_show() {
                        share_key(&mut item, &mut families, draft)?;
                    }
                    items.push(item);
                }
                found.extend(sieve.rows(items, rows, draft)?);
            }
        }
        scope.passed_over.tell(draft);
        Ok(found)
    }

    /// Takes the folders out of `listing`.
    fn enter_subfolders(&self, listing: &mut Vec<Listed>, walk: &mut Walk, draft: &mut Draft) {
        let mut folders: Vec<_> = listing.extract_if(.., |listed| listed.is_folder()).collect();
        if self.subfolders.is_none() && !folders.is_empty() {
            draft.previewing.assume(message!("files-subfolders-included"));
        }
        if self.subfolders != Some(false) {
            folders.sort_by_cached_key(|folder| as_people_count(&folder.location));
            folders.iter().for_each(|folder| walk.enter(&folder.location));
        }
    }

    fn item(&self, file: Entry, base: &Location) -> FileItem {
        FileItem {
            base: base.clone(),
            is_incidental: self.subfolders.is_none() && !file.location.is_directly_in(base),
            keeps_layout: self.r#where.is_empty(),
            ..FileItem::alone(file)
        }
    }
}

impl Scope {
    /// What the search takes of a folder: nothing, if it passes the folder over.
    fn names_in(&mut self, visit: Visit) -> Result<Vec<Listed>> {
        let passed_over = &mut self.passed_over;
        if visit.depth > 0 && visit.is_a_repository() {
            passed_over.repositories += 1;
            return Ok(Vec::new());
        }
        if visit.depth > 0 && visit.is_a_bundle() {
            if !self.enters_bundles {
                passed_over.bundles.push(visit.folder);
                return Ok(Vec::new());
            }
            let counted = &mut passed_over.bundles_counted;
            if !counted.last().is_some_and(|outer| visit.folder.is_within(outer)) {
                counted.push(visit.folder.clone());
            }
        }
        let mut listing = match visit.listing {
            Ok(_) if !self.visited.insert(visit.folder.clone()) => return Ok(Vec::new()),
            Ok(listing) => listing,
            Err(error) if visit.depth == 0 => return Err(error),
            Err(_) => {
                passed_over.unreadable.push(visit.folder);
                return Ok(Vec::new());
            }
        };
        let listed = listing.len();
        listing.retain(|listed| {
            let name = listed.name();
            !marks_a_repository(&name) && (self.takes_hidden || !is_hidden(&name))
        });
        passed_over.hidden += listed - listing.len();
        listing.retain(|listed| listed.kind != Kind::Special);
        Ok(listing)
    }
}

fn names_something_hidden(condition: &Condition) -> bool {
    matches!(condition, Condition::Value { field, op: Op::Is | Op::StartsWith, value }
        if field == "name" && value.as_str().is_some_and(is_hidden))
}

impl PassedOver {
    fn tell(&self, draft: &mut Draft) {
        self.unreadable.iter().for_each(|location| draft.remark(unreadable(location)));
        for bundle in &self.bundles {
            draft.remark(message!("files-bundle-not-searched", bundle));
        }
        for bundle in &self.bundles_counted {
            draft.remark(message!("files-bundle-counted", bundle));
        }
        if self.hidden > 0 {
            draft.previewing.assume(message!("files-hidden-left-out", count = self.hidden));
        }
        if self.repositories > 0 {
            draft.previewing.assume(message!("files-repositories-left-out", count = self.repositories));
        }
    }
}
