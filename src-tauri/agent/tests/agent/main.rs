//! The agent with its real skills, and no model.
#![cfg(test)]

mod generated;
mod grammar;

use std::fs;

use belay_agent::{Agent, Caller, Home};
use tempfile::TempDir;

struct Scene {
    agent: Agent,
    root: TempDir,
}

impl Scene {
    fn new() -> Self {
        let root = TempDir::new().unwrap();
        let home = Home {
            folder: root.path().join("home"),
            models: root.path().join("models"),
            passphrase: Some("a test's".into()),
        };
        Self { agent: Agent::open(home, Caller::Terminal).unwrap(), root }
    }

    fn write(&self, path: &str, content: &str) {
        fs::write(self.root.path().join(path), content).unwrap();
    }

    fn with_database(self, name: &str, sql: &str) -> Self {
        let path = self.root.path().join(format!("{name}.sqlite"));
        rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        self.agent.add_database(path.to_str().unwrap(), None, Default::default()).unwrap();
        self
    }

    /// Makes these files, or folders if they end in a slash, and adds each top folder.
    fn with(self, paths: &[&str]) -> Self {
        for path in paths {
            let (folder, name) = path.rsplit_once('/').unwrap();
            fs::create_dir_all(self.root.path().join(folder)).unwrap();
            if !name.is_empty() {
                fs::write(self.root.path().join(path), path).unwrap();
            }
            self.agent.add_folder(&self.root.path().join(path.split('/').next().unwrap()), Default::default()).unwrap();
        }
        self
    }
}
