//! Random plans on random trees: undo and redo are exact, and a refusal changes nothing.

use std::cell::Cell;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use belay_driver::folders::*;
use belay_executor::Status;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

const CASES: u32 = 160;
// Few names, so that they collide.
const FOLDERS: &[&str] = &["A", "A", "B", "A/d", "A/d/e", "B/d", "A/txt"];
const NAMES: &[&str] = &["1.txt", "2.txt", "1 (2).txt", "x.jpg", "X.jpg", "é", ".hidden", "d.zip"];

type Seed = (&'static str, &'static str, &'static str, u32, u64);

fn seed() -> impl Strategy<Value = Seed> {
    (
        select(FOLDERS),
        select(NAMES),
        select(&["", "one", "one two", "link"][..]),
        select(&[0o644, 0o600, 0o755][..]),
        0..900_u64,
    )
}

fn plant(scene: &Scene, (folder, name, content, mode, age): Seed) {
    let path = format!("{folder}/{name}");
    fs::create_dir_all(scene.path(folder)).unwrap();
    match scene.path(&path).symlink_metadata() {
        Ok(_) => {}
        Err(_) if content == "link" => symlink("1.txt", scene.path(&path)).unwrap(),
        Err(_) => {
            scene.write(&path, content);
            scene.age(&path, age);
            fs::set_permissions(scene.path(&path), Permissions::from_mode(mode)).unwrap();
        }
    }
}

fn clause() -> impl Strategy<Value = Vec<Value>> {
    let sources = vec![
        vec![all_in("A")],
        vec![bare("find"), bare("duplicates")],
        vec![find("ext", "=", "txt")],
        vec![find("modified", "<", "1 year ago")],
        vec![all_in("A"), step("rows.sort", json!({"field": "name", "descending": true}))],
        vec![step("folders", json!({"in": "A"}))],
        vec![step("write", json!({"in": "A/d", "name": "1", "text": "one"}))],
    ];
    let others = vec![
        to("rename", "{n}"),
        to("rename", "{year(modified)}"),
        swap("replace_in_name", "1", "2"),
        swap("replace_text", "one", "three"),
        step("set_case", json!({"upper": false})),
        step("organise", json!({"by": "ext"})),
        bare("zip"),
    ];
    let towards = (select(&["move", "copy"][..]), select(FOLDERS)).prop_map(|(skill, folder)| to(skill, folder));
    let endings = select(vec![vec![], vec![], vec![bare("trash")], vec![bare("zip"), bare("unzip")]]);
    (select(sources), vec(prop_oneof![towards, select(others)], 0..3), endings).prop_map(|(a, b, c)| [a, b, c].concat())
}

#[test]
fn random_plans_undo_and_redo_exactly() {
    let config = Config { cases: CASES, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let changed = Cell::new(0);
    let cases = (any::<bool>(), vec(seed(), 1..14), vec(vec(clause(), 1..3), 1..4));
    let outcome = TestRunner::new(config).run(&cases, |(across_volumes, seeds, plans)| {
        let scene = if across_volumes { Scene::across_volumes(&[]) } else { Scene::new(&[]) };
        seeds.into_iter().for_each(|seed| plant(&scene, seed));
        let mut pictures = vec![scene.picture()];
        for plan in plans {
            let task = scene.run(&Value::Array(plan.concat())).task;
            prop_assert!(matches!(task.status, Status::Done | Status::Refused), "{}", task.message);
            if task.applied == 0 {
                prop_assert_eq!(Some(&scene.picture()), pictures.last());
            } else {
                pictures.push(scene.picture());
            }
        }
        changed.set(changed.get() + pictures.len() - 1);
        let back = pictures.iter().rev().skip(1).map(|picture| (false, picture));
        for (redo, expected) in back.clone().chain(pictures.iter().skip(1).map(|picture| (true, picture))).chain(back) {
            let task = scene.send(reverse(None, redo)).task;
            prop_assert_eq!(task.status, Status::Done, "{}", task.message);
            prop_assert_eq!(&scene.picture(), expected);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(changed.get() > CASES as usize, "only {} plans changed anything", changed.get());
}
