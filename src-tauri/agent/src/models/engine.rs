//! The one loaded model: started when it is first needed, and freed when it is idle.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use belay_model::{Engine, ModelError, Setup};
use belay_planner::Surroundings;

use super::Models;
use crate::monitor::Relay;
use crate::{Agent, Monitor, Result, Unattended, locked};

pub struct Loaded {
    path: PathBuf,
    engine: Engine,
    used: Instant,
}

impl Agent {
    /// Loads the model now, so that the first request need not wait.
    pub fn warm_model(&self, monitor: &dyn Monitor) -> Result<()> {
        let view = self.planner_view(monitor)?;
        self.with_model(monitor, |engine| self.models.planner.read_ahead("", &view, engine, &Relay(monitor)))
    }

    /// Has the model read a request that is still being typed, if it is loaded and has nothing else to do.
    pub fn read_ahead(&self, request: &str) -> Result<()> {
        self.models.read_ahead(request, &self.planner_view(&Unattended)?)
    }

    /// Gives the model's memory back if it has not been used for a while, and says whether it did.
    pub fn free_idle_model(&self, idle: Duration) -> bool {
        self.models.free_if_idle(idle)
    }

    pub(crate) fn with_model<T>(
        &self,
        monitor: &dyn Monitor,
        work: impl FnOnce(&mut Engine) -> Result<T, ModelError>,
    ) -> Result<T> {
        self.models.with_model(self.configuration.model()?, monitor, work)
    }
}

impl Models {
    fn read_ahead(&self, request: &str, surroundings: &dyn Surroundings) -> Result<()> {
        let Ok(mut slot) = self.engine.try_lock() else { return Ok(()) };
        let Some(mut loaded) = slot.take() else { return Ok(()) };
        self.planner.read_ahead(request, surroundings, &mut loaded.engine, &Relay(&Unattended))?;
        *slot = Some(loaded);
        Ok(())
    }

    fn free_if_idle(&self, idle: Duration) -> bool {
        self.engine.try_lock().is_ok_and(|mut slot| slot.take_if(|loaded| loaded.used.elapsed() >= idle).is_some())
    }

    pub(super) fn with_model<T>(
        &self,
        choice: Option<String>,
        monitor: &dyn Monitor,
        work: impl FnOnce(&mut Engine) -> Result<T, ModelError>,
    ) -> Result<T> {
        self.with_engine(&path_of(choice, &self.setup)?, monitor, work)
    }

    pub(super) fn with_engine<T>(
        &self,
        path: &Path,
        monitor: &dyn Monitor,
        work: impl FnOnce(&mut Engine) -> Result<T, ModelError>,
    ) -> Result<T> {
        let start = || Engine::start(&self.setup, path, &Relay(monitor));
        Ok(run_in(&mut locked(&self.engine), path, start, work)?)
    }
}

/// With no choice, that of the best model that is installed.
pub fn path_of(choice: Option<String>, setup: &Setup) -> Result<PathBuf, ModelError> {
    let chosen = choice.or_else(|| setup.store.best_installed()).ok_or(ModelError::NoneInstalled)?;
    setup.store.locate(&chosen)
}

/// Works with the engine in `slot`, after starting one if that is not a live one of the model at `path`.
pub fn run_in<T>(
    slot: &mut Option<Loaded>,
    path: &Path,
    start: impl FnOnce() -> Result<Engine, ModelError>,
    work: impl FnOnce(&mut Engine) -> Result<T, ModelError>,
) -> Result<T, ModelError> {
    let if_usable = |mut loaded: Loaded| (loaded.path == path && loaded.engine.is_alive()).then_some(loaded.engine);
    let running = slot.take().and_then(if_usable);
    let mut engine = running.map_or_else(start, Ok)?;
    // An engine that failed, or was stopped in mid-reply, is dropped with its process.
    let value = work(&mut engine)?;
    *slot = Some(Loaded { path: path.to_owned(), engine, used: Instant::now() });
    Ok(value)
}
