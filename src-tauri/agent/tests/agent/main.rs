//! The agent with its real skills, and no model.
#![cfg(test)]

mod generated;
mod grammar;

use std::fs;

use belay_agent::{Agent, Caller, Home};
use tempfile::TempDir;

pub struct Scene {
    pub agent: Agent,
    root: TempDir,
}

impl Scene {
    pub fn new() -> Self {
        let root = TempDir::new().unwrap();
        let home = Home { folder: root.path().join("home"), models: root.path().join("models"), uses_keyring: false };
        Self { agent: Agent::open(home, Caller::Terminal).unwrap(), root }
    }

    /// Makes these files, or folders if they end in a slash, and adds each top folder.
    pub fn with(self, paths: &[&str]) -> Self {
        for path in paths {
            let (folder, name) = path.rsplit_once('/').unwrap();
            fs::create_dir_all(self.root.path().join(folder)).unwrap();
            if !name.is_empty() {
                fs::write(self.root.path().join(path), path).unwrap();
            }
            self.agent.add_folder(&self.root.path().join(path.split('/').next().unwrap()), None, false).unwrap();
        }
        self
    }
}
