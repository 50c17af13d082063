//! What a field's name means in one query.

use belay_executor::Result;
use belay_intent::{Cause, Expr, Joined, Refusal, listed, loosely};

use super::Compiler;
use crate::{Dialect, Rows, Term};

#[derive(Default)]
pub struct Scope {
    /// Each with the name that qualifies its fields.
    pub tables: Vec<(Option<String>, Rows)>,
    /// The columns that the query names with AS.
    pub named: Vec<(String, Expr)>,
    /// While what is being compiled is of groups, and not of rows: their keys, as written and compiled.
    pub groups: Option<Vec<(Expr, Term)>>,
    /// What is being compiled is a test of one related row.
    pub tests_related_rows: bool,
}

/// A table of a scope, and a column of that.
pub type Position = (usize, usize);

impl Scope {
    pub fn term(&self, (table, column): Position) -> &Term {
        &self.tables[table].1.columns[column]
    }

    pub fn find(&self, name: &str) -> Result<Option<Position>, Refusal> {
        let qualified = |table: &Option<String>| Joined::unqualified(table.as_deref()?, name);
        let mut found = self.matching(&qualified);
        if found.is_empty() {
            found = self.matching(&|_| Some(name));
        }
        match found[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            [(first, _), .., (last, _)] if first == last => {
                Err(Cause::Ambiguous.because(format!("Several fields are called “{name}”. Spell one exactly.")))
            }
            _ => {
                Err(Cause::Ambiguous.because(format!("Several tables have “{name}”. Put its table's name before it.")))
            }
        }
    }

    /// A table's own column comes before a derived one, and an exact name before a loose one.
    fn matching<'a>(&self, name_in: &dyn Fn(&Option<String>) -> Option<&'a str>) -> Vec<Position> {
        let mut found = Vec::new();
        for (table, (qualifier, rows)) in self.tables.iter().enumerate() {
            let Some(name) = name_in(qualifier) else { continue };
            let exact = rows.columns.iter().position(|term| term.field.name == name);
            let loose = loosely(name);
            let alike = (0..rows.columns.len()).filter(|&at| rows.columns[at].field.is_called(&loose));
            let columns = exact.map_or_else(|| alike.collect(), |column| vec![column]);
            found.extend(columns.into_iter().map(|column| (table, column)));
        }
        if found.iter().any(|&position| !self.term(position).is_derived) {
            found.retain(|&position| !self.term(position).is_derived);
        }
        found
    }

    /// Whether all rows of a group are sure to have the same value in `term`.
    fn is_fixed(&self, term: &Term) -> bool {
        let mut keys = self.groups.iter().flatten().map(|(_, key)| key);
        keys.any(|key| key.sql() == term.sql() || term.row_key.as_ref() == Some(&key.base))
    }
}

impl Compiler<'_, '_> {
    pub(super) fn scope(&mut self) -> &mut Scope {
        if self.scopes.is_empty() {
            self.scopes.push(Scope::default());
        }
        let last = self.scopes.len() - 1;
        &mut self.scopes[last]
    }

    /// Compiles with the rows in view, where their groups were.
    pub(super) fn of_rows<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let groups = self.scope().groups.take();
        let outcome = work(self);
        self.scope().groups = groups;
        outcome
    }

    pub(super) fn field(&mut self, name: &str) -> Result<Term> {
        if let Some(position) = self.scope().find(name)? {
            let term = self.scope().term(position).clone();
            return if self.scope().groups.is_some() { self.of_the_group(&term) } else { Ok(term) };
        }
        // Out of sight while it is compiled, since it may name itself.
        if let Some(at) = self.scope().named.iter().position(|(own, _)| loosely(own) == loosely(name)) {
            let (own, expr) = self.scope().named.remove(at);
            let term = self.expression(&expr);
            self.scope().named.insert(at, (own, expr));
            return term;
        }
        for outer in self.scopes.iter().rev().skip(1) {
            let Some(term) = outer.find(name)?.map(|position| outer.term(position)) else { continue };
            if outer.groups.is_some() && !outer.is_fixed(term) {
                return Err(Cause::Ambiguous.because(differs(&term.field.name)).into());
            }
            self.needs_sqlite |= outer.groups.is_some();
            return Ok(term.clone());
        }
        let known = self.scope().tables.iter().flat_map(|(_, rows)| &rows.columns).map(|term| &term.field.name);
        Err(Cause::UnknownName.because(format!("There is no field “{name}”. There are: {}.", listed(known))).into())
    }

    /// The one value that a group's rows have in `term`. If they have several, the query is refused.
    pub(super) fn of_the_group(&mut self, term: &Term) -> Result<Term> {
        let (dialect, mut one): (Dialect, _) = (self.dialect(), self.dialect().representative(term));
        if !self.scope().is_fixed(term) {
            let several = format!("min({0}) < max({0})", dialect.key(term));
            one.base = self.unless(&several, differs(&term.field.name), &one.base)?;
        }
        Ok(one)
    }
}

fn differs(name: &str) -> String {
    format!("{name} has several values in one group. Group by it too, or measure it.")
}
