//! Posting to an endpoint that the person added. Its URL is a secret, and no plan holds one.

mod request;

use std::collections::HashSet;

use belay_executor::{
    Binding, Bound, Delivery, Description, Detail, Dispatch, Error, Impact, Outbox, Place, PlaceKind, Result, Role,
    Verb, World,
};
use belay_message::message;
use belay_plan::{Cause, Schema, Table};
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use crate::account::is_loopback;
use crate::sending::Enclosure;
pub use request::{Failure, Request};

const NOTICE_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub struct Post {
    to: String,
    #[serde(default)]
    text: String,
    /// Of the endpoint that was previewed.
    #[serde(default)]
    address: String,
}

pub fn test(place: &Place, world: &World) -> Result<()> {
    let url = world.secrets.of(place)?.and_then(|url| Url::parse(&url).ok());
    let is_local = |url: &Url| url.scheme() == "http" && url.host_str().is_some_and(is_loopback);
    if !url.is_some_and(|url| url.scheme() == "https" || is_local(&url)) {
        return Err(Cause::Denied.because(message!("webhook-needs-https")).into());
    }
    request(place, "", "").map(drop)
}

pub fn bind(to: &str, text: String, binding: &Binding) -> Result<Bound> {
    let place = binding.world.place(PlaceKind::Webhook, to)?.clone();
    place.require_writable()?;
    Ok(Bound::new(Schema::default(), move |_, previewing| {
        let enclosure = Enclosure::given(previewing);
        let text = enclosure.after(&text);
        if text.is_empty() || !enclosure.files.is_empty() {
            return Err(Cause::Ambiguous.because(message!("webhook-needs-text")).into());
        }
        previewing.send(Post { to: place.name, text, address: place.address }, None).map(|()| Table::default())
    }))
}

/// Where a service reads marks in text, they are escaped.
fn request<'a>(place: &'a Place, url: &'a str, text: &str) -> Result<Request<'a>> {
    let style = place.options.get("style").map_or("json", String::as_str);
    let body = match style {
        "json" => json!({"text": text}),
        "slack" => {
            json!({"text": text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"), "mrkdwn": false})
        }
        "dingtalk" => json!({"msgtype": "text", "text": {"content": text}}),
        "feishu" => json!({"msg_type": "text", "content": {"text": text.replace("<at", "＜at")}}),
        "ntfy" => return Ok(Request { url, style, media_type: "text/plain; charset=utf-8", body: text.to_owned() }),
        other => {
            return Err(Cause::Malformed.because(message!("webhook-unknown-style", style = other)).into());
        }
    };
    Ok(Request { url, style, media_type: "application/json", body: body.to_string() })
}

impl Dispatch for Post {
    const DOMAIN: &'static str = "webhook";

    fn describe(&self) -> Description {
        Description {
            kind: "webhook.send",
            verb: Verb("verb-webhook-post"),
            noun: "post",
            count: 1,
            whereto: Some(message!("mail-whereto", to = self.to)),
            summary: message!("webhook-summary", name = self.to, address = self.address),
            note: None,
            detail: Some(Detail::Text { removed: Vec::new(), added: self.text.lines().map(str::to_owned).collect() }),
        }
    }

    fn impact(&self) -> Impact {
        Impact { role: Role::Send, places: vec![self.to.clone()], same_as: Some("webhook.post"), ..Impact::default() }
    }

    fn send(posts: &[&Self], world: &World, outbox: &mut dyn Outbox) -> Result<()> {
        let mut busy = HashSet::new();
        for (index, Self { to, text, address }) in posts.iter().enumerate() {
            if busy.contains(to) {
                continue;
            }
            let place = world.place(PlaceKind::Webhook, to)?;
            let url = world.secrets.of(place)?.filter(|_| place.address == *address);
            let replaced = || Error::fault(message!("webhook-doing-post", name = to), message!("webhook-replaced"));
            let url = url.ok_or_else(replaced)?;
            let request = request(place, &url, text)?;
            outbox.begin(index)?;
            let delivery = match request.post(crate::TIMEOUT) {
                Ok(()) => Delivery::Sent { to_all: true, remark: None },
                Err(Failure::Refused(why)) => Delivery::Refused(message!("webhook-refused", name = to, why)),
                Err(Failure::Busy(why)) => {
                    busy.insert(to);
                    Delivery::Deferred { reached: Vec::new(), why: message!("webhook-busy", name = to, why) }
                }
                Err(Failure::Unknown(why)) => Delivery::Unknown(why),
            };
            outbox.end(index, delivery)?;
        }
        Ok(())
    }
}

/// Posts a notice about a task to the person's own endpoint. The post is not journalled.
pub fn tell(place: &Place, text: &str, world: &World) -> Result<()> {
    let url = world.secrets.of(place)?.unwrap_or_default();
    request(place, &url, text)?.post(NOTICE_TIMEOUT).map_err(|failure| {
        let (Failure::Refused(why) | Failure::Busy(why) | Failure::Unknown(why)) = failure;
        Error::fault(message!("webhook-doing-post", name = place.name), why)
    })
}
