//! A mail that has been previewed. The journal holds these, so the serialised form may only be extended.

use std::fs;
use std::time::{Duration, SystemTime};

use belay_disk::split_extension;
use belay_executor::{Detail, Error, Previewing, Recipient, Result, World};
use belay_intent::{Cause, Refusal, human_size};
use jiff::Timestamp;
use lettre::message::header::{ContentTransferEncoding, ContentType};
use lettre::message::{Attachment, Body, MultiPart, SinglePart};
use lettre::{Address, Message};
use serde::{Deserialize, Serialize};

const MEDIA_TYPES: [(&str, &str); 12] = [
    (".csv", "text/csv"),
    (".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    (".html", "text/html"),
    (".jpeg", "image/jpeg"),
    (".jpg", "image/jpeg"),
    (".md", "text/markdown"),
    (".pdf", "application/pdf"),
    (".png", "image/png"),
    (".svg", "image/svg+xml"),
    (".txt", "text/plain"),
    (".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    (".zip", "application/zip"),
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Letter {
    /// Its Message-ID, without the brackets.
    pub id: String,
    pub written: Timestamp,
    pub from: String,
    pub recipients: Vec<Recipient>,
    pub subject: String,
    pub body: String,
    pub attachments: Vec<Staged>,
    /// The ids of the mails before it in its thread.
    pub thread: Vec<String>,
}

/// A file in the task's own folder, named by its hash.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Staged {
    pub name: String,
    pub size: u64,
    task: String,
    hash: String,
}

pub fn address(text: &str) -> Result<Address, Refusal> {
    let is_plain =
        |text: &&str| !text.contains(|it: char| it.is_whitespace() || it.is_control() || "\"<>,;".contains(it));
    let parsed = Some(text.trim()).filter(is_plain).and_then(|text| text.parse().ok());
    parsed.ok_or_else(|| {
        Cause::Impossible.because(format!("“{}” is not one mail address. Correct it first.", text.escape_debug()))
    })
}

impl Staged {
    pub fn new(name: &str, contents: &[u8], previewing: &Previewing) -> Result<Self> {
        let (folder, hash) = (previewing.world.snapshots().join(previewing.task), blake3::hash(contents).to_string());
        let written = fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join(&hash), contents));
        written.map_err(|cause| Error::fault(format!("prepare {name} in Belay's own folder"), cause))?;
        Ok(Self {
            name: belay_intent::one_line(name),
            size: contents.len() as u64,
            task: previewing.task.to_owned(),
            hash,
        })
    }

    fn read(&self, world: &World) -> Result<Vec<u8>> {
        let doing = format!("read the saved copy of {}", self.name);
        let contents = fs::read(world.snapshots().join(&self.task).join(&self.hash))
            .map_err(|cause| Error::fault(&doing, cause))?;
        if blake3::hash(&contents).to_string() == self.hash {
            Ok(contents)
        } else {
            Err(Error::fault(doing, "it has been altered"))
        }
    }
}

impl Letter {
    pub fn summary(&self) -> String {
        let addresses: Vec<_> = self.recipients.iter().map(|recipient| recipient.address.as_str()).collect();
        format!("“{}” to {}", self.subject, addresses.join(", "))
    }

    pub fn detail(&self) -> Detail {
        Detail::Mail {
            from: self.from.clone(),
            recipients: self.recipients.clone(),
            subject: self.subject.clone(),
            body: self.body.clone(),
            attachments: self.attachments.iter().map(|it| format!("{} ({})", it.name, human_size(it.size))).collect(),
        }
    }

    /// Dated when it is `sent`, or else when it was written.
    pub fn compose(&self, sent: Option<SystemTime>, world: &World) -> Result<Vec<u8>> {
        let fault = |cause: String| Error::fault(format!("put {} together", self.summary()), cause);
        let mut builder = Message::builder().from(address(&self.from)?.into()).subject(&self.subject);
        builder = builder
            .date(sent.unwrap_or(SystemTime::UNIX_EPOCH + Duration::from_secs(self.written.as_second().unsigned_abs())))
            .message_id(Some(format!("<{}>", self.id)));
        for recipient in &self.recipients {
            let mailbox = address(&recipient.address)?.into();
            builder = if recipient.is_copied { builder.cc(mailbox) } else { builder.to(mailbox) };
        }
        if let Some(last) = self.thread.last() {
            builder = builder.in_reply_to(format!("<{last}>")).references(format!("<{}>", self.thread.join("> <")));
        }
        let text = SinglePart::plain(self.body.clone());
        if self.attachments.is_empty() {
            return builder.singlepart(text).map(|it| it.formatted()).map_err(|cause| fault(cause.to_string()));
        }
        let mut parts = MultiPart::mixed().singlepart(text);
        for staged in &self.attachments {
            let known = MEDIA_TYPES
                .iter()
                .find(|(extension, _)| split_extension(&staged.name).1.eq_ignore_ascii_case(extension));
            let media_type = ContentType::parse(known.map_or("application/octet-stream", |it| it.1))
                .map_err(|it| fault(it.to_string()))?;
            let body =
                Body::new_with_encoding(staged.read(world)?, ContentTransferEncoding::Base64).unwrap_or_else(Body::new);
            parts = parts.singlepart(Attachment::new(staged.name.clone()).body(body, media_type));
        }
        builder.multipart(parts).map(|it| it.formatted()).map_err(|cause| fault(cause.to_string()))
    }
}
