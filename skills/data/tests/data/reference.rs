//! Seeded random queries give the same rows on SQLite, PostgreSQL and a CSV file as a naive reference does.
//!
//! Each generated piece is a text in the notation together with a closure that computes the same thing.

use std::cmp::Ordering;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::sample::select;
use rust_decimal::{Decimal, RoundingStrategy};

use crate::scene::*;

const COLUMNS: [&str; 6] = ["id", "word", "other", "n", "m", "seen"];
const WORDS: [&str; 6] = ["ant", "bee", "antler", "élan", "b c", "o'k"];
const NUMBERS: [&str; 7] = ["0", "1", "-1", "2.5", "0.1", "0.2", "1000"];
const DAYS: [&str; 5] = ["2023-12-31", "2024-01-01", "2024-01-31", "2024-02-29", "2025-06-01"];
const ROWS: usize = 40;

/// An empty cell is `None`. A day is a text, since it sorts as one.
type Cell = Option<Plain>;
type Row = Vec<Cell>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Plain {
    Number(Decimal),
    Text(String),
}

struct Piece<In: ?Sized, Out> {
    text: String,
    compute: Rc<dyn Fn(&In) -> Out>,
}

type Term = Piece<Row, Cell>;
type Test = Piece<Row, bool>;
type Measure = Piece<[Row], Cell>;
/// `TABLE` in its text stands for the table.
type Query = Piece<[Row], Vec<Row>>;

impl<In: ?Sized, Out> Clone for Piece<In, Out> {
    fn clone(&self) -> Self {
        Self { text: self.text.clone(), compute: self.compute.clone() }
    }
}

impl<In: ?Sized, Out> std::fmt::Debug for Piece<In, Out> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl<In: ?Sized, Out> std::fmt::Display for Piece<In, Out> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl<In: ?Sized, Out> Piece<In, Out> {
    fn new(text: impl Into<String>, compute: impl Fn(&In) -> Out + 'static) -> Self {
        Self { text: text.into(), compute: Rc::new(compute) }
    }

    fn of(&self, input: &In) -> Out {
        (self.compute)(input)
    }
}

fn plain(text: &str) -> Cell {
    let value = text.parse().map_or_else(|_| Plain::Text(text.into()), Plain::Number);
    Some(value).filter(|_| !text.is_empty())
}

fn number(cell: Cell) -> Option<Decimal> {
    if let Some(Plain::Number(number)) = cell { Some(number) } else { None }
}

fn text(cell: Cell) -> Option<String> {
    if let Some(Plain::Text(text)) = cell { Some(text) } else { None }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

fn column(names: &'static [&'static str]) -> impl Strategy<Value = Term> {
    select(names).prop_map(|name| {
        let at = COLUMNS.iter().position(|own| *own == name).unwrap();
        Term::new(name, move |row| row[at].clone())
    })
}

fn constant(values: &'static [&'static str]) -> impl Strategy<Value = Term> {
    select(values).prop_map(|value| {
        Term::new(if number(plain(value)).is_some() { value.to_owned() } else { quoted(value) }, |_| plain(value))
    })
}

fn rounded(number: Decimal, decimals: u32) -> Decimal {
    number.round_dp_with_strategy(decimals, RoundingStrategy::MidpointAwayFromZero)
}

fn amount() -> BoxedStrategy<Term> {
    let length = column(&["word"]).prop_map(|word| {
        Term::new(format!("length({word})"), move |row| Some(Plain::Number(text(word.of(row))?.chars().count().into())))
    });
    let leaf = prop_oneof![4 => column(&["n", "m"]), 1 => length];
    leaf.prop_recursive(2, 4, 2, |inner| {
        let operand = prop_oneof![inner.clone(), constant(&NUMBERS)];
        let arithmetic = (inner.clone(), select(&["+", "-", "*"][..]), operand).prop_map(|(left, sign, right)| {
            Term::new(format!("({left} {sign} {right})"), move |row| {
                let left = number(left.of(row))?;
                let right = number(right.of(row))?;
                Some(Plain::Number(match sign {
                    "+" => left + right,
                    "-" => left - right,
                    _ => left * right,
                }))
            })
        });
        let function = (select(&["abs", "floor", "round"][..]), inner.clone()).prop_map(|(name, of)| {
            Term::new(format!("{name}({of})"), move |row| {
                let of = number(of.of(row))?;
                Some(Plain::Number(match name {
                    "abs" => of.abs(),
                    "floor" => of.floor(),
                    _ => rounded(of, 0),
                }))
            })
        });
        let coalesce = (inner.clone(), constant(&NUMBERS)).prop_map(|(first, second)| {
            Term::new(format!("coalesce({first}, {second})"), move |row| first.of(row).or(second.of(row)))
        });
        let case =
            (comparison(column(&["word"]), constant(&WORDS)), inner.clone(), inner).prop_map(|(test, yes, no)| {
                let text = format!("CASE WHEN {test} THEN {yes} ELSE {no} END");
                Term::new(text, move |row| if test.of(row) { yes.of(row) } else { no.of(row) })
            });
        prop_oneof![3 => arithmetic, 2 => function, 1 => coalesce, 1 => case]
    })
    .boxed()
}

fn key() -> impl Strategy<Value = Term> {
    let start = |of: Term, text_of: String, length: usize| {
        Term::new(text_of, move |row| Some(Plain::Text(text(of.of(row))?.chars().take(length).collect())))
    };
    prop_oneof![
        column(&["word", "other", "seen"]),
        amount(),
        column(&["word"]).prop_map(move |word| start(word.clone(), format!("substr({word}, 1, 1)"), 1)),
        column(&["seen"]).prop_map(move |day| start(day.clone(), format!("month({day})"), 7)),
    ]
}

/// A comparison with an empty cell fails, and `!=` is the opposite of `=`.
fn comparison(left: impl Strategy<Value = Term>, right: impl Strategy<Value = Term>) -> impl Strategy<Value = Test> {
    (left, select(&["=", "!=", "<", "<=", ">", ">="][..]), right).prop_map(|(left, sign, right)| {
        Test::new(format!("{left} {sign} {right}"), move |row| {
            let order = left.of(row).zip(right.of(row)).map(|(left, right)| left.cmp(&right));
            match sign {
                "=" => order.is_some_and(Ordering::is_eq),
                "!=" => !order.is_some_and(Ordering::is_eq),
                "<" => order.is_some_and(Ordering::is_lt),
                "<=" => order.is_some_and(Ordering::is_le),
                ">" => order.is_some_and(Ordering::is_gt),
                _ => order.is_some_and(Ordering::is_ge),
            }
        })
    })
}

fn condition() -> impl Strategy<Value = Test> {
    let like = (column(&["word", "other"]), select(&["an", "AN", "e", " "][..])).prop_map(|(word, part)| {
        Test::new(format!("{word} LIKE '%{part}%'"), move |row| {
            text(word.of(row)).is_some_and(|word| word.contains(&part.to_lowercase()))
        })
    });
    let leaf = prop_oneof![
        comparison(amount(), prop_oneof![amount(), constant(&NUMBERS)]),
        comparison(column(&["word"]), prop_oneof![column(&["other"]), constant(&WORDS)]),
        comparison(column(&["seen"]), constant(&DAYS)),
        column(&COLUMNS).prop_map(|of| Test::new(format!("{of} IS NULL"), move |row| of.of(row).is_none())),
        like,
    ];
    leaf.prop_recursive(2, 4, 2, |inner| {
        let both = || (inner.clone(), inner.clone());
        prop_oneof![
            both().prop_map(|(a, b)| Test::new(format!("({a} AND {b})"), move |row| a.of(row) && b.of(row))),
            both().prop_map(|(a, b)| Test::new(format!("({a} OR {b})"), move |row| a.of(row) || b.of(row))),
            inner.clone().prop_map(|test| Test::new(format!("NOT ({test})"), move |row| !test.of(row))),
        ]
    })
}

fn measure() -> impl Strategy<Value = Measure> {
    (select(&["count", "sum", "min", "max", "avg", "median"][..]), amount()).prop_map(|(name, of)| {
        let text = if name == "avg" { format!("round(avg({of}), 3)") } else { format!("{name}({of})") };
        Measure::new(text, move |rows| {
            let mut all: Vec<_> = rows.iter().filter_map(|row| number(of.of(row))).collect();
            all.sort();
            let count = all.len();
            let sum = all.iter().sum::<Decimal>();
            Some(Plain::Number(match name {
                "count" => count.into(),
                "sum" => sum,
                "min" => *all.first()?,
                "max" => *all.last()?,
                "avg" => rounded(sum.checked_div(count.into())?, 3),
                _ => (*all.get(count / 2)? + all[(count - 1) / 2]) / Decimal::TWO,
            }))
        })
    })
}

/// Empty cells come last in either direction.
fn ordered(left: &Cell, right: &Cell, descending: bool) -> Ordering {
    let order = if descending { right.cmp(left) } else { left.cmp(right) };
    left.is_none().cmp(&right.is_none()).then(order)
}

fn passing(rows: &[Row], test: &Test) -> Vec<Row> {
    rows.iter().filter(|row| test.of(row)).cloned().collect()
}

fn different(mut cells: Vec<Cell>) -> Vec<Cell> {
    cells.sort_by(|left, right| ordered(left, right, false));
    cells.dedup();
    cells
}

fn first_of_each_group() -> impl Strategy<Value = Query> {
    (condition(), key(), any::<bool>(), 1..8_usize, prop::option::of(key())).prop_map(|(test, by, down, most, per)| {
        let each = per.as_ref().map_or(String::new(), |per| format!("PER {per}"));
        let order = if down { "DESC" } else { "ASC" };
        let text = format!("SELECT id, {by} AS k FROM TABLE WHERE {test} ORDER BY k {order}, id LIMIT {most} {each}");
        Query::new(text, move |rows| {
            let mut rows = passing(rows, &test);
            let mut seen = Vec::new();
            rows.sort_by(|left, right| ordered(&by.of(left), &by.of(right), down));
            rows.retain(|row| {
                seen.push(per.as_ref().map(|per| per.of(row)));
                seen.iter().filter(|group| Some(*group) == seen.last()).count() <= most
            });
            rows.iter().map(|row| vec![row[0].clone(), by.of(row)]).collect()
        })
    })
}

fn groups() -> impl Strategy<Value = Query> {
    (condition(), key(), measure(), measure(), 0..3_usize).prop_map(|(test, key, first, second, least)| {
        let ending = format!("WHERE {test} GROUP BY 1 HAVING count(*) > {least} ORDER BY 1");
        Query::new(format!("SELECT {key} AS k, {first} AS a, {second} AS b FROM TABLE {ending}"), move |rows| {
            let rows = passing(rows, &test);
            let group = |own: Cell| {
                let members: Vec<_> = rows.iter().filter(|row| key.of(row) == own).cloned().collect();
                (members.len() > least).then(|| vec![own, first.of(&members), second.of(&members)])
            };
            different(rows.iter().map(|row| key.of(row)).collect()).into_iter().filter_map(group).collect()
        })
    })
}

fn above_a_measure() -> impl Strategy<Value = Query> {
    (amount(), measure(), condition()).prop_map(|(value, measure, test)| {
        let text =
            format!("SELECT id FROM TABLE WHERE {value} > (SELECT {measure} FROM TABLE WHERE {test}) ORDER BY id");
        Query::new(text, move |rows| {
            let bound = measure.of(&passing(rows, &test));
            let above = rows.iter().filter(|row| bound.is_some() && value.of(row) > bound);
            above.map(|row| vec![row[0].clone()]).collect()
        })
    })
}

fn joined() -> impl Strategy<Value = Query> {
    (condition(), amount(), any::<bool>()).prop_map(|(test, value, keeps_all)| {
        let side = format!("(SELECT id, other, {value} AS v FROM TABLE WHERE {test})");
        let join = if keeps_all { "LEFT JOIN" } else { "JOIN" };
        let on = "b.other = a.word AND abs(b.v - a.n) <= 1";
        Query::new(format!("SELECT a.id, b.id AS b FROM TABLE a {join} {side} b ON {on} ORDER BY 1, 2"), move |rows| {
            let pairs = |own: &Row| {
                let is_near =
                    |other: &Row| Some((number(value.of(other))? - number(own[3].clone())?).abs() <= Decimal::ONE);
                let matches = |other: &Row| own[1].is_some() && own[1] == other[2] && is_near(other) == Some(true);
                let mut ids: Vec<_> =
                    passing(rows, &test).into_iter().filter(matches).map(|row| row[0].clone()).collect();
                ids.extend((keeps_all && ids.is_empty()).then_some(None));
                ids.into_iter().map(|id| vec![own[0].clone(), id]).collect::<Vec<_>>()
            };
            rows.iter().flat_map(pairs).collect()
        })
    })
}

fn combined() -> impl Strategy<Value = Query> {
    let ways = select(&["UNION", "EXCEPT", "INTERSECT"][..]);
    (key(), condition(), ways, condition()).prop_map(|(key, first, way, second)| {
        let side = |test: &Test| format!("SELECT {key} AS k FROM TABLE WHERE {test}");
        Query::new(format!("{} {way} {} ORDER BY 1", side(&first), side(&second)), move |rows| {
            let keys = |test| passing(rows, test).iter().map(|row| key.of(row)).collect::<Vec<_>>();
            let mut left = keys(&first);
            let right = keys(&second);
            match way {
                "UNION" => left.extend(right),
                _ => left.retain(|cell| right.contains(cell) == (way == "INTERSECT")),
            }
            different(left).into_iter().map(|cell| vec![cell]).collect()
        })
    })
}

fn cells() -> Vec<Vec<String>> {
    let pick = |row: usize, salt: usize, values: &[&str]| {
        let at = (row * (2 * salt + 1) + row / (salt + 2)) % (values.len() + 1);
        values.get(at).copied().unwrap_or_default().to_owned()
    };
    let kinds = [&WORDS[..], &WORDS, &NUMBERS, &NUMBERS, &DAYS];
    let row =
        |row: usize| [row.to_string()].into_iter().chain((1..).zip(kinds).map(move |(salt, of)| pick(row, salt, of)));
    (1..=ROWS).map(|id| row(id).collect()).collect()
}

fn agrees_with_the_reference(scene: &Scene, table: &str) {
    let rows: Vec<Row> = cells().iter().map(|row| row.iter().map(|cell| plain(cell)).collect()).collect();
    let queries = prop_oneof![first_of_each_group(), groups(), above_a_measure(), joined(), combined()];
    let filled = std::cell::Cell::new(0);
    let outcome = runner(200).run(&queries, |query| {
        // As a sub-query, it is not given ties or the names of linked rows.
        let answer = scene.answer(&scene.steps(&format!("SELECT * FROM ({})", query.text.replace("TABLE", table))));
        let found: Vec<Row> = answer.iter().map(|line| line.split('|').map(plain).collect()).collect();
        filled.set(filled.get() + usize::from(!found.is_empty()));
        prop_assert_eq!(found, query.of(&rows));
        Ok(())
    });
    outcome.unwrap();
    assert!(filled.get() > 120, "only {} queries gave rows", filled.get());
}

on_both! {
    fn a_database_gives_the_rows_that_the_reference_gives(engine) {
        let literal = |cell: &String| if cell.is_empty() { "NULL".to_owned() } else { quoted(cell) };
        let rows: Vec<_> = cells().iter().map(|row| row.iter().map(literal).collect::<Vec<_>>().join(", ")).collect();
        let scene = Scene::new(engine, &format!(
            "CREATE TABLE t (id integer PRIMARY KEY, word text, other text, n numeric, m double precision, seen date);
            CREATE INDEX by_word ON t (word); CREATE INDEX by_n ON t (n);
            INSERT INTO t VALUES ({});", rows.join("), (")));
        agrees_with_the_reference(&scene, "db.t");
    }
}

#[test]
fn a_csv_file_gives_the_rows_that_the_reference_gives() {
    let lines: Vec<_> = cells().iter().map(|row| row.join(",")).collect();
    let scene = Scene::with_file("t.csv", format!("{}\n{}\n", COLUMNS.join(","), lines.join("\n")));
    agrees_with_the_reference(&scene, "'A/t.csv'");
}
