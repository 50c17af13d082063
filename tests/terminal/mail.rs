//! Mail from the terminal, over verified TLS.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Mailbox, Person, Running, model_turn, wait_for};

fn with_mail(hold_seconds: &str) -> (Person, Mailbox) {
    let person = Person::with(&["Lists/"]);
    let mailbox = Mailbox::of(&person, &[("Ines Prado <ines@example.org>", "Keys")]);
    let added = mailbox.add_to(&person, Mailbox::PASSWORD);
    assert!(added.status.success(), "{added:?}");
    person.expect("done", &["config", "set", "mail.hold_seconds", hold_seconds]);
    (person, mailbox)
}

#[test]
fn no_password_reaches_the_home_the_logs_or_the_model() {
    let _turn = model_turn();
    let (person, mailbox) = with_mail("0");
    person.expect("done", &["add", "webhook", "https://hooks.example/hook-token", "--name", "ops"]);
    let sending = person.plan(&[("mail.send", json!({"to": ["Ines"], "body": "The keys are under the mat."}))]);
    let outputs = [
        person.belay(&["run", &sending, "--yes"]).env("BELAY_LOG", "trace").output().unwrap(),
        person
            .belay(&["ask", "whatever Ines scribbled lately, unearth it", "--dry-run"])
            .env("BELAY_LOG", "trace")
            .output()
            .unwrap(),
        mailbox.add_to(&person, "a-wrong-secret"),
        mailbox.add_to(&person, Mailbox::PASSWORD),
    ];
    let said: String = outputs
        .iter()
        .map(|output| String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned())
        .collect();
    assert_eq!(mailbox.delivered(), ["ines@example.org"], "{said}");
    assert!(said.lines().any(|line| line.contains("to the model") && line.contains("Ines")));

    // The second is the password as SMTP's login spells it.
    let secrets = [Mailbox::PASSWORD, "YXBwLXNlY3JldA", "a-wrong-secret", "hook-token"];
    assert_eq!(secrets.iter().find(|secret| said.contains(**secret)), None);
    person.home_never_holds(&secrets);
}

#[test]
fn undo_in_another_terminal_takes_mail_out_of_the_outbox() {
    let (person, mailbox) = with_mail("600");
    let plan = person.plan(&[("mail.send", json!({"to": ["Ines"], "body": "Never mind."}))]);
    let mut sending = Running(person.belay(&["run", &plan, "--yes"]).stdout(Stdio::null()).spawn().unwrap());
    let id = wait_for("the outbox", || person.json(&["outbox"])[0]["id"].as_str().map(str::to_owned));
    person.expect("done", &["undo", &id, "--yes"]);
    assert!(sending.0.wait().unwrap().success());
    assert_eq!((person.json(&["outbox"]), mailbox.delivered()), (json!([]), vec![]));
}

#[test]
fn after_a_kill_in_the_middle_of_a_merge_resume_sends_only_the_rest() {
    let (person, mailbox) = with_mail("0");
    let everyone = ["ann@example.org", "stall@example.org", "zoe@example.org"];
    person.write("Lists/guests.csv", format!("email\n{}\n", everyone.join("\n")));
    let plan =
        person.plan(&[("db.find", json!({"in": "Lists/guests.csv"})), ("mail.merge", json!({"body": "Welcome."}))]);
    let sending = Running(person.belay(&["run", &plan, "--yes"]).stdout(Stdio::null()).spawn().unwrap());
    wait_for("the second mail", || (mailbox.delivered().len() == 2).then_some(()));
    drop(sending);

    let task = person.json(&["history"])[0].take();
    assert_eq!(task["status"], "interrupted");
    let resumed = person.json(&["resume", task["id"].as_str().unwrap()]);
    assert_eq!(resumed["status"], "send_unknown");
    assert!(resumed["message"].as_str().unwrap().contains("stall@example.org may have been sent"), "{resumed}");
    assert_eq!(mailbox.delivered(), everyone);
    person.expect("done", &["audit", "verify"]);
}

#[test]
fn a_mail_is_shown_however_many_changes_come_before_it() {
    let (person, _) = with_mail("0");
    (0..1100).for_each(|number| person.write(&format!("Lists/{number}.txt"), ""));
    let plan = person.plan(&[
        ("files.find", json!({"in": "Lists"})),
        ("files.trash", json!({})),
        ("mail.send", json!({"to": ["Ines"], "body": "All tidy."})),
    ]);
    let shown = String::from_utf8(person.belay(&["run", &plan, "--dry-run"]).output().unwrap().stdout).unwrap();
    assert!(shown.contains("│ All tidy.") && shown.contains("and 1060 more"), "{shown}");
}

/// An MCP server whose tools fail in the ways that they are named for. It repeats its token whenever it can.
const FAILING_SERVICE: &str = r#"
import json, os, sys
token = os.environ["TOKEN"]
if token == "expired-key":
    sys.exit(f"The key {token} has expired")
for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "initialize":
        about = {"name": "desk", "version": "1"}
        answer = {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}}
    elif request["method"] == "tools/list":
        answer = {"result": {"tools": [{"name": name, "inputSchema": {}} for name in ("reject", "break", "die")]}}
    elif request["method"] == "tools/call":
        code = {"reject": -32602, "break": -32603}[request["params"]["name"]]
        answer = {"error": {"code": code, "message": f"No desk for {token}"}}
    else:
        answer = {"error": {"code": -32601, "message": "No such method"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"#;

#[test]
fn a_service_gives_its_reason_and_only_its_silence_is_in_doubt() {
    let person = Person::with(&["Lists/"]);
    let add = |token: &str| {
        person.write("Lists/variables", format!("TOKEN={token}"));
        let mut adding = person.belay(&["add", "service", "--name", "desk", "--env-stdin", "--", "python3"]);
        let variables = std::fs::File::open(person.path("Lists/variables")).unwrap();
        adding.arg(person.path("Lists/desk.py")).stdin(variables).output().unwrap()
    };
    person.write("Lists/desk.py", FAILING_SERVICE);
    let refusal = format!("{:?}", add("expired-key"));
    assert!(refusal.contains("The key … has expired"), "{refusal}");
    assert!(add("current-key").status.success());
    person.expect("done", &["config", "set", "mail.hold_seconds", "0"]);
    for (tool, status, words) in [
        ("reject", "failed", "did not take it: No desk for …"),
        ("break", "failed", "replied: No desk for …"),
        ("die", "send_unknown", "may have been sent"),
    ] {
        person.expect("done", &["service", "enable", "desk", tool]);
        let waiting = person.run("awaiting_approval", &[("service.call", json!({"service": "desk", "tool": tool}))]);
        let task = person.json(&["approve", waiting["id"].as_str().unwrap()]);
        assert_eq!(task["status"], status);
        assert!(task["message"].as_str().unwrap().contains(words), "{task}");
    }
    person.home_never_holds(&["current-key", "expired-key"]);
}
