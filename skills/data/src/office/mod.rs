//! XLSX and DOCX files, changed one part at a time so that all else stays as it was.

mod package;
mod xml;

use belay_intent::{Cause, Refusal};

pub use package::Package;
pub use xml::Element;

fn damaged(cause: impl std::fmt::Display) -> Refusal {
    Cause::Malformed.because(format!("It is damaged or encrypted ({cause}). Save it again, without a password."))
}

pub fn lacking(what: &str) -> Refusal {
    damaged(format!("no {what}"))
}
