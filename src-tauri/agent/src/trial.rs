//! What scoring may do with an agent, beyond what a face may.

use std::collections::BTreeMap;
use std::path::Path;

use belay_executor::Timing;
use belay_external::Tool;
use belay_model::{Reading, Written};
use belay_plan::{Args, Package};
use belay_planner::{Lesson, Surroundings};
use serde_json::json;

use crate::monitor::Relay;
use crate::{Agent, Home, Monitor, Place, PlaceKind, Result, Task, Unattended, Understood};

/// An agent in a home of its own, which has the person's model and none of their places.
pub struct TrialAgent {
    pub agent: Agent,
}

impl TrialAgent {
    /// `folder` becomes its home.
    pub fn with_model_of(owner: &Agent, folder: &Path) -> Result<Self> {
        let models = owner.configuration.home().models.clone();
        let home = Home { folder: folder.to_owned(), models, passphrase: Some("unused".into()) };
        let agent = Agent::open(home, owner.caller)?;
        agent.configuration.choose_model(owner.configuration.model()?)?;
        Ok(Self { agent })
    }

    pub fn package(&self) -> &Package {
        self.agent.package()
    }

    /// A SQLite file that `script` makes.
    pub fn add_scripted_database(&self, path: &Path, script: &str) -> Result<()> {
        self.agent.add_scripted_database(path, script)
    }

    /// A service with no server behind it. `tools` has the names of each tool's arguments.
    pub fn add_made_up_service(&self, name: &str, tools: &BTreeMap<String, Vec<String>>) -> Result<()> {
        self.agent.configuration.change_settings(|settings| {
            let mut place = Place { id: settings.unused_id(name), ..Place::new(name, PlaceKind::Service, name) };
            for (tool, arguments) in tools {
                let properties: Args = arguments.iter().map(|argument| (argument.clone(), json!({}))).collect();
                let schema = json!({"properties": properties});
                Tool { name: tool.clone(), description: String::new(), schema }.enable_in(&mut place);
            }
            settings.places.push(place);
            Ok(())
        })
    }

    /// What the planner sees of the places.
    pub fn surroundings<'a>(&'a self, monitor: &'a dyn Monitor) -> Result<impl Surroundings + 'a> {
        self.agent.planner_view(monitor)
    }

    /// Plans a request, and neither runs nor records it.
    pub fn understand(&self, request: &str, earlier: Option<&Task>, timing: &mut Timing) -> Result<Understood> {
        self.agent.understand(request, earlier, timing, &Unattended)
    }

    /// The texts that would teach the planner to give `reply`. The flag says whether `request` continues the earlier task.
    pub fn lessons(
        &self,
        request: &str,
        earlier: Option<(&Task, bool)>,
        reply: &str,
        surroundings: &dyn Surroundings,
    ) -> Result<Vec<Lesson>> {
        let earlier = earlier.map(|(task, continues)| (self.agent.as_earlier(&task.request, &task.plan), continues));
        let earlier = earlier.as_ref().map(|(earlier, continues)| (earlier, *continues));
        Ok(self.agent.models.planner.lessons(request, earlier, reply, surroundings)?)
    }

    /// The texts that would teach the reader to find `facts`, each with its words if `text` gives it.
    pub fn lesson_on_facts(facts: &[(&str, Option<&str>)], text: &str) -> Lesson {
        crate::models::reader::facts::lesson(facts, text)
    }

    /// Gives the model a prompt directly, without the planner.
    pub fn prompt_model(&self, reading: Reading) -> Result<Written> {
        self.agent.with_model(&Unattended, |engine| engine.read(reading, &Relay(&Unattended)))
    }
}
