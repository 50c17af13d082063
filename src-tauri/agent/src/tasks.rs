//! Commands on tasks.

use belay_documents::Index;
use belay_executor::{Command, Proposal, Reused};
use belay_intent::{Cause, Plan, Refusal};

use crate::error::at;
use crate::home::if_there;
use crate::monitor::Relay;
use crate::{Agent, Caller, Consent, FIRST_PAGE, Monitor, Report, Result, Reversal, Status, Task};

impl Agent {
    /// The same road as a request, without the model. The plan is in JSON or in the notation.
    pub fn run(&self, plan: &[u8], consent: Consent, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(self.proposing(plan, Proposal::default(), consent), monitor)
    }

    /// `preview` is the hash of the preview that was shown, so that no other can be approved in its place.
    pub fn approve(&self, id: &str, preview: Option<String>, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::Approve { id: id.to_owned(), preview }, monitor)
    }

    pub fn reject(&self, id: &str, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::Reject { id: id.to_owned() }, monitor)
    }

    /// Leaves out these items, and no others.
    pub fn untick(&self, id: &str, items: Vec<String>, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::Untick { id: id.to_owned(), items }, monitor)
    }

    /// Also leaves out every item whose effect has `text` in it.
    pub fn untick_matching(&self, id: &str, text: &str, monitor: &dyn Monitor) -> Result<Report> {
        let matching = self.effects(id, text, 0, usize::MAX)?.effects.into_iter().filter_map(|effect| effect.item);
        self.untick(id, self.show(id, 0)?.task.unticked.into_iter().chain(matching).collect(), monitor)
    }

    /// Nothing of the task can be shown or undone afterwards, and what it trashed is gone for good.
    pub fn erase(&self, id: &str, monitor: &dyn Monitor) -> Result<Report> {
        let report = self.execute(Command::Erase { id: id.to_owned() }, monitor)?;
        // It may hold the text of what the task trashed.
        if_there(Index::erase_all(&self.home.folder)).map_err(at(&self.home.folder))?;
        Ok(report)
    }

    pub fn free_space(&self, days: u32, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::Free { days }, monitor)
    }

    pub fn reverse(&self, reversal: Reversal, consent: Consent, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::Reverse(reversal, consent), monitor)
    }

    pub fn resume(&self, id: &str, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::Resume { id: id.to_owned() }, monitor)
    }

    /// A task's plan, to be run again.
    pub(crate) fn reused(&self, task: &Task) -> Result<Reused> {
        let reused = Reused { plan: task.plan.clone(), unticked: task.unticked.clone(), places: task.places.clone() };
        Ok(reused.up_to_date(self.registry.package(), &self.world()?))
    }

    /// The task with its plan in today's names, so that a person can change it or add to it.
    pub(crate) fn reopened(&self, id: &str) -> Result<Task> {
        let task = self.show(id, 0)?.task;
        let (world, Reused { plan, unticked, places }) = (self.world()?, self.reused(&task)?);
        // The plans that a question offers are not respelt.
        let names = if task.choices.is_empty() { &places } else { &task.places };
        if names.renamed(&world).next().is_some() {
            return Err(Cause::Impossible.because("A place has been renamed since this task. Ask again.").into());
        }
        Ok(Task { plan, unticked, ..task })
    }

    pub(crate) fn execute(&self, command: Command, monitor: &dyn Monitor) -> Result<Report> {
        self.execute_as(self.caller, command, monitor)
    }

    pub(crate) fn execute_as(&self, caller: Caller, command: Command, monitor: &dyn Monitor) -> Result<Report> {
        let world = self.world()?;
        let id = self
            .executor
            .call(&Relay(monitor), move |executor, watch| executor.execute(command, caller, &world, watch))?;
        let report = self.show(&id, FIRST_PAGE)?;
        self.tell_of(&report, caller);
        Ok(report)
    }

    /// Text that is no plan is recorded as refused.
    pub(crate) fn proposing(&self, text: &[u8], proposal: Proposal, consent: Consent) -> Command {
        match Plan::read(text, self.registry.package()) {
            Ok(plan) => Command::Propose(Proposal { plan, ..proposal }, consent),
            Err(Refusal { cause, message }) => {
                let Proposal { request, by, .. } = proposal;
                let request = if request.is_empty() { "A plan file".to_owned() } else { request };
                let task =
                    Task { status: Status::Refused, request, by, refusal: Some(cause), message, ..Task::default() };
                Command::Record(Box::new(task))
            }
        }
    }
}
