//! The skills that write mail: to people, to each row, or in answer to a message.

mod enclosure;
mod letter;
mod smtp;
mod template;

use std::collections::HashSet;
use std::sync::Arc;

use belay_executor::{Binding, Bound, Place, PlaceKind, Previewing, Recipient, Result, World};
use belay_intent::{Cause, Item, Origin, Row, Schema, Table, counted, fold, name_words};
use serde::Deserialize;

pub use enclosure::{Enclosure, attach};
pub use letter::Letter;
pub use smtp::{Outgoing, Smtp};

use crate::find::{MessageItem, read_each};
use crate::people::{Book, Books};
use crate::{account, attachments, filing, message};
use letter::{Staged, address};
use template::Template;

const LONGEST_GIST: usize = 1000;

/// The arguments of all these skills. L1 has already held each to its own.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments {
    to: Vec<String>,
    cc: Vec<String>,
    subject: Option<String>,
    body: Option<String>,
    template: Option<String>,
    account: Option<String>,
    column: Option<String>,
    only_one: bool,
    to_all: bool,
    worded: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Send,
    Draft,
}

/// How many letters the steps so far have written, and to how many people.
#[derive(Default)]
struct Written(usize, usize);

/// An account, ready to write from.
struct Desk {
    place: Place,
    book: Arc<Book>,
    fate: Fate,
}

impl Desk {
    fn at(account: Option<&str>, fate: Fate, books: &Books, world: &World) -> Result<Self> {
        let all = account::places(world)?;
        let usual = all.iter().find(|place| !place.read_only).unwrap_or(&all[0]);
        let place = account.map_or(Ok(*usual), |name| world.place(PlaceKind::Mail, name))?;
        place.require_writable()?;
        Ok(Self { place: place.clone(), book: books.of(place, world)?, fate })
    }

    fn recipient(&self, text: &str, is_copied: bool) -> Result<Recipient> {
        let address = address(text)?.to_string();
        Ok(Recipient { is_new: self.book.is_new(&address), address, is_copied })
    }

    fn named(&self, arguments: &Arguments) -> Result<Vec<Recipient>> {
        let said = arguments.to.iter().map(|it| (it, false)).chain(arguments.cc.iter().map(|it| (it, true)));
        said.map(|(said, is_copied)| self.recipient(&self.book.resolve(said)?, is_copied)).collect()
    }

    fn post(&self, mut letter: Letter, item: Option<String>, previewing: &mut Previewing) -> Result<()> {
        let mut seen = HashSet::new();
        letter.recipients.retain(|recipient| seen.insert(fold(&recipient.address)));
        enclosure::admit_size(letter.attachments.iter().map(|it| it.size).sum())?;
        let (world, task, Written(letters, recipients)) = (previewing.world, previewing.task, previewing.shared());
        (*letters, *recipients) = (*letters + 1, *recipients + letter.recipients.len());
        world.limits.admit_recipients(*recipients)?;
        (letter.written, letter.from) = (world.now.timestamp(), self.place.address.clone());
        let unique = blake3::hash(format!("{task} {letters} {:?}", letter.written).as_bytes());
        letter.id = format!("{}@{}", &unique.to_hex()[..32], address(&letter.from)?.domain());
        match self.fate {
            Fate::Send => previewing.send(Outgoing { account: self.place.name.clone(), letter }, item),
            Fate::Draft => filing::save_draft(&self.place.name, letter, previewing),
        }
    }
}

impl Arguments {
    fn template(&self, world: &World) -> Result<Template> {
        if self.worded && self.body.as_ref().is_none_or(|gist| gist.trim().is_empty() || gist.len() > LONGEST_GIST) {
            let problem = "The model words a mail from a few sentences. Give them after “saying”.";
            return Err(Cause::Impossible.because(problem).into());
        }
        Template::new(self.template.as_deref(), self.subject.as_deref(), self.body.as_deref(), world)
    }

    /// What a merge needs of its rows' table, or of a table that it links to.
    pub fn columns_wanted(&self, world: &World) -> Vec<String> {
        let template = self.template(world).unwrap_or_default();
        template.columns().chain(["email"]).map(str::to_owned).collect()
    }
}

fn letter(
    template: &Template,
    (schema, row): (&Schema, &Row),
    enclosure: &Enclosure,
    recipients: Vec<Recipient>,
) -> Result<Letter> {
    if template.is_empty() && enclosure.title.is_empty() {
        return Err(Cause::Ambiguous
            .because("What should the mail say? Add “saying …”, a template or something to attach.")
            .into());
    }
    let (subject, body) = template.fill(schema, row, &enclosure.title);
    Ok(Letter {
        recipients,
        subject,
        body: enclosure.after(&body),
        attachments: enclosure.files.clone(),
        ..Letter::default()
    })
}

fn writing(work: impl FnOnce(&Table, &mut Previewing) -> Result<()> + 'static, output: Schema) -> Bound {
    Bound::new(output, |table, previewing| work(&table, previewing).map(|()| table))
}

pub fn to_people(arguments: Arguments, fate: Fate, books: &Books, binding: &Binding) -> Result<Bound> {
    let (desk, template) =
        (Desk::at(arguments.account.as_deref(), fate, books, binding.world)?, arguments.template(binding.world)?);
    let recipients = desk.named(&arguments)?;
    template.check(&Schema::default())?;
    let work = move |table: &Table, previewing: &mut Previewing| {
        let template = if arguments.worded { template.worded(previewing)? } else { template };
        let letter = letter(&template, (&table.schema, &Row::default()), &Enclosure::take(previewing), recipients)?;
        desk.post(letter, None, previewing)
    };
    Ok(writing(work, Schema::default()))
}

pub fn to_each_row(arguments: Arguments, books: &Books, binding: &Binding) -> Result<Bound> {
    let (desk, template) =
        (Desk::at(arguments.account.as_deref(), Fate::Send, books, binding.world)?, arguments.template(binding.world)?);
    template.check(binding.input)?;
    let holds_addresses =
        |name: &str| name == "address" || name_words(name).concat().contains("mail") || name.contains("邮箱");
    let usual = || {
        binding
            .input
            .fields
            .iter()
            .enumerate()
            .filter(|(_, it)| holds_addresses(&it.name))
            .min_by_key(|(_, it)| it.name == "address")
    };
    let lacking = || Cause::UnknownName.because("These rows have no column of mail addresses. Name one.");
    let column = arguments
        .column
        .as_ref()
        .map_or_else(|| usual().map(|(at, _)| at).ok_or_else(lacking), |name| binding.input.index_of(name))?;
    let work = move |table: &Table, previewing: &mut Previewing| {
        let (enclosure, mut seen) = (Enclosure::take(previewing), HashSet::new());
        let (rows, without): (Vec<_>, Vec<_>) =
            table.rows.iter().partition(|row| !row.cell(column).to_string().trim().is_empty());
        let addresses: std::collections::BTreeSet<_> =
            rows.iter().map(|row| fold(&row.cell(column).to_string())).collect();
        if arguments.only_one && addresses.len() > 1 {
            let listed: Vec<_> = addresses.into_iter().take(5).collect();
            return Err(Cause::Ambiguous
                .because(format!("Which do you mean: {}? Give the address.", listed.join(" or ")))
                .into());
        }
        if !without.is_empty() {
            previewing.assume(format!("{} with no address left out", counted(without.len(), "row")));
        }
        match table.schema.fields[column].origin {
            Origin::Stored => {}
            Origin::Received => previewing.need_a_person("The recipients were taken from received mail."),
            Origin::Model => previewing.need_a_person("The recipients were read by the model."),
        }
        for row in rows {
            let letter = letter(
                &template,
                (&table.schema, row),
                &enclosure,
                vec![desk.recipient(&row.cell(column).to_string(), false)?],
            )?;
            if seen.insert((fold(&letter.recipients[0].address), letter.subject.clone(), letter.body.clone())) {
                desk.post(letter, row.item.as_ref().map(|item| item.key()), previewing)?;
            }
        }
        Ok(())
    };
    Ok(writing(work, binding.input.clone()))
}

/// Answers the latest of the messages, which must all be from one person.
pub fn reply(arguments: Arguments, fate: Fate, books: &Arc<Books>, binding: &Binding) -> Result<Bound> {
    let (books, template) = (books.clone(), arguments.template(binding.world)?);
    template.check(binding.input)?;
    let work = move |table: &Table, previewing: &mut Previewing| {
        let (head, enclosure) = (
            |row: &Row| row.item::<MessageItem>().map(|it| it.head.clone()).unwrap_or_default(),
            Enclosure::take(previewing),
        );
        let senders: std::collections::BTreeSet<_> =
            table.rows.iter().map(|row| fold(&head(row).sender.address)).collect();
        let Some(latest) = table.rows.iter().max_by_key(|row| head(row).arrived) else { return Ok(()) };
        if senders.len() > 1 {
            let listed: Vec<_> = senders.into_iter().take(5).collect();
            return Err(Cause::Ambiguous
                .because(format!("Whom should this answer: {}? Give the address.", listed.join(" or ")))
                .into());
        } else if table.rows.len() > 1 {
            previewing.assume(format!("The latest of {} is answered", counted(table.rows.len(), "mail")));
        }
        let template = if arguments.worded { template.worded(previewing)? } else { template };
        read_each(std::slice::from_ref(latest), previewing, |item, bytes, previewing| {
            let (desk, original) =
                (Desk::at(Some(&item.account), fate, &books, previewing.world)?, message::parse(bytes));
            let mut to = message::people(original.reply_to().or(original.from()));
            if to.iter().any(|person| fold(&person.address) != fold(&item.head.sender.address)) {
                previewing.need_a_person(format!("{} asks for replies to go to another address.", item.mail.summary));
            }
            let direct = to.len();
            to.extend(
                item.head
                    .recipients
                    .iter()
                    .filter(|it| arguments.to_all && fold(&it.address) != fold(&desk.place.address))
                    .cloned(),
            );
            let recipients = to
                .iter()
                .enumerate()
                .map(|(index, it)| desk.recipient(&it.address, index >= direct))
                .collect::<Result<Vec<_>>>()?;
            if recipients.is_empty() {
                return Err(Cause::Impossible
                    .because(format!("{} has no sender to answer.", item.mail.summary))
                    .into());
            }
            let letter = letter(&template, (&table.schema, latest), &enclosure, recipients)?;
            let quoted: String = message::text(&original).lines().map(|line| format!("\n> {line}")).collect();
            let earlier = original
                .references()
                .as_text_list()
                .into_iter()
                .flatten()
                .map(AsRef::as_ref)
                .chain(original.message_id());
            let thread = earlier
                .filter(|id| id.bytes().all(|it| it.is_ascii_graphic() && !b"<>".contains(&it)))
                .map(str::to_owned)
                .collect();
            let body = format!("{}\n\n{} wrote:{quoted}", letter.body, item.head.sender);
            desk.post(
                Letter { subject: prefixed("Re:", &item.head.subject), body, thread, ..letter },
                Some(item.key()),
                previewing,
            )
        })
    };
    Ok(writing(work, binding.input.clone()))
}

pub fn forward(arguments: Arguments, books: &Arc<Books>, binding: &Binding) -> Result<Bound> {
    let books = books.clone();
    Desk::at(None, Fate::Send, &books, binding.world)?.named(&arguments)?;
    let work = move |table: &Table, previewing: &mut Previewing| {
        previewing.world.limits.admit_recipients(table.rows.len() * arguments.to.len())?;
        read_each(&table.rows, previewing, |item, bytes, previewing| {
            let (desk, original, head) = (
                Desk::at(Some(&item.account), Fate::Send, &books, previewing.world)?,
                message::parse(bytes),
                &item.head,
            );
            let (note, date) = (
                arguments.body.as_deref().unwrap_or_default(),
                original.date().map(|it| it.to_rfc822()).unwrap_or_default(),
            );
            let body = format!(
                "{note}\n\n-- Forwarded --\nFrom: {}\nDate: {date}\nSubject: {}\n\n{}",
                head.sender,
                head.subject,
                message::text(&original)
            );
            let attachments = attachments::of(&original)
                .into_iter()
                .map(|(name, contents)| Staged::new(&name, &contents, previewing));
            let letter = Letter {
                recipients: desk.named(&arguments)?,
                subject: prefixed("Fwd:", &head.subject),
                body: body.trim_start().to_owned(),
                attachments: attachments.collect::<Result<_>>()?,
                ..Letter::default()
            };
            desk.post(letter, Some(item.key()), previewing)
        })
    };
    Ok(writing(work, binding.input.clone()))
}

fn prefixed(prefix: &str, subject: &str) -> String {
    if fold(subject).starts_with(&fold(prefix)) { subject.to_owned() } else { format!("{prefix} {subject}") }
}
