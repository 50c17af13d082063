//! Parsing expressions, from the loosest operator to the tightest.

use belay_message::message;

use super::parser::{Parsed, Parser};
use super::tokens::Token;
use crate::{Aggregate, Expr, Function, Measure, Window};

const COMPARISONS: [(&str, Function); 13] = [
    ("=", Function::Is),
    ("==", Function::Is),
    ("!=", Function::IsNot),
    ("<>", Function::IsNot),
    ("<", Function::Below),
    ("<=", Function::AtMost),
    (">", Function::Above),
    (">=", Function::AtLeast),
    ("~", Function::Matches),
    ("LIKE", Function::Like),
    ("ILIKE", Function::Like),
    ("GLOB", Function::Glob),
    ("REGEXP", Function::Matches),
];

/// What other dialects of SQL call the same functions.
const OTHER_NAMES: [(&str, &str); 8] = [
    ("during", "="),
    ("date", "day"),
    ("ifnull", "coalesce"),
    ("substring", "substr"),
    ("ceiling", "ceil"),
    ("now", "today"),
    ("average", "avg"),
    ("group_concat", "list"),
];

impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        let conjunction = |parser: &mut Self| parser.series("AND", Function::And, Self::negation);
        self.nested(|parser| parser.series("OR", Function::Or, conjunction))
    }

    fn series(&mut self, operator: &str, function: Function, part: impl Fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let mut parts = vec![part(self)?];
        while self.takes(operator) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Expr::Call(function, parts) })
    }

    fn negation(&mut self) -> Parsed<Expr> {
        if self.takes("NOT") { self.nested(Self::negation).map(not) } else { self.comparison() }
    }

    fn comparison(&mut self) -> Parsed<Expr> {
        let left = self.concatenation()?;
        for (phrase, function) in [("IS NOT", Function::IsNot), ("IS", Function::Is)] {
            if self.takes(phrase) {
                return Ok(Expr::call(function, [left, self.concatenation()?]));
            }
        }
        let is_negated = self.takes("NOT");
        let test = if self.takes("IN") {
            self.membership(left)?
        } else if self.takes("BETWEEN") {
            let start = self.size();
            let from = Expr::call(Function::AtLeast, [left.clone(), self.concatenation()?]);
            self.require("AND")?;
            let up_to = Expr::call(Function::AtMost, [left, self.concatenation()?]);
            self.repeat(self.size() - start + serde_json::to_string(&from).map_or(0, |json| json.len() / 10))?;
            Expr::call(Function::And, [from, up_to])
        } else if let Some((_, function)) = COMPARISONS.iter().find(|(operator, _)| self.sees(operator)) {
            self.skip();
            Expr::call(*function, [left, self.concatenation()?])
        } else if is_negated {
            return Err(self.expected(message!("expected-negatable-test")));
        } else {
            left
        };
        Ok(if is_negated { not(test) } else { test })
    }

    fn membership(&mut self, value: Expr) -> Parsed<Expr> {
        self.require("(")?;
        if self.sees_a_query() {
            return Ok(Expr::Among(Box::new(value), Box::new(self.query_and_bracket()?)));
        }
        Ok(Expr::Call(Function::In, [vec![value], self.list_up_to(")", Self::expression)?].concat()))
    }

    fn concatenation(&mut self) -> Parsed<Expr> {
        const PRODUCTS: &[Function] = &[Function::Times, Function::Over, Function::Remainder];
        let product = |parser: &mut Self| parser.chain(PRODUCTS, Self::signed);
        self.series("||", Function::Concat, |parser| parser.chain(&[Function::Plus, Function::Minus], product))
    }

    /// From left to right, so each operator makes the tree deeper.
    fn chain(&mut self, operators: &[Function], part: impl Fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let first = part(self)?;
        if !operators.iter().any(|operator| self.sees(operator.name())) {
            return Ok(first);
        }
        self.nested(|parser| {
            let mut left = first;
            while let Some(operator) = operators.iter().find(|operator| parser.sees(operator.name())) {
                parser.skip();
                parser.deepen()?;
                left = Expr::call(*operator, [left, part(parser)?]);
            }
            Ok(left)
        })
    }

    pub fn signed(&mut self) -> Parsed<Expr> {
        if !self.takes("-") {
            return self.operand();
        }
        Ok(match self.nested(Self::signed)? {
            Expr::Number(number) if number.is_zero() => Expr::Number(number),
            Expr::Number(number) => Expr::Number(-number),
            other => Expr::call(Function::Minus, [Expr::Number(0.into()), other]),
        })
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let constant = match self.peek() {
            Token::Number(number) => Some(Expr::Number(*number)),
            Token::Text(text) => Some(Expr::Text(text.clone())),
            _ if self.sees("NULL") => Some(Expr::Empty),
            _ if self.sees("TRUE") || self.sees("FALSE") => Some(Expr::Flag(self.sees("TRUE"))),
            _ if self.sees("CURRENT_DATE") => Some(Expr::call(Function::Today, [])),
            _ => None,
        };
        if let Some(constant) = constant {
            self.skip();
            return Ok(constant);
        }
        if self.takes("(") {
            if self.sees_a_query() {
                return Ok(Expr::Query(Box::new(self.query_and_bracket()?)));
            }
            let inner = self.expression()?;
            return self.require(")").map(|()| inner);
        }
        if self.takes("EXISTS (") {
            return Ok(Expr::Exists(Box::new(self.query_and_bracket()?)));
        }
        if self.takes("CASE") {
            return self.case();
        }
        if self.takes("CAST (") {
            return self.cast();
        }
        match (self.peek(), self.ahead(1)) {
            (&Token::Word(name), Token::Symbol("(")) => self.call(name),
            _ if self.sees_a_name() => self.dotted_name().map(Expr::Field),
            _ => Err(self.expected(message!("expected-value"))),
        }
    }

    fn case(&mut self) -> Parsed<Expr> {
        let start = self.size();
        let subject = if self.sees("WHEN") { None } else { Some(self.expression()?) };
        let subject_size = self.size() - start;
        let mut branches = Vec::new();
        while branches.is_empty() || self.sees("WHEN") {
            self.require("WHEN")?;
            self.repeat(subject_size)?;
            let test = self.expression()?;
            let condition = match &subject {
                Some(subject) => Expr::call(Function::Is, [subject.clone(), test]),
                None => test,
            };
            self.require("THEN")?;
            branches.push((condition, self.expression()?));
        }
        let otherwise = Box::new(self.after("ELSE", Self::expression)?.unwrap_or(Expr::Empty));
        self.require("END").map(|()| Expr::Case { branches, otherwise })
    }

    fn cast(&mut self) -> Parsed<Expr> {
        let value = self.expression()?;
        self.require("AS")?;
        let function = match self.kind()? {
            crate::FieldKind::Text => Function::Concat,
            crate::FieldKind::Date => Function::Day,
            _ => Function::Number,
        };
        self.require(")").map(|()| Expr::call(function, [value]))
    }

    /// The name of a type.
    pub fn kind(&mut self) -> Parsed<crate::FieldKind> {
        use crate::FieldKind::{Date, Flag, Number, Text};
        let kinds =
            [("TEXT", Text), ("NUMBER", Number), ("NUMERIC", Number), ("REAL", Number), ("DATE", Date), ("FLAG", Flag)];
        let found = kinds.into_iter().find(|(name, _)| self.takes(name));
        found.map(|(_, kind)| kind).ok_or_else(|| self.expected(message!("expected-type")))
    }

    fn call(&mut self, written: &str) -> Parsed<Expr> {
        let start = self.position();
        let known = OTHER_NAMES.iter().find(|(other, _)| other.eq_ignore_ascii_case(written));
        let name = known.map_or(written, |(_, name)| name);
        self.skip();
        self.skip();
        if let Some(aggregate) = Aggregate::named(name) {
            return self.measure(aggregate, start);
        }
        let function = Function::named(name).ok_or_else(|| self.expected_at(start, message!("expected-function")))?;
        let arguments = self.list_up_to(")", Self::expression)?;
        if !function.arity().contains(&arguments.len()) {
            return Err(self.expected_at(start, message!("expected-other-arguments")));
        }
        Ok(Expr::Call(function, arguments))
    }

    fn measure(&mut self, aggregate: Aggregate, start: usize) -> Parsed<Expr> {
        let distinct = self.takes("DISTINCT");
        let of = if self.takes("*") || self.sees(")") { None } else { Some(self.expression()?) };
        self.require(")")?;
        if !aggregate.arity().contains(&usize::from(of.is_some())) {
            return Err(self.expected_at(start, message!("expected-other-arguments")));
        }
        let over = self.after("OVER (", |parser| {
            let per = parser.after("PARTITION BY", |parser| parser.list(Self::expression))?.unwrap_or_default();
            let order = parser.after("ORDER BY", |parser| parser.list(Self::order))?.unwrap_or_default();
            parser.require(")").map(|()| Window { per, order })
        })?;
        Ok(Expr::Measure(Box::new(Measure { aggregate, of, distinct, over })))
    }
}

fn not(condition: Expr) -> Expr {
    Expr::call(Function::Not, [condition])
}
