//! "Those" means the items that were shown. A follow-up searches again, so this checks that it finds no others.

use belay_message::{Message, message};
use belay_plan::Plan;

use crate::{Agent, Monitor, Result, Status, Task};

impl Agent {
    /// Why `plan` must not act on what the question `earlier` showed, if there is a reason.
    pub(crate) fn objection_to(&self, plan: &Plan, earlier: &Task, monitor: &dyn Monitor) -> Result<Option<Message>> {
        let package = self.package();
        if !plan.acts(package) || earlier.plan.acts(package) || earlier.status != Status::Done {
            return Ok(None);
        }
        let view = self.planner_view(monitor)?;
        let earlier_search = earlier.plan.first_search(package);
        let is_whole = earlier_search.steps.len() == earlier.plan.steps.len();
        // A search that fails here fails in the preview too, or waits for a person there.
        let Ok(shown) = view.look(earlier_search) else { return Ok(None) };
        if is_whole && shown.answer != self.show(&earlier.id, usize::MAX)?.tables.pop() {
            return Ok(Some(message!("ask-shown-has-changed")));
        }
        let mut findings = plan.searches(package).into_iter().flat_map(|search| view.look(search));
        let goes_beyond = findings.any(|found| found.source == shown.source && !found.keys.is_subset(&shown.keys));
        Ok((goes_beyond && shown.are_things).then(|| message!("ask-more-than-shown")))
    }
}
