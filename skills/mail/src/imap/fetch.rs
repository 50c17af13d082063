//! Reading messages of the folder that is open.

use std::collections::HashMap;

use belay_executor::Result;
use belay_message::message;
use belay_plan::one_line;
use imap_proto::{AttributeValue, BodyStructure, Response};
use jiff::Timestamp;

use super::{Command, Imap, Opened, sets, unescaped};
use crate::parsing::{Head, file_name, fingerprint, parse, people};

const HEADERS: &str = "BODY.PEEK[HEADER.FIELDS (FROM TO CC SUBJECT DATE MESSAGE-ID REFERENCES IN-REPLY-TO PRECEDENCE AUTO-SUBMITTED LIST-ID LIST-UNSUBSCRIBE)]";

/// Takes a message's number and what was asked of it.
type Each<'a> = &'a mut dyn FnMut(u32, Vec<AttributeValue>);

impl Imap {
    pub fn heads(&mut self, uids: &[u32]) -> Result<Vec<Head>> {
        let mut heads = Vec::new();
        let labels = if self.has_labels() { "X-GM-MSGID X-GM-LABELS " } else { "" };
        let items = format!("FLAGS INTERNALDATE RFC822.SIZE {labels}{HEADERS}");
        self.fetch_all(uids, &items, &mut |uid, attributes| {
            let mut head = Head { uid, ..Head::default() };
            attributes.into_iter().for_each(|attribute| note(attribute, &mut head));
            // The server may also tell, unasked, of flags that another program has changed.
            heads.extend((!head.print.is_empty()).then_some(head));
        })?;
        Ok(heads)
    }

    /// Of the `most` messages that came last, oldest first.
    pub fn latest_heads(&mut self, opened: Opened, most: u32) -> Result<Vec<Head>> {
        if opened.count == 0 {
            return Ok(Vec::new());
        }
        let latest = format!("{}:*", opened.count.saturating_sub(most) + 1);
        let uids = self.search(|all| all.words(&latest))?;
        self.heads(&uids[uids.len().saturating_sub(most as usize)..])
    }

    /// With `most`, only so many bytes of each.
    pub fn bodies(&mut self, uids: &[u32], most: Option<u32>, each: &mut dyn FnMut(u32, &[u8])) -> Result<()> {
        let items = format!("BODY.PEEK[]{}", most.map_or(String::new(), |most| format!("<0.{most}>")));
        self.fetch_all(uids, &items, &mut |uid, attributes| {
            for attribute in attributes {
                if let AttributeValue::BodySection { data: Some(bytes), .. } = attribute {
                    each(uid, &bytes);
                }
            }
        })
    }

    /// A message whose structure cannot be read is left out, since any sender could otherwise stop every search.
    pub fn attachment_names(&mut self, uids: &[u32]) -> Result<HashMap<u32, Vec<String>>> {
        let mut names = HashMap::new();
        self.fetch(uids, "BODYSTRUCTURE", &mut |uid, attributes| {
            for attribute in attributes {
                if let AttributeValue::BodyStructure(structure) = attribute {
                    names.insert(uid, attached(&structure));
                }
            }
        })?;
        Ok(names)
    }

    fn fetch_all(&mut self, uids: &[u32], items: &str, each: Each) -> Result<()> {
        match self.fetch(uids, items, each)? {
            0 => Ok(()),
            _ => Err(self.fault(&message!("mail-doing-read"), message!("mail-malformed-answer"))),
        }
    }

    /// Returns how many answers could not be read.
    fn fetch(&mut self, uids: &[u32], items: &str, each: Each) -> Result<usize> {
        let mut hear = |response: Response| {
            if let Response::Fetch(_, attributes) = response
                && let Some(&AttributeValue::Uid(uid)) =
                    attributes.iter().find(|attribute| matches!(attribute, AttributeValue::Uid(_)))
            {
                each(uid, attributes);
            }
        };
        let doing = message!("mail-doing-read");
        sets(uids)
            .map(|set| self.run(&doing, &Command::new(&format!("UID FETCH {set} (UID {items})")), &mut hear))
            .sum()
    }
}

fn note(attribute: AttributeValue, head: &mut Head) {
    match attribute {
        AttributeValue::Flags(flags) => head.flags = flags.into_iter().map(Into::into).collect(),
        AttributeValue::InternalDate(date) => head.arrived = Timestamp::strptime("%d-%b-%Y %T %z", date.trim()).ok(),
        AttributeValue::Rfc822Size(size) => head.size = size,
        AttributeValue::GmailMsgId(id) => head.labelled.get_or_insert_default().0 = id,
        AttributeValue::GmailLabels(labels) => {
            head.labelled.get_or_insert_default().1 = labels.iter().map(|label| unescaped(label)).collect()
        }
        AttributeValue::BodySection { data, .. } => {
            let bytes = data.unwrap_or_default();
            let message = parse(&bytes);
            head.sender = people(message.from()).into_iter().next().unwrap_or_default();
            head.recipients = [people(message.to()), people(message.cc())].concat();
            head.subject = one_line(message.subject().unwrap_or_default());
            head.message_id = message.message_id().unwrap_or_default().to_owned();
            head.is_bulk = message.header("List-Id").or(message.header("List-Unsubscribe")).is_some();
            let earlier =
                [message.references(), message.in_reply_to()].into_iter().filter_map(|ids| ids.as_text_list());
            head.earlier = earlier.flatten().map(|id| id.to_string()).collect();
            let header = |name| message.header_raw(name).map(|value| value.trim().to_lowercase());
            head.is_automatic = header("Auto-Submitted").is_some_and(|value| value != "no")
                || header("Precedence").is_some_and(|value| ["bulk", "list", "junk"].contains(&value.as_str()));
            head.print = fingerprint(&message);
        }
        _ => {}
    }
}

fn attached(structure: &BodyStructure) -> Vec<String> {
    let common = match structure {
        BodyStructure::Multipart { bodies, .. } => return bodies.iter().flat_map(attached).collect(),
        BodyStructure::Basic { common, .. }
        | BodyStructure::Text { common, .. }
        | BodyStructure::Message { common, .. } => common,
    };
    // The names come as the header had them, so the parser of headers decodes them.
    let parameters =
        common.ty.params.iter().chain(common.disposition.iter().flat_map(|disposition| &disposition.params)).flatten();
    let parameters: String =
        parameters.map(|(key, value)| format!("; {key}=\"{}\"", one_line(value).replace(['"', '\\'], "_"))).collect();
    let header = format!("Content-Type: a/b{parameters}\r\nContent-Disposition: a{parameters}\r\n\r\n");
    let is_marked =
        common.disposition.as_ref().is_some_and(|disposition| disposition.ty.eq_ignore_ascii_case("attachment"));
    let own = file_name(header.as_bytes()).or(is_marked.then(|| "attachment".to_owned()));
    let inner = if let BodyStructure::Message { body, .. } = structure { attached(body) } else { Vec::new() };
    own.into_iter().chain(inner).collect()
}
