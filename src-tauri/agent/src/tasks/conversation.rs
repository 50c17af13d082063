//! `conversation.json`: which tasks the window's conversation shows, so that it outlasts a restart.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::at;
use crate::home::write_whole;
use crate::{Agent, Result};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Conversation {
    format: u32,
    tasks: Vec<String>,
}

impl Agent {
    /// The ids of its tasks, oldest first. History has them all, so a file that cannot be read counts as empty.
    pub fn conversation(&self) -> Vec<String> {
        let json = fs::read(self.conversation_path()).unwrap_or_default();
        let kept = serde_json::from_slice::<Conversation>(&json).ok().filter(|kept| kept.format == FORMAT);
        let mut ids = kept.map(|kept| kept.tasks).unwrap_or_default();
        ids.retain(|id| self.tasks.get(id).is_ok_and(|task| !task.is_erased));
        ids
    }

    pub fn keep_conversation(&self, tasks: Vec<String>) -> Result<()> {
        let path = self.conversation_path();
        let json = serde_json::json!(Conversation { format: FORMAT, tasks });
        write_whole(&path, json.to_string().as_bytes()).map_err(at(&path))
    }

    fn conversation_path(&self) -> PathBuf {
        self.folder().join("conversation.json")
    }
}
