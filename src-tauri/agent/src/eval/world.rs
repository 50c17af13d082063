//! The made-up worlds in `models/eval`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use belay_intent::Cause;
use serde::Deserialize;

use crate::error::at;
use crate::{Agent, Error, Naming, Result};

macro_rules! worlds {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../../models/eval/", $name, ".toml")))),*] };
}

const WORLDS: [(&str, &str); 6] = worlds!("campus", "clinic", "depot", "studio", "household", "lettings");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct World {
    pub set_aside: bool,
    files: Vec<MadeUpFile>,
    /// The SQLite script that makes each.
    databases: BTreeMap<String, String>,
    #[serde(rename = "case")]
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MadeUpFile {
    /// Each top folder is added as a place. A path that ends in a slash is a folder.
    path: String,
    text: Option<String>,
    size: Option<u64>,
    #[serde(default)]
    days_old: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub request: String,
    /// The steps, as JSON, of each plan that would be right.
    pub right: Vec<String>,
}

impl World {
    /// All of them, if `names` is empty.
    pub fn named(names: &[String]) -> Result<Vec<(&'static str, Self)>> {
        let known = WORLDS.map(|(name, _)| name);
        if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
            return Err(Cause::UnknownName
                .because(format!("No world is called {name}. Choose from {}.", known.join(", ")))
                .into());
        }
        let wanted = WORLDS.into_iter().filter(|(name, _)| names.is_empty() || names.iter().any(|it| it == name));
        wanted.map(|(name, text)| Ok((name, toml::from_str(text).map_err(Error::Vocabulary)?))).collect()
    }

    pub fn build(&self, root: &Path, agent: &Agent) -> Result<()> {
        let folders = root.join("files");
        self.files.iter().try_for_each(|file| file.write(&folders)).map_err(at(&folders))?;
        for top in self.files.iter().filter_map(|file| file.path.split('/').next()).collect::<BTreeSet<_>>() {
            agent.add_folder(&folders.join(top), Naming::default())?;
        }
        self.databases
            .iter()
            .try_for_each(|(name, script)| agent.add_scripted_database(&root.join(format!("{name}.sqlite")), script))
    }
}

impl MadeUpFile {
    fn write(&self, root: &Path) -> io::Result<()> {
        let (folder, name) = self.path.rsplit_once('/').unwrap_or_default();
        fs::create_dir_all(root.join(folder))?;
        if name.is_empty() {
            return Ok(());
        }
        let mut file = File::create_new(root.join(&self.path))?;
        let filler = || blake3::hash(self.path.as_bytes()).to_string();
        file.write_all(self.text.clone().unwrap_or_else(filler).as_bytes())?;
        self.size.filter(|_| self.text.is_none()).map_or(Ok(()), |size| file.set_len(size))?;
        file.set_modified(SystemTime::now() - Duration::from_hours(24 * self.days_old))
    }
}
