//! Parsing queries.

use belay_message::message;

use super::parser::{Parsed, Parser};
use super::tokens::Token;
use crate::{Column, Combination, Joined, Order, Select, TableName, fold};

pub const COMBINATIONS: [(&str, Combination); 4] = [
    ("UNION ALL", Combination::UnionAll),
    ("UNION", Combination::Union),
    ("EXCEPT", Combination::Except),
    ("INTERSECT", Combination::Intersect),
];

/// Each with whether it keeps the rows that have no match.
const JOINS: [(&str, bool); 6] = [
    (",", false),
    ("JOIN", false),
    ("INNER JOIN", false),
    ("CROSS JOIN", false),
    ("LEFT JOIN", true),
    ("LEFT OUTER JOIN", true),
];

impl Parser<'_> {
    pub fn sees_a_query(&self) -> bool {
        self.sees("SELECT") || self.sees("WITH")
    }

    pub fn query(&mut self) -> Parsed<Select> {
        Ok(match self.query_as_a_table()? {
            TableName::Query(select) => *select,
            combined => Select::all_of(combined),
        })
    }

    pub fn query_and_bracket(&mut self) -> Parsed<Select> {
        let select = self.query()?;
        self.require(")").map(|()| select)
    }

    fn query_as_a_table(&mut self) -> Parsed<TableName> {
        let known = self.named.len();
        let table = self.nested(|parser| {
            parser.after("WITH", |parser| parser.list(Self::named_query))?;
            let is_bracketed = parser.sees("(");
            let mut select = parser.operand_query()?;
            let mut is_combined = false;
            while let Some((_, combination)) = COMBINATIONS.into_iter().find(|(phrase, _)| parser.takes(phrase)) {
                parser.deepen()?;
                let left = Box::new(select);
                let right = Box::new(parser.operand_query()?);
                select = Select::all_of(TableName::Combined(combination, left, right));
                is_combined = true;
            }
            if is_bracketed && !is_combined {
                return Ok(TableName::Query(Box::new(select)));
            }
            let before = parser.size();
            parser.ending(&mut select)?;
            let is_bare = is_combined && parser.size() == before;
            Ok(if is_bare { select.from.remove(0).table } else { TableName::Query(Box::new(select)) })
        });
        self.named.truncate(known);
        table
    }

    fn named_query(&mut self) -> Parsed<()> {
        let name = self.name()?;
        let start = self.size();
        self.require("AS (")?;
        let select = self.query_and_bracket()?;
        // A chain of names nests as brackets do.
        select.to_json()?;
        self.named.push((name, select, self.size() - start));
        Ok(())
    }

    fn operand_query(&mut self) -> Parsed<Select> {
        if self.takes("(") {
            return self.query_and_bracket();
        }
        self.require("SELECT")?;
        let distinct = self.takes("DISTINCT");
        let columns = self.list(Self::column)?;
        let from = self.after("FROM", Self::tables)?.unwrap_or_default();
        let filter = self.after("WHERE", Self::expression)?;
        let group = self.after("GROUP BY", |parser| parser.list(Self::expression))?.unwrap_or_default();
        let having = self.after("HAVING", Self::expression)?;
        Ok(Select { distinct, columns, from, filter, group, having, ..Select::default() })
    }

    /// The order, and which of the rows to keep.
    pub fn ending(&mut self, select: &mut Select) -> Parsed<()> {
        select.order = self.after("ORDER BY", |parser| parser.list(Self::order))?.unwrap_or_default();
        select.limit = self.after("LIMIT", Self::count)?;
        select.offset = self.after("OFFSET", Self::count)?;
        select.per = self.after("PER", |parser| parser.list(Self::expression))?.unwrap_or_default();
        Ok(())
    }

    pub fn order(&mut self) -> Parsed<Order> {
        let by = self.expression()?;
        let descending = !self.takes("ASC") && self.takes("DESC");
        self.takes("NULLS LAST");
        Ok(Order { by, descending })
    }

    fn column(&mut self) -> Parsed<Column> {
        if self.takes("*") {
            return Ok(Column::All);
        }
        if [self.ahead(1), self.ahead(2)] == [&Token::Symbol("."), &Token::Symbol("*")] {
            let table = self.name()?;
            return self.require(". *").map(|()| Column::AllOf(table));
        }
        let expr = self.expression()?;
        Ok(match self.alias()? {
            Some(name) => Column::Named(name, expr),
            None => Column::Value(expr),
        })
    }

    fn alias(&mut self) -> Parsed<Option<String>> {
        if self.takes("AS") || self.sees_a_name() { self.word().map(Some) } else { Ok(None) }
    }

    pub fn tables(&mut self) -> Parsed<Vec<Joined>> {
        let mut tables = vec![self.table()?];
        while let Some((_, optional)) = JOINS.into_iter().find(|(phrase, _)| self.takes(phrase)) {
            let table = self.table()?;
            tables.push(Joined { optional, on: self.after("ON", Self::expression)?, ..table });
        }
        Ok(tables)
    }

    pub fn table(&mut self) -> Parsed<Joined> {
        let mut own_name = None;
        let table = if self.takes("(") {
            let inner = self.query_as_a_table()?;
            self.require(")").map(|()| inner)?
        } else if self.sees("STEP") && matches!(self.ahead(1), Token::Number(_)) {
            self.skip();
            TableName::Step(self.step_number()?)
        } else {
            let name = self.path()?;
            match self.named.iter().rev().find(|(known, ..)| fold(known) == fold(&name)).cloned() {
                Some((_, select, size)) => {
                    own_name = Some(name);
                    self.repeat(size).map(|()| TableName::Query(Box::new(select)))?
                }
                None if self.takes("(") => {
                    let place = self.path()?;
                    self.require(")").map(|()| TableName::Within(name, place))?
                }
                None => TableName::Named(name),
            }
        };
        Ok(Joined { alias: self.alias()?.or(own_name), ..table.into() })
    }

    /// A table's name, or a path in quotes.
    pub fn path(&mut self) -> Parsed<String> {
        if matches!(self.peek(), Token::Text(_)) { self.word() } else { self.dotted_name() }
    }

    /// The notation counts statements, and one statement may be several steps.
    pub fn step_number(&mut self) -> Parsed<usize> {
        let start = self.position();
        let number = self.count()? as usize;
        let Some(statements) = &self.statements else { return Ok(number) };
        let step = statements.get(number.wrapping_sub(1)).copied();
        step.ok_or_else(|| self.expected_at(start, message!("expected-earlier-statement")))
    }
}
