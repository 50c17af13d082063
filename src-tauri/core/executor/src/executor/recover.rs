//! After a crash or a failure: what was done, and finishing the rest.

use belay_message::{Message, message};
use belay_plan::Cause;

use super::Run;
use super::counting::count;
use super::outbox::trouble;
use crate::journal::{ChangeLock, HoldLock};
use crate::road::{Change, State, by_domain};
use crate::{Phase, Result, Status, Task};

impl Run<'_> {
    /// Whoever holds the lock knows that a task marked as running is dead. It is probed now, before anything moves.
    pub(super) fn recover(&self, _: &ChangeLock) -> Result<()> {
        let orphans = self
            .journal
            .with_status(Status::Held)?
            .into_iter()
            .filter(|task| !HoldLock::is_held(&self.world.home, &task.id));
        for mut task in self.journal.with_status(Status::Running)?.into_iter().chain(orphans) {
            let mut changes = self.journal.changes(&task.id, self.registry)?;
            // A place that is away must not stop other work. Its wave stays open until a resume or undo.
            let settled = self.with_names(&task.places).settle(&task, &mut changes);
            let problem = settled.err().map(|error| error.message()).unwrap_or_default();
            count(&mut task, &changes);
            let unknown = changes.iter().any(|change| change.state == State::Unknown);
            let trouble = trouble(&changes);
            task.held_until = None;
            if unknown && !changes.iter().any(Change::is_due) {
                task.end(Status::SendUnknown, message!("task-interrupted-sending").then(trouble));
            } else {
                task.end(Status::Interrupted, Message::sentences([message!("task-interrupted"), problem, trouble]));
            }
            self.journal.save(&task)?;
        }
        Ok(())
    }

    /// Closes the task's open wave by reading what became of each effect in it.
    pub(super) fn settle(&self, task: &Task, changes: &mut [Change]) -> Result<()> {
        let Some(wave) = self.journal.open_wave(&task.id)? else { return Ok(()) };
        let open = (0..changes.len()).filter(|&index| changes[index].is_in_a_wave() && changes[index].wave == wave);
        let mut found = Vec::new();
        for batch in by_domain(changes, open) {
            batch.domain.batches.settle(&batch.effects, &self.world)?;
            found.extend(batch.indices.into_iter().zip(batch.domain.batches.probe(&batch.effects, &self.world)?));
        }
        for &(index, phase) in &found {
            let change = &mut changes[index];
            match phase {
                Phase::Before => {}
                Phase::After => change.state = State::Applied,
                Phase::Neither => change.skip(message!("skipped-neither", change = change.summary())),
            }
        }
        self.journal.atomically(|| {
            self.journal.update_states(found.iter().map(|&(index, _)| &changes[index]))?;
            self.journal.set_open_wave(&task.id, None)
        })
    }

    pub(super) fn resume(&self, id: &str) -> Result<Task> {
        let lock = self.lock()?;
        let mut task = self.journal.task(id)?;
        if task.status == Status::SendUnknown {
            return Ok(task);
        } else if task.status != Status::Interrupted {
            return Err(Cause::Denied.because(message!("resume-not-interrupted", id)).into());
        }
        if let Some(later) = self.interrupted(task.family())?.pop().filter(|latest| latest.id != task.id) {
            let problem = message!("resume-the-later-task", id = later.id);
            return Err(Cause::Denied.because(problem).into());
        }
        let mut changes = self.journal.changes(id, self.registry)?;
        self.require_leave(&mut task, &changes)?;
        self.note_new_names(&mut task);
        self.settle(&task, &mut changes)?;
        self.approve_the_rest(task, changes, &lock)
    }

    pub(super) fn interrupted(&self, family: &str) -> Result<Vec<Task>> {
        Ok(self.journal.with_status(Status::Interrupted)?.into_iter().filter(|task| task.family() == family).collect())
    }

    /// Once a later task of the same family has run, an interrupted one can no longer be resumed.
    pub(super) fn close_interrupted_relatives(&self, later: &Task) -> Result<()> {
        for mut task in self.interrupted(later.family())? {
            let ending = if task.backward == later.backward {
                message!("task-finished-by", id = later.id)
            } else {
                message!("task-rolled-back-by", id = later.id)
            };
            task.end(Status::Failed, ending);
            self.journal.save(&task)?;
        }
        Ok(())
    }
}
