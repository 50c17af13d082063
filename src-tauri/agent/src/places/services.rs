//! Adding an MCP server, and enabling its tools one by one.

use belay_external::{Tool, list_tools};
use belay_message::message;
use belay_plan::{Args, Cause, fold};
use serde::Serialize;
use serde_json::{Value as Json, json};
use ts_rs::TS;

use crate::error::at;
use crate::{Agent, Consent, Monitor, Naming, Place, PlaceKind, Report, Result};

#[derive(Debug, Serialize, TS)]
pub struct ToolInfo {
    pub name: String,
    /// In the server's own words.
    pub description: String,
    #[ts(type = "{ properties?: Record<string, { type?: string, description?: string }>, required?: string[] }")]
    pub schema: Json,
    pub is_enabled: bool,
}

impl Agent {
    /// `command` is the program and its arguments. `environment` has lines of `NAME=value`, and goes to the secret store.
    pub fn add_service(&self, command: &[String], environment: Option<String>, naming: Naming) -> Result<Place> {
        let program =
            command.first().ok_or_else(|| Cause::Malformed.because(message!("places-service-needs-command")))?;
        let name = std::path::Path::new(program).file_stem().unwrap_or_default().to_string_lossy();
        // It always starts here, so that a relative path in its command keeps its meaning.
        let folder = std::env::current_dir().map_err(at(".".as_ref()))?.to_string_lossy().into_owned();
        let options = [("command".to_owned(), json!(command).to_string()), ("folder".to_owned(), folder)].into();
        let place = Place { options, ..Place::new(&name, PlaceKind::Service, &command.join(" ")) };
        self.configuration.add(place, naming, environment.filter(|lines| !lines.trim().is_empty()))
    }

    /// Starts the server to ask.
    pub fn tools(&self, service: &str) -> Result<Vec<ToolInfo>> {
        let world = self.world()?;
        let place = world.place(PlaceKind::Service, service)?;
        let enabled = Tool::enabled_in(place);
        let info = |Tool { name, description, schema }| ToolInfo {
            is_enabled: enabled.iter().any(|tool| tool.name == name),
            name,
            description,
            schema,
        };
        Ok(list_tools(place, &world)?.into_iter().map(info).collect())
    }

    pub fn enable_tool(&self, service: &str, name: &str, is_enabled: bool) -> Result<()> {
        let world = self.world()?;
        let place = world.place(PlaceKind::Service, service)?;
        let tool = if is_enabled {
            let offered = list_tools(place, &world)?.into_iter().find(|tool| tool.name == name);
            let unknown = || Cause::UnknownName.because(message!("places-service-lacks-tool", service, name));
            Some(offered.ok_or_else(unknown)?)
        } else {
            None
        };
        self.configuration.change_settings(|settings| {
            for place in settings.places.iter_mut().filter(|place| fold(&place.name) == fold(service)) {
                Tool::disable_in(name, place);
                tool.iter().for_each(|tool| tool.enable_in(place));
            }
            Ok(())
        })
    }

    pub fn call_tool(&self, service: &str, tool: &str, arguments: Args, monitor: &dyn Monitor) -> Result<Report> {
        let plan = json!({"steps": [{"skill": "service.call", "args": {"tool": tool, "service": service, "arguments": arguments}}]});
        self.run(plan.to_string().as_bytes(), Consent::Ask, monitor)
    }
}
