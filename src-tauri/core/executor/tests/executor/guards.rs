//! What is approved is what happens, and nothing else is within reach.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use belay_driver::folders::*;
use belay_executor::{Caller, Command, Consent, Stage, Status, Unwatched};
use serde_json::json;

/// Previews the steps, lets `meddle` change the world, and checks that approval then changes nothing.
#[track_caller]
fn goes_stale(scene: &Scene, steps: serde_json::Value, meddle: impl Fn()) {
    let preview = ended(scene.preview(&steps), Status::AwaitingApproval);
    meddle();
    let before = scene.picture();
    ended(scene.approve(&preview), Status::Conflict);
    assert_eq!(scene.picture(), before);
}

#[test]
fn a_target_that_appears_after_the_preview_survives() {
    let scene = Scene::new(&[("A/a.txt", "A")]);
    goes_stale(&scene, json!([pick("A/a.txt"), to("rename", "b.txt")]), || scene.write("A/b.txt", "B"));
}

#[test]
fn a_file_replaced_by_one_of_the_same_size_and_date_is_noticed() {
    let scene = Scene::new(&[("A/a", "1"), ("A/b", "1")]);
    goes_stale(&scene, json!([all_in("A"), bare("trash")]), || {
        scene.write("B/other", "2");
        File::open(scene.path("B/other"))
            .unwrap()
            .set_modified(scene.path("A/b").metadata().unwrap().modified().unwrap())
            .unwrap();
        fs::rename(scene.path("B/other"), scene.path("A/b")).unwrap();
    });
}

#[test]
fn duplicates_stay_if_the_one_to_keep_has_gone() {
    let scene = Scene::new(&[("A/a", "x"), ("A/a copy", "x")]);
    goes_stale(&scene, json!([all_in("A"), bare("duplicates"), bare("trash")]), || {
        fs::remove_file(scene.path("A/a")).unwrap()
    });
}

#[test]
fn a_folder_swapped_for_a_link_is_not_followed() {
    let scene = Scene::new(&[("A/a", "1"), ("A/in/x", ""), ("B/x", "")]);
    goes_stale(&scene, json!([pick("A/a"), to("move", "A/in")]), || {
        fs::remove_dir_all(scene.path("A/in")).unwrap();
        symlink(scene.path("B"), scene.path("A/in")).unwrap();
    });
}

#[test]
fn a_file_in_the_way_of_a_folder_stops_the_task_before_any_move() {
    let scene = Scene::new(&[("A/a.txt", "1"), ("A/b.txt", "2"), ("A/out", "3")]);
    let steps = json!([step("new_folder", json!({"path": "A/out"})), find("ext", "=", "txt"), to("move", "A/out")]);
    assert!(scene.refuses(&steps).contains("cannot be used as a folder"));
}

#[test]
fn a_target_that_appears_while_applying_rolls_the_task_back() {
    let scene = Scene::new(&[("A/a", "1"), ("A/b", "2")]);
    let intruder = During::applying(|progress| {
        (progress.stage == Stage::Applying && progress.done == 1).then(|| scene.write("B/b", "theirs"));
        false
    });
    let report = ended(
        scene.send_watched(propose(&json!([all_in("A"), to("move", "B")]), Consent::Given), &intruder),
        Status::Failed,
    );
    assert!(report.task.message.ends_with("All before that was rolled back."), "{}", report.task.message);
    assert_eq!(scene.files(), ["A/a=1", "A/b=2", "B/b=theirs"]);
}

#[test]
fn a_result_that_does_not_read_back_is_never_called_done() {
    let scene = Scene::new(&[("A/a", "1"), ("A/b", "2")]);
    let thief =
        During::applying(|progress| progress.stage == Stage::Verifying && fs::remove_file(scene.path("B/b")).is_err());
    let report = ended(
        scene.send_watched(propose(&json!([all_in("A"), to("copy", "B")]), Consent::Given), &thief),
        Status::Failed,
    );
    assert!(report.task.message.contains("did not read back"));
    assert_eq!(scene.files(), ["A/a=1", "A/b=2"]);
}

#[test]
fn cancelling_rolls_back() {
    let scene = Scene::across_volumes(&[("A/a", "1"), ("A/b", "2"), ("A/c", "3")]);
    let before = scene.picture();
    let command = propose(&json!([all_in("A"), to("move", "B/new")]), Consent::Given);
    ended(scene.send_watched(command, &During::applying(|progress| progress.done == 3)), Status::Failed);
    assert_eq!(scene.picture(), before);
}

#[test]
fn nothing_outside_the_added_folders_is_within_reach() {
    let mut scene = Scene::new(&[("A/a", "1"), ("A/own/journal", "2"), ("B/b", "3")]);
    symlink(&scene.world.home, scene.path("A/door")).unwrap();
    scene.world.off_limits.push(scene.path("A/own"));
    scene.world.places[1].read_only = true;
    for (steps, cause) in [
        (json!([pick("A/a"), to("move", "A/../home")]), "outside the folders"),
        (json!([pick("A/a"), to("move", scene.world.home.to_str().unwrap())]), "outside the folders"),
        (json!([pick("A/a"), to("move", ":kept/x")]), "has not been added"),
        (json!([pick("A/a"), to("move", "A/door")]), "cannot be used as a folder"),
        (json!([pick("A/door/journal.sqlite"), bare("trash")]), "There is no"),
        (json!([pick("A/own/journal"), bare("trash")]), "Belay's own data"),
        (json!([pick("A"), bare("trash")]), "is an added folder"),
        (json!([pick("A/a"), to("copy", "B")]), "read-only"),
        (json!([all_in("B"), bare("trash")]), "read-only"),
    ] {
        let message = scene.refuses(&steps);
        assert!(message.contains(cause), "{steps}: {message}");
    }
    assert_eq!(scene.done(&json!([all_in("A")])).tables[0].total_rows, 2);
}

#[test]
fn an_approval_is_of_one_preview_once() {
    let scene = Scene::new(&[("A/a", "1"), ("A/b", "2")]);
    let first = scene.preview(&json!([all_in("A"), bare("trash")]));
    let id = first.task.id.clone();
    let second =
        scene.send(Command::Untick { id: id.clone(), items: first.effects[0].item.clone().into_iter().collect() });
    let approve = |preview: &Option<String>| {
        scene.executor.execute(
            Command::Approve { id: id.clone(), preview: preview.clone() },
            Caller::Window,
            &scene.world,
            &Unwatched,
        )
    };
    assert!(approve(&first.task.preview).is_err());
    assert!(approve(&second.task.preview).is_ok());
    assert!(approve(&second.task.preview).is_err());
    assert_eq!(scene.files(), ["A/a=1"]);
}

#[test]
fn a_dry_run_and_a_rejection_leave_nothing_behind() {
    let scene = Scene::new(&[("A/a", "1")]);
    let steps = json!([all_in("A"), bare("zip")]);
    ended(scene.send(propose(&steps, Consent::DryRun)), Status::Previewed);
    ended(scene.send(Command::Reject { id: scene.preview(&steps).task.id }), Status::Rejected);
    assert_eq!(scene.files(), ["A/a=1"]);
    assert_eq!(fs::read_dir(scene.world.snapshots()).unwrap().count(), 0);
}
