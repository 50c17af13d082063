//! The skills that reply to a message.

use std::collections::BTreeSet;
use std::sync::Arc;

use belay_executor::{Binding, Bound, Previewing, Recipient, Result};
use belay_intent::{Cause, Item, Row, Table, counted, fold};
use mail_parser::Message;

use super::desk::Desk;
use super::{Enclosure, Fate, Letter, Wording, letter, prefixed, writing};
use crate::item::{MessageItem, read_each};
use crate::message;
use crate::people::Books;

pub fn reply(wording: Wording, to_all: bool, fate: Fate, books: &Arc<Books>, binding: &Binding) -> Result<Bound> {
    let (books, template) = (books.clone(), wording.template(binding.world)?);
    template.check(binding.input)?;
    let work = move |table: &Table, previewing: &mut Previewing| {
        let enclosure = Enclosure::given(previewing);
        let Some(latest) = latest_from_one_person(&table.rows, previewing)? else { return Ok(()) };
        let template = if wording.by_the_model { template.worded(previewing)? } else { template };
        read_each(std::slice::from_ref(latest), previewing, |item, bytes, previewing| {
            let (desk, original) =
                (Desk::at(Some(&item.account), fate, &books, previewing.world)?, message::parse(bytes));
            let recipients = answered(item, &original, to_all, &desk, previewing)?;
            let letter = letter(&template, (&table.schema, latest), &enclosure, recipients)?;
            let quoted: String =
                message::text_with_links(&original).lines().map(|line| format!("\n> {line}")).collect();
            let body = format!("{}\n\n{} wrote:{quoted}", letter.body, item.head.sender);
            let letter =
                Letter { subject: prefixed("Re:", &item.head.subject), body, thread: thread_of(&original), ..letter };
            desk.post(letter, Some(item.key()), previewing)
        })
    };
    Ok(writing(work, binding.input.clone()))
}

fn latest_from_one_person<'a>(rows: &'a [Row], previewing: &mut Previewing) -> Result<Option<&'a Row>> {
    let heads = || rows.iter().filter_map(|row| Some((row, &row.item::<MessageItem>()?.head)));
    let senders: BTreeSet<_> = heads().map(|(_, head)| fold(&head.sender.address)).collect();
    if senders.len() > 1 {
        let listed = senders.into_iter().take(5).collect::<Vec<_>>().join(" or ");
        return Err(Cause::Ambiguous.because(format!("Whom should this answer: {listed}? Give the address.")).into());
    } else if rows.len() > 1 {
        previewing.assume(format!("The latest of {} is answered", counted(rows.len(), "mail")));
    }
    Ok(heads().max_by_key(|(_, head)| head.arrived).map(|(row, _)| row))
}

/// Who gets the reply.
fn answered(
    MessageItem { head, mail, .. }: &MessageItem,
    original: &Message,
    to_all: bool,
    desk: &Desk,
    previewing: &mut Previewing,
) -> Result<Vec<Recipient>> {
    let direct = message::people(original.reply_to().or(original.from()));
    if direct.iter().any(|person| fold(&person.address) != fold(&head.sender.address)) {
        previewing.need_a_person(format!("{} asks for replies to go to another address.", mail.summary));
    }
    let copied = head.recipients.iter().filter(|it| to_all && fold(&it.address) != fold(&desk.place.address));
    let all = direct.iter().map(|it| (it, false)).chain(copied.map(|it| (it, true)));
    let recipients = all.map(|(it, is_copied)| desk.recipient(&it.address, is_copied)).collect::<Result<Vec<_>>>()?;
    if recipients.is_empty() {
        return Err(Cause::Impossible.because(format!("{} has no sender to answer.", mail.summary)).into());
    }
    Ok(recipients)
}

/// Without the ids that could break out of a header.
fn thread_of(original: &Message) -> Vec<String> {
    let earlier = original.references().as_text_list().into_iter().flatten().map(AsRef::as_ref);
    let is_plain = |id: &&str| id.bytes().all(|it| it.is_ascii_graphic() && !b"<>".contains(&it));
    earlier.chain(original.message_id()).filter(is_plain).map(str::to_owned).collect()
}
