//! Which values a table's columns hold. It does not depend on a request, so it is kept.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use belay_executor::{Place, Result};
use belay_plan::{ColumnOutline, FieldKind, Value, name_words};
use jiff::tz::TimeZone;

use crate::cell::Cell;
use crate::database::{Database, Relation};
use crate::derived;
use crate::reading::{Reading, Survey};

/// Shared among a database's tables.
const CELLS_SEARCHED: usize = 400_000;
const LONGEST_VALUE: usize = 80;
const CELLS_SHOWING_A_SIGN: usize = 1000;
const CODES_LISTED: usize = 8;
const LONGEST_CODES: usize = 64;

/// Each column with its different texts.
#[derive(Default)]
pub struct Profile(Vec<(ColumnOutline, Vec<String>)>);

/// The size and time of a SQLite file and of its log.
type Stamp = [Option<(u64, SystemTime)>; 2];
type Tables = Arc<Vec<Profile>>;

/// By the address of their database.
#[derive(Default)]
pub struct Profiles(Mutex<HashMap<String, (Stamp, Tables)>>);

impl Profiles {
    /// One for each relation. That of a view is empty, since a view can take any time to give its first row.
    pub fn of(&self, place: &Place, database: &mut Database) -> Result<Tables> {
        let stamp = ["", "-wal"].map(|suffix| {
            let file = std::fs::metadata(format!("{}{suffix}", place.address)).ok().filter(|file| file.len() > 0)?;
            Some((file.len(), file.modified().ok()?))
        });
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_current = |(known, tables): &&(Stamp, Tables)| {
            *known == stamp && !place.is_a_server() && tables.len() == database.relations.len()
        };
        if let Some((_, tables)) = kept.get(&place.address).filter(is_current) {
            return Ok(tables.clone());
        }
        let relations = database.relations.clone();
        let profile = |relation: &Arc<Relation>| {
            if relation.handle.is_empty() { Ok(Profile::default()) } else { of_table(database, relation) }
        };
        let tables = Arc::new(relations.iter().map(profile).collect::<Result<Vec<_>>>()?);
        kept.insert(place.address.clone(), (stamp, tables.clone()));
        Ok(tables)
    }
}

impl Profile {
    pub fn of(columns: &[(&str, &Survey)], rows: &[Vec<Cell>]) -> Self {
        let column = |(at, (name, survey)): (usize, &(&str, &Survey))| {
            let cells = rows.iter().map(|row| &row[at]);
            let outline = outline(name, survey, cells.clone());
            let texts = if outline.kind == FieldKind::Text { different_texts(cells) } else { Vec::new() };
            (outline, texts)
        };
        Self(columns.iter().enumerate().map(column).collect())
    }

    pub fn columns(&self) -> impl Iterator<Item = (&ColumnOutline, &[String])> {
        self.0.iter().map(|(column, texts)| (column, &texts[..]))
    }
}

fn different_texts<'a>(cells: impl Iterator<Item = &'a Cell>) -> Vec<String> {
    let mut seen = HashSet::new();
    let texts = cells.filter_map(Cell::text).map(str::trim);
    texts.filter(|text| (1..=LONGEST_VALUE).contains(&text.len()) && seen.insert(*text)).map(str::to_owned).collect()
}

fn outline<'a>(name: &str, survey: &Survey, cells: impl Iterator<Item = &'a Cell> + Clone) -> ColumnOutline {
    let mut different = BTreeSet::new();
    let mut count = 0;
    for cell in cells.clone().filter(|cell| !cell.is_blank()) {
        different.insert(cell.to_string());
        count += 1;
        if different.len() > CODES_LISTED {
            break;
        }
    }
    let length: usize = different.iter().map(String::len).sum();
    // In a small table a code may come only once, but then it is much shorter than a name.
    let are_codes = different.len() < count || length <= 3 * different.len();
    let kind = survey.reading.kind();
    let is_listed = match kind {
        FieldKind::Text => are_codes && different.len() <= CODES_LISTED && length <= LONGEST_CODES,
        _ => kind == FieldKind::Flag || is_a_switch(name, &different),
    };
    let filled = || cells.clone().filter(|cell| !cell.is_blank()).take(CELLS_SHOWING_A_SIGN);
    let is_negative = |cell: &&Cell| {
        let value = survey.reading.read(cell, &TimeZone::UTC);
        matches!(value, Value::Number(number) if number.is_sign_negative())
    };
    ColumnOutline {
        name: name.to_owned(),
        kind,
        values: different.into_iter().filter(|_| is_listed).collect(),
        has_empty_cells: cells.clone().any(Cell::is_blank),
        is_mostly_negative: kind == FieldKind::Number && 2 * filled().filter(is_negative).count() > filled().count(),
        link: None,
    }
}

/// A column of noughts and ones. With only one of the two it may be a count, unless its name asks a question.
fn is_a_switch(name: &str, different: &BTreeSet<String>) -> bool {
    let words = name_words(name);
    let is_a_question = words.first().is_some_and(|word| word == "is" || word == "has");
    let is_a_key = words.last().is_some_and(|word| word == "id");
    !is_a_key && (different.len() == 2 || is_a_question) && different.iter().all(|value| value == "0" || value == "1")
}

fn of_table(database: &mut Database, relation: &Relation) -> Result<Profile> {
    let mut rows =
        database.sample(relation, CELLS_SEARCHED / database.relations.len() / relation.columns.len().max(1))?;
    let surveys = database.surveys(relation)?;
    let text = Survey::certain(Reading::Text);
    let names: Vec<_> = relation.columns.iter().map(|column| column.name.as_str()).collect();
    let mut columns: Vec<_> = names.iter().copied().zip(surveys).collect();
    let has_derived_name = derived::naming_field(&names).is_some_and(|field| !names.contains(&field));
    if let Some(parts) = derived::name_parts(&names).filter(|_| has_derived_name) {
        let [first, last] = parts.map(|part| names.iter().position(|name| *name == part).unwrap_or(0));
        rows.iter_mut().for_each(|row| row.push(Cell::Text(format!("{} {}", row[first], row[last]))));
        columns.push((derived::DERIVED_NAME, &text));
    }
    Ok(Profile::of(&columns, &rows))
}
