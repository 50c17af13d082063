//! Undo restores all that a file or folder had, and keeps what was changed since.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt, lchown, symlink};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, SystemTime};

use belay_driver::folders::*;
use belay_executor::{Command, Consent, Status};
use belay_message::Audience;
use serde_json::json;

const BOX: [(&str, &str); 2] = [("A/box/inner/a.txt", "old"), ("A/box/b.txt", "2")];
const INSIDE: [&str; 5] = ["box/inner/a.txt", "box/b.txt", "box/link", "box/inner", "box"];

/// Its owner, mode, date and extended attributes.
fn looks(scene: &Scene, path: &str) -> String {
    let path = scene.path(path);
    let found = path.symlink_metadata().unwrap();
    let mut names: Vec<_> = xattr::list(&path).unwrap().collect();
    names.sort();
    let attributes: Vec<_> = names.iter().map(|name| (name, xattr::get(&path, name).unwrap())).collect();
    let date = found.modified().unwrap();
    format!("{}:{} {:o} {date:?} {attributes:?}", found.uid(), found.gid(), found.mode())
}

fn all_looks(scene: &Scene, place: &str) -> [String; 5] {
    INSIDE.map(|path| looks(scene, &format!("{place}/{path}")))
}

/// It lets one more user in.
fn access_list(user: u32) -> Vec<u8> {
    let entry = |(tag, rights, id): (u16, u16, u32)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    };
    let entries = [(1, 7, !0), (2, 5, user), (4, 0, !0), (16, 5, !0), (32, 0, !0)].map(entry);
    [vec![2, 0, 0, 0], entries.concat()].concat()
}

fn decorate(scene: &Scene) {
    symlink("b.txt", scene.path("A/box/link")).unwrap();
    for (number, name) in (1..).zip(INSIDE) {
        let path = scene.path(&format!("A/{name}"));
        if scene.path("A").metadata().unwrap().uid() == 0 {
            lchown(&path, Some(700 + number), Some(800 + number)).unwrap();
        }
        if !path.is_symlink() {
            xattr::set(&path, "user.label", name.as_bytes()).unwrap();
            File::open(&path)
                .unwrap()
                .set_modified(SystemTime::UNIX_EPOCH + Duration::from_hours(number.into()))
                .unwrap();
        }
    }
    xattr::set(scene.path("A/box/inner/a.txt"), "system.posix_acl_access", &access_list(41)).unwrap();
    xattr::set(scene.path("A/box/inner"), "system.posix_acl_access", &access_list(42)).unwrap();
    // What comes back into this folder must not inherit it.
    xattr::set(scene.path("A/box"), "system.posix_acl_default", &access_list(43)).unwrap();
}

fn is_one_file(scene: &Scene, paths: &[&str]) -> bool {
    let inode = |path| scene.path(path).metadata().unwrap().ino();
    paths.iter().all(|path| inode(path) == inode(paths[0]))
}

#[test]
fn a_folder_keeps_owners_access_lists_attributes_and_dates_through_each_change() {
    for (change, arrives) in [(bare("trash"), false), (to("move", "B"), true), (to("copy", "B"), true)] {
        for scene in [Scene::new(&BOX), Scene::across_volumes(&BOX)] {
            decorate(&scene);
            let before = all_looks(&scene, "A");
            let task = scene.done(&json!([pick("A/box"), change]));
            for _ in 0..2 {
                if arrives {
                    assert_eq!(all_looks(&scene, "B"), before, "{change}");
                }
                ended(scene.undo(&task), Status::Done);
                assert_eq!(all_looks(&scene, "A"), before, "{change}");
                ended(scene.reverse(&task, true), Status::Done);
            }
        }
    }
}

#[test]
fn later_changes_of_mode_and_attributes_outlast_undo_and_redo() {
    let meddle = |scene: &Scene, path: &str, mode| {
        fs::set_permissions(scene.path(path), Permissions::from_mode(mode)).unwrap();
        xattr::set(scene.path(path), "user.later", mode.to_string().as_bytes()).unwrap();
    };
    let has = |scene: &Scene, path: &str, mode: u32| {
        assert_eq!(scene.path(path).metadata().unwrap().mode() & 0o777, mode, "{path}");
        assert_eq!(xattr::get(scene.path(path), "user.later").unwrap(), Some(mode.to_string().into_bytes()), "{path}");
    };
    for (steps, before, after) in [
        (json!([all_in("A"), swap("replace_text", "old", "new")]), "A/box/inner/a.txt", "A/box/inner/a.txt"),
        (json!([pick("A/box"), to("move", "B")]), "A/box/b.txt", "B/box/b.txt"),
        (json!([pick("A/box"), to("move", "B")]), "A/box/inner", "B/box/inner"),
    ] {
        let scene = Scene::across_volumes(&BOX);
        let task = scene.done(&steps);
        meddle(&scene, after, 0o700);
        ended(scene.undo(&task), Status::Done);
        has(&scene, before, 0o700);
        meddle(&scene, before, 0o750);
        ended(scene.reverse(&task, true), Status::Done);
        has(&scene, after, 0o750);
    }

    let scene = Scene::new(&BOX);
    let task = scene.done(&json!([step("new_folder", json!({"path": "B/new"}))]));
    meddle(&scene, "B/new", 0o710);
    ended(scene.undo(&task), Status::Done);
    ended(scene.reverse(&task, true), Status::Done);
    has(&scene, "B/new", 0o710);
}

#[test]
fn hard_links_stay_one_file_across_volumes_even_if_belay_dies_between_them() {
    let [in_a, in_b] = [["A/box/b.txt", "A/box/c", "A/box/inner/d"], ["B/box/b.txt", "B/box/c", "B/box/inner/d"]];
    for moment in 0..24 {
        let scene = Scene::across_volumes(&BOX);
        in_a[1..].iter().for_each(|name| fs::hard_link(scene.path(in_a[0]), scene.path(name)).unwrap());
        let seen = std::cell::Cell::new(0);
        let killer = During::applying(|_| seen.replace(seen.get() + 1) == moment && resume_unwind(Box::new(())));
        let command = propose(&json!([pick("A/box"), to("move", "B")]), Consent::Given);
        let has_died = catch_unwind(AssertUnwindSafe(|| scene.send_watched(command, &killer))).is_err();
        let task = scene.executor.records().history(&Default::default(), 0, 1, Audience::TERMINAL).unwrap().remove(0);
        if has_died && moment % 2 == 0 {
            ended(scene.send(Command::Resume { id: task.task.id.clone() }), Status::Done);
            assert!(is_one_file(&scene, &in_b), "{moment}");
        }
        ended(scene.undo(&task), Status::Done);
        assert!(is_one_file(&scene, &in_a), "{moment}");
    }
}

#[test]
fn the_preview_says_when_a_hard_link_will_be_separated() {
    let scene = Scene::across_volumes(&[("A/a", "1")]);
    fs::hard_link(scene.path("A/a"), scene.path("A/b")).unwrap();
    assert!(says(&scene.preview(&json!([pick("A/a"), bare("trash")])), "A/a has other names"));
    assert!(!says(&scene.preview(&json!([all_in("A"), bare("trash")])), "other names"));
}

#[test]
fn a_file_with_hard_links_is_not_edited_and_the_others_are() {
    let scene = Scene::new(&[("A/a.txt", "old"), ("A/b.txt", "old")]);
    fs::hard_link(scene.path("A/a.txt"), scene.path("B/same.txt")).unwrap();
    let edit = swap("replace_text", "old", "new");
    assert!(scene.refuses(&json!([pick("A/a.txt"), edit])).contains("hard links"));
    let task = scene.leaves(&json!([all_in("A"), edit]), &["A/a.txt=old", "A/b.txt=new", "B/same.txt=old"]);
    assert!(says(&task, "A/a.txt has other names"));
    fs::hard_link(scene.path("A/b.txt"), scene.path("B/later.txt")).unwrap();
    ended(scene.undo(&task), Status::Conflict);
    assert!(is_one_file(&scene, &["A/b.txt", "B/later.txt"]));
}

#[test]
fn holes_stay_holes() {
    for change in [to("move", "B"), to("copy", "B")] {
        let scene = Scene::across_volumes(&[]);
        let file = File::create(scene.path("A/thin")).unwrap();
        file.write_all_at(b"middle", 5_000_001).unwrap();
        file.set_len(9_000_000).unwrap();
        scene.changes(&json!([pick("A/thin"), change]));
        assert!(scene.path("B/thin").metadata().unwrap().blocks() < 100);
    }
}

#[test]
fn undo_leaves_a_copy_whose_edit_kept_its_size_and_date() {
    let scene = Scene::new(&[("A/d/a", "first"), ("A/d/b", "other")]);
    let task = scene.done(&json!([pick("A/d"), to("copy", "B")]));
    let date = scene.path("B/d/a").metadata().unwrap().modified().unwrap();
    scene.write("B/d/a", "later");
    File::open(scene.path("B/d/a")).unwrap().set_modified(date).unwrap();
    ended(scene.undo(&task), Status::Conflict);
    assert_eq!(scene.files(), ["A/d/a=first", "A/d/b=other", "B/d/a=later"]);
}

#[test]
fn a_trashed_file_comes_back_with_what_was_added_to_it_since() {
    let scene = Scene::new(&[("A/d/out.txt", "1")]);
    let mut writer = File::options().append(true).open(scene.path("A/d/out.txt")).unwrap();
    let task = scene.done(&json!([pick("A/d"), bare("trash")]));
    writer.write_all(b"2").unwrap();
    ended(scene.undo(&task), Status::Done);
    assert_eq!(scene.files(), ["A/d/out.txt=12"]);
}

#[test]
fn the_preview_names_the_links_that_would_break() {
    for (steps, breaks) in [
        (json!([pick("A/real"), bare("trash")]), true),
        (json!([pick("A/real"), to("rename", "other")]), true),
        (json!([pick("A/link"), to("move", "B")]), true),
        (json!([all_in("A"), to("move", "B")]), false),
        (json!([all_in("A"), bare("trash")]), false),
    ] {
        let scene = Scene::new(&[("A/real", "1")]);
        symlink("real", scene.path("A/link")).unwrap();
        symlink("never there", scene.path("A/dead")).unwrap();
        let preview = scene.preview(&steps);
        assert_eq!(says(&preview, "/link will no longer lead anywhere"), breaks, "{steps}");
        assert!(!says(&preview, "dead"));
    }
}
