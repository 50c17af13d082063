//! The date in an MKV or WebM file. Each is a tree of elements: an id, a length, and content.

use std::io::{Read, Seek};

use jiff::{SignedDuration, Timestamp};

pub const SIGNATURE: [u8; 4] = [0x1a, 0x45, 0xdf, 0xa3];
// Ids without the bit that gives their width.
const SEGMENT: u64 = 0x0853_8067;
const INFO: u64 = 0x0549_a966;
const DATE: u64 = 0x0461;
const MOST_ELEMENTS: usize = 100;
const SECONDS_FROM_1970_TO_2001: i64 = 978_307_200;

pub fn date(file: &mut (impl Read + Seek)) -> Option<Timestamp> {
    file.rewind().ok()?;
    for _ in 0..MOST_ELEMENTS {
        let id = number(file)?;
        let length = number(file)?;
        match id {
            SEGMENT | INFO => {}
            DATE if length == 8 => {
                let mut bytes = [0; 8];
                file.read_exact(&mut bytes).ok()?;
                let since_2001 = Some(i64::from_be_bytes(bytes)).filter(|nanoseconds| *nanoseconds != 0)?;
                let epoch = Timestamp::from_second(SECONDS_FROM_1970_TO_2001).ok()?;
                return epoch.checked_add(SignedDuration::from_nanos(since_2001)).ok();
            }
            _ => file.seek_relative(length.try_into().ok()?).ok()?,
        }
    }
    None
}

/// The zeros before the first set bit say how many more bytes it has.
fn number(file: &mut impl Read) -> Option<u64> {
    let mut bytes = [0; 8];
    file.read_exact(&mut bytes[..1]).ok()?;
    let more = bytes[0].leading_zeros() as usize;
    file.read_exact(bytes.get_mut(1..=more)?).ok()?;
    bytes[0] ^= 0x80 >> more;
    Some(bytes[..=more].iter().fold(0, |value, byte| value << 8 | u64::from(*byte)))
}
