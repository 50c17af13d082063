//! Exact arithmetic on fields, such as `{price} * (1 - {discount})`.

use rust_decimal::{Decimal, RoundingStrategy};

use crate::{Cause, Refusal, Row, Schema, Value};

const MAX_PARTS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Number(Decimal),
    Field(usize),
    Operation(Box<Formula>, Operator, Box<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

impl Operator {
    pub const DECIMALS_OF_A_QUOTIENT: u32 = 6;

    pub fn of(sign: char) -> Option<Self> {
        [Self::Plus, Self::Minus, Self::Times, Self::Over].into_iter().find(|it| it.sign() == sign)
    }

    pub fn sign(self) -> char {
        ['+', '-', '*', '/'][self as usize]
    }

    /// Empty unless both are numbers and there is a result.
    pub fn apply(self, left: &Value, right: &Value) -> Value {
        let (&Value::Number(left), &Value::Number(right)) = (left, right) else { return Value::Null };
        let rounded = |it: Decimal| {
            it.round_dp_with_strategy(Self::DECIMALS_OF_A_QUOTIENT, RoundingStrategy::MidpointAwayFromZero)
        };
        let result = match self {
            Self::Plus => left.checked_add(right),
            Self::Minus => left.checked_sub(right),
            Self::Times => left.checked_mul(right),
            Self::Over => left.checked_div(right).map(|quotient| rounded(quotient).normalize()),
        };
        result.map(Value::Number).into()
    }
}

impl Formula {
    pub fn bind(text: &str, schema: &Schema) -> Result<Self, Refusal> {
        let mut parser = Parser { text, rest: text, schema, parts: 0 };
        let formula = parser.chain(true)?;
        if parser.rest.trim().is_empty() { Ok(formula) } else { Err(parser.confused()) }
    }

    pub fn of(&self, row: &Row) -> Value {
        match self {
            Self::Number(number) => Value::Number(*number),
            Self::Field(field) => row.cell(*field).clone(),
            Self::Operation(left, operator, right) => operator.apply(&left.of(row), &right.of(row)),
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    schema: &'a Schema,
    parts: usize,
}

impl Parser<'_> {
    /// A sum of products, or a product of operands.
    fn chain(&mut self, is_sum: bool) -> Result<Formula, Refusal> {
        let part = |parser: &mut Self| if is_sum { parser.chain(false) } else { parser.operand() };
        let mut formula = part(self)?;
        while let Some(operator) = self.take(if is_sum { &['+', '-'] } else { &['*', '/'] }).and_then(Operator::of) {
            formula = Formula::Operation(Box::new(formula), operator, Box::new(part(self)?));
        }
        Ok(formula)
    }

    fn operand(&mut self) -> Result<Formula, Refusal> {
        self.parts += 1;
        if self.parts > MAX_PARTS {
            return Err(Cause::Limit.because(format!("A formula may have {MAX_PARTS} parts. Compute it in steps.")));
        }
        match self.take(&['(', '{', '-']) {
            Some('(') => {
                self.chain(true).and_then(|inner| self.take(&[')']).map(|_| inner).ok_or_else(|| self.confused()))
            }
            Some('{') => {
                let (name, rest) = self.rest.split_once('}').ok_or_else(|| self.confused())?;
                self.rest = rest;
                self.schema.numeric(name).map(Formula::Field)
            }
            Some(_) => {
                Ok(Formula::Operation(Box::new(Formula::Number(0.into())), Operator::Minus, Box::new(self.operand()?)))
            }
            None => {
                let rest = self.rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
                let number = self.rest[..self.rest.len() - rest.len()].parse().map_err(|_| self.confused())?;
                self.rest = rest;
                Ok(Formula::Number(number))
            }
        }
    }

    fn take(&mut self, signs: &[char]) -> Option<char> {
        self.rest = self.rest.trim_start();
        let sign = self.rest.chars().next().filter(|first| signs.contains(first))?;
        self.rest = &self.rest[1..];
        Some(sign)
    }

    fn confused(&self) -> Refusal {
        Cause::Malformed.because(format!("“{}” is no formula. Write one like {{price}} * (1 + 0.2).", self.text))
    }
}
