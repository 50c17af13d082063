//! What Belay reads of a message. However malformed it is, it is still a message with whatever could be read.

use std::collections::HashMap;

use belay_executor::{Error, Result};
use imap_proto::{AttributeValue, BodyStructure};
use jiff::Timestamp;
use mail_parser::{Address, Message, MessageParser, MimeHeaders};

use crate::imap::{Imap, unescaped};

const HEADERS: &str = "BODY.PEEK[HEADER.FIELDS (FROM TO CC SUBJECT DATE MESSAGE-ID LIST-ID LIST-UNSUBSCRIBE)]";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Person {
    pub name: String,
    pub address: String,
}

#[derive(Clone, Debug, Default)]
pub struct Head {
    pub uid: u32,
    pub flags: Vec<String>,
    pub arrived: Option<Timestamp>,
    pub size: u32,
    pub sender: Person,
    pub recipients: Vec<Person>,
    pub subject: String,
    pub is_bulk: bool,
    /// Tells it from other messages, wherever it is.
    pub print: String,
    /// On a server with labels: its number in the whole account, and its labels.
    pub labelled: Option<(u64, Vec<String>)>,
}

impl std::fmt::Display for Person {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.name.is_empty() {
            self.address.fmt(formatter)
        } else {
            write!(formatter, "{} <{}>", self.name, self.address)
        }
    }
}

impl Head {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own.eq_ignore_ascii_case(flag))
    }
}

pub fn parse(bytes: &[u8]) -> Message<'_> {
    MessageParser::default()
        .parse(bytes)
        .filter(|message| !message.parts.is_empty())
        .unwrap_or_else(|| Message { parts: vec![Default::default()], ..Message::default() })
}

pub fn people(header: Option<&Address>) -> Vec<Person> {
    let person = |it: &mail_parser::Addr| Person {
        name: one_line(it.name().unwrap_or_default()),
        address: one_line(it.address().unwrap_or_default()),
    };
    header.into_iter().flat_map(Address::iter).map(person).collect()
}

pub fn one_line(text: &str) -> String {
    text.split(|it: char| it.is_whitespace() || it.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn print(message: &Message) -> String {
    let parts = (
        message.message_id(),
        message.date().map(mail_parser::DateTime::to_timestamp),
        message.subject(),
        people(message.from()),
    );
    let text = serde_json::json!([parts.0, parts.1, parts.2, parts.3.first().map(|it| &it.address)]).to_string();
    blake3::hash(text.as_bytes()).to_hex()[..32].to_owned()
}

/// All its text parts. HTML is given without its tags.
pub fn text(message: &Message) -> String {
    (0..message.text_body_count())
        .filter_map(|index| message.body_text(index))
        .collect::<Vec<_>>()
        .join("\n")
        .replace("\r\n", "\n")
}

impl Imap {
    /// Of messages in the folder that is open.
    pub fn heads(&mut self, uids: &[u32]) -> Result<Vec<Head>> {
        let (mut heads, labels) = (Vec::new(), if self.has_labels() { "X-GM-MSGID X-GM-LABELS " } else { "" });
        let garbled =
            self.fetch(uids, &format!("FLAGS INTERNALDATE RFC822.SIZE {labels}{HEADERS}"), &mut |uid, attributes| {
                let mut head = Head { uid, ..Head::default() };
                attributes.into_iter().for_each(|attribute| note(attribute, &mut head));
                // The server may also tell, unasked, of flags that another program has changed.
                heads.extend((!head.print.is_empty()).then_some(head));
            })?;
        if garbled > 0 {
            return Err(Error::fault(
                format!("read mail on {}", self.account.name),
                "the server's answer is malformed",
            ));
        }
        Ok(heads)
    }

    /// With `most`, only so many bytes of each.
    pub fn bodies(&mut self, uids: &[u32], most: Option<u32>, each: &mut dyn FnMut(u32, &[u8])) -> Result<()> {
        let items = format!("BODY.PEEK[]{}", most.map_or(String::new(), |most| format!("<0.{most}>")));
        let fetched = self.fetch(uids, &items, &mut |uid, attributes| {
            for attribute in attributes {
                if let AttributeValue::BodySection { data: Some(bytes), .. } = attribute {
                    each(uid, &bytes);
                }
            }
        });
        fetched.map(drop)
    }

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
}

fn note(attribute: AttributeValue, head: &mut Head) {
    match attribute {
        AttributeValue::Flags(flags) => head.flags = flags.into_iter().map(Into::into).collect(),
        AttributeValue::InternalDate(date) => head.arrived = Timestamp::strptime("%d-%b-%Y %T %z", date.trim()).ok(),
        AttributeValue::Rfc822Size(size) => head.size = size,
        AttributeValue::GmailMsgId(id) => head.labelled.get_or_insert_default().0 = id,
        AttributeValue::GmailLabels(labels) => {
            head.labelled.get_or_insert_default().1 = labels.iter().map(|it| unescaped(it)).collect()
        }
        AttributeValue::BodySection { data, .. } => {
            let bytes = data.unwrap_or_default();
            let message = parse(&bytes);
            head.sender = people(message.from()).into_iter().next().unwrap_or_default();
            head.recipients = [people(message.to()), people(message.cc())].concat();
            head.subject = one_line(message.subject().unwrap_or_default());
            head.is_bulk = message.header("List-Id").or(message.header("List-Unsubscribe")).is_some();
            head.print = print(&message);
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
    let parameters = common.ty.params.iter().chain(common.disposition.iter().flat_map(|it| &it.params)).flatten();
    let parameters: String =
        parameters.map(|(key, value)| format!("; {key}=\"{}\"", one_line(value).replace(['"', '\\'], "_"))).collect();
    let header = format!("Content-Type: a/b{parameters}\r\nContent-Disposition: a{parameters}\r\n\r\n");
    let is_marked = common.disposition.as_ref().is_some_and(|it| it.ty.eq_ignore_ascii_case("attachment"));
    file_name(header.as_bytes()).or(is_marked.then(|| "attachment".to_owned())).into_iter().collect()
}

/// From a part's header. The parser decodes each piece of a long name alone, which breaks a letter that spans two.
pub fn file_name(header: &[u8]) -> Option<String> {
    let piece =
        |piece: &str| match piece.split_once("*=").and_then(|(key, value)| Some((key.trim().rsplit_once('*')?, value)))
        {
            Some(((key, "0"), value)) => format!("; {key}*={value}"),
            Some(((_, number), value)) if number.parse::<u8>().is_ok() => value.trim_start_matches('"').to_owned(),
            _ => format!(";{piece}"),
        };
    let join = |mut whole: String, next: String| {
        whole.truncate(if next.starts_with(';') { whole.len() } else { whole.trim_end_matches('"').len() });
        whole + &next
    };
    let name = parse(header).attachment_name().map(one_line)?;
    if !name.contains(char::REPLACEMENT_CHARACTER) {
        return Some(name);
    }
    let joined = String::from_utf8_lossy(header).split(';').map(piece).fold(String::new(), join);
    parse(&joined.as_bytes()[1..]).attachment_name().map(one_line).or(Some(name))
}
