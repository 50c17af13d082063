//! What is particular to PostgreSQL: row security, privileges, time zones and poolers.

use std::process::Command;

use crate::scene::*;

const LETTERS: &str = "CREATE TABLE clients (id integer PRIMARY KEY); INSERT INTO clients VALUES (1), (2), (3);
    CREATE TABLE letters (id integer PRIMARY KEY, client_id integer REFERENCES clients ON DELETE ACTION, is_secret boolean);
    INSERT INTO letters VALUES (1, 1, false), (2, 1, true), (3, 2, false);
    ALTER TABLE letters ENABLE ROW LEVEL SECURITY; CREATE POLICY open ON letters USING (NOT is_secret);";

/// Belay connects as a new user, who owns nothing. `CLERK` in `grants` stands for that user.
fn as_a_clerk(sql: &str, grants: &str) -> Scene {
    let mut scene = Scene::new(Engine::Postgres, sql);
    let clerk = format!("clerk_{}", scene.select("SELECT lower(current_database())")[0]);
    scene.sql(&format!("CREATE ROLE {clerk} LOGIN PASSWORD '{PASSWORD}'; {}", grants.replace("CLERK", &clerk)));
    scene.world.places[0].address = scene.world.places[0].address.replace("tester", &clerk);
    scene
}

#[test]
fn no_cascade_reaches_a_hidden_row() {
    for action in ["CASCADE", "SET NULL"] {
        let scene = as_a_clerk(&LETTERS.replace("ACTION", action), "GRANT ALL ON clients, letters TO CLERK");
        scene.refuses(&[by_id("clients", 1), delete()], "could cascade into");
        scene.changes(&[by_id("clients", 2), delete()]);

        // Nor one that came after the preview, or after the task that is being undone.
        let preview = scene.preview(&[by_id("clients", 3), delete()]);
        let insert = scene.done(&[step("db.insert", json!({"in": "db.clients", "set": {"id": 4}}))]);
        scene.sql("INSERT INTO letters VALUES (8, 3, true), (9, 4, true)");
        let before = scene.picture();
        assert_ne!(scene.approve(&preview).task.status, Status::Done);
        scene.cannot_undo(&insert);
        assert_eq!(scene.picture(), before);
    }
}

#[test]
fn no_cascade_reaches_a_table_that_cannot_be_read() {
    let scene = as_a_clerk(&LETTERS.replace("ACTION", "CASCADE"), "GRANT ALL ON clients TO CLERK");
    scene.refuses(&[by_id("clients", 2), delete()], "could cascade into");
}

#[test]
fn a_change_whose_inverse_is_not_permitted_is_marked_as_lasting() {
    let scene = as_a_clerk(
        SHOP.replace("ON DELETE CASCADE", "").as_str(),
        "GRANT SELECT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO CLERK",
    );
    assert!(scene.changes(&[by_id("orders", 2), set(json!({"status": "paid"}))]).task.undoable);
    let both = [by_id("orders", 1), set(json!({"status": "void"})), by_id("orders", 2), delete()];
    scene.refuses(&both, "only some of these changes could be undone");
    assert!(!scene.done(&[by_id("orders", 2), delete()]).task.undoable);
}

#[test]
fn views_and_defaults_reckon_in_the_servers_time_zone() {
    let scene = Scene::new(Engine::Postgres, "CREATE TABLE calls (id integer PRIMARY KEY, at timestamptz,
            day date DEFAULT '2024-05-01 02:00+00'::timestamptz::date);
        INSERT INTO calls VALUES (1, '2024-05-01 02:00:00.25+00'), (2, 'infinity'), (3, '0044-03-15 12:00+00 BC'), (4, NULL);
        CREATE VIEW days AS SELECT at::date AS day FROM calls WHERE id = 1");
    let set_zone = |zone: &str| {
        scene.sql(&format!(
            r#"ALTER DATABASE "{}" SET timezone = '{zone}'"#,
            scene.select("SELECT current_database()")[0]
        ));
    };
    set_zone("America/Lima");
    assert_eq!(scene.answer(&[find("days", &[])]), ["2024-04-30"]);
    scene.changes(&[step("db.insert", json!({"in": "db.calls", "set": {"id": 5}}))]);
    assert_eq!(scene.select("SELECT day FROM calls WHERE id = 5"), ["2024-04-30"]);

    let before = scene.picture();
    let report = scene.done(&[find("calls", &[test("id", "<", 5)]), delete()]);
    set_zone("Asia/Kathmandu");
    ended(scene.reverse(&report, false), Status::Done);
    assert_eq!(scene.picture(), before);
}

#[test]
fn a_poolers_session_is_left_as_it_was() {
    let mut scene = Scene::new(Engine::Postgres, SHOP);
    let pooler = std::env::var("BELAY_TEST_POOLER_PORT").expect("this test needs PgBouncer: run scripts/test");
    let direct = std::env::var("BELAY_TEST_POSTGRES_PORT").unwrap();
    let address = scene.world.places[0].address.replace(&direct, &pooler);
    scene.world.places[0].address = address.clone();
    // The pool has one session, so another client gets the very one that Belay used.
    let session = || {
        let state = "SELECT name FROM pg_settings WHERE source = 'session' AND name != 'application_name'
            UNION ALL SELECT name FROM pg_prepared_statements UNION ALL SELECT name FROM pg_cursors";
        let output =
            Command::new("psql").args(["-AtX", &address, "-c", state]).env("PGPASSWORD", PASSWORD).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let before = session();
    scene.answer(&[find("orders", &[test("customer.city", "=", "Oslo")])]);
    scene.changes(&[by_id("customers", 1), delete()]);
    scene.refuses(&[by_id("orders", 3), set(json!({"total": -1}))], "check");
    assert_eq!(session(), before);
}
