//! A file whose filing the person took back is not filed again when the next one arrives.

use belay_executor::Sort;
use jiff::Timestamp;

use crate::{Agent, Result, Search};

const UNDOS_SEARCHED: usize = 1000;

impl Agent {
    /// The files that an undo of this routine's runs brought back, and that nobody has changed or replaced since.
    pub(super) fn brought_back_from(&self, routine: &str) -> Result<Vec<String>> {
        let undos = self.history(&Search { sort: Some(Sort::Undo), ..Search::default() }, 0, UNDOS_SEARCHED)?;
        let mut files = Vec::new();
        for id in undos.into_iter().filter_map(|undo| undo.task.original) {
            let run = self.show(&id, 0)?;
            if run.can_redo && run.task.by.as_deref() == Some(routine) {
                let items = self.effects(&id, "", 0, usize::MAX)?.effects.into_iter().filter_map(|effect| effect.item);
                files.extend(items.filter(|item| self.modified(item).is_some_and(|time| time <= run.task.created)));
            }
        }
        Ok(files)
    }

    fn modified(&self, path: &str) -> Option<Timestamp> {
        let metadata = self.locate(path).ok()?.symlink_metadata().ok()?;
        metadata.modified().ok()?.try_into().ok()
    }
}
