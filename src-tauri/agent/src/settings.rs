//! `settings.toml`: what the person has added and chosen. It never holds a secret.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use belay_executor::{Limits, Rules};
use belay_intent::{Cause, Refusal, fold};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::at;
use crate::home::{if_there, write_whole};
use crate::rules::{POLICY, SHADOW};
use crate::{Agent, Error, Language, Place, PlaceKind, Result};

const FORMAT: u32 = 2;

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
    /// Kept so that a place which is added again is known for the same, and no other is taken for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<Place>,
    /// Policy files that must change together with the names here, by file name. They stay until they are written.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unwritten: BTreeMap<String, String>,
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
    pub fn all_places(&self) -> impl Iterator<Item = &Place> {
        self.places.iter().chain(&self.removed)
    }

    pub fn place(&self, name: &str) -> Result<&Place, Refusal> {
        let unknown =
            || Cause::UnknownName.because(format!("Nothing called “{name}” has been added. See `belay list`."));
        self.places.iter().find(|place| fold(&place.name) == fold(name)).ok_or_else(unknown)
    }

    /// Format 1 had no ids. Its tasks and routines know each place by name, so that name becomes the id.
    fn migrated(mut self) -> Self {
        self.places.iter_mut().filter(|place| place.id.is_empty()).for_each(|place| place.id = place.name.clone());
        Self { format: FORMAT, ..self }
    }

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
            Ok(settings) if settings.format <= FORMAT => Ok(settings.migrated()),
            Ok(settings) => {
                Err(Error::Settings { path, problem: format!("format {} needs a newer Belay", settings.format) })
            }
            Err(error) => Err(Error::Settings { path, problem: error.to_string() }),
        }
    }

    /// Both as of one moment, so that the rules speak of the places by their present names.
    pub(crate) fn settings_and_rules(&self) -> Result<(Settings, Rules)> {
        loop {
            let (settings, rules) = (self.settings()?, self.rules_in_force());
            if !settings.unwritten.is_empty() {
                self.change_settings(|_| Ok(()))?;
            } else if self.settings()?.places == settings.places {
                return Ok((settings, rules));
            }
        }
    }

    pub(crate) fn change_settings<T>(&self, change: impl FnOnce(&mut Settings) -> Result<T>) -> Result<T> {
        let _only_writer = self.home.lock("settings")?;
        let mut settings = self.settings()?;
        self.write_policies(&mut settings)?;
        let outcome = change(&mut settings)?;
        self.write_settings(&settings)?;
        self.write_policies(&mut settings)?;
        Ok(outcome)
    }

    fn write_policies(&self, settings: &mut Settings) -> Result<()> {
        let unwritten = std::mem::take(&mut settings.unwritten);
        for file in [POLICY, SHADOW] {
            let path = self.home.folder.join(file);
            unwritten.get(file).map(|text| write_whole(&path, text.as_bytes())).transpose().map_err(at(&path))?;
        }
        if unwritten.is_empty() { Ok(()) } else { self.write_settings(settings) }
    }

    fn write_settings(&self, settings: &Settings) -> Result<()> {
        let path = self.settings_path();
        let text = toml::to_string(settings)
            .map_err(|error| Error::Settings { path: path.clone(), problem: error.to_string() })?;
        write_whole(&path, text.as_bytes()).map_err(at(&path))
    }

    fn settings_path(&self) -> PathBuf {
        self.home.folder.join("settings.toml")
    }
}
