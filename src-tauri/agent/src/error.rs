use std::io;
use std::path::{Path, PathBuf};

use belay_executor::AuditFault;
use belay_intent::Refusal;
use belay_model::ModelError;

use crate::Status;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Executor(#[from] belay_executor::Error),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Tampered(#[from] AuditFault),
    #[error("Could not use {}: {source}.", path.display())]
    Disk { path: PathBuf, source: io::Error },
    #[error("{} cannot be read: {problem}. Correct it, or move it away to start afresh.", path.display())]
    Settings { path: PathBuf, problem: String },
    #[error("This system has no folder for application data. Set BELAY_HOME and BELAY_MODELS.")]
    NoDataFolder,
}

impl Error {
    /// How a command that ends in this error is reported.
    pub fn status(&self) -> Status {
        match self {
            Self::Refused(_) | Self::Executor(belay_executor::Error::Refused(_)) => Status::Refused,
            _ => Status::Failed,
        }
    }
}

/// For `map_err`: names the path that an I/O error concerns.
pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Disk { path: path.to_owned(), source }
}
