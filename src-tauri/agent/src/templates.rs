//! The person's mail templates.

use std::fs;

use belay_intent::Cause;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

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
        let world = self.world()?;
        world
            .templates("txt")
            .into_iter()
            .map(|name| Ok(Template { text: world.template(&name, "txt")?, name }))
            .collect()
    }

    /// With no text, removes it.
    pub fn save_template(&self, Template { name, text }: &Template) -> Result<()> {
        if name.trim().is_empty() || !name.chars().all(|it| it.is_alphanumeric() || " -_".contains(it)) {
            return Err(Cause::Malformed
                .because("A template's name has only letters, digits, spaces and dashes.")
                .into());
        }
        let folder = self.world()?.templates_folder();
        let path = folder.join(format!("{}.txt", name.trim()));
        fs::create_dir_all(&folder).map_err(at(&folder))?;
        if text.is_empty() { fs::remove_file(&path) } else { write_whole(&path, text.as_bytes()) }.map_err(at(&path))
    }
}
