//! One call. It goes last and once, like mail, and what comes back is only ever shown.

use belay_executor::{
    Binding, Bound, Delivery, Description, Detail, Dispatch, Error, Impact, Outbox, PlaceKind, Result, Role, Verb,
    World,
};
use belay_intent::{Args, Cause, Schema, Table, shortened};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::Tool;
use crate::client::{Client, Outcome};

const LONGEST_REPLY: usize = 20_000;

#[derive(Serialize, Deserialize)]
pub struct ToolCall {
    service: String,
    tool: String,
    #[serde(default)]
    arguments: Args,
    /// The command that was previewed.
    #[serde(default)]
    address: String,
}

pub fn bind(service: &str, tool: String, arguments: Args, binding: &Binding) -> Result<Bound> {
    let place = binding.world.place(PlaceKind::Service, service)?;
    place.require_writable()?;
    let disabled = || Cause::Denied.because(format!("The tool {tool} of {} is not enabled.", place.name));
    let enabled = Tool::enabled_in(place).into_iter().find(|it| it.name == tool).ok_or_else(disabled)?;
    enabled.check(&Json::Object(arguments.clone()))?;
    let call = ToolCall { service: place.name.clone(), tool, arguments, address: place.address.clone() };
    Ok(Bound::new(Schema::default(), move |_, previewing| {
        previewing.need_a_person("Belay cannot see what another program’s tool does.");
        previewing.send(call, None).map(|()| Table::default())
    }))
}

impl Dispatch for ToolCall {
    const DOMAIN: &'static str = "service";

    fn describe(&self) -> Description {
        let added = self.arguments.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        Description {
            kind: "service.call",
            verb: Verb { doing: "Call", done: "Called" },
            noun: "tool",
            count: 1,
            whereto: Some(format!("of {}", self.service)),
            summary: format!("{} · {}", self.service, self.tool),
            note: None,
            detail: Some(Detail::Text { removed: Vec::new(), added }),
        }
    }

    fn impact(&self) -> Impact {
        Impact {
            role: Role::Send,
            places: vec![self.service.clone()],
            same_as: Some("service.call"),
            ..Impact::default()
        }
    }

    fn send(calls: &[&Self], world: &World, outbox: &mut dyn Outbox) -> Result<()> {
        for (index, Self { service, tool, arguments, address }) in calls.iter().enumerate() {
            let place = world.place(PlaceKind::Service, service)?;
            if place.address != *address || Tool::enabled_in(place).iter().all(|it| it.name != *tool) {
                return Err(Error::fault(format!("call {tool}"), "it has been replaced since the preview"));
            }
            let client = Client::start(place, world)?;
            outbox.begin(index)?;
            let delivery = match client.call(tool, arguments) {
                Outcome::Replied { succeeded, text } => Delivery::Sent {
                    to_all: succeeded,
                    remark: Some(format!("{service} replied: {}", shortened(&text, LONGEST_REPLY))),
                },
                Outcome::Rejected(why) => Delivery::Refused(format!("{service} did not take it: {why}.")),
                Outcome::Unknown(why) => Delivery::Unknown(why),
            };
            outbox.end(index, delivery)?;
        }
        Ok(())
    }
}
