//! A progress bar on standard error, and Ctrl-C.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use belay_agent::{Message, Monitor, Update};
use indicatif::{ProgressBar, ProgressStyle};

const INTERRUPTED: i32 = 130;

/// Once set, Ctrl-C ends the program instead of asking the work to stop.
static CANCELLED: AtomicBool = AtomicBool::new(false);

pub struct Bar(RefCell<Option<(Message, ProgressBar)>>);

impl Bar {
    pub fn new() -> Self {
        // Without the handler Ctrl-C is a crash, which loses nothing either.
        let _ = ctrlc::set_handler(|| {
            if CANCELLED.swap(true, Ordering::Relaxed) {
                std::process::exit(INTERRUPTED);
            }
        });
        Self(RefCell::default())
    }

    pub fn clear(&self) {
        self.0.take().into_iter().for_each(|(_, bar)| bar.finish_and_clear());
    }

    pub fn while_waiting_for_a_person<T>(&self, wait: impl FnOnce() -> T) -> T {
        CANCELLED.store(true, Ordering::Relaxed);
        let value = wait();
        CANCELLED.store(false, Ordering::Relaxed);
        value
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Monitor for Bar {
    fn update(&self, update: Update) {
        if self.0.borrow().as_ref().is_none_or(|(label, _)| *label != update.label) {
            self.clear();
            self.0.replace(Some((update.label.clone(), bar_for(&update))));
        }
        if let Some((_, bar)) = &*self.0.borrow() {
            bar.set_position(update.done);
            update.total.into_iter().for_each(|total| bar.set_length(total));
            if !update.draft.is_empty() {
                bar.set_message(crate::render::plain(&update.draft.replace('\n', " ")));
            }
        }
    }

    fn notice(&self, message: Message) {
        self.clear();
        eprintln!("{message}");
    }

    fn is_cancelled(&self) -> bool {
        CANCELLED.load(Ordering::Relaxed)
    }
}

fn bar_for(update: &Update) -> ProgressBar {
    let template = match (update.total, update.in_bytes) {
        (None, _) => "{spinner:.cyan} {msg}",
        (_, true) => "{msg} {bar:30.cyan/dim} {decimal_bytes} of {decimal_total_bytes}, {eta} left",
        (_, false) => "{msg} {bar:30.cyan/dim} {percent}%",
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(update.total.unwrap_or(0))
        .with_style(style.progress_chars("━━─"))
        .with_message(update.label.to_string());
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}
