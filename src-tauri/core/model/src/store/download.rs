//! A resumable download of one pinned file.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use super::catalog::PinnedFile;
use crate::ModelError;
use crate::error::at;

/// Attempts in a row that may bring nothing new.
const FRUITLESS_ATTEMPTS: u32 = 3;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// A connection that has gone silent is noticed by ending every attempt after this long, and resuming.
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(300);

type Progress<'a> = &'a dyn Fn(u64) -> Result<(), ModelError>;

pub fn fetch(url: &str, pin: &PinnedFile, target: &Path, progress: Progress) -> Result<(), ModelError> {
    let mut file = OpenOptions::new().create(true).append(true).open(target).map_err(at(target))?;
    let length = |file: &File| file.metadata().map(|metadata| metadata.len()).map_err(at(target));
    let (mut furthest, mut fruitless) = (length(&file)?, 0);
    while length(&file)? < pin.bytes {
        let from = length(&file)?;
        match attempt(url, pin, &mut file, from, target, progress) {
            Err(ModelError::Download { .. }) if length(&file)? > furthest => {
                (furthest, fruitless) = (length(&file)?, 0)
            }
            Err(ModelError::Download { .. }) if fruitless + 1 < FRUITLESS_ATTEMPTS => fruitless += 1,
            outcome => outcome?,
        }
    }
    let mut hasher = Sha256::new();
    File::open(target).and_then(|mut file| io::copy(&mut file, &mut hasher)).map_err(at(target))?;
    if hex::encode(hasher.finalize()) != pin.sha256 {
        fs::remove_file(target).map_err(at(target))?;
        return Err(ModelError::WrongHash(pin.name.clone()));
    }
    Ok(())
}

fn attempt(
    url: &str,
    pin: &PinnedFile,
    file: &mut File,
    mut done: u64,
    target: &Path,
    progress: Progress,
) -> Result<(), ModelError> {
    let broken = |cause: String| ModelError::Download { file: pin.name.clone(), cause };
    let client = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .user_agent("belay")
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(ATTEMPT_TIMEOUT))
        .build()
        .new_agent();
    let response = client.get(url).header("Range", format!("bytes={done}-")).call().map_err(|error| match error {
        ureq::Error::StatusCode(status @ (401 | 403 | 404 | 410 | 451)) => {
            ModelError::HubRefused { file: pin.name.clone(), status }
        }
        other => broken(other.to_string()),
    })?;
    let range = response.headers().get("Content-Range").and_then(|range| range.to_str().ok());
    if !range.is_some_and(|range| range.starts_with(&format!("bytes {done}-"))) {
        // The server ignored the range, so this is the whole file.
        file.set_len(0).map_err(at(target))?;
        done = 0;
    }
    let mut body = response.into_body().into_reader().take(pin.bytes - done);
    let mut buffer = vec![0; 1 << 20];
    while done < pin.bytes {
        match body.read(&mut buffer).map_err(|error| broken(error.to_string()))? {
            0 => return Err(broken("the connection closed early".into())),
            count => {
                file.write_all(&buffer[..count]).map_err(at(target))?;
                done += count as u64;
                progress(done)?;
            }
        }
    }
    Ok(())
}
