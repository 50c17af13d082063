//! A letter as the bytes that are sent or saved.

use std::time::{Duration, SystemTime};

use belay_disk::split_extension;
use belay_executor::{Error, Result, World};
use belay_message::message;
use lettre::Message;
use lettre::message::header::{ContentTransferEncoding, ContentType};
use lettre::message::{Attachment, Body, MultiPart, SinglePart};

use super::{Letter, Staged, wire_address};

const ANY_BYTES: &str = "application/octet-stream";
/// With its line break.
const LONGEST_LINE: usize = 1000;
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

impl Letter {
    /// Dated when it is `sent`, or else when it was written.
    pub fn compose(&self, sent: Option<SystemTime>, world: &World) -> Result<Vec<u8>> {
        let written = SystemTime::UNIX_EPOCH + Duration::from_secs(self.written.as_second().unsigned_abs());
        let mut builder = Message::builder().from(wire_address(&self.from)?.into()).subject(&self.subject);
        builder = builder.date(sent.unwrap_or(written)).message_id(Some(format!("<{}>", self.id)));
        for recipient in &self.recipients {
            let mailbox = wire_address(&recipient.address)?.into();
            builder = if recipient.is_copied { builder.cc(mailbox) } else { builder.to(mailbox) };
        }
        if let Some(last) = self.thread.last() {
            builder = builder.in_reply_to(format!("<{last}>")).references(format!("<{}>", self.thread.join("> <")));
        }
        let text = SinglePart::plain(self.body.clone());
        let message = if self.html.is_none() && self.attachments.is_empty() {
            builder.singlepart(text)
        } else {
            builder.multipart(self.parts(text, world)?)
        };
        message.map(|message| message.formatted()).map_err(|cause| self.fault(cause))
    }

    fn parts(&self, text: SinglePart, world: &World) -> Result<MultiPart> {
        let (pictures, files): (Vec<_>, Vec<_>) = self.attachments.iter().partition(|file| file.content_id.is_some());
        let with = |parts: MultiPart, files: Vec<&Staged>| {
            files.into_iter().try_fold(parts, |parts, file| Ok(parts.singlepart(self.attached(file, world)?)))
        };
        let Some(html) = &self.html else { return with(MultiPart::mixed().singlepart(text), files) };
        let html = SinglePart::html(String::from_utf8_lossy(&html.read(world)?).into_owned());
        let mut either = MultiPart::alternative().singlepart(text);
        either = if pictures.is_empty() {
            either.singlepart(html)
        } else {
            either.multipart(with(MultiPart::related().singlepart(html), pictures)?)
        };
        if files.is_empty() { Ok(either) } else { with(MultiPart::mixed().multipart(either), files) }
    }

    fn attached(&self, file: &Staged, world: &World) -> Result<SinglePart> {
        let contents = file.read(world)?;
        let extension = split_extension(&file.name).1;
        let known = MEDIA_TYPES.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        let mut media_type = file.media_type.as_deref().or(known.map(|(_, name)| *name)).unwrap_or(ANY_BYTES);
        // An attached mail may not be encoded. One that needs it goes as a file.
        let is_a_mail = media_type.starts_with("message/");
        let body = if is_a_mail && needs_no_encoding(&contents) {
            Body::dangerous_pre_encoded(contents, ContentTransferEncoding::SevenBit)
        } else {
            media_type = if is_a_mail { ANY_BYTES } else { media_type };
            Body::new_with_encoding(contents, ContentTransferEncoding::Base64).unwrap_or_else(Body::new)
        };
        let media_type = ContentType::parse(media_type).map_err(|cause| self.fault(cause))?;
        let attachment = match &file.content_id {
            Some(id) => Attachment::new_inline_with_name(id.clone(), file.name.clone()),
            None => Attachment::new(file.name.clone()),
        };
        Ok(attachment.body(body, media_type))
    }

    fn fault(&self, cause: impl std::error::Error + Send + Sync + 'static) -> Error {
        Error::fault(message!("mail-doing-compose", mail = self.summary()), cause)
    }
}

fn needs_no_encoding(contents: &[u8]) -> bool {
    contents.split_inclusive(|byte| *byte == b'\n').all(|line| {
        let text = line.strip_suffix(b"\r\n").unwrap_or(line);
        line.len() <= LONGEST_LINE && text.iter().all(|byte| byte.is_ascii() && !b"\0\r\n".contains(byte))
    })
}
