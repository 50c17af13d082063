//! Skills that find, file and send mail, and post to webhooks.

mod account;
mod attachments;
mod filing;
mod find;
mod html;
mod imap;
mod item;
mod mailbox;
mod message;
mod people;
mod reason;
mod search;
mod sending;
mod tls;
mod webhook;

use std::sync::Arc;
use std::time::Duration;

use belay_disk::FileEffect;
use belay_executor::{Binding, Bound, Domain, Error, Place, PlaceKind, Result, Skills, World, domain, sending_domain};
use belay_intent::{Catalog, Cause, Name, NameKind, Package, Schema, Step};
use serde::Deserialize;

use account::Account;
use filing::Filing;
use sending::Fate;
pub use webhook::tell;

/// How long a server may be silent.
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct MailSkills {
    package: Package,
    schema: Schema,
    books: Arc<people::Books>,
}

#[derive(Deserialize)]
struct Towards {
    #[serde(alias = "name")]
    to: String,
    only: Option<String>,
}

impl MailSkills {
    pub fn new() -> Result<Self> {
        let words = [include_str!("../words/en.toml"), include_str!("../words/zh.toml")];
        let package = Package::parse(include_str!("../manifest.toml"), &words);
        let package = package.map_err(|cause| Error::fault("load the mail skills", cause))?;
        let schema = Schema {
            fields: package.rows.get("message").cloned().unwrap_or_default(),
            noun: "mail".into(),
            source: None,
        };
        Ok(Self { package, schema, books: Arc::default() })
    }
}

impl Skills for MailSkills {
    fn package(&self) -> Package {
        self.package.clone()
    }

    fn domains(&self) -> Vec<Domain> {
        let sends = [sending_domain::<sending::Outgoing>(), sending_domain::<webhook::Post>()];
        [domain::<filing::MailEffect>(), domain::<FileEffect>()].into_iter().chain(sends).collect()
    }

    fn bind(&self, step: &Step, binding: &Binding) -> Result<Bound> {
        let (books, towards) = (&self.books, || step.arguments::<Towards>());
        match step.skill.as_str() {
            "mail.find" => find::bind(step.arguments()?, &self.schema, binding),
            "mail.move" => filing::relocate(towards()?.to, Filing::Move, binding),
            "mail.archive" => filing::relocate("Archive".into(), Filing::Archive, binding),
            "mail.trash" => filing::relocate("Trash".into(), Filing::Trash, binding),
            "mail.mark_read" => Ok(filing::flag("\\Seen", true, binding)),
            "mail.mark_unread" => Ok(filing::flag("\\Seen", false, binding)),
            "mail.flag" => Ok(filing::flag("\\Flagged", true, binding)),
            "mail.unflag" => Ok(filing::flag("\\Flagged", false, binding)),
            "mail.new_folder" => filing::new_folder(towards()?.to, binding),
            "mail.save_attachments" => attachments::save(towards()?.to, towards()?.only, binding),
            "mail.attach" => {
                sending::attach(self.package.manifest(&step.skill).map_or(&[], |it| &it.prepares), binding)
            }
            "mail.send" => sending::to_people(step.arguments()?, Fate::Send, books, binding),
            "mail.draft" => sending::to_people(step.arguments()?, Fate::Draft, books, binding),
            "mail.merge" => sending::to_each_row(step.arguments()?, books, binding),
            "mail.reply" => sending::reply(step.arguments()?, Fate::Send, books, binding),
            "mail.draft_reply" => sending::reply(step.arguments()?, Fate::Draft, books, binding),
            "mail.forward" => sending::forward(step.arguments()?, books, binding),
            "webhook.post" => webhook::bind(step.arguments()?, binding),
            other => Err(Cause::NoSuchSkill.because(format!("There is no skill {other}.")).into()),
        }
    }

    fn fields_wanted(&self, step: &Step, world: &World) -> Vec<String> {
        let arguments = step.arguments::<sending::Arguments>().ok().filter(|_| step.skill == "mail.merge");
        arguments.map_or(Vec::new(), |arguments| arguments.columns_wanted(world))
    }

    fn lookup(&self, is_mentioned: &dyn Fn(&str) -> bool, world: &World) -> Catalog {
        let name = |name: &str, kind| Name { path: name.to_owned(), label: name.to_owned(), kind };
        let mut catalog: Catalog =
            world.places_of(PlaceKind::Webhook).map(|place| name(&place.name, NameKind::Webhook)).collect();
        // No server is troubled for a request that has nothing to do with mail.
        let accounts: Vec<_> =
            world.places_of(PlaceKind::Mail).filter(|_| is_mentioned("correspondence") || is_mentioned("@")).collect();
        for place in &accounts {
            let lead = if accounts.len() > 1 { format!("{}/", place.name) } else { String::new() };
            match self.books.of(place, world) {
                Ok(book) => catalog.extend(book.names(&lead, is_mentioned)),
                Err(error) => catalog.push(name(&place.name, NameKind::Unusable(error.to_string()))),
            }
            catalog.push(name(&place.name, NameKind::Account));
        }
        let templates = world.templates("txt").into_iter().filter(|_| !accounts.is_empty());
        catalog.extend(templates.map(|template| name(&template, NameKind::Template)));
        catalog
    }

    fn test(&self, place: &Place, world: &World) -> Result<()> {
        match place.kind {
            PlaceKind::Mail => {
                imap::Imap::open(Account::of(place, world)?)?;
                if !place.read_only {
                    sending::Smtp::open(Account::of(place, world)?).map_err(|unavailable| unavailable.error)?;
                }
                Ok(())
            }
            PlaceKind::Webhook => webhook::test(place, world),
            _ => Ok(()),
        }
    }
}
