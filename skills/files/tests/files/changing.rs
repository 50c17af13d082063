//! What each skill does. `Scene::changes` also undoes and redoes every one.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};

use belay_executor::{Detail, Status};
use serde_json::json;

use crate::finding::photo;
use belay_driver::folders::*;

#[test]
fn a_taken_name_keeps_both_files_and_the_preview_says_so() {
    let scene = Scene::new(&[("A/a.txt", "1"), ("A/sub/a.txt", "2"), ("B/a.txt", "3")]);
    let report = scene
        .leaves(&json!([find("ext", "=", "txt"), to("move", "B")]), &["B/a (2).txt=1", "B/a (3).txt=2", "B/a.txt=3"]);
    assert_eq!(report.effects[0].note.as_deref(), Some("Name taken: saved as “a (2).txt”"));
    assert_eq!(report.task.message, "Moved 2 files to B.");
}

#[test]
fn a_whole_folders_contents_keep_their_layout() {
    let scene = Scene::new(&[("A/a", "1"), ("A/sub/b", "2")]);
    scene.leaves(&json!([all_in("A"), to("copy", "B/new")]), &["A/a=1", "A/sub/b=2", "B/new/a=1", "B/new/sub/b=2"]);
}

#[test]
fn files_that_any_step_picks_out_go_straight_to_the_destination() {
    let filter = step("rows.filter", json!({"where": [test("ext", "=", "md")]}));
    for picking in [filter, step("rows.limit", json!({"count": 5}))] {
        Scene::new(&[("A/deep/er/x.md", "1")]).leaves(&json!([all_in("A"), picking, to("move", "B")]), &["B/x.md=1"]);
    }
}

#[test]
fn the_end_of_a_name_is_not_taken_for_an_extension() {
    for (name, expected) in
        [("Receipt shop.de", "Receipt shop.de.pdf"), ("Learning Vue.js", "Learning Vue.js.pdf"), ("b.PDF", "b.PDF")]
    {
        let scene = Scene::new(&[("A/a.pdf", "1")]);
        scene.leaves(&json!([all_in("A"), to("rename", name)]), &[&format!("A/{expected}=1")]);
    }
}

#[test]
fn files_that_are_already_at_the_destination_stay() {
    let scene = Scene::new(&[("A/a.txt", "1"), ("A/Text/old/b.txt", "2")]);
    scene.leaves(&json!([find("ext", "=", "txt"), to("move", "a/text")]), &["A/Text/a.txt=1", "A/Text/old/b.txt=2"]);
}

#[test]
fn a_named_folder_goes_whole_on_one_volume_or_across_two() {
    let files = [("A/code/.git/HEAD", "1"), ("A/code/x", "2")];
    for scene in [Scene::new(&files), Scene::across_volumes(&files)] {
        scene.leaves(&json!([pick("A/code"), to("move", "B")]), &["B/code/.git/HEAD=1", "B/code/x=2"]);
        scene.leaves(&json!([pick("B/code"), bare("trash")]), &[]);
    }
}

#[test]
fn tidying_does_not_pull_subfolders_apart() {
    let scene = Scene::new(&[("A/a.jpg", "1"), ("A/b.pdf", "2"), ("A/Image/z.png", "3"), ("A/trip/c.jpg", "4")]);
    let expected = ["A/Image/a.jpg=1", "A/Image/z.png=3", "A/document/b.pdf=2", "A/trip/c.jpg=4"];
    scene.leaves(&json!([all_in("A"), step("organise", json!({"by": "kind"}))]), &expected);
}

#[test]
fn each_way_of_renaming() {
    for (rename, expected) in [
        (to("rename", "{stem}-{n:3}"), "A/My file-001.TXT=1"),
        (to("rename", "notes v1.2"), "A/notes v1.2.TXT=1"),
        (to("rename", "notes.md"), "A/notes.md=1"),
        (to("rename", "../up"), "A/.._up.TXT=1"),
        (swap("replace_in_name", " ", "_"), "A/My_file.TXT=1"),
        (step("add_prefix", json!({"text": "old "})), "A/old My file.TXT=1"),
        (step("add_suffix", json!({"text": "_v2"})), "A/My file_v2.TXT=1"),
        (to("set_extension", ".md"), "A/My file.md=1"),
        (step("set_case", json!({"upper": false})), "A/my file.txt=1"),
    ] {
        Scene::new(&[("A/My file.TXT", "1")]).leaves(&json!([all_in("A"), rename]), &[expected]);
    }
}

#[test]
fn many_files_are_not_given_one_name() {
    assert!(
        Scene::new(&[("A/a", "1"), ("A/b", "2")])
            .refuses(&json!([all_in("A"), to("rename", "x")]))
            .contains("add a counter")
    );
}

#[test]
fn photos_of_one_moment_get_distinct_names() {
    let scene = Scene::new(&[("A/2019-07-14 (2).jpg", "kept")]);
    ["A/IMG_1.jpg", "A/IMG_2.jpg"].iter().for_each(|path| scene.write(path, photo("2019:07:14 10:00:00")));
    let report = scene.done(&json!([find("name", "starts_with", "IMG"), to("rename", "{date}.jpg")]));
    let summaries: Vec<_> = report.effects.iter().map(|effect| &effect.summary).collect();
    assert_eq!(summaries, ["A/IMG_1.jpg → A/2019-07-14.jpg", "A/IMG_2.jpg → A/2019-07-14 (3).jpg"]);
    assert_eq!(scene.files().len(), 3);
}

#[test]
fn chains_and_swaps_of_names_land_right() {
    let chain = Scene::new(&[("A/2", "b"), ("A/3", "c"), ("A/4", "d")]);
    chain.leaves(&json!([all_in("A"), to("rename", "{n}")]), &["A/1=b", "A/2=c", "A/3=d"]);
    let reversed = step("rows.sort", json!({"field": "name", "descending": true}));
    let report = chain.leaves(&json!([all_in("A"), reversed, to("rename", "{n}")]), &["A/1=d", "A/2=c", "A/3=b"]);
    assert_eq!(report.effects.iter().map(|effect| &effect.summary).collect::<Vec<_>>(), ["A/3 → A/1", "A/1 → A/3"]);
}

#[test]
fn a_folder_is_not_listed_again_for_each_name() {
    let scene = Scene::new(&[]);
    (0..1000).for_each(|number| scene.write(&format!("A/{number}.txt"), ""));
    let mut tree = belay_disk::Tree::new(&scene.world);
    let folder = tree.resolve("A").unwrap();
    let start = std::time::Instant::now();
    (0..100).for_each(|_| assert_eq!(tree.list(&folder).unwrap().len(), 1000));
    let hundred_listings = start.elapsed();

    let start = std::time::Instant::now();
    for number in 0..1000 {
        let location = tree.resolve_name(&folder, format!("{number}.TXT").as_ref()).unwrap();
        assert_eq!(location.to_string(), format!("A/{number}.txt"));
    }
    assert!(start.elapsed() < hundred_listings);
}

#[test]
fn a_name_is_matched_among_what_earlier_steps_leave() {
    let scene = Scene::new(&[("A/a.txt", "1"), ("A/b.txt", "2")]);
    let steps = json!([pick("A/a.txt"), to("move", "A/New"), pick("A/b.txt"), to("move", "A/NEW")]);
    scene.leaves(&steps, &["A/New/a.txt=1", "A/New/b.txt=2"]);
}

#[test]
fn names_are_matched_forgivingly_and_kept_exactly() {
    let scene = Scene::new(&[("A/Cafe\u{301}\u{202f}1.txt", "1")]);
    scene.leaves(&json!([pick("a/CAFÉ 1.txt"), to("move", "B")]), &["B/Cafe\u{301}\u{202f}1.txt=1"]);
    let twins = Scene::new(&[("A/a.txt", "1"), ("A/A.txt", "2")]);
    assert!(twins.refuses(&json!([pick("A/A.TXT"), bare("trash")])).contains("Spell one exactly"));
    twins.leaves(&json!([pick("A/A.txt"), bare("trash")]), &["A/a.txt=1"]);
}

#[test]
fn a_name_that_is_not_unicode_moves_and_returns_unchanged() {
    let scene = Scene::new(&[]);
    let name = OsStr::from_bytes(b"caf\xe9.txt");
    fs::write(scene.path("A").join(name), "1").unwrap();
    scene.leaves(&json!([all_in("A"), to("move", "B")]), &["B/caf\u{fffd}.txt=1"]);
    assert!(scene.path("B").join(name).exists());
}

#[test]
fn dates_modes_attributes_and_links_survive_another_volume() {
    let scene = Scene::across_volumes(&[("B/real.txt", "1")]);
    fs::set_permissions(scene.path("B/real.txt"), Permissions::from_mode(0o640)).unwrap();
    scene.age("B/real.txt", 2000);
    symlink("real.txt", scene.path("B/link.txt")).unwrap();
    let before = scene.picture();
    scene.leaves(&json!([all_in("B"), to("move", "A")]), &["A/link.txt=real.txt", "A/real.txt=1"]);
    for name in ["real.txt", "link.txt"] {
        assert_eq!(
            scene.picture()[&std::path::Path::new("A").join(name)],
            before[&std::path::Path::new("B").join(name)]
        );
    }
}

#[test]
fn editing_through_a_link_changes_the_file_behind_it_once() {
    let scene = Scene::new(&[("A/real.txt", "a")]);
    symlink("real.txt", scene.path("A/link.txt")).unwrap();
    xattr::set(scene.path("A/real.txt"), "user.tag", b"red").unwrap();
    let report =
        scene.leaves(&json!([all_in("A"), swap("replace_text", "a", "aa")]), &["A/link.txt=real.txt", "A/real.txt=aa"]);
    assert_eq!(report.effects[0].summary, "A/real.txt");
    assert_eq!(report.effects[0].detail, Some(Detail::Text { removed: vec!["a".into()], added: vec!["aa".into()] }));
    assert_eq!(xattr::get(scene.path("A/real.txt"), "user.tag").unwrap().unwrap(), b"red");
}

#[test]
fn replacing_text_changes_nothing_else_in_any_encoding() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (before, after) in [
        (b"caf\xe9\r\nold\r\n".to_vec(), b"caf\xe9\r\nnew\r\n".to_vec()),
        ("\u{feff}é old\nx\r\n".into(), "\u{feff}é new\nx\r\n".into()),
        (utf16("é old\r\n"), utf16("é new\r\n")),
        (b"\0old".to_vec(), b"\0old".to_vec()),
    ] {
        let scene = Scene::new(&[]);
        scene.write("A/a.txt", before);
        scene.done(&json!([all_in("A"), swap("replace_text", "old", "new")]));
        assert_eq!(fs::read(scene.path("A/a.txt")).unwrap(), after);
    }
}

#[test]
fn a_pound_sign_from_windows_is_found_and_replaced() {
    let scene = Scene::new(&[]);
    scene.write("A/a.txt", b"Rent \xa3500\r\nFee \xa312\r\n");
    scene.done(&json!([all_in("A"), swap("replace_text", "£500", "£550")]));
    assert_eq!(fs::read(scene.path("A/a.txt")).unwrap(), b"Rent \xa3550\r\nFee \xa312\r\n");
}

#[test]
fn text_that_the_encoding_cannot_hold_is_refused() {
    let scene = Scene::new(&[]);
    scene.write("A/a.txt", b"caf\xe9 cr\xe8me old");
    assert!(scene.refuses(&json!([all_in("A"), swap("replace_text", "old", "新")])).contains("Save it as UTF-8"));
}

#[test]
fn the_oldest_duplicate_is_kept_and_the_preview_says_so() {
    let scene = Scene::new(&[
        ("A/a (1).txt", "x"),
        ("A/a.txt", "x"),
        ("A/a (2).txt", "x"),
        ("A/b.txt", "y"),
        ("A/e", ""),
        ("A/f", ""),
    ]);
    scene.age("A/a.txt", 9);
    let report = scene
        .leaves(&json!([all_in("A"), bare("duplicates"), bare("trash")]), &["A/a.txt=x", "A/b.txt=y", "A/e=", "A/f="]);
    assert_eq!(report.effects[0].note.as_deref(), Some("Same as A/a.txt, which is kept"));
}

#[test]
fn later_steps_see_what_earlier_ones_will_have_done() {
    let scene = Scene::new(&[("A/a.txt", "OLD")]);
    let write = step("write", json!({"in": "A", "name": "a", "text": "NEW"}));
    let steps = json!([
        pick("A/a.txt"),
        bare("trash"),
        write,
        to("copy", "B/x"),
        pick("B/x"),
        to("rename", "y"),
        all_in("B/y"),
        swap("replace_text", "N", "F")
    ]);
    scene.leaves(&steps, &["A/a.txt=NEW", "B/y/a.txt=FEW"]);
}

#[test]
fn a_file_that_is_not_downloaded_is_flagged_and_stays() {
    let scene = Scene::across_volumes(&[("B/here", "1")]);
    fs::File::create(scene.path("B/cloud")).unwrap().set_len(2048).unwrap();
    xattr::set(scene.path("B/cloud"), "user.nextcloud.hydrate_exec", b"nextcloud").unwrap();
    let report = ended(scene.run(&json!([all_in("B"), to("move", "A")])), Status::Done);
    assert_eq!(report.task.assumptions, ["B/cloud is left alone: it is not downloaded to this computer"]);
    assert!(scene.path("B/cloud").exists() && !scene.path("A/cloud").exists() && scene.path("A/here").exists());
}

#[test]
fn text_is_not_written_under_the_extension_of_another_kind_of_file() {
    let scene = Scene::new(&[]);
    let write = |name| json!([step("write", json!({"in": "A", "name": name, "text": "x"}))]);
    for name in ["a.zip", "a.PDF", "a.xlsx"] {
        assert!(scene.refuses(&write(name)).contains("not a name for a text file"));
    }
    scene.leaves(&write("a.csv"), &["A/a.csv=x"]);
}
