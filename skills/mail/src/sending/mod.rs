//! The skills that write mail: to people, or to each row.

mod address_column;
mod answering;
mod each_person;
mod enclosure;
mod forwarding;
mod mailer;
mod outgoing;
mod receipt;
mod sender;
mod sent_copy;
mod smtp;
mod template;

use std::collections::HashSet;

use belay_executor::{Binding, Bound, Previewing, Recipient, Result, World};
use belay_message::{Message, message};
use belay_plan::{Cause, Origin, Row, Schema, Table, fold};

pub use answering::reply;
pub use each_person::{WANTED_FOR_EACH_PERSON, to_each_person};
pub use enclosure::{Enclosure, attach};
pub use forwarding::forward;
pub use mailer::{Mailer, SIGNATURE, SendOrDraft};
pub use outgoing::Outgoing;
pub use smtp::Smtp;

use crate::letter::Letter;
use address_column::AddressColumn;
use template::Template;

const LONGEST_GIST: usize = 1000;

/// Addresses, or names of correspondents.
pub struct People {
    pub to: Vec<String>,
    pub cc: Vec<String>,
}

/// What a mail is to say.
pub struct Wording {
    pub template: Option<String>,
    pub subject: Option<String>,
    pub body: Option<String>,
    /// The body is only its gist.
    pub by_the_model: bool,
}

impl Wording {
    fn template(&self, world: &World) -> Result<Template> {
        if self.by_the_model
            && self.body.as_ref().is_none_or(|gist| gist.trim().is_empty() || gist.len() > LONGEST_GIST)
        {
            return Err(Cause::Impossible.because(message!("mail-needs-gist")).into());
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
        return Err(Cause::Ambiguous.because(message!("mail-needs-text")).into());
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

pub fn to_people(people: &People, wording: Wording, mailer: Mailer, world: &World) -> Result<Bound> {
    let template = wording.template(world)?;
    let recipients = mailer.named(people)?;
    template.check(&Schema::default())?;
    let work = move |table: &Table, previewing: &mut Previewing| {
        let template = if wording.by_the_model { template.worded(previewing)? } else { template };
        let letter = letter(&template, (&table.schema, &Row::default()), &Enclosure::given(previewing), recipients)?;
        mailer.post(letter, None, previewing)
    };
    Ok(writing(work, Schema::default()))
}

pub fn to_each_row(
    column: Option<&str>,
    only_one: bool,
    wording: &Wording,
    mailer: Mailer,
    binding: &Binding,
) -> Result<Bound> {
    let template = wording.template(binding.world)?;
    template.check(binding.input)?;
    let addresses = AddressColumn::among(binding.input, column)?;
    let work = move |table: &Table, previewing: &mut Previewing| {
        let column = addresses.only_one_in(table)?;
        let enclosure = Enclosure::given(previewing);
        let mut seen = HashSet::new();
        let rows = with_an_address(table, column, previewing);
        let addresses: std::collections::BTreeSet<_> =
            rows.iter().map(|row| fold(&row.cell(column).to_string())).collect();
        if only_one && addresses.len() > 1 {
            let choices = Message::joined("mail-between-choices", addresses.iter().take(5).map(Message::verbatim));
            return Err(Cause::Ambiguous.because(message!("mail-which-address", choices)).into());
        }
        for row in rows {
            let recipient = mailer.recipient(&row.cell(column).to_string(), false)?;
            let letter = letter(&template, (&table.schema, row), &enclosure, vec![recipient])?;
            if seen.insert((fold(&letter.recipients[0].address), letter.subject.clone(), letter.body.clone())) {
                mailer.post(letter, row.item.as_ref().map(|item| item.key()), previewing)?;
            }
        }
        Ok(())
    };
    Ok(writing(work, binding.input.clone()))
}

/// Also says what is left out, and asks for a person if a stranger may have chosen the addresses.
fn with_an_address<'a>(table: &'a Table, column: usize, previewing: &mut Previewing) -> Vec<&'a Row> {
    let (rows, without): (Vec<_>, Vec<_>) =
        table.rows.iter().partition(|row| !row.cell(column).to_string().trim().is_empty());
    if !without.is_empty() {
        previewing.assume(message!("mail-rows-without-address", count = without.len()));
    }
    match table.schema.fields[column].origin {
        Origin::Stored => {}
        Origin::Received => previewing.need_a_person(message!("mail-recipients-from-mail")),
        Origin::Model => previewing.need_a_person(message!("mail-recipients-from-model")),
    }
    rows
}

fn prefixed(prefix: &str, subject: &str) -> String {
    if fold(subject).starts_with(&fold(prefix)) { subject.to_owned() } else { format!("{prefix} {subject}") }
}
