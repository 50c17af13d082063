//! Posting to an endpoint that the person added. Its URL is a secret, and no plan holds one.

use belay_executor::{
    Binding, Bound, Delivery, Description, Detail, Dispatch, Error, Impact, Outbox, Place, PlaceKind, Result, Role,
    Verb, World,
};
use belay_intent::{Cause, Schema, Table};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

use crate::account::is_loopback;
use crate::sending::Enclosure;

const TELLING_TIME: std::time::Duration = std::time::Duration::from_secs(5);
const LONGEST_ANSWER: u64 = 100_000;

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
    if !url
        .is_some_and(|url| url.scheme() == "https" || url.scheme() == "http" && url.host_str().is_some_and(is_loopback))
    {
        return Err(Cause::Denied.because("A webhook needs an https:// address, unless it is on this machine.").into());
    }
    payload(place, "").map(drop)
}

pub fn bind(post: Post, binding: &Binding) -> Result<Bound> {
    let place = binding.world.place(PlaceKind::Webhook, &post.to)?.clone();
    place.require_writable()?;
    Ok(Bound::new(Schema::default(), move |_, previewing| {
        let enclosure = Enclosure::take(previewing);
        let text = enclosure.after(&post.text);
        if text.is_empty() || !enclosure.files.is_empty() {
            return Err(Cause::Ambiguous
                .because("A post holds text or rows, and no files. What should it say?")
                .into());
        }
        previewing.send(Post { to: place.name, text, address: place.address }, None).map(|()| Table::default())
    }))
}

/// Its media type and its body. Where a service reads marks in text, they are escaped.
fn payload(place: &Place, text: &str) -> Result<(&'static str, String)> {
    let body = match place.options.get("style").map_or("json", String::as_str) {
        "json" => json!({"text": text}),
        "slack" => {
            json!({"text": text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"), "mrkdwn": false})
        }
        "dingtalk" => json!({"msgtype": "text", "text": {"content": text}}),
        "feishu" => json!({"msg_type": "text", "content": {"text": text.replace("<at", "＜at")}}),
        "ntfy" => return Ok(("text/plain; charset=utf-8", text.to_owned())),
        other => {
            return Err(Cause::Malformed
                .because(format!("“{other}” is no style. Use json, slack, dingtalk, feishu or ntfy."))
                .into());
        }
    };
    Ok(("application/json", body.to_string()))
}

impl Dispatch for Post {
    const DOMAIN: &'static str = "webhook";

    fn describe(&self) -> Description {
        Description {
            kind: "webhook.send",
            verb: Verb { doing: "Post", done: "Posted" },
            noun: "message",
            count: 1,
            whereto: Some(format!("to {}", self.to)),
            summary: format!("to {} ({})", self.to, self.address),
            note: None,
            detail: Some(Detail::Text { removed: Vec::new(), added: self.text.lines().map(str::to_owned).collect() }),
        }
    }

    fn impact(&self) -> Impact {
        Impact { role: Role::Send, places: vec![self.to.clone()], same_as: Some("webhook.post"), ..Impact::default() }
    }

    fn send(posts: &[&Self], world: &World, outbox: &mut dyn Outbox) -> Result<()> {
        let client = client();
        for (index, Self { to, text, address }) in posts.iter().enumerate() {
            let place = world.place(PlaceKind::Webhook, to)?;
            let url = world.secrets.of(place)?.filter(|_| place.address == *address);
            let url =
                url.ok_or_else(|| Error::fault(format!("post to {to}"), "it has been replaced since the preview"))?;
            let (media_type, body) = payload(place, text)?;
            outbox.begin(index)?;
            let refused = |why: String| Delivery::Refused(format!("{to} did not take it: {why}."));
            let delivery = match client.post(url).content_type(media_type).send(body) {
                Ok(answer) if answer.status().is_redirection() => {
                    refused("it redirects, which Belay does not follow".into())
                }
                Ok(answer) if answer.status().is_server_error() => Delivery::Unknown(answer.status().to_string()),
                Ok(answer) if !answer.status().is_success() => refused(answer.status().to_string()),
                Ok(mut answer) => {
                    let words =
                        answer.body_mut().with_config().limit(LONGEST_ANSWER).read_to_string().unwrap_or_default();
                    objection(place, &words).map_or(Delivery::Sent { to_all: true, remark: None }, refused)
                }
                Err(ureq::Error::Io(cause)) if cause.kind() == std::io::ErrorKind::ConnectionRefused => {
                    refused(cause.to_string())
                }
                Err(cause @ (ureq::Error::HostNotFound | ureq::Error::ConnectionFailed | ureq::Error::Rustls(_))) => {
                    refused(cause.to_string())
                }
                Err(cause) => Delivery::Unknown(cause.to_string()),
            };
            outbox.end(index, delivery)?;
        }
        Ok(())
    }
}

/// Tells the person's own endpoint of a task, which is no task itself.
pub fn tell(place: &Place, text: &str, world: &World) -> Result<()> {
    let ((media_type, body), url) = (payload(place, text)?, world.secrets.of(place)?.unwrap_or_default());
    let answer =
        client().post(url).config().timeout_global(Some(TELLING_TIME)).build().content_type(media_type).send(body);
    let fault = |why: &str| Error::fault(format!("post to {}", place.name), why);
    let status = answer.map_err(|_| fault("it did not answer"))?.status();
    if status.is_success() { Ok(()) } else { Err(fault(status.as_str())) }
}

fn client() -> ureq::Agent {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let settings = ureq::Agent::config_builder()
        .tls_config(tls)
        .user_agent("belay")
        .proxy(None)
        .timeout_global(Some(crate::TIMEOUT));
    settings.max_redirects(0).http_status_as_error(false).build().new_agent()
}

/// DingTalk and Feishu refuse with a code in an answer that says all is well.
fn objection(place: &Place, answer: &str) -> Option<String> {
    let key = match place.options.get("style")?.as_str() {
        "dingtalk" => "errcode",
        "feishu" => "code",
        _ => return None,
    };
    serde_json::from_str::<Json>(answer).ok()?[key]
        .as_i64()
        .filter(|code| *code != 0)
        .map(|code| format!("error {code}"))
}
