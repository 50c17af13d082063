//! The skill that copies facts out of documents. What the model says is kept only if the text has it.

use belay_executor::{Binding, Bound, Previewing, Result};
use belay_message::message;
use belay_plan::{Args, Cause, Field, FieldKind, Origin, Schema, Table, Value, fold, one_line, shortened};
use rust_decimal::Decimal;

use crate::dates::Dates;
use crate::documents::{self, Document, add_field, passage_field};
use crate::{amounts, passages};

const MAX_DOCUMENTS: usize = 200;
const MAX_FACTS: usize = 10;
const MAX_FACT_BYTES: usize = 100;
/// A fact that is not this near the start is not looked for further.
const PASSAGES_SEARCHED: usize = 3;
const LONGEST_PASSAGE_SHOWN: usize = 160;
const CURRENCY: &str = "currency";

struct Fact {
    name: String,
    kind: FieldKind,
    /// Where its value and its passage go in a row.
    value_at: usize,
    passage_at: Option<usize>,
}

/// A value, with the line that it came from.
type Found = (Value, String);

pub fn several(fields: &Args, binding: &Binding) -> Result<Bound> {
    let mut schema = binding.input.clone();
    let mut facts = Vec::new();
    // Beside the facts, only a name is needed to tell the documents apart.
    for field in schema.fields.iter_mut().filter(|field| field.origin == Origin::Stored && field.name != "name") {
        field.hidden = true;
    }
    for (name, kind) in fields {
        let kind = match kind.as_str() {
            Some("text") => FieldKind::Text,
            Some("date") => FieldKind::Date,
            Some("amount") => FieldKind::Number,
            _ => return Err(Cause::Malformed.because(message!("reading-fact-kind", name)).into()),
        };
        facts.push(Fact::added(name, kind, &mut schema)?);
    }
    if !(1..=MAX_FACTS).contains(&facts.len()) {
        return Err(Cause::Limit.because(message!("reading-fact-count")).into());
    }
    let has_amounts = facts.iter().any(|fact| fact.kind == FieldKind::Number);
    let currency_at = has_amounts.then(|| add_field(&mut schema, read(CURRENCY, FieldKind::Text)));
    for fact in &mut facts {
        fact.passage_at = Some(add_field(&mut schema, passage_field(&format!("{} passage", fact.name), Origin::Model)));
    }
    Ok(step(facts, currency_at, schema, binding))
}

pub fn one(name: String, is_a_date: bool, binding: &Binding) -> Result<Bound> {
    let mut schema = binding.input.clone();
    let fact = Fact::added(&name, if is_a_date { FieldKind::Date } else { FieldKind::Text }, &mut schema)?;
    Ok(step(vec![fact], None, schema, binding))
}

fn read(name: &str, kind: FieldKind) -> Field {
    Field { origin: Origin::Model, ..Field::new(name, kind) }
}

/// Every row is passed on, with empty cells if it could not be read.
fn step(facts: Vec<Fact>, currency_at: Option<usize>, schema: Schema, binding: &Binding) -> Bound {
    let openers = binding.openers();
    Bound::new(schema.clone(), move |mut table, previewing| {
        documents::admit(&table, MAX_DOCUMENTS)?;
        let documents = documents::open_all(&table, &openers, previewing)?;
        for (row, document) in table.rows.iter_mut().zip(documents) {
            row.cells.resize(schema.fields.len(), Value::Null);
            facts.iter().for_each(|fact| row.cells[fact.value_at] = Value::Null);
            let Some(document) = document else { continue };
            for (fact, found) in facts.iter().zip(find_all(&facts, &document, previewing)?) {
                let Some((value, line)) = found else { continue };
                if let Some(at) = currency_at.filter(|_| fact.kind == FieldKind::Number) {
                    row.cells[at] = amounts::currency_in(&line).or_else(|| amounts::currency_in(&document.text)).into();
                }
                row.cells[fact.value_at] = value;
                if let Some(at) = fact.passage_at {
                    row.cells[at] = Value::Text(shortened(&line, LONGEST_PASSAGE_SHOWN));
                }
            }
        }
        Ok(Table { schema, rows: table.rows })
    })
}

fn find_all(facts: &[Fact], document: &Document, previewing: &mut Previewing) -> Result<Vec<Option<Found>>> {
    let passages = passages::split(&document.text, passages::LONG);
    let dates = Dates::as_in(&document.text);
    let mut found = vec![None; facts.len()];
    for passage in passages.iter().take(PASSAGES_SEARCHED) {
        let missing: Vec<_> = facts.iter().zip(&mut found).filter(|(_, found)| found.is_none()).collect();
        let names: Vec<_> = missing.iter().map(|(fact, _)| fact.name.as_str()).collect();
        if names.is_empty() {
            break;
        }
        let quotes = previewing.world.reader.quote(&names, passage, previewing.watch)?;
        for ((fact, found), quote) in missing.into_iter().zip(quotes) {
            *found = quote.and_then(|quote| fact.held_by(passage, &quote, &dates));
        }
    }
    for (fact, _) in facts.iter().zip(&found).filter(|(_, found)| found.is_none()) {
        previewing.assume(if passages.len() > PASSAGES_SEARCHED {
            message!("reading-fact-not-in-first-pages", fact = fact.name, name = document.name)
        } else {
            message!("reading-fact-not-found", fact = fact.name, name = document.name)
        });
    }
    Ok(found)
}

impl Fact {
    fn added(name: &str, kind: FieldKind, schema: &mut Schema) -> Result<Self> {
        if name.len() > MAX_FACT_BYTES {
            return Err(Cause::Limit.because(message!("reading-fact-name-too-long")).into());
        }
        let mut field = read(name, kind);
        field.facts.currency_column = (kind == FieldKind::Number).then(|| CURRENCY.to_owned());
        Ok(Self { name: name.to_owned(), kind, value_at: add_field(schema, field), passage_at: None })
    }

    /// The value that `quote` spells, if the passage really has it.
    fn held_by(&self, passage: &str, quote: &str, dates: &Dates) -> Option<Found> {
        let line_that = |holds: &dyn Fn(&str) -> bool| {
            let lines: Vec<_> = passage.lines().collect();
            (1..=2).flat_map(|length| lines.windows(length)).map(|run| run.join(" ")).find(|run| holds(run))
        };
        match self.kind {
            FieldKind::Date => {
                let day = *dates.all_in(quote).first()?;
                Some((Value::Day(day), line_that(&|line| dates.all_in(line).contains(&day))?))
            }
            FieldKind::Number => {
                let amount = *amounts::all_in(quote).first()?;
                // A credit note may print its total without a sign.
                let is_meant = |printed: &Decimal| *printed == amount || *printed == amount.abs();
                Some((Value::Number(amount), line_that(&|line| amounts::all_in(line).iter().any(is_meant))?))
            }
            // It never starts with a dot, which in a name would hide the file.
            _ => {
                let text = one_line(quote).trim_matches(['.', ',', ' ']).to_owned();
                let folded = Some(fold(&text)).filter(|text| (1..=MAX_FACT_BYTES).contains(&text.len()))?;
                Some((Value::Text(text), line_that(&|line| fold(line).contains(&folded))?))
            }
        }
    }
}
