//! Builds the interface, which the window embeds, and then lets Tauri do its part.

use std::error::Error;
use std::path::Path;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    for source in ["ui/src", "ui/index.html", "ui/package-lock.json", "ui/vite.config.ts"] {
        println!("cargo:rerun-if-changed={source}");
    }
    if !Path::new("ui/node_modules").exists() {
        npm(&["ci", "--no-audit", "--no-fund"])?;
    }
    npm(&["run", "build"])?;
    Ok(tauri_build::try_build(tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*"))?)
}

fn npm(arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).current_dir("ui").status();
    let status = status.map_err(|error| format!("npm is needed to build the window: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("npm {} failed", arguments.join(" ")).into()) }
}
