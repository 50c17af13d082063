//! A loaded model, as the planner and the reader see it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::child::Worker;
use crate::error::at;
use crate::protocol::{INFER_ROLE, Reply, Request};
use crate::{
    Activity, Completion, ModelError, Observer, Prompt, Purpose, Query, Reach, Reading, Store, Token, Written,
};

const STARTING_TO_READ: Activity = Activity::ReadingText { done: 0, total: 1 };

/// What every engine of one home starts with.
pub struct Setup {
    pub store: Arc<Store>,
    /// The rule planner's.
    pub prompt: Prompt,
    /// A private folder, for the model's state after it has read the person's names.
    pub openings: PathBuf,
}

/// A worker that has loaded a model. After any error, drop it and start another.
pub struct Engine {
    worker: Worker,
    setup: Arc<Setup>,
    model: PathBuf,
    /// The skills that its adapter has learnt.
    taught: Vec<String>,
    is_primed: bool,
}

impl Engine {
    pub fn start(setup: &Arc<Setup>, model: &Path, observer: &dyn Observer) -> Result<Self, ModelError> {
        let cache = setup.store.prompt_cache(model, &setup.prompt)?;
        let opening = setup.openings.join(cache.file_name().unwrap_or_default());
        fs::File::open(model).map_err(at(model))?;
        fs::create_dir_all(&setup.openings).map_err(at(&setup.openings))?;
        let adapter = setup.store.adapter_of(model);
        let adapter_file = adapter.map(|adapter| adapter.written_in(&setup.openings)).transpose()?;
        let files = [model, &cache, &opening].into_iter().chain(adapter_file.as_deref());
        let mut worker = Worker::spawn(INFER_ROLE, &files.map(Path::as_os_str).collect::<Vec<_>>())?;
        worker.receive(|| observer.advance(Activity::Loading))?;
        let taught = adapter.map(|adapter| adapter.skills.clone()).unwrap_or_default();
        Ok(Self { worker, setup: setup.clone(), model: model.to_owned(), taught, is_primed: false })
    }

    pub fn is_taught(&self, skill: &str) -> bool {
        self.taught.iter().any(|taught| taught == skill)
    }

    /// Reads an opening now, so that the first completion after it need not wait.
    pub fn open(&mut self, purpose: Purpose, opening: String, observer: &dyn Observer) -> Result<(), ModelError> {
        self.read(&Request::Open(purpose, opening), Activity::Planning, observer).map(drop)
    }

    pub fn complete(&mut self, completion: Completion, observer: &dyn Observer) -> Result<Written, ModelError> {
        match self.read(&Request::Complete(completion), Activity::Planning, observer)? {
            Reply::Completed(written) => Ok(written),
            _ => Err(out_of_turn()),
        }
    }

    /// Reads the rule planner's prompt, unless it has.
    pub fn prime(&mut self, observer: &dyn Observer) -> Result<(), ModelError> {
        if !std::mem::replace(&mut self.is_primed, true) {
            self.worker.send(&Request::Prime(self.setup.prompt.clone()))?;
            while let Reply::Progress { done, total } = self.worker.receive(|| stop_if_cancelled(observer))? {
                observer.advance(Activity::ReadingPrompt { done, total })?;
            }
        }
        Ok(())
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
        match self.read(&Request::Write { reading, most_tokens }, STARTING_TO_READ, observer)? {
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
        let cache = self.setup.store.prompt_cache(&self.model, prompt)?;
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
        match self.read(&Request::Choose { reading, choices }, STARTING_TO_READ, observer)? {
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
    fn read(
        &mut self,
        request: &Request,
        mut activity: Activity,
        observer: &dyn Observer,
    ) -> Result<Reply, ModelError> {
        self.worker.send(request)?;
        loop {
            activity = match self.worker.receive(|| observer.advance(activity.clone()))? {
                // The notation means nothing to most people.
                Reply::Progress { .. } | Reply::Writing(_) if activity == Activity::Planning => activity,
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
