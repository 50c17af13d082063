//! The date in an MP4, MOV, 3GP or CR3 file. Each is a tree of boxes: a length, a name of four letters, and content.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::written_date;

const SECONDS_FROM_1904_TO_1970: u64 = 2_082_844_800;
const MOST_BOXES: usize = 1000;
const METADATA_BYTES_READ: u64 = 64 << 10;
/// The time on the camera's own clock. It outlasts an export, which gives the header a new date.
const APPLE_DATE_KEY: &[u8] = b"com.apple.quicktime.creationdate";

pub fn date(file: &mut (impl Read + Seek), zone: &TimeZone) -> Option<DateTime> {
    let movie = find(file, 0..u64::MAX, b"moov")?;
    apple_date(file, movie.clone()).or_else(|| Some(zone.to_datetime(header_date(file, movie)?)))
}

fn header_date(file: &mut (impl Read + Seek), movie: Range<u64>) -> Option<Timestamp> {
    find(file, movie, b"mvhd")?;
    let [version, ..] = read::<4>(file)?;
    let seconds = if version == 1 { u64::from_be_bytes(read(file)?) } else { u32::from_be_bytes(read(file)?).into() };
    // Some cameras count from 1970. Those that know no date write the start of either count.
    let since_1970 = seconds.checked_sub(SECONDS_FROM_1904_TO_1970).unwrap_or(seconds);
    Timestamp::from_second(i64::try_from(since_1970).ok().filter(|seconds| *seconds > 0)?).ok()
}

fn apple_date(file: &mut (impl Read + Seek), movie: Range<u64>) -> Option<DateTime> {
    let content = find(file, movie, b"meta")?;
    let mut metadata = Vec::new();
    file.take((content.end - content.start).min(METADATA_BYTES_READ)).read_to_end(&mut metadata).ok()?;
    metadata.windows(APPLE_DATE_KEY.len()).find(|key| *key == APPLE_DATE_KEY)?;
    // Each value follows "data" and eight bytes of type and language. Only the date looks like "2019-07-14T10:00:00".
    let values = metadata.windows(31).filter_map(|bytes| bytes.strip_prefix(b"data")?.get(8..));
    values.filter(|text| text[4] == b'-' && text[10] == b'T').find_map(written_date)
}

/// Where the content of the first box called `name` is. The file is left at its start.
fn find(file: &mut (impl Read + Seek), within: Range<u64>, name: &[u8; 4]) -> Option<Range<u64>> {
    let mut start = within.start;
    for _ in 0..MOST_BOXES {
        file.seek(SeekFrom::Start(Some(start).filter(|start| *start < within.end)?)).ok()?;
        let length = u32::from_be_bytes(read(file)?);
        let found: [u8; 4] = read(file)?;
        let end = match length {
            0 => within.end,
            1 => start.checked_add(u64::from_be_bytes(read(file)?))?,
            _ => start.checked_add(length.into())?,
        };
        let content = file.stream_position().ok().filter(|content| *content <= end)?;
        if found == *name {
            return Some(content..end);
        }
        start = end;
    }
    None
}

fn read<const BYTES: usize>(file: &mut impl Read) -> Option<[u8; BYTES]> {
    let mut bytes = [0; BYTES];
    file.read_exact(&mut bytes).ok().map(|()| bytes)
}
