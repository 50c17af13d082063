//! Undo, redo and rollback: each is a new task of inverse effects, on the same road as any other.

use belay_intent::Cause;

use super::{Previewed, Run};
use crate::journal::ChangeLock;
use crate::road::{Change, rehearse};
use crate::{Consent, Error, Occasion, Outlook, Result, Reversal, Status, Task, TaskKind};

impl Run<'_> {
    pub(super) fn reverse(&self, reversal: &Reversal, consent: Consent) -> Result<Task> {
        let lock = self.lock()?;
        let target = match &reversal.id {
            Some(id) => Some(self.journal.task(id)?),
            None => self.journal.latest_in_force(reversal.redo)?,
        };
        // The undo of an undo is a redo.
        let redo = reversal.redo || reversal.id.is_some() && target.as_ref().is_some_and(|target| target.backward);
        let (kind, verb) = if redo { (TaskKind::Redo, "redo") } else { (TaskKind::Undo, "undo") };
        let nothing = Error::from(Cause::Impossible.because(format!("There is nothing to {verb}.")));
        let Some(target) = target else {
            return self.give_up(self.stamped(Task { kind, ..Task::default() })?, nothing);
        };
        let original = self.journal.task(target.family())?;
        let mut task = self.relative_of(&original, kind, !redo)?;
        if original.is_freed || original.is_erased {
            return self
                .give_up(task, Cause::Impossible.because("What this task kept for undo has been given up.").into());
        }

        let is_cancelling = original.status == Status::Held && !redo && consent != Consent::DryRun;
        let cancelled = is_cancelling.then(|| self.cancel_sends(original.clone())).transpose()?;
        let interrupted = self.interrupted(&original.id)?;
        for earlier in &interrupted {
            self.settle(earlier, &mut self.journal.changes(&earlier.id, self.registry)?)?;
        }
        let in_force = self.journal.in_force(&original.id, redo, self.registry)?;
        if let Some(message) = cancelled.filter(|_| in_force.is_empty()) {
            task.end(Status::Done, message);
            return self.saved(task);
        }
        if redo && original.status == Status::Failed || in_force.is_empty() && interrupted.is_empty() {
            return self.give_up(task, nothing);
        }
        if in_force.is_empty() {
            task.end(Status::Done, format!("The interrupted task had left nothing to {verb}."));
            self.close_interrupted_relatives(&task)?;
            return self.saved(task);
        }
        let occasion = if reversal.beside { Occasion::Beside } else { Occasion::Later };
        self.take_back(task, in_force, occasion, consent, &lock)
    }

    /// Takes back `applied`, the effects that a failed task had got through.
    pub(super) fn roll_back(&self, failed: &Task, mut applied: Vec<Change>, lock: &ChangeLock) -> Result<Task> {
        applied.reverse();
        let task = self.relative_of(failed, TaskKind::Rollback, !failed.backward)?;
        self.take_back(task, applied, Occasion::Later, Consent::Given, lock)
    }

    fn relative_of(&self, other: &Task, kind: TaskKind, backward: bool) -> Result<Task> {
        let (request, original) = (other.request.clone(), Some(other.family().to_owned()));
        self.stamped(Task {
            kind,
            backward,
            request,
            original,
            levels: other.levels.clone(),
            reach: other.reach.clone(),
            by: other.by.clone(),
            ..Task::default()
        })
    }

    fn take_back(
        &self,
        task: Task,
        in_force: Vec<Change>,
        occasion: Occasion,
        consent: Consent,
        lock: &ChangeLock,
    ) -> Result<Task> {
        let changes = match self.inverses(in_force, occasion) {
            Ok(changes) => changes,
            Err(error) => return self.give_up(task, error),
        };
        let Previewed { task, changes, .. } = self.store_preview(task, changes, consent)?;
        let agreed = consent == Consent::Given || consent == Consent::IfNoConflict && task.skipped == 0;
        if task.status != Status::AwaitingApproval || !agreed {
            return Ok(task);
        }
        let is_rehearsed = occasion == Occasion::Later && changes.iter().all(|it| it.is_due() && it.reverses.is_some());
        self.approve_previewed(Previewed { task, changes, is_rehearsed }, lock)
    }

    /// Whatever has changed since is skipped, with the reason.
    fn inverses(&self, in_force: Vec<Change>, occasion: Occasion) -> Result<Vec<Change>> {
        let invert = |done: Change| {
            Some(Change { reverses: Some(done.id), lineage: done.lineage, ..Change::new(done.effect.inverse()?) })
        };
        let inverses: Vec<_> = in_force.into_iter().filter_map(invert).collect();
        let outlooks = rehearse(&inverses, occasion, self.world)?;
        let mut changes = Vec::new();
        for (mut change, outlook) in inverses.into_iter().zip(outlooks) {
            match outlook {
                Outlook::Clear => {}
                Outlook::Blocked(why) => change.skip(why),
                Outlook::Instead(mut others) => {
                    // The last one does the taking back; those before it make room.
                    change.effect = others.pop().unwrap_or(change.effect);
                    changes.extend(others.into_iter().map(|it| Change { lineage: change.lineage, ..Change::new(it) }));
                }
            }
            changes.push(change);
        }
        Ok(changes)
    }
}
