//! Which parser a file needs.

use belay_disk::{kinds, split_extension};
use bitcode::{Decode, Encode};

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub enum Format {
    Pdf,
    /// DOCX or PPTX.
    Office,
    /// ODT or ODP.
    OpenDocument,
    Workbook,
    Picture,
}

impl Format {
    /// `None` for plain text, and for what holds no text.
    pub fn of(name: &str) -> Option<Self> {
        Some(match extension(name).as_str() {
            "pdf" => Self::Pdf,
            "docx" | "docm" | "dotx" | "pptx" => Self::Office,
            "odt" | "odp" => Self::OpenDocument,
            "xlsx" | "xlsm" | "xls" | "ods" => Self::Workbook,
            "jpg" | "jpeg" | "png" => Self::Picture,
            _ => return None,
        })
    }

    /// A download often lacks its extension.
    pub fn of_content(name: &str, bytes: &[u8]) -> Option<Self> {
        bytes.starts_with(b"%PDF-").then_some(Self::Pdf).or_else(|| Self::of(name))
    }
}

/// Or a picture, as opposed to plain text.
pub fn is_a_document(name: &str) -> bool {
    Format::of(name).is_some()
}

pub fn may_be_plain_text(name: &str) -> bool {
    let extension = extension(name);
    let is_media = matches!(kinds::kind_of(&extension), "image" | "video" | "audio" | "archive" | "installer");
    !kinds::only_looks_like_text(&extension) && (!is_media || extension == "svg")
}

fn extension(name: &str) -> String {
    split_extension(name).1.rsplit('.').next().unwrap_or_default().to_lowercase()
}
