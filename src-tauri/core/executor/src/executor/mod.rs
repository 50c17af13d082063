//! The commands that faces send, and the part of the road up to approval.

mod apply;
mod outbox;
mod recover;
mod reverse;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use belay_intent::{Cause, Phrase, Plan, sentence};

use crate::journal::{ChangeLock, HoldLock, Journal};
use crate::road::{Change, Checked, State, assign_waves};
use crate::wording::{Tally, left_alone};
use crate::{
    Caller, Checkpoint, Error, Records, Registry, Result, Status, Task, Timing, Watch, World, policy, snapshots,
};

pub enum Command {
    Propose(Proposal, Consent),
    /// Records a request that never became a plan: a question, or a failure.
    Record(Box<Task>),
    /// `preview` is the hash of the preview that the person saw, if the face knows it.
    Approve {
        id: String,
        preview: Option<String>,
    },
    Reject {
        id: String,
    },
    /// Previews the task again without these items.
    Untick {
        id: String,
        items: Vec<String>,
    },
    Reverse(Reversal, Consent),
    Resume {
        id: String,
    },
    /// Sends what a task of this process has held in the outbox.
    Release {
        id: String,
    },
}

#[derive(Default)]
pub struct Proposal {
    pub request: String,
    pub plan: Plan,
    pub assumptions: Vec<String>,
    pub timing: Timing,
}

#[derive(Clone, Default)]
pub struct Reversal {
    /// With none: the latest that can be undone, or redone.
    pub id: Option<String>,
    pub redo: bool,
    /// Puts what cannot go back in its place beside the newer version.
    pub beside: bool,
}

/// What the person has agreed to in advance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    /// Preview, and wait for approval.
    Ask,
    DryRun,
    Given,
    /// Given unless something has to be left alone: one click on Undo.
    IfNoConflict,
}

pub struct Executor {
    records: Records,
    checkpoints: Vec<Arc<dyn Checkpoint>>,
    holds: RefCell<HashMap<String, HoldLock>>,
}

/// One command on its way.
struct Run<'a> {
    journal: &'a Journal,
    registry: &'a Registry,
    world: &'a World,
    watch: &'a dyn Watch,
    caller: Caller,
    holds: &'a RefCell<HashMap<String, HoldLock>>,
}

/// A stored preview that nobody has approved yet.
struct Previewed {
    task: Task,
    changes: Vec<Change>,
}

impl Executor {
    pub fn open(home: &Path, registry: Arc<Registry>, checkpoints: Vec<Arc<dyn Checkpoint>>) -> Result<Self> {
        Ok(Self { records: Records::open(home, registry)?, checkpoints, holds: RefCell::default() })
    }

    pub fn records(&self) -> &Records {
        &self.records
    }

    /// L1 and L2 alone, with nothing recorded: the planner's way to try a candidate.
    pub fn vet(&self, plan: &Plan, world: &World) -> Result<()> {
        Checked::check(plan, &self.records.registry, &world.limits)?.bind(world).map(drop)
    }

    /// A hash of which things a plan that only reads would find, and their number. Nothing is recorded.
    pub fn glance(&self, plan: &Plan, world: &World, watch: &dyn Watch) -> Result<(String, usize)> {
        let rows = Checked::check(plan, &self.records.registry, &world.limits)?.bind(world)?.finds(world, watch)?;
        let mut keys: Vec<_> = rows.iter().filter_map(|row| Some(row.item.as_ref()?.key())).collect();
        keys.sort_unstable();
        Ok((blake3::hash(keys.join("\n").as_bytes()).to_string(), rows.len()))
    }

    /// Returns the id of the task that tells the outcome. An error means that there is no such record.
    pub fn execute(&self, command: Command, caller: Caller, world: &World, watch: &dyn Watch) -> Result<String> {
        let run = Run {
            journal: &self.records.journal,
            registry: &self.records.registry,
            world,
            watch,
            caller,
            holds: &self.holds,
        };
        let task = match command {
            Command::Propose(proposal, consent) => run.propose(proposal, consent),
            Command::Record(task) => run.stamped(*task).and_then(|task| run.saved(task)),
            Command::Approve { id, preview } => run.approve(&id, preview.as_deref()),
            Command::Reject { id } => run.reject(&id),
            Command::Untick { id, items } => run.untick(&id, items),
            Command::Reverse(reversal, consent) => run.reverse(&reversal, consent),
            Command::Release { id } => run.release(&id),
            Command::Resume { id } => run.resume(&id),
        }?;
        self.checkpoints.iter().try_for_each(|checkpoint| run.journal.advance(&**checkpoint))?;
        Ok(task.id)
    }
}

impl Run<'_> {
    fn propose(&self, Proposal { request, plan, assumptions, timing }: Proposal, consent: Consent) -> Result<Task> {
        let mut task =
            self.stamped(Task { is_in_words: !request.is_empty(), request, assumptions, timing, ..Task::default() })?;
        task.sentence = sentence(&plan, self.registry.package());
        task.plan = plan.numbered_for(&task.id);
        if task.request.is_empty() {
            task.request = Phrase::line(&task.sentence);
        }
        let previewed = self.preview(task, consent)?;
        let needs_approval = previewed.task.levels.contains(&3);
        let is_agreed = consent == Consent::Given && previewed.task.needs_a_person.is_empty();
        if previewed.task.status == Status::AwaitingApproval && (is_agreed || !needs_approval) {
            return self.approve_previewed(previewed, &self.lock()?);
        }
        Ok(previewed.task)
    }

    /// L1, L2 and L3. Whatever comes of them is recorded.
    fn preview(&self, mut task: Task, consent: Consent) -> Result<Previewed> {
        let (start, plan) = (Instant::now(), task.plan.clone());
        let outcome =
            Checked::check(&plan, self.registry, &self.world.limits).map_err(Error::from).and_then(|checked| {
                task.levels = policy::levels(checked.risk()).to_vec();
                checked.bind(self.world)?.preview(&task, self.world, self.watch)
            });
        task.timing.preview_ms = Timing::since(start);
        let preview = match outcome {
            Ok(preview) => preview,
            Err(error) => return Ok(Previewed { task: self.give_up(task, error)?, changes: Vec::new() }),
        };
        task.assumptions.retain(|known| !preview.assumptions.contains(known));
        task.assumptions.extend(preview.assumptions);
        task.needs_a_person = preview.needs_a_person;
        task.relies_on = preview.changes.iter().any(|change| change.effect.is_send()).then_some(preview.sources);
        task.end(Status::Done, preview.message);
        let mut changes = preview.changes;
        (0..).zip(&mut changes).for_each(|(position, change)| change.lineage = position);
        self.journal.atomically(|| {
            preview.answer.map_or(Ok(()), |answer| self.journal.save_answer(&task.id, answer))?;
            self.store_preview(task, changes, consent)
        })
    }

    /// Stores a task with its effects. If there are none, it keeps the ending that it has.
    fn store_preview(&self, mut task: Task, mut changes: Vec<Change>, consent: Consent) -> Result<Previewed> {
        assign_waves(&mut changes);
        count(&mut task, &changes);
        let tally = tally(&changes, State::Pending);
        task.action = tally.action();
        task.undoable = changes.iter().filter(|it| it.is_due()).all(|it| it.effect.inverse().is_some());
        if changes.iter().any(Change::is_due) {
            let status = if consent == Consent::DryRun { Status::Previewed } else { Status::AwaitingApproval };
            task.end(status, tally.proposed() + &left_alone(&reasons(&changes)));
        } else if task.skipped > 0 {
            task.end(Status::Conflict, tally.achieved() + &left_alone(&reasons(&changes)));
        }
        if task.status != Status::AwaitingApproval {
            snapshots::discard(&self.world.home, &task.id);
        }
        self.journal.atomically(|| {
            task.preview = self.journal.replace_changes(&task, &mut changes)?;
            self.journal.save(&task)
        })?;
        Ok(Previewed { task, changes })
    }

    fn approve(&self, id: &str, seen: Option<&str>) -> Result<Task> {
        let lock = self.lock()?;
        let task = self.awaiting(id)?;
        let stored = self.journal.preview_hash(id)?;
        if task.preview.as_ref() != Some(&stored) || seen.is_some_and(|seen| seen != stored) {
            return Err(another_preview());
        }
        match self.has_other_sources(&task) {
            Ok(false) => {
                self.approve_previewed(Previewed { changes: self.journal.changes(id, self.registry)?, task }, &lock)
            }
            Ok(true) => self.out_of_date(task, "the rows that its mail was written from have changed."),
            Err(error) => self.give_up(task, error),
        }
    }

    /// A send has no state to check, so the rows that it was made from are read again.
    fn has_other_sources(&self, task: &Task) -> Result<bool> {
        let Some(previewed) = &task.relies_on else { return Ok(false) };
        let world =
            World { now: task.created.to_zoned_datetime(self.world.now.time_zone().clone()), ..self.world.clone() };
        let bound = Checked::check(&task.plan, self.registry, &world.limits)?.bind(&world)?;
        Ok(bound.sources(task, &world, self.watch)? != *previewed)
    }

    fn out_of_date(&self, mut task: Task, why: &str) -> Result<Task> {
        task.skipped = task.total_effects;
        task.end(Status::Conflict, format!("Nothing was changed, because the preview is out of date: {why}"));
        self.abandon(task)
    }

    fn reject(&self, id: &str) -> Result<Task> {
        let _lock = self.lock()?;
        let mut task = self.awaiting(id)?;
        task.end(Status::Rejected, "Cancelled. Nothing was changed.");
        self.abandon(task)
    }

    fn untick(&self, id: &str, items: Vec<String>) -> Result<Task> {
        let _lock = self.lock()?;
        let mut task = self.awaiting(id)?;
        if task.original.is_some() {
            return Err(Cause::Denied.because("An undo is approved or cancelled as a whole.").into());
        }
        task.unticked.extend(items);
        snapshots::discard(&self.world.home, id);
        Ok(self.preview(task, Consent::Ask)?.task)
    }

    fn awaiting(&self, id: &str) -> Result<Task> {
        let task = self.journal.task(id)?;
        if task.status != Status::AwaitingApproval {
            let problem = format!("Task {id} is not waiting for approval. It ended with: {}", task.message);
            return Err(Cause::Denied.because(problem).into());
        }
        Ok(task)
    }

    /// Takes the right to change the world, after finding out what any dead process had done with it.
    fn lock(&self) -> Result<ChangeLock> {
        let lock = ChangeLock::acquire(&self.world.home, self.watch)?;
        self.recover(&lock)?;
        Ok(lock)
    }

    fn stamped(&self, task: Task) -> Result<Task> {
        Ok(Task { id: self.journal.unused_id()?, created: self.world.now.timestamp(), caller: self.caller, ..task })
    }

    fn saved(&self, task: Task) -> Result<Task> {
        self.journal.save(&task).map(|()| task)
    }

    /// Ends a task that has changed nothing because of `error`.
    fn give_up(&self, mut task: Task, error: Error) -> Result<Task> {
        match error {
            Error::Refused(refusal) => {
                task.refusal = Some(refusal.cause);
                let is_a_question = task.is_in_words && refusal.cause == Cause::Ambiguous;
                task.end(if is_a_question { Status::NeedsAnswer } else { Status::Refused }, refusal.message);
            }
            Error::Cancelled => task.end(Status::Rejected, "Stopped. Nothing was changed."),
            other => task.end(Status::Failed, format!("{other} Nothing was changed.")),
        }
        self.abandon(task)
    }

    /// Saves a task that has no effect in force, and frees what it staged.
    fn abandon(&self, task: Task) -> Result<Task> {
        snapshots::discard(&self.world.home, &task.id);
        self.saved(task)
    }
}

fn another_preview() -> Error {
    Cause::Denied.because("This is no longer the preview that you saw. Look at it again.").into()
}

fn tally(changes: &[Change], state: State) -> Tally {
    Tally::of(changes.iter().filter(|change| change.state == state).filter_map(|change| change.effect.describe()))
}

fn reasons(changes: &[Change]) -> Vec<&str> {
    let shown = changes.iter().filter(|change| !change.effect.is_send() && change.effect.describe().is_some());
    shown.filter_map(|change| change.reason.as_deref()).collect()
}

fn count(task: &mut Task, changes: &[Change]) {
    let shown: Vec<_> = changes.iter().filter(|it| it.effect.describe().is_some()).map(|it| it.state).collect();
    task.total_effects = shown.len();
    task.applied = shown.iter().filter(|state| matches!(state, State::Applied | State::Reversed)).count();
    task.skipped = shown.iter().filter(|state| **state == State::Skipped).count();
}
