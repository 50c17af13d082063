//! Builds the module that `src/worker/avx512.rs` loads.

use std::env::{self, VarError};

fn main() -> Result<(), VarError> {
    println!("cargo::rerun-if-changed=avx512");
    if env::var("CARGO_CFG_TARGET_OS")? == "linux" && env::var("CARGO_CFG_TARGET_ARCH")? == "x86_64" {
        let llama_build = env::var("DEP_LLAMA_ROOT")? + "/build";
        cmake::Config::new("avx512").profile("Release").define("LLAMA_BUILD", llama_build).build();
    }
    Ok(())
}
