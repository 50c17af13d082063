//! The one API that every face calls. It wires the planner, the executor and the skills together.

mod asking;
mod checkpoint;
mod commands;
mod demo;
mod editing;
mod engine;
mod error;
mod eval;
mod exports;
mod history;
mod home;
mod identity;
mod idle_rules;
mod language;
mod logging;
mod models;
mod monitor;
#[cfg(feature = "otlp")]
mod otlp;
mod outbox;
mod outlook;
mod peers;
mod places;
mod planning;
mod reader;
mod routines;
mod rules;
mod secrets;
mod services;
mod settings;
mod shown;
mod skills;
mod tasks;
mod telling;
mod templates;

use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use belay_executor::{Checkpoint, Executor, Records, Registry, Service, World};
use belay_model::{Setup, Store};
use belay_planner::Planner;

pub use belay_executor::{
    Answer, Caller, Consent, Day, Detail, EffectPage, EffectView, Lap, Leg, Place, PlaceKind, Policy, Recipient,
    Report, Reversal, Ruling, Search, Sorting, Status, Task, TaskKind,
};
pub use belay_intent::{Edit, FieldKind, Part, Phrase, StepForm, counted, human_size, name_of};
pub use error::{Error, Result};
pub use eval::{CheckedLesson, EvalOptions, MailPorts, Mark, Scores, Verdict};
pub use history::{Integrity, Storage};
pub use home::Home;
pub use language::{Language, Worded};
pub use logging::start_logging;
pub use models::ModelInfo;
pub use monitor::{Monitor, Unattended, Update};
pub use places::{MailAccount, Naming};
pub use routines::{Routine, RoutineView, Trigger};
pub use rules::{Difference, RefusalGroup, RulesFile};
pub use secrets::VaultState;
pub use services::ToolInfo;
pub use settings::{Preferences, Theme};
pub use skills::SkillInfo;
pub use templates::Template;

/// A large task is millions of small allocations, made on one thread and freed on another.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
    setup: Arc<Setup>,
    store: Arc<Store>,
    engine: Arc<Mutex<Option<engine::Loaded>>>,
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
        let store = Arc::new(Store::open(home.models.clone())?);
        let openings = home.folder.join("openings");
        Ok(Self {
            executor: Service::spawn(executor, runtime.handle()),
            records: Mutex::new(Records::open(&home.folder, registry.clone())?),
            setup: Arc::new(Setup { store: store.clone(), openings }),
            planner: Planner::new(registry.package().clone()),
            store,
            engine: Arc::default(),
            secrets: Arc::new(secrets::SecretStore::new(&home)),
            _runtime: runtime,
            home,
            caller,
            registry,
            checkpoints,
        })
    }

    /// Belay's own folder.
    pub fn folder(&self) -> &std::path::Path {
        &self.home.folder
    }

    /// Read afresh for each command, so that a change made by another face counts at once.
    fn world(&self) -> Result<World> {
        let (settings, rules) = self.settings_and_rules()?;
        let limits = settings.limits();
        let usual = World::new(self.home.folder.clone(), settings.places);
        let mut world = World { limits, rules: Arc::new(rules), removed: settings.removed, ..usual };
        world.off_limits.push(self.home.models.clone());
        world.secrets = self.secrets.clone();
        let (setup, engine) = (self.setup.clone(), self.engine.clone());
        world.reader = Arc::new(reader::ModelReader { setup, engine, choice: settings.model });
        Ok(world)
    }
}

/// Every program calls this first, and exits with the code if it was started as a confined child.
pub fn serve_if_worker() -> Option<ExitCode> {
    belay_model::serve_if_worker().or_else(belay_documents::serve_if_worker).or_else(belay_data::serve_if_worker)
}

/// What these locks guard is whole between calls, so a panic elsewhere leaves it usable.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
