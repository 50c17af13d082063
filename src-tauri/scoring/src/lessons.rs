//! Turns the cases and papers of worlds into the texts that train an adapter.

use belay_agent::{Agent, Monitor, Result, Task, TrialAgent, Unattended};
use belay_plan::{Plan, tidy_lines};
use belay_planner::{Lesson, Surroundings};
use serde::Serialize;

use crate::world::{Case, Paper, World};
use crate::{EvalOptions, progress, set_up};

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

pub fn lessons(agent: &Agent, options: &EvalOptions, monitor: &dyn Monitor) -> Result<Vec<CheckedLesson>> {
    let worlds = World::named(&options.worlds)?;
    let mut lessons = Vec::new();
    for (done, (name, world)) in worlds.iter().enumerate() {
        monitor.update(progress("Looking", done, worlds.len()));
        let (_root, trial) = set_up(world, agent, options.mail_ports)?;
        for (index, case) in world.cases.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| &world.cases[before]);
            let before = before.filter(|_| case.follows || index % AFTER_ANOTHER_ONE_IN == 0);
            lessons.extend(lessons_of(&trial, name, case, before)?);
        }
        for paper in &world.papers {
            lessons.push(lesson_of_paper(name, paper)?);
        }
    }
    Ok(lessons)
}

fn lessons_of(trial: &TrialAgent, world: &str, case: &Case, before: Option<&Case>) -> Result<Vec<CheckedLesson>> {
    let view = trial.surroundings(&Unattended)?;
    let package = trial.package();
    let plan_of = |case: &Case| case.right.first().and_then(|text| Plan::from_notation(text, package).ok());
    let as_task = |case: &Case| Task {
        request: case.request.clone(),
        plan: plan_of(case).unwrap_or_default(),
        ..Task::default()
    };
    let earlier = before.map(as_task);
    let earlier = earlier.as_ref().map(|earlier| (earlier, case.follows));
    let refusal = plan_of(case).and_then(|plan| view.vet(&plan).err()).map(|refusal| refusal.to_string());
    let found = plan_of(case).and_then(|plan| view.find(&plan.first_search(package))).map(|found| found.count);
    let reply = case.right.first().map_or("CANNOT", String::as_str);
    let mut checked = Vec::new();
    for lesson in trial.lessons(&case.request, earlier, reply, &view)? {
        let fault = refusal.clone().or(fault_of_grammar(&lesson)?);
        checked.push(CheckedLesson { world: world.to_owned(), lesson, fault, found });
    }
    Ok(checked)
}

fn lesson_of_paper(world: &str, paper: &Paper) -> Result<CheckedLesson> {
    let facts =
        paper.facts.iter().map(|(name, words)| (name.as_str(), Some(words.as_str()).filter(|words| !words.is_empty())));
    let facts: Vec<_> = facts.collect();
    // The total of a refund is negative, whether or not it is printed so.
    let mut quotes = facts.iter().filter_map(|(_, words)| *words).map(|words| words.trim_start_matches('-'));
    let missing =
        quotes.find(|words| !paper.text.contains(words)).map(|words| format!("The text does not have: {words}"));
    let lesson = TrialAgent::lesson_on_facts(&facts, &tidy_lines(&paper.text));
    Ok(CheckedLesson { world: world.to_owned(), fault: missing.or(fault_of_grammar(&lesson)?), lesson, found: None })
}

fn fault_of_grammar(lesson: &Lesson) -> Result<Option<String>> {
    let admitted = belay_model::admitted_bytes(&lesson.grammar, &lesson.reply)?;
    let rest = &lesson.reply[lesson.reply.floor_char_boundary(admitted)..];
    Ok((!rest.is_empty()).then(|| format!("The grammar stops before: {rest}")))
}
