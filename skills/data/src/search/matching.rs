//! Which row of one table stands for the same payment as which of another. An equal amount alone is only a doubtful match.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use belay_message::message;
use belay_plan::{Cause, FieldKind, Refusal, Row, Table, Value, fold, name_words};
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Serialize;

const DAYS_WITH_A_REFERENCE: i64 = 366;
const DAYS_WITH_A_NAME: i64 = 7;
const DAYS_WITH_AN_AMOUNT_ALONE: i64 = 120;
const SHORTEST_REFERENCE: usize = 3;
/// A code that more rows of the other table have is an account's number or the like.
const MOST_ROWS_WITH_A_REFERENCE: usize = 3;
const SHORTEST_NAME: usize = 4;
const MAX_CANDIDATES: usize = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchStatus {
    Matched,
    Doubtful,
    Unmatched,
}

pub struct Pair {
    pub other: usize,
    pub status: MatchStatus,
    pub why: &'static str,
}

/// The strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    ReferenceAndAmount,
    NameAmountAndDate,
    ReferenceAndAmountFarApart,
    Reference,
    NameAndAmount,
    Amount,
}

/// What one row offers to be known by.
#[derive(Default)]
struct Marks {
    amounts: BTreeSet<Decimal>,
    codes: BTreeSet<String>,
    names: BTreeSet<String>,
    days: Vec<Date>,
}

/// For each row of `own`. No row of `other` is used twice.
pub fn pairs(own: &Table, other: &Table) -> Result<Vec<Option<Pair>>, Refusal> {
    let (own_amounts, other_amounts) = amount_columns(own, other);
    let own = marks(own, &own_amounts);
    let other = marks(other, &other_amounts);
    let by_amount = rows_by(&other, |marks| &marks.amounts);
    let by_code = rows_by(&other, |marks| &marks.codes);
    let by_name = rows_by(&other, |marks| &marks.names);
    let own_by_code = rows_by(&own, |marks| &marks.codes);
    let is_rare = |name: &String| by_name.get(name).is_some_and(|rows| rows.len() <= 3.max(other.len() / 4));
    let mut candidates = Vec::new();
    let mut tried = 0;
    for (left, marks) in own.iter().enumerate() {
        let references =
            marks.codes.iter().filter(|code| own_by_code[code].len() == 1).filter_map(|code| by_code.get(code));
        let referring: BTreeSet<_> =
            references.filter(|rows| rows.len() <= MOST_ROWS_WITH_A_REFERENCE).flatten().collect();
        let as_much: BTreeSet<_> = marks.amounts.iter().filter_map(|amount| by_amount.get(amount)).flatten().collect();
        tried += as_much.len();
        if tried > MAX_CANDIDATES {
            return Err(Cause::Limit.because(message!("reconcile-too-many-equal-amounts")));
        }
        for &right in referring.union(&as_much).copied() {
            let days = marks.days_from(&other[right]);
            let shares_a_name = marks.names.intersection(&other[right].names).any(is_rare);
            let evidence = Evidence::of(referring.contains(&right), as_much.contains(&right), shares_a_name, days);
            candidates.extend(evidence.map(|evidence| (evidence, days, left, right)));
        }
    }
    Ok(best_first(candidates, own.len()))
}

fn best_first(mut candidates: Vec<(Evidence, Option<i64>, usize, usize)>, count: usize) -> Vec<Option<Pair>> {
    candidates.sort_unstable();
    let by_name = || candidates.iter().filter(|(evidence, ..)| *evidence == Evidence::NameAmountAndDate);
    let mut rivals: BTreeMap<_, usize> = BTreeMap::new();
    by_name()
        .flat_map(|&(.., left, right)| [(0, left), (1, right)])
        .for_each(|row| *rivals.entry(row).or_default() += 1);
    let mut pairs: Vec<Option<Pair>> = (0..count).map(|_| None).collect();
    let mut taken = HashSet::new();
    for &(evidence, _, left, right) in &candidates {
        if pairs[left].is_none() && taken.insert(right) {
            let is_contested = evidence == Evidence::NameAmountAndDate && rivals[&(0, left)] + rivals[&(1, right)] > 2;
            let (status, why) =
                if is_contested { (MatchStatus::Doubtful, "several fit as well") } else { evidence.judged() };
            pairs[left] = Some(Pair { other: right, status, why });
        }
    }
    pairs
}

impl Evidence {
    fn of(has_reference: bool, has_amount: bool, has_name: bool, days: Option<i64>) -> Option<Self> {
        let is_within = |most| days.is_none_or(|days| days <= most);
        Some(match (has_reference, has_amount) {
            (true, true) if is_within(DAYS_WITH_A_REFERENCE) => Self::ReferenceAndAmount,
            (true, true) => Self::ReferenceAndAmountFarApart,
            (true, false) => Self::Reference,
            _ if has_name && days.is_some() && is_within(DAYS_WITH_A_NAME) => Self::NameAmountAndDate,
            _ if has_name && is_within(DAYS_WITH_A_REFERENCE) => Self::NameAndAmount,
            _ => is_within(DAYS_WITH_AN_AMOUNT_ALONE).then_some(Self::Amount)?,
        })
    }

    fn judged(self) -> (MatchStatus, &'static str) {
        match self {
            Self::ReferenceAndAmount => (MatchStatus::Matched, "same reference and amount"),
            Self::NameAmountAndDate => (MatchStatus::Matched, "same name and amount, within a week"),
            Self::ReferenceAndAmountFarApart => {
                (MatchStatus::Doubtful, "same reference and amount, but over a year apart")
            }
            Self::Reference => (MatchStatus::Doubtful, "same reference, but another amount"),
            Self::NameAndAmount => (MatchStatus::Doubtful, "same name and amount, but no reference"),
            Self::Amount => (MatchStatus::Doubtful, "only the amount is the same"),
        }
    }
}

impl Marks {
    fn days_from(&self, other: &Self) -> Option<i64> {
        let spans = self.days.iter().flat_map(|own| other.days.iter().map(move |day| own.duration_since(*day)));
        spans.map(|span| span.as_hours().abs() / 24).min()
    }

    /// "INV-2026/014" gives "inv2026014" and "014". A year is no reference.
    fn add_words(&mut self, text: &str) {
        for word in fold(text).split_whitespace() {
            let whole: String = word.chars().filter(|letter| letter.is_alphanumeric()).collect();
            let numbers = word.split(|letter: char| !letter.is_ascii_digit()).map(str::to_owned);
            let is_a_code = |code: &String| {
                let is_a_year = code.parse().is_ok_and(|year: u16| (1990..=2100).contains(&year));
                code.len() >= SHORTEST_REFERENCE && code.contains(|letter: char| letter.is_ascii_digit()) && !is_a_year
            };
            self.codes.extend(numbers.chain([whole]).filter(is_a_code));
        }
        let is_a_name = |word: &String| word.len() >= SHORTEST_NAME && word.chars().all(char::is_alphabetic);
        self.names.extend(name_words(text).into_iter().filter(is_a_name));
    }
}

fn marks(table: &Table, amounts: &BTreeSet<usize>) -> Vec<Marks> {
    let of_row = |row: &Row| {
        let mut marks = Marks::default();
        for (at, field) in table.schema.fields.iter().enumerate() {
            match row.cell(at) {
                cell if amounts.contains(&at) => marks.amounts.extend(amount(cell)),
                Value::Text(text) => marks.add_words(text),
                Value::Number(number) if number.scale() == 0 && field.facts.link.is_none() => {
                    marks.add_words(&number.to_string())
                }
                cell => marks.days.extend(cell.day()),
            }
        }
        marks
    };
    table.rows.iter().map(of_row).collect()
}

/// Signs are ignored, since a debit in one table is a credit in the other.
fn amount(cell: &Value) -> Option<Decimal> {
    if let Value::Number(number) = cell {
        Some(number.abs().normalize()).filter(|amount| !amount.is_zero())
    } else {
        None
    }
}

/// Those of each table that share most values with one of the other's. A statement may have one for in and one for out.
fn amount_columns(own: &Table, other: &Table) -> (BTreeSet<usize>, BTreeSet<usize>) {
    let columns = |table: &Table| -> Vec<(usize, HashSet<Decimal>)> {
        let is_money = |at: &usize| {
            let field = &table.schema.fields[*at];
            field.kind == FieldKind::Number && name_words(&field.name).last().is_none_or(|word| word != "id")
        };
        let values = |at: usize| (at, table.rows.iter().filter_map(|row| amount(row.cell(at))).collect());
        (0..table.schema.fields.len()).filter(is_money).map(values).collect()
    };
    let own = columns(own);
    let other = columns(other);
    let pairs =
        own.iter().flat_map(|(left, a)| other.iter().map(move |(right, b)| (a.intersection(b).count(), *left, *right)));
    let pairs: Vec<_> = pairs.filter(|(shared, ..)| *shared > 0).collect();
    let most = pairs.iter().map(|(shared, ..)| *shared).max().unwrap_or(0);
    pairs.into_iter().filter(|(shared, ..)| 3 * shared >= most).map(|(_, left, right)| (left, right)).unzip()
}

fn rows_by<K: Hash + Eq>(rows: &[Marks], keys: fn(&Marks) -> &BTreeSet<K>) -> HashMap<&K, Vec<usize>> {
    let mut found: HashMap<_, Vec<_>> = HashMap::new();
    for (at, marks) in rows.iter().enumerate() {
        keys(marks).iter().for_each(|key| found.entry(key).or_default().push(at));
    }
    found
}
