//! A query as the parts that its sentence shows and that a person can change, one by one.

use super::{Column, Expr, Order, Select, TableName};
use crate::sentence::plain;
use crate::{Cause, Refusal, listed, notation};

pub struct Clause {
    /// The words before it in the sentence.
    pub lead: &'static str,
    pub words: String,
    /// What follows its keyword in the notation.
    pub notation: String,
    pub can_remove: bool,
    keyword: &'static str,
}

impl Select {
    pub fn clauses(&self) -> Vec<Clause> {
        let clause = |keyword, lead, notation: String| Clause {
            lead,
            words: notation.clone(),
            notation,
            can_remove: !matches!(keyword, "SELECT" | "FROM"),
            keyword,
        };
        let condition = |keyword, lead, expr: &Expr| Clause {
            words: condition_in_words(expr),
            ..clause(keyword, lead, expr.to_string())
        };
        let columns = listed(&self.columns);
        let mut clauses =
            vec![clause("SELECT", "", if self.distinct { format!("DISTINCT {columns}") } else { columns })];
        let shown = self.columns.iter().map(|column| match column {
            Column::All | Column::AllOf(_) => "all rows".to_owned(),
            Column::Value(expr) => expr.in_words(),
            Column::Named(name, expr) => format!("{} as {name}", expr.in_words()),
        });
        let shown = match (&self.columns[..], shown.collect::<Vec<_>>()) {
            ([Column::All | Column::AllOf(_), _, ..], words) => format!("{} with {}", words[0], listed(&words[1..])),
            (_, words) => listed(words),
        };
        clauses[0].words = if self.distinct { format!("each different {shown}") } else { shown };
        let tables = clause("FROM", "of", notation::tables(&self.from));
        let words = match self.from.iter().map(|joined| &joined.table).collect::<Vec<_>>()[..] {
            [TableName::Within(table, place)] => format!("{table} in {place}"),
            [TableName::Named(table)] => table.clone(),
            _ => tables.words.clone(),
        };
        clauses.extend((!self.from.is_empty()).then_some(Clause { words, ..tables }));
        for (at, part) in self.filter.iter().flat_map(Expr::conjuncts).enumerate() {
            clauses.push(condition("WHERE", if at == 0 { "where" } else { "and" }, part));
        }
        let keys = |keyword, lead, keys: &[Expr]| {
            let words = listed(keys.iter().map(|key| self.key_in_words(key)));
            (!keys.is_empty()).then(|| Clause { words, ..clause(keyword, lead, listed(keys)) })
        };
        clauses.extend(keys("GROUP BY", "for each", &self.group));
        clauses.extend(self.having.as_ref().map(|having| condition("HAVING", "keeping those where", having)));
        if !self.order.is_empty() {
            let direction = |order: &Order| if order.descending { " descending" } else { "" };
            let words = listed(self.order.iter().map(|order| self.key_in_words(&order.by) + direction(order)));
            clauses.push(Clause { words, ..clause("ORDER BY", "sorted by", listed(&self.order)) });
        }
        clauses.extend(self.limit.map(|count| clause("LIMIT", "keeping the first", count.to_string())));
        clauses.extend(self.offset.map(|count| clause("OFFSET", "skipping the first", count.to_string())));
        clauses.extend(keys("PER", "within each", &self.per));
        clauses
    }

    /// A number stands for the column at that place.
    fn key_in_words(&self, key: &Expr) -> String {
        let numbered = (1_usize..).zip(&self.columns).take_while(|(_, column)| column.expr().is_some());
        match numbered.into_iter().find(|(number, _)| *key == Expr::Number((*number).into())) {
            Some((_, Column::Named(name, _))) => name.clone(),
            Some((_, Column::Value(expr))) => expr.in_words(),
            _ => key.in_words(),
        }
    }

    /// Replaces one of [`Self::clauses`], or with `None` removes it. An index past the last adds a condition.
    pub fn with_clause(&self, index: usize, notation: Option<&str>) -> Result<Self, Refusal> {
        let mut clauses: Vec<_> = self.clauses().into_iter().map(|clause| (clause.keyword, clause.notation)).collect();
        match (notation, index < clauses.len()) {
            (Some(text), true) => clauses[index].1 = text.to_owned(),
            (Some(text), false) => clauses.insert(1 + usize::from(!self.from.is_empty()), ("WHERE", text.to_owned())),
            (None, true) => drop(clauses.remove(index)),
            (None, false) => return Err(Cause::Malformed.because("The plan has no such part.")),
        }
        let spelt = clauses.chunk_by(|a, b| a.0 == b.0).map(|run| match run {
            [(keyword, text)] => format!("{keyword} {text}"),
            conditions => {
                format!(
                    "WHERE {}",
                    conditions.iter().map(|(_, text)| format!("({text})")).collect::<Vec<_>>().join(" AND ")
                )
            }
        });
        notation::parse_query(&spelt.collect::<Vec<_>>().join(" "))
    }
}

fn condition_in_words(expr: &Expr) -> String {
    let simple = expr.to_condition(&|name| Some(name.to_owned()));
    simple.map_or_else(|| expr.to_string(), |simple| simple.in_words(&plain))
}

impl Expr {
    /// What a column of its values is called, unless it is given a name.
    pub fn in_words(&self) -> String {
        match self {
            Self::Field(name) => name.clone(),
            Self::Measure(measure) if measure.over.is_none() && !measure.distinct => {
                let of = measure.of.as_ref().map(Self::in_words);
                super::Aggregate::result_name(measure.aggregate.word(), of.as_deref())
            }
            other => other.to_string(),
        }
    }
}
