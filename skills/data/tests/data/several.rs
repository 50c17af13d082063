//! Several changes to one table in one task.

use crate::scene::*;

fn from(source: u32, mut step: Value) -> Value {
    step["from"] = json!(source);
    step
}

fn insert(table: &str, values: Value) -> Value {
    step("db.insert", json!({"in": format!("db.{table}"), "set": values}))
}

fn add_column(table: &str, name: &str, holds: &str) -> Value {
    step("db.add_column", json!({"in": format!("db.{table}"), "name": name, "holds": holds}))
}

fn summaries(report: &Report) -> Vec<&str> {
    report.effects.iter().map(|effect| effect.summary.as_str()).collect()
}

on_both! {
    fn a_new_column_is_filled_with_categories(engine) {
        let scene = Scene::new(engine, "CREATE TABLE t (id SERIAL, who text); INSERT INTO t (who) VALUES ('A'), ('B'), ('A');");
        let plan = "SELECT * FROM t; db.categorise by 'who' column 'kind' choices 'x, y' decided {A: 'x', B: 'y'}";
        scene.changes(&scene.steps(plan));
        assert_eq!(scene.select("SELECT kind FROM t ORDER BY id"), ["x", "y", "x"]);
    }

    fn a_second_update_finds_what_the_first_has_done(engine) {
        let shop = Scene::new(engine, SHOP);
        let report = shop.changes(&[
            by_id("orders", 2),
            set(json!({"status": "late"})),
            find("orders", &[test("status", "=", "late")]),
            set(json!({"status": "chased", "total": 3.5})),
        ]);
        assert_eq!(summaries(&report)[0], "orders 2: status open → late");
        assert!(summaries(&report)[1].starts_with("orders 2: status late → chased"));
        assert_eq!(shop.select("SELECT id FROM orders WHERE status = 'chased' AND total = 3.5"), ["2"]);
    }

    fn rows_that_were_found_once_are_followed_through_each_change(engine) {
        let shop = Scene::new(engine, SHOP);
        let raise = || from(1, set(json!({"quantity": {"by": 1}})));
        shop.changes(&[find("lines", &[]), raise(), raise(), raise()]);
        assert_eq!(shop.select("SELECT quantity FROM lines ORDER BY 1"), ["4", "4", "5", "103"]);
        shop.changes(&[find("lines", &[test("item", "=", "cam")]), raise(), from(1, delete()), raise()]);
        assert_eq!(shop.select("SELECT quantity FROM lines ORDER BY 1"), ["5", "103"]);
    }

    fn rows_without_a_key_are_not_taken_for_what_they_were(engine) {
        let scene = Scene::new(engine, "CREATE TABLE t (n integer); INSERT INTO t VALUES (1), (2), (2), (3);");
        scene.changes(&[find("t", &[]), set(json!({"n": {"by": 1}})), find("t", &[test("n", "=", 2)]), delete()]);
        assert_eq!(scene.select("SELECT n FROM t ORDER BY 1"), ["3", "3", "4"]);
    }

    fn unique_values_are_swapped_through_a_third(engine) {
        let scene = Scene::new(engine, "CREATE TABLE t (code text PRIMARY KEY, n integer); INSERT INTO t VALUES ('a', 1), ('b', 2);");
        let coded = |code: &str| find("t", &[test("code", "=", code)]);
        let recode = |code: &str| set(json!({"code": code}));
        scene.changes(&[coded("a"), recode("x"), coded("b"), recode("a"), from(1, recode("b"))]);
        assert_eq!(scene.select("SELECT * FROM t ORDER BY 1"), ["a|2", "b|1"]);
    }

    fn a_delete_after_an_update_still_cascades(engine) {
        let shop = Scene::new(engine, SHOP);
        shop.changes(&[by_id("orders", 4), set(json!({"customer_id": 2})), by_id("customers", 2), delete()]);
        assert_eq!(shop.select("SELECT id FROM orders ORDER BY 1"), ["1", "2"]);
        assert_eq!(shop.select("SELECT order_id FROM lines"), ["1"]);
    }

    fn a_new_row_is_changed_and_a_later_read_sees_it(engine) {
        let shop = Scene::new(engine, SHOP);
        let named = || find("customers", &[test("first_name", "=", "Di")]);
        shop.changes(&[
            insert("customers", json!({"first_name": "Di"})),
            named(),
            set(json!({"city": "Bern"})),
            named(),
            show(&["id", "city"]),
            step("report.export", json!({"name": "new.csv"})),
        ]);
        assert_eq!(shop.text("new.csv"), "id,city\n5,Bern\n");
        assert_eq!(shop.select("SELECT city FROM customers WHERE id = 5"), ["Bern"]);
    }

    fn a_read_sees_a_change_that_was_made_in_pages(engine) {
        let shop = Scene::new(engine, SHOP);
        let export = step("report.export", json!({"name": "void.csv"}));
        let void = find("orders", &[test("status", "=", "void")]);
        shop.changes(&[by_id("orders", 3), set(json!({"status": "void"})), void, show(&["id"]), export]);
        assert_eq!(shop.text("void.csv"), "id\n3\n");
    }

    fn changed_rows_are_exported_and_then_deleted(engine) {
        let shop = Scene::new(engine, SHOP);
        let void = find("orders", &[test("status", "=", "void")]);
        let export = step("report.export", json!({"name": "void.csv"}));
        shop.changes(&[by_id("orders", 3), set(json!({"status": "void"})), void, export, from(3, delete())]);
        assert!(shop.text("void.csv").contains("void,19.99"));
        assert_eq!(shop.select("SELECT id FROM orders ORDER BY 1"), ["1", "2", "4"]);
    }

    fn a_new_column_is_filled(engine) {
        let shop = Scene::new(engine, SHOP);
        for table in ["orders", "lines"] {
            let factor = if table == "orders" { "{id} * 1.5" } else { "{quantity} * 1.5" };
            shop.changes(&[
                add_column(table, "points", "number"),
                find(table, &[]),
                set(json!({"points": {"formula": factor}})),
                add_column(table, "seen", "flag"),
                find(table, &[test("points", ">", 2.5)]),
                set(json!({"seen": true})),
            ]);
        }
        assert_eq!(shop.select("SELECT id FROM orders WHERE seen ORDER BY 1"), ["2", "3", "4"]);
        assert_eq!(shop.select("SELECT quantity FROM lines WHERE seen ORDER BY 1"), ["2", "100"]);
        shop.changes(&[by_id("customers", 1), add_column("customers", "since", "date"), from(1, set(json!({"since": "2020-02-03"})))]);
        assert_eq!(shop.select("SELECT id FROM customers WHERE since = '2020-02-03'"), ["1"]);
        shop.refuses(&[add_column("notes", "a", "text"), add_column("notes", "A", "text")], "already has a column");
    }

    fn an_imported_table_is_changed(engine) {
        let shop = Scene::new(engine, SHOP);
        std::fs::write(shop.path("parts.csv"), "part,stock\nnut,3\nnut,3\ncam,12\npin,0\n").unwrap();
        shop.changes(&[
            find("parts.csv", &[]),
            step("db.import", json!({"in": "db"})),
            find("parts", &[test("stock", "<", 10)]),
            set(json!({"stock": {"by": 5}})),
            find("parts", &[test("stock", "=", 5)]),
            delete(),
            insert("parts", json!({"part": "hex", "stock": 1})),
        ]);
        assert_eq!(shop.select("SELECT * FROM parts ORDER BY 1"), ["cam|12", "hex|1", "nut|8", "nut|8"]);
    }

    fn deletes_do_not_add_up_to_emptying(engine) {
        let shop = Scene::new(engine, SHOP);
        std::fs::write(shop.path("t.csv"), "id\n1\n2\n3\n4\n").unwrap();
        for table in ["orders", "t.csv"] {
            shop.refuses(&[find(table, &[test("id", "<", 4)]), delete(), by_id(table, 4), delete()], "emptying");
        }
    }

    fn a_later_approval_applies_all_or_nothing(engine) {
        let shop = Scene::new(engine, SHOP);
        let steps = [
            add_column("orders", "note", "text"),
            find("orders", &[test("customer.city", "=", "Oslo")]),
            set(json!({"note": "north"})),
            find("orders", &[test("note", "=", "north")]),
            set(json!({"status": "sent"})),
        ];
        for meanwhile in ["UPDATE customers SET city = 'Rome' WHERE id = 3", "UPDATE orders SET total = 6 WHERE id = 4"] {
            let preview = shop.preview(&steps);
            shop.sql(meanwhile);
            let before = shop.picture();
            assert_ne!(shop.approve(&preview).task.status, Status::Done, "{meanwhile}");
            assert_eq!(shop.picture(), before);
            shop.sql("UPDATE customers SET city = 'Oslo' WHERE id = 3");
        }
        let preview = shop.preview(&steps);
        shop.done(&[by_id("orders", 1), set(json!({"status": "void"}))]);
        let report = ended(shop.approve(&preview), Status::Done);
        assert_eq!(shop.select("SELECT id, note FROM orders WHERE status = 'sent'"), ["4|north"]);
        shop.sql("UPDATE orders SET note = 'mine' WHERE id = 1");
        shop.cannot_undo(&report);
    }
}

#[test]
fn a_sqlite_trigger_runs_once_for_each_step() {
    let scene = Scene::new(
        Engine::Sqlite,
        "CREATE TABLE t (id SERIAL, n integer); CREATE TABLE log (what text); INSERT INTO t VALUES (1, 0);
        CREATE TRIGGER noted AFTER UPDATE ON t BEGIN INSERT INTO log VALUES (new.n || hex(randomblob(4))); END;",
    );
    scene.changes(&[by_id("t", 1), set(json!({"n": 1})), by_id("t", 1), set(json!({"n": 2}))]);
    assert_eq!(scene.select("SELECT substr(what, 1, 1) FROM log"), ["1", "2"]);
}

#[test]
fn a_csv_file_is_edited_twice() {
    let original = "id,state\n1,new\n2,new\n3,new\n";
    let scene = Scene::with_file("t.csv", original);
    let stale = [by_id("t.csv", 3), by_id("t.csv", 1), delete(), from(1, delete())];
    scene.refuses(&stale, "second task");
    let add = step("db.insert", json!({"in": "A/t.csv", "set": {"id": 4}}));
    let report = scene.done(&[
        by_id("t.csv", 1),
        delete(),
        add,
        find("t.csv", &[test("id", ">", 2)]),
        set(json!({"state": "old"})),
    ]);
    assert_eq!(scene.text("t.csv"), "id,state\n2,new\n3,old\n4,old\n");
    ended(scene.reverse(&report, false), Status::Done);
    assert_eq!(scene.text("t.csv"), original);
}
