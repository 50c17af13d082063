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

use belay_disk::{FileEffect, Survey, Tree, kinds, split_extension};
use belay_executor::{Binding, Bound, Domain, Error, Result, Skills, World, domain};
use belay_intent::{Catalog, Cause, Name, NameKind, Package, Schema, Step};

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
        match step.skill.as_str() {
            "files.find" => find::files(step.arguments()?, rows, binding),
            "files.folders" => find::folders(step.arguments()?, rows, binding),
            "files.pick" => find::pick(step.arguments()?, rows, binding),
            "files.duplicates" => Ok(duplicates::bind(binding)),
            "files.move" => transport::relocate(step.arguments()?, rows, binding),
            "files.copy" => transport::copy(step.arguments()?, rows, binding),
            "files.organise" => transport::organise(step.arguments()?, rows, binding),
            "files.trash" => Ok(transport::trash()),
            "files.rename" => rename::by_pattern(step.arguments()?, rows, binding),
            "files.replace_in_name" => rename::replace(step.arguments()?, rows),
            "files.add_prefix" => rename::affix(step.arguments()?, rename::End::Start, rows, binding),
            "files.add_suffix" => rename::affix(step.arguments()?, rename::End::Finish, rows, binding),
            "files.set_extension" => Ok(rename::extension(step.arguments()?, rows)),
            "files.set_case" => Ok(rename::case(step.arguments()?, rows)),
            "files.new_folder" => edit::new_folder(step.arguments()?, binding),
            "files.write" => edit::write(step.arguments()?, rows, binding),
            "files.replace_text" => edit::replace_text(step.arguments()?, rows),
            "files.zip" => archive::zip(step.arguments()?, rows, binding),
            "files.unzip" => archive::unzip(step.arguments()?, rows, binding),
            other => Err(Cause::NoSuchSkill.because(format!("There is no skill {other}.")).into()),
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
