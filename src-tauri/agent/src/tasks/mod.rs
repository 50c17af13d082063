//! Commands on tasks.

mod asking;
mod checkpoint;
mod commands;
mod conversation;
mod editing;
pub mod excerpt;
mod exports;
pub mod history;
mod notifications;
pub mod opening;
mod outbox;
mod peers;
mod plan_in_writing;
mod planner_view;
pub mod planning;
pub mod selection;
mod shown;
mod stopping;
mod store;
mod suggestions;

use belay_documents::Index;
use belay_executor::{Command, Proposal, Reused, World};
use belay_message::message;
use belay_plan::{Cause, Package, Plan, Refusal};

pub use store::Tasks;

use crate::error::at;
use crate::home::if_there;
use crate::{Agent, Caller, Consent, Monitor, Report, Result, Reversal, Status, Task};

impl Agent {
    /// Checked and previewed like a request, without the model. The plan is in JSON or in the notation.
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
        self.untick(id, self.tasks.get(id)?.unticked.into_iter().chain(matching).collect(), monitor)
    }

    /// Nothing of the task can be shown or undone afterwards, and what it trashed is gone for good.
    pub fn erase(&self, id: &str, monitor: &dyn Monitor) -> Result<Report> {
        let report = self.execute(Command::Erase { id: id.to_owned() }, monitor)?;
        // It may hold the text of what the task trashed.
        if_there(Index::erase_all(self.folder())).map_err(at(self.folder()))?;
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

    /// The task with its plan in today's names, so that a person can change it or add to it.
    pub(crate) fn reopened(&self, id: &str) -> Result<Task> {
        let task = self.tasks.get(id)?;
        let world = self.configuration.world()?;
        let Reused { plan, unticked, places } = reused(&task, self.package(), &world);
        // The plans that a question offers are not respelt.
        let names = if task.choices.is_empty() { &places } else { &task.places };
        if names.renamed(&world).next().is_some() {
            return Err(Cause::Impossible.because(message!("ask-place-renamed")).into());
        }
        Ok(Task { plan, unticked, ..task })
    }

    pub(crate) fn execute(&self, command: Command, monitor: &dyn Monitor) -> Result<Report> {
        self.execute_as(self.caller, command, monitor)
    }

    pub(crate) fn execute_as(&self, caller: Caller, command: Command, monitor: &dyn Monitor) -> Result<Report> {
        let id = self.tasks.execute(command, caller, self.world()?, monitor)?;
        let report = self.show(&id, self.first_page())?;
        self.tell_of(&report, caller);
        Ok(report)
    }

    /// Text that is no plan is recorded as refused.
    pub(crate) fn proposing(&self, text: &[u8], proposal: Proposal, consent: Consent) -> Command {
        match Plan::read(text, self.package()) {
            Ok(plan) => Command::Propose(Proposal { plan, ..proposal }, consent),
            Err(Refusal { cause, message }) => {
                let Proposal { request, by, .. } = proposal;
                let unasked_title = request.is_empty().then(|| message!("ask-title-plan-file"));
                let request = unasked_title.as_ref().map_or(request, ToString::to_string);
                let task = Task {
                    status: Status::Refused,
                    request,
                    unasked_title,
                    by,
                    refusal: Some(cause),
                    message,
                    ..Task::default()
                };
                Command::Record(Box::new(task))
            }
        }
    }
}

/// A task's plan, to be run again.
pub fn reused(task: &Task, package: &Package, world: &World) -> Reused {
    let reused = Reused { plan: task.plan.clone(), unticked: task.unticked.clone(), places: task.places.clone() };
    reused.up_to_date(package, world)
}
