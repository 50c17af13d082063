//! Work in two stages that run at the same time, each on its own thread.

use std::sync::mpsc::{SyncSender, sync_channel};

use crate::Result;

/// Another thread calls `take` with all that `make` sends, of which at most `waiting` wait.
///
/// Sending fails once `take` has, and then the error of `take` is the one that is returned.
pub fn hand_over<T: Send, R>(
    waiting: usize,
    make: impl FnOnce(&SyncSender<T>) -> Result<R>,
    take: impl FnMut(T) -> Result<()> + Send,
) -> Result<R> {
    let (sender, receiver) = sync_channel(waiting);
    std::thread::scope(|scope| {
        let taking = scope.spawn(move || receiver.into_iter().try_for_each(take));
        let made = make(&sender);
        drop(sender);
        taking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(made)
    })
}
