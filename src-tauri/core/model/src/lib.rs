//! The model store, and llama.cpp in a confined child process.
//!
//! [`Engine`] writes a plan only under a grammar. It writes freely only about a text.

mod child;
mod engine;
mod error;
mod protocol;
mod store;
mod worker;

pub use engine::{Engine, Setup};
pub use error::ModelError;
pub use protocol::{Choice, Completion, Prompt, Purpose, Reach, Reading, Text, Token, Written};
pub use store::{CatalogEntry, Store, machine_memory_gb};
pub use worker::{admitted_bytes, serve_if_worker};

/// How far some slow work has come.
#[derive(Clone, Debug, PartialEq)]
pub enum Activity {
    Downloading {
        done: u64,
        total: u64,
    },
    Converting {
        done: u64,
        total: u64,
    },
    Quantising {
        done: u64,
        total: u64,
    },
    Loading,
    Planning,
    ReadingText {
        done: u64,
        total: u64,
    },
    /// The reply so far.
    Writing(String),
    /// The hub would not serve one model, so the next is being tried.
    FallingBack {
        refused: String,
        next: String,
    },
}

/// Hears of progress and can ask for the work to stop.
pub trait Observer {
    fn report(&self, activity: Activity);
    fn is_cancelled(&self) -> bool;

    fn advance(&self, activity: Activity) -> Result<(), ModelError> {
        self.report(activity);
        if self.is_cancelled() { Err(ModelError::Cancelled) } else { Ok(()) }
    }
}
