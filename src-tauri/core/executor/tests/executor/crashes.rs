//! The executor dies at each effect and at each wave's end, in a task and in its undo.

use std::cell::Cell;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use belay_driver::folders::*;
use belay_executor::{Command, Consent, Status};
use belay_message::Audience;
use serde_json::{Value, json};

const FILES: [(&str, &str); 5] =
    [("A/1.txt", "a"), ("A/2.txt", "b"), ("A/x.log", "c"), ("A/code/.git/HEAD", "d"), ("A/code/3.txt", "e")];
const FINISHED: [&str; 5] = ["A/code/.git/HEAD=d", "A/code/3.txt=e", "B/new/1.txt=b", "B/new/2.txt=z", "B/note.txt=f"];

fn steps() -> Value {
    json!([
        find("ext", "=", "txt"),
        step("rows.sort", json!({"field": "name", "descending": true})),
        to("rename", "{n}"),
        to("move", "B/new"),
        swap("replace_text", "a", "z"),
        pick("A/x.log"),
        bare("trash"),
        step("write", json!({"in": "B", "name": "note", "text": "f"})),
    ])
}

/// Returns the id of the task that died at the `moment`th report, or `None` if it finished first.
fn die_at(scene: &Scene, command: Command, moment: usize) -> Option<String> {
    let seen = Cell::new(0);
    let killer = During::applying(|_| seen.replace(seen.get() + 1) == moment && resume_unwind(Box::new(())));
    catch_unwind(AssertUnwindSafe(|| scene.send_watched(command, &killer))).err()?;
    let latest = scene.executor.records().history(&Default::default(), 0, 1, Audience::TERMINAL).unwrap().remove(0);
    Some(ended(latest, Status::Interrupted).task.id)
}

fn at_every_moment(check: impl Fn(&Scene, usize) -> Option<()>) {
    for make in [Scene::new, Scene::across_volumes] {
        let survived = |&moment: &usize| {
            let scene = make(&FILES);
            let outcome = check(&scene, moment);
            assert!(scene.executor.records().verify_audit(&[]).unwrap().is_ok());
            outcome.is_none()
        };
        assert!((0..).find(survived) > Some(12));
    }
}

#[test]
fn an_interrupted_task_can_be_resumed_and_then_undone() {
    at_every_moment(|scene, moment| {
        let before = scene.picture();
        let id = die_at(scene, propose(&steps(), Consent::Given), moment)?;
        let resumed = ended(scene.send(Command::Resume { id }), Status::Done);
        assert_eq!(scene.files(), FINISHED);
        scene.undo(&resumed);
        assert_eq!(scene.picture(), before);
        Some(())
    });
}

#[test]
fn an_interrupted_task_can_be_rolled_back() {
    at_every_moment(|scene, moment| {
        let before = scene.picture();
        let id = die_at(scene, propose(&steps(), Consent::Given), moment)?;
        ended(scene.send(reverse(None, false)), Status::Done);
        assert_eq!(scene.picture(), before);
        ended(scene.show(&id), Status::Failed);
        Some(())
    });
}

#[test]
fn an_interrupted_undo_can_be_finished() {
    at_every_moment(|scene, moment| {
        let before = scene.picture();
        scene.done(&steps());
        let id = die_at(scene, reverse(None, false), moment)?;
        ended(scene.send(if moment % 2 == 0 { Command::Resume { id } } else { reverse(None, false) }), Status::Done);
        assert_eq!(scene.picture(), before);
        Some(())
    });
}

#[test]
fn a_move_across_volumes_that_died_between_copy_and_removal_leaves_one_file() {
    let scene = Scene::across_volumes(&[("A/a", "1")]);
    let id = die_at(&scene, propose(&json!([all_in("A"), to("move", "B")]), Consent::Given), 0).unwrap();
    scene.write("B/a", "1");
    fs::File::open(scene.path("B/a"))
        .unwrap()
        .set_modified(scene.path("A/a").metadata().unwrap().modified().unwrap())
        .unwrap();
    ended(scene.send(Command::Resume { id }), Status::Done);
    assert_eq!(scene.files(), ["B/a=1"]);
}
