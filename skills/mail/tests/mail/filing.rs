use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::finding::with_attachments;
use crate::meddler::Verdict;
use crate::scene::*;

#[test]
fn filing_and_marking_undo_exactly() {
    let scene = Scene::with_mail();
    let from_ines = find(&[test("address", "=", "ines@example.com")]);
    let report = scene.changes(&[from_ines.clone(), bare("mark_read"), to("move", "Shop/Ines"), bare("flag")]);
    assert_eq!(
        report.task.message,
        "Marked 1 mail as read, moved 2 mails to Shop/Ines, flagged 2 mails and created 2 mail folders."
    );
    assert_eq!(scene.subjects("Shop/Ines"), ["Helmets \\Flagged \\Seen", "Rope order \\Flagged \\Seen"]);
    scene.changes(&[about("helmets"), bare("mark_unread"), bare("unflag"), bare("trash")]);
    assert_eq!(scene.subjects("Bin"), ["Helmets"]);
    scene.changes(&[find(&[]), bare("archive")]);
    assert_eq!(scene.subjects("Archive"), ["Booking \\Flagged"]);
    scene.stops(&[about("rope"), bare("flag"), bare("mark_unread"), find(&[])], Status::Refused, "second task");
}

#[test]
fn an_old_task_follows_mail_that_a_later_one_renumbered() {
    let scene = Scene::with_mail();
    let before = scene.picture();
    let flagged = scene.done(&[about("rope"), bare("flag")]);
    let moved = scene.done(&[about("rope"), to("move", "Drafts")]);
    says(ended(scene.reverse(&flagged, false), Status::Conflict), "no longer in INBOX");
    [moved, flagged].iter().for_each(|report| drop(ended(scene.reverse(report, false), Status::Done)));
    assert_eq!(scene.picture(), before);
}

#[test]
fn undo_leaves_twins_and_newer_mail_where_they_are() {
    let scene = Scene::with_mail();
    let twin = mail("a@example.com", "Twin", ".");
    [("INBOX", ""), ("INBOX", ""), ("Bin", "\\Seen")]
        .iter()
        .for_each(|(folder, flags)| scene.put(folder, flags, "01-Jan-2024", &twin));
    scene.changes(&[about("twin"), bare("trash")]);
    let report = scene.done(&[about("rope"), to("move", "New")]);
    scene.put("New", "", "01-Jan-2024", &twin);
    says(ended(scene.reverse(&report, false), Status::Conflict), "New is not empty");
    assert_eq!((scene.subjects("New"), scene.subjects("INBOX").len()), (vec!["Twin".to_owned()], 3));
}

#[test]
fn a_preview_of_a_folder_that_was_replaced_is_stale() {
    let scene = Scene::new();
    let fill = |subject| {
        scene.imap("CREATE Work");
        scene.put("Work", "", "01-Jan-2024", &mail("a@example.com", subject, "."));
    };
    fill("Same");
    let preview = scene.preview(&[find(&[]), bare("trash")]);
    scene.imap("DELETE Work");
    fill("Same");
    ended(scene.approve(&preview), Status::Conflict);
    assert_eq!(scene.subjects("Work"), ["Same"]);
}

#[test]
fn a_lesser_server_never_loses_mail_that_someone_else_marked() {
    for hidden in [&[][..], &["MOVE"], &["MOVE", "UIDPLUS"]] {
        let mut scene = Scene::with_mail();
        scene.imap("SELECT INBOX");
        scene.imap("STORE 1 +FLAGS (\\Deleted)");
        scene.meddle(hidden, |command| {
            if command.starts_with("EXPUNGE") || command.starts_with("CLOSE") {
                panic!("{command}")
            } else {
                Verdict::Pass
            }
        });
        let report = scene.done(&[about("helmets"), bare("trash")]);
        scene.put("Bin", "", "01-Jan-2024", &mail("a@example.com", "Arrival", "."));
        assert_eq!(scene.found(&[]), ["Booking"]);
        ended(scene.reverse(&report, false), Status::Done);
        assert_eq!(scene.found(&[]), ["Booking", "Helmets"]);
        assert_eq!(scene.column(&[step("find", json!({"in": "Trash"}))], "subject"), ["Arrival"]);
        assert!(scene.subjects("INBOX").contains(&"Rope order \\Deleted \\Seen".into()));
    }
}

#[test]
fn a_refused_copy_keeps_the_original() {
    let mut scene = Scene::with_mail();
    scene.refuse(&["MOVE"], "UID COPY");
    scene.stops(&[about("rope"), bare("flag"), to("move", "New")], Status::Failed, "rolled back");
}

#[test]
fn a_connection_lost_in_the_middle_of_a_move_loses_and_doubles_nothing() {
    for (hidden, verb) in [(&[][..], "UID MOVE"), (&["MOVE"], "UID COPY")] {
        let mut scene = Scene::with_mail();
        let has_failed = AtomicBool::new(false);
        scene.meddle(hidden, move |command| {
            let fails = command.starts_with(verb) && !has_failed.swap(true, Ordering::Relaxed);
            // The cut-off command has finished by the time that Belay looks again.
            std::thread::sleep(std::time::Duration::from_millis(if command.starts_with("LOGIN") { 200 } else { 0 }));
            if fails { Verdict::HangUp } else { Verdict::Pass }
        });
        scene.stops(&[find(&[]), bare("trash")], Status::Failed, "connection was lost");
    }
}

#[test]
fn encoded_folder_names_are_shown_opened_and_made() {
    let scene = Scene::with_mail();
    ["Entw&APw-rfe", "&XfJT0ZAB-", "R&-D"].iter().for_each(|name| drop(scene.imap(&format!("CREATE {name}"))));
    for pair in ["INBOX", "Entwürfe", "已发送", "R&D", "a \"b\" \\ ü"].windows(2) {
        let name = pair[1];
        scene.done(&[
            step("find", json!({"in": pair[0], "where": [test("subject", "contains", "rope")]})),
            to("move", name),
        ]);
        assert_eq!(scene.column(&[step("find", json!({"in": name}))], "folder"), [name]);
    }
    says(ended(scene.run(&[find(&[]), to("move", "a*b")]), Status::Refused), "cannot be a mail folder's name");
}

#[test]
fn attachments_get_safe_unused_names_and_the_mail_is_then_filed() {
    let scene = Scene::new();
    scene.put("INBOX", "", "09-Mar-2024", &with_attachments());
    let report = scene.changes(&[
        find(&[]),
        to("save_attachments", "A"),
        json!({"skill": "mail.move", "from": 1, "args": {"to": "Done"}}),
    ]);
    let contents = ["café.pdf", "café (2).pdf", "a.csv"].map(|name| fs::read(scene.path(name)).unwrap());
    assert_eq!(contents, [&b"one"[..], b"two", b"\xe9"]);
    assert_eq!(scene.subjects("Done"), ["Papers"]);
    ended(scene.reverse(&report, false), Status::Done);
    assert_eq!(fs::read_dir(scene.path("")).unwrap().count(), 0);
}

#[test]
fn a_draft_is_saved_and_taken_back_and_nothing_is_sent() {
    let scene = Scene::with_mail();
    scene.changes(&[step("draft", json!({"to": ["Ines"], "subject": "Größe", "body": "Which size?"}))]);
    scene.changes(&[about("booking"), step("draft_reply", json!({"body": "Thanks"}))]);
    assert_eq!(scene.column(&[step("find", json!({"in": "Drafts"}))], "to"), ["hut@example.org", "ines@example.com"]);
    assert_eq!(scene.recipients().len(), 0);
}

#[test]
fn trash_is_the_servers_own_and_not_a_subfolder_of_that_name() {
    let scene = Scene::with_mail();
    scene.imap("CREATE Old/Trash");
    scene.imap("CREATE Trash");
    scene.done(&[about("helmets"), bare("trash")]);
    assert_eq!((scene.subjects("Bin"), scene.subjects("Old/Trash")), (vec!["Helmets".to_owned()], vec![]));
}

#[test]
fn a_folder_goes_before_the_only_account_if_they_have_one_name() {
    let scene = Scene::with_mail();
    let in_me = [step("find", json!({"in": "me"}))];
    assert_eq!(scene.column(&in_me, "subject").len(), 3);
    scene.imap("CREATE me");
    scene.done(&[about("helmets"), to("move", "me")]);
    assert_eq!(scene.column(&in_me, "subject"), ["Helmets"]);
}

#[test]
fn later_steps_see_mail_as_it_will_be_filed() {
    let scene = Scene::with_mail();
    let shown = step("rows.columns", json!({"fields": ["folder", "flagged"]}));
    scene.done(&[
        about("helmets"),
        bare("flag"),
        to("move", "Gear"),
        shown,
        step("report.export", json!({"name": "a.csv"})),
    ]);
    assert_eq!(fs::read_to_string(scene.path("a.csv")).unwrap(), "folder,flagged\nGear,true\n");
}

#[test]
fn a_move_that_finds_nothing_in_the_inbox_does_not_turn_to_filed_mail() {
    let scene = Scene::with_mail();
    scene.imap("CREATE Kept");
    scene.put("Kept", "", "01-Jan-2024", &mail("hut@example.org", "Old booking", "."));
    for _ in 0..2 {
        scene.done(&[about("booking"), to("move", "Huts")]);
        assert_eq!((scene.subjects("Kept").len(), scene.subjects("Huts").len()), (1, 1));
    }
}

#[test]
fn undo_keeps_a_new_folder_whose_mail_is_only_marked_as_deleted() {
    let scene = Scene::new();
    let report = scene.done(&[step("new_folder", json!({"name": "Permits"}))]);
    scene.put("Permits", "\\Deleted", "01-Jan-2024", &mail("a@example.com", "Permit", "."));
    says(ended(scene.reverse(&report, false), Status::Conflict), "Permits is not empty");
    assert_eq!(scene.subjects("Permits"), ["Permit \\Deleted"]);

    let mut scene = Scene::with_mail();
    scene.meddle(&["MOVE", "UIDPLUS"], |_| Verdict::Pass);
    let report = scene.done(&[about("helmets"), to("move", "Gear")]);
    says(ended(scene.reverse(&report, false), Status::Conflict), "Gear is not empty");
    assert_eq!(scene.column(&[step("find", json!({"in": "INBOX"}))], "subject").len(), 3);
}

#[test]
fn mail_is_a_table_that_can_be_joined_and_changed() {
    let scene = Scene::with_mail();
    let steps = |notation| belay_plan::Plan::from_notation(notation, registry().package()).unwrap().steps;
    scene.changes(&steps("UPDATE mail SET flagged = 1 WHERE sender LIKE '%Ines%' AND during(received, '2024-02')"));
    assert_eq!(scene.subjects("INBOX"), ["Booking \\Flagged", "Helmets \\Flagged", "Rope order \\Seen"]);
    std::fs::write(scene.path("huts.csv"), "name,email\nHigh Hut,HUT@example.org\n").unwrap();
    scene.changes(&steps(
        "UPDATE mail SET folder = 'Huts', unread = false WHERE address IN (SELECT email FROM 'A/huts.csv')",
    ));
    assert_eq!(scene.subjects("Huts"), ["Booking \\Flagged \\Seen"]);
    scene.changes(&steps("DELETE FROM mail ORDER BY date DESC OFFSET 1 PER address"));
    assert_eq!(scene.subjects("Bin"), ["Rope order \\Seen"]);
}
