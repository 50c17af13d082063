//! All that the planner gets of the world: names, the verdicts of L1 and L2, and the model.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::MutexGuard;
use std::time::{Duration, Instant};

use belay_executor::{Progress, Timing, Unwatched, Watch, World};
use belay_intent::{Catalog, Plan, Refusal, Step};
use belay_model::{Engine, ModelError, Observer};
use belay_planner::{Counsel, Finds, Surroundings};
use jiff::civil::DateTime;

use crate::error::at;
use crate::models::Loaded;
use crate::monitor::Relay;
use crate::{Agent, Monitor, Result, Update, locked};

/// For all of one request's trial searches together.
const GLANCING_TIME: Duration = Duration::from_millis(150);

pub struct Outlook<'a> {
    agent: &'a Agent,
    world: World,
    glancing_time: Cell<Duration>,
}

impl<'a> Outlook<'a> {
    pub fn of(agent: &'a Agent) -> Result<Self> {
        Ok(Self { agent, world: agent.world()?, glancing_time: Cell::new(GLANCING_TIME) })
    }
}

impl Surroundings for Outlook<'_> {
    fn lookup(&self, is_mentioned: &dyn Fn(&str) -> bool) -> Catalog {
        self.agent.registry.lookup(is_mentioned, &self.world)
    }

    fn vet(&self, plan: &Plan) -> Result<(), Refusal> {
        let (plan, world) = (plan.clone(), self.world.clone());
        match self.agent.executor.call(&Unwatched, move |executor, _| executor.vet(&plan, &world)) {
            Err(belay_executor::Error::Refused(refusal)) => Err(refusal),
            // A fault says nothing against the reading. The executor reports it when the plan runs.
            Ok(()) | Err(_) => Ok(()),
        }
    }

    fn glance(&self, search: &Step) -> Finds {
        let deadline = Deadline(Instant::now() + self.glancing_time.get());
        if deadline.is_cancelled() {
            return Finds::Unknown;
        }
        let (plan, world) = (Plan { request: None, steps: vec![search.clone()] }, self.world.clone());
        let found = self.agent.executor.call(&Unwatched, move |executor, _| executor.glance(&plan, &world, &deadline));
        self.glancing_time.set(deadline.0.saturating_duration_since(Instant::now()));
        match found {
            Ok((_, 0)) => Finds::Nothing,
            Ok((hash, _)) => Finds::These(hash),
            Err(_) => Finds::Unknown,
        }
    }

    fn now(&self) -> DateTime {
        self.world.now.datetime()
    }
}

#[derive(Clone, Copy)]
struct Deadline(Instant);

impl Watch for Deadline {
    fn report(&self, _: Progress) {}

    fn is_cancelled(&self) -> bool {
        Instant::now() >= self.0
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

    /// An engine that failed, or was stopped in mid-reply, is dropped with its process.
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
                let loaded = Loaded::take(&mut slot, path, || Engine::start(&agent.store, path, &agent.prompt, relay))?;
                relay.0.update(Update::of("Planning"));
                self.load_ms = Timing::since(start);
                (slot, loaded)
            }
        };
        Ok((&mut self.held.insert(held).1.engine, &self.relay))
    }
}
