//! The skills that write mail: to people, or to each row.

mod answering;
mod desk;
mod enclosure;
mod letter;
mod smtp;
mod template;

use std::collections::HashSet;

use belay_executor::{Binding, Bound, Previewing, Recipient, Result, World};
use belay_intent::{Cause, Origin, Refusal, Row, Schema, Table, counted, fold, name_words};
use serde::Deserialize;

pub use answering::{forward, reply};
pub use desk::Fate;
pub use enclosure::{Enclosure, attach};
pub use letter::Letter;
pub use smtp::{Outgoing, Smtp};

use crate::people::Books;
use desk::Desk;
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
    let column =
        arguments.column.as_ref().map_or_else(|| addresses_in(binding.input), |it| binding.input.index_of(it))?;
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

/// A column called "address" may be postal, so it comes last.
fn addresses_in(schema: &Schema) -> Result<usize, Refusal> {
    let fits = |name: &str| name == "address" || name_words(name).concat().contains("mail") || name.contains("邮箱");
    let fitting = schema.fields.iter().enumerate().filter(|(_, field)| fits(&field.name));
    let best = fitting.min_by_key(|(_, field)| field.name == "address").map(|(at, _)| at);
    best.ok_or_else(|| Cause::UnknownName.because("These rows have no column of mail addresses. Name one."))
}
