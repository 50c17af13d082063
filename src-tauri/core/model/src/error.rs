use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("There is no model yet. Get one with `belay model pull`, or under Model in the window.")]
    NoneInstalled,
    #[error("There is no model called {0}. `belay model list` shows the choices.")]
    Unknown(String),
    #[error("The model {0} is not on this computer. Get it with `belay model pull`, or choose another.")]
    Missing(String),
    #[error("The model hub refused {file} (HTTP {status}). Try another model, or use a GGUF file of your own.")]
    HubRefused { file: String, status: u16 },
    #[error("The download of {file} stopped: {cause}. Pull again to continue from where it stopped.")]
    Download { file: String, cause: String },
    #[error("{0} does not match its pinned hash and was discarded. Pull again.")]
    WrongHash(String),
    #[error("Another Belay is already downloading {0}. Wait for it to finish.")]
    AlreadyPulling(String),
    #[error("The model could not be converted: {0}. Choose another model.")]
    Conversion(String),
    #[error("This processor lacks {0}, which the model needs. History, undo and `belay run` still work.")]
    OldProcessor(&'static str),
    #[error("The model cannot be used: {0}. Pull it again or choose another; history and undo still work.")]
    Unusable(String),
    #[error("Belay will not run a model unconfined, and {0}.")]
    NotConfined(String),
    #[error("The request needs {needed} tokens and the model holds {available}. Say it in fewer words.")]
    TooLong { needed: usize, available: usize },
    #[error("The plan's grammar failed ({0}). Nothing was changed. Say it another way, or write the plan yourself.")]
    Grammar(String),
    #[error("The model's process stopped ({0}). Nothing was changed. Try again, or choose another model.")]
    Crashed(String),
    #[error("Stopped.")]
    Cancelled,
    #[error("Could not use {}: {source}. Check the free space and permissions there.", path.display())]
    Disk { path: PathBuf, source: io::Error },
}

/// For `map_err`: names the path that an I/O error concerns.
pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> ModelError {
    move |source| ModelError::Disk { path: path.to_owned(), source }
}
