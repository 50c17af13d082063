//! Both ends of the pipes to a parser: a file's bytes go in and its text comes out.

use std::error::Error;
use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::process::{Child, ExitCode};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use belay_executor::{Stage, Watch};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{MAX_TEXT_BYTES, PDF, Unreadable, docx};

const ROLE: &str = "parse";
const MAX_MEMORY_BYTES: u64 = 1_000_000_000;
const MAX_TIME: Duration = Duration::from_secs(60);
const TICK: Duration = Duration::from_millis(100);

pub fn parse(format: &'static str, bytes: Vec<u8>, watch: &dyn Watch) -> Result<String, Unreadable> {
    let mut child =
        belay_confine::spawn(ROLE, &[OsStr::new(format)], &[]).map_err(|it| Unreadable::Closed(it.to_string()))?;
    let text = converse(&mut child, bytes, watch);
    let _ = child.kill().and_then(|()| child.wait());
    text?.ok_or(Unreadable::Damaged(format))
}

/// `None` if the parser fails, dies or runs out of time.
fn converse(child: &mut Child, bytes: Vec<u8>, watch: &dyn Watch) -> Result<Option<String>, Unreadable> {
    let ((sender, output), start) = (channel(), Instant::now());
    let (pipes, complaints) = (child.stdin.take().zip(child.stdout.take()), child.stderr.take());
    thread::spawn(move || io::copy(&mut complaints?, &mut io::sink()).ok());
    thread::spawn(move || {
        let ((mut input, written), mut text) = (pipes?, Vec::new());
        input.write_all(&bytes).ok()?;
        drop(input);
        written.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut text).ok()?;
        sender.send(text).ok()
    });
    let mut text = None;
    while start.elapsed() < MAX_TIME {
        watch.advance(Stage::Reading, 0, Some(1)).map_err(|_| Unreadable::Stopped)?;
        match output.recv_timeout(TICK) {
            Ok(all) if all.len() > MAX_TEXT_BYTES => return Err(Unreadable::TooMuchText),
            Ok(all) => text = Some(String::from_utf8_lossy(&all).into_owned()),
            Err(RecvTimeoutError::Timeout) => {}
            // Only the exit status tells a whole text from one that was broken off.
            Err(RecvTimeoutError::Disconnected) => match child.try_wait() {
                Ok(None) => thread::sleep(TICK / 20),
                Ok(Some(status)) => return Ok(text.filter(|_| status.success())),
                Err(error) => return Err(Unreadable::Closed(error.to_string())),
            },
        }
    }
    Ok(None)
}

/// The exit code, if this process was started as a parser.
pub fn serve_if_worker() -> Option<ExitCode> {
    let is_pdf = belay_confine::role(ROLE)? == [PDF];
    Some(serve(is_pdf).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn serve(is_pdf: bool) -> Result<(), Box<dyn Error>> {
    // The limit on time also ends a parser whose parent was killed. A lower limit that is already set stays.
    for (resource, most) in
        [(Resource::Data, MAX_MEMORY_BYTES), (Resource::Cpu, MAX_TIME.as_secs()), (Resource::Core, 0)]
    {
        let most = getrlimit(resource).current.map_or(most, |current| current.min(most));
        setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) })?;
    }
    belay_confine::drop_rights(&belay_confine::Grants::default())?;
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let text = if is_pdf { pdf_extract::extract_text_from_mem(&bytes)? } else { docx::text(&bytes)? };
    let mut output = io::stdout();
    Ok(output.write_all(text.as_bytes()).and_then(|()| output.flush())?)
}
