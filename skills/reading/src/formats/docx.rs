//! The text of a Word document's body, tables included.

use std::error::Error;
use std::io::{BufReader, Cursor};

use quick_xml::escape::unescape;
use quick_xml::events::Event;

use super::MAX_TEXT_BYTES;

/// It stops once there is more text than its caller takes.
pub fn text(bytes: &[u8]) -> Result<String, Box<dyn Error>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("word/document.xml")?));
    let (mut text, mut buffer, mut is_in_text) = (String::new(), Vec::new(), false);
    while text.len() <= MAX_TEXT_BYTES {
        buffer.clear();
        match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) => is_in_text = tag.local_name().as_ref() == "t",
            Event::End(tag) if tag.local_name().as_ref() == "p" => text.push('\n'),
            Event::End(_) => is_in_text = false,
            Event::Empty(tag) if matches!(tag.local_name().as_ref(), "tab" | "br" | "cr") => text.push(' '),
            Event::Text(words) if is_in_text => text += &words,
            Event::GeneralRef(name) if is_in_text => text += &unescape(&format!("&{};", &*name))?,
            Event::Eof => break,
            _ => {}
        }
    }
    Ok(text)
}
