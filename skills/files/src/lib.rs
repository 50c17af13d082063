//! Skills that find and change files.

mod archive;
mod archive_names;
mod databases;
mod duplicates;
mod edit;
mod families;
mod find;
mod groups;
mod recorded;
mod rename;
mod rows;
mod transport;

use std::collections::BTreeSet;

use belay_disk::{FileEffect, Survey, Tree, is_hidden, kinds, split_extension};
use belay_executor::{Binding, Bound, Domain, Error, Result, Skills, World, domain};
use belay_intent::{Catalog, Compare, Match, Name, NameKind, Outline, Package, ParamKind, Schema, Step};

use edit::Replacement;
use find::Search;

belay_intent::calls!();

/// More than this of one request's names would only slow the planner down.
const NAMES_OFFERED: usize = 60;

pub struct FileSkills {
    package: Package,
    schema: Schema,
}

impl FileSkills {
    pub fn new() -> Result<Self> {
        let words = [include_str!("../words/en.toml"), include_str!("../words/zh.toml")];
        let mut package = Package::parse(include_str!("../manifest.toml"), &words)
            .map_err(|cause| Error::fault("load the file skills", cause))?;
        let fields = package.rows.entry("file".into()).or_default();
        fields.iter_mut().filter(|field| field.name == "ext").for_each(|field| field.values = kinds::extensions());
        Ok(Self { schema: Schema { fields: fields.clone(), noun: "file".into(), source: None }, package })
    }
}

impl Skills for FileSkills {
    fn package(&self) -> Package {
        self.package.clone()
    }

    fn domains(&self) -> Vec<Domain> {
        vec![domain::<FileEffect>()]
    }

    fn bind(&self, step: &Step, binding: &Binding) -> Result<Bound> {
        let rows = rows::FileRows::new(&self.schema, binding);
        match step.call()? {
            Call::Find { r#in, r#where, subfolders, hidden } => {
                find::files(Search { r#in, r#where, subfolders, hidden: hidden == Some(true) }, rows, binding)
            }
            Call::Folders { r#in, r#where } => {
                find::folders(Search { r#in, r#where, ..Search::default() }, rows, binding)
            }
            Call::Pick { path } => find::pick(path, rows, binding),
            Call::Duplicates {} => Ok(duplicates::bind(binding)),
            Call::Move { to } => transport::relocate(to, rows, binding),
            Call::Copy { to } => transport::copy(to, rows, binding),
            Call::Organise { by, to } => transport::organise(by, to, rows, binding),
            Call::Trash {} => Ok(transport::trash()),
            Call::Rename { to } => rename::by_pattern(to, rows, binding),
            Call::ReplaceInName { old, new } => {
                rename::replace(Replacement { old, new: new.unwrap_or_default() }, rows)
            }
            Call::AddPrefix { text } => rename::affix(&text, rename::End::Start, rows, binding),
            Call::AddSuffix { text } => rename::affix(&text, rename::End::Finish, rows, binding),
            Call::SetExtension { to } => Ok(rename::extension(to, rows)),
            Call::SetCase { upper } => Ok(rename::case(upper, rows)),
            Call::NewFolder { path } => edit::new_folder(path, binding),
            Call::Write { name, r#in, text } => edit::write(r#in, name, text.unwrap_or_default(), rows, binding),
            Call::ReplaceText { old, new } => edit::replace_text(Replacement { old, new }, rows),
            Call::Zip { name, r#in } => archive::zip(name, r#in, rows, binding),
            Call::Unzip { to } => archive::unzip(to, rows, binding),
        }
    }

    fn outline(&self, outline: &mut Outline, compare: Compare, world: &World) {
        let tree = Tree::new(world);
        let overlap = |name: &str| compare(split_extension(name).0);
        let found = tree.survey(|name, is_folder| !is_hidden(name) && (is_folder || overlap(name).is_some())).found;
        for (spot, is_folder) in tree.places().into_iter().map(|place| (place, true)).chain(found) {
            if is_folder {
                outline.names.push((ParamKind::Folders, spot.to_string()));
            } else if let Some(overlap) = overlap(&spot.name().to_string_lossy()) {
                outline.matches.push(Match::new("files", "path", &spot.to_string(), overlap));
            }
        }
    }

    fn lookup(&self, is_mentioned: &dyn Fn(&str) -> bool, world: &World) -> Catalog {
        let tree = Tree::new(world);
        let Survey { mut found, listings } =
            tree.survey(|name, is_folder| is_mentioned(name) || !is_folder && is_mentioned(split_extension(name).0));
        let words: BTreeSet<_> = listings.iter().flat_map(|it| &it.words).filter(|word| is_mentioned(word)).collect();
        let words =
            words.into_iter().map(|word| Name { path: String::new(), label: word.clone(), kind: NameKind::Word });
        // A whole name says more than a name without its extension.
        found.sort_by_cached_key(|(spot, _)| !is_mentioned(&spot.name().to_string_lossy()));
        let all = tree.places().into_iter().map(|place| (place, true)).chain(found.into_iter().take(NAMES_OFFERED));
        all.map(|(spot, is_folder)| {
            let name = spot.name().to_string_lossy();
            let label = if is_folder || is_mentioned(&name) { &name } else { split_extension(&name).0 }.to_owned();
            Name { path: spot.to_string(), label, kind: if is_folder { NameKind::Folder } else { NameKind::File } }
        })
        .chain(words)
        .collect()
    }
}
