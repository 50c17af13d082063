//! "Those" means the items that were shown, or the selected ones. A follow-up searches again, and must reach no others.

use belay_message::{Message, message};
use belay_plan::Plan;

use crate::{Agent, Answer, Meaning, Monitor, Result, Status, Task, Thing};

/// What a follow-up of `task` keeps to. It is empty if no rows were selected.
pub fn selected_in(task: &Task) -> &[Thing] {
    if task.selected.is_empty() { task.plan.selected() } else { &task.selected }
}

impl Meaning {
    pub(super) fn limited_to(mut self, things: &[Thing]) -> Self {
        match &mut self {
            Self::Plan { plan, .. } | Self::Routine { plan, .. } => plan.limit_to(things),
            Self::Question { choices, .. } if !things.is_empty() => {
                for (plan, count) in choices {
                    plan.limit_to(things);
                    *count = None;
                }
            }
            _ => {}
        }
        self
    }
}

impl Agent {
    /// A plan that would reach other items becomes a question, and is no choice in one.
    pub(super) fn within_what_was_shown(
        &self,
        meaning: Meaning,
        earlier: &Task,
        monitor: &dyn Monitor,
    ) -> Result<Meaning> {
        let question = |text| Meaning::Question { text, choices: Vec::new() };
        match meaning {
            Meaning::Plan { ref plan, .. } => Ok(self.objection_to(plan, earlier, monitor)?.map_or(meaning, question)),
            Meaning::Question { text, choices } => {
                let mut allowed = Vec::new();
                let mut objections = Vec::new();
                for choice in choices {
                    match self.objection_to(&choice.0, earlier, monitor)? {
                        Some(objection) => objections.push(objection),
                        None => allowed.push(choice),
                    }
                }
                let objection = objections.into_iter().next().filter(|_| allowed.is_empty());
                Ok(objection.map_or(Meaning::Question { text, choices: allowed }, question))
            }
            other => Ok(other),
        }
    }

    /// Why `plan` must not act on what the question `earlier` showed, if there is a reason.
    fn objection_to(&self, plan: &Plan, earlier: &Task, monitor: &dyn Monitor) -> Result<Option<Message>> {
        let package = self.package();
        if !plan.acts(package) || earlier.plan.acts(package) || earlier.status != Status::Done {
            return Ok(None);
        }
        if !selected_in(earlier).is_empty() {
            return Ok(None);
        }
        let view = self.planner_view(monitor)?;
        let earlier_search = earlier.plan.first_search(package);
        let is_whole = earlier_search.steps.len() == earlier.plan.steps.len();
        // A search that fails here fails in the preview too, or waits for a person there.
        let Ok(shown) = view.look(earlier_search) else { return Ok(None) };
        let then = self.show(&earlier.id, usize::MAX)?.tables.pop();
        if is_whole && shown.answer.map(Answer::without_things) != then.map(Answer::without_things) {
            return Ok(Some(message!("ask-shown-has-changed")));
        }
        let Some(things) = &shown.things else { return Ok(None) };
        let mut findings = plan.searches(package).into_iter().flat_map(|search| view.look(search));
        let goes_beyond = findings
            .any(|found| found.source == shown.source && !found.things.is_some_and(|own| own.is_subset(things)));
        Ok(goes_beyond.then(|| message!("ask-more-than-shown")))
    }
}
