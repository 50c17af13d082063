//! "Those" means the items that were shown. A follow-up searches again, so this checks that it finds no others.

use std::collections::HashSet;

use belay_executor::Unwatched;
use belay_intent::Plan;

use crate::{Agent, Answer, Result, Status, Task};

impl Agent {
    /// Why `plan` must not act on what the question `earlier` showed, if there is a reason.
    pub(crate) fn objection_to(&self, plan: &Plan, earlier: &Task) -> Result<Option<&'static str>> {
        let package = self.registry.package();
        let acts = |plan: &Plan| plan.steps.iter().any(|step| package.acts(&step.skill));
        let (search, earlier_search) = (plan.first_search(package), earlier.plan.first_search(package));
        if !acts(plan) || acts(&earlier.plan) || earlier.status != Status::Done || search.steps.is_empty() {
            return Ok(None);
        }
        let is_whole = earlier_search.steps.len() == earlier.plan.steps.len();
        let (shown, answer) = self.look(earlier_search)?;
        if is_whole && answer != self.show(&earlier.id, usize::MAX)?.tables.pop() {
            return Ok(Some(
                "What I showed has changed since. Ask for the list again, so that you see what I would act on.",
            ));
        }
        let (found, _) = self.look(search)?;
        let goes_beyond = !found.is_disjoint(&shown) && !found.is_subset(&shown);
        Ok(goes_beyond.then_some("That would reach more than I showed. Say in full what I should do."))
    }

    fn look(&self, search: Plan) -> Result<(HashSet<String>, Option<Answer>)> {
        let world = self.world()?;
        Ok(self.executor.call(&Unwatched, move |executor, watch| executor.look(&search, &world, watch))?)
    }
}
