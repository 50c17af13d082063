//! Tasks, outside edits, undo and redo in any order, against a model of which contents must still exist.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;

use belay_driver::folders::*;
use belay_executor::{Command, Consent, Reversal, Status};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

const CASES: u32 = 60;
const PATHS: &[&str] = &["A/1.txt", "A/2.txt", "A/d/1.txt", "B/1.txt", "B/2.txt"];

#[derive(Clone, Debug)]
enum Event {
    Task(Value),
    Write(&'static str),
    Delete(&'static str),
    Reverse { task: Index, redo: bool, beside: bool },
}

fn event() -> impl Strategy<Value = Event> {
    let sources = prop_oneof![select(PATHS).prop_map(pick), select(&["A", "B"][..]).prop_map(all_in)];
    let actions = select(vec![
        to("move", "A"),
        to("move", "A/d"),
        to("move", "B"),
        to("copy", "B"),
        to("rename", "{n}"),
        swap("replace_text", ".", ".!"),
        bare("trash"),
    ]);
    let reverse = |(task, redo, beside)| Event::Reverse { task, redo, beside };
    prop_oneof![
        3 => (sources, actions).prop_map(|(source, action)| Event::Task(json!([source, action]))),
        2 => select(PATHS).prop_map(Event::Write),
        1 => select(PATHS).prop_map(Event::Delete),
        5 => (any::<Index>(), prop::bool::weighted(0.3), any::<bool>()).prop_map(reverse),
    ]
}

fn in_sight(scene: &Scene) -> BTreeSet<String> {
    scene.files().iter().map(|file| file.split_once('=').unwrap().1.to_owned()).collect()
}

fn kept(scene: &Scene) -> BTreeSet<String> {
    let tasks = fs::read_dir(scene.world.snapshots()).into_iter().flatten().flatten();
    let files = tasks.flat_map(|task| fs::read_dir(task.path()).unwrap().flatten());
    files.filter_map(|file| fs::read_to_string(file.path()).ok()).collect()
}

#[test]
fn no_order_of_tasks_edits_undo_and_redo_loses_content() {
    let config = Config { cases: CASES, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() };
    let reversals = Cell::new(0);
    let conflicts = Cell::new(0);
    let outcome = TestRunner::new(config).run(&(any::<bool>(), vec(event(), 8..30)), |(across_volumes, events)| {
        let files = [("A/1.txt", "a."), ("A/2.txt", "bb."), ("B/1.txt", "ccc.")];
        let scene = if across_volumes { Scene::across_volumes(&files) } else { Scene::new(&files) };
        // Every content that the person has not destroyed, and for each task what they have written since.
        let mut must_exist = in_sight(&scene);
        let mut tasks = Vec::<(String, BTreeSet<String>)>::new();
        let mut has_restored_beside = false;
        for (number, event) in events.into_iter().enumerate() {
            match event {
                Event::Write(path) | Event::Delete(path) => {
                    must_exist.remove(&fs::read_to_string(scene.path(path)).unwrap_or_default());
                    let content = "w".repeat(number + 10) + ".";
                    if matches!(event, Event::Write(_)) {
                        scene.write(path, &content);
                        tasks.iter_mut().for_each(|(_, newer)| _ = newer.insert(content.clone()));
                        must_exist.insert(content);
                    } else {
                        let _ = fs::remove_file(scene.path(path));
                    }
                }
                Event::Task(steps) => {
                    let task = scene.run(&steps).task;
                    prop_assert!(matches!(task.status, Status::Done | Status::Refused), "{}", task.message);
                    tasks.extend((task.applied > 0).then(|| (task.id, BTreeSet::new())));
                    must_exist.extend(in_sight(&scene));
                }
                Event::Reverse { .. } if tasks.is_empty() => {}
                Event::Reverse { task, redo, beside } => {
                    let (id, newer) = task.get(&tasks);
                    let before = scene.files();
                    let reversal = Reversal { id: Some(id.clone()), redo, beside };
                    let task = scene.send(Command::Reverse(reversal, Consent::Given)).task;
                    prop_assert!(task.status != Status::Failed, "{}", task.message);
                    let is_newer = |file: &&String| newer.contains(file.split_once('=').unwrap().1);
                    // Restoring beside takes a file that was moved and then edited back with its edit.
                    has_restored_beside |= beside;
                    for file in before.iter().filter(is_newer) {
                        prop_assert!(in_sight(&scene).contains(file.split_once('=').unwrap().1));
                        prop_assert!(has_restored_beside || scene.files().contains(file));
                    }
                    reversals.set(reversals.get() + usize::from(task.applied > 0));
                    conflicts.set(conflicts.get() + usize::from(task.skipped > 0));
                }
            }
            let existing = &in_sight(&scene) | &kept(&scene);
            prop_assert!(must_exist.is_subset(&existing), "lost: {:?}", &must_exist - &existing);
        }
        prop_assert!(scene.executor.records().verify_audit(&[]).unwrap().is_ok());
        Ok(())
    });
    outcome.unwrap();
    assert!(reversals.get() > CASES as usize && conflicts.get() > 10, "{reversals:?}, {conflicts:?}");
}
