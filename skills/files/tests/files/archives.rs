use std::io::{Cursor, Write};

use serde_json::json;
use zip::write::SimpleFileOptions;

use crate::scene::*;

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
