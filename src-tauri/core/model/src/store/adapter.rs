//! Belay's own adapter, which teaches one model to plan. It is part of the program.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use tempfile::{NamedTempFile, TempPath};

use crate::ModelError;
use crate::error::at;

const WEIGHTS: &[u8] = include_bytes!("../../../../../models/planner.gguf");

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adapter {
    /// Those that its lessons cover. Any other is shown to the model by its examples.
    pub skills: Vec<String>,
}

impl Adapter {
    /// llama.cpp reads only files. `BELAY_ADAPTER` names other weights, to measure them while training.
    pub(crate) fn written_in(&self, folder: &Path) -> Result<TempPath, ModelError> {
        let path = NamedTempFile::new_in(folder).map_err(at(folder))?.into_temp_path();
        match std::env::var_os("BELAY_ADAPTER") {
            Some(other) => fs::copy(&other, &path).map(drop).map_err(at(other.as_ref()))?,
            None => fs::write(&path, WEIGHTS).map_err(at(&path))?,
        }
        Ok(path)
    }
}
