//! The app's end of the pipes to a worker.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use belay_message::Message;

use crate::ModelError;
use crate::protocol::{Reply, Request};

const TICK: Duration = Duration::from_millis(100);

const ENVIRONMENT: [(&str, &str); 2] = [
    // A thread that spins while it waits for another takes the core that the other needs, when the machine is busy.
    ("GOMP_SPINCOUNT", "300"),
    // The weights are read faster from large pages.
    ("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"),
];

pub struct Worker {
    process: Child,
    replies: Receiver<Reply>,
    last_error_line: Option<JoinHandle<Option<String>>>,
}

impl Worker {
    pub fn spawn(role: &str, arguments: &[&OsStr]) -> Result<Self, ModelError> {
        require_processor()?;
        let mut process = belay_confine::spawn(role, arguments, &ENVIRONMENT)
            .map_err(|error| ModelError::Crashed(Message::of_cause(&error)))?;
        let (sender, replies) = sync_channel(1);
        if let Some(output) = process.stdout.take() {
            let messages = serde_json::Deserializer::from_reader(BufReader::new(output)).into_iter();
            thread::spawn(move || messages.map_while(Result::ok).try_for_each(|reply| sender.send(reply)));
        }
        let errors = process.stderr.take();
        let last_error_line = thread::spawn(move || BufReader::new(errors?).lines().map_while(Result::ok).last());
        Ok(Self { process, replies, last_error_line: Some(last_error_line) })
    }

    pub fn send(&mut self, request: &Request) -> Result<(), ModelError> {
        let json = serde_json::to_string(request).map_err(|error| ModelError::Unusable(Message::of_cause(&error)))?;
        let line = json + "\n";
        match self.process.stdin.as_mut().map(|input| input.write_all(line.as_bytes())) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.crash()),
        }
    }

    /// Waits for the next reply, calling `tick` meanwhile so that the caller can show progress or give up.
    pub fn receive(&mut self, tick: impl Fn() -> Result<(), ModelError>) -> Result<Reply, ModelError> {
        loop {
            match self.replies.recv_timeout(TICK) {
                Ok(Reply::Failed(failure)) => return Err(failure.into()),
                Ok(reply) => return Ok(reply),
                Err(RecvTimeoutError::Timeout) => tick()?,
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
            }
        }
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    fn crash(&mut self) -> ModelError {
        let ending = self.end();
        let last_line = self.last_error_line.take().and_then(|thread| thread.join().ok()).flatten();
        let cause = last_line.map_or(ending.clone(), |line| format!("{ending}: {line}"));
        ModelError::Crashed(Message::verbatim(cause))
    }

    fn end(&mut self) -> String {
        let _ = self.process.kill();
        self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.end();
    }
}

/// llama.cpp is built for these instructions and has no fallback.
fn require_processor() -> Result<(), ModelError> {
    #[cfg(target_arch = "x86_64")]
    for (name, present) in [
        ("AVX2", is_x86_feature_detected!("avx2")),
        ("FMA", is_x86_feature_detected!("fma")),
        ("F16C", is_x86_feature_detected!("f16c")),
        ("BMI2", is_x86_feature_detected!("bmi2")),
    ] {
        if !present {
            return Err(ModelError::OldProcessor(name));
        }
    }
    Ok(())
}
