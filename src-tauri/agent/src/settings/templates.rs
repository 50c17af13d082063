//! The person's mail templates.

use std::fs;

use belay_message::message;
use belay_plan::Cause;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Configuration;
use crate::error::at;
use crate::home::write_whole;
use crate::{Agent, Result};

#[derive(Serialize, Deserialize, TS)]
pub struct Template {
    pub name: String,
    pub text: String,
}

impl Agent {
    pub fn templates(&self) -> Result<Vec<Template>> {
        self.configuration.templates()
    }

    /// With no text, removes it.
    pub fn save_template(&self, template: &Template) -> Result<()> {
        self.configuration.save_template(template)
    }
}

impl Configuration {
    fn templates(&self) -> Result<Vec<Template>> {
        let world = self.world()?;
        world
            .templates("txt")
            .into_iter()
            .map(|name| Ok(Template { text: world.template(&name, "txt")?, name }))
            .collect()
    }

    fn save_template(&self, Template { name, text }: &Template) -> Result<()> {
        if name.trim().is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter)) {
            return Err(Cause::Malformed.because(message!("settings-bad-template-name")).into());
        }
        let folder = self.world()?.templates_folder();
        let path = folder.join(format!("{}.txt", name.trim()));
        fs::create_dir_all(&folder).map_err(at(&folder))?;
        if text.is_empty() { fs::remove_file(&path) } else { write_whole(&path, text.as_bytes()) }.map_err(at(&path))
    }
}
