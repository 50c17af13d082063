//! Belay's own adapters, which teach one model to plan and to copy facts out of papers. They are part of the program.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use tempfile::{NamedTempFile, TempPath};

use crate::ModelError;
use crate::error::at;

const PLANNER: &[u8] = include_bytes!("../../../../../models/planner.gguf");
const READER: &[u8] = include_bytes!("../../../../../models/reader.gguf");

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adapter {
    /// Those that the planner's lessons cover. Any other is shown to the model by its examples.
    pub skills: Vec<String>,
}

impl Adapter {
    /// The planner's and the reader's, since llama.cpp reads only files.
    pub(crate) fn written_in(&self, folder: &Path) -> Result<[TempPath; 2], ModelError> {
        Ok([written(PLANNER, "BELAY_ADAPTER", folder)?, written(READER, "BELAY_READER_ADAPTER", folder)?])
    }
}

/// `variable` names other weights, to measure them while training.
fn written(weights: &[u8], variable: &str, folder: &Path) -> Result<TempPath, ModelError> {
    let path = NamedTempFile::new_in(folder).map_err(at(folder))?.into_temp_path();
    match std::env::var_os(variable) {
        Some(other) => fs::copy(&other, &path).map(drop).map_err(at(other.as_ref()))?,
        None => fs::write(&path, weights).map_err(at(&path))?,
    }
    Ok(path)
}
