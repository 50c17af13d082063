//! The world goes wrong around a task. Belay names the cause and loses nothing.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::process::Stdio;

use serde_json::{Value, json};

use super::stakes::{LINKED_ROWS, Stake};
use crate::support::{Person, Volume, program};

fn waiting(stake: &Stake) -> String {
    stake.person.expect("awaiting_approval", &["run", &stake.plan])["id"].as_str().unwrap().to_owned()
}

#[track_caller]
fn names(reply: &Value, cause: &str) {
    assert!(reply["status"] != "done" && reply["message"].as_str().unwrap().contains(cause), "{reply}");
}

#[test]
fn a_folder_that_may_not_be_written_stops_the_task_with_nothing_changed() {
    let stake = Stake::files();
    let before = stake.look();
    let id = waiting(&stake);
    fs::set_permissions(stake.person.path("Out"), Permissions::from_mode(0o555)).unwrap();
    // In a namespace where it has no identity, even root is held to a folder's mode.
    let mut approving = stake.person.command("unshare");
    approving.args(["--user", &program(), "approve", &id, "--json"]);
    names(&serde_json::from_slice(&approving.output().unwrap().stdout).unwrap(), "Out is read-only");
    assert_eq!(stake.look(), before);
}

#[test]
fn a_folder_that_vanishes_is_named_and_undo_works_once_it_is_back() {
    let stake = Stake::files();
    let person = &stake.person;
    let before = stake.look();
    let id = waiting(&stake);
    let while_away = |command: &[&str]| {
        fs::rename(person.path("Out"), person.home.with_file_name("away")).unwrap();
        names(&person.json(command), "Out is missing");
        fs::rename(person.home.with_file_name("away"), person.path("Out")).unwrap();
    };
    while_away(&["approve", &id]);
    assert_eq!(stake.look(), before);
    person.expect("done", &["run", &stake.plan, "--yes"]);
    while_away(&["undo", "--yes"]);
    person.expect("done", &["undo", "--yes"]);
    assert_eq!(stake.look(), before);
}

#[test]
fn a_locked_database_is_named_and_left_as_it_was() {
    let stake = Stake::sqlite(&LINKED_ROWS);
    let before = stake.look();
    let id = waiting(&stake);
    let other = rusqlite::Connection::open(stake.person.path("Data/shop.sqlite")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    names(&stake.person.json(&["approve", &id]), "another program is busy");
    drop(other);
    assert_eq!(stake.look(), before);
    stake.person.expect("done", &["run", &stake.plan, "--yes"]);
}

#[test]
fn with_no_room_for_the_journal_nothing_changes() {
    let person = Person::new();
    let _home = Volume::of_megabytes(2, &person.home);
    ["In/a.txt", "Out/"].iter().for_each(|path| person.write(path, "a"));
    ["In", "Out"].iter().for_each(|folder| person.add(&person.path(folder)));
    let plan = person.plan(&[("files.find", json!({"in": "In"})), ("files.move", json!({"to": "Out"}))]);
    assert!(fs::write(person.home.join("ballast"), vec![0; 2 << 20]).is_err());
    names(&person.json(&["run", &plan, "--yes"]), "free space");
    assert_eq!(person.files(), ["In/a.txt"]);
    fs::remove_file(person.home.join("ballast")).unwrap();
    person.expect("done", &["run", &plan, "--yes"]);
    person.expect("done", &["audit", "verify"]);
}

#[test]
fn a_damaged_journal_is_named_and_never_replaced() {
    for offset in [0, 4096] {
        let stake = Stake::files();
        stake.person.expect("done", &["run", &stake.plan, "--yes"]);
        let after = stake.look();
        let path = stake.person.home.join("journal.sqlite");
        let noise = vec![0x5a; (path.metadata().unwrap().len() - offset) as usize];
        fs::File::options().write(true).open(&path).unwrap().write_all_at(&noise, offset).unwrap();
        let damaged = fs::read(&path).unwrap();
        for command in [&["undo", "--yes"][..], &["audit", "verify"], &["run", &stake.plan, "--yes"]] {
            names(&stake.person.json(command), "damaged");
        }
        assert_eq!((stake.look(), fs::read(&path).unwrap()), (after, damaged));
    }
}

#[test]
fn of_processes_that_do_the_same_at_once_exactly_one_does_it() {
    for stake in [Stake::files(), Stake::sqlite(&LINKED_ROWS)] {
        let successes = |command: &[&str]| {
            let start = |_| stake.person.belay(command).arg("--json").stdout(Stdio::piped()).spawn().unwrap();
            let replies = [1, 2, 3, 4].map(start).map(|process| process.wait_with_output().unwrap().stdout);
            replies.iter().filter(|reply| serde_json::from_slice::<Value>(reply).unwrap()["status"] == "done").count()
        };
        let before = stake.look();
        let id = waiting(&stake);
        assert_eq!(successes(&["approve", &id]), 1);
        assert_ne!(stake.look(), before);
        assert_eq!(successes(&["undo", &id, "--yes"]), 1);
        assert_eq!(stake.look(), before);
        stake.person.expect("done", &["audit", "verify"]);
    }
}
