//! The one way for a skill to have the model read. Whatever a text says, all that comes back is a value.

use belay_intent::{Cause, Row};

use crate::{Previewing, Result, Watch};

/// What is to be made of a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Writing<'a> {
    Summary,
    /// An answer to this question.
    Answer(&'a str),
    /// A short mail that says what the text does.
    Mail,
}

/// Each `text` is one passage that the model can hold. Nothing that a reader returns is to be trusted.
pub trait Reader: Send + Sync {
    fn write(&self, writing: Writing, text: &str, watch: &dyn Watch) -> Result<String>;
    /// The index of the choice that fits the text, if one does.
    fn choose(&self, choices: &[String], text: &str, watch: &dyn Watch) -> Result<Option<usize>>;
    /// The words of the text that give `fact`, such as its sender.
    fn quote(&self, fact: &str, text: &str, watch: &dyn Watch) -> Result<String>;
}

/// The reader of a world that has no model.
pub(crate) struct NoReader;

impl Reader for NoReader {
    fn write(&self, _: Writing, _: &str, _: &dyn Watch) -> Result<String> {
        no_model()
    }

    fn choose(&self, _: &[String], _: &str, _: &dyn Watch) -> Result<Option<usize>> {
        no_model()
    }

    fn quote(&self, _: &str, _: &str, _: &dyn Watch) -> Result<String> {
        no_model()
    }
}

fn no_model<T>() -> Result<T> {
    Err(Cause::Impossible.because("Reading needs a model. Get one with `belay model pull`.").into())
}

/// Gives the text of the thing that a row stands for, or `None` if that is of another skill's kind.
pub type Opener = fn(&Row, &mut Previewing) -> Option<Result<String>>;
