//! The two places outside the journal that remember the head of the audit log.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use belay_executor::{Checkpoint, Head};

use crate::Home;
use crate::home::write_whole;

pub fn all(home: &Home) -> Vec<Arc<dyn Checkpoint>> {
    let file: Arc<dyn Checkpoint> = Arc::new(InFile(home.folder.join("audit-head.json")));
    // A new home at an old path starts a new log.
    let born = fs::metadata(&home.folder).and_then(|metadata| metadata.created()).ok();
    let account =
        format!("audit head {}", &blake3::hash(format!("{:?} {born:?}", home.folder).as_bytes()).to_hex()[..16]);
    if home.passphrase.is_some() { vec![file] } else { vec![file, Arc::new(InKeyring { account })] }
}

struct InFile(PathBuf);

impl Checkpoint for InFile {
    fn load(&self) -> Option<Head> {
        serde_json::from_slice(&fs::read(&self.0).ok()?).ok()
    }

    fn store(&self, head: &Head) {
        if let Err(error) = write_whole(&self.0, serde_json::json!(head).to_string().as_bytes()) {
            tracing::warn!(%error, "the audit checkpoint lags");
        }
    }
}

struct InKeyring {
    account: String,
}

impl InKeyring {
    fn entry(&self) -> keyring::Result<keyring::Entry> {
        keyring::Entry::new("belay", &self.account)
    }
}

impl Checkpoint for InKeyring {
    fn load(&self) -> Option<Head> {
        serde_json::from_str(&self.entry().ok()?.get_password().ok()?).ok()
    }

    fn store(&self, head: &Head) {
        if let Err(error) = self.entry().and_then(|entry| entry.set_password(&serde_json::json!(head).to_string())) {
            tracing::debug!(%error, "no keyring holds the audit checkpoint");
        }
    }
}
