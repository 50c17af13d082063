//! From words to a task.

use std::time::Instant;

use belay_executor::{Choice, Command, Proposal, Timing};
use belay_intent::{Cause, Phrase, Plan, sentence};
use belay_model::ModelError;
use belay_planner::Outcome;

use crate::engine::OnDemand;
use crate::outlook::Outlook;
use crate::{Agent, Consent, Error, Monitor, Report, Result, Status, Task, Update};

/// Who settles which reading of a request is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Say {
    Model,
    /// For scoring what the model adds.
    CheckAlone,
}

impl Agent {
    pub fn ask(&self, request: &str, consent: Consent, monitor: &dyn Monitor) -> Result<Report> {
        self.understand(request, None, Say::Model, consent, monitor)
    }

    fn plan(
        &self,
        request: &str,
        earlier: Option<&Task>,
        say: Say,
        timing: &mut Timing,
        monitor: &dyn Monitor,
    ) -> Result<Outcome> {
        let (outlook, earlier) = (Outlook::of(self)?, earlier.map(|it| (&*it.request, &it.plan)));
        monitor.update(Update::of("Planning"));
        if say == Say::CheckAlone {
            return Ok(self.planner.plan(request, earlier, &outlook, None)?);
        }
        let mut model = OnDemand::of(self, monitor)?;
        let outcome = self.planner.plan(request, earlier, &outlook, Some(&mut model));
        timing.load_ms = model.load_ms;
        Ok(model.put_back(outcome)?)
    }

    pub(crate) fn understand(
        &self,
        request: &str,
        earlier: Option<&Task>,
        say: Say,
        consent: Consent,
        monitor: &dyn Monitor,
    ) -> Result<Report> {
        let (start, mut timing) = (Instant::now(), Timing::default());
        let outcome = self.plan(request, earlier, say, &mut timing, monitor);
        timing.plan_ms = Timing::since(start) - timing.load_ms;

        let request = earlier.map(|task| task.request.clone() + "; ").unwrap_or_default() + request.trim();
        let unticked = earlier.map(|task| task.unticked.clone()).unwrap_or_default();
        let asked = Task { request: request.clone(), unticked: unticked.clone(), timing, ..Task::default() };
        let ended = |status, message| Task { status, message, ..asked };
        let task = match outcome {
            Ok(Outcome::Plan { plan, assumptions }) => {
                let proposal = Proposal { request, plan, assumptions, timing, unticked, ..Proposal::default() };
                return self.execute(Command::Propose(proposal, consent), monitor);
            }
            Ok(Outcome::Question { text, choices }) => {
                let choice = |plan| Choice { sentence: sentence(&plan, self.registry.package()), plan };
                Task { choices: choices.into_iter().map(choice).collect(), ..ended(Status::NeedsAnswer, text) }
            }
            Ok(Outcome::Help) => ended(Status::Done, self.introduction()?),
            Ok(Outcome::Unsupported(text)) => ended(Status::Unsupported, text),
            Ok(Outcome::Refused(refusal)) => {
                Task { refusal: Some(refusal.cause), ..ended(Status::Refused, refusal.message) }
            }
            Err(Error::Model(ModelError::Cancelled)) => ended(Status::Rejected, "Stopped. Nothing was changed.".into()),
            Err(error) => ended(Status::Failed, error.to_string()),
        };
        self.execute(Command::Record(Box::new(task)), monitor)
    }

    /// To a question, `reply` is the number of a choice or more words to read with its request. Other tasks it follows up.
    pub fn answer(&self, id: &str, reply: &str, consent: Consent, monitor: &dyn Monitor) -> Result<Report> {
        let task = self.reopened(id)?;
        if task.status != Status::NeedsAnswer {
            let report = self.understand(reply, Some(&task), Say::Model, consent, monitor)?;
            let is_replaced =
                task.status == Status::AwaitingApproval && consent != Consent::DryRun && !report.effects.is_empty();
            is_replaced.then(|| self.reject(id, monitor)).transpose()?;
            return Ok(report);
        }
        let Task { request, choices, unticked, .. } = task;
        let Some(number) = reply.trim().parse::<usize>().ok().filter(|_| !choices.is_empty()) else {
            return self.ask(&format!("{request} {reply}"), consent, monitor);
        };
        let unknown = Cause::UnknownName.because(format!("Choose a number from 1 to {}, or say more.", choices.len()));
        let Choice { plan, .. } = choices.into_iter().nth(number.wrapping_sub(1)).ok_or(unknown)?;
        self.execute(Command::Propose(Proposal { request, plan, unticked, ..Proposal::default() }, consent), monitor)
    }

    /// Every plan that the model could choose for `request`, in words, best supported first.
    pub fn admitted_plans(&self, request: &str) -> Result<Vec<String>> {
        Ok(self.admitted(request)?.iter().map(|plan| self.in_words(plan)).collect())
    }

    pub(crate) fn admitted(&self, request: &str) -> Result<Vec<Plan>> {
        Ok(self.planner.admitted(request, &Outlook::of(self)?)?)
    }

    pub(crate) fn in_words(&self, plan: &Plan) -> String {
        Phrase::line(&sentence(plan, self.registry.package()))
    }
}
