use std::io::{Cursor, Write};

use belay_driver::folders::*;
use serde_json::json;
use zip::write::SimpleFileOptions;

fn archive(names: &[&str]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(b"x").unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn what_is_zipped_unzips_the_same() {
    let scene = Scene::new(&[("A/a.txt", "1"), ("A/sub/é.txt", "2")]);
    let steps =
        json!([all_in("A"), step("zip", json!({"name": "all"})), to("unzip", "B"), pick("A/all.zip"), bare("trash")]);
    scene.leaves(&steps, &["A/a.txt=1", "A/sub/é.txt=2", "B/a.txt=1", "B/sub/é.txt=2"]);
}

#[test]
fn loose_contents_get_a_folder_of_their_own() {
    for (names, expected) in [(&["a", "b"][..], "A/pack/a"), (&["top/a", "top\\b", "__MACOSX/top/._a"], "A/top/b")] {
        let scene = Scene::new(&[]);
        scene.write("A/pack.zip", archive(names));
        scene.done(&json!([pick("A/pack.zip"), bare("unzip")]));
        assert!(scene.path(expected).is_file() && scene.files().len() == 3, "{:?}", scene.files());
    }
}

#[test]
fn damaged_archives_and_names_that_leave_the_folder_are_refused() {
    for (bytes, cause) in [
        (archive(&["ok", "../out"]), "leads outside"),
        (archive(&["/etc/out"]), "leads outside"),
        (archive(&["ok"])[..40].to_vec(), "cannot be unpacked"),
    ] {
        let scene = Scene::new(&[]);
        scene.write("A/pack.zip", bytes);
        assert!(scene.refuses(&json!([pick("A/pack.zip"), bare("unzip")])).contains(cause));
    }
}

#[test]
fn names_without_the_utf8_flag_are_read_in_one_code_page() {
    // In GBK, the first of these happens to be valid UTF-8 too.
    let names = [("AAAA.txt", "学校.txt"), ("BBBBBBBB.doc", "会议纪要.doc")];
    let mut bytes = archive(&names.map(|(stand_in, _)| stand_in));
    for (stand_in, name) in names {
        while let Some(at) = bytes.windows(stand_in.len()).position(|found| found == stand_in.as_bytes()) {
            bytes[at..at + stand_in.len()].copy_from_slice(&encoding_rs::GBK.encode(name).0);
        }
    }
    let scene = Scene::new(&[]);
    scene.write("A/pack.zip", bytes);
    scene.done(&json!([pick("A/pack.zip"), to("unzip", "B")]));
    assert_eq!(scene.files()[1..], ["B/会议纪要.doc=x", "B/学校.txt=x"]);
}

#[test]
fn a_refusal_names_a_password_only_if_there_is_one() {
    // The offsets of the flags and of the method in the archive's directory.
    for (offset, value, cause) in [(8, 1, "it has a password"), (10, 14, "compressed in a way")] {
        let mut bytes = archive(&["a"]);
        let directory = bytes.windows(4).position(|found| found == b"PK\x01\x02").unwrap();
        bytes[directory + offset] = value;
        bytes[offset - 2] = value;
        let scene = Scene::new(&[]);
        scene.write("A/pack.zip", bytes);
        let message = scene.refuses(&json!([pick("A/pack.zip"), bare("unzip")]));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn one_damaged_archive_is_named_and_is_not_trashed_with_those_that_were_unpacked() {
    let scene = Scene::new(&[("A/bad.zip", "no zip")]);
    scene.write("A/good.zip", archive(&["a"]));
    let steps = json!([all_in("A"), to("unzip", "B"), {"skill": "files.trash", "args": {}, "from": 1}]);
    let report = scene.leaves(&steps, &["A/bad.zip=no zip", "B/a=x"]);
    assert!(says(&report, "A/bad.zip cannot be unpacked"));
}
