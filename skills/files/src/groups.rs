//! The rows that a step takes, gathered with the files that belong to them.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::rc::Rc;

use belay_disk::{Draft, Entry, FileItem, Follower, Location, Relocation, Tree, split_extension};
use belay_executor::Result;
use belay_message::message;
use belay_plan::Row;

use crate::databases::sqlite_can_read;
use crate::families::{Families, Family, Member, Tie};
use crate::rows::files;

/// A file that the plan chose, and the files that go where it goes.
pub struct Group<'a> {
    pub row: &'a Row,
    pub file: &'a FileItem,
    pub companions: Vec<Companion<'a>>,
    /// The length of the stem that the names share.
    stem_bytes: usize,
}

pub struct Companion<'a> {
    pub entry: Entry,
    pub member: Member,
    /// Its own row, if the plan chose it too.
    pub chosen: Option<(&'a Row, &'a FileItem)>,
}

/// Downloads under way are left out, and so is a database's log without its database.
pub fn groups<'a>(rows: &'a [Row], draft: &mut Draft) -> Result<Vec<Group<'a>>> {
    let mut families = Families::default();
    let mut taken = Vec::new();
    let mut chosen: HashMap<*const Family, HashMap<String, _>> = HashMap::new();
    for (row, file) in files(rows) {
        if families.is_downloading(&file.entry, draft)? {
            draft.remark(message!("files-still-downloading", path = file.entry.location));
            continue;
        }
        let family = families.of(&file.entry, draft)?;
        if let Some(family) = &family {
            chosen.entry(Rc::as_ptr(family)).or_default().insert(file.entry.name().into_owned(), (row, file));
        }
        taken.push((row, file, family));
    }

    let mut groups = Vec::new();
    let mut gathered = HashSet::new();
    for (row, file, family) in taken {
        let alone = Group { row, file, companions: Vec::new(), stem_bytes: 0 };
        let Some(family) = family else {
            groups.push(alone);
            continue;
        };
        let chosen = &chosen[&Rc::as_ptr(&family)];
        let mut mains = family.members.iter().filter(|member| member.tie == Tie::Main);
        match mains.find_map(|member| chosen.get(&member.name)) {
            Some(_) if !gathered.insert(Rc::as_ptr(&family)) => {}
            Some(&(row, file)) => {
                let mut companions = Vec::new();
                for member in family.members.iter().filter(|member| member.name != file.entry.name()) {
                    let chosen = chosen.get(&member.name).copied();
                    let entry = match chosen {
                        Some((_, own)) => Some(own.entry.clone()),
                        None => draft.tree.beside(&file.entry, &member.name)?,
                    };
                    companions.extend(entry.map(|entry| Companion { entry, member: member.clone(), chosen }));
                }
                groups.push(Group { row, file, companions, stem_bytes: family.stem.len() });
            }
            None if family.members.iter().any(|member| member.is_a_log() && member.name == file.entry.name()) => {
                draft.remark(message!("files-part-of-database", path = file.entry.location));
            }
            None => groups.push(alone),
        }
    }
    Ok(groups)
}

impl<'a> Group<'a> {
    /// Such a one is copied through SQLite, without its companions.
    pub fn is_a_database_in_use(&self, tree: &Tree) -> bool {
        self.companions.iter().any(|companion| companion.member.is_a_log()) && sqlite_can_read(&self.file.entry, tree)
    }

    /// Leaves out the main files that the plan did not choose, with what is attached to them, and returns those files.
    pub fn drop_unchosen_partners(&mut self) -> Vec<Entry> {
        let mut dropped = Vec::new();
        let mut partners = Vec::new();
        self.companions.retain(|Companion { entry, member, chosen }| {
            let is_a_partner = member.tie == Tie::Main;
            let follows_a_dropped_one = member.owner().is_some_and(|owner| dropped.iter().any(|name| name == owner));
            let stays = chosen.is_some() || !is_a_partner && !follows_a_dropped_one;
            if !stays {
                dropped.push(member.name.clone());
                partners.extend(is_a_partner.then(|| entry.clone()));
            }
            stays
        });
        partners
    }

    /// The leading file, and then each companion if the plan chose it.
    pub fn chosen(&self) -> impl Iterator<Item = Option<&'a FileItem>> {
        let companions = self.companions.iter().map(|companion| companion.chosen.map(|(_, file)| file));
        std::iter::once(Some(self.file)).chain(companions)
    }

    /// Takes all of them to `folder` under their own names.
    pub fn towards(&self, folder: Location) -> Relocation {
        self.relocation(folder, self.file.entry.location.name().to_owned(), |_| None)
    }

    /// The leading file gets `name`. `new_extension` may give a companion another extension than it has.
    pub fn relocation(
        &self,
        folder: Location,
        name: OsString,
        new_extension: impl Fn(&Companion) -> Option<String>,
    ) -> Relocation {
        let mut relocation = Relocation {
            entry: self.file.entry.clone(),
            folder,
            name,
            followers: Vec::new(),
            item: self.file.key.clone(),
        };
        for companion in &self.companions {
            let follower = match companion.member.owner() {
                Some(owner) => attached_follower(companion, owner, &relocation),
                None => self.stem_follower(companion, new_extension(companion), &relocation),
            };
            relocation.followers.push(follower);
        }
        relocation
    }

    /// It keeps its own extension if `extension` would give it the name of another in the group.
    fn stem_follower(&self, companion: &Companion, extension: Option<String>, so_far: &Relocation) -> Follower {
        let ending_of =
            |companion: &Companion| companion.member.name.get(self.stem_bytes..).unwrap_or_default().to_owned();
        let others = self.companions.iter().filter(|other| other.member.name != companion.member.name);
        let mut taken: Vec<_> = others.map(ending_of).collect();
        taken.extend(so_far.followers.iter().map(|follower| follower.ending.clone()));
        taken.push(leading_extension(so_far));

        let ending = ending_of(companion);
        let before_extension = ending.rsplit_once('.').map_or("", |(start, _)| start);
        let wanted = extension.map(|extension| [before_extension, &extension].concat());
        let wanted = wanted.filter(|wanted| !taken.iter().any(|other| other.eq_ignore_ascii_case(wanted)));
        Follower { entry: companion.entry.clone(), prefix: String::new(), ending: wanted.unwrap_or(ending) }
    }
}

/// Its new name holds the whole new name of `owner`.
fn attached_follower(companion: &Companion, owner: &str, so_far: &Relocation) -> Follower {
    let name = &companion.member.name;
    let before = name.strip_suffix(owner).unwrap_or_default();
    let after = name.strip_prefix(owner).filter(|_| before.is_empty()).unwrap_or_default();
    let (prefix, ending) = match so_far.followers.iter().find(|follower| follower.entry.name() == owner) {
        Some(owner) => ([before, &owner.prefix].concat(), [&owner.ending, after].concat()),
        None => (before.to_owned(), leading_extension(so_far) + after),
    };
    Follower { entry: companion.entry.clone(), prefix, ending }
}

fn leading_extension(relocation: &Relocation) -> String {
    split_extension(&relocation.name.to_string_lossy()).1.to_owned()
}
