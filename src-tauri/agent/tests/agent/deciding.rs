//! What the window does with a task that it shows.

use belay_agent::{Consent, Status, Unattended};
use serde_json::{Value, json};

use crate::Scene;

fn propose(scene: &Scene, steps: Value) -> String {
    scene.agent.run(json!({"steps": steps}).to_string().as_bytes(), Consent::Ask, &Unattended).unwrap().task.id
}

#[test]
fn what_was_unticked_stays_out_of_an_edited_plan() {
    let scene = Scene::new().with(&["Box/keep.txt", "Box/move.txt", "Shelf/"]);
    let moving = json!({"skill": "files.move", "args": {"to": "Box/Old"}});
    let id = propose(&scene, json!([{"skill": "files.find", "args": {"in": "Box"}}, moving]));
    scene.agent.untick_matching(&id, "keep", &Unattended).unwrap();
    let edit = serde_json::from_value(json!({"edit": "value", "param": "to", "index": 0, "value": "Shelf"})).unwrap();
    let edited = scene.agent.edit(&id, 1, edit, &Unattended).unwrap();
    assert_eq!(
        edited.effects.iter().map(|effect| &effect.summary).collect::<Vec<_>>(),
        ["Box/move.txt → Shelf/move.txt"]
    );
}

#[test]
fn an_answer_that_was_cut_short_is_not_saved_as_if_it_were_whole() {
    let script =
        "CREATE TABLE laps AS WITH RECURSIVE n (lap) AS (SELECT 1 UNION ALL SELECT lap + 1 FROM n LIMIT 100001)
        SELECT * FROM n";
    let scene = Scene::new().with_database("track", script);
    let id = propose(&scene, json!([{"skill": "db.find", "args": {"in": "track.laps"}}]));
    let path = scene.root.path().join("laps.csv");
    assert_eq!(
        (scene.agent.save_answer(&id, None, &path).unwrap_err().status(), path.exists()),
        (Status::Refused, false)
    );
}

#[test]
fn an_answer_is_not_saved_under_the_name_of_another_format() {
    let scene = Scene::new().with_database("track", "CREATE TABLE laps AS SELECT 1 AS lap");
    let id = propose(&scene, json!([{"skill": "db.find", "args": {"in": "track.laps"}}]));
    let is_saved = |name: &str| scene.agent.save_answer(&id, None, &scene.root.path().join(name)).is_ok();
    assert_eq!(["a.CSV", "a.xlsx", "a.png", "a.svg"].map(is_saved), [true, false, false, false]);
}
