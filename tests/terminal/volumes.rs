//! Volumes that are full or have Windows' rules, and folders that are closed to the user.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Person, Volume, program};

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
    assert_eq!(moved["effects"][4]["note"], "Name not usable there: saved as “Q1_ plan_.txt”");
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
    assert!(failed["message"].as_str().unwrap().contains("the disk is full"), "{failed}");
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

#[test]
fn a_database_that_another_program_has_open_does_not_leave_its_volume() {
    let person = Person::with(&["In/note.txt", "Other/"]);
    let _other = Volume::of_megabytes(2, &person.path("Other"));
    let writer = rusqlite::Connection::open(person.path("In/shop.db")).unwrap();
    writer.execute_batch("PRAGMA journal_mode = wal; CREATE TABLE t (x)").unwrap();
    let moved = person.run("done", &[("files.find", json!({"in": "In"})), ("files.move", json!({"to": "Other"}))]);
    assert!(moved.to_string().contains("In/shop.db is left alone: it is in use"), "{moved}");
    assert_eq!(person.files(), ["In/shop.db", "In/shop.db-shm", "In/shop.db-wal", "Other/note.txt"]);
}

#[test]
fn a_folder_comes_back_from_a_stick_with_its_modes_and_dates() {
    let person = Person::with(&["In/box/a.txt", "Stick/"]);
    let _stick = Volume::exfat(&person.path("Stick"));
    fs::hard_link(person.path("In/box/a.txt"), person.path("In/box/b.txt")).unwrap();
    set_mode(&person, "In/box", 0o750);
    set_mode(&person, "In/box/a.txt", 0o640);
    let looks = || {
        let look = |found: fs::Metadata| (found.mode(), found.modified().unwrap(), found.nlink());
        ["In/box", "In/box/a.txt"].map(|path| look(person.path(path).metadata().unwrap()))
    };
    let before = looks();
    person.run("done", &[pick("In/box"), ("files.move", json!({"to": "Stick"}))]);
    person.expect("done", &["undo", "--yes"]);
    assert_eq!(looks(), before);
}

fn set_mode(person: &Person, path: &str, mode: u32) {
    fs::set_permissions(person.path(path), Permissions::from_mode(mode)).unwrap();
}

/// Permissions do not bind the administrator, who therefore hands everything to another user first.
fn run_without_privilege(person: &Person, status: &str, plan: &str) -> String {
    const NOBODY: u32 = 65534;
    let root = person.home.parent().unwrap();
    let arguments = ["run", plan, "--yes"];
    if fs::metadata("/proc/self").unwrap().uid() != 0 {
        return Person::expect_of(status, person.belay(&arguments)).to_string();
    }
    let within_reach = root.join("belay");
    assert!(Command::new("cp").arg(program()).arg(&within_reach).status().unwrap().success());
    assert!(Command::new("chown").args(["-R", &format!("{NOBODY}:{NOBODY}")]).arg(root).status().unwrap().success());
    let mut command = person.command(within_reach.to_str().unwrap());
    command.args(arguments).uid(NOBODY).gid(NOBODY).env("HOME", root);
    Person::expect_of(status, command).to_string()
}

#[test]
fn one_unreadable_item_is_named_and_the_rest_is_done() {
    let all = ("files.find", json!({"in": "In"}));
    let copy = ("files.copy", json!({"to": "Out"}));
    for (steps, made) in [
        (vec![all.clone(), copy.clone()], "Out/box/a.txt"),
        (vec![pick("In/box"), copy], "Out/box/a.txt"),
        (vec![pick("In/box"), ("files.zip", json!({})), ("files.unzip", json!({"to": "Out"}))], "Out/box/a.txt"),
        (vec![all.clone(), ("files.duplicates", json!({})), ("files.move", json!({"to": "Out"}))], "Out/twin.txt"),
        (
            vec![all, ("files.replace_text", json!({"old": "In", "new": "x"})), ("files.move", json!({"to": "Out"}))],
            "Out/a.txt",
        ),
    ] {
        let person = Person::with(&["In/box/a.txt", "In/box/s.txt", "In/box/shut/c.txt", "Out/"]);
        person.write("In/twin.txt", "In/box/a.txt");
        set_mode(&person, "In/box/s.txt", 0);
        set_mode(&person, "In/box/shut", 0);
        let reply = run_without_privilege(&person, "done", &person.plan(&steps));
        set_mode(&person, "In/box/shut", 0o755);
        assert!(person.path(made).exists(), "{reply}");
        for closed in ["In/box/s.txt", "In/box/shut"] {
            assert!(reply.contains(&format!("{closed} could not be read and is left out")), "{reply}");
        }
    }
}

#[test]
fn a_read_only_folder_shows_in_the_preview_and_fails_nothing() {
    let all = ("files.find", json!({"in": "In"}));
    for (steps, status, left) in [
        (vec![all.clone(), ("files.trash", json!({}))], "done", &["In/box/fixed/b"][..]),
        (vec![pick("In/box"), ("files.trash", json!({}))], "done", &["In/box/fixed/b"]),
        (vec![all, ("files.add_prefix", json!({"text": "x"}))], "done", &["In/box/fixed/b", "In/box/xa"]),
        (
            vec![pick("In/box/a"), ("files.move", json!({"to": "In/box/fixed"}))],
            "refused",
            &["In/box/a", "In/box/fixed/b"],
        ),
        (
            vec![pick("In/box/a"), ("files.copy", json!({"to": "In/box/fixed"}))],
            "refused",
            &["In/box/a", "In/box/fixed/b"],
        ),
    ] {
        let person = Person::with(&["In/box/a", "In/box/fixed/b"]);
        set_mode(&person, "In/box/fixed", 0o555);
        let reply = run_without_privilege(&person, status, &person.plan(&steps));
        set_mode(&person, "In/box/fixed", 0o755);
        assert!(reply.contains("folder In/box/fixed is read-only"), "{reply}");
        assert_eq!(person.files(), left);
    }
}
