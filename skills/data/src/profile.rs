//! What a table's columns are for and which values they hold. It does not depend on a request, so it is kept.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use belay_executor::{Place, Result};
use belay_intent::{ColumnOutline, Field, FieldKind, Role, Value, fold, name_words, singular};
use jiff::tz::TimeZone;

use crate::cell::Cell;
use crate::database::{Database, Relation};
use crate::derived::{self, TOTALS};
use crate::idioms;
use crate::reading::Survey;

/// Shared among a database's tables.
const CELLS_SEARCHED: usize = 400_000;
const LONGEST_VALUE: usize = 80;
const VALUES_OFFERED: usize = 8;
const FEW_VALUES: usize = 30;
const CODES_LISTED: usize = 8;
const LONGEST_CODES: usize = 64;

#[derive(Default)]
pub struct Profile {
    fields: Vec<Field>,
    values: Vec<Values>,
    columns: Vec<ColumnOutline>,
}

/// A column's different texts, and the different words in them.
#[derive(Default)]
struct Values {
    texts: Vec<String>,
    words: Vec<String>,
}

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
            let file = std::fs::metadata(format!("{}{suffix}", place.address)).ok().filter(|it| it.len() > 0)?;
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
    pub fn of(table: &str, columns: &[(&str, &Survey)], rows: &[Vec<Cell>]) -> Self {
        let column = |(at, (name, survey)): (usize, &(&str, &Survey))| {
            let cells = rows.iter().map(|row| &row[at]).filter(|cell| !cell.is_blank());
            let mut field = Field { called: vec![(*name).to_owned()], ..Field::new(*name, survey.reading.kind()) };
            field.role = role(table, name, survey, cells.clone());
            field.is_a_quantity =
                field.kind == FieldKind::Number && field.role == Role::Plain && derived::is_a_quantity(name);
            if field.kind == FieldKind::Date
                && cells.clone().count() < rows.len()
                && !name.to_lowercase().starts_with("last")
            {
                field.role = Role::Milestone;
            }
            let has_words = field.kind == FieldKind::Text && !matches!(field.role, Role::Switch { .. });
            (field, if has_words { Values::of(cells) } else { Values::default() })
        };
        let (mut fields, values): (Vec<_>, _) = columns.iter().enumerate().map(column).unzip();
        mark_the_usual(&mut fields);
        let columns = fields.iter().enumerate().map(|(at, field)| outline(field, rows.iter().map(|row| &row[at])));
        Self { columns: columns.collect(), fields, values }
    }

    /// Each with its different texts.
    pub fn columns(&self) -> impl Iterator<Item = (&ColumnOutline, &[String])> {
        self.columns.iter().zip(self.values.iter().map(|values| &values.texts[..]))
    }

    /// With only those values and idioms that the request mentions.
    pub fn fields(&self, is_mentioned: &dyn Fn(&str) -> bool) -> Vec<Field> {
        let field = |(field, Values { texts, words }): (&Field, &Values)| {
            let values: Vec<_> = texts.iter().filter(|it| is_mentioned(it)).take(VALUES_OFFERED).cloned().collect();
            let is_in_another = |word: &&String| {
                texts.iter().any(|text| !values.contains(text) && words_in(text).any(|it| it == *word))
            };
            let fragments = words
                .iter()
                .filter(|it| is_mentioned(it))
                .filter(is_in_another)
                .take(VALUES_OFFERED)
                .cloned()
                .collect();
            Field { values, fragments, ..field.clone() }
        };
        let mut fields: Vec<_> = self.fields.iter().zip(&self.values).map(field).collect();
        idioms::add(&mut fields, is_mentioned);
        fields
    }
}

impl Values {
    fn of<'a>(cells: impl Iterator<Item = &'a Cell>) -> Self {
        let (mut seen, mut seen_words) = (HashSet::new(), HashSet::new());
        let texts: Vec<_> = cells
            .filter_map(Cell::text)
            .map(str::trim)
            .filter(|text| text.len() <= LONGEST_VALUE && seen.insert(*text))
            .collect();
        let words = texts
            .iter()
            .flat_map(|text| words_in(text))
            .filter(|word| seen_words.insert(*word))
            .map(str::to_owned)
            .collect();
        Self { texts: texts.into_iter().map(str::to_owned).collect(), words }
    }
}

fn outline<'a>(field: &Field, cells: impl Iterator<Item = &'a Cell> + Clone) -> ColumnOutline {
    let (mut different, mut count) = (BTreeSet::new(), 0);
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
    let is_listed = match field.kind {
        FieldKind::Text => are_codes && different.len() <= CODES_LISTED && length <= LONGEST_CODES,
        _ => matches!(field.role, Role::Switch { .. }),
    };
    ColumnOutline {
        name: field.name.clone(),
        kind: field.kind,
        values: different.into_iter().filter(|_| is_listed).collect(),
        has_empty_cells: cells.clone().any(Cell::is_blank),
        is_mostly_negative: field.role == Role::Spending,
        link: None,
    }
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    let words = if text.contains('@') { "" } else { text }.split(|it: char| !it.is_alphanumeric());
    words.filter(|word| word.len() > 2 && word.contains(char::is_alphabetic))
}

pub fn of_table(database: &mut Database, relation: &Relation) -> Result<Profile> {
    let mut rows =
        database.sample(relation, CELLS_SEARCHED / database.relations.len() / relation.columns.len().max(1))?;
    let (surveys, text) = (database.surveys(relation)?, Survey::certain(crate::reading::Reading::Text));
    let names: Vec<_> = relation.columns.iter().map(|column| column.name.as_str()).collect();
    let mut columns: Vec<_> = names.iter().copied().zip(surveys).collect();
    let parts =
        derived::name_parts(&names).filter(|_| derived::naming_field(&names).is_some_and(|it| !names.contains(&it)));
    if let Some([first, last]) =
        parts.map(|parts| parts.map(|part| names.iter().position(|it| *it == part).unwrap_or(0)))
    {
        rows.iter_mut().for_each(|row| row.push(Cell::Text(format!("{} {}", row[first], row[last]))));
        columns.push((crate::database::DERIVED_NAME, &text));
    }
    let mut profile = Profile::of(&relation.name, &columns, &rows);
    for (field, values) in profile.fields.iter_mut().zip(&mut profile.values) {
        let link = relation.links.iter().find(|link| link.columns == [field.name.clone()]);
        if let Some(link) = link.filter(|_| field.kind == FieldKind::Number) {
            (field.role, field.usual) = (Role::Key(link.name().to_owned()), false);
        } else if relation.key == [field.name.clone()] {
            field.role = Role::Key(relation.name.clone());
        }
        if relation.column(&field.name).is_none() {
            (field.hidden, values.words) = (true, Vec::new());
        }
    }
    Ok(profile)
}

/// The column that a request means when it gives a value of that kind and names none.
fn mark_the_usual(fields: &mut [Field]) {
    for (kind, likeliest) in [
        (FieldKind::Text, &[][..]),
        (FieldKind::Number, &[&TOTALS[..], &["price", "salary", "cost", "balance", "debit"]].concat()),
        (FieldKind::Date, &["date", "created", "placed", "ordered"]),
    ] {
        let fits = |field: &&Field| field.kind == kind && !matches!(field.role, Role::Key(_) | Role::Switch { .. });
        let names: Vec<_> = fields.iter().filter(fits).map(|field| field.name.as_str()).collect();
        let by_name = match kind {
            FieldKind::Text => derived::naming_field(&names),
            _ => derived::called(&names, likeliest).or_else(|| derived::mentioning(&names, likeliest)),
        };
        let usual = by_name
            .or(names.first().copied().filter(|_| kind != FieldKind::Number || names.len() == 1))
            .map(str::to_owned);
        fields.iter_mut().for_each(|field| field.usual |= usual.as_ref() == Some(&field.name));
    }
}

fn role<'a>(table: &str, name: &str, survey: &Survey, cells: impl Iterator<Item = &'a Cell> + Clone) -> Role {
    let mut different = HashSet::new();
    let count = cells.clone().take_while(|cell| !different.insert(*cell) || different.len() <= FEW_VALUES).count();
    let (words, kind) = (name_words(name), survey.reading.kind());
    let spelt =
        |word: &str| different.iter().map(ToString::to_string).find(|it| fold(it) == word).unwrap_or(word.into());
    let is_a_count = kind == FieldKind::Number
        && different.len() < 2
        && !matches!(words.first().map(String::as_str), Some("is" | "has"));
    let holds_only =
        |pair: &[&str; 2]| count > 0 && different.iter().all(|cell| pair.contains(&&*fold(&cell.to_string())));
    let switch = [["0", "1"], ["no", "yes"], ["n", "y"], ["false", "true"], ["否", "是"]].into_iter().find(holds_only);
    let is_negative =
        |cell: &&Cell| matches!(survey.reading.read(cell, &TimeZone::UTC), Value::Number(it) if it.is_sign_negative());
    match (kind, switch, words.split_last()) {
        (FieldKind::Flag, ..) => Role::Switch { off: "false".into(), on: "true".into() },
        (_, _, Some((last, noun))) if ["id", "no", "number", "nr"].contains(&last.as_str()) => {
            Role::Key(if noun.is_empty() { singular(table) } else { noun.join(" ") })
        }
        (_, Some([off, on]), _) if !is_a_count => Role::Switch { off: spelt(off), on: spelt(on) },
        (FieldKind::Text, _, Some((last, _))) if ["status", "state", "stage", "状态"].contains(&last.as_str()) => {
            Role::State
        }
        (FieldKind::Text, ..) if different.len() <= FEW_VALUES && different.len() < count => Role::Category,
        (FieldKind::Number, ..)
            if 2 * cells.clone().take(1000).filter(is_negative).count() > cells.take(1000).count() =>
        {
            Role::Spending
        }
        _ => Role::Plain,
    }
}
