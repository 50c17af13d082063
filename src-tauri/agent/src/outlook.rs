//! All that the planner gets of the world: names, the verdicts of L1 and L2, and trial searches.

use belay_executor::{Findings, Unwatched, World};
use belay_intent::{Compare, Outline, Plan, Refusal};
use belay_planner::{Found, Surroundings};

use crate::monitor::Relay;
use crate::{Agent, Monitor, PlaceKind, Result};

pub struct Outlook<'a> {
    agent: &'a Agent,
    world: World,
    monitor: &'a dyn Monitor,
}

impl<'a> Outlook<'a> {
    pub fn of(agent: &'a Agent, monitor: &'a dyn Monitor) -> Result<Self> {
        Ok(Self { agent, world: agent.world()?, monitor })
    }

    /// It has no deadline, or a busy machine would decide otherwise than an idle one.
    pub fn look(&self, search: Plan) -> belay_executor::Result<Findings> {
        let (world, caller) = (self.world.clone(), self.agent.caller);
        self.agent
            .executor
            .call(&Relay(self.monitor), move |executor, watch| executor.look(&search, caller, &world, watch))
    }
}

impl Surroundings for Outlook<'_> {
    fn endpoints(&self) -> Outline {
        self.agent.registry.outline(&|_| None, &self.world.with_only(&[PlaceKind::Webhook, PlaceKind::Service]))
    }

    fn outline(&self, compare: Compare) -> Outline {
        self.agent.registry.outline(compare, &self.world)
    }

    fn vet(&self, plan: &Plan) -> Result<(), Refusal> {
        let (plan, world) = (plan.clone(), self.world.clone());
        match self.agent.executor.call(&Unwatched, move |executor, _| executor.vet(&plan, &world)) {
            Err(belay_executor::Error::Refused(refusal)) => Err(refusal),
            // A fault says nothing against the reading. The executor reports it when the plan runs.
            Ok(()) | Err(_) => Ok(()),
        }
    }

    fn find(&self, search: &Plan) -> Option<Found> {
        let Findings { keys, count, .. } = self.look(search.clone()).ok()?;
        Some(Found { count, hash: blake3::hash(Vec::from_iter(keys).join("\n").as_bytes()).to_string() })
    }
}
