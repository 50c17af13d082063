//! The skill that saves attachments as files.

use std::io::Write;

use belay_disk::{Draft, FileItem, Stamped, Tree, kinds, split_extension};
use belay_executor::{Binding, Bound, Error, Result};
use belay_intent::{Item, Table};
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Encoding, Message, MessagePart};

use crate::item::read_each;
use crate::message;

/// Each with the name that its sender gave it, which is no safe path.
pub fn of(message: &Message) -> Vec<(String, Vec<u8>)> {
    let attachment = |part: &MessagePart| {
        // The parser turns text into UTF-8, and a saved file must be the one that was sent.
        let raw =
            message.raw_message.get(part.offset_body as usize..part.offset_end as usize).filter(|_| part.is_text());
        let exact = raw.and_then(|raw| match part.encoding {
            Encoding::None => Some(raw.to_vec()),
            Encoding::QuotedPrintable => quoted_printable_decode(raw),
            Encoding::Base64 => base64_decode(raw),
        });
        let unnamed = if part.is_message() { "attachment.eml" } else { "attachment" };
        let name = message
            .raw_message
            .get(part.offset_header as usize..part.offset_body as usize)
            .and_then(message::file_name);
        (name.unwrap_or_else(|| unnamed.to_owned()), exact.unwrap_or_else(|| part.contents().to_vec()))
    };
    message.attachments().map(attachment).collect()
}

pub fn save(to: String, only: Option<String>, binding: &Binding) -> Result<Bound> {
    Tree::new(binding.world).resolve_for_writing(&to)?;
    Ok(Bound::new(FileItem::schema(), move |table, previewing| {
        let mut rows = Vec::new();
        read_each(&table.rows, previewing, |item, bytes, previewing| {
            for (name, contents) in of(&message::parse(bytes))
                .into_iter()
                .filter(|(name, _)| only.as_deref().is_none_or(|kind| is_a(kind, name)))
            {
                // One name, never a path, and never a hidden file that some program would read as its settings.
                let name = name.rsplit(['/', '\\']).next().unwrap_or_default().trim_start_matches('.');
                let entry = Draft::during(previewing, |draft| {
                    let folder = draft.tree.resolve(&to)?;
                    draft.reserve(contents.len() as u64)?;
                    draft.create((&folder, name.as_ref()), Stamped::default(), Some(&item.key()), |_, file| {
                        file.write_all(&contents).map_err(|cause| Error::fault(format!("prepare {name}"), cause))
                    })
                })?;
                rows.push(FileItem::row(entry));
            }
            Ok(())
        })?;
        Ok(Table { schema: FileItem::schema(), rows })
    }))
}

/// `kind` is a kind of file, or an extension.
fn is_a(kind: &str, name: &str) -> bool {
    let extension = split_extension(name).1.trim_start_matches('.').to_lowercase();
    kind.eq_ignore_ascii_case(&extension) || kind == kinds::kind_of(&extension)
}
