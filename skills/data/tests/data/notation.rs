//! The two spellings of a plan, and what the parser does with anything else.

use belay_plan::{
    Aggregate, Cause, Column, Combination, Edit, Expr, Function, Joined, Measure, Order, Plan, Select, Step, TableName,
    Window,
};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use rust_decimal::Decimal;

use crate::scene::*;

const NAMES: [&str; 10] =
    ["a", "total", "o.total", "unit price", "order", "größe", "say \"so\"", "2nd", "step", "a.b c.end"];
const SAMPLES: [&str; 6] = [
    "SELECT city, count(*), sum(o.total) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
    "WITH w AS (SELECT * FROM orders WHERE placed BETWEEN '2024' AND '2025') SELECT median(total), share(count(*)) FROM w",
    "UPDATE orders SET total = CASE WHEN status IS NULL THEN 0 ELSE round(total / 3, 2) END WHERE id IN (1, 2)",
    "EXPORT TO 'A/x.csv' SELECT item FROM lines EXCEPT SELECT status FROM orders ; DELETE FROM notes WHERE body ~ 'a+'",
    "SELECT rank() OVER ( PARTITION BY status ORDER BY total ), substr(status, 1, 2) || placed FROM orders LIMIT 1 PER status",
    "db.find in 'db.orders' where total > 1 ; rows.sum field 'total' by 'status' FROM STEP 1",
];

fn name() -> impl Strategy<Value = String> {
    select(&NAMES[..]).prop_map(str::to_owned)
}

fn order(expr: BoxedStrategy<Expr>) -> impl Strategy<Value = Vec<Order>> {
    vec((expr, any::<bool>()).prop_map(|(by, descending)| Order { by, descending }), 0..2)
}

fn expression() -> BoxedStrategy<Expr> {
    let leaf = prop_oneof![
        Just(Expr::Empty),
        any::<bool>().prop_map(Expr::Flag),
        (any::<i32>(), 0..6_u32).prop_map(|(digits, scale)| Expr::Number(Decimal::new(digits.into(), scale))),
        "(?s).{0,5}|['\"\\\\\n;-]{0,4}".prop_map(Expr::Text),
        name().prop_map(Expr::Field),
    ];
    let tree = leaf.prop_recursive(3, 12, 3, |inner| {
        let call =
            (select(Function::ALL), vec(inner.clone(), 3), 0..4_usize).prop_map(|(function, mut arguments, count)| {
                arguments.truncate(count.clamp(*function.arity().start(), *function.arity().end()));
                Expr::Call(function, arguments)
            });
        let window = (vec(inner.clone(), 0..2), order(inner.clone())).prop_map(|(per, order)| Window { per, order });
        let measure = (select(Aggregate::ALL), inner.clone(), any::<bool>(), option::of(window)).prop_map(
            |(aggregate, of, distinct, over)| {
                let of = Some(of).filter(|_| aggregate.arity().contains(&1));
                Expr::Measure(Box::new(Measure { aggregate, distinct: distinct && of.is_some(), of, over }))
            },
        );
        let case = (vec((inner.clone(), inner.clone()), 1..3), inner.clone())
            .prop_map(|(branches, otherwise)| Expr::Case { branches, otherwise: Box::new(otherwise) });
        let query = || query(inner.clone(), name().prop_map(TableName::Named).boxed()).prop_map(Box::new);
        prop_oneof![
            12 => call,
            2 => measure,
            2 => case,
            1 => query().prop_map(Expr::Query),
            1 => query().prop_map(Expr::Exists),
            1 => (inner.clone(), query()).prop_map(|(value, query)| Expr::Among(Box::new(value), query)),
        ]
    });
    tree.boxed()
}

fn query(expr: BoxedStrategy<Expr>, table: BoxedStrategy<TableName>) -> BoxedStrategy<Select> {
    let column = prop_oneof![
        Just(Column::All),
        Just(Column::AllOf("o".into())),
        expr.clone().prop_map(Column::Value),
        (name(), expr.clone()).prop_map(|(name, expr)| Column::Named(name, expr)),
    ];
    let sometimes = || option::weighted(0.3, expr.clone());
    let joined = (table, option::of(name()), any::<bool>(), sometimes())
        .prop_map(|(table, alias, optional, on)| Joined { table, alias, optional, on });
    let some = || sometimes().prop_map(Vec::from_iter);
    let ending = (order(expr.clone()), option::of(0..9_u32), option::of(0..9_u32), some());
    let parts = (any::<bool>(), vec(column, 1..3), vec(joined, 0..3), sometimes(), some(), sometimes(), ending);
    let assembled =
        parts.prop_map(|(distinct, columns, mut from, filter, group, having, (order, limit, offset, per))| {
            // The first table is joined to nothing.
            from.iter_mut().take(1).for_each(|first| (first.optional, first.on) = (false, None));
            Select { distinct, columns, from, filter, group, having, order, limit, offset, per }
        });
    assembled.boxed()
}

fn table() -> BoxedStrategy<TableName> {
    let named = || prop_oneof![name(), Just("A/it's.csv#2".to_owned())];
    let simple = prop_oneof![
        named().prop_map(TableName::Named),
        named().prop_map(|place| TableName::Within("files".into(), place)),
        Just(TableName::Step(1)),
    ];
    let ways = [Combination::Union, Combination::UnionAll, Combination::Except, Combination::Intersect];
    let tree = simple.prop_recursive(2, 3, 2, move |inner| {
        let inner = || query(name().prop_map(Expr::Field).boxed(), inner.clone()).prop_map(Box::new);
        prop_oneof![
            inner().prop_map(TableName::Query),
            (select(ways.to_vec()), inner(), inner())
                .prop_map(|(way, left, right)| TableName::Combined(way, left, right)),
        ]
    });
    tree.boxed()
}

#[track_caller]
fn comes_back_from_both_spellings(plan: &Plan, scene: &Scene) {
    let package = scene.registry.package();
    let json = serde_json::to_vec(plan).unwrap();
    assert_eq!(&Plan::read(&json, package).unwrap(), plan);
    let line = plan.to_notation(package);
    assert!(!line.contains('\n'), "{line}");
    assert_eq!(Plan::read(line.as_bytes(), package).as_ref(), Ok(plan), "{line}");
}

#[test]
fn any_query_comes_back_from_both_spellings() {
    let scene = Scene::new(Engine::Sqlite, "");
    let tried = std::cell::Cell::new(0);
    let outcome = runner(400).run(&query(expression(), table()), |query| {
        // One that is past the limits has no spelling.
        let Ok(tree) = query.to_json() else { return Ok(()) };
        assert_eq!(Select::given(&tree).unwrap(), query);
        let steps = vec![Step::new("files.find"), Step::new("db.query").with("query", tree)];
        comes_back_from_both_spellings(&Plan { request: None, steps }, &scene);
        tried.set(tried.get() + 1);
        Ok(())
    });
    outcome.unwrap();
    assert!(tried.get() > 350);
}

#[test]
fn any_list_of_steps_comes_back_from_both_spellings() {
    let scene = Scene::new(Engine::Sqlite, "");
    let outcome = runner(200).run(&(crate::random::condition(), crate::random::shapes()), |(condition, shapes)| {
        let steps = [vec![find("t", &[condition])], shapes].concat();
        comes_back_from_both_spellings(&serde_json::from_value(json!({"steps": steps})).unwrap(), &scene);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn no_text_makes_the_parser_panic() {
    let scene = Scene::new(Engine::Sqlite, "");
    let outcome = runner(3000).run(&"(?s).{0,40}|(SELECT|FROM|E'|[ -~]| ){0,30}", |text| {
        if let Ok(plan) = Plan::read(text.as_bytes(), scene.registry.package()) {
            comes_back_from_both_spellings(&plan, &scene);
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_damaged_plan_is_previewed_or_refused_but_never_fails() {
    let shop = Scene::new(Engine::Sqlite, SHOP);
    let parsed = std::cell::Cell::new(0);
    let words = |sample: &'static str| sample.split_inclusive([' ', '(', ')', ',']).collect::<Vec<_>>();
    let all: Vec<_> = SAMPLES.into_iter().flat_map(words).chain([""; 30]).collect();
    let damage = vec((any::<prop::sample::Index>(), select(all)), 1..3);
    let outcome = runner(4000).run(&(select(&SAMPLES[..]), damage), |(sample, damage)| {
        let mut words = words(sample);
        damage.into_iter().for_each(|(at, word)| *at.get_mut(&mut words) = word);
        let Ok(plan) = Plan::from_notation(&words.concat(), shop.registry.package()) else { return Ok(()) };
        parsed.set(parsed.get() + 1);
        comes_back_from_both_spellings(&plan, &shop);
        let task = shop.send(propose(&plan.steps, Consent::Ask)).task;
        prop_assert_ne!(task.status, Status::Failed, "{}: {}", words.concat(), task.message);
        Ok(())
    });
    outcome.unwrap();
    assert!(parsed.get() > 200, "only {} were plans", parsed.get());
}

#[test]
fn an_error_points_at_its_place() {
    let scene = Scene::new(Engine::Sqlite, "");
    for (text, message) in [
        ("SELECT größe,\n  FROM t", "At line 2, column 3, expected a value but found “FROM t”."),
        ("SELECT 'é' || 'open", "At line 1, column 15, expected a closing quote but found “'open”."),
        ("SELECT sleep(1)", "At line 1, column 8, expected a function that Belay has but found “sleep(1)”."),
        ("DELETE FROM t WHERE", "At line 1, column 20, expected a value but the plan ends."),
    ] {
        assert_eq!(Plan::from_notation(text, scene.registry.package()).unwrap_err().to_string(), message);
    }
}

#[test]
fn what_is_too_large_or_too_deep_is_refused() {
    let scene = Scene::new(Engine::Sqlite, "");
    let doubled = (1..60).map(|n| format!(", t{n} AS (SELECT 1 FROM t{0} a, t{0} b)", n - 1)).collect::<String>();
    for text in [
        format!("SELECT {}1", "(".repeat(100_000)),
        format!("SELECT {}1", "NOT ".repeat(100_000)),
        format!("SELECT {}1", "- ".repeat(100_000)),
        format!("SELECT 1{}", " + 1".repeat(100_000)),
        format!("SELECT 1{}", " UNION SELECT 1".repeat(10_000)),
        format!("SELECT * FROM {}t", "(SELECT * FROM ".repeat(10_000)),
        format!("SELECT 1 FROM t{}", ", t".repeat(100)),
        format!("SELECT {}1{}", "(".repeat(20), " BETWEEN 1 AND 2)".repeat(20)),
        format!("WITH t0 AS (SELECT 1){doubled} SELECT * FROM t59"),
        format!("db.find where {}", "[".repeat(100_000)),
        format!("SELECT '{}'", "x".repeat(2_000_000)),
        "SELECT 1;".repeat(10_000),
    ] {
        let refusal = Plan::from_notation(&text, scene.registry.package()).unwrap_err();
        assert_eq!(refusal.cause, Cause::Limit, "{}: {refusal}", &text[..40]);
    }
    let tree = (0..35).fold(json!("empty"), |inner, _| json!({"call": ["abs", [inner]]}));
    scene.refuses(&[step("db.query", json!({"query": {"columns": [{"value": tree}]}}))], "nested too deeply");
}

#[test]
fn a_query_is_edited_a_clause_at_a_time() {
    let scene = Scene::new(Engine::Sqlite, "");
    let package = scene.registry.package();
    let plan =
        Plan::from_notation("SELECT id FROM orders WHERE total > 1 AND status = 'paid' LIMIT 2", package).unwrap();
    let value = |index, value: &str| Edit::Value { param: "query".into(), index, value: value.into() };
    let edited = |edit: Edit| edit.apply(plan.clone(), 0, package).map(|plan| plan.to_notation(package));
    for (edit, rest) in [
        (value(2, "total < 1 OR total > 9"), "(total < 1 OR total > 9) AND status = 'paid' LIMIT 2"),
        (value(5, "id != 3"), "id != 3 AND total > 1 AND status = 'paid' LIMIT 2"),
        (Edit::Remove { param: "query".into(), index: 4 }, "total > 1 AND status = 'paid'"),
    ] {
        assert_eq!(edited(edit).unwrap(), format!("SELECT id FROM orders WHERE {rest}"));
    }
    assert_eq!(edited(value(4, "many")).unwrap_err().cause, Cause::Malformed);
}
