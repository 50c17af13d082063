//! Volumes that are full, or that have Windows' rules.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Person, Volume};

fn pick(path: &str) -> (&'static str, Value) {
    ("files.pick", json!({"path": path}))
}

#[test]
fn a_folder_changes_case_on_a_volume_that_ignores_it() {
    let person = Person::with(&["Stick/"]);
    let _stick = Volume::exfat(&person.path("Stick"));
    person.write("Stick/photos/a.jpg", "1");
    person.run("done", &[pick("Stick/photos"), ("files.rename", json!({"to": "Photos"}))]);
    assert_eq!(person.files(), ["Stick/Photos/a.jpg"]);
    person.expect("done", &["undo", "--yes"]);
    assert_eq!(person.files(), ["Stick/photos/a.jpg"]);
}

#[test]
fn names_are_corrected_for_a_stick_and_undo_brings_everything_back() {
    let person = Person::with(&["In/Q1: plan?.txt", "In/CON.txt", "In/con.TXT", "In/a.txt", "In/A.txt", "Stick/"]);
    let _stick = Volume::exfat(&person.path("Stick"));
    let before = person.picture();
    let moved = person.run("done", &[("files.find", json!({"in": "In"})), ("files.move", json!({"to": "Stick"}))]);
    assert_eq!(
        person.files(),
        ["Stick/A.txt", "Stick/Q1_ plan_.txt", "Stick/_CON.txt", "Stick/_con (2).TXT", "Stick/a (2).txt"]
    );
    assert_eq!(moved["effects"][2]["note"], "Name not usable there: saved as “Q1_ plan_.txt”");
    person.expect("done", &["undo", "--yes"]);
    assert_eq!(person.picture(), before);
}

#[test]
fn a_disk_that_fills_during_an_edit_leaves_the_original_whole() {
    let person = Person::with(&["Small/"]);
    let _small = Volume::of_megabytes(3, &person.path("Small"));
    person.write("Small/a.txt", "old\n");
    person.write("Small/b.txt", "old\n".repeat(250_000));
    person.write("Small/ballast", vec![0; 1_600_000]);
    let before = person.picture();
    let failed = person.run(
        "failed",
        &[("files.find", json!({"in": "Small"})), ("files.replace_text", json!({"old": "old", "new": "new"}))],
    );
    assert!(failed["message"].as_str().unwrap().contains("No space left"), "{failed}");
    assert_eq!(person.picture(), before);
}

#[test]
fn a_task_whose_undo_data_would_not_fit_is_refused_first() {
    let person = Person::new();
    let _home = Volume::of_megabytes(2, &person.home);
    person.write("In/big.txt", "old\n".repeat(1_000_000));
    person.add(&person.path("In"));
    for change in [("files.trash", json!({})), ("files.replace_text", json!({"old": "old", "new": "new"}))] {
        let refused = person.run("refused", &[pick("In/big.txt"), change]);
        assert!(refused["message"].as_str().unwrap().contains("Free some space"), "{refused}");
    }
    assert_eq!(fs::read(person.path("In/big.txt")).unwrap(), "old\n".repeat(1_000_000).as_bytes());
}
