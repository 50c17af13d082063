//! A CSV file's bytes as text, without holding the file.

use std::io::{self, BufRead, BufReader, Read};

use belay_disk::{Coding, Text};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

const BLOCK_BYTES: u64 = 64_000;
const SAMPLE_BYTES: usize = 250_000;
const NO_BREAK_SPACE: u8 = 0xa0;
/// €, £, ¥ and the no-break space in Windows-1252. Elsewhere they are letters, such as Ł.
const MONEY_SIGNS: [u8; 4] = [0x80, 0xa3, 0xa5, NO_BREAK_SPACE];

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
        if !block.is_ascii() {
            sample.extend(without_money_signs(&block));
        } else if sample.is_empty() {
            sample.clone_from(&block);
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

/// A sign that is part of no word says nothing about the language, yet "£5" would be taken for the Polish "Ł5".
fn without_money_signs(bytes: &[u8]) -> impl Iterator<Item = u8> {
    let could_be_a_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let words = bytes.chunk_by(move |one, next| could_be_a_letter(one) == could_be_a_letter(next));
    words
        .flat_map(|word| if word.iter().all(|byte| MONEY_SIGNS.contains(byte)) { &[NO_BREAK_SPACE] } else { word })
        .copied()
}
