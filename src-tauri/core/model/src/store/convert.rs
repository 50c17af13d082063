//! Turns hash-checked Llama-architecture safetensors into a quantised GGUF file.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use half::{bf16, f16};
use safetensors::tensor::{Dtype, Metadata};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::catalog::Conversion;
use super::gguf::{self, Tensor, Value};
use crate::child::Worker;
use crate::error::at;
use crate::protocol::QUANTISE_ROLE;
use crate::{Activity, ModelError, Observer};

const NORMAL_TOKEN: i32 = 1;
const CONTROL_TOKEN: i32 = 3;

#[derive(Deserialize)]
struct Config {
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
}

#[derive(Deserialize)]
struct Tokenizer {
    added_tokens: Vec<AddedToken>,
    model: BytePairs,
}

#[derive(Deserialize)]
struct AddedToken {
    id: usize,
}

#[derive(Deserialize)]
struct BytePairs {
    vocab: HashMap<String, usize>,
    merges: Vec<String>,
}

#[derive(Deserialize)]
struct TokenizerConfig {
    chat_template: String,
}

pub fn to_gguf(work: &Path, conversion: &Conversion, observer: &dyn Observer) -> Result<PathBuf, ModelError> {
    let (full, small) = (work.join("f16.gguf"), work.join("quantised.gguf"));
    let full_bytes = write_unquantised(work, &full, &conversion.pre_tokenizer, observer)?;
    // Only for the progress bar: the digit in the name is about the bits a weight takes, less one.
    let bits = conversion.quantisation.chars().find_map(|digit| digit.to_digit(10)).unwrap_or(8) + 1;
    let total = full_bytes * u64::from(bits) / 16;
    let arguments = [full.as_os_str(), small.as_os_str(), conversion.quantisation.as_ref()];
    Worker::spawn(QUANTISE_ROLE, &arguments)?.receive(|| {
        let done = fs::metadata(&small).map_or(0, |metadata| metadata.len());
        observer.advance(Activity::Quantising { done: done.min(total), total })
    })?;
    Ok(small)
}

fn write_unquantised(work: &Path, to: &Path, pre_tokenizer: &str, observer: &dyn Observer) -> Result<u64, ModelError> {
    let config: Config = read_json(&work.join("config.json"))?;
    let weights_path = work.join("model.safetensors");
    let mut weights = File::open(&weights_path).map_err(at(&weights_path))?;
    let (index, data_start) = read_index(&mut weights).map_err(at(&weights_path))?;
    let mut tensors = Vec::new();
    for (name, info) in index.tensors() {
        let unsupported = || ModelError::Conversion(format!("its tensor {name} is not a bf16 part of a Llama model"));
        let name = gguf_name(&name).filter(|_| info.dtype == Dtype::BF16).ok_or_else(unsupported)?;
        tensors.push((Tensor { name, shape: info.shape.clone() }, info.data_offsets));
    }
    tensors.sort_by_key(|(_, offsets)| *offsets);

    let mut output = File::create(to).map_err(at(to))?;
    output.write_all(&header(work, &config, pre_tokenizer, &tensors)?).map_err(at(to))?;
    let total = index.data_len() as u64;
    for (tensor, (start, end)) in &tensors {
        observer.advance(Activity::Converting { done: *start as u64, total })?;
        let mut bytes = vec![0; end - start];
        weights.seek(SeekFrom::Start(data_start + *start as u64)).map_err(at(&weights_path))?;
        weights.read_exact(&mut bytes).map_err(at(&weights_path))?;
        if tensor.name.ends_with("attn_q.weight") || tensor.name.ends_with("attn_k.weight") {
            let head_rows = (config.hidden_size / config.num_attention_heads) as usize;
            bytes = interleave_halves(&bytes, config.hidden_size as usize * 2, head_rows);
        }
        output.write_all(&recode(&bytes, tensor)).map_err(at(to))?;
    }
    Ok(total)
}

fn header(
    work: &Path,
    config: &Config,
    pre_tokenizer: &str,
    tensors: &[(Tensor, (usize, usize))],
) -> Result<Vec<u8>, ModelError> {
    let tokenizer: Tokenizer = read_json(&work.join("tokenizer.json"))?;
    let TokenizerConfig { chat_template } = read_json(&work.join("tokenizer_config.json"))?;
    let mut vocabulary: Vec<_> = tokenizer.model.vocab.into_iter().collect();
    vocabulary.sort_by_key(|(_, id)| *id);
    let is_added = |id| tokenizer.added_tokens.iter().any(|token| token.id == id);
    let (tokens, kinds): (Vec<_>, Vec<_>) = vocabulary
        .into_iter()
        .map(|(text, id)| (text, if is_added(id) { CONTROL_TOKEN } else { NORMAL_TOKEN }))
        .unzip();
    let metadata = [
        ("general.architecture", Value::Text("llama")),
        ("llama.block_count", Value::U32(config.num_hidden_layers)),
        ("llama.context_length", Value::U32(config.max_position_embeddings)),
        ("llama.embedding_length", Value::U32(config.hidden_size)),
        ("llama.feed_forward_length", Value::U32(config.intermediate_size)),
        ("llama.attention.head_count", Value::U32(config.num_attention_heads)),
        ("llama.attention.head_count_kv", Value::U32(config.num_key_value_heads)),
        ("llama.attention.layer_norm_rms_epsilon", Value::F32(config.rms_norm_eps)),
        ("llama.rope.freq_base", Value::F32(config.rope_theta)),
        ("tokenizer.ggml.model", Value::Text("gpt2")),
        ("tokenizer.ggml.pre", Value::Text(pre_tokenizer)),
        ("tokenizer.ggml.tokens", Value::Texts(&tokens)),
        ("tokenizer.ggml.token_type", Value::Integers(&kinds)),
        ("tokenizer.ggml.merges", Value::Texts(&tokenizer.model.merges)),
        ("tokenizer.ggml.bos_token_id", Value::U32(config.bos_token_id)),
        ("tokenizer.ggml.eos_token_id", Value::U32(config.eos_token_id)),
        ("tokenizer.ggml.add_bos_token", Value::Bool(false)),
        ("tokenizer.chat_template", Value::Text(&chat_template)),
    ];
    Ok(gguf::header(&metadata, tensors.iter().map(|(tensor, _)| tensor)))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, ModelError> {
    serde_json::from_slice(&fs::read(path).map_err(at(path))?)
        .map_err(|error| ModelError::Conversion(format!("{}: {error}", path.display())))
}

fn read_index(weights: &mut File) -> io::Result<(Metadata, u64)> {
    let mut length = [0; 8];
    weights.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    Ok((serde_json::from_reader(io::BufReader::new(weights.take(length)))?, length + 8))
}

fn gguf_name(name: &str) -> Option<String> {
    let name = name.strip_suffix(".weight")?;
    let Some((layer, part)) = name.strip_prefix("model.layers.").and_then(|rest| rest.split_once('.')) else {
        return match name {
            "model.embed_tokens" => Some("token_embd.weight".into()),
            "model.norm" => Some("output_norm.weight".into()),
            "lm_head" => Some("output.weight".into()),
            _ => None,
        };
    };
    let part = match part {
        "input_layernorm" => "attn_norm",
        "post_attention_layernorm" => "ffn_norm",
        "self_attn.q_proj" => "attn_q",
        "self_attn.k_proj" => "attn_k",
        "self_attn.v_proj" => "attn_v",
        "self_attn.o_proj" => "attn_output",
        "mlp.gate_proj" => "ffn_gate",
        "mlp.up_proj" => "ffn_up",
        "mlp.down_proj" => "ffn_down",
        _ => return None,
    };
    Some(format!("blk.{layer}.{part}.weight"))
}

/// Transformers rotates each head's two halves against each other; llama.cpp rotates neighbouring rows.
fn interleave_halves(matrix: &[u8], row_bytes: usize, head_rows: usize) -> Vec<u8> {
    let mut interleaved = Vec::with_capacity(matrix.len());
    for head in matrix.chunks(row_bytes * head_rows) {
        let (first, second) = head.split_at(head.len() / 2);
        for (upper, lower) in first.chunks(row_bytes).zip(second.chunks(row_bytes)) {
            interleaved.extend_from_slice(upper);
            interleaved.extend_from_slice(lower);
        }
    }
    interleaved
}

fn recode(bytes: &[u8], tensor: &Tensor) -> Vec<u8> {
    let weights = bytes.as_chunks().0.iter().map(|&pair| bf16::from_le_bytes(pair).to_f32());
    let mut recoded: Vec<u8> = if tensor.is_half() {
        weights.flat_map(|weight| f16::from_f32(weight).to_le_bytes()).collect()
    } else {
        weights.flat_map(f32::to_le_bytes).collect()
    };
    recoded.resize(tensor.padded_bytes(), 0);
    recoded
}
