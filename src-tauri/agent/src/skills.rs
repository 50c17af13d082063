//! Which skills there are.

use belay_executor::Registry;
use belay_intent::{Risk, arguments_schema, plan_schema, rows_schema};
use serde::Serialize;
use serde_json::Value as Json;

use crate::{Agent, Result};

/// A new crate of skills needs one line here, and nothing else.
pub fn registry() -> Result<Registry> {
    Ok(Registry::new(vec![
        Box::new(belay_files::FileSkills::new()?),
        Box::new(belay_rows::RowSkills::new()?),
        Box::new(belay_data::DataSkills::new()?),
        Box::new(belay_mail::MailSkills::new()?),
    ]))
}

#[derive(Debug, Serialize)]
pub struct SkillInfo {
    pub id: String,
    pub description: String,
    pub risk: Risk,
    pub arguments: Json,
    pub input: Json,
    pub output: Json,
    pub examples: Vec<String>,
}

impl Agent {
    pub fn skills(&self) -> Vec<SkillInfo> {
        let package = self.registry.package();
        let info = |manifest: &belay_intent::Manifest| SkillInfo {
            id: manifest.id.clone(),
            description: manifest.description.clone(),
            risk: manifest.risk,
            arguments: arguments_schema(manifest),
            input: rows_schema(&manifest.takes, package),
            output: rows_schema(&manifest.gives, package),
            examples: manifest.examples.iter().map(|example| example.request.clone()).collect(),
        };
        package.skills.iter().map(info).collect()
    }

    pub fn plan_schema(&self) -> Json {
        plan_schema(self.registry.package())
    }
}
