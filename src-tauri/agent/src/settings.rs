//! `settings.toml`: what the person has added and chosen. It never holds a secret.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::at;
use crate::home::write_whole;
use crate::{Agent, Error, Place, Result};

const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Settings {
    format: u32,
    /// A catalog id or the path of a GGUF file.
    pub model: Option<String>,
    #[serde(default, rename = "place")]
    pub places: Vec<Place>,
}

impl Agent {
    pub(crate) fn settings(&self) -> Result<Settings> {
        let path = self.settings_path();
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => format!("format = {FORMAT}"),
            outcome => outcome.map_err(at(&path))?,
        };
        match toml::from_str::<Settings>(&text) {
            Ok(settings) if settings.format == FORMAT => Ok(settings),
            Ok(settings) => {
                Err(Error::Settings { path, problem: format!("format {} needs a newer Belay", settings.format) })
            }
            Err(error) => Err(Error::Settings { path, problem: error.to_string() }),
        }
    }

    pub(crate) fn change_settings<T>(&self, change: impl FnOnce(&mut Settings) -> Result<T>) -> Result<T> {
        let (path, lock) = (self.settings_path(), self.home.folder.join("settings.lock"));
        let _only_writer = File::create(&lock).and_then(|file| file.lock().map(|()| file)).map_err(at(&lock))?;
        let mut settings = self.settings()?;
        let outcome = change(&mut settings)?;
        let text = toml::to_string(&settings)
            .map_err(|error| Error::Settings { path: path.clone(), problem: error.to_string() })?;
        write_whole(&path, text.as_bytes()).map_err(at(&path))?;
        Ok(outcome)
    }

    fn settings_path(&self) -> PathBuf {
        self.home.folder.join("settings.toml")
    }
}
