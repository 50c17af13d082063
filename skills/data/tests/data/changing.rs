use crate::scene::*;

fn summaries(report: &Report) -> Vec<&str> {
    report.effects.iter().map(|effect| effect.summary.as_str()).collect()
}

fn insert(table: &str, values: Value) -> Value {
    step("db.insert", json!({"in": format!("db.{table}"), "set": values}))
}

on_both! {
    fn an_update_shows_each_row_and_rounds_to_its_column(engine) {
        let shop = Scene::new(engine, SHOP);
        let report = shop.changes(&[by_id("orders", 3), set(json!({"total": {"by": "+10%"}, "status": "open"}))]);
        assert_eq!(report.task.message, "Updated 1 row in db.orders.");
        assert_eq!(summaries(&report), ["orders 3: status paid → open, total 19.99 → 21.99"]);
        shop.changes(&[find("lines", &[]), set(json!({"quantity": {"formula": "{quantity} * 1.5 + {order.customer_id}"}}))]);
        assert_eq!(shop.select("SELECT quantity FROM lines ORDER BY 1"), ["4", "4", "4", "153"]);
    }

    fn a_delete_shows_and_restores_its_cascades(engine) {
        let shop = Scene::new(engine, SHOP);
        let report = shop.changes(&[by_id("customers", 2), delete()]);
        let mut kinds: Vec<_> = report.effects.iter().map(|effect| effect.kind.as_str()).collect();
        kinds.sort_unstable();
        assert_eq!(kinds, ["row.delete", "row.delete", "row.delete", "row.delete", "row.update"]);
        assert!(report.task.message.starts_with("Deleted 1 row in db.customers"), "{}", report.task.message);
        assert_eq!(shop.select("SELECT body FROM notes WHERE customer_id IS NULL"), ["pays late"]);
    }

    fn an_insert_takes_defaults_and_one_of_two_twins_can_go(engine) {
        let shop = Scene::new(engine, SHOP);
        let report = shop.changes(&[insert("orders", json!({"customer_id": 4, "placed": "2025-05-05", "total": 12.5}))]);
        assert_eq!(summaries(&report), ["orders 5, 4, 2025-05-05"]);
        shop.changes(&[find("lines", &[test("item", "=", "cam")]), step("rows.limit", json!({"count": 1})), delete()]);
        assert_eq!(shop.select("SELECT count(*) FROM lines WHERE item = 'cam'"), ["1"]);
    }

    fn generated_columns_and_keys_come_back(engine) {
        let scene = Scene::new(engine, "CREATE TABLE t (id SERIAL, n integer, twice integer GENERATED ALWAYS AS (n * 2) STORED);
            INSERT INTO t (n) VALUES (1), (2), (3), (4), (5), (6), (70);");
        let report = scene.changes(&[by_id("t", 7), delete()]);
        ended(scene.reverse(&report, false), Status::Done);
        assert_eq!(scene.select("SELECT * FROM t WHERE n = 70"), ["7|70|140"]);
    }

    fn a_changed_key_takes_its_children_along(engine) {
        let scene = Scene::new(engine, "CREATE TABLE parts (code text PRIMARY KEY, name text);
            CREATE TABLE bins (code text REFERENCES parts ON UPDATE CASCADE, shelf integer);
            INSERT INTO parts VALUES ('a', 'nut'), ('b', 'bolt'); INSERT INTO bins VALUES ('a', 1), ('a', 2), ('b', 3);");
        let report = scene.changes(&[find("parts", &[test("code", "=", "a")]), set(json!({"code": "z"}))]);
        assert_eq!(report.task.message, "Updated 1 row in db.parts and updated 2 related rows in db.bins.");
    }

    fn undo_keeps_unrelated_later_writes(engine) {
        let shop = Scene::new(engine, SHOP);
        let updated = shop.done(&[by_id("orders", 2), set(json!({"status": "paid"}))]);
        let deleted = shop.done(&[find("lines", &[test("quantity", "=", 100)]), delete()]);
        shop.sql("UPDATE orders SET total = 7 WHERE id = 2; INSERT INTO lines VALUES (2, 'new', 1, 1); ALTER TABLE lines ADD colour text");
        [updated, deleted].iter().for_each(|report| drop(ended(shop.reverse(report, false), Status::Done)));
        assert_eq!(shop.select("SELECT status FROM orders WHERE id = 2 AND total = 7"), ["open"]);
        assert_eq!(shop.select("SELECT item FROM lines ORDER BY 1"), ["cam", "cam", "new", "nut", "nut"]);
    }

    fn undo_stops_wholly_at_newer_work(engine) {
        let shop = Scene::new(engine, SHOP);
        let updated = shop.done(&[find("orders", &[]), set(json!({"status": "void"}))]);
        shop.sql("UPDATE orders SET status = 'kept' WHERE id = 4");
        shop.cannot_undo(&updated);

        let added = shop.done(&[insert("customers", json!({"first_name": "Di"}))]);
        shop.sql("INSERT INTO orders (customer_id) VALUES (5)");
        shop.cannot_undo(&added);

        let deleted = shop.done(&[by_id("customers", 3), delete()]);
        shop.sql("INSERT INTO customers (email) VALUES ('ek@example.com')");
        shop.cannot_undo(&deleted);
        shop.sql("DELETE FROM customers WHERE email = 'ek@example.com'");
        ended(shop.reverse(&deleted, false), Status::Done);

        let orphaned = shop.done(&[by_id("orders", 3), delete()]);
        shop.sql("DELETE FROM customers WHERE id = 2");
        shop.cannot_undo(&orphaned);
    }

    fn a_column_is_added_and_taken_back_only_while_untouched(engine) {
        let shop = Scene::new(engine, &format!("{SHOP} CREATE INDEX by_city ON customers (city);"));
        let add = step("db.add_column", json!({"in": "db.customers", "name": "loyalty \"points\"", "holds": "number", "value": "5"}));
        let report = shop.changes(&[add]);
        assert_eq!(shop.answer(&[find("customers", &[]), sum("loyalty \"points\"")]), ["20"]);
        shop.sql(r#"UPDATE customers SET "loyalty ""points""" = 6 WHERE id = 1"#);
        shop.cannot_undo(&report);
    }

    fn a_file_is_imported_with_its_codes_intact(engine) {
        let shop = Scene::new(engine, SHOP);
        std::fs::write(shop.path("parts.csv"), "code;price;since;n\n00742;1.234,50;31.01.2024;1\n1E5;2;01.02.2024;2\n+4930;;;3\n+4930;;;3\n").unwrap();
        let import = [find("parts.csv", &[]), step("db.import", json!({"in": "db"}))];
        let report = shop.changes(&import);
        shop.refuses(&import, "already has a table");
        let raised = shop.done(&[find("parts", &[test("since", "=", "2024-01")]), set(json!({"price": {"by": 0.25}}))]);
        shop.done(&[find("parts", &[]), step("rows.sort", json!({"field": "n"})), show(&["code", "price"]), step("report.export", json!({"name": "out.csv"}))]);
        assert_eq!(shop.text("out.csv"), "code,price\n00742,1234.75\n1E5,2.00\n+4930,\n+4930,\n");
        shop.cannot_undo(&report);
        [raised, report].iter().for_each(|report| drop(ended(shop.reverse(report, false), Status::Done)));
    }

    fn several_steps_share_one_transaction(engine) {
        let shop = Scene::new(engine, SHOP);
        let close = [by_id("orders", 1), set(json!({"status": "closed"}))];
        shop.changes(&[&close[..], &[by_id("customers", 4), delete()]].concat());
        let export = step("report.export", json!({"name": "gone.json"}));
        shop.changes(&[by_id("orders", 4), export, json!({"skill": "db.delete", "from": 1})]);
        assert!(shop.text("gone.json").contains(r#""placed":"2025-01-01","status":null"#));
    }

    fn unticking_a_row_drops_its_cascade(engine) {
        let shop = Scene::new(engine, SHOP);
        let all = shop.preview(&[find("orders", &[test("status", "=", "paid")]), delete()]);
        let item = all.effects.iter().find(|effect| effect.summary.starts_with("orders 3")).unwrap().item.clone().unwrap();
        let rest = shop.send(Command::Untick { id: all.task.id.clone(), items: vec![item] });
        assert_eq!((all.effects.len(), rest.effects.len()), (5, 2));
        ended(shop.approve(&rest), Status::Done);
        assert_eq!(shop.select("SELECT id FROM orders ORDER BY 1"), ["2", "3", "4"]);
    }
}

#[test]
fn sqlite_triggers_are_previewed_applied_once_and_undone_without_firing() {
    let shop = Scene::new(Engine::Sqlite, &format!("{SHOP} CREATE TABLE log (what text);
        CREATE TRIGGER noted AFTER UPDATE ON orders BEGIN INSERT INTO log VALUES (new.id || ' ' || hex(randomblob(4))); END;"));
    let preview = shop.preview(&[by_id("orders", 1), set(json!({"status": "void"}))]);
    assert_eq!(shop.select("SELECT * FROM log").len(), 0);
    let report = ended(shop.approve(&preview), Status::Done);
    assert_eq!(format!("log {}", shop.select("SELECT * FROM log").concat()), preview.effects[1].summary);
    ended(shop.reverse(&report, false), Status::Done);
    assert_eq!(shop.select("SELECT * FROM log").len(), 0);
}

#[test]
fn sqlite_oddities_come_back_exactly() {
    let scene = Scene::new(Engine::Sqlite, "PRAGMA foreign_keys = OFF;
        CREATE TABLE pairs (a text, b integer, v, PRIMARY KEY (a, b)) WITHOUT ROWID;
        CREATE TABLE loose (code text PRIMARY KEY, rowid text, v, a text, b integer, FOREIGN KEY (a, b) REFERENCES pairs);
        INSERT INTO pairs VALUES ('x', 1, x'00ff'), ('x', 2, 1e-320), ('y', 1, CAST(x'c328' AS text)), ('stays', 0, 0);
        INSERT INTO loose VALUES (NULL, 'r', 1, 'gone', 1), (NULL, 'r', 1.0, NULL, NULL), ('k', 'r', '1', NULL, NULL), ('stays', 's', 0, NULL, NULL);");
    scene.changes(&[find("loose", &[test("rowid", "=", "r")]), delete()]);
    scene.changes(&[find("pairs", &[test("a", "=", "x")]), set(json!({"b": {"by": 10}}))]);
    scene.changes(&[find("pairs", &[test("b", ">", 0)]), delete()]);
}

#[test]
fn sqlite_changes_that_undo_could_not_see_are_refused() {
    let scene = Scene::new(Engine::Sqlite, "CREATE TABLE docs (id SERIAL, body text); CREATE VIRTUAL TABLE words USING fts5 (body);
        CREATE TABLE tags (id SERIAL, name text); CREATE TABLE latest (slot text UNIQUE, name text); CREATE VIEW seen AS SELECT * FROM tags;
        INSERT INTO docs VALUES (1, 'a'); INSERT INTO tags VALUES (1, 'a'); INSERT INTO latest VALUES ('tag', 'a'), ('other', 'b');
        CREATE TRIGGER indexed AFTER UPDATE ON docs BEGIN INSERT INTO words VALUES (new.body); END;
        CREATE TRIGGER kept AFTER DELETE ON tags BEGIN REPLACE INTO latest VALUES ('tag', old.name); END;");
    scene.refuses(&[by_id("docs", 1), set(json!({"body": "b"}))], "virtual table words");
    scene.refuses(&[by_id("tags", 1), delete()], "replaces other rows");
    scene.refuses(&[by_id("seen", 1), delete()], "is a view");
}

#[test]
fn a_postgres_write_that_reaches_a_trigger_is_shown_and_marked() {
    let shop = Scene::new(Engine::Postgres, &format!("{SHOP} CREATE TABLE log (what text, at timestamptz DEFAULT clock_timestamp());
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO log (what) VALUES (old.item); RETURN old; END';
        CREATE TRIGGER noted AFTER DELETE ON lines FOR EACH ROW EXECUTE FUNCTION note();"));
    let preview = shop.preview(&[by_id("orders", 1), delete()]);
    assert!(!preview.task.undoable && preview.effects.iter().any(|effect| effect.summary.starts_with("log nut")));
    let report = ended(shop.approve(&preview), Status::Done);
    assert_eq!(shop.select("SELECT what FROM log"), ["nut"]);
    assert!(!report.can_undo);
    assert!(shop.changes(&[by_id("customers", 4), set(json!({"city": "Bern"}))]).task.undoable);
}

#[test]
fn postgres_types_and_partitions_come_back_exactly() {
    let scene = Scene::new(
        Engine::Postgres,
        r#"CREATE TYPE mood AS ENUM ('calm', 'keen'); CREATE SCHEMA other;
        CREATE TABLE t (n integer, code char(4), short varchar(3), f float8, b bytea, j json, a integer[], m mood, i interval, c money, ok boolean) PARTITION BY RANGE (n);
        CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10); CREATE TABLE high PARTITION OF t FOR VALUES FROM (10) TO (99);
        CREATE TABLE other.t (n integer); INSERT INTO other.t VALUES (3);
        INSERT INTO t VALUES (1, 'ab', 'x', 0.1::float8 + 0.2::float8, '\x00ff', '{"a":  1}', '{1,NULL}', 'calm', '1 mon 2 days', 1234.5, true),
            (11, NULL, '', 'NaN', '', 'null', '{}', 'keen', '0', 0, false);
        INSERT INTO t (n) VALUES (2);"#,
    );
    scene.refuses(&[find("t", &[]), set(json!({"short": "too long"}))], "too long");
    scene.changes(&[
        find("t", &[test("ok", "=", true)]),
        set(json!({"n": 12, "m": "keen", "c": {"by": "+10%"}, "ok": false})),
    ]);
    assert_eq!(scene.select("SELECT c::numeric FROM high WHERE n = 12"), ["1357.95"]);
    scene.changes(&[find("t", &[test("m", "=", "KEEN")]), delete()]);
    assert_eq!(scene.answer(&[step("db.find", json!({"in": "db.other.t"}))]), ["3"]);
}

on_both! {
    fn no_spelling_empties_a_table(engine) {
        let shop = Scene::new(engine, SHOP);
        std::fs::write(shop.path("t.csv"), "id\n1\n2\n").unwrap();
        for table in ["orders", "t.csv"] {
            shop.refuses(&[find(table, &[test("id", "!=", -1)]), delete()], "emptying");
            shop.refuses(&[find(table, &[]), step("rows.limit", json!({"count": 99})), delete()], "emptying");
        }
        assert_eq!(shop.text("t.csv"), "id\n1\n2\n");
    }

    fn unticking_a_row_leaves_the_same_row_of_another_table_in(engine) {
        let shop = Scene::new(engine, SHOP);
        let steps = [by_id("orders", 1), set(json!({"status": "void"})), by_id("customers", 1), set(json!({"city": "Bern"}))];
        let preview = shop.preview(&steps);
        let items = vec![preview.effects[0].item.clone().unwrap()];
        ended(shop.approve(&shop.send(Command::Untick { id: preview.task.id, items })), Status::Done);
        assert_eq!(shop.select("SELECT status, city FROM orders o, customers c WHERE o.id = 1 AND c.id = 1"), ["paid|Bern"]);
    }
}
