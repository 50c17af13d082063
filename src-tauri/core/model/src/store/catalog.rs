use belay_message::Message;
use serde::Deserialize;

use super::adapter::Adapter;
use crate::ModelError;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CatalogEntry {
    pub id: String,
    pub name: String,
    pub about: String,
    pub licence: String,
    pub memory_gb: u64,
    /// The percentage of set-aside requests that it got right. See docs/figures.md.
    pub score: Option<u8>,
    pub(super) adapter: Option<Adapter>,
    #[serde(rename = "source")]
    pub(super) sources: Vec<Source>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub repository: String,
    pub revision: String,
    pub convert: Option<Conversion>,
    pub files: Vec<PinnedFile>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Conversion {
    pub pre_tokenizer: String,
    pub quantisation: String,
}

#[derive(Clone, Debug, Deserialize)]
pub struct PinnedFile {
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
}

impl CatalogEntry {
    /// From its first source.
    pub fn download_bytes(&self) -> u64 {
        self.sources.first().map_or(0, Source::bytes)
    }
}

impl Source {
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}

pub fn built_in() -> Result<Vec<CatalogEntry>, ModelError> {
    #[derive(Deserialize)]
    struct Catalog {
        model: Vec<CatalogEntry>,
    }
    let catalog: Result<Catalog, _> = toml::from_str(include_str!("../../../../../models/catalog.toml"));
    catalog.map(|catalog| catalog.model).map_err(|error| ModelError::Unusable(Message::of_cause(&error)))
}

/// Rounded up, because firmware and the kernel keep a part of what the machine was sold with.
pub fn machine_memory_gb() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    system.total_memory().div_ceil(1 << 30)
}
