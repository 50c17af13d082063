//! The audit log holds everything, and shows tampering.

use std::sync::{Arc, Mutex};

use belay_driver::folders::*;
use belay_executor::{Checkpoint, Head};
use serde_json::{Value, json};

#[derive(Default)]
struct Remembered(Mutex<Option<Head>>);

impl Checkpoint for Remembered {
    fn load(&self) -> Option<Head> {
        self.0.lock().unwrap().clone()
    }

    fn store(&self, head: &Head) {
        *self.0.lock().unwrap() = Some(head.clone());
    }
}

/// Entries 1 to 3 are a move, and entry 4 a refusal.
fn recorded() -> (Scene, Arc<Remembered>) {
    let mut scene = Scene::new(&[("A/a", "1")]);
    let checkpoint = Arc::new(Remembered::default());
    scene.executor = open(&scene.world.home, vec![checkpoint.clone()]);
    scene.done(&json!([all_in("A"), to("move", "B")]));
    scene.refuses(&json!([bare("db.drop")]));
    (scene, checkpoint)
}

#[test]
fn previews_approvals_effects_and_refusals_are_recorded() {
    let mut log = Vec::new();
    recorded().0.executor.records().export_audit(&mut log).unwrap();
    let entries: Vec<Value> = serde_json::Deserializer::from_slice(&log).into_iter().flatten().collect();
    let statuses: Vec<_> = entries.iter().map(|entry| &entry["content"]["status"]).collect();
    assert_eq!(statuses, ["awaiting_approval", "running", "done", "refused"]);
    assert_eq!(entries[1]["content"]["approved_by"], "terminal");
    assert_eq!(entries[2]["effects"][0]["effect"]["move"]["to"], "B/a");
    assert_eq!(entries[3]["content"]["refusal"], "no_such_skill");
}

#[test]
fn each_kind_of_tampering_names_the_first_bad_entry() {
    for (tampering, first_bad) in [
        ("", None),
        ("UPDATE audit SET content = replace(content, 'running', 'done') WHERE seq = 2", Some(2)),
        ("DELETE FROM audit WHERE seq = 2", Some(2)),
        ("UPDATE audit SET content = '', salt = '' WHERE seq = 2", Some(2)),
        (
            "UPDATE audit SET seq = 9 WHERE seq = 1; UPDATE audit SET seq = 1 WHERE seq = 2; UPDATE audit SET seq = 2 WHERE seq = 9",
            Some(1),
        ),
        ("DELETE FROM audit WHERE seq = 4; DELETE FROM tasks WHERE entry = 4", Some(4)),
        ("UPDATE effects SET body = replace(body, 'B/a', 'B/b')", Some(3)),
        ("UPDATE tasks SET entry = 1 WHERE entry = 3", Some(3)),
    ] {
        let (scene, checkpoint) = recorded();
        rusqlite::Connection::open(scene.world.home.join("journal.sqlite")).unwrap().execute_batch(tampering).unwrap();
        let verdict = scene.executor.records().verify_audit(&Vec::from_iter(checkpoint.load())).unwrap();
        assert_eq!(verdict.err().map(|fault| fault.entry), first_bad, "{tampering}");
    }
}

#[test]
fn new_tasks_do_not_cover_up_a_cut_log() {
    let (scene, checkpoint) = recorded();
    let journal = rusqlite::Connection::open(scene.world.home.join("journal.sqlite")).unwrap();
    journal.execute_batch("DELETE FROM audit WHERE seq = 4; DELETE FROM tasks WHERE entry = 4").unwrap();
    scene.done(&json!([all_in("B"), bare("trash")]));
    assert_eq!(scene.executor.records().verify_audit(&[checkpoint.load().unwrap()]).unwrap().unwrap_err().entry, 4);
}
