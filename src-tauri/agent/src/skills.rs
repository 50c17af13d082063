//! Which skills there are.

use belay_executor::Registry;
use belay_external::Tool;
use belay_message::{Message, message};
use belay_plan::{Risk, arguments_schema, plan_schema, rows_schema};
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::{Agent, Place, Result};

/// A new crate of skills needs one line here, and nothing else.
pub fn registry() -> Result<Registry> {
    Ok(Registry::new(vec![
        Box::new(belay_files::FileSkills::new()?),
        Box::new(belay_rows::RowSkills::new()?),
        Box::new(belay_data::DataSkills::new()?),
        Box::new(belay_mail::MailSkills::new()?),
        Box::new(belay_reading::ReadingSkills::new()?),
        Box::new(belay_external::ExternalSkills::new()?),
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
        let package = self.package();
        let info = |manifest: &belay_plan::Manifest| SkillInfo {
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

    /// With one more for each enabled tool of a service, or with a `peer`, of one that was granted to it.
    pub fn skills_and_tools(&self, peer: Option<&str>) -> Result<Vec<SkillInfo>> {
        let world = self.world()?;
        let world = peer.map_or(world.clone(), |peer| world.as_seen_by(peer));
        let tools =
            world.places.iter().flat_map(|place| Tool::enabled_in(place).into_iter().map(move |tool| (place, tool)));
        let info = |(place, tool): (&Place, Tool)| SkillInfo {
            id: "service.call".into(),
            description: format!("{} · {}: {}", place.name, tool.name, tool.description),
            risk: Risk::Notify,
            arguments: json!({"type": "object", "properties": {"service": {"const": place.name}, "tool": {"const": tool.name}, "arguments": tool.schema}}),
            input: json!({"type": "null"}),
            output: json!({"type": "null"}),
            examples: Vec::new(),
        };
        Ok(self.skills().into_iter().chain(tools.map(info)).collect())
    }

    /// What Belay can do, in the words of the manifests, and where.
    pub(crate) fn introduction(&self) -> Result<Message> {
        let mut acting: Vec<_> = self.package().skills.iter().filter(|skill| skill.risk.needs_approval()).collect();
        acting.dedup_by_key(|skill| &skill.says);
        let actions = Message::listed(acting.into_iter().map(|skill| skill.words()));
        let places = Message::listed(self.places()?.into_iter().map(|place| Message::verbatim(place.name)));
        let reach = if places.is_empty() { message!("ask-add-a-place") } else { message!("ask-can-reach", places) };
        Ok(message!("ask-introduction", actions).then(reach))
    }

    pub fn plan_schema(&self) -> Json {
        plan_schema(self.package())
    }
}
