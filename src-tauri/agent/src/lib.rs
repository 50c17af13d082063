//! The one API that every face calls. It wires the planner, the executor and the skills together.

mod asking;
mod checkpoint;
mod demo;
mod error;
mod eval;
mod home;
mod models;
mod monitor;
mod outbox;
mod outlook;
mod places;
mod reader;
mod secrets;
mod settings;
mod skills;
mod tasks;
mod templates;

use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use belay_executor::{Checkpoint, Executor, Records, Registry, Service, World};
use belay_model::{Prompt, Store};
use belay_planner::Planner;

pub use belay_executor::{
    Answer, Caller, Consent, Detail, EffectView, Place, PlaceKind, Recipient, Report, Reversal, Status, Task, TaskKind,
};
pub use belay_intent::{FieldKind, Part, Phrase, counted, human_size};
pub use error::{Error, Result};
pub use eval::{EvalOptions, Mark, Scores, Verdict};
pub use home::Home;
pub use models::ModelInfo;
pub use monitor::{Monitor, Unattended, Update};
pub use places::{MailAccount, Naming};
pub use skills::SkillInfo;
pub use templates::Template;

/// How many rows and effects a report holds unless all are asked for.
pub const FIRST_PAGE: usize = 1000;

pub struct Agent {
    home: Home,
    caller: Caller,
    registry: Arc<Registry>,
    executor: Service,
    records: Mutex<Records>,
    checkpoints: Vec<Arc<dyn Checkpoint>>,
    secrets: Arc<secrets::SecretStore>,
    planner: Planner,
    prompt: Arc<Prompt>,
    store: Arc<Store>,
    engine: Arc<Mutex<Option<models::Loaded>>>,
    /// Last, so that the executor's inbox closes before the runtime waits for it.
    _runtime: tokio::runtime::Runtime,
}

impl Agent {
    /// Quick: it loads no model.
    pub fn open(home: Home, caller: Caller) -> Result<Self> {
        home.prepare()?;
        let (registry, checkpoints) = (Arc::new(skills::registry()?), checkpoint::all(&home));
        let runtime = tokio::runtime::Builder::new_current_thread().build().map_err(error::at(&home.folder))?;
        let executor = Executor::open(&home.folder, registry.clone(), checkpoints.clone())?;
        let planner = Planner::new(registry.package().clone()).map_err(Error::Vocabulary)?;
        Ok(Self {
            executor: Service::spawn(executor, runtime.handle()),
            records: Mutex::new(Records::open(&home.folder, registry.clone())?),
            prompt: Arc::new(planner.prompt()),
            planner,
            store: Arc::new(Store::open(home.models.clone())?),
            engine: Arc::default(),
            secrets: Arc::new(secrets::SecretStore::new(&home)),
            _runtime: runtime,
            home,
            caller,
            registry,
            checkpoints,
        })
    }

    /// Read afresh for each command, so that a change made by another face counts at once.
    fn world(&self) -> Result<World> {
        let settings = self.settings()?;
        let mut world = World { limits: settings.limits(), ..World::new(self.home.folder.clone(), settings.places) };
        world.off_limits.push(self.home.models.clone());
        world.secrets = self.secrets.clone();
        let (store, engine, prompt) = (self.store.clone(), self.engine.clone(), self.prompt.clone());
        world.reader = Arc::new(reader::ModelReader { store, engine, prompt, choice: settings.model });
        Ok(world)
    }
}

/// Every program calls this first, and exits with the code if it was started as a confined child.
pub fn serve_if_worker() -> Option<ExitCode> {
    belay_model::serve_if_worker().or_else(belay_reading::serve_if_worker)
}

/// Sends Belay's own diagnostics to standard error if `BELAY_LOG` names a level or a filter.
pub fn start_logging() {
    let filter = tracing_subscriber::EnvFilter::builder().with_env_var("BELAY_LOG");
    if let Ok(filter) = filter.try_from_env() {
        tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();
    }
}

/// What these locks guard is whole between calls, so a panic elsewhere leaves it usable.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
