//! The tools of MCP servers, as skills. Belay cannot see what a call does, so each needs a person and cannot be undone.

mod call;
mod client;
mod error_output;
mod tool;

use belay_executor::{Binding, Bound, Domain, Error, Place, PlaceKind, Result, Skills, World, sending_domain};
use belay_message::message;
use belay_plan::{Compare, Outline, Package, Step, ToolOutline};

pub use client::list_tools;
pub use tool::Tool;

belay_plan::calls!();

pub struct ExternalSkills(Package);

impl ExternalSkills {
    pub fn new() -> Result<Self> {
        let package = Package::parse(include_str!("../manifest.toml"));
        package.map(Self).map_err(|cause| Error::fault(message!("service-doing-load-skills"), cause))
    }
}

impl Skills for ExternalSkills {
    fn package(&self) -> Package {
        self.0.clone()
    }

    fn domains(&self) -> Vec<Domain> {
        vec![sending_domain::<call::ToolCall>()]
    }

    fn bind(&self, step: &Step, binding: &Binding) -> Result<Bound> {
        let Call::Call { service, tool, arguments } = step.call()?;
        call::bind(&service, tool, arguments, binding)
    }

    fn outline(&self, outline: &mut Outline, _: Compare, world: &World) {
        for place in world.places_of(PlaceKind::Service) {
            for Tool { name, schema, .. } in Tool::enabled_in(place) {
                let arguments = schema["properties"]
                    .as_object()
                    .into_iter()
                    .flat_map(|properties| properties.keys().cloned())
                    .collect();
                outline.tools.push(ToolOutline { service: place.name.clone(), name, arguments });
            }
        }
    }

    fn test(&self, place: &Place, world: &World) -> Result<()> {
        if place.kind == PlaceKind::Service { list_tools(place, world).map(drop) } else { Ok(()) }
    }
}
