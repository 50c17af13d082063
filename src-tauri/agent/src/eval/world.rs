//! The made-up worlds in `models/eval`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path};
use std::time::{Duration, SystemTime};

use belay_intent::Cause;
use serde::Deserialize;

use crate::error::at;
use crate::{Agent, Naming, Result};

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
    days_old: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub request: String,
    /// The steps, as JSON, of each plan that would be right.
    pub right: Vec<String>,
}

impl World {
    /// Each name is that of a built-in world or the path of a file. With none, all the built-in ones.
    pub fn named(names: &[String]) -> Result<Vec<(String, Self)>> {
        let read = |name: &str| {
            let built_in = WORLDS.iter().find(|(own, _)| *own == name).map(|(_, text)| Ok((*text).to_owned()));
            let text = built_in.unwrap_or_else(|| fs::read_to_string(name)).map_err(at(Path::new(name)))?;
            let world = toml::from_str(&text)
                .map_err(|problem| Cause::Malformed.because(format!("{name} is not a world: {problem}")))?;
            Ok((name.to_owned(), world))
        };
        match names {
            [] => WORLDS.iter().map(|(name, _)| read(name)).collect(),
            _ => names.iter().map(|name| read(name)).collect(),
        }
    }

    pub fn build(&self, root: &Path, agent: &Agent) -> Result<()> {
        let mut paths = self.files.iter().map(|file| &file.path).chain(self.databases.keys());
        if let Some(path) =
            paths.find(|path| Path::new(path).components().any(|part| !matches!(part, Component::Normal(_))))
        {
            return Err(Cause::Denied
                .because(format!("{path} would lie outside its world. Use a plain relative path."))
                .into());
        }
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
        file.set_modified(SystemTime::now() - Duration::from_hours(24 * u64::from(self.days_old)))
    }
}
