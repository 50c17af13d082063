//! Several steps with a send at the end: the hold, failures and restarts.

use std::fs;
use std::time::Duration;

use crate::scene::*;
use crate::sending::{PEOPLE, merge};

/// Makes a report of the orders, saves it, and mails it to each manager.
fn flagship(scene: &mut Scene) -> Vec<Value> {
    let path = scene.world.home.with_file_name("shop.sqlite");
    let sql = "CREATE TABLE staff (id integer PRIMARY KEY, name text, email text, role text);
        CREATE TABLE orders (placed date, total real, staff_id integer REFERENCES staff);
        INSERT INTO staff VALUES (1, 'Ada', 'ada@example.com', 'manager'), (2, 'Bo', 'bo@example.com', 'clerk'), (3, 'Cy', 'cy@example.com', 'manager');
        INSERT INTO orders VALUES ('2024-01-05', 10.5, 2), ('2024-01-09', 2, 2), ('2024-02-01', 7, 3);";
    rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
    scene.world.places.push(Place::new("shop", PlaceKind::Database, path.to_str().unwrap()));
    vec![
        step("db.find", json!({"in": "shop.orders"})),
        step("rows.sum", json!({"field": "total", "by": "month(placed)"})),
        step("report.write", json!({"name": "Sales.md", "in": "A"})),
        bare("attach"),
        step("db.find", json!({"in": "shop.staff", "where": [test("role", "=", "manager")]})),
        bare("merge"),
    ]
}

#[test]
fn a_report_for_all_managers_is_one_task_that_survives_a_restart() {
    let mut scene = Scene::new();
    let steps = flagship(&mut scene);
    let preview = scene.preview(&steps);
    assert_eq!(preview.task.message, "Send 2 mails and create 1 file in A.");
    scene.executor = open(&scene.world.home);
    let held = ended(
        scene.send_watched(Command::Approve { id: preview.task.id, preview: preview.task.preview }, &Unwatched),
        Status::Held,
    );
    assert!(scene.path("Sales.md").exists());

    scene.executor = open(&scene.world.home);
    ended(scene.send_watched(Command::Release { id: held.task.id.clone() }, &Unwatched), Status::Interrupted);
    assert_eq!(scene.recipients().len(), 0);
    ended(scene.send(Command::Resume { id: held.task.id }), Status::Done);
    assert_eq!(scene.recipients(), ["ada@example.com", "cy@example.com"]);
    assert!(scene.delivered()[1].1.attachment(0).unwrap().text_contents().unwrap().contains("| 2024-01 | 12.50 |"));
    assert_eq!(fs::read_dir(scene.path("")).unwrap().count(), 1);
}

#[test]
fn undo_from_any_process_cancels_what_is_held_and_all_before_it() {
    let mut scene = Scene::new();
    let steps = flagship(&mut scene);
    scene.world.limits.hold = Duration::from_secs(600);
    let id = ended(scene.send_watched(propose(&steps, Consent::Given), &Unwatched), Status::Held).task.id;
    assert!(
        scene
            .executor
            .execute(Command::Release { id: id.clone() }, Caller::Terminal, &scene.world, &Unwatched)
            .is_err()
    );
    let undo = Command::Reverse(Reversal::default(), Consent::Given);
    ended(
        scene.show(&open(&scene.world.home).execute(undo, Caller::Window, &scene.world, &Unwatched).unwrap()),
        Status::Done,
    );
    ended(scene.send_watched(Command::Release { id }, &Unwatched), Status::Rejected);
    assert_eq!((scene.recipients().len(), scene.path("Sales.md").exists()), (0, false));
}

#[test]
fn a_send_that_cannot_begin_rolls_the_earlier_steps_back() {
    let mut scene = Scene::new();
    let steps = flagship(&mut scene);
    scene.meddle_with_smtp(|_| Some("554 No service here".into()));
    scene.stops(&steps, Status::Failed, "rolled back");
    assert!(!scene.path("Sales.md").exists());
}

#[test]
fn mail_is_not_sent_from_rows_that_have_changed_since_the_preview() {
    let scene = Scene::new();
    let preview = scene.preview(&merge(&scene, PEOPLE));
    fs::write(scene.path("people.csv"), PEOPLE.replace(",5", ",0")).unwrap();
    says(ended(scene.approve(&preview), Status::Conflict), "rows that its mail was written from");
    assert_eq!(scene.recipients().len(), 0);
}

#[test]
fn a_template_reaches_the_linked_row_and_an_unticked_row_gets_nothing() {
    let mut scene = Scene::new();
    flagship(&mut scene);
    scene.template("sold", "Subject: {{ total }} for {{ staff_name }}\nWell done, {{ name }}.");
    let all =
        scene.preview(&[step("db.find", json!({"in": "shop.orders"})), step("merge", json!({"template": "sold"}))]);
    let rest =
        scene.send(Command::Untick { id: all.task.id.clone(), items: all.effects[1].item.iter().cloned().collect() });
    ended(scene.approve(&rest), Status::Done);
    assert_eq!(scene.subjects("Sent"), ["10.50 for Bo \\Seen", "7.00 for Cy \\Seen"]);
}

#[test]
fn a_zip_that_is_only_sent_is_saved_nowhere() {
    let scene = Scene::new();
    fs::write(scene.path("a.txt"), "a").unwrap();
    let report =
        scene.done(&[step("files.find", json!({"in": "A"})), bare("files.zip"), bare("attach"), to("send", ["me"])]);
    assert_eq!((report.effects.len(), scene.delivered()[0].1.subject()), (1, Some("a.zip")));
}
