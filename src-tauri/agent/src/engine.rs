//! The one loaded model: started when it is first needed, and freed when it is idle.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use belay_model::{Engine, ModelError};

use crate::monitor::Relay;
use crate::outlook::Outlook;
use crate::{Agent, Monitor, Result, Unattended, locked};

pub struct Loaded {
    path: PathBuf,
    engine: Engine,
    used: Instant,
}

impl Agent {
    /// Loads the model now, so that the first request need not wait.
    pub fn warm_model(&self, monitor: &dyn Monitor) -> Result<()> {
        let outlook = Outlook::of(self, monitor)?;
        self.with_model(monitor, |engine| self.planner.read_ahead("", &outlook, engine, &Relay(monitor)))
    }

    /// Has the model read a request that is still being typed, if it is loaded and has nothing else to do.
    pub fn read_ahead(&self, request: &str) -> Result<()> {
        let outlook = Outlook::of(self, &Unattended)?;
        let Ok(mut slot) = self.engine.try_lock() else { return Ok(()) };
        let Some(mut loaded) = slot.take() else { return Ok(()) };
        self.planner.read_ahead(request, &outlook, &mut loaded.engine, &Relay(&Unattended))?;
        *slot = Some(loaded);
        Ok(())
    }

    pub(crate) fn with_model<T>(
        &self,
        monitor: &dyn Monitor,
        work: impl FnOnce(&mut Engine) -> Result<T, ModelError>,
    ) -> Result<T> {
        self.with_engine(&self.model_path()?, monitor, work)
    }

    /// Gives the model's memory back if it has not been used for a while, and says whether it did.
    pub fn free_idle_model(&self, idle: Duration) -> bool {
        self.engine.try_lock().is_ok_and(|mut slot| slot.take_if(|loaded| loaded.used.elapsed() >= idle).is_some())
    }

    pub(crate) fn with_engine<T>(
        &self,
        path: &Path,
        monitor: &dyn Monitor,
        work: impl FnOnce(&mut Engine) -> Result<T, ModelError>,
    ) -> Result<T> {
        let start = || Engine::start(&self.setup, path, &Relay(monitor));
        Ok(run_in(&mut locked(&self.engine), path, start, work)?)
    }
}

/// Works with the engine in `slot`, after starting one if that is not a live one of the model at `path`.
pub fn run_in<T>(
    slot: &mut Option<Loaded>,
    path: &Path,
    start: impl FnOnce() -> Result<Engine, ModelError>,
    work: impl FnOnce(&mut Engine) -> Result<T, ModelError>,
) -> Result<T, ModelError> {
    let running = slot.take().and_then(|mut it| (it.path == path && it.engine.is_alive()).then_some(it.engine));
    let mut engine = running.map_or_else(start, Ok)?;
    // An engine that failed, or was stopped in mid-reply, is dropped with its process.
    let value = work(&mut engine)?;
    *slot = Some(Loaded { path: path.to_owned(), engine, used: Instant::now() });
    Ok(value)
}
