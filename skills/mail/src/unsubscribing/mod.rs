//! Leaving a mailing list. The sender chose the address, so a person must approve it.

mod public_address;

use std::collections::HashSet;
use std::sync::Arc;

use belay_executor::{
    Binding, Bound, Delivery, Description, Dispatch, Impact, Outbox, Previewing, Result, Role, Verb, World,
};
use belay_intent::{Cause, Item, Row, fold, one_line};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::item::{MessageItem, read_each};
use crate::message;
use crate::people::Books;
use crate::sending::{Desk, Fate, Letter};
use crate::webhook::{Failure, Request};
use public_address::{PublicOnly, require_public};

/// A request as RFC 8058 has it. The journal holds these, so the serialised form may only be extended.
#[derive(Serialize, Deserialize)]
pub struct OneClick {
    account: String,
    sender: String,
    url: String,
}

pub fn bind(books: &Arc<Books>, binding: &Binding) -> Bound {
    let books = books.clone();
    Bound::new(binding.input.clone(), move |table, previewing| {
        previewing.need_a_person("The address to unsubscribe at was taken from received mail.");
        let mut reasons = Vec::new();
        let latest = latest_of_each_sender(&table.rows);
        read_each(&latest, previewing, |item, bytes, previewing| {
            reasons.extend(leave(item, &message::parse(bytes), &books, previewing)?);
            Ok(())
        })?;
        if !reasons.is_empty() && reasons.len() == latest.len() {
            return Err(Cause::Impossible.because(reasons.join(". ") + ".").into());
        }
        reasons.into_iter().for_each(|reason| previewing.assume(reason));
        Ok(table)
    })
}

/// A shop's receipts are not from its list, so any that is goes first.
fn latest_of_each_sender(rows: &[Row]) -> Vec<Row> {
    let mut mails: Vec<_> = rows.iter().filter_map(|row| Some((row, &row.item::<MessageItem>()?.head))).collect();
    mails.sort_by_key(|(_, head)| std::cmp::Reverse((head.is_bulk, head.arrived)));
    let mut seen = HashSet::new();
    mails.into_iter().filter(|(_, head)| seen.insert(fold(&head.sender.address))).map(|(row, _)| row.clone()).collect()
}

/// Proposes the request, or returns why there is none.
fn leave(
    item: &MessageItem,
    mail: &mail_parser::Message,
    books: &Books,
    previewing: &mut Previewing,
) -> Result<Option<String>> {
    let header: String = mail.header_raw("List-Unsubscribe").unwrap_or_default().split_whitespace().collect();
    let links: Vec<_> = header.split(['<', '>']).skip(1).step_by(2).flat_map(Url::parse).collect();
    let link = |scheme: &str| links.iter().find(|link| link.scheme() == scheme);
    let takes_one_click =
        mail.header_raw("List-Unsubscribe-Post").is_some_and(|value| fold(value).contains("one-click"));
    let (sender, web) = (item.head.sender.to_string(), link("https").or(link("http")));
    let desk = Desk::at(Some(&item.account), Fate::Send, books, previewing.world)?;
    if let Some(url) = link("https").filter(|url| takes_one_click && require_public(url).is_ok()) {
        let request = OneClick { account: item.account.clone(), sender, url: url.to_string() };
        previewing.send(request, Some(item.key()))?;
    } else if let Some(url) = link("mailto") {
        desk.post(letter(url, &desk)?, Some(item.key()), previewing)?;
    } else {
        return Ok(Some(match web.map(|url| require_public(url).map(|()| url)) {
            Some(Ok(url)) => format!("{sender} can be left only on its web page. Open {url} yourself"),
            Some(Err(private)) => format!("{sender} asks for a request to {private}, which is a private address"),
            None => format!("{sender} gives no way to unsubscribe"),
        }));
    }
    Ok(None)
}

fn letter(mailto: &Url, desk: &Desk) -> Result<Letter> {
    let asked = |name: &str| mailto.query_pairs().find(|(key, _)| fold(key) == name).map(|(_, value)| one_line(&value));
    Ok(Letter {
        recipients: vec![desk.recipient(&percent_decode_str(mailto.path()).decode_utf8_lossy(), false)?],
        subject: asked("subject").unwrap_or_else(|| "unsubscribe".into()),
        body: asked("body").unwrap_or_else(|| "unsubscribe".into()),
        ..Letter::default()
    })
}

impl Dispatch for OneClick {
    const DOMAIN: &'static str = "unsubscribe";

    fn describe(&self) -> Description {
        Description {
            kind: "mail.unsubscribe",
            verb: Verb { doing: "Leave", done: "Left" },
            noun: "list",
            count: 1,
            whereto: None,
            summary: format!("{} ({})", self.sender, self.url),
            note: None,
            detail: None,
        }
    }

    fn impact(&self) -> Impact {
        let places = vec![self.account.clone()];
        Impact { role: Role::Send, places, same_as: Some("mail.send"), recipients: 1, ..Impact::default() }
    }

    fn send(all: &[&Self], _: &World, outbox: &mut dyn Outbox) -> Result<()> {
        for (index, Self { sender, url, .. }) in all.iter().enumerate() {
            let (media_type, body) = ("application/x-www-form-urlencoded", "List-Unsubscribe=One-Click".to_owned());
            outbox.begin(index)?;
            let delivery =
                match (Request { url, style: "form", media_type, body }).post_through(PublicOnly, crate::TIMEOUT) {
                    Ok(()) => Delivery::Sent { to_all: true, remark: None },
                    Err(Failure::Refused(why)) => Delivery::Refused(format!("{sender} did not take it: {why}.")),
                    Err(Failure::Busy(why)) => {
                        Delivery::Deferred { reached: Vec::new(), why: format!("{sender} cannot take it now: {why}.") }
                    }
                    Err(Failure::Unknown(why)) => Delivery::Unknown(why),
                };
            outbox.end(index, delivery)?;
        }
        Ok(())
    }
}
