//! One call. It goes last and once, like mail, and what comes back is only ever shown.

use belay_executor::{
    Binding, Bound, Delivery, Description, Detail, Dispatch, Error, Impact, Outbox, PlaceKind, Result, Role, Verb,
    World,
};
use belay_message::{Message, message};
use belay_plan::{Args, Cause, Schema, Table};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::Tool;
use crate::client::{Client, Outcome};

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
    let disabled = || Cause::Denied.because(message!("service-tool-not-enabled", tool, service = place.name));
    let enabled = Tool::enabled_in(place).into_iter().find(|enabled| enabled.name == tool).ok_or_else(disabled)?;
    enabled.check(&Json::Object(arguments.clone()))?;
    let call = ToolCall { service: place.name.clone(), tool, arguments, address: place.address.clone() };
    Ok(Bound::new(Schema::default(), move |_, previewing| {
        previewing.need_a_person(message!("service-tool-unseen"));
        previewing.send(call, None).map(|()| Table::default())
    }))
}

impl Dispatch for ToolCall {
    const DOMAIN: &'static str = "service";

    fn describe(&self) -> Description {
        let added = self.arguments.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        Description {
            kind: "service.call",
            verb: Verb("verb-service-call"),
            noun: "tool",
            count: 1,
            whereto: Some(message!("service-whereto", service = self.service)),
            summary: Message::verbatim(format!("{} · {}", self.service, self.tool)),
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
            if place.address != *address || Tool::enabled_in(place).iter().all(|enabled| enabled.name != *tool) {
                return Err(Error::fault(message!("service-doing-call", tool), message!("service-replaced")));
            }
            let client = Client::start(place, world)?;
            outbox.begin(index)?;
            let delivery = match client.call(tool, arguments) {
                Outcome::Replied { succeeded, text } => {
                    Delivery::Sent { to_all: succeeded, remark: Some(message!("service-replied", service, text)) }
                }
                Outcome::Rejected(why) => Delivery::Refused(message!("service-refused", service, why)),
                Outcome::Unknown(why) => Delivery::Unknown(why),
            };
            outbox.end(index, delivery)?;
        }
        Ok(())
    }
}
