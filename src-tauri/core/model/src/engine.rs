//! A loaded model, as the planner and the reader see it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::child::Worker;
use crate::error::at;
use crate::protocol::{INFER_ROLE, Reply, Request};
use crate::{Activity, ModelError, Observer, Prompt, Query, Reach, Reading, Store, Token};

/// A worker that has loaded a model and read the fixed prompt. After any error, drop it and start another.
pub struct Engine {
    worker: Worker,
    store: Arc<Store>,
    model: PathBuf,
}

impl Engine {
    pub fn start(
        store: &Arc<Store>,
        model: &Path,
        prompt: &Prompt,
        observer: &dyn Observer,
    ) -> Result<Self, ModelError> {
        let cache = store.prompt_cache(model, prompt)?;
        fs::File::open(model).map_err(at(model))?;
        let mut worker = Worker::spawn(INFER_ROLE, &[model.as_os_str(), cache.as_os_str()])?;
        worker.receive(|| observer.advance(Activity::Loading))?;
        worker.send(&Request::Prime(prompt.clone()))?;
        while let Reply::Progress { done, total } = worker.receive(|| stop_if_cancelled(observer))? {
            observer.advance(Activity::ReadingPrompt { done, total })?;
        }
        Ok(Self { worker, store: store.clone(), model: model.to_owned() })
    }

    /// Makes `request` the user's turn, and returns each reply as tokens, ending with the end of the turn.
    pub fn begin(
        &mut self,
        request: &str,
        replies: Vec<String>,
        observer: &dyn Observer,
    ) -> Result<Vec<Vec<Token>>, ModelError> {
        let count = replies.len();
        match self.call(&Request::Begin { request: request.to_owned(), replies }, observer)? {
            Reply::Tokens(tokens) if tokens.len() == count => Ok(tokens),
            _ => Err(out_of_turn()),
        }
    }

    /// The log-probability of each of `query.next`.
    pub fn score(&mut self, query: Query, observer: &dyn Observer) -> Result<Vec<f32>, ModelError> {
        let count = query.next.len();
        match self.call(&Request::Score(query), observer)? {
            Reply::LogProbabilities(scores) if scores.len() == count => Ok(scores),
            _ => Err(out_of_turn()),
        }
    }

    /// A reply that had to be stopped, at `most_tokens` or for repeating itself, ends in an ellipsis.
    pub fn write(
        &mut self,
        reading: Reading,
        most_tokens: usize,
        observer: &dyn Observer,
    ) -> Result<String, ModelError> {
        match self.read(&Request::Write { reading, most_tokens }, observer)? {
            Reply::Written(text) => Ok(text),
            _ => Err(out_of_turn()),
        }
    }

    /// Replies freely to `request` after a second fixed prompt, whose state is cached like the first's.
    pub fn reply(
        &mut self,
        prompt: &Prompt,
        request: &str,
        most_tokens: usize,
        observer: &dyn Observer,
    ) -> Result<String, ModelError> {
        let cache = self.store.prompt_cache(&self.model, prompt)?;
        self.worker.send(&Request::Reply {
            prompt: prompt.clone(),
            cache,
            request: request.to_owned(),
            most_tokens,
        })?;
        loop {
            match self.worker.receive(|| stop_if_cancelled(observer))? {
                Reply::Progress { done, total } => observer.advance(Activity::ReadingPrompt { done, total })?,
                Reply::Writing(_) => stop_if_cancelled(observer)?,
                Reply::Written(text) => return Ok(text),
                _ => return Err(out_of_turn()),
            }
        }
    }

    /// The index of the reply that the model gives when it may give no other.
    pub fn choose(
        &mut self,
        reading: Reading,
        choices: Vec<String>,
        observer: &dyn Observer,
    ) -> Result<usize, ModelError> {
        let count = choices.len();
        match self.read(&Request::Choose { reading, choices }, observer)? {
            Reply::Chosen(index) if index < count => Ok(index),
            _ => Err(out_of_turn()),
        }
    }

    /// Has the worker try to open `path`, a socket and a program, which shows whether its confinement holds.
    pub fn try_to_reach(&mut self, path: &Path, observer: &dyn Observer) -> Result<Reach, ModelError> {
        match self.call(&Request::TryToReach(path.to_owned()), observer)? {
            Reply::Reached(reach) => Ok(reach),
            _ => Err(out_of_turn()),
        }
    }

    pub fn is_alive(&mut self) -> bool {
        self.worker.is_alive()
    }

    /// The latest activity is told again while waiting, since an observer may learn of a stop only when it is told.
    fn read(&mut self, request: &Request, observer: &dyn Observer) -> Result<Reply, ModelError> {
        self.worker.send(request)?;
        let mut activity = Activity::ReadingText { done: 0, total: 1 };
        loop {
            activity = match self.worker.receive(|| observer.advance(activity.clone()))? {
                Reply::Progress { done, total } => Activity::ReadingText { done, total },
                Reply::Writing(words) => Activity::Writing(words),
                last => return Ok(last),
            };
            observer.advance(activity.clone())?;
        }
    }

    fn call(&mut self, request: &Request, observer: &dyn Observer) -> Result<Reply, ModelError> {
        stop_if_cancelled(observer)?;
        self.worker.send(request)?;
        self.worker.receive(|| stop_if_cancelled(observer))
    }
}

fn stop_if_cancelled(observer: &dyn Observer) -> Result<(), ModelError> {
    if observer.is_cancelled() { Err(ModelError::Cancelled) } else { Ok(()) }
}

fn out_of_turn() -> ModelError {
    ModelError::Crashed("it gave a reply that was not asked for".into())
}
