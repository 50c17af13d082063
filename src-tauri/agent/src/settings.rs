//! `settings.toml`: what the person has added and chosen. It never holds a secret.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use belay_executor::Limits;
use belay_intent::Cause;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::at;
use crate::home::{if_there, write_whole};
use crate::{Agent, Error, Language, Place, PlaceKind, Result};

const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Settings {
    format: u32,
    /// A catalog id or the path of a GGUF file.
    pub model: Option<String>,
    #[serde(default)]
    mail: Mail,
    #[serde(default)]
    pub notify: Notify,
    #[serde(default)]
    pub window: Window,
    #[serde(default, rename = "place")]
    pub places: Vec<Place>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Mail {
    hold_seconds: Option<u32>,
    max_recipients: Option<u32>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Notify {
    pub webhook: Option<String>,
}

/// What is left out follows the system.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Window {
    pub language: Option<Language>,
    theme: Option<Theme>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Light,
    Dark,
}

/// The settings as they are in force.
#[derive(Debug, Serialize, TS)]
pub struct Preferences {
    pub language: Language,
    pub theme: Option<Theme>,
    pub hold_seconds: u32,
    pub max_recipients: usize,
    pub webhook: Option<String>,
}

impl Settings {
    pub fn limits(&self) -> Limits {
        let usual = Limits::default();
        let hold = self.mail.hold_seconds.map_or(usual.hold, |seconds| Duration::from_secs(seconds.into()));
        Limits { hold, recipients: self.mail.max_recipients.map_or(usual.recipients, |count| count as usize), ..usual }
    }
}

impl Agent {
    /// An empty `value` restores the default.
    pub fn configure(&self, key: &str, value: &str) -> Result<()> {
        fn parsed<T: DeserializeOwned>(key: &str, value: &str, wanted: &str) -> Result<Option<T>> {
            let json = value.parse::<u32>().map_or(value.into(), serde_json::Value::from);
            let outcome = (!value.is_empty()).then(|| serde_json::from_value(json)).transpose();
            Ok(outcome.map_err(|_| Cause::Malformed.because(format!("{key} takes {wanted}.")))?)
        }
        let (world, value) = (self.world()?, value.trim());
        self.change_settings(|settings| {
            match key {
                "mail.hold_seconds" => settings.mail.hold_seconds = parsed(key, value, "a whole number")?,
                "mail.max_recipients" => settings.mail.max_recipients = parsed(key, value, "a whole number")?,
                "window.language" => settings.window.language = parsed(key, value, "en or zh")?,
                "window.theme" => settings.window.theme = parsed(key, value, "light or dark")?,
                "notify.webhook" => {
                    let place = (!value.is_empty()).then(|| world.place(PlaceKind::Webhook, value)).transpose()?;
                    settings.notify.webhook = place.map(|it| it.name.clone());
                }
                _ => {
                    return Err(Cause::UnknownName
                        .because(format!("There is no setting {key}. `belay config set --help` lists them."))
                        .into());
                }
            }
            Ok(())
        })
    }

    pub fn preferences(&self) -> Result<Preferences> {
        let settings = self.settings()?;
        let (limits, language) = (settings.limits(), self.language());
        Ok(Preferences {
            language,
            theme: settings.window.theme,
            hold_seconds: limits.hold.as_secs() as u32,
            max_recipients: limits.recipients,
            webhook: settings.notify.webhook,
        })
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        let path = self.settings_path();
        let text = if_there(fs::read_to_string(&path)).map_err(at(&path))?.unwrap_or(format!("format = {FORMAT}"));
        match toml::from_str::<Settings>(&text) {
            Ok(settings) if settings.format == FORMAT => Ok(settings),
            Ok(settings) => {
                Err(Error::Settings { path, problem: format!("format {} needs a newer Belay", settings.format) })
            }
            Err(error) => Err(Error::Settings { path, problem: error.to_string() }),
        }
    }

    pub(crate) fn change_settings<T>(&self, change: impl FnOnce(&mut Settings) -> Result<T>) -> Result<T> {
        let (path, _only_writer) = (self.settings_path(), self.home.lock("settings")?);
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
