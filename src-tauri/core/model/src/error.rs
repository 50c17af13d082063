use std::io;
use std::path::{Path, PathBuf};

use belay_message::{Message, message};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum ModelError {
    NoneInstalled,
    Unknown(String),
    Missing(String),
    HubRefused { file: String, status: u16 },
    Download { file: String, cause: Message },
    WrongHash(String),
    AlreadyPulling(String),
    Conversion(Message),
    OldProcessor(&'static str),
    Unusable(Message),
    NotConfined(Message),
    TooLong { needed: usize, available: usize },
    Grammar(Message),
    Crashed(Message),
    Cancelled,
    Disk { path: PathBuf, source: io::Error },
}

impl ModelError {
    pub fn message(&self) -> Message {
        match self {
            Self::NoneInstalled => message!("model-none-installed"),
            Self::Unknown(name) => message!("model-unknown", name),
            Self::Missing(name) => message!("model-missing", name),
            Self::HubRefused { file, status } => message!("model-hub-refused", file, status),
            Self::Download { file, cause } => message!("model-download-stopped", file, cause),
            Self::WrongHash(file) => message!("model-wrong-hash", file),
            Self::AlreadyPulling(name) => message!("model-already-pulling", name),
            Self::Conversion(cause) => message!("model-not-converted", cause),
            Self::OldProcessor(feature) => message!("model-old-processor", feature),
            Self::Unusable(cause) => message!("model-unusable", cause),
            Self::NotConfined(cause) => message!("model-not-confined", cause),
            Self::TooLong { needed, available } => {
                message!("model-request-too-long", needed = needed.to_string(), available = available.to_string())
            }
            Self::Grammar(cause) => message!("model-grammar-failed", cause),
            Self::Crashed(cause) => message!("model-crashed", cause),
            Self::Cancelled => message!("model-cancelled"),
            Self::Disk { path, source } => message!("model-disk", path, cause = Message::of_cause(source)),
        }
    }
}

/// For `map_err`: names the path that an I/O error concerns.
pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> ModelError {
    move |source| ModelError::Disk { path: path.to_owned(), source }
}
