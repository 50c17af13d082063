//! What a GGUF file says of its model, taken from the JSON files beside the safetensors.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use belay_message::Message;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::gguf::Value;
use crate::ModelError;
use crate::error::at;

const NORMAL_TOKEN: i32 = 1;
const CONTROL_TOKEN: i32 = 3;
const USER_DEFINED_TOKEN: i32 = 4;

pub struct Description {
    config: Config,
    pre_tokenizer: String,
    tokens: Vec<String>,
    token_kinds: Vec<i32>,
    merges: Vec<String>,
    chat_template: String,
}

#[derive(Deserialize)]
struct Config {
    model_type: String,
    bos_token_id: u32,
    eos_token_id: u32,
    hidden_size: u32,
    intermediate_size: u32,
    max_position_embeddings: u32,
    num_attention_heads: u32,
    num_hidden_layers: u32,
    num_key_value_heads: u32,
    rms_norm_eps: f32,
    rope_theta: f32,
    // Granite's scales.
    attention_multiplier: Option<f32>,
    embedding_multiplier: Option<f32>,
    residual_multiplier: Option<f32>,
    logits_scaling: Option<f32>,
}

#[derive(Deserialize)]
struct Tokenizer {
    added_tokens: Vec<AddedToken>,
    model: BytePairs,
}

#[derive(Deserialize)]
struct AddedToken {
    id: usize,
    content: String,
    special: bool,
}

#[derive(Deserialize)]
struct BytePairs {
    vocab: HashMap<String, usize>,
    merges: Vec<Merge>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Merge {
    Joined(String),
    Pair([String; 2]),
}

#[derive(Deserialize)]
struct TokenizerConfig {
    chat_template: Option<String>,
}

impl Description {
    pub fn read(folder: &Path, pre_tokenizer: &str) -> Result<Self, ModelError> {
        let Tokenizer { added_tokens, model } = read_json(&folder.join("tokenizer.json"))?;
        let ordinary = model.vocab.into_iter().map(|(text, id)| (id, (text, NORMAL_TOKEN)));
        let added = added_tokens
            .into_iter()
            .map(|token| (token.id, (token.content, if token.special { CONTROL_TOKEN } else { USER_DEFINED_TOKEN })));
        let mut by_id: BTreeMap<_, _> = ordinary.collect();
        by_id.extend(added);
        let (tokens, token_kinds) = by_id.into_values().unzip();
        let joined = |merge| match merge {
            Merge::Joined(text) => text,
            Merge::Pair(pair) => pair.join(" "),
        };
        let TokenizerConfig { chat_template } = read_json(&folder.join("tokenizer_config.json"))?;
        let beside = folder.join("chat_template.jinja");
        Ok(Self {
            config: read_json(&folder.join("config.json"))?,
            pre_tokenizer: pre_tokenizer.to_owned(),
            tokens,
            token_kinds,
            merges: model.merges.into_iter().map(joined).collect(),
            chat_template: chat_template.map_or_else(|| fs::read_to_string(&beside), Ok).map_err(at(&beside))?,
        })
    }

    pub fn width(&self) -> usize {
        self.config.hidden_size as usize
    }

    pub fn head_width(&self) -> usize {
        self.width() / self.config.num_attention_heads as usize
    }

    pub fn metadata(&self) -> Vec<(String, Value<'_>)> {
        let config = &self.config;
        let shape = [
            ("block_count", Value::U32(config.num_hidden_layers)),
            ("context_length", Value::U32(config.max_position_embeddings)),
            ("embedding_length", Value::U32(config.hidden_size)),
            ("feed_forward_length", Value::U32(config.intermediate_size)),
            ("attention.head_count", Value::U32(config.num_attention_heads)),
            ("attention.head_count_kv", Value::U32(config.num_key_value_heads)),
            ("attention.layer_norm_rms_epsilon", Value::F32(config.rms_norm_eps)),
            ("rope.freq_base", Value::F32(config.rope_theta)),
        ];
        let scales = [
            ("attention.scale", config.attention_multiplier),
            ("embedding_scale", config.embedding_multiplier),
            ("residual_scale", config.residual_multiplier),
            ("logit_scale", config.logits_scaling),
        ];
        let scales = scales.into_iter().filter_map(|(key, scale)| Some((key, Value::F32(scale?))));
        let own = shape.into_iter().chain(scales).map(|(key, value)| (format!("{}.{key}", config.model_type), value));
        let general = [
            ("general.architecture", Value::Text(&config.model_type)),
            ("tokenizer.ggml.model", Value::Text("gpt2")),
            ("tokenizer.ggml.pre", Value::Text(&self.pre_tokenizer)),
            ("tokenizer.ggml.tokens", Value::Texts(&self.tokens)),
            ("tokenizer.ggml.token_type", Value::Integers(&self.token_kinds)),
            ("tokenizer.ggml.merges", Value::Texts(&self.merges)),
            ("tokenizer.ggml.bos_token_id", Value::U32(config.bos_token_id)),
            ("tokenizer.ggml.eos_token_id", Value::U32(config.eos_token_id)),
            ("tokenizer.ggml.add_bos_token", Value::Bool(false)),
            ("tokenizer.chat_template", Value::Text(&self.chat_template)),
        ];
        general.into_iter().map(|(key, value)| (key.to_owned(), value)).chain(own).collect()
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, ModelError> {
    serde_json::from_slice(&fs::read(path).map_err(at(path))?)
        .map_err(|error| ModelError::Conversion(Message::verbatim(format!("{}: {error}", path.display()))))
}
