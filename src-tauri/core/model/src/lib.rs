//! The model store, and llama.cpp in a confined child process.
//!
//! For a plan, [`Engine`] only says how likely it finds the tokens that it is offered. It writes freely only about a text.

mod child;
mod engine;
mod error;
mod protocol;
mod store;
mod worker;

pub use engine::Engine;
pub use error::ModelError;
pub use protocol::{Prompt, Query, Reach, Reading, Token};
pub use store::{CatalogEntry, Store, machine_memory_gb};
pub use worker::serve_if_worker;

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
    ReadingPrompt {
        done: u64,
        total: u64,
    },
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
