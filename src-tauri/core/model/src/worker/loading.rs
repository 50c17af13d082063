//! Opening a GGUF file, and saying why one cannot be used.

use std::path::{Path, PathBuf};

use belay_confine::Confined;
use belay_message::{Message, message};
use llama_cpp_2::gguf::GgufContext;
use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use regex::Regex;

use crate::protocol::Failure;

/// The model's file, or all of them in order if it is split as `name-00001-of-00003.gguf`.
pub fn parts(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let split =
        Regex::new(r"^(.*)-[0-9]{5}-of-([0-9]{5})\.gguf$").map_err(Failure::unusable(message!("model-bad-pattern")))?;
    let Some((_, [stem, count])) = split.captures(&name).map(|found| found.extract()) else {
        return Ok(vec![path.to_owned()]);
    };
    let part = |number: u32| match path.with_file_name(format!("{stem}-{number:05}-of-{count}.gguf")) {
        part if part.is_file() => Ok(part),
        part => Err(Failure::Unusable(message!("model-part-missing", path = part))),
    };
    (1..=count.parse().unwrap_or(1).max(1)).map(part).collect()
}

pub fn load(_: &Confined, backend: &LlamaBackend, path: &Path) -> Result<LlamaModel, Failure> {
    // llama.cpp repacks most weights for the CPU, so a mapped file would hold them a second time.
    let model = LlamaModel::load_from_file(backend, path, &LlamaModelParams::default().with_use_mmap(false))
        .map_err(|_| Failure::Unusable(why_not(path)))?;
    if model.is_recurrent() || model.is_hybrid() {
        return Err(Failure::Unusable(message!("model-recurrent")));
    }
    Ok(model)
}

fn why_not(path: &Path) -> Message {
    let architecture = GgufContext::from_file(path).and_then(|header| {
        let index = header.find_key("general.architecture");
        let is_text = index >= 0 && header.kv_type(index) == llama_cpp_sys_2::GGUF_TYPE_STRING;
        is_text.then(|| header.val_str(index).map(str::to_owned))?
    });
    match architecture {
        Some(architecture) => message!("model-cut-short-or-unsupported", path, architecture),
        None => message!("model-not-gguf", path),
    }
}
