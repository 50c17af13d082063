//! Turning a search, and as many of the shapes after it as SQL can do, into one query.

use std::sync::Arc;

use belay_executor::{Limits, Result};
use belay_intent::{Comparison, Filter, Formula, Function, Key, Row, Shape, Test, Value};

use super::Database;
use super::dialect::{Dialect, Term};
use super::engine::listed;
use super::fields::{Resolved, Scope};
use super::item::DatabaseItem;
use super::structure::Relation;
use crate::cell::Cell;
use crate::reading::{Reading, Survey};

/// An answer keeps this many rows, and tells how many there are.
const ROWS_ANSWERED: usize = 100_000;

pub struct Search<'a> {
    pub relation: Arc<Relation>,
    pub named: &'a [String],
    pub wanted: &'a [String],
    pub filter: Filter,
    pub following: &'a [Shape],
    /// Nothing acts on the rows: they are only shown.
    pub is_for_show: bool,
    /// BLOBs come whole.
    pub gives_bytes: bool,
    pub limits: Limits,
}

#[derive(Default)]
pub struct Found {
    pub rows: Vec<Row>,
    /// How many of the following shapes the rows already have.
    pub absorbed: usize,
    /// How many rows there are, if not all are here.
    pub total: Option<usize>,
    /// Of the fields that the plan names.
    pub surveys: Vec<Survey>,
}

struct Select {
    dialect: Dialect,
    scope: Scope,
    fields: Vec<Resolved>,
    conditions: Vec<String>,
    order: Vec<String>,
    limit: Option<usize>,
    summary: Option<Summary>,
    parameters: Vec<Cell>,
}

enum Summary {
    Distinct,
    /// The group's key, if any, is the first field. An average is a sum and a count.
    Measure {
        group: Option<String>,
        is_average: bool,
    },
}

impl Search<'_> {
    pub fn run(self, database: &mut Database) -> Result<Found> {
        database.reading(|database| self.find(database))
    }

    fn find(self, database: &mut Database) -> Result<Found> {
        let (mut scope, mut found) = (Scope::new(self.relation.clone(), true), Found::default());
        let fields = scope.fields(database, self.named, self.wanted)?;
        let is_named =
            |name: &str| self.named.iter().any(|it| belay_intent::loosely(it) == belay_intent::loosely(name));
        found.surveys =
            fields.iter().filter(|(field, _)| is_named(&field.name)).map(|(_, it)| it.survey.clone()).collect();
        if found.surveys.iter().any(|survey| survey.doubt.is_some()) {
            return Ok(found);
        }
        let mut select = Select::new(database.engine.dialect(), scope, fields.into_iter().map(|(_, it)| it).collect());
        select.absorb(&Shape::Filter(self.filter));
        select.fields.retain(|field| field.child.is_none());
        found.absorbed = self.following.iter().take_while(|shape| select.absorb(shape)).count();

        let is_the_answer = self.is_for_show && found.absorbed == self.following.len();
        let has_items = !self.is_for_show && select.summary.is_none() && !self.relation.handle.is_empty();
        let whole = select.sql(has_items);
        let most = if is_the_answer { ROWS_ANSWERED } else { self.limits.rows + 1 };
        let limit = select.limit.filter(|_| !matches!(select.summary, Some(Summary::Measure { .. }))).unwrap_or(most);
        let zone = database.zone.clone();
        let column_of = |field: &Resolved| {
            let is_it =
                |column: &&super::Column| select.dialect.column("t", column, Reading::Text).sql == field.term.sql;
            self.relation.columns.iter().find(is_it).filter(|_| self.gives_bytes)
        };
        let copied: Vec<_> = select.fields.iter().map(column_of).collect();
        let table = Arc::from(format!("{}.{}", database.name, self.relation.name));
        database.engine.query(
            &format!("{whole} LIMIT {}", limit.min(most)),
            &select.parameters,
            &mut |mut cells| {
                let stored = has_items.then(|| self.relation.row(cells.split_off(select.fields.len())));
                let cells = select.fields.iter().zip(&copied).zip(&cells).map(|((field, column), cell)| {
                    column.and_then(|column| column.bytes(cell)).unwrap_or_else(|| field.term.reading.read(cell, &zone))
                });
                found.rows.push(Row {
                    cells: cells.collect(),
                    item: stored.map(|it| Arc::new(DatabaseItem::of(&table, &self.relation, it)) as _),
                });
                Ok(self.limits.admit_rows(found.rows.len())?)
            },
        )?;
        if is_the_answer && found.rows.len() == most {
            let total = database.engine.count(&format!("({whole}) everything"), &select.parameters)?;
            found.total = Some(total.min(select.limit.unwrap_or(total)));
        }
        if let Some(Summary::Measure { is_average: true, .. }) = select.summary {
            found.rows.iter_mut().for_each(average);
        }
        Ok(found)
    }
}

fn average(row: &mut Row) {
    if let (Some(Value::Number(count)), Some(Value::Number(total))) = (row.cells.pop(), row.cells.pop()) {
        row.cells.push(Function::mean(total, count.try_into().unwrap_or_default()));
    }
}

impl Select {
    fn new(dialect: Dialect, scope: Scope, fields: Vec<Resolved>) -> Self {
        let order = scope.relation.handle.iter().map(|column| format!("t.{}", column.sql)).collect();
        Self {
            dialect,
            scope,
            fields,
            conditions: Vec::new(),
            order,
            limit: None,
            summary: None,
            parameters: Vec::new(),
        }
    }

    /// Whether the query now gives its rows that shape.
    fn absorb(&mut self, shape: &Shape) -> bool {
        let kept = |fields: &[usize]| fields.iter().map(|&field| self.fields[field].clone()).collect();
        match shape {
            _ if self.summary.is_some() => return false,
            Shape::Columns(fields) => self.fields = kept(fields),
            Shape::Compute { formula, .. } => self.fields.push(Resolved::of(self.formula(formula))),
            Shape::Limit(count) => self.limit = Some(self.limit.unwrap_or(usize::MAX).min(*count)),
            _ if self.limit.is_some() => return false,
            Shape::Filter(filter) => {
                let condition = self.condition(filter, false);
                self.conditions.push(condition);
            }
            Shape::Sort { field, descending } => {
                let direction = if *descending { "DESC" } else { "ASC" };
                self.order.insert(0, format!("{} {direction} NULLS LAST", self.dialect.comparable(self.term(*field))));
            }
            Shape::Distinct(fields) => (self.fields, self.summary) = (kept(fields), Some(Summary::Distinct)),
            Shape::Measure { function, by } => return self.measure(*function, *by).is_some(),
        }
        true
    }

    fn term(&self, field: usize) -> &Term {
        &self.fields[field].term
    }

    fn formula(&self, formula: &Formula) -> Term {
        match formula {
            Formula::Number(number) => self.dialect.number(number),
            Formula::Field(field) => self.term(*field).clone(),
            Formula::Operation(left, operator, right) => {
                self.dialect.arithmetic(&self.formula(left), *operator, &self.formula(right))
            }
        }
    }

    fn measure(&mut self, function: Function, by: Option<Key>) -> Option<()> {
        let dialect = self.dialect;
        let count = |what: &str| Term::new(format!("count({what})"), Reading::PLAIN_NUMBER);
        let sum = |field| {
            let sum = dialect.sum(self.term(field));
            Term { sql: format!("coalesce({}, 0)", sum.sql), ..sum }
        };
        let mut terms = match function {
            Function::Count => vec![count("*")],
            Function::Sum(field) => vec![sum(field)],
            Function::Average(field) => vec![sum(field), count(&dialect.comparable(self.term(field)))],
            Function::Minimum(field) => vec![dialect.extreme(self.term(field), false)?],
            Function::Maximum(field) => vec![dialect.extreme(self.term(field), true)?],
        };
        let group = by.map(|Key { field, part }| {
            let term = part.map_or_else(|| self.term(field).clone(), |part| dialect.part(self.term(field), part));
            let spelling = dialect.spelling(&term);
            terms.insert(0, Term { sql: format!("nullif({}, '')", spelling.sql), ..spelling });
            let keys: Vec<_> =
                [dialect.comparable(&term)].into_iter().chain(self.fields[field].identity.clone()).collect();
            format!("GROUP BY {} ORDER BY {} NULLS LAST", keys.join(", "), keys[0])
        });
        self.fields = terms.into_iter().map(Resolved::of).collect();
        self.summary = Some(Summary::Measure { group, is_average: matches!(function, Function::Average(_)) });
        Some(())
    }

    /// Null counts as false. Tests of related rows that must all hold are tests of one and the same row.
    fn condition(&mut self, filter: &Filter, is_inside_child: bool) -> String {
        if let Some(child) = self.only_child(filter).filter(|_| !is_inside_child) {
            let inside = self.condition(filter, true);
            return format!("{} > 0", self.scope.related_rows(child, &inside));
        }
        if let Some((field, values)) = as_list(filter) {
            let placeholders = listed(values, |value| self.dialect.bind(value, &mut self.parameters));
            return self.dialect.is_among(self.term(field), &placeholders);
        }
        let mut joined = |parts: &[Filter], joint: &str, if_none: &str| {
            let parts: Vec<_> = parts.iter().map(|part| self.condition(part, is_inside_child)).collect();
            balanced(&parts, joint).unwrap_or_else(|| if_none.to_owned())
        };
        match filter {
            Filter::All(parts) if is_inside_child => joined(parts, "AND", "true"),
            Filter::Any(parts) => joined(parts, "OR", "false"),
            Filter::All(parts) => {
                let mut groups: Vec<(Option<usize>, Vec<Filter>)> = Vec::new();
                for (child, part) in parts.iter().map(|part| (self.only_child(part), part.clone())) {
                    match groups.iter_mut().find(|(known, _)| child.is_some() && *known == child) {
                        Some((_, group)) => group.push(part),
                        None => groups.push((child, vec![part])),
                    }
                }
                let sql = |(child, mut group): (Option<usize>, Vec<Filter>)| {
                    self.condition(&if child.is_some() { Filter::All(group) } else { group.remove(0) }, false)
                };
                balanced(&groups.into_iter().map(sql).collect::<Vec<_>>(), "AND").unwrap_or_else(|| "true".to_owned())
            }
            Filter::Not(inner) => format!("NOT coalesce({}, false)", self.condition(inner, is_inside_child)),
            Filter::Field(field, test) => self.test(*field, test),
        }
    }

    /// The related rows that `filter` tests, if it tests nothing else and negates nothing.
    fn only_child(&self, filter: &Filter) -> Option<usize> {
        match filter {
            Filter::All(parts) | Filter::Any(parts) => {
                let first = self.only_child(parts.first()?)?;
                parts.iter().all(|part| self.only_child(part) == Some(first)).then_some(first)
            }
            Filter::Not(_) => None,
            Filter::Field(field, _) => self.fields[*field].child,
        }
    }

    fn test(&mut self, field: usize, test: &Test) -> String {
        let (dialect, term) = (self.dialect, &self.fields[field].term);
        let mut text = |text: &str| dialect.bind(&text.into(), &mut self.parameters);
        match test {
            Test::Empty => format!("{} IS NULL", dialect.comparable(term)),
            Test::Compare(comparison, value) => {
                dialect.compare(term, *comparison, &dialect.bind(value, &mut self.parameters))
            }
            Test::CompareField(comparison, other) => {
                dialect.compare_terms(term, *comparison, &self.fields[*other].term)
            }
            Test::Contains(part) => dialect.contains(term, &text(part)),
            Test::StartsWith(part) => dialect.has_at_edge(term, &text(part), true),
            Test::EndsWith(part) => dialect.has_at_edge(term, &text(part), false),
        }
    }

    /// Without its limit.
    fn sql(&self, has_items: bool) -> String {
        let shown =
            listed(self.fields.iter().enumerate(), |(at, it)| format!("{} AS c{at}", self.dialect.exact(&it.term.sql)));
        let rows = format!("FROM {} WHERE {}", self.scope.from, self.conditions.join(" AND "));
        let order = if self.order.is_empty() { String::new() } else { format!("ORDER BY {}", self.order.join(", ")) };
        match &self.summary {
            None if has_items => {
                format!("SELECT {shown}, {} {rows} {order}", self.scope.relation.stored_list(self.dialect))
            }
            None => format!("SELECT {shown} {rows} {order}"),
            Some(Summary::Measure { group, .. }) => {
                format!("SELECT {shown} {rows} {}", group.as_deref().unwrap_or_default())
            }
            Some(Summary::Distinct) => format!(
                "SELECT {} FROM (SELECT {shown}, row_number() OVER (PARTITION BY {} {order}) AS nth,
                 row_number() OVER ({order}) AS place {rows}) numbered WHERE nth = 1 ORDER BY place",
                listed(0..self.fields.len(), |at| format!("c{at}")),
                listed(&self.fields, |field| self.dialect.comparable(&field.term)),
            ),
        }
    }
}

/// The field and the values of an "is one of".
fn as_list(filter: &Filter) -> Option<(usize, Vec<&Value>)> {
    let Filter::Any(parts) = filter else { return None };
    let &Filter::Field(first, _) = parts.first()? else { return None };
    let values = parts.iter().map(|part| match part {
        Filter::Field(field, Test::Compare(Comparison::Equal, value)) if *field == first => Some(value),
        _ => None,
    });
    Some((first, values.collect::<Option<_>>()?))
}

/// Joins by halves, since a database refuses an expression that is nested as deep as a long list.
fn balanced(parts: &[String], joint: &str) -> Option<String> {
    match parts {
        [] | [_] => parts.first().cloned(),
        _ => {
            let (left, right) = parts.split_at(parts.len() / 2);
            Some(format!("({} {joint} {})", balanced(left, joint)?, balanced(right, joint)?))
        }
    }
}
