//! Progress in words that every face shows as they are.

use belay_executor::{Progress, Stage, Watch};
use belay_model::{Activity, Observer};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Update {
    pub label: &'static str,
    #[ts(type = "number")]
    pub done: u64,
    #[ts(type = "number | null")]
    pub total: Option<u64>,
    pub in_bytes: bool,
    /// What the model has written so far.
    pub draft: String,
}

/// A face's view of one command.
pub trait Monitor {
    fn update(&self, update: Update);
    /// Something that the person should still see when the command is over.
    fn notice(&self, text: String);
    fn is_cancelled(&self) -> bool;
}

/// For work that nobody watches or stops.
pub struct Unattended;

impl Monitor for Unattended {
    fn update(&self, _: Update) {}

    fn notice(&self, _: String) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Lets a face's monitor watch the executor and the model.
pub struct Relay<'a>(pub &'a dyn Monitor);

impl Update {
    pub(crate) fn of(label: &'static str) -> Self {
        Self { label, done: 0, total: None, in_bytes: false, draft: String::new() }
    }
}

impl Watch for Relay<'_> {
    fn report(&self, Progress { stage, done, total }: Progress) {
        let label = match stage {
            Stage::Step => "Working through the steps",
            Stage::Sending => "Sending",
            Stage::Looking => "Looking",
            Stage::LoadingModel => "Loading the model",
            Stage::Reading => "Reading",
            Stage::Preparing => "Preparing the preview",
            Stage::Waiting => "Waiting for another task",
            Stage::Applying => "Applying",
            Stage::Verifying => "Verifying",
            Stage::RollingBack => "Rolling back",
        };
        self.0.update(Update { done, total, ..Update::of(label) });
    }

    fn draft(&self, words: &str) {
        self.0.update(Update { draft: words.to_owned(), ..Update::of("Writing") });
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

impl Observer for Relay<'_> {
    fn report(&self, activity: Activity) {
        let counting =
            |label, done, total, in_bytes| Update { done, total: Some(total), in_bytes, ..Update::of(label) };
        self.0.update(match activity {
            Activity::Downloading { done, total } => counting("Downloading", done, total, true),
            Activity::Converting { done, total } => counting("Converting", done, total, true),
            Activity::Quantising { done, total } => counting("Making it smaller", done, total, true),
            Activity::Loading => Update::of("Loading the model"),
            Activity::Planning => Update::of("Planning"),
            Activity::ReadingText { done, total } => counting("Reading", done, total, false),
            Activity::Writing(words) => return self.draft(&words),
            Activity::FallingBack { refused, next } => {
                return self.0.notice(format!("The hub would not serve {refused}, so Belay is getting {next}."));
            }
        });
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
