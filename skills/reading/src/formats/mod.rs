//! From a file's bytes to its text. PDF and DOCX are parsed in a child with no rights and little memory or time.

mod child;
mod docx;

use belay_disk::{Text, split_extension};
use belay_executor::Watch;

pub use child::serve_if_worker;

pub const MAX_FILE_BYTES: u64 = 50_000_000;
const MAX_TEXT_BYTES: usize = 4_000_000;
const PDF: &str = "PDF";
const DOCX: &str = "DOCX";

/// Each follows a file's name.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("is not a file on this computer")]
    NotAFile,
    #[error("is not text, PDF or DOCX")]
    OtherFormat,
    #[error("holds no text. A scan needs text recognition (OCR) first")]
    NoText,
    #[error("is larger than {0}. Split it first")]
    TooLarge(String),
    #[error("holds more than 4 MB of text. Split it first")]
    TooMuchText,
    #[error("is damaged, locked or too complex for a {0} file. Save it anew, without a password")]
    Damaged(&'static str),
    #[error("could not be opened ({0})")]
    Closed(String),
    #[error("was not read to its end")]
    Stopped,
}

pub fn text_of(name: &str, bytes: Vec<u8>, watch: &dyn Watch) -> Result<String, Unreadable> {
    let text = match split_extension(name).1.to_lowercase().as_str() {
        extension if extension == ".pdf" || bytes.starts_with(b"%PDF-") => child::parse(PDF, bytes, watch)?,
        ".docx" => child::parse(DOCX, bytes, watch)?,
        _ => Text::decode(&bytes).ok_or(Unreadable::OtherFormat)?.content,
    };
    if text.len() > MAX_TEXT_BYTES { Err(Unreadable::TooMuchText) } else { Ok(text) }
}
