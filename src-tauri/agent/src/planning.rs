//! Which planner reads a request, and what came of it, in words.

use std::time::Instant;

use belay_executor::Timing;
use belay_intent::{Cause, Plan, Refusal};
use belay_planner::{Command, Decision, Declined, Earlier, Outcome, Reading};
use belay_rule_planner::Outcome as RuleOutcome;

use crate::engine::OnDemand;
use crate::monitor::Relay;
use crate::outlook::Outlook;
use crate::{Agent, Monitor, Result, Task, Update};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlannerKind {
    /// The model writes the plan.
    Model,
    /// Rules about sentences list the plans, and the model breaks ties.
    Rules,
    /// For scoring what the model adds to the rules.
    RulesAlone,
}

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
    /// By prompt alone, a model that fits a laptop plans no better than the rules.
    pub(crate) fn planner_kind(&self) -> Result<PlannerKind> {
        Ok(if self.store.has_adapter(&self.model_path()?) { PlannerKind::Model } else { PlannerKind::Rules })
    }

    pub(crate) fn understand(
        &self,
        request: &str,
        earlier: Option<&Task>,
        kind: PlannerKind,
        timing: &mut Timing,
        monitor: &dyn Monitor,
    ) -> Result<Understood> {
        let (start, outlook) = (Instant::now(), Outlook::of(self)?);
        monitor.update(Update::of("Planning"));
        let understood = match kind {
            PlannerKind::Model => self
                .with_model(monitor, |engine| {
                    timing.load_ms = Timing::since(start);
                    let earlier = earlier.map(|task| self.as_earlier(&task.request, &task.plan));
                    self.planner.plan(request, earlier.as_ref(), &outlook, engine, &Relay(monitor))
                })
                .and_then(|decision| self.worded(decision)),
            PlannerKind::Rules | PlannerKind::RulesAlone => {
                self.by_rules(request, earlier, kind, &outlook, timing, monitor)
            }
        };
        timing.plan_ms = Timing::since(start) - timing.load_ms;
        understood
    }

    pub(crate) fn as_earlier(&self, request: &str, plan: &Plan) -> Earlier {
        let plan = (!plan.steps.is_empty()).then(|| plan.to_notation(self.registry.package()));
        Earlier { request: request.to_owned(), plan }
    }

    fn worded(&self, Decision { outcome, continues, readings, obstacles }: Decision) -> Result<Understood> {
        let question = |text: &str| Meaning::Question { text: text.to_owned(), choices: Vec::new() };
        let meaning = match outcome {
            Outcome::Plan { plan, schedule: Some(schedule), .. } => Meaning::Routine { plan, schedule },
            Outcome::Plan { plan, left_out, .. } => {
                let unused = (!left_out.is_empty()).then(|| format!("Not used: “{}”", left_out.join("”, “")));
                Meaning::Plan { plan, assumptions: unused.into_iter().chain(obstacles).collect() }
            }
            Outcome::Command(command) => Meaning::Command(command),
            Outcome::Refused(refusal) if refusal.cause == Cause::Ambiguous => question(&refusal.message),
            Outcome::Refused(refusal) => Meaning::Refused(refusal),
            // A place that cannot be read may be just what the request is about.
            Outcome::Declined(Declined::Cannot) | Outcome::Unsure(_) if !obstacles.is_empty() => {
                Meaning::Refused(Cause::Impossible.because(obstacles.join(" ")))
            }
            Outcome::Unsure(choices) if !choices.is_empty() => {
                let text = "I am not sure what you mean. Is it one of these? If not, tell me more.".to_owned();
                Meaning::Question { text, choices }
            }
            Outcome::Declined(Declined::Cannot) => {
                Meaning::Unsupported(format!("I can't do that. {}", self.introduction()?))
            }
            Outcome::Declined(Declined::TooVague) => question("What exactly should I do, and to which items?"),
            Outcome::Unsure(_) => {
                question("I am not sure what you mean. Say it another way, and name the folder or table.")
            }
            Outcome::Declined(Declined::WhichItems) => {
                question("Which ones do you mean? Give a name, a date or a kind.")
            }
            Outcome::Declined(Declined::WhereTo) => question("Where should it go, or to whom?"),
            Outcome::Declined(Declined::WhatValue) => question("What should the new name, value or text be?"),
        };
        Ok(Understood { meaning, continues, readings })
    }

    fn by_rules(
        &self,
        request: &str,
        earlier: Option<&Task>,
        kind: PlannerKind,
        outlook: &Outlook,
        timing: &mut Timing,
        monitor: &dyn Monitor,
    ) -> Result<Understood> {
        let before = earlier.map(|task| (&*task.request, &task.plan));
        let outcome = if kind == PlannerKind::RulesAlone {
            self.rule_planner.plan(request, before, outlook, None)?
        } else {
            let mut model = OnDemand::of(self, monitor)?;
            let outcome = self.rule_planner.plan(request, before, outlook, Some(&mut model));
            timing.load_ms = model.load_ms;
            model.put_back(outcome)?
        };
        let meaning = match outcome {
            RuleOutcome::Plan { plan, assumptions } => Meaning::Plan { plan, assumptions },
            RuleOutcome::Question { text, choices } => {
                Meaning::Question { text, choices: choices.into_iter().map(|plan| (plan, None)).collect() }
            }
            RuleOutcome::Help => Meaning::Command(Command::Help),
            RuleOutcome::Unsupported(text) => Meaning::Unsupported(text),
            RuleOutcome::Refused(refusal) => Meaning::Refused(refusal),
        };
        Ok(Understood { meaning, continues: earlier.is_some(), readings: Vec::new() })
    }
}
