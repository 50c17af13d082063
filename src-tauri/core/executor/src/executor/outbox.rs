//! Sends wait in the outbox with the lock released. Under the lock, held then becomes either sending or cancelled.

use belay_intent::Cause;

use super::Run;
use super::counting::{count, tally};
use crate::journal::{ChangeLock, HoldLock};
use crate::road::{Change, State, by_domain};
use crate::{Delivery, Error, Lap, Leg, Outbox, Result, Stage, Status, Task};

const UNKNOWN: &str = "may have been sent. Belay will not send it again, so check with the recipient";

/// One domain's sends on their way.
struct Sending<'a> {
    run: &'a Run<'a>,
    /// Their rows in the journal.
    ids: Vec<i64>,
    results: Vec<(usize, State, Option<String>)>,
    reached: Vec<Vec<String>>,
    /// A server turned a recipient down for good.
    was_refused: bool,
}

impl Sending<'_> {
    fn record(&mut self, index: usize, state: State, result: Option<String>) -> Result<()> {
        self.run.journal.set_state(self.ids[index], state, result.as_deref())?;
        self.results.push((index, state, result));
        Ok(())
    }
}

impl Outbox for Sending<'_> {
    fn reached(&self, index: usize) -> Vec<String> {
        self.reached[index].clone()
    }

    fn begin(&mut self, index: usize) -> Result<()> {
        self.run.watch.advance(Stage::Sending, index, Some(self.ids.len()))?;
        self.record(index, State::Unknown, Some(format!("It {UNKNOWN}.")))
    }

    fn end(&mut self, index: usize, delivery: Delivery) -> Result<()> {
        match delivery {
            Delivery::Sent { to_all, remark } => {
                self.was_refused |= !to_all;
                self.record(index, State::Applied, remark)
            }
            Delivery::Refused(why) => {
                self.was_refused = true;
                self.record(index, State::Skipped, Some(why))
            }
            Delivery::Deferred { reached, why } => {
                let journal = self.run.journal;
                journal.atomically(|| {
                    journal.set_reached(self.ids[index], &reached)?;
                    self.record(index, State::Pending, Some(why))
                })?;
                self.reached[index] = reached;
                Ok(())
            }
            Delivery::Unknown(why) => self.record(index, State::Unknown, Some(format!("It {UNKNOWN} ({why})."))),
        }
    }
}

impl Run<'_> {
    /// All else is applied and verified.
    pub(super) fn hold(&self, mut task: Task, changes: &[Change]) -> Result<Task> {
        let (done, waiting) = (tally(changes, State::Applied), tally(changes, State::Pending));
        let so_far = if done.action().is_some() { done.achieved() + " " } else { String::new() };
        task.held_until = jiff::Timestamp::now().checked_add(self.world.limits.hold).ok();
        task.end(Status::Held, format!("{so_far}In the outbox: {}", waiting.proposed()));
        self.holds.borrow_mut().insert(task.id.clone(), HoldLock::acquire(&self.world.home, &task.id)?);
        self.saved(task)
    }

    /// Sends what this process has held, once its time has come. Otherwise the task stays as it is.
    pub(super) fn release(&self, id: &str) -> Result<Task> {
        let task = self.journal.task(id)?;
        if task.status == Status::Held && task.held_until.is_some_and(|time| time > jiff::Timestamp::now()) {
            return Err(Cause::Denied.because("Its time in the outbox is not over.").into());
        }
        self.send_held(id)
    }

    pub(super) fn send_held(&self, id: &str) -> Result<Task> {
        let lock = self.lock()?;
        let mut task = self.journal.task(id)?;
        let own = self.holds.borrow_mut().remove(id);
        if own.is_none() || task.status != Status::Held {
            return Ok(task);
        }
        let mut changes = self.journal.changes(id, self.registry)?;
        task.held_until = None;
        if let Err(error) =
            self.require_leave(&mut task, &changes).and_then(|()| self.skip_the_stale(&task, &mut changes))
        {
            task.end(Status::Interrupted, format!("{error} Resume this task to send the rest."));
            return self.saved(task);
        }
        if !changes.iter().any(Change::is_waiting_to_go) {
            count(&mut task, &changes);
            task.end(Status::Conflict, tally(&changes, State::Applied).achieved() + &trouble(&changes));
            return self.saved(task);
        }
        task.status = Status::Running;
        self.journal.save(&task)?;
        let start = std::time::Instant::now();
        let (outcome, was_refused) = self.send_all(&mut changes);
        task.note(Lap::of(Leg::Send, start.elapsed(), outcome.is_ok()));
        self.conclude(task, changes, outcome.err(), was_refused, &lock)
    }

    fn send_all(&self, changes: &mut [Change]) -> (Result<()>, bool) {
        let (mut results, mut outcome, mut was_refused) = (Vec::new(), Ok(()), false);
        for batch in by_domain(changes, (0..changes.len()).filter(|&index| changes[index].is_waiting_to_go())) {
            let ids = batch.indices.iter().map(|&index| changes[index].id).collect();
            let reached = batch.indices.iter().map(|&index| changes[index].reached.clone()).collect();
            let mut sending = Sending { run: self, ids, results: Vec::new(), reached, was_refused };
            outcome = outcome.and_then(|()| batch.domain.batches.send(&batch.effects, &self.world, &mut sending));
            was_refused = sending.was_refused;
            results.extend(
                sending.results.into_iter().map(|(index, state, result)| (batch.indices[index], state, result)),
            );
        }
        results
            .into_iter()
            .for_each(|(index, state, result)| (changes[index].state, changes[index].reason) = (state, result));
        (outcome, was_refused)
    }

    fn conclude(
        &self,
        mut task: Task,
        changes: Vec<Change>,
        error: Option<Error>,
        was_refused: bool,
        lock: &ChangeLock,
    ) -> Result<Task> {
        let sends = || changes.iter().filter(|change| change.effect.is_send());
        let (any, trouble) = (|state| sends().any(|change| change.state == state), trouble(&changes));
        let is_deferred = sends().any(|change| change.is_due() && change.reason.is_some());
        if !any(State::Applied) && !any(State::Unknown) && !is_deferred {
            let error =
                error.unwrap_or_else(|| Cause::Impossible.because(format!("Nothing was sent.{trouble}")).into());
            return self.fail(task, changes, &error, lock);
        }
        // Once a send has begun, nothing is rolled back unasked.
        let (status, rest) = match error.filter(|_| any(State::Pending)) {
            Some(error) => (Status::Interrupted, format!(" {error} Resume this task to send the rest.")),
            None if any(State::Pending) => (Status::Interrupted, " Resume this task to send the rest.".to_owned()),
            None if any(State::Unknown) => (Status::SendUnknown, String::new()),
            None if was_refused => (Status::Failed, String::new()),
            None if any(State::Skipped) => (Status::Conflict, String::new()),
            None => (Status::Done, String::new()),
        };
        let done = tally(&changes, State::Applied);
        let done = if done.action().is_some() { done.achieved() } else { String::new() };
        count(&mut task, &changes);
        task.end(status, format!("{done}{trouble}{rest}").trim());
        self.saved(task)
    }

    /// Returns what to tell the person.
    pub(super) fn cancel_sends(&self, mut task: Task) -> Result<String> {
        let mut changes = self.journal.changes(&task.id, self.registry)?;
        let action = tally(&changes, State::Pending).action().unwrap_or_default();
        changes
            .iter_mut()
            .filter(|it| it.is_waiting_to_go())
            .for_each(|change| change.skip("Cancelled in the outbox.".into()));
        count(&mut task, &changes);
        task.held_until = None;
        task.end(Status::Rejected, format!("Cancelled in the outbox: {action}."));
        self.journal.atomically(|| {
            self.journal.update_states(changes.iter().filter(|change| change.effect.is_send()))?;
            self.journal.save(&task)
        })?;
        self.holds.borrow_mut().remove(&task.id);
        Ok(task.message)
    }
}

/// What went otherwise than planned, in the words of the first few sends that did.
pub(super) fn trouble(changes: &[Change]) -> String {
    let words = |change: &Change| match (change.state, change.reason.as_deref()?) {
        (State::Unknown, _) => Some(format!(" {} {UNKNOWN}.", change.summary())),
        (_, result) => Some(format!(" {result}")),
    };
    let all: Vec<_> = changes.iter().filter(|change| change.effect.is_send()).filter_map(words).collect();
    let more = if all.len() > 3 { format!(" {} more are listed with the task.", all.len() - 3) } else { String::new() };
    all[..all.len().min(3)].concat() + &more
}
