//! What a change stores: values from other fields, appended rows, decimals and BLOBs.

use crate::scene::*;

const BLOB_BYTES: usize = 300_000;

fn append(table: &str) -> Value {
    step("db.append", json!({"in": format!("db.{table}")}))
}

fn join(file: &str, on: &str) -> Value {
    step("db.join", json!({"with": format!("A/{file}"), "on": on}))
}

/// `photos` has a key and `loose` has none. Each has three rows with large BLOBs that differ.
fn album(engine: Engine) -> Scene {
    let blob = |digit: &str| match engine {
        Engine::Sqlite => format!("x'{}'", digit.repeat(2 * BLOB_BYTES)),
        Engine::Postgres => format!("'\\x{}'", digit.repeat(2 * BLOB_BYTES)),
    };
    let binary = if engine == Engine::Sqlite { "blob" } else { "bytea" };
    let rows = format!("(1, 'raw', {}), (2, 'raw', {}), (3, 'kept', {})", blob("1"), blob("e"), blob("0"));
    Scene::new(
        engine,
        &format!(
            "CREATE TABLE photos (id integer PRIMARY KEY, state text, image {binary}); INSERT INTO photos VALUES {rows};
            CREATE TABLE loose (state text, image {binary}); INSERT INTO loose SELECT state, image FROM photos;"
        ),
    )
}

fn bytes_in_the_home(scene: &Scene) -> usize {
    let files = std::fs::read_dir(&scene.world.home).unwrap().map(|entry| entry.unwrap().path());
    let journal = files.filter(|path| path.is_file()).map(|path| std::fs::read(path).unwrap());
    journal.map(|bytes| bytes.len()).sum()
}

on_both! {
    fn a_cell_is_set_from_a_field_of_any_kind(engine) {
        let shop = Scene::new(engine, SHOP);
        std::fs::write(shop.path("news.csv"), "id,state,day,due\n1,sent,2024-06-01,7.25\n2,lost,,\n").unwrap();
        let joined = [find("orders", &[test("id", "<", 3)]), join("news.csv", "id")];
        let setting = |values: Value| [&joined[..], &[set(values)]].concat();
        shop.refuses(&setting(json!({"total": {"field": "state"}})), "total takes a number");
        shop.refuses(&setting(json!({"placed": {"field": "due"}})), "placed takes a day");
        shop.changes(&setting(json!({"status": {"field": "state"}, "placed": {"field": "day"}, "total": {"field": "due"}})));
        assert_eq!(shop.select("SELECT status, placed, total FROM orders WHERE id < 3 ORDER BY id"), ["sent|2024-06-01|7.25", "lost||"]);
    }

    fn a_row_that_a_join_gives_twice_must_get_one_value(engine) {
        let shop = Scene::new(engine, SHOP);
        std::fs::write(shop.path("news.csv"), "id,state,clerk\n1,sent,Al\n1,sent,Bo\n").unwrap();
        std::fs::write(shop.path("t.csv"), "id,status\n1,open\n").unwrap();
        for table in ["orders", "t.csv"] {
            let setting = |field: &str| [by_id(table, 1), join("news.csv", "id"), set(json!({"status": {"field": field}}))];
            shop.refuses(&setting("clerk"), "both “Al” and “Bo”");
            shop.done(&setting("state"));
            assert_eq!(shop.answer(&[by_id(table, 1), show(&["status"])]), ["sent"]);
        }
    }

    fn rows_are_appended_by_the_names_of_their_columns(engine) {
        let shop = Scene::new(engine, SHOP);
        std::fs::write(shop.path("more.csv"), "Total,Customer ID,placed\n1.25,4,2025-02-03\n,4,\n").unwrap();
        std::fs::write(shop.path("odd.csv"), "total,colour\n1,red\n").unwrap();
        std::fs::write(shop.path("fine.csv"), "total,status\n1.23456,new\n").unwrap();
        shop.refuses(&[find("odd.csv", &[]), append("orders")], "no column “colour”");
        shop.refuses(&[find("fine.csv", &[]), append("orders")], "too few for 1.23456");
        let report = shop.changes(&[find("more.csv", &[]), append("orders")]);
        assert_eq!(report.task.message, "Added 2 rows to db.orders.");
        assert_eq!(shop.select("SELECT id, placed, total FROM orders WHERE customer_id = 4 ORDER BY 1"), ["5|2025-02-03|1.25", "6||"]);
    }

    fn only_money_is_cut_to_two_decimals_and_nothing_to_zero(engine) {
        let scene = Scene::new(engine, "CREATE TABLE t (id SERIAL, ml integer, litres numeric, price numeric, dose numeric(6, 2));
            INSERT INTO t (ml, litres, price, dose) VALUES (3, 0, 1, 0), (1237, 0, 1, 0);");
        let thousandth = |column: &str| set(json!({column: {"formula": "{ml} / 1000"}}));
        scene.changes(&[find("t", &[]), thousandth("litres"), find("t", &[]), thousandth("price")]);
        assert_eq!(scene.select("SELECT litres, price FROM t ORDER BY id"), ["0.003|0.003", "1.237|1.24"]);
        scene.refuses(&[by_id("t", 2), thousandth("dose")], "dose holds 2 decimals");
        scene.refuses(&[by_id("t", 1), thousandth("ml")], "ml holds 0 decimals");
        scene.refuses(&[by_id("t", 1), set(json!({"dose": 0.001}))], "too few for 0.001");
    }

    fn an_update_keeps_only_the_digests_of_untouched_blobs(engine) {
        let scene = album(engine);
        for table in ["photos", "loose"] {
            let before = bytes_in_the_home(&scene);
            let raw = find(table, &[test("state", "=", "raw")]);
            let report = scene.done(&[raw, set(json!({"state": "seen"}))]);
            assert!(bytes_in_the_home(&scene) < before + BLOB_BYTES);
            ended(scene.reverse(&report, false), Status::Done);
            assert_eq!(scene.select(&format!("SELECT count(*) FROM {table} WHERE state = 'raw'")), ["2"]);
        }
    }

    fn a_blob_that_changed_since_the_preview_is_noticed(engine) {
        let scene = album(engine);
        let preview = scene.preview(&[by_id("photos", 1), set(json!({"state": "seen"}))]);
        scene.sql("UPDATE photos SET image = (SELECT image FROM photos WHERE id = 2) WHERE id = 1");
        assert_ne!(scene.approve(&preview).task.status, Status::Done);
        assert_eq!(scene.select("SELECT state FROM photos WHERE id = 1"), ["raw"]);
    }

    fn blobs_that_go_come_back_and_copies_keep_them(engine) {
        let scene = album(engine);
        let state = |table: &str, state: &str| find(table, &[test("state", "=", state)]);
        scene.changes(&[find("photos", &[]), step("db.import", json!({"in": "db", "name": "spare"}))]);
        scene.changes(&[state("photos", "kept"), append("spare")]);
        assert_eq!(scene.select("SELECT count(*) FROM spare JOIN photos USING (id, image)"), ["4"]);
        for table in ["photos", "loose"] {
            scene.changes(&[state(table, "raw"), set(json!({"state": "bad"})), state(table, "bad"), delete()]);
            scene.changes(&[state(table, "kept"), set(json!({"image": null}))]);
        }
    }
}

#[test]
fn a_file_keeps_the_digits_of_a_small_result() {
    let scene = Scene::with_file("t.csv", "ml,litres\n2,0\n1250,1.0\n");
    scene.done(&[find("t.csv", &[]), set(json!({"litres": {"formula": "{ml} / 1000"}}))]);
    assert_eq!(scene.text("t.csv"), "ml,litres\n2,0.002\n1250,1.25\n");
}

#[test]
fn a_strict_table_takes_and_fills_columns_of_every_kind() {
    let scene =
        Scene::new(Engine::Sqlite, "CREATE TABLE t (id INTEGER PRIMARY KEY) STRICT; INSERT INTO t VALUES (1), (2);");
    for (holds, first, second) in
        [("text", "a", "b"), ("number", "2", "2.5"), ("date", "2024-01-02", "2024-03-04"), ("flag", "no", "yes")]
    {
        let add =
            step("db.add_column", json!({"in": "db.t", "name": format!("my {holds}"), "holds": holds, "value": first}));
        scene.changes(&[add, by_id("t", 2), set(json!({format!("my {holds}"): second}))]);
    }
    assert_eq!(scene.select("SELECT * FROM t"), ["1|a|2|2024-01-02|0", "2|b|2.5|2024-03-04|1"]);
}
