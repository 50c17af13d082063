//! `settings.toml`: what the person has added and chosen. It never holds a secret.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use belay_executor::Limits;
use belay_intent::Cause;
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
    #[serde(default)]
    mail: Mail,
    #[serde(default, rename = "place")]
    pub places: Vec<Place>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Mail {
    hold_seconds: Option<u32>,
    max_recipients: Option<u32>,
}

impl Settings {
    pub fn limits(&self) -> Limits {
        let usual = Limits::default();
        let hold = self.mail.hold_seconds.map_or(usual.hold, |seconds| Duration::from_secs(seconds.into()));
        Limits { hold, recipients: self.mail.max_recipients.map_or(usual.recipients, |count| count as usize), ..usual }
    }
}

impl Agent {
    pub fn configure(&self, key: &str, value: &str) -> Result<()> {
        self.change_settings(|settings| {
            let setting = match key {
                "mail.hold_seconds" => &mut settings.mail.hold_seconds,
                "mail.max_recipients" => &mut settings.mail.max_recipients,
                _ => {
                    return Err(Cause::UnknownName
                        .because("The settings are mail.hold_seconds and mail.max_recipients.")
                        .into());
                }
            };
            *setting =
                Some(value.parse().map_err(|_| Cause::Malformed.because(format!("{key} takes a whole number.")))?);
            Ok(())
        })
    }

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
