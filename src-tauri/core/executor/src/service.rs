//! The executor as a task of its own. Commands reach it, and progress leaves it, on bounded channels.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use belay_intent::Plan;
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use crate::{Caller, Command, Error, Executor, Progress, Result, Watch, World};

const WAITING_JOBS: usize = 16;
/// Progress that the caller is too slow for is dropped, so the executor never waits for a face.
const WAITING_EVENTS: usize = 4;

#[derive(Clone)]
pub struct Service {
    jobs: mpsc::Sender<Job>,
}

enum Message {
    Vet(Plan),
    Execute(Command, Caller),
}

struct Job {
    message: Message,
    world: World,
    reporter: Reporter,
}

enum Event {
    Progress(Progress),
    Draft(String),
    Finished(Result<String>),
}

struct Reporter {
    events: mpsc::Sender<Event>,
    cancelled: Arc<AtomicBool>,
}

impl Watch for Reporter {
    fn report(&self, progress: Progress) {
        let _ = self.events.try_send(Event::Progress(progress));
    }

    fn draft(&self, words: &str) {
        let _ = self.events.try_send(Event::Draft(words.to_owned()));
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

impl Service {
    pub fn spawn(executor: Executor, runtime: &Handle) -> Self {
        let (jobs, mut inbox) = mpsc::channel(WAITING_JOBS);
        runtime.spawn_blocking(move || {
            while let Some(Job { message, world, reporter }) = inbox.blocking_recv() {
                let outcome = match message {
                    Message::Vet(plan) => executor.vet(&plan, &world).map(|()| String::new()),
                    Message::Execute(command, caller) => executor.execute(command, caller, &world, &reporter),
                };
                let _ = reporter.events.blocking_send(Event::Finished(outcome));
            }
        });
        Self { jobs }
    }

    /// See [`Executor::vet`].
    pub fn vet(&self, plan: Plan, world: World) -> Result<()> {
        self.send(Message::Vet(plan), world, &crate::Unwatched).map(drop)
    }

    /// See [`Executor::execute`]. Blocks, passing progress to `watch`.
    pub fn execute(&self, command: Command, caller: Caller, world: World, watch: &dyn Watch) -> Result<String> {
        self.send(Message::Execute(command, caller), world, watch)
    }

    fn send(&self, message: Message, world: World, watch: &dyn Watch) -> Result<String> {
        let gone = || Error::fault("reach the executor", "it has stopped; start Belay again");
        let ((events, mut received), cancelled) = (mpsc::channel(WAITING_EVENTS), Arc::new(AtomicBool::new(false)));
        let reporter = Reporter { events, cancelled: cancelled.clone() };
        self.jobs.blocking_send(Job { message, world, reporter }).map_err(|_| gone())?;
        loop {
            match received.blocking_recv().ok_or_else(gone)? {
                Event::Progress(progress) => watch.report(progress),
                Event::Draft(words) => watch.draft(&words),
                Event::Finished(outcome) => return outcome,
            }
            cancelled.store(watch.is_cancelled(), Ordering::Relaxed);
        }
    }
}
