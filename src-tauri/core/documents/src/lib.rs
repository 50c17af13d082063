//! The text of files, for every skill that searches or reads them.
//!
//! Documents and pictures are parsed in confined children, and what they say is kept in an [`Index`].

mod files;
mod format;
mod index;
mod parsers;
mod parsing;
mod pool;
mod recognition;

use std::process::ExitCode;

use bitcode::{Decode, Encode};

pub use files::{Pictures, read_plain_text, texts_of};
pub use format::is_a_document;
pub use index::Index;
pub use parsing::Parser;

const MAX_TEXT_BYTES: usize = 4_000_000;

/// Why a file gives no text. Each follows its name.
#[derive(Clone, Debug, PartialEq, Encode, Decode, thiserror::Error)]
pub enum Unreadable {
    #[error("is not a file on this computer")]
    NotAFile,
    #[error("is not text, a document or a JPEG or PNG picture")]
    OtherFormat,
    #[error("holds no text")]
    NoText,
    #[error("needs text recognition. Install Tesseract, which is tesseract-ocr on Debian")]
    NeedsTesseract,
    #[error("is one of too many pictures to read at once")]
    TooManyPictures,
    #[error("has more than 20 scanned pages. Split it first")]
    TooManyScans,
    #[error("is larger than {0}. Split it first")]
    TooLarge(String),
    #[error("holds more than 4 MB of text. Split it first")]
    TooMuchText,
    #[error("is locked with a password. Save it without one")]
    Locked,
    #[error("is damaged, or too complex to read. Save it anew")]
    Damaged,
    #[error("could not be opened ({0})")]
    Closed(String),
}

impl Unreadable {
    /// Whether the same bytes will always give this.
    fn is_lasting(&self) -> bool {
        !matches!(self, Self::NeedsTesseract | Self::Closed(_))
    }

    /// For the preview. Many pictures get the same one.
    pub fn remark_on(&self, name: &str) -> String {
        match self {
            Self::TooManyPictures => "Over 100 pictures were not read. Name a smaller folder to have them read".into(),
            why => format!("Not read: {name} {why}"),
        }
    }

    /// Whether the file may well hold text, so that a search should name it.
    pub fn hides_text(&self) -> bool {
        !matches!(self, Self::NotAFile | Self::OtherFormat | Self::NoText)
    }
}

/// The exit code, if this process was started to parse or to recognise.
pub fn serve_if_worker() -> Option<ExitCode> {
    belay_confine::serve_as_helper(parsing::ROLE, parsers::parse).or_else(belay_confine::serve_if_program)
}
