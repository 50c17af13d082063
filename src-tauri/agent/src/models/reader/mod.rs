//! The executor's [`Reader`], over the confined model.

pub mod facts;
pub mod prompts;

use std::sync::{Arc, Mutex};

use belay_executor::{Error, Progress, Reader, Result, Stage, Watch, Writing};
use belay_message::message;
use belay_model::{Activity, Engine, ModelError, Observer, Reading, Setup, Written};
use belay_plan::Args;

use super::engine::{Loaded, path_of, run_in};

pub struct ModelReader {
    pub setup: Arc<Setup>,
    pub engine: Arc<Mutex<Option<Loaded>>>,
    /// The model that the settings name.
    pub choice: Option<String>,
}

struct Listener<'a> {
    watch: &'a dyn Watch,
    shows_words: bool,
}

impl Reader for ModelReader {
    fn write(&self, writing: Writing, text: &str, watch: &dyn Watch) -> Result<String> {
        let written = self.read(prompts::writing(writing, text), true, watch)?;
        Ok(if written.is_whole { written.text } else { written.text + " …" })
    }

    /// A small model chooses far better from its own description of a text than from the text.
    fn choose(&self, choices: &[String], text: &str, watch: &dyn Watch) -> Result<Option<usize>> {
        let description = self.read(prompts::describing(text), false, watch)?.text;
        self.pick(choices, |choices| prompts::sorting(choices, &description), watch)
    }

    fn label(&self, choices: &[String], words: &str, watch: &dyn Watch) -> Result<Option<usize>> {
        self.pick(choices, |choices| prompts::labelling(choices, words), watch)
    }

    fn quote(&self, wanted: &[&str], text: &str, watch: &dyn Watch) -> Result<Vec<Option<String>>> {
        let listener = Listener { watch, shows_words: false };
        let written =
            self.with_engine(&listener, |engine| engine.complete(facts::asking_for(wanted, text), &listener))?;
        Ok(facts::given_in(&written, wanted))
    }

    fn look_up(&self, question: &str, text: &str, watch: &dyn Watch) -> Result<Option<String>> {
        let found = object_in(&self.read(prompts::looking_up(question, text), false, watch)?);
        Ok(found.get(prompts::ANSWER).and_then(|answer| answer.as_str()).map(str::to_owned))
    }
}

impl ModelReader {
    fn pick(&self, choices: &[String], ask: impl Fn(&[String]) -> Reading, watch: &dyn Watch) -> Result<Option<usize>> {
        let choices: Vec<_> = choices.iter().map(|choice| choice.to_lowercase()).collect();
        let chosen = self.read(ask(&choices), false, watch)?.text;
        Ok(choices.iter().position(|choice| chosen.strip_prefix(choice).is_some_and(|rest| rest.starts_with('"'))))
    }

    fn read(&self, reading: Reading, shows_words: bool, watch: &dyn Watch) -> Result<Written> {
        let listener = Listener { watch, shows_words };
        self.with_engine(&listener, |engine| engine.read(reading, &listener))
    }

    fn with_engine(
        &self,
        listener: &Listener,
        work: impl FnOnce(&mut Engine) -> std::result::Result<Written, ModelError>,
    ) -> Result<Written> {
        // A planner that holds the engine may be waiting for the executor, so a second engine is better than waiting.
        let mut shared = self.engine.try_lock().ok();
        let mut spare = None;
        let slot = shared.as_deref_mut().unwrap_or(&mut spare);
        let outcome = path_of(self.choice.clone(), &self.setup)
            .and_then(|path| run_in(slot, &path, || Engine::start(&self.setup, &path, listener), work));
        outcome.map_err(|error| match error {
            ModelError::Cancelled => Error::Cancelled,
            ModelError::TooLong { .. } => {
                Error::fault(message!("reader-doing-read"), message!("reader-passage-too-long"))
            }
            other => Error::Failed(other.message()),
        })
    }
}

/// A reply that was cut short says nothing.
fn object_in(written: &Written) -> Args {
    serde_json::from_str(&written.text).unwrap_or_default()
}

impl Observer for Listener<'_> {
    fn report(&self, activity: Activity) {
        match activity {
            Activity::Writing(words) => self.watch.draft(if self.shows_words { &words } else { "" }),
            Activity::ReadingText { done, total } => {
                self.watch.report(Progress { stage: Stage::Reading, done, total: Some(total) });
            }
            _ => self.watch.report(Progress { stage: Stage::LoadingModel, done: 0, total: None }),
        }
    }

    fn is_cancelled(&self) -> bool {
        self.watch.is_cancelled()
    }
}
