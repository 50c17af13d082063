//! A server's tool as it was when the person enabled it. Later changes by the server are ignored.

use belay_executor::Place;
use belay_message::{Message, message};
use belay_plan::{Cause, Refusal};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

const OPTION: &str = "tool ";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub schema: Json,
}

impl Tool {
    pub fn enabled_in(place: &Place) -> Vec<Self> {
        let stored = place.options.iter().filter(|(key, _)| key.starts_with(OPTION));
        stored.filter_map(|(_, json)| serde_json::from_str(json).ok()).collect()
    }

    pub fn enable_in(&self, place: &mut Place) {
        place.options.insert(format!("{OPTION}{}", self.name), serde_json::json!(self).to_string());
    }

    pub fn disable_in(name: &str, place: &mut Place) {
        place.options.remove(&format!("{OPTION}{name}"));
    }

    pub(crate) fn check(&self, arguments: &Json) -> Result<(), Refusal> {
        let mut compiler = boon::Compiler::new();
        let mut schemas = boon::Schemas::new();
        let name = &self.name;
        // A schema may refer to nothing outside itself.
        compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
        let unusable = |cause: boon::CompileError| {
            Cause::Impossible.because(message!("service-unusable-schema", name, cause = cause.to_string()))
        };
        compiler.add_resource("urn:tool", self.schema.clone()).map_err(unusable)?;
        let schema = compiler.compile("urn:tool", &mut schemas).map_err(unusable)?;
        schemas.validate(arguments, schema).map_err(|problem| {
            let causes = Message::joined("between-clauses", problem.causes.iter().map(Message::verbatim));
            Cause::Malformed.because(message!("service-arguments-do-not-fit", name, causes))
        })
    }
}
