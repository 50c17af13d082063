//! Seeded random queries and changes.

use proptest::prelude::*;
use proptest::sample::select;

use crate::scene::*;

const TEXTS: [&str; 12] = ["", "a", "A", "ab", "Äb", "a\u{308}B", "ΟΔΟΣ", "οδοσ", "a%", "_", "b c", "ｂ"];
const NUMBERS: [&str; 8] = ["0", "1", "-1", "2.5", "0.1", "0.2", "1000000", "-0.35"];
const MOMENTS: [&str; 5] =
    ["2023-12-31 23:59:59", "2024-01-01 00:00:00", "2024-01-31 12:00:00", "2024-02-29 08:15:00", "2025-06-01 00:00:00"];
const COMPARISONS: [&str; 6] = ["=", "!=", "<", "<=", ">", ">="];
const FIELDS: [&str; 7] = ["s", "t", "n", "m", "d", "e", "b"];

pub fn condition() -> impl Strategy<Value = Value> {
    let on = |fields: [&'static str; 2], ops: Vec<&'static str>, values: Vec<&'static str>| {
        (select(fields.to_vec()), select(ops), select(values)).prop_map(|(field, op, value)| test(field, op, value))
    };
    let leaf = prop_oneof![
        on(["s", "t"], [&COMPARISONS[..], &["contains", "starts_with", "ends_with"]].concat(), TEXTS[1..].into()),
        on(["n", "m"], COMPARISONS.into(), NUMBERS.into()),
        on(["d", "e"], COMPARISONS.into(), vec!["2024", "2024-01", "2024-02-29", "2024-01-31T12:00"]),
        (select(&FIELDS[..]), select(&COMPARISONS[..2])).prop_map(|(field, op)| test(field, op, Value::Null)),
        any::<bool>().prop_map(|flag| test("b", "=", flag)),
        (0..3_usize, select(&COMPARISONS[..]))
            .prop_map(|(pair, op)| json!({"field": FIELDS[2 * pair], "op": op, "other": FIELDS[2 * pair + 1]})),
    ];
    leaf.prop_recursive(3, 8, 3, |inner| {
        let some = || prop::collection::vec(inner.clone(), 0..3);
        prop_oneof![
            some().prop_map(|all| json!({"all": all})),
            some().prop_map(|any| json!({"any": any})),
            inner.clone().prop_map(|not| json!({"not": not}))
        ]
    })
}

pub fn shapes() -> impl Strategy<Value = Vec<Value>> {
    let middle = prop_oneof![
        condition().prop_map(|condition| step("rows.filter", json!({"where": [condition]}))),
        (select(&FIELDS[..]), any::<bool>())
            .prop_map(|(field, descending)| step("rows.sort", json!({"field": field, "descending": descending}))),
        (0..40).prop_map(|count| step("rows.limit", json!({"count": count}))),
    ];
    let measure = (
        select(vec!["count", "sum", "average", "minimum", "maximum"]),
        select(vec!["n", "m"]),
        prop::option::of(select(vec!["s", "m", "d", "b", "year(d)", "month(e)"])),
    );
    let last = prop_oneof![
        Just(show(&["e", "s"])),
        prop::sample::subsequence(&FIELDS[..], 1..3)
            .prop_map(|fields| step("rows.distinct", json!({"fields": fields}))),
        select(vec!["{n} * {m} - 1", "{n} / {m}", "-({n} + 0.1) / 3"])
            .prop_map(|formula| step("rows.compute", json!({"name": "x", "formula": formula}))),
        select(vec!["d", "e", "s"]).prop_map(|field| step("rows.maximum", json!({"field": field}))),
        measure.prop_map(|(function, field, by)| {
            let args = by.map(|by| ("by", by)).into_iter().chain((function != "count").then_some(("field", field)));
            step(&format!("rows.{function}"), args.collect())
        }),
    ];
    (prop::collection::vec(middle, 0..4), last).prop_map(|(middle, last)| middle.into_iter().chain([last]).collect())
}

fn change() -> impl Strategy<Value = Vec<Value>> {
    let rows = (select(vec!["parents", "children", "leaves"]), select(&COMPARISONS[..]), 0..4, 1..5);
    let action = prop_oneof![
        Just(delete()),
        (0..4).prop_map(|n| set(json!({"n": n}))),
        (-2..3).prop_map(|n| set(json!({"n": {"by": n}}))),
        prop::option::of(1..8).prop_map(|parent| set(json!({"up": parent}))),
    ];
    let insert = (select(vec!["db.parents", "db.children", "db.leaves"]), 0..4, 1..8);
    prop_oneof![
        4 => (rows, action).prop_map(|((table, op, n, count), action)| vec![find(table, &[test("n", op, n)]), step("rows.limit", json!({"count": count})), action]),
        1 => insert.prop_map(|(table, n, up)| vec![step("db.insert", json!({"in": table, "set": {"n": n, "up": up}}))]),
    ]
}

on_both! {
    fn steps_give_the_same_rows_in_the_database_and_in_memory(engine) {
        let pick = |row: usize, salt: usize, values: &[&str]| {
            values.get((row * (2 * salt + 1) + row / (salt + 2)) % (values.len() + 1)).map_or("NULL".into(), |value| format!("'{value}'"))
        };
        let row = |index| [pick(index, 1, &TEXTS), pick(index, 2, &TEXTS), pick(index, 3, &NUMBERS), pick(index, 4, &NUMBERS), pick(index, 5, &MOMENTS), pick(index, 6, &MOMENTS), pick(index, 7, &["0", "1"])];
        let rows: Vec<_> = (0..60).map(|index| format!("({})", row(index).join(", "))).collect();
        let scene = Scene::new(engine, &format!("CREATE TABLE t (id SERIAL, s text, t text, n numeric, m double precision, d timestamp, e timestamp, b boolean);
            INSERT INTO t (s, t, n, m, d, e, b) VALUES {};", rows.join(", ")));
        let answer = |steps: Vec<Value>| {
            let number = |cell: &str| cell.parse::<rust_decimal::Decimal>().map_or(cell.to_owned(), |number| number.normalize().to_string());
            scene.answer(&steps).iter().map(|line| line.split('|').map(number).collect::<Vec<_>>()).collect::<Vec<_>>()
        };
        let outcome = runner(150).run(&(condition(), shapes()), |(condition, shapes)| {
            let in_sql = answer([vec![find("t", std::slice::from_ref(&condition))], shapes.clone()].concat());
            // A second user of the rows keeps every shape out of the query.
            let filter = json!({"skill": "rows.filter", "from": 1, "args": {"where": [condition]}});
            prop_assert_eq!(in_sql, answer([vec![find("t", &[]), show(&["id"]), filter], shapes].concat()));
            Ok(())
        });
        outcome.unwrap();
    }

    fn random_changes_undo_exactly(engine) {
        let triggers = "CREATE TABLE log (what text); CREATE TABLE tally (n integer); INSERT INTO tally VALUES (0);
            CREATE TRIGGER gone AFTER DELETE ON children BEGIN INSERT INTO log VALUES (old.n); UPDATE tally SET n = n + 1; END;
            CREATE TRIGGER moved AFTER UPDATE OF up ON leaves BEGIN UPDATE children SET n = n + 1 WHERE id = new.up; END;";
        let scene = Scene::new(engine, &format!("CREATE TABLE parents (id SERIAL, n integer, up integer REFERENCES parents ON DELETE SET NULL);
            CREATE TABLE children (id SERIAL, n integer, up integer REFERENCES parents ON DELETE CASCADE);
            CREATE TABLE leaves (n integer, up integer REFERENCES children ON DELETE CASCADE);
            INSERT INTO parents (n, up) VALUES (0, NULL), (1, 1), (2, 1), (3, 2), (1, 5), (NULL, 4), (2, 2);
            INSERT INTO children (n, up) SELECT n, id FROM parents UNION ALL SELECT 1, up FROM parents;
            INSERT INTO leaves SELECT n, id FROM children UNION ALL SELECT n, id FROM children WHERE n < 2;
            {}", if engine == Engine::Sqlite { triggers } else { "" }));
        let start = scene.picture();
        let applied = std::cell::Cell::new(0);
        let outcome = runner(20).run(&prop::collection::vec(change(), 1..4), |changes| {
            let mut done = Vec::new();
            for steps in changes {
                let before = scene.picture();
                let report = scene.run(&steps);
                prop_assert!(report.task.status == Status::Done || report.task.message.to_lowercase().contains("foreign key"), "{}", report.task.message);
                prop_assert_eq!(report.can_undo, scene.picture() != before);
                done.extend(report.can_undo.then_some((before, report)));
            }
            for (before, report) in done.into_iter().rev() {
                applied.set(applied.get() + 1);
                ended(scene.reverse(&report, false), Status::Done);
                prop_assert_eq!(scene.picture(), before);
            }
            prop_assert_eq!(&scene.picture(), &start);
            Ok(())
        });
        outcome.unwrap();
        assert!(applied.get() > 20, "only {} changes changed anything", applied.get());
    }
}
