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

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    const SOUND: &[u8] = b"<w:body><w:p><w:r><w:t>Nuts &amp; bolts</w:t><w:tab/><w:t>&#233;</w:t></w:r></w:p></w:body>";

    fn text_in(xml: &[u8]) -> Option<String> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file("word/document.xml", stored).unwrap();
        zip.write_all(xml).unwrap();
        text(&zip.finish().unwrap().into_inner()).ok()
    }

    #[test]
    fn a_mangled_body_gives_an_error_or_no_more_text_than_it_has() {
        assert_eq!(text_in(SOUND).unwrap(), "Nuts & bolts é\n");
        for mut dice in (0..1000).map(fastrand::Rng::with_seed) {
            let mut xml = SOUND.to_vec();
            for _ in 0..dice.usize(1..4) {
                let at = dice.usize(..xml.len());
                xml.splice(at..at + dice.usize(..2), dice.choice(*b"<>/&;#:!?9\0\xff"));
            }
            assert!(text_in(&xml).is_none_or(|text| text.len() < xml.len()));
        }
    }
}
