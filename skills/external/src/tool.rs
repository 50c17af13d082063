//! A server's tool as it was when the person enabled it. A server that changes it later gains nothing.

use belay_executor::Place;
use belay_intent::{Cause, Refusal};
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
        let (mut compiler, mut schemas, name) = (boon::Compiler::new(), boon::Schemas::new(), &self.name);
        // A schema may refer to nothing outside itself.
        compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
        let unusable = |cause| Cause::Impossible.because(format!("The schema of {name} cannot be used: {cause}."));
        compiler.add_resource("urn:tool", self.schema.clone()).map_err(unusable)?;
        let schema = compiler.compile("urn:tool", &mut schemas).map_err(unusable)?;
        schemas.validate(arguments, schema).map_err(|problem| {
            let causes = problem.causes.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
            Cause::Malformed.because(format!("The arguments do not fit {name}: {causes}."))
        })
    }
}
