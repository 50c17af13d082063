use belay_intent::Refusal;
use rusqlite::ErrorCode;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("Stopped.")]
    Cancelled,
    /// The world let a skill down: a full disk, a lost connection.
    #[error("Could not {doing}: {cause}.")]
    Fault { doing: String, cause: Box<dyn std::error::Error + Send + Sync> },
    #[error("Belay's journal could not be used: {0}. Check the free space and permissions of Belay's own folder.")]
    Journal(rusqlite::Error),
    #[error(
        "Belay's journal is damaged: {0}. Restore journal.sqlite from a backup, or move it aside to start with no history."
    )]
    DamagedJournal(rusqlite::Error),
    #[error("Belay's journal holds something unreadable ({0}). `belay audit verify` shows where.")]
    Unreadable(#[from] serde_json::Error),
    #[error("The journal has format {0}, which is newer than this Belay. Upgrade Belay.")]
    NewerJournal(u32),
    #[error("There is no task {0}. `belay history` lists them.")]
    NoSuchTask(String),
}

impl Error {
    pub fn fault(doing: impl Into<String>, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Fault { doing: doing.into(), cause: cause.into() }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::DamagedJournal(error),
            _ => Self::Journal(error),
        }
    }
}
