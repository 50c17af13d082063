//! A resumable download of one pinned file.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use belay_message::{Message, message};
use sha2::{Digest, Sha256};
use ureq::Body;
use ureq::http::{Response, header};
use ureq::tls::{RootCerts, TlsConfig};

use super::catalog::PinnedFile;
use crate::ModelError;
use crate::error::at;

/// Attempts in a row that may bring nothing new.
const FRUITLESS_ATTEMPTS: u32 = 3;
/// The same, where the hub says that it is busy.
const ATTEMPTS_WHILE_BUSY: u32 = 5;
/// It doubles with each attempt that brings nothing.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
/// If the hub asks for a longer one, the person is told instead.
const LONGEST_PAUSE: Duration = Duration::from_mins(2);
const CANCEL_CHECK: Duration = Duration::from_millis(100);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// A connection that has gone silent is noticed by ending every attempt after this long, and resuming.
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(300);

type Progress<'a> = &'a dyn Fn(u64) -> Result<(), ModelError>;

/// Why an attempt ended early.
enum AttemptFailure {
    Broken(Message),
    Busy {
        status: u16,
        retry_after: Option<Duration>,
    },
    /// Trying again would not help.
    Final(ModelError),
}

pub fn fetch(url: &str, pin: &PinnedFile, target: &Path, progress: Progress) -> Result<(), ModelError> {
    let mut file = OpenOptions::new().create(true).append(true).open(target).map_err(at(target))?;
    let length = |file: &File| file.metadata().map(|metadata| metadata.len()).map_err(at(target));
    let stopped = |cause: Message| ModelError::Download { file: pin.name.clone(), cause };
    let mut fruitless = 0;
    while length(&file)? < pin.bytes {
        let from = length(&file)?;
        let Err(failure) = attempt(url, pin, &mut file, from, target, progress) else { break };
        let has_advanced = length(&file)? > from;
        fruitless = if has_advanced { 0 } else { fruitless + 1 };
        let pause = if has_advanced { Duration::ZERO } else { FIRST_PAUSE * 2_u32.pow(fruitless - 1) };
        let pause = match failure {
            AttemptFailure::Final(error) => return Err(error),
            AttemptFailure::Broken(cause) if fruitless >= FRUITLESS_ATTEMPTS => return Err(stopped(cause)),
            AttemptFailure::Broken(_) => pause,
            AttemptFailure::Busy { status, retry_after: Some(asked) } if asked > LONGEST_PAUSE => {
                let minutes = asked.as_secs().div_ceil(60);
                return Err(stopped(message!("model-hub-asks-to-wait", status, minutes)));
            }
            AttemptFailure::Busy { status, .. } if fruitless >= ATTEMPTS_WHILE_BUSY => {
                return Err(stopped(message!("model-hub-busy", status)));
            }
            AttemptFailure::Busy { retry_after, .. } => pause.max(retry_after.unwrap_or_default()),
        };
        wait(pause, length(&file)?, progress)?;
    }
    let mut hasher = Sha256::new();
    File::open(target).and_then(|mut file| io::copy(&mut file, &mut hasher)).map_err(at(target))?;
    if hex::encode(hasher.finalize()) != pin.sha256 {
        fs::remove_file(target).map_err(at(target))?;
        return Err(ModelError::WrongHash(pin.name.clone()));
    }
    Ok(())
}

fn wait(pause: Duration, done: u64, progress: Progress) -> Result<(), ModelError> {
    let start = Instant::now();
    while start.elapsed() < pause {
        progress(done)?;
        std::thread::sleep(CANCEL_CHECK);
    }
    Ok(())
}

/// Only ever adds to the `done` bytes that `file` has.
fn attempt(
    url: &str,
    pin: &PinnedFile,
    file: &mut File,
    mut done: u64,
    target: &Path,
    progress: Progress,
) -> Result<(), AttemptFailure> {
    let response = request(url, pin, done)?;
    let start = first_byte(&response, pin).filter(|start| *start <= done);
    let mut position = start.ok_or_else(|| AttemptFailure::Broken(message!("model-download-other-file")))?;
    let mut body = response.into_body().into_reader().take(pin.bytes - position);
    let mut buffer = vec![0; 1 << 20];
    while done < pin.bytes {
        let count = body.read(&mut buffer).map_err(|error| AttemptFailure::Broken(Message::of_cause(&error)))?;
        if count == 0 {
            return Err(AttemptFailure::Broken(message!("model-download-closed-early")));
        }
        // A server that ignores the range sends again what is already here.
        let known = (done - position).min(count as u64) as usize;
        file.write_all(&buffer[known..count]).map_err(at(target)).map_err(AttemptFailure::Final)?;
        position += count as u64;
        done = done.max(position);
        progress(done).map_err(AttemptFailure::Final)?;
    }
    Ok(())
}

fn request(url: &str, pin: &PinnedFile, from: u64) -> Result<Response<Body>, AttemptFailure> {
    let client = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .user_agent("belay")
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(ATTEMPT_TIMEOUT))
        .http_status_as_error(false)
        .build()
        .new_agent();
    let response = client.get(url).header(header::RANGE, format!("bytes={from}-")).call();
    let response = response.map_err(|error| AttemptFailure::Broken(Message::of_cause(&error)))?;
    match response.status().as_u16() {
        200 | 206 => Ok(response),
        status @ (401 | 403 | 404 | 410 | 451) => {
            Err(AttemptFailure::Final(ModelError::HubRefused { file: pin.name.clone(), status }))
        }
        status @ (408 | 429 | 500..) => Err(AttemptFailure::Busy { status, retry_after: retry_after(&response) }),
        status => Err(AttemptFailure::Broken(Message::verbatim(format!("HTTP {status}")))),
    }
}

/// It is given in seconds, or as a date.
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let text = text_of(response, header::RETRY_AFTER)?;
    let seconds = text.parse().ok().map(Duration::from_secs);
    seconds.or_else(|| httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok())
}

/// Where in the pinned file the body starts. `None` if it is something else, such as a network's sign-in page.
fn first_byte(response: &Response<Body>, pin: &PinnedFile) -> Option<u64> {
    if let Some(range) = text_of(response, header::CONTENT_RANGE) {
        let (start, rest) = range.strip_prefix("bytes ")?.split_once('-')?;
        let (_, total) = rest.split_once('/')?;
        return start.parse().ok().filter(|_| total == "*" || total.parse() == Ok(pin.bytes));
    }
    let is_the_file = match response.body().content_length() {
        Some(length) => length == pin.bytes,
        None => response.body().mime_type() != Some("text/html"),
    };
    is_the_file.then_some(0)
}

fn text_of(response: &Response<Body>, name: header::HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}
