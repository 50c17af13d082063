//! Printing the tree, so that it parses back the same.

use std::fmt::{self, Display, Formatter};

use serde_json::Value as Json;

use super::select::COMBINATIONS;
use super::spelling::{dotted, key, name, path, text};
use crate::{
    Column, Condition, Expr, Function, Joined, Measure, Order, Package, ParamKind, Select, Statement, Step, TableName,
    listed,
};

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Or,
    And,
    Not,
    Comparison,
    Concatenation,
    Sum,
    Product,
    Operand,
}

pub fn step(step: &Step, package: &Package) -> String {
    let manifest = package.manifest(&step.skill);
    let is_a_query = manifest.is_some_and(|manifest| manifest.sql == Some(Statement::Select));
    let tree = step
        .args
        .get("query")
        .filter(|query| is_a_query && query.is_object() && step.args.len() == 1 && step.from.is_none());
    if let Some(select) = tree.and_then(|query| Select::given(query).ok()) {
        return select.to_string();
    }
    let mut words = vec![step.skill.clone()];
    for (name, value) in &step.args {
        let mut params = manifest.iter().flat_map(|manifest| &manifest.params);
        let is_a_condition = params.any(|param| param.name == *name && param.kind == ParamKind::Conditions);
        words.push(key(name));
        words.push(is_a_condition.then(|| conditions(value)).flatten().unwrap_or_else(|| json(value)));
    }
    words.extend(step.from.map(|number| format!("FROM STEP {number}")));
    words.join(" ")
}

fn conditions(value: &Json) -> Option<String> {
    let all: Vec<Condition> = serde_json::from_value(value.clone()).ok()?;
    let whole = Expr::of_conditions(&all).ok()?;
    Some(match whole.parts()[..] {
        [only] if !matches!(only, Expr::Call(Function::And, _)) => only.to_string(),
        _ => whole.to_string(),
    })
}

fn json(value: &Json) -> String {
    match value {
        Json::Array(values) => format!("[{}]", listed(values.iter().map(json))),
        Json::Object(entries) => {
            format!("{{{}}}", listed(entries.iter().map(|(name, value)| format!("{}: {}", key(name), json(value)))))
        }
        constant => Expr::of_json(constant).unwrap_or(Expr::Empty).to_string(),
    }
}

pub fn tables(tables: &[Joined]) -> String {
    let mut words = Vec::new();
    for Joined { table, alias, optional, on } in tables {
        if !words.is_empty() {
            words.push(if *optional { "LEFT JOIN" } else { "JOIN" }.to_owned());
        }
        words.push(match table {
            TableName::Named(own) => path(own),
            TableName::Within(own, place) => format!("{}({})", path(own), text(place)),
            TableName::Step(number) => format!("STEP {number}"),
            TableName::Given(number) => format!("given{number}"),
            TableName::Query(select) => format!("({select})"),
            TableName::Combined(combination, left, right) => {
                let phrase = COMBINATIONS.iter().find(|(_, own)| own == combination).map_or("", |(phrase, _)| phrase);
                format!("(({left}) {phrase} ({right}))")
            }
        });
        words.extend(alias.as_deref().map(|alias| format!("AS {}", name(alias))));
        words.extend(on.as_ref().map(|condition| format!("ON {condition}")));
    }
    words.join(" ")
}

impl Display for Select {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "SELECT {}{}", if self.distinct { "DISTINCT " } else { "" }, listed(&self.columns))?;
        let clauses = [
            ("FROM", tables(&self.from)),
            ("WHERE", listed(&self.filter)),
            ("GROUP BY", listed(&self.group)),
            ("HAVING", listed(&self.having)),
            ("ORDER BY", listed(&self.order)),
            ("LIMIT", listed(self.limit)),
            ("OFFSET", listed(self.offset)),
            ("PER", listed(&self.per)),
        ];
        let mut given = clauses.iter().filter(|(_, words)| !words.is_empty());
        given.try_for_each(|(keyword, words)| write!(out, " {keyword} {words}"))
    }
}

impl Display for Column {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::All => out.write_str("*"),
            Self::AllOf(table) => write!(out, "{}.*", name(table)),
            Self::Value(expr) => expr.fmt(out),
            Self::Named(own, expr) => write!(out, "{expr} AS {}", name(own)),
        }
    }
}

impl Display for Order {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}{}", self.by, if self.descending { " DESC" } else { "" })
    }
}

impl Display for Measure {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let if_none = if self.aggregate.needs_a_window() { "" } else { "*" };
        let of = self.of.as_ref().map_or(if_none.to_owned(), Expr::to_string);
        write!(out, "{}({}{of})", self.aggregate.name(), if self.distinct { "DISTINCT " } else { "" })?;
        let Some(window) = &self.over else { return Ok(()) };
        let clauses = [("PARTITION BY", listed(&window.per)), ("ORDER BY", listed(&window.order))];
        let given =
            clauses.iter().filter(|(_, words)| !words.is_empty()).map(|(keyword, words)| format!("{keyword} {words}"));
        write!(out, " OVER ({})", given.collect::<Vec<_>>().join(" "))
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.spelt().0)
    }
}

impl Expr {
    /// In brackets, unless it binds more tightly than `level`.
    fn above(&self, level: Level) -> String {
        match self.spelt() {
            (words, own) if own > level => words,
            (words, _) => format!("({words})"),
        }
    }

    fn spelt(&self) -> (String, Level) {
        let operand = match self {
            Self::Call(function, arguments) => return call(*function, arguments),
            Self::Among(value, select) => {
                return (format!("{} IN ({select})", value.above(Level::Comparison)), Level::Comparison);
            }
            Self::Empty => "NULL".to_owned(),
            Self::Flag(flag) => flag.to_string().to_uppercase(),
            Self::Number(number) => number.to_string(),
            Self::Text(words) => text(words),
            Self::Field(field) => dotted(field),
            Self::Measure(measure) => measure.to_string(),
            Self::Case { branches, otherwise } => {
                let branches: String =
                    branches.iter().map(|(test, value)| format!(" WHEN {test} THEN {value}")).collect();
                let otherwise = if **otherwise == Self::Empty { String::new() } else { format!(" ELSE {otherwise}") };
                format!("CASE{branches}{otherwise} END")
            }
            Self::Query(select) => format!("({select})"),
            Self::Exists(select) => format!("EXISTS ({select})"),
        };
        (operand, Level::Operand)
    }
}

fn call(function: Function, arguments: &[Expr]) -> (String, Level) {
    use Function::*;
    let series = |operator: &str, level| {
        (arguments.iter().map(|part| part.above(level)).collect::<Vec<_>>().join(&format!(" {operator} ")), level)
    };
    let chain = |left: &Expr, right: &Expr, looser, level| {
        (format!("{} {} {}", left.above(looser), function.name(), right.above(level)), level)
    };
    match (function, arguments) {
        (Or, [_, _, ..]) => series("OR", Level::Or),
        (And, [_, _, ..]) => series("AND", Level::And),
        (Concat, [_, _, ..]) => series("||", Level::Concatenation),
        (Not, [inner]) => (format!("NOT {}", inner.above(Level::And)), Level::Not),
        (Is, [_, Expr::Empty]) => series("IS", Level::Comparison),
        (IsNot, [_, Expr::Empty]) => series("IS NOT", Level::Comparison),
        (Is | IsNot | Below | AtMost | Above | AtLeast, [_, _]) => series(function.name(), Level::Comparison),
        (Like, [_, _]) => series("LIKE", Level::Comparison),
        (In, [value, list @ ..]) => {
            (format!("{} IN ({})", value.above(Level::Comparison), listed(list)), Level::Comparison)
        }
        (Plus | Minus, [left, right]) => chain(left, right, Level::Concatenation, Level::Sum),
        (Times | Over | Remainder, [left, right]) => chain(left, right, Level::Sum, Level::Product),
        _ => (format!("{}({})", function.name(), listed(arguments)), Level::Operand),
    }
}
