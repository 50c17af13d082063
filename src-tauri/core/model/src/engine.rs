//! A loaded model, as the planner and the reader see it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use belay_message::message;

use crate::child::Worker;
use crate::error::at;
use crate::protocol::{INFER_ROLE, Reply, Request};
use crate::{Activity, Completion, ModelError, Observer, Purpose, Reach, Reading, Store, Text, Written};

const STARTING_TO_READ: Activity = Activity::ReadingText { done: 0, total: 1 };

/// What every engine of one home starts with.
pub struct Setup {
    pub store: Arc<Store>,
    /// A private folder, for the model's state after it has read the person's names.
    pub openings: PathBuf,
}

/// A worker that has loaded a model. After any error, drop it and start another.
pub struct Engine {
    worker: Worker,
    /// The skills that its planning adapter has learnt.
    taught: Vec<String>,
}

impl Engine {
    pub fn start(setup: &Setup, model: &Path, observer: &dyn Observer) -> Result<Self, ModelError> {
        let metadata = fs::File::open(model).and_then(|file| file.metadata()).map_err(at(model))?;
        let identity = format!("{:?} {} {:?}", model.file_name(), metadata.len(), metadata.modified().ok());
        let opening = setup.openings.join(&blake3::hash(identity.as_bytes()).to_hex()[..24]);
        fs::create_dir_all(&setup.openings).map_err(at(&setup.openings))?;
        let adapter = setup.store.adapter_of(model);
        let adapter_files = adapter.map(|adapter| adapter.written_in(&setup.openings)).transpose()?;
        let files = [model, &opening].into_iter().chain(adapter_files.iter().flatten().map(|file| &**file));
        let mut worker = Worker::spawn(INFER_ROLE, &files.map(Path::as_os_str).collect::<Vec<_>>())?;
        worker.receive(|| observer.advance(Activity::Loading))?;
        let taught = adapter.map(|adapter| adapter.skills.clone()).unwrap_or_default();
        Ok(Self { worker, taught })
    }

    pub fn is_taught(&self, skill: &str) -> bool {
        self.taught.iter().any(|taught| taught == skill)
    }

    /// Reads a text now, so that its completion need not wait.
    pub fn open(&mut self, purpose: Purpose, text: Text, observer: &dyn Observer) -> Result<(), ModelError> {
        self.call(&Request::Open(purpose, text), Activity::Planning, observer).map(drop)
    }

    pub fn complete(&mut self, completion: Completion, observer: &dyn Observer) -> Result<Written, ModelError> {
        let activity = if completion.purpose == Purpose::Facts { STARTING_TO_READ } else { Activity::Planning };
        written(self.call(&Request::Complete(completion), activity, observer)?)
    }

    pub fn read(&mut self, reading: Reading, observer: &dyn Observer) -> Result<Written, ModelError> {
        written(self.call(&Request::Read(reading), STARTING_TO_READ, observer)?)
    }

    /// Has the worker try to open `path`, a socket and a program, which shows whether its confinement holds.
    pub fn try_to_reach(&mut self, path: &Path, observer: &dyn Observer) -> Result<Reach, ModelError> {
        match self.call(&Request::TryToReach(path.to_owned()), Activity::Loading, observer)? {
            Reply::Reached(reach) => Ok(reach),
            _ => Err(out_of_turn()),
        }
    }

    pub fn is_alive(&mut self) -> bool {
        self.worker.is_alive()
    }

    /// The latest activity is told again while waiting, since an observer may learn of a stop only when it is told.
    fn call(
        &mut self,
        request: &Request,
        mut activity: Activity,
        observer: &dyn Observer,
    ) -> Result<Reply, ModelError> {
        self.worker.send(request)?;
        loop {
            activity = match self.worker.receive(|| observer.advance(activity.clone()))? {
                Reply::Progress { .. } if activity == Activity::Planning => activity,
                Reply::Progress { done, total } => Activity::ReadingText { done, total },
                Reply::Writing(words) => Activity::Writing(words),
                last => return Ok(last),
            };
            observer.advance(activity.clone())?;
        }
    }
}

fn written(reply: Reply) -> Result<Written, ModelError> {
    if let Reply::Completed(written) = reply { Ok(written) } else { Err(out_of_turn()) }
}

fn out_of_turn() -> ModelError {
    ModelError::Crashed(message!("model-reply-out-of-turn"))
}
