//! Parses several documents at once, each in a child of its own.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::Parser;
use crate::index::Outcome;

const MOST_CHILDREN: usize = 4;
const TICK: Duration = Duration::from_millis(100);

/// `T` is what the caller wants back with each text. Dropping the pool ends its children.
pub struct Pool<T> {
    jobs: Sender<Job<T>>,
    waiting: Arc<Mutex<Receiver<Job<T>>>>,
    finished: (Sender<Finished<T>>, Receiver<Finished<T>>),
    is_dropped: Arc<AtomicBool>,
    children: usize,
    most_children: usize,
    unfinished: usize,
}

type Finished<T> = (T, Outcome);

struct Job<T> {
    label: T,
    name: String,
    bytes: Vec<u8>,
}

impl<T: Send + 'static> Pool<T> {
    pub fn new() -> Self {
        let (jobs, waiting) = channel();
        Self {
            jobs,
            waiting: Arc::new(Mutex::new(waiting)),
            finished: channel(),
            is_dropped: Arc::default(),
            children: 0,
            most_children: thread::available_parallelism().map_or(1, usize::from).min(MOST_CHILDREN),
            unfinished: 0,
        }
    }

    pub fn add(&mut self, label: T, name: String, bytes: Vec<u8>) {
        self.unfinished += 1;
        if self.children < self.unfinished.min(self.most_children) {
            self.start_child();
        }
        let _ = self.jobs.send(Job { label, name, bytes });
    }

    /// More would only hold more files in memory.
    pub fn is_full(&self) -> bool {
        self.unfinished >= 2 * self.most_children
    }

    /// `None` if none is finished within a moment.
    pub fn next_finished(&mut self) -> Option<(T, Outcome)> {
        self.finished.1.recv_timeout(TICK).ok().inspect(|_| self.unfinished -= 1)
    }

    fn start_child(&mut self) {
        self.children += 1;
        let waiting = self.waiting.clone();
        let finished = self.finished.0.clone();
        let is_dropped = self.is_dropped.clone();
        thread::spawn(move || {
            let mut parser = Parser::default();
            let mut jobs = std::iter::from_fn(|| waiting.lock().ok()?.recv().ok());
            jobs.try_for_each(|Job { label, name, bytes }| {
                finished.send((label, parser.text_of(&name, bytes, &|| is_dropped.load(Ordering::Relaxed)))).ok()
            })
        });
    }
}

impl<T> Drop for Pool<T> {
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::Relaxed);
    }
}
