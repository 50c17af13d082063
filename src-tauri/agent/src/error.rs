use std::io;
use std::path::{Path, PathBuf};

use belay_executor::AuditFault;
use belay_message::{Message, message};
use belay_model::ModelError;
use belay_plan::{Cause, Refusal};
use serde::Serialize;
use ts_rs::TS;

use crate::Status;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum Error {
    Executor(#[from] belay_executor::Error),
    Model(#[from] ModelError),
    Refused(#[from] Refusal),
    Tampered(#[from] AuditFault),
    Disk { path: PathBuf, source: io::Error },
    Export(#[source] io::Error),
    Settings { path: PathBuf, problem: Message },
    NoDataFolder,
}

/// What kind of error it is, for a face that acts on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    NoModel,
    Cancelled,
    Failed,
    #[serde(untagged)]
    Refused(Cause),
}

impl Error {
    pub fn message(&self) -> Message {
        match self {
            Self::Executor(error) => error.message(),
            Self::Model(error) => error.message(),
            Self::Refused(refusal) => refusal.message.clone(),
            Self::Tampered(fault) => fault.message(),
            Self::Disk { path, source } => message!("agent-path-unusable", path, cause = Message::of_cause(source)),
            Self::Export(source) => message!("agent-export-failed", cause = Message::of_cause(source)),
            Self::Settings { path, problem } => message!("settings-unreadable", path, problem),
            Self::NoDataFolder => message!("agent-no-data-folder"),
        }
    }

    pub fn code(&self) -> ErrorCode {
        match self {
            _ if let Some(refusal) = self.refusal() => ErrorCode::Refused(refusal.cause),
            Self::Model(ModelError::NoneInstalled | ModelError::Missing(_)) => ErrorCode::NoModel,
            Self::Model(ModelError::Cancelled) | Self::Executor(belay_executor::Error::Cancelled) => {
                ErrorCode::Cancelled
            }
            _ => ErrorCode::Failed,
        }
    }

    /// How a command that ends in this error is reported.
    pub fn status(&self) -> Status {
        if self.refusal().is_some() { Status::Refused } else { Status::Failed }
    }

    fn refusal(&self) -> Option<&Refusal> {
        match self {
            Self::Refused(refusal) | Self::Executor(belay_executor::Error::Refused(refusal)) => Some(refusal),
            _ => None,
        }
    }

    /// For a file of Belay's that a later release wrote.
    pub(crate) fn newer_format(path: PathBuf, format: u32) -> Self {
        Self::Settings { path, problem: message!("settings-newer-format", format = format.to_string()) }
    }
}

/// For `map_err`: names the path that an I/O error concerns.
pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Disk { path: path.to_owned(), source }
}
