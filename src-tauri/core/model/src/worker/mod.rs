//! The child's side: it gives up its rights, then serves the app over its standard streams.

mod branches;
mod chat;
mod quantise;
mod session;

use std::ffi::OsString;
use std::io::{self, Write};
use std::net::UdpSocket;
use std::path::Path;
use std::process::{Command, ExitCode};

use belay_confine::{Confined, Grants};
use llama_cpp_2::llama_backend::LlamaBackend;

use crate::protocol::{Failure, INFER_ROLE, QUANTISE_ROLE, Reach, Reply, Request};
use session::Session;

/// Every program that uses a model calls this first, and exits with the code if there is one.
pub fn serve_if_worker() -> Option<ExitCode> {
    let outcome = match (belay_confine::role(INFER_ROLE).as_deref(), belay_confine::role(QUANTISE_ROLE).as_deref()) {
        (Some([model, cache]), _) => infer(Path::new(model), Path::new(cache)),
        (_, Some([source, target, kind])) => quantise(Path::new(source), Path::new(target), kind),
        _ => return None,
    };
    Some(outcome.map_or_else(
        |failure| {
            say(&Reply::Failed(failure));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    ))
}

fn infer(model: &Path, cache: &Path) -> Result<(), Failure> {
    let threads = threads();
    let confined = confine(model, cache)?;
    let backend = backend()?;
    let model = session::load(&confined, &backend, model)?;
    let mut session = Session::new(&backend, &model, threads)?;
    let mut fixed_prompt = None;
    say(&Reply::Ready);
    for request in serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter().map_while(Result::ok) {
        say(&match request {
            Request::Prime(prompt) => {
                session.prime(&prompt, cache, |done, total| say(&Reply::Progress { done, total }))?;
                fixed_prompt = Some(prompt);
                Reply::Ready
            }
            Request::Begin { request, replies } => {
                if let Some(prompt) = fixed_prompt.as_ref().filter(|_| !session.is_primed()) {
                    session.prime(prompt, cache, |_, _| ())?;
                }
                Reply::Tokens(session.begin(&request, &replies))
            }
            Request::Write { reading, most_tokens } => session.write(&reading, most_tokens, say)?,
            Request::Reply { prompt, cache, request, most_tokens } => {
                session.reply(&prompt, &cache, &request, most_tokens, say)?
            }
            Request::Choose { reading, choices } => session.choose(&reading, &choices, say)?,
            Request::Score(query) => Reply::LogProbabilities(session.score(&query)?),
            Request::TryToReach(path) => Reply::Reached(try_to_reach(&path)),
        });
    }
    Ok(())
}

fn quantise(source: &Path, target: &Path, kind: &OsString) -> Result<(), Failure> {
    let threads = threads();
    let confined = confine(source, target)?;
    quantise::run(&confined, &backend()?, source, target, &kind.to_string_lossy(), threads)?;
    say(&Reply::Ready);
    Ok(())
}

/// Leaves the process one file to read and the folder of one file to write.
fn confine(input: &Path, output: &Path) -> Result<Confined, Failure> {
    belay_confine::drop_rights(&Grants {
        read: vec![input.to_owned()],
        write: output.parent().map(Path::to_owned).into_iter().collect(),
        graphics: cfg!(any(feature = "vulkan", feature = "cuda")),
    })
    .map_err(|error| Failure::NotConfined(error.to_string()))
}

fn backend() -> Result<LlamaBackend, Failure> {
    let mut backend = LlamaBackend::init().map_err(Failure::during("llama.cpp did not start"))?;
    backend.void_logs();
    Ok(backend)
}

/// Physical cores: a second thread on one core only competes for its vector unit.
fn threads() -> i32 {
    let allowed = std::thread::available_parallelism().map_or(1, usize::from);
    let physical = sysinfo::System::physical_core_count().unwrap_or(allowed);
    // Small virtual machines present their two processors as one core.
    i32::try_from(allowed.min(physical.max(4))).unwrap_or(1)
}

fn try_to_reach(path: &Path) -> Reach {
    Reach {
        file: std::fs::File::open(path).is_ok(),
        socket: UdpSocket::bind(("127.0.0.1", 0)).is_ok(),
        program: Command::new("/bin/true").status().is_ok(),
    }
}

fn say(reply: &Reply) {
    // If the app is gone, the next read ends this process.
    let _ = serde_json::to_string(reply).map(|line| writeln!(io::stdout(), "{line}"));
}
