//! What the app and the worker say to each other, as one line of JSON a message.

use std::path::PathBuf;

use belay_message::{Message, message};
use serde::{Deserialize, Serialize};

use crate::ModelError;

pub const INFER_ROLE: &str = "infer";
pub const QUANTISE_ROLE: &str = "quantise";

pub type Token = i32;

/// The part of a conversation that stays the same from one text to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prompt {
    pub instruction: String,
    /// Pairs of a request and its reply.
    pub examples: Vec<(String, String)>,
}

/// A conversation of its own, about one text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    pub prompt: Prompt,
    pub text: String,
    /// Words that the reply is made to start with. They are not returned.
    pub reply_opens: String,
    /// In llguidance's Lark. With none, the model writes freely.
    pub grammar: Option<String>,
    pub most_tokens: usize,
}

/// A text to be continued.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Text {
    /// It seldom changes, so the model's state after it is kept.
    pub opening: String,
    pub rest: String,
}

/// Each keeps an opening of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Purpose {
    Action,
    Plan,
    /// Copying facts out of a document.
    Facts,
    Reading,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Completion {
    pub purpose: Purpose,
    pub text: Text,
    /// In llguidance's Lark. The reply ends where it does.
    pub grammar: String,
    /// What the reply must start with.
    pub begun: Vec<Choice>,
    /// Replies of the same sort, one a line. They only make writing quicker.
    pub samples: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Written {
    pub text: String,
    /// False if it had to be stopped.
    pub is_whole: bool,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choice {
    pub token: Token,
    /// Where in the text its first byte is.
    pub start: usize,
    /// With that of the same token in another case.
    pub probability: f32,
    /// The likeliest other tokens that the grammar allowed, in order.
    pub rivals: Vec<(Token, f32)>,
    /// The probability of all that the grammar ruled out here.
    pub ruled_out: f32,
}

/// What the worker managed to open when it tried.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    pub file: bool,
    pub socket: bool,
    pub program: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    Open(Purpose, Text),
    Complete(Completion),
    Read(Reading),
    TryToReach(PathBuf),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Progress { done: u64, total: u64 },
    Ready,
    Completed(Written),
    Writing(String),
    Reached(Reach),
    Failed(Failure),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Failure {
    NotConfined(Message),
    Unusable(Message),
    Grammar(Message),
    TooLong { needed: usize, available: usize },
}

impl Failure {
    /// For `map_err`: says what went wrong, with the library's own words after it.
    pub fn unusable<E: std::fmt::Display>(problem: Message) -> impl Fn(E) -> Self {
        move |error| Self::Unusable(message!("model-problem-with-cause", problem, cause = error.to_string()))
    }
}

impl From<Failure> for ModelError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::NotConfined(cause) => Self::NotConfined(cause),
            Failure::Unusable(cause) => Self::Unusable(cause),
            Failure::Grammar(cause) => Self::Grammar(cause),
            Failure::TooLong { needed, available } => Self::TooLong { needed, available },
        }
    }
}
