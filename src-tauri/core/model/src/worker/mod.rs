//! The child's side: it gives up its rights, then serves the app over its standard streams.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod avx512;
mod chat;
mod constraint;
mod guessing;
mod loading;
mod quantise;
mod sequence;
mod server;
mod writer;

use std::ffi::OsString;
use std::io::{self, Write};
use std::net::UdpSocket;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use belay_confine::{Confined, Grants};
use belay_message::message;
use llama_cpp_2::llama_backend::LlamaBackend;

use crate::protocol::{Failure, INFER_ROLE, QUANTISE_ROLE, Reach, Reply};
pub use constraint::admitted_bytes;
use server::{Adapters, Server};

/// With no arguments, it does and prints nothing.
const HARMLESS_PROGRAM: &str = if cfg!(windows) { "rundll32" } else { "/usr/bin/true" };

/// Every program that uses a model calls this first, and exits with the code if there is one.
pub fn serve_if_worker() -> Option<ExitCode> {
    let outcome = match (belay_confine::role(INFER_ROLE).as_deref(), belay_confine::role(QUANTISE_ROLE).as_deref()) {
        (Some([model, opening, adapters @ ..]), _) => infer(Path::new(model), adapters, Path::new(opening)),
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

fn infer(model: &Path, adapters: &[OsString], opening: &Path) -> Result<(), Failure> {
    let threads = threads();
    let parts = loading::parts(model)?;
    let inputs: Vec<_> = parts.iter().map(PathBuf::as_path).chain(adapters.iter().map(Path::new)).collect();
    let confined = confine(&inputs, &[opening])?;
    let backend = backend()?;
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    opening.parent().and_then(|folder| avx512::prefer(&confined, &backend, folder));
    let mut model = loading::load(&confined, &backend, inputs[0])?;
    let adapters: Result<Vec<_>, _> = adapters.iter().map(|path| model.lora_adapter_init(path)).collect();
    let mut adapters = adapters.map_err(Failure::unusable(message!("model-adapter-does-not-fit")))?.into_iter();
    let adapters = Adapters { planner: adapters.next(), reader: adapters.next() };
    let mut server = Server::new(&backend, &model, adapters, opening, threads);
    say(&Reply::Ready);
    for request in serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter().map_while(Result::ok) {
        say(&server.answer(request)?);
    }
    Ok(())
}

fn quantise(source: &Path, target: &Path, kind: &OsString) -> Result<(), Failure> {
    let threads = threads();
    let confined = confine(&[source], &[target])?;
    quantise::run(&confined, &backend()?, source, target, &kind.to_string_lossy(), threads)?;
    say(&Reply::Ready);
    Ok(())
}

/// Leaves the process some files to read, and the folders of some files to write.
fn confine(inputs: &[&Path], outputs: &[&Path]) -> Result<Confined, Failure> {
    belay_confine::drop_rights(&Grants {
        read: inputs.iter().map(PathBuf::from).collect(),
        write: outputs.iter().filter_map(|output| output.parent()).map(Path::to_owned).collect(),
        graphics: cfg!(any(feature = "vulkan", feature = "cuda", all(target_os = "macos", target_arch = "aarch64"))),
        ..Grants::default()
    })
    .map_err(|error| Failure::NotConfined(error.message()))
}

fn backend() -> Result<LlamaBackend, Failure> {
    let mut backend = LlamaBackend::init().map_err(Failure::unusable(message!("model-backend-not-started")))?;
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
        program: Command::new(HARMLESS_PROGRAM).status().is_ok(),
    }
}

fn say(reply: &Reply) {
    // If the app is gone, the next read ends this process.
    let _ = serde_json::to_string(reply).map(|line| writeln!(io::stdout(), "{line}"));
}
