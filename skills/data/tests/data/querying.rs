use jiff::tz::{TimeZone, offset};

use crate::scene::*;

/// Without the zeros that only PostgreSQL keeps.
fn trimmed(rows: Vec<String>) -> Vec<String> {
    let trim =
        |row: String| if row.contains('.') { row.trim_end_matches('0').trim_end_matches('.').to_owned() } else { row };
    rows.into_iter().map(trim).collect()
}

on_both! {
    fn sums_are_exact_and_group_by_month_or_by_folded_text(engine) {
        let shop = Scene::new(engine, SHOP);
        assert_eq!(trimmed(shop.answer(&[find("orders", &[test("total", "<", 1)]), sum("total")])), ["0.3"]);
        let monthly = shop.answer(&[find("orders", &[test("placed", "=", "2024")]), sum_by("total", "month(placed)")]);
        assert_eq!(trimmed(monthly), ["2024-01|0.1", "2024-02|20.19"]);
        assert_eq!(shop.answer(&[find("customers", &[]), step("rows.count", json!({"by": "city"}))]), ["KÖLN|2", "Oslo|1", "|1"]);
    }

    fn links_are_followed_both_ways(engine) {
        let shop = Scene::new(engine, SHOP);
        let ids = |table, conditions: &[Value]| shop.answer(&[find(table, conditions), show(&["id"])]);
        assert_eq!(ids("orders", &[test("customer.city", "=", "köln")]), ["1", "2", "3"]);
        assert_eq!(ids("customers", &[test("orders", "=", 0)]), ["4"]);
        assert_eq!(ids("customers", &[test("orders.status", "=", "paid"), test("orders.placed", "=", "2024-02")]), ["2"]);
        assert_eq!(ids("customers", &[json!({"not": test("orders.placed", "=", "2024")})]), ["3", "4"]);
        let by_person = shop.answer(&[find("lines", &[]), sum_by("line total", "order.customer.name"), step("rows.sort", json!({"field": "sum of line total"}))]);
        assert_eq!(trimmed(by_person), ["Ada Ek|0.1", "Ada Ek|5", "Bo Li|19.98"]);
    }

    fn a_matching_name_links_tables_that_declare_no_key(engine) {
        let scene = Scene::new(engine, r#"CREATE TABLE teams (id SERIAL, name text); CREATE TABLE players (name text, "TeamId" integer);
            INSERT INTO teams (name) VALUES ('Red'); INSERT INTO players VALUES ('Io', 1), ('Jo', 9);"#);
        assert_eq!(scene.answer(&[find("players", &[]), show(&["name", "team.name"])]), ["Io|Red", "Jo|"]);
    }

    fn a_file_joins_a_table(engine) {
        let shop = Scene::new(engine, SHOP);
        std::fs::write(shop.path("guests.csv"), "Email,seats\nADA@example.com,2\nnew@example.com,1\n").unwrap();
        let joined = [find("guests.csv", &[]), step("db.join", json!({"with": "db.customers"})), show(&["seats", "last_name"])];
        assert_eq!(shop.answer(&joined), ["2|Ek", "1|"]);
    }

    fn two_tables_of_one_database_join_as_a_file_would_and_their_rows_can_be_changed(engine) {
        let scene = Scene::new(engine, "CREATE TABLE boats (id SERIAL, port text, fee integer); CREATE TABLE ports (code text, rate integer);
            INSERT INTO boats (port, fee) VALUES ('köln', 1), ('Nowhere', 1), ('OSLO', 1), ('OSLO', 0), (NULL, 1);
            INSERT INTO ports VALUES ('Oslo', 7), ('KÖLN', 5), (NULL, 9);");
        let joined = [find("boats", &[test("fee", "=", 1)]), step("db.join", json!({"with": "db.ports", "on": "port", "other": "code"}))];
        let then = |more: &[Value]| [&joined[..], more].concat();
        assert_eq!(scene.answer(&then(&[show(&["id", "rate"])])), ["1|5", "2|", "3|7", "5|"]);
        assert_eq!(scene.answer(&then(&[sum("rate")])), ["12"]);
        scene.changes(&then(&[step("rows.filter", json!({"where": [test("rate", "=", 7)]})), set(json!({"fee": 2}))]));
        assert_eq!(scene.select("SELECT id FROM boats WHERE fee = 2"), ["3"]);
    }

    fn odd_names_work_and_values_are_never_sql(engine) {
        let scene = Scene::new(engine, r#"CREATE TABLE "we""ird" ("Load [MW]" bigint, "order" text, "a""b" text);
            INSERT INTO "we""ird" VALUES (9007199254740993, 'x''; DROP TABLE t; --', '00742'), (1, '100%', '1E5');"#);
        let odd = |condition| find("we\"ird", &[condition]);
        assert_eq!(scene.answer(&[odd(test("order", "contains", "'; drop"))]), ["9007199254740993|x'; DROP TABLE t; --|00742"]);
        assert_eq!(scene.answer(&[odd(test("order", "contains", "%")), show(&["a\"b"])]), ["1E5"]);
        scene.changes(&[odd(test("Load [MW]", "=", "9007199254740993")), set(json!({"a\"b": "+4930", "load [mw]": {"by": 2}}))]);
        assert_eq!(scene.select(r#"SELECT "Load [MW]", "a""b" FROM "we""ird" ORDER BY 1"#), ["1|1E5", "9007199254740995|+4930"]);
        scene.refuses(&[odd(test("emial", "!=", Value::Null)), delete()], "no field “emial”");
    }

    fn zoneless_dates_are_the_same_in_every_zone(engine) {
        let with_zone = if engine == Engine::Postgres { "timestamptz" } else { "text" };
        let mut scene = Scene::new(engine, &format!("CREATE TABLE t (id SERIAL, day date, moment timestamp, instant {with_zone});
            INSERT INTO t (day, moment, instant) VALUES ('2024-03-01', '2024-03-01 23:30:00', '2024-03-01T23:30:00Z');"));
        for (hours, instant) in [(8, "2024-03-02T07:30:00"), (-6, "2024-03-01T17:30:00")] {
            scene.world.now = scene.world.now.with_time_zone(TimeZone::fixed(offset(hours)));
            let found = scene.answer(&[find("t", &[test("instant", "=", &instant[..10])])]);
            assert_eq!(found, [format!("1|2024-03-01|2024-03-01T23:30:00|{instant}")]);
        }
        let before = scene.picture();
        let report = scene.done(&[by_id("t", 1), delete()]);
        scene.world.now = scene.world.now.with_time_zone(TimeZone::fixed(offset(8)));
        ended(scene.reverse(&report, false), Status::Done);
        assert_eq!(scene.picture(), before);
    }

    fn a_large_answer_is_paged_with_its_true_total(engine) {
        let scene = Scene::new(engine, "CREATE TABLE t AS WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 100500) SELECT n FROM c");
        let report = scene.done(&[find("t", &[])]);
        assert_eq!((report.tables[0].rows.len(), report.tables[0].total_rows), (100_000, 100_500));
        assert_eq!(report.task.message, "Found 100,500 rows.");
        assert_eq!(scene.answer(&[find("t", &[test("n", "in", (1..=3000).collect::<Vec<_>>())]), sum("n")]), ["4501500"]);
    }
}

#[test]
fn sqlite_dates_are_read_by_their_own_format_and_mixed_ones_are_refused() {
    let scene = Scene::new(Engine::Sqlite, "CREATE TABLE t (created_at integer, due text, paid text, amount text);
        INSERT INTO t VALUES (1709294400, '13/02/2024', '13/02/2024', '1,200.50'), (1609459200, '01/03/2024', '02/13/2024', '3');");
    let report =
        scene.done(&[find("t", &[test("created_at", "=", "2024"), test("due", "=", "2024-02")]), sum("amount")]);
    assert_eq!(report.task.message, "The sum of amount is 1200.50.");
    assert!(report.task.assumptions.contains(&"due is read day first".into()), "{:?}", report.task.assumptions);
    assert!(report.task.assumptions.iter().any(|assumption| assumption.contains("seconds since 1970")));
    scene.refuses(&[find("t", &[test("paid", "=", "2024-02")])], "mixes two ways");
    scene.changes(&[find("t", &[test("amount", "<", 10)]), set(json!({"due": "2025-12-24"}))]);
    assert_eq!(scene.select("SELECT due FROM t"), ["13/02/2024", "24/12/2025"]);
}

on_both! {
    fn a_look_knows_the_same_rows_whichever_columns_are_shown(engine) {
        let scene = Scene::new(engine, "CREATE TABLE t (id integer PRIMARY KEY, a text, b text); INSERT INTO t VALUES (1, 'x', 'y'), (2, 'z', 'y');");
        let things = |query: &str| {
            let plan = serde_json::from_value(json!({"steps": scene.steps(query)})).unwrap();
            scene.executor.look(&plan, Caller::default(), &scene.world, &Unwatched).unwrap().things
        };
        let shown = things("SELECT a FROM t WHERE id = 1").unwrap();
        assert_eq!(things("SELECT * FROM t WHERE a = 'x'").as_ref(), Some(&shown));
        assert!(!things("SELECT * FROM t WHERE b = 'y'").unwrap().is_subset(&shown));
        assert_eq!(things("SELECT count(*) FROM t"), None);
    }
}
