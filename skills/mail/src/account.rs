//! An added mail account: its servers, and how they are reached.

use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use belay_executor::{Error, Place, PlaceKind, Result, World};
use belay_intent::{Cause, Refusal, fold};
use lettre::Address;

use crate::reason;

/// The domains of each provider, then its IMAP and SMTP servers.
const PRESETS: [(&str, &str, &str); 6] = [
    ("gmail.com googlemail.com", "imap.gmail.com:993", "smtp.gmail.com:465"),
    ("icloud.com me.com mac.com", "imap.mail.me.com:993", "smtp.mail.me.com:587"),
    ("fastmail.com fastmail.fm", "imap.fastmail.com:993", "smtp.fastmail.com:465"),
    ("qq.com foxmail.com", "imap.qq.com:993", "smtp.qq.com:465"),
    ("163.com", "imap.163.com:993", "smtp.163.com:465"),
    ("126.com", "imap.126.com:993", "smtp.126.com:465"),
];
const NEEDING_OAUTH: [&str; 4] = ["outlook.com", "hotmail.com", "live.com", "msn.com"];
const PORTS_WITH_TLS: [u16; 2] = [993, 465];

pub struct Account {
    pub name: String,
    pub address: Address,
    pub user: String,
    pub password: String,
    pub imap: Server,
    pub smtp: Server,
    /// SHA-256 of the certificates that the person trusts. With any, no other is accepted.
    pub trusted: Vec<String>,
}

pub struct Server {
    pub host: String,
    pub port: u16,
    pub security: Security,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Security {
    Tls,
    StartTls,
    None,
}

pub fn places(world: &World) -> Result<Vec<&Place>, Refusal> {
    let all: Vec<_> = world.places_of(PlaceKind::Mail).collect();
    if all.is_empty() {
        return Err(Cause::UnknownName.because("No mail account has been added to Belay yet. Add one first."));
    }
    Ok(all)
}

pub fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

impl Account {
    pub fn of(place: &Place, world: &World) -> Result<Self> {
        let wrong = |problem: String| Cause::Malformed.because(problem);
        let address: Address =
            place.address.parse().map_err(|_| wrong(format!("“{}” is no mail address.", place.address)))?;
        let (option, domain) = (|name: &str| place.options.get(name).map(String::as_str), fold(address.domain()));
        if NEEDING_OAUTH.contains(&&*domain) && option("imap").is_none() {
            return Err(Cause::Impossible
                .because(format!("{domain} allows only OAuth, which Belay does not speak."))
                .into());
        }
        let preset = PRESETS.iter().find(|(domains, ..)| domains.split(' ').any(|known| known == domain));
        let server = |kind: &str, usual: Option<&str>| {
            let missing = || wrong(format!("Give the {} server as HOST:PORT.", kind.to_uppercase()));
            let (host, port) = option(kind).or(usual).and_then(|it| it.rsplit_once(':')).ok_or_else(missing)?;
            let port = port.parse().map_err(|_| missing())?;
            let security = match option("security") {
                Some("none") if is_loopback(host) => Security::None,
                Some("none") => {
                    return Err(Cause::Denied.because(format!("{host} is not this machine, so it needs TLS.")));
                }
                Some("tls") => Security::Tls,
                None if PORTS_WITH_TLS.contains(&port) => Security::Tls,
                _ => Security::StartTls,
            };
            Ok(Server { host: host.trim_matches(['[', ']']).to_owned(), port, security })
        };
        Ok(Self {
            imap: server("imap", preset.map(|it| it.1))?,
            smtp: server("smtp", preset.map(|it| it.2))?,
            name: place.name.clone(),
            user: option("user").unwrap_or(&place.address).to_owned(),
            password: world.secrets.of(place)?.unwrap_or_default(),
            trusted: option("trust")
                .unwrap_or_default()
                .split_whitespace()
                .map(|it| it.replace(':', "").to_lowercase())
                .collect(),
            address,
        })
    }

    /// For a change or a send.
    pub fn writable(name: &str, world: &World) -> Result<Self> {
        let place = world.place(PlaceKind::Mail, name)?;
        place.require_writable()?;
        Self::of(place, world)
    }

    /// A server's words, without the password in any form in which it was sent.
    pub fn reason(&self, words: &str) -> String {
        let Self { user, password, .. } = self;
        let secrets = [
            BASE64_STANDARD.encode(format!("\0{user}\0{password}")),
            BASE64_STANDARD.encode(password),
            password.replace('\\', "\\\\").replace('"', "\\\""),
            password.clone(),
        ];
        reason::shown(words, &secrets)
    }

    pub fn wrong_password(&self, server: &Server, answer: &str) -> Error {
        let cause = format!("{answer}. Check the user name, and use an app password if your provider has them");
        Error::fault(format!("sign in to {} as {}", server.host, self.user), cause)
    }
}

impl Server {
    pub fn untrusted(&self, fingerprint: &str) -> Error {
        let cause = format!(
            "its certificate is not trusted, or has changed. If it is your own server's, add the account with --trust {fingerprint}"
        );
        Error::fault(format!("reach {}:{} safely", self.host, self.port), cause)
    }

    pub fn fault(&self, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        Error::fault(format!("talk to {}:{}", self.host, self.port), cause)
    }
}
