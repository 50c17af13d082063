//! What the policy is told of each file effect.

use belay_disk::FileEffect;
use belay_driver::folders::*;
use belay_executor::{Effect, Impact, Role};
use serde_json::{Value, json};

/// Of the effects as the journal holds them.
fn impacts(scene: &Scene, steps: Value) -> Vec<Impact> {
    scene.preview(&steps);
    let journal = rusqlite::Connection::open(scene.world.home.join("journal.sqlite")).unwrap();
    let mut bodies = journal.prepare("SELECT body FROM effects ORDER BY id").unwrap();
    let bodies = bodies.query_map([], |row| row.get::<_, String>(0)).unwrap();
    bodies.map(|body| serde_json::from_str::<FileEffect>(&body.unwrap()).unwrap().impact()).collect()
}

fn impact(role: Role, places: &[&str], same_as: &'static str, files: usize) -> Impact {
    let places = places.iter().map(ToString::to_string).collect();
    Impact { role, places, same_as: Some(same_as), files, ..Impact::default() }
}

#[test]
fn an_effect_names_the_folders_and_counts_the_files_that_it_really_touches() {
    for (steps, expected) in [
        (json!([pick("A/d"), to("move", "B")]), impact(Role::Change, &["A", "B"], "files.move", 2)),
        (json!([pick("A/d/1"), to("rename", "9")]), impact(Role::Change, &["A"], "files.rename", 1)),
        (json!([pick("A/d/1"), to("copy", "B")]), impact(Role::Change, &["A", "B"], "files.copy", 1)),
        (json!([pick("A/d/1"), bare("trash")]), impact(Role::Discard, &["A"], "files.trash", 1)),
        (
            json!([pick("A/link"), swap("replace_text", "x", "y")]),
            impact(Role::Discard, &["B"], "files.replace_text", 1),
        ),
    ] {
        let scene = Scene::new(&[("A/d/1", "1"), ("A/d/e/2", "2"), ("B/behind", "x")]);
        std::os::unix::fs::symlink(scene.path("B/behind"), scene.path("A/link")).unwrap();
        assert_eq!(impacts(&scene, steps), [expected]);
    }
}
