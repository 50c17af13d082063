//! Approval, resume, redo, undo and the outbox all hold effects against their guards and dependencies.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use super::cuts::Cut;
use crate::support::{Mailbox, Person, Running, id_of, wait_for};

const CLUB: &str = "CREATE TABLE members (id INTEGER PRIMARY KEY, email TEXT, dues TEXT, reminded TEXT);
    CREATE TABLE lockers (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, size TEXT);
    INSERT INTO members VALUES (1, 'ida@example.com', 'late', NULL), (2, 'jo@example.com', 'late', NULL), (3, NULL, 'paid', NULL);
    INSERT INTO lockers VALUES (1, 1, 'small'), (2, 3, 'large')";

fn step(skill: &str, args: Value) -> Value {
    json!({"skill": skill, "args": args})
}

fn of_the_first(skill: &str, args: Value) -> Value {
    json!({"skill": skill, "from": 1, "args": args})
}

fn rows(table: &str, field: &str, value: &str) -> Value {
    step("db.find", json!({"in": format!("club.{table}"), "where": [{"field": field, "op": "=", "value": value}]}))
}

fn preview(person: &Person, steps: &[Value]) -> String {
    let path = person.home.with_file_name("steps.json");
    fs::write(&path, json!({"steps": steps}).to_string()).unwrap();
    id_of(&person.expect("awaiting_approval", &["run", path.to_str().unwrap()]))
}

fn done(person: &Person, steps: &[Value]) -> String {
    id_of(&person.expect("done", &["approve", &preview(person, steps)]))
}

fn killed_at_rename(person: &Person, nth: usize, steps: &[Value]) -> String {
    let id = preview(person, steps);
    Cut::At("renameat2".into(), nth, "signal=KILL").make(person, &["approve", &id]);
    assert_eq!(person.json(&["show", &id])["status"], "interrupted");
    id
}

fn copy_then_trash() -> [Value; 3] {
    let copy = step("files.copy", json!({"to": "Safe"}));
    [step("files.find", json!({"in": "Desk"})), copy, of_the_first("files.trash", json!({}))]
}

fn with_mail(person: &Person, hold_seconds: &str) -> Mailbox {
    let mailbox = Mailbox::of(person, &[]);
    assert!(mailbox.add_to(person, Mailbox::PASSWORD).status.success());
    person.expect("done", &["config", "set", "mail.hold_seconds", hold_seconds]);
    mailbox
}

fn held(person: &Person, id: &str) -> Running {
    let approving = Running(person.belay(&["approve", id]).stdout(Stdio::null()).spawn().unwrap());
    wait_for("the outbox", || (person.json(&["show", id])["status"] == "held").then_some(()));
    approving
}

#[test]
fn a_linked_condition_holds_at_approval_and_at_redo() {
    let person = Person::new();
    person.add_database("club.db", CLUB);
    let steps = [rows("lockers", "member.dues", "late"), step("db.update", json!({"set": {"size": "none"}}))];
    let waiting = preview(&person, &steps);
    let undone = done(&person, &steps);
    person.expect("done", &["undo", "--yes"]);
    person.sql("club.db", "UPDATE members SET dues = 'paid' WHERE id = 1");
    person.expect("conflict", &["approve", &waiting]);
    person.expect("conflict", &["redo", &undone, "--yes"]);
    assert_eq!(person.select("club.db", "SELECT size FROM lockers"), "small large");

    // Neither a cell that the plan does not name nor a new row that matches makes it stale.
    person.sql("club.db", "UPDATE members SET dues = 'late', reminded = 'yes'");
    person.expect("done", &["redo", &undone, "--yes"]);
    assert_eq!(person.select("club.db", "SELECT size FROM lockers"), "none large");
}

#[test]
fn resume_trashes_only_the_files_whose_copies_are_there() {
    // Killed before the second copy, whose name is then taken; and after all copies, one of which is then removed.
    for (nth, is_taken) in [(2, true), (4, false)] {
        let person = Person::with(&["Desk/a", "Desk/b", "Desk/c", "Safe/"]);
        let id = killed_at_rename(&person, nth, &copy_then_trash());
        if is_taken {
            person.write("Safe/b", "other")
        } else {
            fs::remove_file(person.path("Safe/b")).unwrap()
        }
        person.expect("conflict", &["resume", &id]);
        assert_eq!(person.files().iter().filter(|path| path.starts_with("Desk")).collect::<Vec<_>>(), ["Desk/b"]);
    }
}

#[test]
fn resume_trashes_nothing_without_its_zip() {
    let person = Person::with(&["Desk/a", "Desk/b"]);
    let zip = step("files.zip", json!({"name": "all"}));
    let steps = [step("files.find", json!({"in": "Desk"})), zip, of_the_first("files.trash", json!({}))];
    let id = killed_at_rename(&person, 1, &steps);
    person.write("Desk/all.zip", "other");
    person.expect("conflict", &["resume", &id]);
    assert_eq!(person.files(), ["Desk/a", "Desk/all.zip", "Desk/b"]);
}

#[test]
fn undo_keeps_the_copy_of_a_file_that_cannot_return() {
    let person = Person::with(&["Desk/a", "Desk/b", "Safe/"]);
    let id = done(&person, &copy_then_trash());
    person.write("Desk/a", "newer");
    person.expect("conflict", &["undo", "--yes"]);
    assert_eq!(person.files(), ["Desk/a", "Desk/b", "Safe/a"]);
    fs::remove_file(person.path("Desk/a")).unwrap();
    person.expect("done", &["undo", &id, "--yes"]);
    assert_eq!(person.files(), ["Desk/a", "Desk/b"]);
}

#[test]
fn redo_deletes_no_rows_without_their_export() {
    let person = Person::with(&["Desk/"]);
    person.add_database("club.db", CLUB);
    let export = step("report.export", json!({"in": "Desk", "name": "small.csv"}));
    done(&person, &[rows("lockers", "size", "small"), export, of_the_first("db.delete", json!({}))]);
    person.expect("done", &["undo", "--yes"]);
    person.write("Desk/small.csv", "other");
    person.expect("conflict", &["redo", "--yes"]);
    assert_eq!(person.select("club.db", "SELECT size FROM lockers"), "small large");
}

#[test]
fn a_reminder_that_stops_being_true_in_the_outbox_does_not_go() {
    for is_killed in [false, true] {
        let person = Person::new();
        person.add_database("club.db", CLUB);
        let mailbox = with_mail(&person, "4");
        // The task's own change to the rows does not count against it.
        let mark = of_the_first("db.update", json!({"set": {"reminded": "yes"}}));
        let id = preview(&person, &[rows("members", "dues", "late"), step("mail.merge", json!({"body": "Due"})), mark]);
        let mut approving = held(&person, &id);
        person.sql("club.db", "UPDATE members SET dues = 'paid' WHERE id = 1");
        if is_killed {
            drop(approving);
            person.json(&["resume", &id]);
        } else {
            approving.0.wait().unwrap();
        }
        assert_eq!(mailbox.delivered(), ["jo@example.com"]);
        assert_eq!(person.json(&["show", &id])["status"], "conflict");
    }
}

#[test]
fn a_bare_undo_stops_at_what_cannot_be_undone() {
    let person = Person::with(&["Desk/a"]);
    with_mail(&person, "0");
    let rename =
        |to: &str| done(&person, &[step("files.find", json!({"in": "Desk"})), step("files.rename", json!({"to": to}))]);
    let first = rename("b");
    let sent = done(&person, &[step("mail.send", json!({"to": ["ida@example.com"], "body": "Hello"}))]);
    let refusal = person.expect("refused", &["undo", "--yes"]);
    assert!(refusal["message"].as_str().unwrap().starts_with(&format!("Task {sent} cannot be undone")), "{refusal}");

    // Erasing an older task does not make it the latest, and an erased latest one is not passed by.
    rename("c");
    person.expect("done", &["erase", &first, "--yes"]);
    person.expect("done", &["undo", "--yes"]);
    person.expect("done", &["erase", &rename("d"), "--yes"]);
    person.expect("refused", &["undo", "--yes"]);
    assert_eq!(person.files(), ["Desk/d"]);
}

#[test]
fn a_dry_run_of_undo_changes_no_task() {
    let person = Person::with(&["Desk/a", "Safe/"]);
    let id = killed_at_rename(&person, 1, &copy_then_trash());
    person.expect("previewed", &["undo", "--dry-run"]);
    person.expect("done", &["resume", &id]);
    assert_eq!(person.files(), ["Safe/a"]);
}
