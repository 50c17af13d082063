//! Stands between Belay and the real Dovecot, to make it a lesser or a failing server.

use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use crate::scene::{Scene, ports};

pub enum Verdict {
    Pass,
    Refuse,
    /// Sends this command in its place.
    Rewrite(String),
    /// Says this line, and hangs up.
    Leave(&'static str),
    /// Lets the command through, and hangs up before its answer.
    HangUp,
}

/// Serves each connection to a new port on loopback in a thread of its own.
pub fn listen(serve: impl Fn(TcpStream) -> std::io::Result<()> + Send + Sync + 'static) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let serve = Arc::new(serve);
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for (client, serve) in listener.incoming().flatten().zip(std::iter::repeat(serve)) {
            thread::spawn(move || client.set_nodelay(true).and_then(|()| serve(client)));
        }
    });
    port
}

impl Scene {
    /// The server seems to lack the `hidden` capabilities, and `judge` sees each command without its tag.
    pub fn meddle(&mut self, hidden: &'static [&str], judge: impl Fn(&str) -> Verdict + Send + Sync + 'static) {
        let port = listen(move |mut client| {
            let mut server = TcpStream::connect(("127.0.0.1", ports("IMAP")[0]))?;
            server.set_nodelay(true)?;
            let answers = BufReader::new(server.try_clone()?);
            let mut listener = client.try_clone()?;
            thread::spawn(move || {
                for line in answers.split(b'\n').map_while(Result::ok) {
                    let words = line
                        .split(|byte| *byte == b' ')
                        .filter(|word| hidden.iter().all(|capability| capability.as_bytes() != *word));
                    let _ = listener.write_all(&[&words.collect::<Vec<_>>().join(&b' ')[..], b"\n"].concat());
                }
            });
            for line in BufReader::new(client.try_clone()?).lines() {
                let line = line?;
                let (tag, command) = line.split_once(' ').unwrap_or_default();
                match judge(command) {
                    Verdict::Pass => server.write_all(format!("{line}\r\n").as_bytes())?,
                    Verdict::Refuse => client.write_all(format!("{tag} NO Not today\r\n").as_bytes())?,
                    Verdict::Rewrite(other) => server.write_all(format!("{tag} {other}\r\n").as_bytes())?,
                    Verdict::Leave(words) => {
                        client.write_all(format!("{words}\r\n").as_bytes())?;
                        client.shutdown(Shutdown::Write)?;
                    }
                    Verdict::HangUp => {
                        // First, so that no answer can get through.
                        client.shutdown(Shutdown::Write)?;
                        server.write_all(format!("{line}\r\n").as_bytes())?;
                        thread::sleep(std::time::Duration::from_secs(2));
                    }
                }
            }
            server.shutdown(Shutdown::Both)
        });
        self.option("imap", &format!("127.0.0.1:{port}"));
    }

    pub fn refuse(&mut self, hidden: &'static [&str], verb: &'static str) {
        self.meddle(hidden, move |command| if command.starts_with(verb) { Verdict::Refuse } else { Verdict::Pass });
    }
}

impl Scene {
    /// Where `answer` has one for a line, the real SMTP server never sees that line. An empty one hangs up, as 421 does.
    /// It is also asked for the greeting, as `GREETING`, and for the text's end, as `.`.
    pub fn meddle_with_smtp(&mut self, answer: impl Fn(&str) -> Option<String> + Send + Sync + 'static) {
        let port = listen(move |mut client| {
            let mut server = TcpStream::connect(("127.0.0.1", ports("SMTP")[0]))?;
            server.set_nodelay(true)?;
            let mut replies = BufReader::new(server.try_clone()?);
            let lines = BufReader::new(client.try_clone()?).lines();
            let mut is_in_the_text = false;
            for line in std::iter::once(Ok("GREETING".to_owned())).chain(lines) {
                let line = line?;
                is_in_the_text &= line != ".";
                if let Some(own) = answer(&line) {
                    client.write_all(own.lines().map(|line| format!("{line}\r\n")).collect::<String>().as_bytes())?;
                    if own.is_empty() || own.starts_with("421") || line == "." {
                        break;
                    }
                    continue;
                }
                if line != "GREETING" {
                    server.write_all(format!("{line}\r\n").as_bytes())?;
                }
                if !is_in_the_text {
                    let reply = smtp_reply(&mut replies)?;
                    is_in_the_text = reply.starts_with("354");
                    client.write_all(reply.as_bytes())?;
                }
            }
            Ok(())
        });
        self.option("smtp", &format!("127.0.0.1:{port}"));
    }
}

fn smtp_reply(server: &mut impl BufRead) -> std::io::Result<String> {
    let mut reply = String::new();
    while server.read_line(&mut reply)? > 0 && reply.lines().last().is_some_and(|line| line.get(3..4) == Some("-")) {}
    Ok(reply)
}
