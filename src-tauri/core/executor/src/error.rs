use belay_message::{Message, message};
use belay_plan::Refusal;
use rusqlite::ErrorCode;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum Error {
    Refused(#[from] Refusal),
    Cancelled,
    /// The world let a skill down: a full disk, a lost connection.
    Fault {
        doing: Message,
        cause: Box<dyn std::error::Error + Send + Sync>,
    },
    /// The same, from a part of Belay that has whole sentences for it.
    Failed(Message),
    Journal(rusqlite::Error),
    DamagedJournal(rusqlite::Error),
    Unreadable(#[from] serde_json::Error),
    NewerJournal(u32),
    NoSuchTask(String),
}

impl Error {
    /// It reads "Could not {doing}: {cause}." The cause is another library's error, or a [`Message`].
    pub fn fault(doing: Message, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Fault { doing, cause: cause.into() }
    }

    pub fn message(&self) -> Message {
        match self {
            Self::Refused(refusal) => refusal.message.clone(),
            Self::Failed(message) => message.clone(),
            Self::Cancelled => message!("task-stopped"),
            Self::Fault { doing, cause } => message!("could-not", doing, cause = Message::of_cause(&**cause)),
            Self::Journal(cause) => message!("journal-unusable", cause = Message::of_cause(cause)),
            Self::DamagedJournal(cause) => message!("journal-damaged", cause = Message::of_cause(cause)),
            Self::Unreadable(cause) => message!("journal-unreadable", cause = Message::of_cause(cause)),
            Self::NewerJournal(format) => message!("journal-newer", format),
            Self::NoSuchTask(id) => message!("task-unknown", id),
        }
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
