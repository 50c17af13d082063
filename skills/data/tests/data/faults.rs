use std::fs;
use std::sync::Arc;

use crate::scene::*;

/// Calls a function whenever a stage reports progress. It returns whether to stop.
struct At<F: Fn() -> bool>(Stage, F, std::cell::Cell<bool>);

impl<F: Fn() -> bool> Watch for At<F> {
    fn report(&self, progress: Progress) {
        self.2.set(self.2.get() || progress.stage == self.0 && self.1());
    }

    fn is_cancelled(&self) -> bool {
        self.2.get()
    }
}

fn at(stage: Stage, act: impl Fn() -> bool) -> impl Watch {
    At(stage, act, false.into())
}

#[track_caller]
fn fails(report: Report, cause: &str) {
    let message = ended(report, Status::Failed).task.message;
    assert!(message.contains(cause) && message.contains("Nothing was changed"), "{message}");
}

on_both! {
    fn what_the_database_or_the_policy_forbids_is_named(engine) {
        let mut shop = Scene::new(engine, SHOP);
        shop.refuses(&[find("orders", &[]), set(json!({"total": {"by": -1}}))], "check constraint");
        shop.refuses(&[by_id("customers", 2), set(json!({"email": "ek@example.com"}))], "unique constraint");
        shop.refuses(&[by_id("orders", 2), set(json!({"customer_id": 99}))], "foreign key");
        shop.refuses(&[by_id("orders", 2), set(json!({"total": "lots"}))], "takes a number");
        shop.refuses(&[find("ordres", &[])], "no table “ordres”");
        shop.refuses(&[find("orders", &[]), delete()], "not authorised");
        shop.refuses(&[step("db.drop", json!({"in": "db.orders"}))], "not authorised");
        shop.world.places[0].read_only = true;
        shop.refuses(&[by_id("orders", 1), delete()], "read-only");
    }

    fn a_deferred_foreign_key_is_refused_at_the_preview(engine) {
        let scene = Scene::new(engine, "CREATE TABLE p (id SERIAL, n integer); INSERT INTO p (n) VALUES (0);
            CREATE TABLE c (id SERIAL, p integer REFERENCES p DEFERRABLE INITIALLY DEFERRED); INSERT INTO c (p) VALUES (1);");
        ended(scene.run(&[by_id("p", 1), delete()]), Status::Refused);
        ended(scene.run(&[by_id("c", 1), set(json!({"p": 2}))]), Status::Refused);
    }

    fn a_preview_holds_no_lock_and_goes_stale(engine) {
        let shop = Scene::new(engine, SHOP);
        for outside in ["UPDATE orders SET status = 'paid' WHERE id = 2", "INSERT INTO lines VALUES (2, 'late', 1, 1)"] {
            let preview = shop.preview(&[by_id("orders", 2), delete()]);
            shop.sql(outside);
            let before = shop.picture();
            ended(shop.approve(&preview), Status::Conflict);
            assert_eq!(shop.picture(), before);
        }
    }

    fn a_locked_row_is_waited_for_briefly(engine) {
        let shop = Scene::new(engine, SHOP);
        let before = shop.picture();
        let preview = shop.preview(&[by_id("orders", 2), set(json!({"status": "void"}))]);
        shop.sql("BEGIN; UPDATE orders SET total = 1 WHERE id = 2");
        fails(shop.approve(&preview), "busy");
        shop.sql("ROLLBACK");
        assert_eq!(shop.picture(), before);
    }

    fn an_endless_query_can_be_stopped(engine) {
        let scene = Scene::new(engine, "CREATE VIEW endless AS WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n FROM c");
        let count = propose(&[find("endless", &[]), step("rows.count", json!({}))], Consent::Given);
        ended(scene.send_watched(count, &at(Stage::Looking, || true)), Status::Rejected);
    }

    fn several_changes_are_found_to_be_all_done_or_not_begun(engine) {
        let shop = Scene::new(engine, SHOP);
        let status = |status: &str| [by_id("orders", 2), set(json!({"status": status}))];
        let quantity = |by: i32| [find("lines", &[test("item", "=", "cam")]), set(json!({"quantity": {"by": by}}))];
        let column = [step("db.add_column", json!({"in": "db.notes", "name": "kept", "holds": "flag", "value": "yes"}))];
        let forget = [find("notes", &[test("customer_id", "=", 1)]), delete()];
        let plans = [
            // Its last step leaves the status as it was at first.
            [&[by_id("orders", 2), set(json!({"total": 9}))][..], &status("void"), &status("open")].concat(),
            [quantity(2), quantity(-1)].concat(),
            [&column[..], &forget].concat(),
            [&forget[..], &column].concat(),
        ];
        let before = shop.picture();
        for plan in plans {
            for (stage, outcome) in [(Stage::Applying, "Nothing was changed."), (Stage::Verifying, "rolled back.")] {
                let report = shop.send_watched(propose(&plan, Consent::Given), &at(stage, || true));
                assert!(report.task.message.ends_with(outcome), "{}", report.task.message);
                assert_eq!(shop.picture(), before);
            }
        }
    }

    fn stopping_after_the_commit_rolls_the_task_back(engine) {
        let shop = Scene::new(engine, SHOP);
        let before = shop.picture();
        let report = shop.send_watched(propose(&[by_id("customers", 1), delete()], Consent::Given), &at(Stage::Verifying, || true));
        assert!(ended(report, Status::Failed).task.message.contains("rolled back"));
        assert_eq!(shop.picture(), before);
    }
}

#[test]
fn a_damaged_file_is_named() {
    let shop = Scene::new(Engine::Sqlite, SHOP);
    fs::write(&shop.world.places[0].address, [7; 8192]).unwrap();
    fails(shop.run(&[find("orders", &[])]), "damaged");
}

#[test]
fn a_lost_connection_changes_nothing() {
    let shop = Scene::new(Engine::Postgres, SHOP);
    let before = shop.picture();
    let preview = shop.preview(&[by_id("customers", 1), delete()]);
    let cut = || {
        shop.select("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'belay' AND datname = current_database()").len() > 99
    };
    let approve = Command::Approve { id: preview.task.id, preview: None };
    fails(shop.send_watched(approve, &at(Stage::Applying, cut)), "connection");
    assert_eq!(shop.picture(), before);
}

#[test]
fn the_password_and_the_certificate_are_checked() {
    let mut shop = Scene::new(Engine::Postgres, SHOP);
    let plain = shop.world.places[0].address.clone();
    let authority = std::env::var("BELAY_TEST_SERVERS").unwrap() + "/ca.pem";
    let mut through = |address: String| {
        shop.world.places[0].address = address;
        shop.run(&[by_id("orders", 1)])
    };
    let named = plain.replace("127.0.0.1", "localhost");
    fails(through(format!("{named}?sslmode=require")), "certificate");
    fails(through(format!("{plain}?sslmode=require&sslrootcert={authority}")), "certificate");
    ended(through(format!("{named}?sslmode=require&sslrootcert={authority}")), Status::Done);
    shop.world.secrets = Arc::new(Some("wrong".to_owned()));
    fails(shop.run(&[by_id("orders", 1)]), "password authentication failed");
}

#[test]
fn a_database_in_use_is_copied_whole_and_moved_with_its_side_files() {
    let scene = Scene::new(Engine::Sqlite, "");
    let writer = rusqlite::Connection::open(scene.path("live.db")).unwrap();
    writer.execute_batch("PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; CREATE TABLE t (n); INSERT INTO t VALUES (1), (2), (3)").unwrap();
    let names = |folder: &str| {
        fs::read_dir(scene.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect::<std::collections::BTreeSet<_>>()
    };
    scene.done(&[step("files.find", json!({"in": "A"})), step("files.copy", json!({"to": "A/backup"}))]);
    assert_eq!(names("backup"), ["live.db".to_owned()].into());
    let backup = rusqlite::Connection::open(scene.path("backup/live.db")).unwrap();
    let check = "SELECT count(*) || (SELECT * FROM pragma_integrity_check) FROM t";
    assert_eq!(backup.query_row(check, [], |row| row.get::<_, String>(0)).unwrap(), "3ok");
    drop(backup);
    scene.done(&[step("files.pick", json!({"path": "A/live.db"})), step("files.move", json!({"to": "A/backup"}))]);
    assert_eq!(
        names("backup"),
        ["live (2).db", "live (2).db-shm", "live (2).db-wal", "live.db"].map(str::to_owned).into()
    );
}
