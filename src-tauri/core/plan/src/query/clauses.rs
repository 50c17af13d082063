//! A query as the parts that its sentence shows and that a person can change, one by one.

use belay_message::{Message, message};

use super::{Aggregate, Column, Expr, Order, Select, TableName};
use crate::vocabulary::Vocabulary;
use crate::{Cause, Refusal, listed, notation};

pub(crate) struct Clause {
    /// The words before it in the sentence.
    pub lead: Message,
    pub words: Message,
    /// What follows its keyword in the notation.
    pub notation: String,
    pub can_remove: bool,
    keyword: &'static str,
}

impl Select {
    pub(crate) fn clauses(&self, vocabulary: Vocabulary) -> Vec<Clause> {
        let mut clauses = Vec::new();
        let mut add = |keyword, lead, words, notation| {
            let can_remove = !matches!(keyword, "SELECT" | "FROM");
            clauses.push(Clause { lead, words, notation, can_remove, keyword });
        };
        let keys_in_words = |keys: &[Expr]| Message::listed(keys.iter().map(|key| self.key_in_words(key, vocabulary)));

        let columns = listed(&self.columns);
        let columns = if self.distinct { format!("DISTINCT {columns}") } else { columns };
        // Nobody thinks of files or mails as rows.
        let is_of_things = vocabulary.has_a_finder() && !self.distinct && self.columns == [Column::All];
        let shown = if is_of_things { message!("clause-all-things") } else { self.columns_in_words(vocabulary) };
        add("SELECT", Message::default(), shown, columns);
        if !self.from.is_empty() {
            let lead = if is_of_things { Message::default() } else { message!("clause-of") };
            add("FROM", lead, self.tables_in_words(vocabulary), notation::tables(&self.from));
        }
        for (index, condition) in self.filter.iter().flat_map(Expr::conjuncts).enumerate() {
            let lead = if index == 0 { message!("clause-where") } else { message!("plan-and") };
            add("WHERE", lead, condition_in_words(condition, vocabulary), condition.to_string());
        }
        if !self.group.is_empty() {
            add("GROUP BY", message!("clause-for-each"), keys_in_words(&self.group), listed(&self.group));
        }
        if let Some(having) = &self.having {
            add("HAVING", message!("clause-having"), condition_in_words(having, vocabulary), having.to_string());
        }
        if !self.order.is_empty() {
            let words = Message::listed(self.order.iter().map(|order| self.order_in_words(order, vocabulary)));
            add("ORDER BY", message!("clause-sorted-by"), words, listed(&self.order));
        }
        if let Some(count) = self.limit {
            add("LIMIT", message!("clause-limit"), Message::verbatim(count), count.to_string());
        }
        if let Some(count) = self.offset {
            add("OFFSET", message!("clause-offset"), Message::verbatim(count), count.to_string());
        }
        if !self.per.is_empty() {
            add("PER", message!("clause-within-each"), keys_in_words(&self.per), listed(&self.per));
        }
        clauses
    }

    fn columns_in_words(&self, vocabulary: Vocabulary) -> Message {
        let column_in_words = |column: &Column| match column {
            Column::All | Column::AllOf(_) => message!("clause-all-rows"),
            Column::Value(expr) => value_in_words(expr, vocabulary),
            Column::Named(name, expr) => {
                message!("clause-named-column", value = value_in_words(expr, vocabulary), name)
            }
        };
        let columns = match &self.columns[..] {
            [Column::All | Column::AllOf(_), others @ ..] if !others.is_empty() => {
                message!("clause-all-rows-with", columns = Message::listed(others.iter().map(column_in_words)))
            }
            all => Message::listed(all.iter().map(column_in_words)),
        };
        if self.distinct { message!("clause-distinct", columns) } else { columns }
    }

    fn tables_in_words(&self, vocabulary: Vocabulary) -> Message {
        match self.from.iter().map(|joined| &joined.table).collect::<Vec<_>>()[..] {
            [TableName::Within(table, place)] => message!("clause-table-in", table = vocabulary.table(table), place),
            [TableName::Named(table)] => vocabulary.table(table),
            _ => Message::verbatim(notation::tables(&self.from)),
        }
    }

    fn order_in_words(&self, order: &Order, vocabulary: Vocabulary) -> Message {
        let key = self.key_in_words(&order.by, vocabulary);
        if order.descending { message!("clause-descending", key) } else { key }
    }

    /// A number stands for the column at that place.
    fn key_in_words(&self, key: &Expr, vocabulary: Vocabulary) -> Message {
        let mut numbered = (1_usize..).zip(&self.columns).take_while(|(_, column)| column.expr().is_some());
        match numbered.find(|(number, _)| *key == Expr::Number((*number).into())) {
            Some((_, Column::Named(name, _))) => Message::verbatim(name),
            Some((_, Column::Value(expr))) => value_in_words(expr, vocabulary),
            _ => value_in_words(key, vocabulary),
        }
    }

    /// Replaces one of its clauses, or with `None` removes it. An index past the last adds a condition.
    pub fn with_clause(&self, index: usize, notation: Option<&str>) -> Result<Self, Refusal> {
        let clauses = self.clauses(Vocabulary::default()).into_iter();
        let mut clauses: Vec<_> = clauses.map(|clause| (clause.keyword, clause.notation)).collect();
        match (notation, index < clauses.len()) {
            (Some(text), true) => clauses[index].1 = text.to_owned(),
            (Some(text), false) => clauses.insert(1 + usize::from(!self.from.is_empty()), ("WHERE", text.to_owned())),
            (None, true) => drop(clauses.remove(index)),
            (None, false) => return Err(Cause::Malformed.because(message!("plan-no-such-part"))),
        }
        let spelt = clauses.chunk_by(|(keyword, _), (next_keyword, _)| keyword == next_keyword).map(|run| match run {
            [(keyword, text)] => format!("{keyword} {text}"),
            conditions => {
                let bracketed: Vec<_> = conditions.iter().map(|(_, text)| format!("({text})")).collect();
                format!("WHERE {}", bracketed.join(" AND "))
            }
        });
        notation::parse_query(&spelt.collect::<Vec<_>>().join(" "))
    }
}

fn condition_in_words(expr: &Expr, vocabulary: Vocabulary) -> Message {
    match expr.to_condition(&|name| Some(name.to_owned())) {
        Some(condition) => condition.in_words(vocabulary),
        None => vocabulary.field(&expr.to_string()),
    }
}

/// In English, the same as [`Expr::in_words`].
fn value_in_words(expr: &Expr, vocabulary: Vocabulary) -> Message {
    let measure = match expr {
        Expr::Measure(measure) if measure.over.is_none() && !measure.distinct => measure,
        _ => return vocabulary.field(&expr.in_words()),
    };
    let measured = measure.of.as_ref().map(|of| vocabulary.field(&of.in_words()));
    match (measure.aggregate, measured) {
        (Aggregate::Count, None) => message!("measure-count"),
        (Aggregate::Count, Some(field)) => message!("measure-count-of", field),
        (Aggregate::Sum, Some(field)) => message!("measure-sum-of", field),
        (Aggregate::Average, Some(field)) => message!("measure-average-of", field),
        (Aggregate::Minimum, Some(field)) => message!("measure-minimum-of", field),
        (Aggregate::Maximum, Some(field)) => message!("measure-maximum-of", field),
        (Aggregate::Median, Some(field)) => message!("measure-median-of", field),
        (Aggregate::List, Some(field)) => message!("measure-list-of", field),
        (Aggregate::Share, Some(field)) => message!("measure-share-of", field),
        _ => Message::verbatim(expr.in_words()),
    }
}

impl Expr {
    /// What a column of its values is called, unless it is given a name.
    pub fn in_words(&self) -> String {
        match self {
            Self::Field(name) => name.clone(),
            Self::Measure(measure) if measure.over.is_none() && !measure.distinct => {
                let of = measure.of.as_ref().map(Self::in_words);
                Aggregate::result_name(measure.aggregate.word(), of.as_deref())
            }
            other => other.to_string(),
        }
    }
}
