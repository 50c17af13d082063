//! The text of word-processor documents and presentations, which are XML in a zip file.

use std::error::Error;
use std::io::{BufRead, BufReader, Cursor};

use belay_plan::Value;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use crate::MAX_TEXT_BYTES;

#[derive(Clone, Copy)]
pub struct Dialect {
    /// How the names of the parts that hold text begin, in reading order.
    parts: &'static [&'static str],
    /// The elements whose text is shown.
    text: &'static [&'static str],
}

pub const OFFICE: Dialect = Dialect {
    parts: &["word/header", "word/document", "word/footnotes", "word/footer", "ppt/slides/s", "ppt/notesSlides/n"],
    text: &["t"],
};
pub const OPEN_DOCUMENT: Dialect = Dialect { parts: &["styles.xml", "content.xml"], text: &["p", "h"] };

/// It stops once there is more text than its caller takes.
pub fn text(bytes: &[u8], dialect: Dialect) -> Result<String, Box<dyn Error>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut text = String::new();
    let names = archive.file_names().map(|name| name.map(|name| name.to_string())).collect::<Result<Vec<_>, _>>()?;
    let rank = |name: &str| dialect.parts.iter().position(|start| name.starts_with(start));
    let mut parts: Vec<_> = names.iter().filter(|name| rank(name).is_some()).collect();
    parts.sort_by_cached_key(|name| (rank(name), Value::from(name.as_str()).in_counting_order()));
    parts.first().ok_or("it has no text part")?;
    for name in parts {
        add_text(BufReader::new(archive.by_name(name)?), dialect, &mut text)?;
    }
    Ok(text)
}

/// A paragraph is a line, except in a table, where a row is.
fn add_text(part: impl BufRead, dialect: Dialect, text: &mut String) -> Result<(), Box<dyn Error>> {
    let mut xml = quick_xml::Reader::from_reader(part);
    let mut buffer = Vec::new();
    let mut open_texts = 0_usize;
    let mut open_rows = 0_usize;
    let is_a_row = |name: &str| matches!(name, "tr" | "table-row");
    while text.len() <= MAX_TEXT_BYTES {
        buffer.clear();
        match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) => {
                open_texts += usize::from(dialect.text.contains(&tag.local_name().as_ref()));
                open_rows += usize::from(is_a_row(tag.local_name().as_ref()));
            }
            Event::End(tag) => {
                let name = tag.local_name();
                open_texts -= usize::from(dialect.text.contains(&name.as_ref()));
                open_rows -= usize::from(is_a_row(name.as_ref()));
                if matches!(name.as_ref(), "p" | "h") || is_a_row(name.as_ref()) {
                    text.push(if open_rows > 0 { ' ' } else { '\n' });
                }
            }
            Event::Empty(tag) => match tag.local_name().as_ref() {
                "tab" | "s" | "br" | "cr" | "line-break" => text.push(' '),
                "noBreakHyphen" => text.push('-'),
                _ => {}
            },
            Event::Text(words) if open_texts > 0 => *text += &words,
            Event::GeneralRef(name) if open_texts > 0 => *text += &unescape(&format!("&{};", &*name))?,
            Event::Eof => break,
            _ => {}
        }
    }
    Ok(())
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
        text(&zip.finish().unwrap().into_inner(), OFFICE).ok()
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
