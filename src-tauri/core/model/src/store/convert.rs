//! Turns hash-checked safetensors, laid out as Llama's are, into a quantised GGUF file.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use belay_message::message;
use half::{bf16, f16};
use safetensors::tensor::{Dtype, Metadata};

use super::catalog::{Conversion, PinnedFile};
use super::description::Description;
use super::gguf::{self, Tensor};
use crate::child::Worker;
use crate::error::at;
use crate::protocol::QUANTISE_ROLE;
use crate::{Activity, ModelError, Observer};

/// A tensor, and where its bytes are.
struct Stored {
    tensor: Tensor,
    shard: PathBuf,
    start: u64,
    length: usize,
}

pub fn to_gguf(
    work: &Path,
    files: &[PinnedFile],
    conversion: &Conversion,
    observer: &dyn Observer,
) -> Result<PathBuf, ModelError> {
    let full = work.join("f16.gguf");
    let small = work.join("quantised.gguf");
    let shards = files.iter().filter(|file| file.name.ends_with(".safetensors"));
    let tensors = shards.map(|file| tensors_in(&work.join(&file.name))).collect::<Result<Vec<_>, _>>()?;
    let tensors: Vec<_> = tensors.into_iter().flatten().collect();
    let description = Description::read(work, &conversion.pre_tokenizer)?;
    let full_bytes = write_unquantised(&description, &tensors, &full, observer)?;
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

fn tensors_in(shard: &Path) -> Result<Vec<Stored>, ModelError> {
    let (index, data_start) = File::open(shard).and_then(|mut file| read_index(&mut file)).map_err(at(shard))?;
    let mut tensors = Vec::new();
    for (name, info) in index.tensors() {
        let unsupported = || ModelError::Conversion(message!("model-tensor-unsupported", name));
        let name = gguf_name(&name).filter(|_| info.dtype == Dtype::BF16).ok_or_else(unsupported)?;
        let tensor = Tensor { name, shape: info.shape.clone() };
        let (start, end) = info.data_offsets;
        tensors.push(Stored { tensor, shard: shard.to_owned(), start: data_start + start as u64, length: end - start });
    }
    tensors.sort_by_key(|stored| stored.start);
    Ok(tensors)
}

/// Returns how many bytes of weights it read.
fn write_unquantised(
    description: &Description,
    tensors: &[Stored],
    to: &Path,
    observer: &dyn Observer,
) -> Result<u64, ModelError> {
    let mut output = File::create(to).map_err(at(to))?;
    let header = gguf::header(&description.metadata(), tensors.iter().map(|stored| &stored.tensor));
    output.write_all(&header).map_err(at(to))?;
    let mut done = 0;
    let total = tensors.iter().map(|stored| stored.length as u64).sum();
    for Stored { tensor, shard, start, length } in tensors {
        observer.advance(Activity::Converting { done, total })?;
        let mut file = File::open(shard).map_err(at(shard))?;
        let mut bytes = vec![0; *length];
        file.seek(SeekFrom::Start(*start)).and_then(|_| file.read_exact(&mut bytes)).map_err(at(shard))?;
        if tensor.name.ends_with("attn_q.weight") || tensor.name.ends_with("attn_k.weight") {
            bytes = interleave_halves(&bytes, description.width() * 2, description.head_width());
        }
        output.write_all(&recode(&bytes, tensor)).map_err(at(to))?;
        done += *length as u64;
    }
    Ok(total)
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
