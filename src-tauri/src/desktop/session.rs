//! Runs the agent off the window's thread, with progress and a way to stop.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use belay_agent::{Agent, Caller, Home, Language, Monitor, Update};
use tauri::{AppHandle, Emitter, Manager};

const UPDATE_INTERVAL: Duration = Duration::from_millis(80);

pub struct Session {
    /// If Belay's own folder cannot be opened, the window still appears and says why.
    agent: Result<Arc<Agent>, String>,
    /// How often Stop has been pressed. Work stops when this differs from what it was at the start.
    stops: Arc<AtomicU64>,
}

impl Session {
    pub fn open() -> Self {
        let agent = Home::from_environment()
            .inspect(belay_agent::start_logging)
            .and_then(|home| Agent::open(home, Caller::Window));
        Self { agent: agent.map(Arc::new).map_err(|error| error.to_string()), stops: Arc::default() }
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
) -> Result<T, String> {
    let session = app.state::<Session>();
    let (agent, stops) = (session.agent.clone()?, session.stops.clone());
    let stops_before = stops.load(Ordering::Relaxed);
    let outcome = tauri::async_runtime::spawn_blocking(move || {
        let language = agent.language();
        let outcome = work(&agent, &Events { app, language, stops, stops_before, last: Cell::new(None) });
        outcome.map_err(|error| language.say(&error.to_string()))
    });
    outcome.await.map_err(|error| error.to_string())?
}

struct Events {
    app: AppHandle,
    language: Language,
    stops: Arc<AtomicU64>,
    stops_before: u64,
    last: Cell<Option<(&'static str, Instant)>>,
}

impl Monitor for Events {
    fn update(&self, update: Update) {
        if self.last.get().is_none_or(|(label, time)| label != update.label || time.elapsed() > UPDATE_INTERVAL) {
            self.last.set(Some((update.label, Instant::now())));
            let _ = self.app.emit("update", (self.language.say(update.label), update));
        }
    }

    fn notice(&self, text: String) {
        let _ = self.app.emit("notice", self.language.say(&text));
    }

    fn is_cancelled(&self) -> bool {
        self.stops.load(Ordering::Relaxed) != self.stops_before
    }
}
