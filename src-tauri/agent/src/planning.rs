//! What the planner made of a request, in words.

use std::time::Instant;

use belay_executor::Timing;
use belay_intent::{Cause, ParamKind, Plan, Refusal};
use belay_planner::{Command, Decision, Declined, Earlier, Outcome, Reading};

use crate::monitor::Relay;
use crate::outlook::Outlook;
use crate::{Agent, Monitor, Result, Task, Update};

const WHAT_ELSE: &str = "I can find, read, sort and tidy files, query and change tables, and file and send mail. Ask “what can you do?” for all of it.";

pub struct Understood {
    pub meaning: Meaning,
    /// The request builds on the earlier task.
    pub continues: bool,
    pub readings: Vec<Reading>,
}

pub enum Meaning {
    Plan {
        plan: Plan,
        assumptions: Vec<String>,
    },
    Routine {
        plan: Plan,
        schedule: String,
    },
    /// Each choice with the number of things that it finds.
    Question {
        text: String,
        choices: Vec<(Plan, Option<usize>)>,
    },
    Command(Command),
    Unsupported(String),
    Refused(Refusal),
}

impl Agent {
    pub(crate) fn understand(
        &self,
        request: &str,
        earlier: Option<&Task>,
        timing: &mut Timing,
        monitor: &dyn Monitor,
    ) -> Result<Understood> {
        let (start, outlook) = (Instant::now(), Outlook::of(self, monitor)?);
        monitor.update(Update::of("Planning"));
        let decision = self.with_model(monitor, |engine| {
            timing.load_ms = Timing::since(start);
            let earlier = earlier.map(|task| self.as_earlier(&task.request, &task.plan));
            self.planner.plan(request, earlier.as_ref(), &outlook, engine, &Relay(monitor))
        });
        timing.plan_ms = Timing::since(start) - timing.load_ms;
        self.worded(decision?)
    }

    pub(crate) fn as_earlier(&self, request: &str, plan: &Plan) -> Earlier {
        let (package, mut plan) = (self.registry.package(), plan.clone());
        // They quote what strangers wrote, at any length.
        for step in &mut plan.steps {
            let params = package.manifest(&step.skill).into_iter().flat_map(|manifest| &manifest.params);
            params
                .filter(|param| param.kind == ParamKind::Decisions)
                .for_each(|param| drop(step.args.remove(&param.name)));
        }
        let plan = (!plan.steps.is_empty()).then(|| plan.to_notation(package));
        Earlier { request: request.to_owned(), plan }
    }

    fn worded(&self, Decision { outcome, continues, readings, obstacles }: Decision) -> Result<Understood> {
        let question = |text: &str| Meaning::Question { text: text.to_owned(), choices: Vec::new() };
        // A place that cannot be read may be just what the request is about.
        let with_obstacles = |text: &str| [&[text.to_owned()][..], &obstacles].concat().join(" ");
        let meaning = match outcome {
            Outcome::Plan { plan, schedule: Some(schedule), .. } => Meaning::Routine { plan, schedule },
            Outcome::Plan { plan, left_out, .. } => {
                let unused = (!left_out.is_empty()).then(|| format!("Not used: “{}”", left_out.join("”, “")));
                Meaning::Plan { plan, assumptions: unused.into_iter().chain(obstacles.clone()).collect() }
            }
            Outcome::Command(command) => Meaning::Command(command),
            Outcome::Refused(refusal) if refusal.cause == Cause::Ambiguous => question(&refusal.message),
            Outcome::Refused(refusal) => Meaning::Refused(refusal),
            Outcome::Unsure(choices) if !choices.is_empty() => {
                let text = with_obstacles("I am not sure what you mean. Is it one of these? If not, tell me more.");
                Meaning::Question { text, choices }
            }
            Outcome::Declined(Declined::Cannot) => {
                let instead = if self.places()?.is_empty() { "Add a place first." } else { WHAT_ELSE };
                Meaning::Unsupported(with_obstacles(&format!("I can't do that. {instead}")))
            }
            Outcome::Declined(Declined::WhichColumn) => question("Which column do you mean?"),
            Outcome::Declined(Declined::TooVague) => question("What exactly should I do, and to which items?"),
            Outcome::Unsure(_) => question(&with_obstacles(
                "I am not sure what you mean. Say it another way, and name the folder or table.",
            )),
            Outcome::Declined(Declined::WhichItems) => {
                question("Which ones do you mean? Give a name, a date or a kind.")
            }
            Outcome::Declined(Declined::WhereTo) => question("Where should it go, or to whom?"),
            Outcome::Declined(Declined::WhatValue) => question("What should the new name, value or text be?"),
        };
        Ok(Understood { meaning, continues, readings })
    }
}
