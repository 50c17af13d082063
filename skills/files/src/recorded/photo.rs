//! The EXIF date of a photo.

use std::io::{BufRead, Read, Seek, SeekFrom};

use exif::{Exif, In, Tag, Value};
use jiff::civil::DateTime;

use super::written_date;

/// A RAW file has its EXIF data near its start.
const RAW_BYTES_READ: u64 = 2 << 20;
/// Where a Fujifilm RAW file says at which byte its JPEG preview starts.
const FUJIFILM_PREVIEW_POINTER: u64 = 84;

/// `start` are the file's first bytes.
pub fn date(start: &[u8], file: &mut (impl BufRead + Seek)) -> Option<DateTime> {
    let mut reader = exif::Reader::new();
    // Editors leave small faults, such as a directory without its end, beside a date that is whole.
    reader.continue_on_error(true);
    file.rewind().ok()?;
    let read = match start {
        // Olympus and Panasonic write a TIFF with a signature of their own.
        [b'I', b'I', b'R', b'O' | b'S', ..] | [b'I', b'I', b'U', 0, ..] => {
            let mut tiff = some_bytes(file)?;
            tiff.get_mut(..4)?.copy_from_slice(b"II*\0");
            reader.read_raw(tiff)
        }
        _ if start.starts_with(b"FUJIFILM") => {
            let mut pointer = [0; 4];
            file.seek(SeekFrom::Start(FUJIFILM_PREVIEW_POINTER)).and_then(|_| file.read_exact(&mut pointer)).ok()?;
            file.seek(SeekFrom::Start(u32::from_be_bytes(pointer).into())).ok()?;
            reader.read_from_container(&mut std::io::Cursor::new(some_bytes(file)?))
        }
        _ => reader.read_from_container(file),
    };
    let exif = read.or_else(|error| error.distill_partial_result(drop)).ok()?;
    [Tag::DateTimeOriginal, Tag::DateTimeDigitized, Tag::DateTime].into_iter().find_map(|tag| date_in(&exif, tag))
}

fn some_bytes(file: &mut impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(RAW_BYTES_READ).read_to_end(&mut bytes).ok().map(|_| bytes)
}

/// By the tag's number, since some programs put it in another directory than its own.
fn date_in(exif: &Exif, tag: Tag) -> Option<DateTime> {
    let mut fields = exif.fields().filter(|field| field.tag.number() == tag.number() && field.ifd_num == In::PRIMARY);
    fields.find_map(|field| match &field.value {
        Value::Ascii(texts) => written_date(texts.first()?),
        Value::Undefined(bytes, _) | Value::Byte(bytes) => written_date(bytes),
        _ => None,
    })
}
