//! A place is the same place under any name, and no other is taken for it.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Mailbox, Person, id_of};

const PARTS: &str = "CREATE TABLE parts (id INTEGER PRIMARY KEY, price); INSERT INTO parts VALUES (1, 5), (2, 6)";

fn trash(folder: &str) -> [(&'static str, Value); 2] {
    [("files.find", json!({"in": folder})), ("files.trash", json!({}))]
}

fn add_as(person: &Person, folder: &str, name: &str) {
    person.expect("done", &["add", "folder", person.path(folder).to_str().unwrap(), "--name", name]);
}

#[test]
fn history_rules_and_routines_follow_a_new_name() {
    let person = Person::with(&["Desk/a.txt", "Desk/Deeds/house.pdf"]);
    let texts = json!({"in": "Desk", "where": [{"field": "ext", "op": "=", "value": "txt"}]});
    let task = id_of(&person.run("done", &[("files.find", texts), ("files.move", json!({"to": "Desk/Filed"}))]));
    person.expect("done", &["routine", "save", &task, "Filing", "--watch", "Desk"]);
    let policy = |name: &str| format!("# Mine\n[protected]\npaths = [ \"{name}/Deeds\" ] # for good\n");
    fs::write(person.home.join("policy.toml"), policy("desk")).unwrap();

    person.expect("done", &["rename", "Desk", "Study"]);
    person.write("Other/Deeds/b.txt", "b");
    add_as(&person, "Other", "Desk");
    assert_eq!(fs::read_to_string(person.home.join("policy.toml")).unwrap(), policy("Study"));
    person.run("refused", &trash("Study/Deeds"));
    let undo = person.expect("done", &["undo", &task, "--yes"]);
    assert_eq!(undo["assumptions"], json!(["“Desk” is now called “Study”"]));
    assert_eq!(person.json(&["routine", "list"])[0]["trigger"]["path"], "Study");
    let run = person.expect("done", &["routine", "run", "Filing", "--yes"]);
    assert_eq!(run["message"], "Moved 1 file to Study/Filed and created 1 folder.");
    assert_eq!(person.files(), ["Desk/Deeds/house.pdf", "Desk/Filed/a.txt", "Other/Deeds/b.txt"]);
    person.run("done", &trash("Desk/Deeds"));
}

#[test]
fn a_routines_exception_survives_a_new_name() {
    let person = Person::with(&["Desk/Keep/a", "Desk/Junk/b"]);
    let others = json!([{"not": {"field": "path", "op": "starts_with", "value": "Desk/Keep"}}]);
    let find = json!({"in": "Desk", "subfolders": true, "where": others});
    let task = id_of(&person.run("done", &[("files.find", find), ("files.trash", json!({}))]));
    person.expect("done", &["routine", "save", &task, "Tidy"]);
    person.expect("done", &["rename", "Desk", "Study"]);
    person.write("Desk/Junk/c", "c");
    person.expect("done", &["routine", "run", "Tidy", "--yes"]);
    assert_eq!(person.files(), ["Desk/Keep/a"]);
}

#[test]
fn nothing_of_a_removed_place_passes_to_another_of_its_name() {
    let person = Person::new();
    person.add_database("trial/shop.db", PARTS);
    let cheap = json!({"in": "shop.parts", "where": [{"field": "id", "op": "=", "value": 1}]});
    let raise = [("db.find", cheap), ("db.update", json!({"set": {"price": {"by": 1}}}))];
    let done = id_of(&person.run("done", &raise));
    person.expect("done", &["routine", "save", &done, "Raise"]);
    let waiting = id_of(&person.expect("awaiting_approval", &["run", &person.plan(&raise)]));
    fs::write(person.home.join("policy.toml"), "[[grant]]\nagent = \"bot\"\nplaces = [\"shop\"]\n").unwrap();

    person.expect("done", &["remove", "shop"]);
    person.add_database("live/shop.db", &PARTS.replace("(1, 5)", "(1, 6)"));
    person.expect("refused", &["approve", &waiting]);
    person.expect("refused", &["routine", "run", "Raise", "--yes"]);
    let refusal = person.expect("refused", &["undo", &done, "--yes"]);
    assert!(refusal["message"].as_str().unwrap().contains("trial/shop.db) has been removed"), "{refusal}");
    assert!(fs::read_to_string(person.home.join("policy.toml")).unwrap().contains("[\"shop (removed)\"]"));

    person.expect("done", &["add", "database", person.path("trial/shop.db").to_str().unwrap(), "--name", "trial"]);
    person.expect("done", &["undo", &done, "--yes"]);
    assert!(fs::read_to_string(person.home.join("policy.toml")).unwrap().contains("[\"trial\"]"));
    assert_eq!(
        ["trial/shop.db", "live/shop.db"].map(|file| person.select(file, "SELECT price FROM parts")),
        ["5 6", "6 6"]
    );
}

#[test]
fn a_folder_that_was_moved_is_the_same_place() {
    let person = Person::with(&["Desk/a"]);
    person.run("done", &trash("Desk"));
    fs::rename(person.path("Desk"), person.path("Elsewhere")).unwrap();
    person.add(&person.path("Elsewhere"));
    person.expect("done", &["undo", "--yes"]);
    assert_eq!(person.files(), ["Elsewhere/a"]);
}

#[test]
fn a_new_name_keeps_the_read_only_switch() {
    let person = Person::new();
    person.write("Desk/a", "a");
    person.expect("done", &["add", "folder", person.path("Desk").to_str().unwrap(), "--read-only"]);
    person.expect("done", &["rename", "Desk", "Study"]);
    add_as(&person, "Desk", "Den");
    person.run("refused", &trash("Den"));
    person.expect("refused", &["rename", "Den", "a/b"]);
    add_as(&person, "Desk", "Den");
    person.run("done", &trash("Den"));
}

#[test]
fn a_rename_that_was_cut_short_is_finished_before_any_task() {
    let person = Person::with(&["Desk/a"]);
    fs::write(person.home.join("policy.toml"), "[[rule]]\nplace = \"Desk\"\nverdict = \"deny\"\n").unwrap();
    let mut killed = person.command("strace");
    killed.args(["-f", "-e", "inject=rename,renameat,renameat2:signal=KILL:when=2", &crate::support::program()]);
    assert!(!killed.args(["rename", "Desk", "Study"]).output().unwrap().status.success());
    assert!(fs::read_to_string(person.home.join("policy.toml")).unwrap().contains("Desk"));
    let refusal = person.run("refused", &trash("Study"));
    assert_eq!(refusal["verdict"]["rule"], "rule 1");
}

#[test]
fn a_password_is_changed_only_to_one_that_works() {
    let person = Person::with(&["Desk/"]);
    let mailbox = Mailbox::of(&person, &[]);
    assert!(mailbox.add_to(&person, Mailbox::PASSWORD).status.success());
    let set = |name: &str, password: &str| {
        let mut command = person.belay(&["password", name]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(password.as_bytes()).unwrap();
        child.wait().unwrap().success()
    };
    let search = [("mail.find", json!({}))];
    assert!(!set(&mailbox.address, "wrong") && !set("Desk", "any"));
    person.run("done", &search);
    fs::remove_file(person.home.join("vault.age")).unwrap();
    person.run("failed", &search);
    assert!(set(&mailbox.address, Mailbox::PASSWORD));
    person.run("done", &search);
    person.home_never_holds(&[Mailbox::PASSWORD]);
}

#[test]
fn every_order_of_the_demo_has_a_date() {
    let person = Person::new();
    person.json(&["demo"]);
    let dated = person.carry_out("done", "SELECT count(ordered_on) FROM orders");
    assert_eq!(dated["tables"][0]["rows"][0][0].to_string().trim_matches('"'), "60");
}
