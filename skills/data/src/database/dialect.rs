//! SQL that means what the evaluator means, in each database's own words.

use belay_intent::{Comparison, DatePart, FieldKind, Operator, Value};

use super::structure::Column;
use crate::cell::Cell;
use crate::reading::{Reading, native};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// Its `belay_` functions are the evaluator's own code.
    Sqlite,
    /// Without ICU, which letters have a lower case depends on the database's locale.
    Postgres { has_icu: bool, is_unicode: bool },
}

/// An expression, and how to read what it gives.
#[derive(Clone, Debug)]
pub struct Term {
    pub sql: String,
    pub reading: Reading,
}

impl Term {
    pub fn new(sql: impl Into<String>, reading: Reading) -> Self {
        Self { sql: sql.into(), reading }
    }

    fn with_reading(&self) -> String {
        format!("{}, {}", self.sql, self.reading.code())
    }
}

impl Dialect {
    /// Selects a value so that nothing of it is lost.
    pub fn exact(self, sql: &str) -> String {
        if self == Self::Sqlite { sql.to_owned() } else { format!("({sql})::text") }
    }

    /// Selects a stored cell of the table `t`. A moment is spelt in UTC, so that it reads the same under any time zone.
    pub fn stored(self, column: &Column) -> String {
        let sql = format!("t.{}", column.sql);
        if self != Self::Sqlite && column.declared == "timestamp with time zone" {
            return format!("regexp_replace(({sql} AT TIME ZONE 'UTC')::text, ' [0-9:.]+', E'\\\\&+00')");
        }
        self.exact(&sql)
    }

    /// On SQLite, parameters are bound in the order of their first mention.
    pub fn parameter(self, number: usize, declared: &str) -> String {
        if self == Self::Sqlite { "?".to_owned() } else { format!("${number}::text::{declared}") }
    }

    /// Adds a comparable value to `parameters`, and gives its placeholder.
    pub fn bind(self, value: &Value, parameters: &mut Vec<Cell>) -> String {
        let declared = match value {
            Value::Number(number) if number.is_integer() && i64::try_from(*number).is_ok() => "bigint",
            Value::Number(_) => "numeric",
            Value::Flag(_) => "boolean",
            Value::Day(_) | Value::Time(_) => "timestamp",
            Value::Text(_) | Value::Bytes(_) | Value::Null => "text",
        };
        parameters.push(match (self, value) {
            (Self::Sqlite, _) => comparable_cell(value),
            (_, Value::Number(number)) => Cell::Text(number.normalize().to_string()),
            _ => Cell::Text(value.to_string()),
        });
        if self == Self::Sqlite { format!("?{}", parameters.len()) } else { self.parameter(parameters.len(), declared) }
    }

    pub fn column(self, alias: &str, column: &Column, reading: Reading) -> Term {
        let sql = format!("{alias}.{}", column.sql);
        let sql = match (self, column.declared.as_str()) {
            (Self::Sqlite, _) => sql,
            (_, "money") => format!("{sql}::numeric"),
            (_, "numeric" | "real" | "double precision") => format!("nullif({sql}::text::numeric, 'NaN')"),
            (_, "timestamp with time zone") => format!("({sql} AT TIME ZONE current_setting('belay.zone'))"),
            _ if reading == Reading::Text => format!("{sql}::text"),
            _ => sql,
        };
        Term { sql, reading }
    }

    /// Orders and groups as [`Value::comparable`] does. An empty cell is null.
    pub fn comparable(self, term: &Term) -> String {
        let Self::Postgres { has_icu, is_unicode } = self else {
            return format!("belay_comparable({})", term.with_reading());
        };
        if term.reading != Reading::Text {
            return term.sql.clone();
        }
        let text = format!("({}){}", term.sql, if has_icu { r#" COLLATE "und-x-icu""# } else { "" });
        let folded = if is_unicode {
            format!("replace(lower(normalize({text}, NFKC)), 'ς', 'σ')")
        } else {
            format!("lower({text})")
        };
        format!(r#"(nullif({folded}, '') COLLATE "C")"#)
    }

    /// As [`Self::comparable`], and null for a cell that is not of its column's kind.
    fn fitting(self, term: &Term) -> String {
        if self == Self::Sqlite { format!("belay_fitting({})", term.with_reading()) } else { self.comparable(term) }
    }

    pub fn compare(self, term: &Term, comparison: Comparison, placeholder: &str) -> String {
        let (sql, sign) = (&term.sql, sign(comparison));
        if (self, term.reading) == (Self::Sqlite, Reading::Number) {
            // The bare column, so that its index is used. Every text sorts after every number.
            return format!("({sql} {sign} {placeholder} AND {sql} < '')");
        }
        if (self, term.reading, comparison) == (Self::Sqlite, Reading::Text, Comparison::Equal) {
            return format!("belay_is_text({sql}, {placeholder})");
        }
        format!("{} {sign} {placeholder}", self.fitting(term))
    }

    pub fn is_among(self, term: &Term, placeholders: &str) -> String {
        format!(
            "{} IN ({placeholders})",
            if term.reading == Reading::Number { term.sql.clone() } else { self.fitting(term) }
        )
    }

    pub fn compare_terms(self, left: &Term, comparison: Comparison, right: &Term) -> String {
        let (left, right) = (self.comparable(left), self.comparable(right));
        let alike = if self == Self::Sqlite { format!(" AND ({left} < '') = ({right} < '')") } else { String::new() };
        format!("({left} {} {right}{alike})", sign(comparison))
    }

    pub fn contains(self, term: &Term, placeholder: &str) -> String {
        format!(
            "{}({}, {placeholder}) > 0",
            if self == Self::Sqlite { "instr" } else { "strpos" },
            self.comparable(term)
        )
    }

    pub fn has_at_edge(self, term: &Term, placeholder: &str, at_start: bool) -> String {
        let (text, length) = (self.comparable(term), format!("length({placeholder})"));
        let from = if at_start { "1".to_owned() } else { format!("length({text}) - {length} + 1") };
        format!("substr({text}, {from}, {length}) = {placeholder}")
    }

    pub fn part(self, term: &Term, part: DatePart) -> Term {
        let sql = match self {
            Self::Sqlite => format!("belay_part({}, {})", term.with_reading(), part.width()),
            Self::Postgres { .. } => format!("to_char({}, '{}')", term.sql, &"YYYY-MM-DD"[..part.width()]),
        };
        Term::new(sql, Reading::Text)
    }

    pub fn number(self, number: impl std::fmt::Display) -> Term {
        Term::new(
            format!("CAST('{number}' AS {})", if self == Self::Sqlite { "text" } else { "numeric" }),
            Reading::PLAIN_NUMBER,
        )
    }

    pub fn arithmetic(self, left: &Term, operator: Operator, right: &Term) -> Term {
        let (sign, decimals) = (operator.sign(), Operator::DECIMALS_OF_A_QUOTIENT);
        let sql = match (self, operator) {
            (Self::Sqlite, _) => {
                format!("belay_arithmetic({}, {}, '{sign}')", left.with_reading(), right.with_reading())
            }
            (_, Operator::Over) => {
                format!("trim_scale(round({}::numeric / nullif({}, 0), {decimals}))", left.sql, right.sql)
            }
            _ => format!("({}::numeric {sign} {})", left.sql, right.sql),
        };
        Term::new(sql, Reading::PLAIN_NUMBER)
    }

    pub fn sum(self, term: &Term) -> Term {
        let sql = if self == Self::Sqlite {
            format!("belay_sum({})", term.with_reading())
        } else {
            format!("sum({})", term.sql)
        };
        Term::new(sql, Reading::PLAIN_NUMBER)
    }

    /// `None` where the database has no such aggregate.
    pub fn extreme(self, term: &Term, greatest: bool) -> Option<Term> {
        let sql = match (self, term.reading.kind()) {
            (Self::Sqlite, _) => format!("belay_extreme({}, {greatest})", term.with_reading()),
            (_, FieldKind::Text | FieldKind::Flag) => return None,
            _ => format!("{}({})", if greatest { "max" } else { "min" }, term.sql),
        };
        Some(Term { sql, ..term.clone() })
    }

    /// Of the spellings in a group, the first by code point.
    pub fn spelling(self, term: &Term) -> Term {
        let collation = if self == Self::Sqlite { "BINARY" } else { r#""C""# };
        Term { sql: format!("min({} COLLATE {collation})", self.exact(&term.sql)), ..term.clone() }
    }
}

/// A comparable value as SQLite orders it: numbers, times and flags before all text.
pub fn comparable_cell(value: &Value) -> Cell {
    match value {
        Value::Flag(flag) => Cell::Integer((*flag).into()),
        Value::Number(number) => native(*number),
        Value::Time(time) => Cell::Integer(time.duration_since(Default::default()).as_micros() as i64),
        Value::Text(text) if !text.is_empty() => Cell::Text(text.clone()),
        Value::Day(_) | Value::Text(_) | Value::Bytes(_) | Value::Null => Cell::Null,
    }
}

fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Below => "<",
        Comparison::AtMost => "<=",
        Comparison::Equal => "=",
        Comparison::AtLeast => ">=",
        Comparison::Above => ">",
    }
}
