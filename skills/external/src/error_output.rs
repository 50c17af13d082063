//! The end of what a server writes to its standard error, which is where it says why it cannot start.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeWriter, Read};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

const LINES_KEPT: usize = 10;
const LONGEST_LINE: u64 = 10_000;
/// How long to wait for a server that is exiting.
const TIMEOUT: Duration = Duration::from_secs(1);

pub struct ErrorOutput(Receiver<String>);

impl ErrorOutput {
    /// Also gives the pipe for the server to write to.
    pub fn listen() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || sender.send(read_last_lines(BufReader::new(reader))))?;
        Ok((Self(receiver), writer))
    }

    /// `None` if it wrote nothing, or is still running.
    pub fn last_lines(self) -> Option<String> {
        self.0.recv_timeout(TIMEOUT).ok().filter(|words| !words.is_empty())
    }
}

fn read_last_lines(mut reader: impl BufRead) -> String {
    let mut lines = VecDeque::new();
    loop {
        let mut line = Vec::new();
        if !matches!(reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line), Ok(1..)) {
            let bytes: Vec<u8> = lines.into_iter().flatten().collect();
            return String::from_utf8_lossy(&bytes).trim().to_owned();
        }
        lines.push_back(line);
        if lines.len() > LINES_KEPT {
            lines.pop_front();
        }
    }
}
