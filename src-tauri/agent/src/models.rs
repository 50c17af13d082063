//! Getting and choosing the model.

use std::path::{Path, PathBuf};

use belay_intent::Cause;
use belay_model::{ModelError, machine_memory_gb};
use serde::Serialize;
use ts_rs::TS;

use crate::monitor::Relay;
use crate::{Agent, Monitor, Result};

#[derive(Clone, Debug, Serialize, TS)]
pub struct ModelInfo {
    pub id: String,
    pub name: String,
    pub about: String,
    #[ts(type = "number")]
    pub download_bytes: u64,
    #[ts(type = "number")]
    pub memory_gb: u64,
    pub installed: bool,
    pub in_use: bool,
    /// The best that this machine's memory allows.
    pub recommended: bool,
}

impl Agent {
    pub fn models(&self) -> Result<Vec<ModelInfo>> {
        let (chosen, best) = (self.chosen_model()?, self.store.suited_to(machine_memory_gb()).first().copied());
        let listed = self.store.catalog().iter().map(|entry| ModelInfo {
            id: entry.id.clone(),
            name: entry.name.clone(),
            about: format!("{} {}. {}", entry.about, entry.licence, score(entry.score)),
            download_bytes: entry.download_bytes(),
            memory_gb: entry.memory_gb,
            installed: self.store.is_installed(entry),
            in_use: chosen.as_ref() == Some(&entry.id),
            recommended: best.is_some_and(|best| best.id == entry.id),
        });
        let own = chosen.iter().filter(|choice| self.store.entry(choice).is_err()).map(|path| ModelInfo {
            id: path.clone(),
            name: Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            about: format!("A file of your own. {}", score(None)),
            download_bytes: 0,
            memory_gb: 0,
            installed: self.store.locate(path).is_ok(),
            in_use: true,
            recommended: false,
        });
        Ok(listed.chain(own).collect())
    }

    /// Gets a model, the best for this machine if none is named, and uses it. Returns its name.
    pub fn pull_model(&self, id: Option<&str>, monitor: &dyn Monitor) -> Result<String> {
        let entry = match id.map(|id| self.store.entry(id)).transpose()? {
            Some(entry) => self.store.pull(entry, &Relay(monitor)).map(|()| entry)?,
            None => self.store.pull_best(machine_memory_gb(), &Relay(monitor))?,
        };
        self.use_model(&entry.id, monitor).map(|()| entry.name.clone())
    }

    /// A model from outside the catalog is chosen only once it has passed a self-test.
    pub fn use_model(&self, choice: &str, monitor: &dyn Monitor) -> Result<()> {
        let (path, relay) = (self.store.locate(choice)?, Relay(monitor));
        self.with_engine(&path, monitor, |engine| {
            if self.store.entry(choice).is_ok() {
                return Ok(());
            }
            engine.read(crate::reader::prompts::greeting(), &relay)?;
            let failed = || ModelError::Unusable("it could not repeat the examples of a short self-test".into());
            self.planner.passes_self_test(engine, &relay)?.then_some(()).ok_or_else(failed)
        })?;
        let kept =
            if self.store.entry(choice).is_ok() { choice.to_owned() } else { path.to_string_lossy().into_owned() };
        self.change_settings(|settings| {
            settings.model = Some(kept);
            Ok(())
        })
    }

    /// Has the model's process try to open each added folder, Belay's journal, a socket and a program.
    pub fn check_confinement(&self, monitor: &dyn Monitor) -> Result<()> {
        let places = self.places()?.into_iter().map(|place| PathBuf::from(place.address));
        for path in places.chain([self.home.folder.join("journal.sqlite")]) {
            let reach = self.with_model(monitor, |engine| engine.try_to_reach(&path, &Relay(monitor)))?;
            let reached = [
                (reach.file, path.display().to_string()),
                (reach.socket, "a socket".into()),
                (reach.program, "a program".into()),
            ];
            if let Some((_, what)) = reached.iter().find(|(opened, _)| *opened) {
                return Err(Cause::Denied
                    .because(format!("The model's process is not confined here: it could open {what}."))
                    .into());
            }
        }
        Ok(())
    }

    pub(crate) fn model_path(&self) -> Result<PathBuf> {
        Ok(self.store.locate(&self.chosen_model()?.ok_or(ModelError::NoneInstalled)?)?)
    }

    fn chosen_model(&self) -> Result<Option<String>> {
        Ok(self.settings()?.model.or_else(|| self.store.best_installed()))
    }
}

fn score(percentage: Option<u8>) -> String {
    percentage
        .map_or("Its accuracy is not measured.".to_owned(), |right| format!("It got {right}% of new requests right."))
}
