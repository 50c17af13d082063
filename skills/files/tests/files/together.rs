//! Files that belong together, or to another program.

use std::fs::{self, File};

use belay_executor::{Command, Status};
use rusqlite::Connection;
use serde_json::json;

use crate::finding::{answer, names};
use belay_driver::folders::*;

const PICTURE: [(&str, &str); 4] = [("A/p.JPG", "j"), ("A/p.NEF", "r"), ("A/p.NEF.pp3", "e"), ("A/p.xmp", "x")];

fn find_duplicates_and_trash() -> serde_json::Value {
    json!([bare("find"), bare("duplicates"), bare("trash")])
}

/// It has three rows, all in its log, for as long as the connection is kept.
fn database_in_use(scene: &Scene) -> Connection {
    let connection = Connection::open(scene.path("A/shop.db")).unwrap();
    connection
        .execute_batch("PRAGMA journal_mode = wal; CREATE TABLE t (x); INSERT INTO t VALUES (1), (2), (3)")
        .unwrap();
    connection
}

fn count_rows(scene: &Scene, path: &str) -> u32 {
    Connection::open(scene.path(path)).unwrap().query_row("SELECT count(*) FROM t", [], |row| row.get(0)).unwrap()
}

#[test]
fn a_search_stays_out_of_bundles_and_names_them() {
    let scene = Scene::new(&[
        ("A/loose.png", "1"),
        ("A/Paint.app/Contents/icon.png", "1"),
        ("A/Songs.MusicLibrary/cover.png", "1"),
        ("A/Books/metadata.db", ""),
        ("A/Books/Someone/cover.png", "1"),
        ("A/site/node_modules/x/logo.png", "1"),
    ]);
    assert_eq!(names(&scene, find("ext", "=", "png")), "loose.png");
    assert!(says(&scene.done(&json!([all_in("A")])), "A/Paint.app belongs to a program"));
    assert_eq!(names(&scene, all_in("A/Paint.app")), "icon.png");
    let total = json!([all_in("A"), step("rows.sum", json!({"field": "size"}))]);
    assert!(says(&scene.done(&total), "The totals include what is in A/site/node_modules"));
    assert_eq!(answer(&scene, total), "5");
}

#[test]
fn a_picture_is_renamed_and_moved_as_one() {
    for (steps, expected) in [
        (json!([find("ext", "=", "jpg"), to("rename", "q")]), ["A/q.JPG=j", "A/q.NEF=r", "A/q.NEF.pp3=e", "A/q.xmp=x"]),
        (json!([all_in("A"), to("rename", "{n}")]), ["A/1.JPG=j", "A/1.NEF=r", "A/1.NEF.pp3=e", "A/1.xmp=x"]),
        (json!([pick("A/p.NEF"), to("move", "B")]), ["B/p.JPG=j", "B/p.NEF=r", "B/p.NEF.pp3=e", "B/p.xmp=x"]),
        (
            json!([all_in("A"), step("set_case", json!({"upper": false}))]),
            ["A/p.jpg=j", "A/p.nef=r", "A/p.nef.pp3=e", "A/p.xmp=x"],
        ),
        (
            json!([all_in("A"), step("organise", json!({"by": "kind"}))]),
            ["A/image/p.JPG=j", "A/image/p.NEF=r", "A/image/p.NEF.pp3=e", "A/image/p.xmp=x"],
        ),
    ] {
        Scene::new(&PICTURE).leaves(&steps, &expected);
    }
}

#[test]
fn a_name_that_is_taken_for_one_of_them_numbers_them_all() {
    let scene = Scene::new(&[("A/f.mkv", "1"), ("A/f.en.srt", "2"), ("A/._f.mkv", "3"), ("B/f.en.srt", "4")]);
    let expected = ["B/._f (2).mkv=3", "B/f (2).en.srt=2", "B/f (2).mkv=1", "B/f.en.srt=4"];
    let report = scene.leaves(&json!([find("kind", "=", "video"), to("move", "B")]), &expected);
    assert_eq!(report.effects[1].note.as_deref(), Some("Goes with “f.mkv”"));
}

#[test]
fn files_that_only_share_a_stem_are_not_tied() {
    let scene = Scene::new(&[("A/a.jpg", "1"), ("A/a.pdf", "2"), ("A/a.srt", "3"), ("A/a.jpg-journal", "4")]);
    scene.leaves(
        &json!([pick("A/a.jpg"), to("move", "B")]),
        &["A/a.jpg-journal=4", "A/a.pdf=2", "A/a.srt=3", "B/a.jpg=1"],
    );
}

#[test]
fn trashing_takes_sidecars_and_never_a_picture_that_was_not_chosen() {
    let report = Scene::new(&PICTURE).leaves(&json!([pick("A/p.NEF"), bare("trash")]), &["A/p.JPG=j", "A/p.xmp=x"]);
    assert!(says(&report, "A/p.JPG stays"));
    Scene::new(&PICTURE).leaves(&json!([find("kind", "=", "image"), bare("trash")]), &[]);
}

#[test]
fn unticking_one_of_them_unticks_them_all() {
    let scene = Scene::new(&PICTURE);
    scene.write("A/z.txt", "z");
    let preview = scene.preview(&json!([all_in("A"), to("move", "B")]));
    let items = preview.effects[1].item.clone().into_iter().collect();
    let rest = scene.send(Command::Untick { id: preview.task.id, items });
    assert_eq!(rest.effects.iter().map(|effect| &effect.summary).collect::<Vec<_>>(), ["A/z.txt → B/z.txt"]);
}

#[test]
fn undo_does_not_part_them_when_one_has_changed() {
    let scene = Scene::new(&PICTURE);
    let task = scene.done(&json!([all_in("A"), to("move", "B")]));
    scene.write("B/p.xmp", "edited");
    ended(scene.undo(&task), Status::Conflict);
    assert_eq!(scene.files(), ["B/p.JPG=j", "B/p.NEF=r", "B/p.NEF.pp3=e", "B/p.xmp=edited"]);
}

#[test]
fn a_duplicate_goes_only_if_all_that_belongs_with_it_is_kept_elsewhere() {
    let lone_twin = Scene::new(&[("A/a.jpg", "j"), ("B/b.jpg", "j"), ("B/b.xmp", "x")]);
    lone_twin.age("A/a.jpg", 50);
    lone_twin.leaves(&find_duplicates_and_trash(), &["B/b.jpg=j", "B/b.xmp=x"]);

    let twice = Scene::new(&[("A/a.jpg", "j"), ("A/a.cr2", "r"), ("B/b.jpg", "j"), ("B/b.cr2", "r")]);
    twice.age("A/a.jpg", 50);
    twice.age("B/b.cr2", 90);
    twice.leaves(&find_duplicates_and_trash(), &["A/a.cr2=r", "A/a.jpg=j"]);

    for other in [[("B/b.jpg", "j"), ("B/b.xmp", "other edits")], [("B/b.jpg", "other photo"), ("B/b.xmp", "x")]] {
        let scene = Scene::new(&[[("A/a.jpg", "j"), ("A/a.xmp", "x")], other].concat());
        assert_eq!(scene.done(&find_duplicates_and_trash()).task.applied, 0);
    }
}

#[test]
fn a_download_under_way_stays_and_an_abandoned_one_does_not() {
    let files = [("A/map.pdf", ""), ("A/map.x7Kq2LpA.pdf.part", "1"), ("A/os.iso", "2"), ("A/os.iso.aria2", "3")];
    let staying = ["A/map.pdf=", "A/map.x7Kq2LpA.pdf.part=1", "A/os.iso=2", "A/os.iso.aria2=3"];
    for change in [bare("trash"), to("move", "B"), to("rename", "{n}")] {
        let scene = Scene::new(&files);
        scene.write("A/old.crdownload", "4");
        scene.age("A/old.crdownload", 3);
        let report = scene.changes(&json!([all_in("A"), change]));
        assert_eq!(report.task.applied, 1);
        assert!(
            says(&report, "A/os.iso is left alone")
                && staying.iter().all(|file| scene.files().contains(&file.to_string()))
        );
    }
}

#[test]
fn a_database_in_use_keeps_its_rows_when_it_is_copied_zipped_or_moved() {
    for steps in [
        json!([all_in("A"), to("copy", "B")]),
        json!([pick("A/shop.db"), bare("zip"), to("unzip", "B")]),
        json!([find("ext", "=", "db"), to("move", "B")]),
    ] {
        let scene = Scene::new(&[]);
        let _writer = database_in_use(&scene);
        scene.done(&steps);
        assert_eq!(count_rows(&scene, "B/shop.db"), 3, "{steps}");
    }
}

#[test]
fn a_log_is_not_taken_from_its_database() {
    let scene = Scene::new(&[]);
    let _writer = database_in_use(&scene);
    let report = scene.done(&json!([find("name", "ends_with", "-wal"), bare("trash")]));
    assert!(says(&report, "part of a database") && scene.path("A/shop.db-wal").exists());
}

#[test]
fn a_duplicate_stays_on_redo_if_the_kept_file_has_other_content_by_then() {
    let scene = Scene::new(&[("A/a", "1"), ("A/a2", "1"), ("A/b", "22"), ("A/b2", "22")]);
    ["A/a", "A/b"].iter().for_each(|kept| scene.age(kept, 9));
    let task = scene.done(&find_duplicates_and_trash());
    scene.undo(&task);
    let date = scene.path("A/a").metadata().unwrap().modified().unwrap();
    fs::write(scene.path("A/a"), "9").unwrap();
    File::open(scene.path("A/a")).unwrap().set_modified(date).unwrap();
    ended(scene.reverse(&task, true), Status::Conflict);
    assert_eq!(scene.files(), ["A/a=9", "A/a2=1", "A/b=22"]);
}
