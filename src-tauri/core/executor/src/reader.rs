//! The one way for a skill to have the model read. Whatever a text says, all that comes back is a value.

use belay_message::message;
use belay_plan::{Cause, Row};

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
    /// As [`Self::choose`], for a few words such as a line of a bank statement.
    fn label(&self, choices: &[String], words: &str, watch: &dyn Watch) -> Result<Option<usize>>;
    /// For each of `facts`, such as the sender, the words of the text that give it.
    fn quote(&self, facts: &[&str], text: &str, watch: &dyn Watch) -> Result<Vec<Option<String>>>;
    /// The words of the text that answer `question`, if it does.
    fn look_up(&self, question: &str, text: &str, watch: &dyn Watch) -> Result<Option<String>>;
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

    fn label(&self, _: &[String], _: &str, _: &dyn Watch) -> Result<Option<usize>> {
        no_model()
    }

    fn quote(&self, _: &[&str], _: &str, _: &dyn Watch) -> Result<Vec<Option<String>>> {
        no_model()
    }

    fn look_up(&self, _: &str, _: &str, _: &dyn Watch) -> Result<Option<String>> {
        no_model()
    }
}

fn no_model<T>() -> Result<T> {
    Err(Cause::Impossible.because(message!("reading-needs-a-model")).into())
}

/// Whether a thing's text includes that of the files which it carries.
#[derive(Clone, Copy, PartialEq)]
pub enum Attachments {
    Included,
    LeftOut,
}

/// Gives the text of each thing that the rows stand for, or `None` if they are of another skill's kind.
pub type Opener = fn(&[Row], Attachments, &mut Previewing) -> Option<Result<Vec<String>>>;
