//! Turns the cases of worlds into the texts that train an adapter.

use belay_intent::Plan;
use belay_planner::{Lesson, Surroundings};
use serde::Serialize;

use super::EvalOptions;
use super::world::{Case, World};
use crate::outlook::Outlook;
use crate::{Agent, Monitor, Result, Unattended, Update};

/// So many cases also get an unrelated turn before them, as they would in a conversation.
const AFTER_ANOTHER_ONE_IN: usize = 6;

#[derive(Debug, Serialize)]
pub struct CheckedLesson {
    pub world: String,
    #[serde(flatten)]
    pub lesson: Lesson,
    /// Why it must not be taught: Belay refuses the plan, or the grammar would not let the model write it.
    pub fault: Option<String>,
    /// How many things the plan's first search finds.
    pub found: Option<usize>,
}

impl Agent {
    pub fn lessons(&self, options: &EvalOptions, monitor: &dyn Monitor) -> Result<Vec<CheckedLesson>> {
        let (worlds, mut lessons) = (World::named(&options.worlds)?, Vec::new());
        for (done, (name, world)) in (0..).zip(&worlds) {
            monitor.update(Update { done, total: Some(worlds.len() as u64), ..Update::of("Looking") });
            let (_root, agent) = self.living_in(world, options)?;
            for (index, case) in world.cases.iter().enumerate() {
                let before = index.checked_sub(1).map(|before| &world.cases[before]);
                let before = before.filter(|_| case.follows || index % AFTER_ANOTHER_ONE_IN == 0);
                lessons.extend(agent.lessons_of(name, case, before)?);
            }
        }
        Ok(lessons)
    }

    fn lessons_of(&self, world: &str, case: &Case, before: Option<&Case>) -> Result<Vec<CheckedLesson>> {
        let (outlook, package) = (Outlook::of(self, &Unattended)?, self.registry.package());
        let plan_of = |case: &Case| case.right.first().and_then(|text| Plan::from_notation(text, package).ok());
        let earlier = before.map(|before| self.as_earlier(&before.request, &plan_of(before).unwrap_or_default()));
        let earlier = earlier.as_ref().map(|earlier| (earlier, case.follows));
        let refusal = plan_of(case).and_then(|plan| outlook.vet(&plan).err()).map(|refusal| refusal.message);
        let found = plan_of(case).and_then(|plan| outlook.find(&plan.first_search(package))).map(|found| found.count);
        let reply = case.right.first().map_or("CANNOT", String::as_str);
        let mut checked = Vec::new();
        for lesson in self.planner.lessons(&case.request, earlier, reply, &outlook)? {
            let admitted = belay_model::admitted_bytes(&lesson.grammar, &lesson.reply)?;
            let rest = &lesson.reply[lesson.reply.floor_char_boundary(admitted)..];
            let fault = refusal.clone().or((!rest.is_empty()).then(|| format!("The grammar stops before: {rest}")));
            checked.push(CheckedLesson { world: world.to_owned(), lesson, fault, found });
        }
        Ok(checked)
    }
}
