//! The commands, statuses and JSON that scripts rely on.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Person, program};

fn move_all() -> [(&'static str, Value); 2] {
    [("files.find", json!({"in": "In"})), ("files.move", json!({"to": "Out/New"}))]
}

#[test]
fn a_task_waits_is_approved_undone_and_redone() {
    let person = Person::with(&["In/a.txt", "Out/"]);
    let before = person.picture();
    let plan = person.plan(&move_all());
    person.expect("previewed", &["run", &plan, "--dry-run"]);
    let rejected = person.expect("awaiting_approval", &["run", &plan]);
    person.expect("rejected", &["reject", rejected["id"].as_str().unwrap()]);
    person.expect("refused", &["approve", rejected["id"].as_str().unwrap()]);
    let waiting = person.expect("awaiting_approval", &["run", &plan]);
    assert_eq!(person.picture(), before);

    let done = person.expect("done", &["approve", waiting["id"].as_str().unwrap()]);
    assert_eq!(done["message"], "Moved 1 file to Out/New and created 1 folder.");
    assert_eq!(
        (&done["effects"][1]["kind"], &done["effects"][1]["summary"]),
        (&json!("file.move"), &json!("In/a.txt → Out/New/a.txt"))
    );
    assert_eq!((&done["plan"]["request"], &done["plan"]["steps"][1]["number"]), (&done["id"], &json!(2)));
    person.expect("done", &["undo", "--yes"]);
    assert_eq!(person.picture(), before);
    person.expect("done", &["redo", "--yes"]);
    person.write("Out/New/a.txt", "newer");
    let conflict = person.expect("conflict", &["undo", "--yes"]);
    assert_eq!((&conflict["applied"], &conflict["skipped"]), (&json!(0), &json!(2)));

    let history = person.json(&["history"]);
    let statuses: Vec<_> = history.as_array().unwrap().iter().map(|task| &task["status"]).collect();
    assert_eq!(statuses, ["conflict", "done", "done", "done", "rejected", "previewed"]);
    assert_eq!(person.home.metadata().unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn a_long_answer_gives_its_true_total_and_the_rest_on_request() {
    let person = Person::with(&["In/"]);
    (0..1200).for_each(|number| person.write(&format!("In/{number}"), ""));
    let answer = person.run("done", &move_all()[..1]);
    assert_eq!(
        (answer["tables"][0]["rows"].as_array().unwrap().len(), &answer["tables"][0]["total_rows"]),
        (1000, &json!(1200))
    );
    let all = person.json(&["show", answer["id"].as_str().unwrap(), "--all"]);
    assert_eq!(all["tables"][0]["rows"].as_array().unwrap().len(), 1200);
}

#[test]
fn the_published_schema_agrees_with_the_executor() {
    let person = Person::with(&["In/a.txt", "Out/"]);
    let mut schemas = boon::Schemas::new();
    let mut compiler = boon::Compiler::new();
    compiler.add_resource("urn:plan", person.json(&["skills", "--schema"])).unwrap();
    let schema = compiler.compile("urn:plan", &mut schemas).unwrap();
    let either = json!({"any": [{"field": "ext", "op": "in", "value": ["a"]}, {"not": {"field": "name", "op": "=", "other": "stem"}}]});
    for (args, is_valid) in [
        (json!({"in": ["In", "Out"], "where": [either]}), true),
        (json!({}), true),
        (json!({"in": 3}), false),
        (json!({"depth": 1}), false),
        (json!({"where": [{"field": "ext", "op": "like", "value": "a"}]}), false),
        (json!({"where": [{"field": "ext", "op": "="}]}), false),
    ] {
        let reply = person.run(if is_valid { "done" } else { "refused" }, &[("files.find", args)]);
        assert_eq!(schemas.validate(&reply["plan"], schema).is_ok(), is_valid, "{}", reply["plan"]);
    }
}

#[test]
fn a_file_that_is_no_plan_is_refused_and_recorded() {
    let person = Person::new();
    for content in ["{", &"[".repeat(100_000), &" ".repeat(5 << 20)] {
        person.write("plan", content);
        person.expect("refused", &["run", person.path("plan").to_str().unwrap()]);
    }
    assert_eq!(person.json(&["history"]).as_array().unwrap().len(), 3);
}

#[test]
fn places_cannot_overlap_clash_or_be_belays_own() {
    let person = Person::with(&["In/sub/", "Out/"]);
    person.write("Other/In/", "");
    for path in [person.path("In/sub"), person.path(""), person.path("Other/In"), person.home.clone()] {
        person.expect("refused", &["add", "folder", path.to_str().unwrap()]);
    }
    person.expect("done", &["remove", "out"]);
    assert_eq!(person.json(&["list"]).as_array().unwrap().len(), 1);
}

#[test]
fn a_name_cannot_control_the_terminal() {
    let person = Person::with(&["In/\u{1b}[2Jx", "Out/"]);
    let output =
        person.belay(&["run", &person.plan(&move_all()), "--dry-run"]).env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("In/\u{fffd}[2Jx"));
}

#[test]
fn the_keyring_shows_a_log_that_was_cut_along_with_its_checkpoint_file() {
    let person = Person::with(&["In/a.txt", "Out/"]);
    let script = r#"
        printf secret | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 &
        keyring=$!
        until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames | grep -q secrets; do sleep 0.1; done
        "$1" history && cp -a "$BELAY_HOME" "$BELAY_HOME.before"
        "$1" run "$2" --yes && "$1" audit verify
        rm -r "$BELAY_HOME"/* && cp -a "$BELAY_HOME.before"/* "$BELAY_HOME"
        "$1" audit verify 2>&1; echo "exit $?"
        kill $keyring"#;
    let mut session = person.command("dbus-run-session");
    session.env_remove("BELAY_PASSPHRASE").env("HOME", person.path("")).env("XDG_DATA_HOME", person.path("data"));
    session.args(["--", "bash", "-c", script, "-", &program(), &person.plan(&move_all())]);
    let said = String::from_utf8(session.output().unwrap().stdout).unwrap();
    assert!(said.contains("intact: 3 records.\n") && said.ends_with("the log was cut short.\nexit 1\n"), "{said}");
}
