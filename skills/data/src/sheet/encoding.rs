//! A CSV file's bytes as text, without holding the file.

use std::io::{self, BufRead, BufReader, Read};

use belay_disk::{Coding, Text};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

const BLOCK_BYTES: u64 = 64_000;
const SAMPLE_BYTES: usize = 250_000;

/// `None` for a file that is not text. The sample is the file's start, and the later parts that are not ASCII.
pub fn of(file: impl Read, most_bytes: u64) -> io::Result<Option<Coding>> {
    let mut reader = BufReader::new(file);
    let mut sample = Vec::new();
    let mut block = Vec::new();
    let mut read = 0;
    while read < most_bytes
        && sample.len() < SAMPLE_BYTES
        && reader.by_ref().take(BLOCK_BYTES).read_to_end(&mut block)? > 0
    {
        reader.by_ref().take(SAMPLE_BYTES as u64).read_until(b'\n', &mut block)?;
        if sample.is_empty() && Encoding::for_bom(&block).is_some() {
            return Ok(Text::decode(&block).map(|text| text.coding));
        }
        if !block.is_ascii() || sample.is_empty() {
            sample.extend(&block);
        }
        read += block.len() as u64;
        block.clear();
    }
    Ok(Text::decode(&sample).map(|text| text.coding))
}

pub fn decoded(file: impl Read, coding: Coding) -> impl Read {
    let encoding = Encoding::for_label(coding.name().as_bytes());
    DecodeReaderBytesBuilder::new().encoding(encoding).bom_override(true).strip_bom(true).build(file)
}
