//! The date that a photo or a video records in itself.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;

use crate::finding::{answer, photo};
use belay_driver::folders::*;

/// 2016-02-29 at 23:30 UTC, in seconds since 1970.
const MOMENT: u64 = 1_456_788_600;
const SINCE_1904: u64 = MOMENT + 2_082_844_800;

/// As seen from a place two hours ahead of UTC.
fn taken(name: &str, content: &[u8]) -> String {
    let mut scene = Scene::new(&[]);
    scene.world.now = Timestamp::now().to_zoned_datetime(TimeZone::fixed(jiff::tz::offset(2)));
    scene.write(&format!("A/{name}"), content);
    answer(&scene, json!([all_in("A"), step("rows.columns", json!({"fields": ["taken"]}))]))
}

fn atom(name: &str, content: &[u8]) -> Vec<u8> {
    [&(content.len() as u32 + 8).to_be_bytes(), name.as_bytes(), content].concat()
}

fn movie(inside: &[Vec<u8>]) -> Vec<u8> {
    let long_data = [&1_u32.to_be_bytes()[..], b"mdat", &20_u64.to_be_bytes(), b"film"].concat();
    [atom("ftyp", b"qt  \0\0\0\0"), long_data, atom("moov", &inside.concat())].concat()
}

fn header(seconds: u64) -> Vec<u8> {
    atom("mvhd", &[[0; 4], (seconds as u32).to_be_bytes()].concat())
}

#[test]
fn a_video_gives_its_own_date_in_local_time() {
    let wide_header = atom("mvhd", &[&[1, 0, 0, 0][..], &SINCE_1904.to_be_bytes()].concat());
    let since_2001 = (MOMENT - 978_307_200) * 1_000_000_000;
    let elements = b"\x1a\x45\xdf\xa3\x81\0\x18\x53\x80\x67\xff\xec\x40\x02\0\0\x15\x49\xa9\x66\x8b\x44\x61\x88";
    for (name, content) in [
        ("a.mp4", movie(&[header(SINCE_1904)])),
        ("a.3gp", movie(&[header(MOMENT)])),
        ("a.mov", movie(&[atom("free", b""), wide_header])),
        ("a.mkv", [&elements[..], &since_2001.to_be_bytes()].concat()),
    ] {
        assert_eq!(taken(name, &content), "2016-03-01T01:30:00", "{name}");
    }
}

#[test]
fn the_cameras_own_clock_counts_before_the_date_of_an_export() {
    let value = atom("data", b"\0\0\0\x01\0\0\0\x002012-12-31T23:50:00-0800");
    let metadata = atom("meta", &[atom("keys", b"com.apple.quicktime.creationdate"), atom("ilst", &value)].concat());
    assert_eq!(taken("a.mov", &movie(&[header(SINCE_1904), metadata])), "2012-12-31T23:50:00");
}

#[test]
fn a_video_that_is_undated_or_cut_short_counts_as_taken_when_it_was_modified() {
    let whole = movie(&[header(SINCE_1904)]);
    for content in [&movie(&[header(0)])[..], &whole[..whole.len() - 2], &[0; 40], &[0xff; 40]] {
        assert!(taken("a.mp4", content).as_str() > "2025");
    }
}

#[test]
fn a_slightly_irregular_photo_gives_its_own_date() {
    let regular = photo("2014:05:06 07:08:09");
    let mut with_a_lost_directory = regular.clone();
    with_a_lost_directory[34] = 0xf0;
    let olympus = [b"IIRO", &regular[16..regular.len() - 2]].concat();
    for (name, content) in [
        ("a.jpg", photo("2014-05-06T07:08:09")),
        ("a.jpg", photo("2014/ 5/ 6  7: 8: 9")),
        ("a.jpg", with_a_lost_directory),
        ("a.orf", olympus),
        ("a.raf", [&b"FUJIFILM"[..], &[0; 76], &88_u32.to_be_bytes(), &regular].concat()),
    ] {
        assert_eq!(taken(name, &content), "2014-05-06T07:08:09", "{content:?}");
    }
}
