//! The real model: planning with it, its confinement, and life without it.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Person, model_turn, program, wait_for};

/// No word list has its verb, so it needs the model.
const RAMBLING: &str = "would you enumerate whatever lurketh in Inbox";

fn model_file() -> PathBuf {
    PathBuf::from(std::env::var_os("BELAY_MODELS").unwrap()).join("smollm2-1.7b.gguf")
}

fn message(reply: &Value) -> &str {
    reply["message"].as_str().unwrap()
}

#[test]
fn a_request_is_done_asked_about_or_declined() {
    let (_turn, person) = (model_turn(), Person::with(&["Inbox/a.pdf", "Inbox/b.png", "Shelf/"]));
    let before = person.picture();
    assert_eq!(message(&person.expect("done", &["ask", "how many images are in Inbox"])), "The count is 1.");
    person.expect("unsupported", &["ask", "print the pdfs in Inbox", "--yes"]);
    let question = person.expect("needs_answer", &["ask", "delete the old pdfs in Inbox", "--yes"]);
    assert!(message(&question).contains("“old”"), "{question}");
    let question = person.expect("needs_answer", &["ask", "copy minutes.odt to Shelf", "--yes"]);
    assert!(message(&question).contains("no file with “minutes.odt”"), "{question}");
    let renaming = person.expect("previewed", &["ask", "rename a.pdf to my diary", "--dry-run"]);
    assert_eq!(renaming["effects"][0]["summary"], "Inbox/a.pdf → Inbox/my diary.pdf");
    assert_eq!(person.picture(), before);

    let question = person.expect("needs_answer", &["ask", "organise Inbox", "--yes"]);
    person.expect("done", &["answer", question["id"].as_str().unwrap(), "by extension", "--yes"]);
    assert_eq!(person.files(), ["Inbox/pdf/a.pdf", "Inbox/png/b.png"]);
}

#[test]
fn a_rambling_request_is_said_plainly_and_a_lost_condition_is_asked_about() {
    let (_turn, person) = (model_turn(), Person::with(&["Inbox/scan_12.pdf", "Inbox/a.jpg", "Inbox/b.jpg", "Shelf/"]));
    let plain = person
        .expect("previewed", &["ask", "scan_12.pdf is actually the plumber's bill so call it Boiler", "--dry-run"]);
    assert_eq!(plain["effects"][0]["summary"], "Inbox/scan_12.pdf → Inbox/Boiler.pdf");
    assert!(plain["assumptions"][0].as_str().unwrap().starts_with("Read as"), "{plain}");
    for unsafe_to_guess in [
        "bin the overexposed photos in Inbox",
        "delete whatever we do not cherish",
        "move the pdfs to a new folder called bills",
    ] {
        let reply = person.json(&["ask", unsafe_to_guess, "--yes"]);
        assert_eq!(reply["total_effects"], 0, "{reply}");
    }
}

#[test]
fn a_follow_up_narrows_a_task_or_acts_on_what_it_found() {
    let (_turn, person) = (model_turn(), Person::with(&["Inbox/a.pdf", "Inbox/b.png", "Inbox/c.mp3", "Shelf/d.pdf"]));
    let follow = |status, task: &Value, reply| person.expect(status, &["answer", task["id"].as_str().unwrap(), reply]);
    let listed = person.expect("done", &["ask", "what is in Inbox?"]);
    let narrowed = follow("done", &listed, "not the music");
    let moving = follow("awaiting_approval", &narrowed, "now move those to Shelf");
    assert_eq!(moving["total_effects"], 2);
    let fewer = follow("awaiting_approval", &moving, "only the pdfs");
    person.expect("done", &["approve", fewer["id"].as_str().unwrap()]);
    assert_eq!(person.files(), ["Inbox/b.png", "Inbox/c.mp3", "Shelf/a.pdf", "Shelf/d.pdf"]);
    assert_eq!(person.json(&["show", moving["id"].as_str().unwrap()])["status"], "rejected");

    person.write("Shelf/plants.csv", "name,kind,price\nFern,indoor,4\nOak,tree,30\nIvy,indoor,9\n");
    let total = person.expect("done", &["ask", "total price of the plants"]);
    assert_eq!(follow("done", &total, "just the indoor ones")["tables"][0]["rows"], json!([["13"]]));
    assert!(message(&person.expect("done", &["ask", "hi, what can you do?"])).contains("I can reach Inbox, Shelf"));
}

#[test]
fn the_models_process_can_open_neither_a_users_file_nor_a_socket() {
    let (_turn, person) = (model_turn(), Person::with(&["Inbox/a.pdf"]));
    person.expect("done", &["model", "check"]);

    // The same worker, spoken to directly. It does reach its own model, so a "no" means something.
    fs::create_dir(person.home.join("cache")).unwrap();
    let mut worker = person.belay(&["--confined", "infer"]);
    worker
        .arg(model_file())
        .args(["cache/prompt", "cache/opening"].map(|it| person.home.join(it)))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut worker = worker.spawn().unwrap();
    for path in [model_file(), person.path("Inbox/a.pdf"), person.home.join("journal.sqlite")] {
        writeln!(worker.stdin.as_mut().unwrap(), "{}", json!({"TryToReach": path})).unwrap();
    }
    let output = worker.wait_with_output().unwrap();
    let replies: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten().collect();
    let reached = |file| json!({"Reached": {"file": file, "socket": false, "program": false}});
    assert_eq!(replies, [json!("Ready"), reached(true), reached(false), reached(false)]);
}

#[test]
fn a_model_that_dies_gives_a_message_and_undo_still_works() {
    let (_turn, person) = (model_turn(), Person::with(&["Inbox/a.pdf"]));
    person.run("done", &[("files.find", json!({})), ("files.trash", json!({}))]);
    let asking = person.belay(&["ask", RAMBLING, "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let worker = wait_for("the confined worker", || {
        let worker = fs::read_to_string(format!("/proc/{0}/task/{0}/children", asking.id())).ok()?.trim().to_owned();
        fs::read_to_string(format!("/proc/{worker}/status")).ok()?.contains("Seccomp:\t2").then_some(worker)
    });
    assert_eq!(fs::read(format!("/proc/{worker}/environ")).unwrap(), b"GOMP_SPINCOUNT=3000\0");
    Command::new("bash").args(["-c", "kill -ILL $0", &worker]).status().unwrap();
    let reply: Value = serde_json::from_slice(&asking.wait_with_output().unwrap().stdout).unwrap();
    assert!(reply["status"] == "failed" && message(&reply).contains("SIGILL"), "{reply}");
    person.expect("done", &["undo", "--yes"]);
    assert_eq!(person.files(), ["Inbox/a.pdf"]);
}

#[test]
fn a_model_that_is_damaged_or_has_no_template_is_never_chosen() {
    let (_turn, person) = (model_turn(), Person::new());
    let mut header = vec![0; 4 << 20];
    File::open(model_file()).unwrap().read_exact(&mut header).unwrap();
    person.write("cut.gguf", &header);
    person.write("text.gguf", "hello");
    fs::copy(model_file(), person.path("bare.gguf")).unwrap();
    let key = header.windows(13).position(|bytes| bytes == b"chat_template").unwrap();
    let mut bare = File::options().write(true).open(person.path("bare.gguf")).unwrap();
    bare.seek(SeekFrom::Start(key as u64)).and_then(|_| bare.write_all(b"x")).unwrap();

    for (name, cause) in [("cut.gguf", "cut short"), ("text.gguf", "damaged"), ("bare.gguf", "no chat template")] {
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
    let (_turn, person) = (model_turn(), Person::with(&["Inbox/a.pdf"]));
    let emulated = |arguments: &[&str]| {
        let mut command = person.command("qemu-x86_64");
        command.args(["-cpu", "Nehalem", &program()]).args(arguments);
        command
    };
    person.run("done", &[("files.find", json!({})), ("files.trash", json!({}))]);
    assert!(message(&Person::expect_of("failed", emulated(&["ask", RAMBLING]))).contains("lacks AVX2"));
    Person::expect_of("done", emulated(&["undo", "--yes"]));
}
