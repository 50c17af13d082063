//! Commands on tasks, and reading their record.

use std::io::Write;

use belay_executor::{AuditSummary, Command, Proposal};
use belay_intent::Plan;

use crate::monitor::Relay;
use crate::{Agent, Consent, FIRST_PAGE, Monitor, Report, Result, Reversal, Status, Task, locked};

impl Agent {
    /// The same road as a request, without the model.
    pub fn run(&self, plan_json: &[u8], consent: Consent, monitor: &dyn Monitor) -> Result<Report> {
        let command = match Plan::parse(plan_json) {
            Ok(plan) => Command::Propose(Proposal { plan, ..Proposal::default() }, consent),
            Err(refusal) => {
                let (status, request) = (Status::Refused, "A plan file".to_owned());
                let task =
                    Task { status, request, refusal: Some(refusal.cause), message: refusal.message, ..Task::default() };
                Command::Record(Box::new(task))
            }
        };
        self.execute(command, monitor)
    }

    /// `preview` is the hash of the preview that was shown, so that no other can be approved in its place.
    pub fn approve(&self, id: &str, preview: Option<String>, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::Approve { id: id.to_owned(), preview }, monitor)
    }

    pub fn reject(&self, id: &str, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::Reject { id: id.to_owned() }, monitor)
    }

    pub fn untick(&self, id: &str, items: Vec<String>, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::Untick { id: id.to_owned(), items }, monitor)
    }

    pub fn reverse(&self, reversal: Reversal, consent: Consent, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::Reverse(reversal, consent), monitor)
    }

    pub fn resume(&self, id: &str, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::Resume { id: id.to_owned() }, monitor)
    }

    /// The task with at most `limit` of its rows and of its effects.
    pub fn show(&self, id: &str, limit: usize) -> Result<Report> {
        Ok(locked(&self.records).report(id, limit)?)
    }

    pub fn history(&self, skip: usize, count: usize) -> Result<Vec<Report>> {
        Ok(locked(&self.records).history(skip, count)?)
    }

    pub fn verify_audit(&self) -> Result<AuditSummary> {
        let heads: Vec<_> = self.checkpoints.iter().filter_map(|checkpoint| checkpoint.load()).collect();
        Ok(locked(&self.records).verify_audit(&heads)??)
    }

    pub fn export_audit(&self, out: &mut dyn Write) -> Result<()> {
        Ok(locked(&self.records).export_audit(out)?)
    }

    pub(crate) fn execute(&self, command: Command, monitor: &dyn Monitor) -> Result<Report> {
        let (caller, world) = (self.caller, self.world()?);
        let id = self
            .executor
            .call(&Relay(monitor), move |executor, watch| executor.execute(command, caller, &world, watch))?;
        self.show(&id, FIRST_PAGE)
    }
}
