//! The executor as a task of its own. Commands reach it, and progress leaves it, on bounded channels.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use belay_message::message;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use crate::{Error, Executor, Progress, Result, Stage, Watch};

const WAITING_JOBS: usize = 16;
/// Progress that the caller is too slow for is dropped, so the executor never waits for a face.
const WAITING_EVENTS: usize = 4;
/// Waking the caller for each of many items would cost as much as the work.
const REPORT_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub struct Service {
    jobs: mpsc::Sender<Job>,
}

type Job = Box<dyn FnOnce(&Executor) + Send>;

enum Event {
    Progress(Progress),
    Draft(String),
}

struct Reporter {
    events: mpsc::Sender<Event>,
    cancelled: Arc<AtomicBool>,
    latest: Cell<Option<(Stage, Instant)>>,
}

impl Watch for Reporter {
    fn report(&self, progress: Progress) {
        if self.latest.get().is_none_or(|(stage, time)| stage != progress.stage || time.elapsed() >= REPORT_INTERVAL) {
            self.latest.set(Some((progress.stage, Instant::now())));
            let _ = self.events.try_send(Event::Progress(progress));
        }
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
        let (jobs, mut inbox) = mpsc::channel::<Job>(WAITING_JOBS);
        runtime.spawn_blocking(move || std::iter::from_fn(|| inbox.blocking_recv()).for_each(|job| job(&executor)));
        Self { jobs }
    }

    /// Has the executor do `work` in its turn. Blocks, passing progress to `watch`.
    pub fn call<T: Send + 'static>(
        &self,
        watch: &dyn Watch,
        work: impl FnOnce(&Executor, &dyn Watch) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let gone = || Error::fault(message!("doing-reach-executor"), message!("cause-executor-stopped"));
        let (events, mut received) = mpsc::channel(WAITING_EVENTS);
        let (reply, outcome) = oneshot::channel();
        let cancelled = Arc::new(AtomicBool::new(false));
        let reporter = Reporter { events, cancelled: cancelled.clone(), latest: Cell::default() };
        self.jobs
            .blocking_send(Box::new(move |executor| drop(reply.send(work(executor, &reporter)))))
            .map_err(|_| gone())?;
        while let Some(event) = received.blocking_recv() {
            match event {
                Event::Progress(progress) => watch.report(progress),
                Event::Draft(words) => watch.draft(&words),
            }
            cancelled.store(watch.is_cancelled(), Ordering::Relaxed);
        }
        outcome.blocking_recv().map_err(|_| gone())?
    }
}
