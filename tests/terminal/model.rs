//! The real model: planning with it, its confinement, and life without it.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Person, model_file, model_turn, program, wait_for};

const REQUEST: &str = "what is in Inbox?";
const SMALL: &str = "smollm2-360m";

fn message(reply: &Value) -> &str {
    reply["message"].as_str().unwrap()
}

#[test]
fn a_file_of_ones_own_passes_a_self_test_and_plans_from_examples() {
    let _turn = model_turn();
    let person = Person::with(&["Inbox/a.pdf", "Inbox/b.png"]);
    fs::copy(model_file(SMALL), person.path("own.gguf")).unwrap();
    person.expect("done", &["model", "use", person.path("own.gguf").to_str().unwrap()]);
    let reply = person.json(&["ask", "how many gifs are in Inbox", "--dry-run"]);
    assert!(reply["status"] != "failed" && reply["timing"]["plan_ms"].as_u64() > Some(0), "{reply}");
}

#[test]
fn the_models_process_can_open_neither_a_users_file_nor_a_socket() {
    let _turn = model_turn();
    let person = Person::with(&["Inbox/a.pdf"]);
    person.expect("done", &["model", "check"]);

    // The same worker, spoken to directly. It does reach its own model, so a "no" means something.
    fs::create_dir(person.home.join("cache")).unwrap();
    let mut worker = person.belay(&["--confined", "infer"]);
    worker.arg(model_file(SMALL)).arg(person.home.join("cache/opening")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut worker = worker.spawn().unwrap();
    for path in [model_file(SMALL), person.path("Inbox/a.pdf"), person.home.join("journal.sqlite")] {
        writeln!(worker.stdin.as_mut().unwrap(), "{}", json!({"TryToReach": path})).unwrap();
    }
    let output = worker.wait_with_output().unwrap();
    let replies: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten().collect();
    let reached = |file| json!({"Reached": {"file": file, "socket": false, "program": false}});
    assert_eq!(replies, [json!("Ready"), reached(true), reached(false), reached(false)]);
}

#[test]
fn a_model_that_dies_gives_a_message_and_undo_still_works() {
    let _turn = model_turn();
    let person = Person::with(&["Inbox/a.pdf"]);
    person.run("done", &[("files.find", json!({})), ("files.trash", json!({}))]);
    let asking = person.belay(&["ask", REQUEST, "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let worker = wait_for("the confined worker", || {
        let worker = fs::read_to_string(format!("/proc/{0}/task/{0}/children", asking.id())).ok()?.trim().to_owned();
        fs::read_to_string(format!("/proc/{worker}/status")).ok()?.contains("Seccomp:\t2").then_some(worker)
    });
    let environment = fs::read_to_string(format!("/proc/{worker}/environ")).unwrap();
    assert_eq!(environment, "GLIBC_TUNABLES=glibc.malloc.hugetlb=1\0GOMP_SPINCOUNT=300\0");
    Command::new("bash").args(["-c", "kill -ILL $0", &worker]).status().unwrap();
    let reply: Value = serde_json::from_slice(&asking.wait_with_output().unwrap().stdout).unwrap();
    assert!(reply["status"] == "failed" && message(&reply).contains("SIGILL"), "{reply}");
    person.expect("done", &["undo", "--yes"]);
    assert_eq!(person.files(), ["Inbox/a.pdf"]);
}

#[test]
fn a_model_that_is_damaged_or_has_no_template_is_never_chosen() {
    let _turn = model_turn();
    let person = Person::new();
    let mut header = vec![0; 4 << 20];
    File::open(model_file(SMALL)).unwrap().read_exact(&mut header).unwrap();
    person.write("cut.gguf", &header);
    person.write("text.gguf", "hello");
    person.write("half-00001-of-00002.gguf", &header);
    fs::copy(model_file(SMALL), person.path("bare.gguf")).unwrap();
    let key = header.windows(13).position(|bytes| bytes == b"chat_template").unwrap();
    let mut bare = File::options().write(true).open(person.path("bare.gguf")).unwrap();
    bare.seek(SeekFrom::Start(key as u64)).and_then(|_| bare.write_all(b"x")).unwrap();

    for (name, cause) in [
        ("cut.gguf", "cut short"),
        ("text.gguf", "damaged"),
        ("bare.gguf", "no chat template"),
        ("half-00001-of-00002.gguf", "00002-of-00002.gguf is missing"),
    ] {
        let reply = person.expect("failed", &["model", "use", person.path(name).to_str().unwrap()]);
        assert!(message(&reply).contains(cause), "{reply}");
    }
    assert!(!person.home.join("settings.toml").exists());
}

#[test]
fn without_a_model_the_message_says_how_to_get_one() {
    let person = Person::with(&["Inbox/"]);
    let mut command = person.belay(&["ask", "list Inbox"]);
    command.env("BELAY_MODELS", person.path("none"));
    assert!(message(&Person::expect_of("failed", command)).contains("belay model pull"));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn an_old_processor_gets_a_message_and_keeps_everything_but_the_model() {
    let _turn = model_turn();
    let person = Person::with(&["Inbox/a.pdf"]);
    let emulated = |arguments: &[&str]| {
        let mut command = person.command("qemu-x86_64");
        command.args(["-cpu", "Nehalem", &program()]).args(arguments);
        command
    };
    person.run("done", &[("files.find", json!({})), ("files.trash", json!({}))]);
    assert!(message(&Person::expect_of("failed", emulated(&["ask", REQUEST]))).contains("lacks AVX2"));
    Person::expect_of("done", emulated(&["undo", "--yes"]));
}
