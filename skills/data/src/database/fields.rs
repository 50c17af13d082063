//! The fields that a plan may name in a table, beyond its columns: `customer.city` follows a link, `orders` counts the
//! rows that link here, and `orders.status` tests them.

use std::collections::HashMap;
use std::sync::Arc;

use belay_executor::Result;
use belay_intent::{Field, Operator, Schema, loosely};

use super::Database;
use super::dialect::Term;
use super::engine::listed;
use super::structure::{Link, Relation};
use crate::derived::{self, LINE_TOTAL};
use crate::reading::{Reading, Survey};

/// A table with first and last names, and no name, has this field too.
pub const DERIVED_NAME: &str = "name";
const LONGEST_PATH: usize = 4;

/// A FROM clause that grows as fields are named.
pub struct Scope {
    pub(super) relation: Arc<Relation>,
    pub(super) from: String,
    joined: HashMap<String, String>,
    /// The rows that link here, for each table that a field has named.
    children: Vec<(Link, Scope)>,
    /// Whether whole columns are looked at, to be sure of their reading.
    is_thorough: bool,
}

#[derive(Clone)]
pub struct Resolved {
    pub term: Term,
    pub survey: Survey,
    /// It is a field of the related rows that have this number in the scope.
    pub child: Option<usize>,
    /// For a linked row's name: what tells two of one name apart.
    pub identity: Option<String>,
}

impl Resolved {
    pub(super) fn of(term: Term) -> Self {
        Self { survey: Survey::certain(term.reading), term, child: None, identity: None }
    }
}

impl Scope {
    pub fn new(relation: Arc<Relation>, is_thorough: bool) -> Self {
        let from = format!("{} t", relation.sql);
        Self { relation, from, joined: HashMap::new(), children: Vec::new(), is_thorough }
    }

    /// Its columns, then those of `named` that it can reach. Fields of related rows come last.
    pub fn fields(
        &mut self,
        database: &mut Database,
        named: &[String],
        wanted: &[String],
    ) -> Result<Vec<(Field, Resolved)>> {
        let (relation, mut fields) = (self.relation.clone(), Vec::new());
        for (index, column) in relation.columns.iter().enumerate() {
            let is_named = named.iter().any(|name| loosely(name) == loosely(&column.name));
            let resolved = self.column(database, (&relation, "t"), index, is_named)?;
            fields.push((Field::new(&column.name, resolved.survey.reading.kind()), resolved));
        }
        for name in named.iter().filter(|name| name.split('.').count() <= LONGEST_PATH) {
            if fields.iter().all(|(field, _)| loosely(&field.name) != loosely(name))
                && let Some(resolved) = self.resolve(database, name)?
            {
                let field = Field::new(name, resolved.survey.reading.kind());
                fields.push((Field { search_only: resolved.child.is_some(), ..field }, resolved));
            }
        }
        for name in wanted {
            if fields.iter().all(|(field, _)| loosely(&field.name) != loosely(name))
                && let Some(resolved) = self.nearest(database, name)?
            {
                fields.push((Field { hidden: true, ..Field::new(name, resolved.survey.reading.kind()) }, resolved));
            }
        }
        fields.sort_by_key(|(field, _)| field.search_only);
        Ok(fields)
    }

    /// `name` here, or else in the one linked row that has it: "email" or "customer_name" of an order.
    fn nearest(&mut self, database: &mut Database, name: &str) -> Result<Option<Resolved>> {
        let (relation, mut found) = (self.relation.clone(), Vec::new());
        if let Some(own) = self.follow(database, (&relation, "t"), name)? {
            return Ok(Some(own));
        }
        for link in &relation.links {
            let (loose, lead) = (loosely(name), loosely(link.name()));
            let rest = loose.strip_prefix(&lead).map(|rest| if rest.is_empty() { DERIVED_NAME } else { rest.trim() });
            found.extend(self.follow(
                database,
                (&relation, "t"),
                &format!("{}.{}", link.name(), rest.unwrap_or(name)),
            )?);
        }
        Ok(found.pop().filter(|_| found.is_empty()))
    }

    fn resolve(&mut self, database: &mut Database, name: &str) -> Result<Option<Resolved>> {
        let (relation, all) = (self.relation.clone(), database.relations.clone());
        if let Some(resolved) = self.follow(database, (&relation, "t"), name)? {
            return Ok(Some(resolved));
        }
        let (first, rest) = name.split_once('.').map_or((name, None), |(first, rest)| (first, Some(rest)));
        let Some((child, link)) = relation.children(&all).find(|(child, _)| loosely(&child.name) == loosely(first))
        else {
            return Ok(None);
        };
        let known = self.children.iter().position(|(_, scope)| scope.relation.name == child.name);
        let number = known.unwrap_or_else(|| {
            self.children.push((link.clone(), Self::new(child.clone(), self.is_thorough)));
            self.children.len() - 1
        });
        let Some(rest) = rest else {
            return Ok(Some(Resolved::of(Term::new(self.related_rows(number, "true"), Reading::PLAIN_NUMBER))));
        };
        let resolved = self.children[number].1.follow(database, (child, "t"), rest)?;
        Ok(resolved.map(|resolved| Resolved { child: Some(number), ..resolved }))
    }

    /// A field of the relation that has `alias`, or of one that it links to.
    fn follow(&mut self, database: &mut Database, at: (&Relation, &str), name: &str) -> Result<Option<Resolved>> {
        let (relation, alias) = at;
        let fields = relation.columns.iter().map(|column| Field::new(&column.name, Default::default())).collect();
        if let Ok(index) = (Schema { fields, ..Schema::default() }).index_of(name) {
            return self.column(database, at, index, true).map(Some);
        }
        let Some((first, rest)) = name.split_once('.') else { return self.derived(database, at, name) };
        let link = relation.links.iter().find(|link| loosely(link.name()) == loosely(first));
        let Some((link, parent)) = link.and_then(|link| Some((link, database.exactly(&link.parent)?))) else {
            return Ok(None);
        };
        let (path, fresh) = (format!("{alias}.{}", link.name()), format!("t{}", self.joined.len()));
        let parent_alias = self.joined.entry(path).or_insert_with(|| fresh.clone()).clone();
        let (own, other) = (qualified(alias, &link.columns), qualified(&parent_alias, &link.parent_columns));
        if parent_alias == fresh {
            self.from += &format!(" LEFT JOIN {} {fresh} ON ({other}) = ({own})", parent.sql);
        }
        let is_its_name = derived::naming_field(&parent.columns.iter().map(|it| &*it.name).collect::<Vec<_>>())
            .is_some_and(|name| loosely(name) == loosely(rest));
        let resolved = self.follow(database, (&parent, &parent_alias), rest)?;
        Ok(resolved.map(|it| Resolved { identity: it.identity.or(is_its_name.then_some(other)), ..it }))
    }

    fn derived(&mut self, database: &mut Database, at: (&Relation, &str), name: &str) -> Result<Option<Resolved>> {
        let columns: Vec<_> = at.0.columns.iter().map(|column| column.name.as_str()).collect();
        let (dialect, is_line_total) = (database.engine.dialect(), loosely(name) == LINE_TOTAL);
        let parts = match loosely(name).as_str() {
            DERIVED_NAME => derived::name_parts(&columns).map(|parts| parts.map(str::to_owned)),
            LINE_TOTAL => derived::factors(&database.with_linked_columns(at.0)),
            _ => None,
        };
        let Some([left, right]) = parts else { return Ok(None) };
        let Some((left, right)) = self.follow(database, at, &left)?.zip(self.follow(database, at, &right)?) else {
            return Ok(None);
        };
        let term = if is_line_total {
            dialect.arithmetic(&left.term, Operator::Times, &right.term)
        } else {
            let sql = format!("trim(coalesce({}, '') || ' ' || coalesce({}, ''))", left.term.sql, right.term.sql);
            Term::new(sql, Reading::Text)
        };
        let survey = Survey { doubt: left.survey.doubt.or(right.survey.doubt), ..Survey::certain(term.reading) };
        Ok(Some(Resolved { survey, ..Resolved::of(term) }))
    }

    fn column(&self, database: &mut Database, at: (&Relation, &str), index: usize, is_named: bool) -> Result<Resolved> {
        let (relation, alias) = at;
        let survey = match self.is_thorough && is_named {
            true => database.thorough_survey(relation, index)?,
            false => database.surveys(relation)?[index].clone(),
        };
        let term = database.engine.dialect().column(alias, &relation.columns[index], survey.safe_reading());
        Ok(Resolved { survey, ..Resolved::of(term) })
    }

    /// How many of these related rows meet `condition`. A grouped join takes one pass even where the link has no index.
    pub(super) fn related_rows(&mut self, child: usize, condition: &str) -> String {
        let ((link, scope), alias) = (&self.children[child], format!("related{}", self.from.len()));
        let keys: Vec<_> = (0..link.columns.len()).map(|index| format!("k{index}")).collect();
        let named =
            listed(link.columns.chunks(1).zip(&keys), |(column, key)| format!("{} AS {key}", qualified("t", column)));
        self.from += &format!(
            " LEFT JOIN (SELECT {named}, count(*) AS n FROM {} WHERE {condition} GROUP BY {}) {alias} ON ({}) = ({})",
            scope.from,
            qualified("t", &link.columns),
            qualified(&alias, &keys),
            qualified("t", &link.parent_columns),
        );
        format!("coalesce({alias}.n, 0)")
    }
}

impl Database {
    /// The names of its columns, then of the columns one link away.
    pub fn with_linked_columns(&self, relation: &Relation) -> Vec<String> {
        let mut names: Vec<_> = relation.columns.iter().map(|column| column.name.clone()).collect();
        for (link, parent) in relation.links.iter().filter_map(|link| Some((link, self.exactly(&link.parent)?))) {
            names.extend(parent.columns.iter().map(|column| format!("{}.{}", link.name(), column.name)));
        }
        names
    }
}

fn qualified(alias: &str, columns: &[String]) -> String {
    listed(columns, |name| format!("{alias}.{}", super::structure::quoted(name)))
}
