//! Progress, in the same form for every face.

use belay_executor::{Progress, Stage, Watch};
use belay_message::{Message, message};
use belay_model::{Activity, Observer};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Update {
    // The window is given its words in this place.
    #[ts(type = "string")]
    pub label: Message,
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
    fn notice(&self, message: Message);
    fn is_cancelled(&self) -> bool;
}

/// For work that nobody watches or stops.
pub struct Unattended;

impl Monitor for Unattended {
    fn update(&self, _: Update) {}

    fn notice(&self, _: Message) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Lets a face's monitor watch the executor and the model.
pub struct Relay<'a>(pub &'a dyn Monitor);

impl Update {
    pub fn of(label: Message) -> Self {
        Self { label, done: 0, total: None, in_bytes: false, draft: String::new() }
    }
}

impl Watch for Relay<'_> {
    fn report(&self, Progress { stage, done, total }: Progress) {
        let label = match stage {
            Stage::Step => message!("progress-steps"),
            Stage::Sending => message!("progress-sending"),
            Stage::Looking => message!("progress-looking"),
            Stage::LoadingModel => message!("progress-loading-model"),
            Stage::Reading => message!("progress-reading"),
            Stage::Preparing => message!("progress-preparing"),
            Stage::Waiting => message!("progress-waiting"),
            Stage::Applying => message!("progress-applying"),
            Stage::Verifying => message!("progress-verifying"),
            Stage::RollingBack => message!("progress-rolling-back"),
        };
        self.0.update(Update { done, total, ..Update::of(label) });
    }

    fn draft(&self, words: &str) {
        self.0.update(Update { draft: words.to_owned(), ..Update::of(message!("progress-writing")) });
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
            Activity::Downloading { done, total } => counting(message!("progress-downloading"), done, total, true),
            Activity::Converting { done, total } => counting(message!("progress-converting"), done, total, true),
            Activity::Quantising { done, total } => counting(message!("progress-quantising"), done, total, true),
            Activity::Loading => Update::of(message!("progress-loading-model")),
            Activity::Planning => Update::of(message!("progress-planning")),
            Activity::ReadingText { done, total } => counting(message!("progress-reading"), done, total, false),
            Activity::Writing(words) => return self.draft(&words),
            Activity::FallingBack { refused, next } => {
                return self.0.notice(message!("progress-other-model", refused, next));
            }
        });
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
