//! Runs the agent off the window's thread, with progress and a way to stop.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use belay_agent::{Agent, Audience, Caller, Error, ErrorCode, Home, Message, Monitor, Update};
use serde::Serialize;
use tauri::{AppHandle, Emitter, Manager};

const UPDATE_INTERVAL: Duration = Duration::from_millis(80);

/// An error as the window gets it.
#[derive(Clone, Serialize)]
pub struct Failure {
    code: ErrorCode,
    message: String,
}

impl Failure {
    fn of(error: &Error, audience: Audience) -> Self {
        Self { code: error.code(), message: audience.say(&error.message()) }
    }
}

pub struct Session {
    /// If Belay's own folder cannot be opened, the window still appears and says why.
    agent: Result<Arc<Agent>, Failure>,
    /// How often Stop has been pressed. Work stops when this differs from what it was at the start.
    stops: Arc<AtomicU64>,
}

impl Session {
    pub fn open() -> Self {
        let agent = Home::from_environment()
            .inspect(belay_agent::start_logging)
            .and_then(|home| Agent::open(home, Caller::Window));
        // Without an agent, the person's language is not known.
        let agent = agent.map(Arc::new).map_err(|error| Failure::of(&error, Audience::TERMINAL));
        Self { agent, stops: Arc::default() }
    }

    pub fn agent(&self) -> Option<Arc<Agent>> {
        self.agent.clone().ok()
    }

    pub fn stop(&self) {
        self.stops.fetch_add(1, Ordering::Relaxed);
    }
}

pub async fn with_agent<T: Send + 'static>(
    app: AppHandle,
    work: impl FnOnce(&Agent, &dyn Monitor) -> belay_agent::Result<T> + Send + 'static,
) -> Result<T, Failure> {
    let session = app.state::<Session>();
    let agent = session.agent.clone()?;
    let stops = session.stops.clone();
    let stops_before = stops.load(Ordering::Relaxed);
    let outcome = tauri::async_runtime::spawn_blocking(move || {
        let audience = agent.audience();
        let outcome = work(&agent, &Events { app, audience, stops, stops_before, last_sent: RefCell::new(None) });
        outcome.map_err(|error| Failure::of(&error, audience))
    });
    outcome.await.map_err(|panic| Failure { code: ErrorCode::Failed, message: panic.to_string() })?
}

struct Events {
    app: AppHandle,
    audience: Audience,
    stops: Arc<AtomicU64>,
    stops_before: u64,
    /// The label and time of the last update that the window was sent.
    last_sent: RefCell<Option<(Message, Instant)>>,
}

impl Monitor for Events {
    fn update(&self, update: Update) {
        let mut last_sent = self.last_sent.borrow_mut();
        if last_sent.as_ref().is_none_or(|(label, time)| *label != update.label || time.elapsed() > UPDATE_INTERVAL) {
            *last_sent = Some((update.label.clone(), Instant::now()));
            let _ = self.app.emit("update", (self.audience.say(&update.label), update));
        }
    }

    fn notice(&self, message: Message) {
        let _ = self.app.emit("notice", self.audience.say(&message));
    }

    fn is_cancelled(&self) -> bool {
        self.stops.load(Ordering::Relaxed) != self.stops_before
    }
}
