//! All that the planner gets of the world: names, the verdicts of L1 and L2, and glances.

use std::cell::Cell;
use std::time::{Duration, Instant};

use belay_executor::{Progress, Unwatched, Watch, World};
use belay_intent::{Catalog, Compare, Outline, Plan, Refusal, Step};
use belay_planner::Found;
use belay_rule_planner::{Finds, Surroundings};
use jiff::civil::DateTime;

use crate::{Agent, Result};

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

impl belay_planner::Surroundings for Outlook<'_> {
    fn outline(&self, compare: Compare) -> Outline {
        self.agent.registry.outline(compare, &self.world)
    }

    fn vet(&self, plan: &Plan) -> Result<(), Refusal> {
        Surroundings::vet(self, plan)
    }

    /// It has no deadline, or a busy machine would decide otherwise than an idle one.
    fn find(&self, search: &Plan) -> Option<Found> {
        let (plan, world) = (search.clone(), self.world.clone());
        let found = self.agent.executor.call(&Unwatched, move |executor, watch| executor.glance(&plan, &world, watch));
        found.ok().map(|(hash, count)| Found { count, hash })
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
