//! All that the planner gets of the world: names, the verdicts of L1 and L2, and trial searches.

use belay_executor::{Findings, Registry, World};
use belay_plan::{Column, Compare, Outline, Plan, Refusal};
use belay_planner::{Found, Surroundings};

use super::Tasks;
use crate::{Agent, Caller, Monitor, PlaceKind, Result};

pub struct PlannerView<'a> {
    registry: &'a Registry,
    tasks: &'a Tasks,
    caller: Caller,
    world: World,
    monitor: &'a dyn Monitor,
}

impl Agent {
    pub(crate) fn planner_view<'a>(&'a self, monitor: &'a dyn Monitor) -> Result<PlannerView<'a>> {
        let world = self.world()?;
        Ok(PlannerView { registry: &self.registry, tasks: &self.tasks, caller: self.caller, world, monitor })
    }
}

impl PlannerView<'_> {
    /// It has no deadline, or a busy machine would decide otherwise than an idle one.
    pub fn look(&self, search: Plan) -> belay_executor::Result<Findings> {
        self.tasks.look(search, self.caller, self.world.clone(), self.monitor)
    }
}

impl Surroundings for PlannerView<'_> {
    fn endpoints(&self) -> Outline {
        self.registry.outline(&|_| None, &self.world.with_only(&[PlaceKind::Webhook, PlaceKind::Service]))
    }

    fn outline(&self, compare: Compare) -> Outline {
        self.registry.outline(compare, &self.world)
    }

    fn vet(&self, plan: &Plan) -> Result<(), Refusal> {
        match self.tasks.vet(plan.clone(), self.world.clone()) {
            Err(belay_executor::Error::Refused(refusal)) => Err(refusal),
            // A fault says nothing against the reading. The executor reports it when the plan runs.
            Ok(()) | Err(_) => Ok(()),
        }
    }

    fn find(&self, search: &Plan) -> Option<Found> {
        let Findings { source, keys, things, count, .. } = self.look(search.clone()).ok()?;
        let query = search.steps.last().and_then(|step| self.registry.package().manifest(&step.skill)?.query(step));
        // `*` also shows the hidden fields that were tested, so its cells differ where its things do not.
        let things = things.filter(|_| query.is_some_and(|query| query.columns == [Column::All]));
        let lines = things.map_or_else(|| Vec::from_iter(keys), |things| things.into_iter().chain([source]).collect());
        Some(Found { count, hash: blake3::hash(lines.join("\n").as_bytes()).to_string() })
    }
}
