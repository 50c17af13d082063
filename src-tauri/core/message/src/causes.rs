//! Words for another library's error.

use std::error::Error;
use std::io::{self, ErrorKind};

use crate::{Message, message};

impl Message {
    /// A clause with no full stop, such as "the disk is full". A cause that Belay has no words for keeps its own.
    pub fn of_cause(cause: &(dyn Error + 'static)) -> Self {
        if let Some(message) = cause.downcast_ref::<Self>() {
            return message.clone();
        }
        let Some(error) = cause.downcast_ref::<io::Error>() else { return Self::verbatim(cause) };
        match error.get_ref() {
            Some(inner) => Self::of_cause(inner),
            None => of_the_system(error),
        }
    }
}

fn of_the_system(error: &io::Error) -> Message {
    match error.kind() {
        ErrorKind::NotFound => message!("cause-not-found"),
        ErrorKind::PermissionDenied => message!("cause-permission-denied"),
        ErrorKind::AlreadyExists => message!("cause-already-exists"),
        ErrorKind::NotADirectory => message!("cause-not-a-folder"),
        ErrorKind::IsADirectory => message!("cause-is-a-folder"),
        ErrorKind::DirectoryNotEmpty => message!("cause-folder-not-empty"),
        ErrorKind::ReadOnlyFilesystem => message!("cause-read-only-disk"),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => message!("cause-disk-full"),
        ErrorKind::FileTooLarge => message!("cause-file-too-large"),
        ErrorKind::InvalidFilename => message!("cause-name-too-long"),
        ErrorKind::ConnectionRefused => message!("cause-connection-refused"),
        ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted | ErrorKind::BrokenPipe => {
            message!("cause-connection-lost")
        }
        ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable | ErrorKind::NetworkDown => {
            message!("cause-unreachable")
        }
        ErrorKind::TimedOut => message!("cause-timed-out"),
        _ => {
            let number = error.raw_os_error().map(|code| format!(" (os error {code})")).unwrap_or_default();
            Message::verbatim(error.to_string().trim_end_matches(&number))
        }
    }
}
