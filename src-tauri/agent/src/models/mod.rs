//! Getting and choosing the model.

mod engine;
pub(crate) mod reader;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use belay_executor::Reader;
use belay_message::{Audience, Message, message};
use belay_model::{CatalogEntry, ModelError, Setup, Store, machine_memory_gb};
use belay_plan::{Cause, Package};
use belay_planner::Planner;
use serde::Serialize;
use ts_rs::TS;

use crate::error::at;
use crate::home::if_there;
use crate::monitor::Relay;
use crate::{Agent, Home, Monitor, Result};

/// The models on this computer, and the one that is loaded. A `choice` is the model that the settings name, if any.
pub struct Models {
    pub planner: Planner,
    setup: Arc<Setup>,
    engine: Arc<Mutex<Option<engine::Loaded>>>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ModelInfo {
    pub id: String,
    pub name: String,
    pub about: String,
    #[ts(type = "number")]
    pub download_bytes: u64,
    #[ts(type = "number")]
    pub memory_gb: u64,
    pub installed: bool,
    pub in_use: bool,
    /// The best that this machine's memory allows.
    pub recommended: bool,
}

impl Agent {
    pub fn models(&self) -> Result<Vec<ModelInfo>> {
        Ok(self.models.list(self.configuration.model()?, self.audience()))
    }

    /// Gets a model, the best for this machine if none is named, and uses it. Returns its name.
    pub fn pull_model(&self, id: Option<&str>, monitor: &dyn Monitor) -> Result<String> {
        let entry = self.models.pull(id, monitor)?;
        self.use_model(&entry.id, monitor)?;
        Ok(entry.name.clone())
    }

    /// A model from outside the catalog is chosen only once it has passed a self-test.
    pub fn use_model(&self, choice: &str, monitor: &dyn Monitor) -> Result<()> {
        let tested = self.models.test(choice, monitor)?;
        self.configuration.choose_model(Some(tested))
    }

    /// Has the model's process try to open each added folder, Belay's journal, a socket and a program.
    pub fn check_confinement(&self, monitor: &dyn Monitor) -> Result<()> {
        let places = self.places()?.into_iter().map(|place| PathBuf::from(place.address));
        for path in places.chain([self.folder().join("journal.sqlite")]) {
            self.models.require_out_of_reach(&path, self.configuration.model()?, monitor)?;
        }
        Ok(())
    }
}

impl Models {
    pub fn open(home: &Home, package: &Package) -> Result<Self> {
        let store = Arc::new(Store::open(home.models.clone())?);
        let setup = Arc::new(Setup { store, openings: home.folder.join("openings") });
        Ok(Self { planner: Planner::new(package.clone()), setup, engine: Arc::default() })
    }

    pub fn reader(&self, choice: Option<String>) -> Arc<dyn Reader> {
        Arc::new(reader::ModelReader { setup: self.setup.clone(), engine: self.engine.clone(), choice })
    }

    /// The openings of prompts that the model has read and saved. They hold the names of places.
    pub fn erase_openings(&self) -> Result<()> {
        let openings = &self.setup.openings;
        for file in fs::read_dir(openings).into_iter().flatten().flatten() {
            if_there(fs::remove_file(file.path())).map_err(at(openings))?;
        }
        Ok(())
    }

    fn list(&self, choice: Option<String>, audience: Audience) -> Vec<ModelInfo> {
        let store = &self.setup.store;
        let chosen = choice.or_else(|| store.best_installed());
        let best = store.suited_to(machine_memory_gb()).first().copied();
        let listed = store.catalog().iter().map(|entry| ModelInfo {
            id: entry.id.clone(),
            name: entry.name.clone(),
            about: audience.say(&about(entry)),
            download_bytes: entry.download_bytes(),
            memory_gb: entry.memory_gb,
            installed: store.is_installed(entry),
            in_use: chosen.as_ref() == Some(&entry.id),
            recommended: best.is_some_and(|best| best.id == entry.id),
        });
        let own = chosen.iter().filter(|choice| store.entry(choice).is_err()).map(|path| ModelInfo {
            id: path.clone(),
            name: Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            about: audience.say(&message!("catalog-own-file").then(score(None))),
            download_bytes: 0,
            memory_gb: 0,
            installed: store.locate(path).is_ok(),
            in_use: true,
            recommended: false,
        });
        listed.chain(own).collect()
    }

    fn pull(&self, id: Option<&str>, monitor: &dyn Monitor) -> Result<&CatalogEntry> {
        let store = &self.setup.store;
        let Some(id) = id else { return Ok(store.pull_best(machine_memory_gb(), &Relay(monitor))?) };
        let entry = store.entry(id)?;
        store.pull(entry, &Relay(monitor))?;
        Ok(entry)
    }

    /// Loads a model, and returns what the settings should call it.
    fn test(&self, choice: &str, monitor: &dyn Monitor) -> Result<String> {
        let path = self.setup.store.locate(choice)?;
        let is_in_catalog = self.setup.store.entry(choice).is_ok();
        self.with_engine(&path, monitor, |engine| {
            if is_in_catalog {
                return Ok(());
            }
            engine.read(reader::prompts::greeting(), &Relay(monitor))?;
            if !self.planner.passes_self_test(engine, &Relay(monitor))? {
                return Err(ModelError::Unusable(message!("catalog-self-test-failed")));
            }
            Ok(())
        })?;
        Ok(if is_in_catalog { choice.to_owned() } else { path.to_string_lossy().into_owned() })
    }

    fn require_out_of_reach(&self, path: &Path, choice: Option<String>, monitor: &dyn Monitor) -> Result<()> {
        let reach = self.with_model(choice, monitor, |engine| engine.try_to_reach(path, &Relay(monitor)))?;
        let problem = if reach.file {
            message!("confinement-opened-file", path)
        } else if reach.socket {
            message!("confinement-opened-socket")
        } else if reach.program {
            message!("confinement-opened-program")
        } else {
            return Ok(());
        };
        Err(Cause::Denied.because(problem).into())
    }
}

fn about(entry: &CatalogEntry) -> Message {
    let about = Message::with_fallback(format!("model-about-{}", entry.id.replace('.', "-")), &entry.about);
    Message::sentences([about, message!("catalog-licence", licence = entry.licence), score(entry.score)])
}

fn score(percentage: Option<u8>) -> Message {
    percentage.map_or_else(|| message!("catalog-not-scored"), |percent| message!("catalog-score", percent))
}
