//! The one API that every face calls. It wires the planner, the executor and the skills together.

mod error;
mod home;
mod logging;
mod models;
mod monitor;
#[cfg(feature = "otlp")]
mod otlp;
mod places;
mod routines;
mod settings;
mod skills;
mod tasks;
mod trial;

use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use belay_executor::{Registry, World};
use belay_plan::Package;

use models::Models;
use routines::Routines;
use settings::Configuration;
use tasks::Tasks;

pub use belay_executor::{
    Answer, Caller, Consent, Day, Detail, EffectPage, EffectView, HistorySearch, Place, PlaceKind, Policy, Recipient,
    Report, Reversal, Ruling, Sorting, Status, Task, TaskKind, TaskView, TraceEntry, TracedStage, TrashItem, TrashPage,
};
pub use belay_message::{Audience, Face, Language, Message, counted, message};
pub use belay_plan::{Edit, EditedMail, FieldKind, Offer, Part, Phrase, StepForm, Thing, human_size, name_of};
pub use error::{Error, ErrorCode, Result};
pub use home::Home;
pub use logging::start_logging;
pub use models::ModelInfo;
pub use monitor::{Monitor, Unattended, Update};
pub use places::Naming;
pub use places::browsing::Listing;
pub use places::mail::{BrowserSignIn, MailAccount};
pub use places::secrets::VaultState;
pub use places::services::ToolInfo;
pub use routines::{IN_THE_TRAY, LeftOut, Routine, RoutineView, Trigger};
pub use settings::rules::{Action, Difference, RefusalGroup, RulesFile};
pub use settings::templates::Template;
pub use settings::{Preferences, Theme};
pub use skills::SkillInfo;
pub use tasks::excerpt::Excerpt;
pub use tasks::history::{Integrity, Storage};
pub use tasks::opening::Opened;
pub use tasks::planning::{Meaning, Understood};
pub use tasks::selection::RowAction;
pub use trial::TrialAgent;

/// A large task is millions of small allocations, made on one thread and freed on another.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FIRST_PAGE: usize = 1000;
/// The window fetches the rest as it is scrolled to.
const FIRST_SCREEN: usize = 200;

/// A front over four parts. Each owns its data, is passed whatever else it needs, and never sees the agent.
pub struct Agent {
    caller: Caller,
    registry: Arc<Registry>,
    configuration: Configuration,
    models: Models,
    routines: Routines,
    tasks: Tasks,
}

impl Agent {
    /// Quick: it loads no model.
    pub fn open(home: Home, caller: Caller) -> Result<Self> {
        home.prepare()?;
        let registry = Arc::new(skills::registry()?);
        Ok(Self {
            caller,
            tasks: Tasks::open(&home, registry.clone())?,
            models: Models::open(&home, registry.package())?,
            routines: Routines::new(home.clone()),
            configuration: Configuration::new(home, registry.clone()),
            registry,
        })
    }

    /// Belay's own folder.
    pub fn folder(&self) -> &std::path::Path {
        &self.configuration.home().folder
    }

    /// Whom the texts in this agent's reports and lists are for.
    pub fn audience(&self) -> Audience {
        match self.caller {
            Caller::Window => Audience { language: self.language(), face: Face::Window },
            Caller::Terminal | Caller::Routine | Caller::Agent => Audience::TERMINAL,
        }
    }

    /// How many rows and effects a report holds unless all are asked for.
    pub fn first_page(&self) -> usize {
        if self.caller == Caller::Window { FIRST_SCREEN } else { FIRST_PAGE }
    }

    fn package(&self) -> &Package {
        self.registry.package()
    }

    /// Read afresh for each command, so that a change made by another face counts at once.
    fn world(&self) -> Result<World> {
        let (settings, rules) = self.configuration.settings_and_rules()?;
        let reader = self.models.reader(settings.model.clone());
        Ok(World { reader, ..self.configuration.world_of(settings, rules) })
    }
}

/// Every program calls this first, and exits with the code if it was started as a confined child.
pub fn serve_if_worker() -> Option<ExitCode> {
    belay_model::serve_if_worker().or_else(belay_documents::serve_if_worker).or_else(belay_data::serve_if_worker)
}

/// What these locks guard is consistent between calls, so it stays usable after a panic elsewhere.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
