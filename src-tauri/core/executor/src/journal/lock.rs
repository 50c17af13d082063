use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use belay_message::message;

use crate::{Error, Result, Stage, Watch};

const RETRY: Duration = Duration::from_millis(25);

/// Held by the one process that is changing the world. The system frees it when that process dies.
pub struct ChangeLock(#[expect(dead_code, reason = "closing the file frees the lock")] File);

impl ChangeLock {
    pub fn acquire(home: &Path, watch: &dyn Watch) -> Result<Self> {
        let file = open(home)?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::WouldBlock) => watch.advance(Stage::Waiting, 0, None)?,
                Err(TryLockError::Error(cause)) => return Err(Error::fault(message!("doing-lock-home"), cause)),
            }
            std::thread::sleep(RETRY);
        }
    }

    pub fn is_held(home: &Path) -> bool {
        open(home).is_ok_and(|file| file.try_lock_shared().is_err())
    }
}

fn open(home: &Path) -> Result<File> {
    let file = File::options().create(true).append(true).read(true).open(home.join("change.lock"));
    file.map_err(|cause| Error::fault(message!("doing-lock-home"), cause))
}

/// Held by the process that will send a task's mail. Without it, the mail is an orphan that nobody sends unasked.
pub struct HoldLock {
    _file: File,
    path: PathBuf,
}

impl HoldLock {
    pub fn acquire(home: &Path, task: &str) -> Result<Self> {
        let path = Self::path(home, task);
        let file = File::create(&path).and_then(|file| file.lock().map(|()| file));
        Ok(Self { _file: file.map_err(|cause| Error::fault(message!("doing-use-outbox"), cause))?, path })
    }

    pub fn is_held(home: &Path, task: &str) -> bool {
        File::open(Self::path(home, task)).is_ok_and(|file| file.try_lock_shared().is_err())
    }

    fn path(home: &Path, task: &str) -> PathBuf {
        home.join(format!("outbox-{task}.lock"))
    }
}

impl Drop for HoldLock {
    fn drop(&mut self) {
        // One that stays behind is unlocked, which means the same.
        let _ = std::fs::remove_file(&self.path);
    }
}
