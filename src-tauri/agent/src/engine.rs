//! The one loaded model: started when it is first needed, and freed when it is idle.

use std::path::{Path, PathBuf};
use std::sync::MutexGuard;
use std::time::{Duration, Instant};

use belay_executor::Timing;
use belay_model::{Engine, ModelError, Observer};
use belay_rule_planner::Counsel;

use crate::error::at;
use crate::monitor::Relay;
use crate::outlook::Outlook;
use crate::{Agent, Monitor, PlannerKind, Result, Update, locked};

pub struct Loaded {
    path: PathBuf,
    engine: Engine,
    used: Instant,
}

impl Agent {
    /// Loads the model now, so that the first request need not wait.
    pub fn warm_model(&self, monitor: &dyn Monitor) -> Result<()> {
        self.warm_planner(self.planner_kind()?, monitor)
    }

    pub(crate) fn warm_planner(&self, kind: PlannerKind, monitor: &dyn Monitor) -> Result<()> {
        let (outlook, relay) = (Outlook::of(self)?, Relay(monitor));
        self.with_model(monitor, |engine| match kind {
            PlannerKind::Model => self.planner.warm_up(&outlook, engine, &relay),
            PlannerKind::Rules | PlannerKind::RulesAlone => engine.prime(&relay),
        })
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
    let mut loaded = Loaded::take(slot, path, start)?;
    // An engine that failed, or was stopped in mid-reply, is dropped with its process.
    let value = work(&mut loaded.engine)?;
    *slot = Some(Loaded { used: Instant::now(), ..loaded });
    Ok(value)
}

impl Loaded {
    fn take(
        slot: &mut Option<Self>,
        path: &Path,
        start: impl FnOnce() -> Result<Engine, ModelError>,
    ) -> Result<Self, ModelError> {
        let running = slot.take().and_then(|mut it| (it.path == path && it.engine.is_alive()).then_some(it.engine));
        Ok(Self { path: path.to_owned(), engine: running.map_or_else(start, Ok)?, used: Instant::now() })
    }
}

/// The model, loaded when it is first asked for.
pub struct OnDemand<'a> {
    agent: &'a Agent,
    relay: Relay<'a>,
    path: PathBuf,
    bytes: u64,
    held: Option<(MutexGuard<'a, Option<Loaded>>, Loaded)>,
    pub load_ms: u32,
}

impl<'a> OnDemand<'a> {
    pub fn of(agent: &'a Agent, monitor: &'a dyn Monitor) -> Result<Self> {
        let path = agent.model_path()?;
        let bytes = path.metadata().map_err(at(&path))?.len();
        Ok(Self { agent, relay: Relay(monitor), path, bytes, held: None, load_ms: 0 })
    }

    /// Unless it failed, as in [`run_in`].
    pub fn put_back<T>(self, outcome: Result<T, ModelError>) -> Result<T, ModelError> {
        if let Some((mut slot, loaded)) = self.held.filter(|_| outcome.is_ok()) {
            *slot = Some(loaded);
        }
        outcome
    }
}

impl Counsel for OnDemand<'_> {
    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn engine(&mut self) -> Result<(&mut Engine, &dyn Observer), ModelError> {
        let held = match self.held.take() {
            Some(held) => held,
            None => {
                let (start, Self { agent, path, relay, .. }) = (Instant::now(), &*self);
                let mut slot = locked(&agent.engine);
                let mut loaded = Loaded::take(&mut slot, path, || Engine::start(&agent.setup, path, relay))?;
                loaded.engine.prime(relay)?;
                relay.0.update(Update::of("Planning"));
                self.load_ms = Timing::since(start);
                (slot, loaded)
            }
        };
        Ok((&mut self.held.insert(held).1.engine, &self.relay))
    }
}
