use std::fs;

use belay_driver::folders::*;
use belay_executor::{Command, Consent, Report, Reversal, Status};
use serde_json::json;

fn beside(scene: &Scene, report: &Report) -> Report {
    scene.send(Command::Reverse(
        Reversal { id: Some(report.task.id.clone()), redo: false, beside: true },
        Consent::Given,
    ))
}

#[test]
fn undo_walks_back_through_changes_and_never_takes_an_undo() {
    let scene = Scene::new(&[("A/a", "1")]);
    scene.done(&json!([all_in("A"), to("rename", "b")]));
    scene.done(&json!([all_in("A"), to("rename", "c")]));
    scene.done(&json!([all_in("A")]));
    for (redo, expected) in
        [(false, "A/b=1"), (false, "A/a=1"), (true, "A/b=1"), (true, "A/c=1"), (false, "A/b=1"), (false, "A/a=1")]
    {
        ended(scene.send(reverse(None, redo)), Status::Done);
        assert_eq!(scene.files(), [expected]);
    }
    ended(scene.send(reverse(None, false)), Status::Refused);
}

#[test]
fn an_old_task_is_undone_after_belay_gave_its_file_a_new_inode() {
    let scene = Scene::across_volumes(&[("A/a", "1")]);
    let before = scene.picture();
    let first = scene.done(&json!([all_in("A"), to("rename", "b")]));
    scene.undo(&scene.done(&json!([all_in("A"), bare("trash")])));
    ended(scene.undo(&first), Status::Done);
    assert_eq!(scene.picture(), before);
}

#[test]
fn newer_work_is_left_alone_and_named_and_the_undo_can_be_tried_again() {
    let scene = Scene::new(&[("A/a", "1"), ("A/b", "2"), ("A/c", "3")]);
    let task = scene.done(&json!([all_in("A"), to("move", "B/new")]));
    scene.write("B/new/a", "edited");
    scene.write("A/b", "newer");
    let undo = ended(scene.undo(&task), Status::Conflict);
    assert_eq!((undo.task.applied, undo.task.skipped), (1, 3));
    assert!(undo.effects.iter().any(|effect| effect.skipped.as_deref() == Some("B/new/a has changed since.")));
    assert_eq!(scene.files(), ["A/b=newer", "A/c=3", "B/new/a=edited", "B/new/b=2"]);
    fs::remove_file(scene.path("A/b")).unwrap();
    scene.undo(&task);
    assert_eq!(scene.files(), ["A/b=2", "A/c=3", "B/new/a=edited"]);
}

#[test]
fn one_click_does_not_approve_an_undo_with_a_conflict() {
    let scene = Scene::new(&[("A/a", "1"), ("A/b", "2")]);
    scene.done(&json!([all_in("A"), bare("trash")]));
    scene.write("A/a", "newer");
    let preview =
        ended(scene.send(Command::Reverse(Reversal::default(), Consent::IfNoConflict)), Status::AwaitingApproval);
    assert_eq!(scene.files(), ["A/a=newer"]);
    ended(scene.approve(&preview), Status::Conflict);
    assert_eq!(scene.files(), ["A/a=newer", "A/b=2"]);
}

#[test]
fn an_edit_that_keeps_size_and_date_is_still_newer_work() {
    let scene = Scene::new(&[("A/a.txt", "old")]);
    let task = scene.done(&json!([all_in("A"), swap("replace_text", "old", "new")]));
    let time = scene.path("A/a.txt").metadata().unwrap().modified().unwrap();
    scene.write("A/a.txt", "own");
    fs::File::open(scene.path("A/a.txt")).unwrap().set_modified(time).unwrap();
    ended(scene.undo(&task), Status::Conflict);
    ended(beside(&scene, &task), Status::Done);
    assert_eq!(scene.files(), ["A/a (restored).txt=old", "A/a.txt=own"]);
}

#[test]
fn a_trashed_file_comes_back_beside_a_newer_one_or_into_a_folder_that_has_gone() {
    let scene = Scene::new(&[("A/a.txt", "1"), ("A/sub/b.txt", "2")]);
    let task = scene.done(&json!([all_in("A"), bare("trash")]));
    scene.write("A/a.txt", "newer");
    fs::remove_dir(scene.path("A/sub")).unwrap();
    ended(beside(&scene, &task), Status::Done);
    assert_eq!(scene.files(), ["A/a (restored).txt=1", "A/a.txt=newer", "A/sub/b.txt=2"]);
}

#[test]
fn a_blocked_swap_leaves_no_file_under_a_temporary_name() {
    let scene = Scene::new(&[("A/1", "a"), ("A/2", "b")]);
    let task = scene.done(&json!([
        all_in("A"),
        step("rows.sort", json!({"field": "name", "descending": true})),
        to("rename", "{n}")
    ]));
    scene.write("A/1", "edited");
    ended(scene.undo(&task), Status::Conflict);
    assert_eq!(scene.files(), ["A/1=edited", "A/2=a"]);
}

#[test]
fn a_damaged_snapshot_is_not_restored_as_if_it_were_whole() {
    let scene = Scene::new(&[("A/a.txt", "old")]);
    let task = scene.done(&json!([all_in("A"), swap("replace_text", "old", "new")]));
    fs::write(scene.world.snapshots().join(&task.task.id).join("1"), "bad").unwrap();
    assert!(ended(scene.undo(&task), Status::Conflict).task.message.contains("saved copy of A/a.txt has changed"));
    assert_eq!(scene.files(), ["A/a.txt=new"]);
}

#[test]
fn undo_data_covers_only_what_was_touched() {
    let scene = Scene::new(&[("A/small.txt", "1"), ("A/other.txt", "2")]);
    fs::File::create(scene.path("A/huge")).unwrap().set_len(50 << 30).unwrap();
    scene.done(&json!([find("name", "=", "small.txt"), to("rename", "tiny")]));
    let task = scene.done(&json!([pick("A/other.txt"), bare("trash")]));
    let kept: Vec<_> =
        fs::read_dir(scene.world.snapshots()).unwrap().flatten().map(|entry| entry.file_name()).collect();
    assert_eq!(kept, [task.task.id.as_str()]);
    assert_eq!(fs::read_dir(scene.world.snapshots().join(&task.task.id)).unwrap().count(), 1);
}
