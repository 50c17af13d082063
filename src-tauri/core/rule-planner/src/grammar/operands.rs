//! The values in a request, before they have a field.

use belay_intent::{Field, Marker, Role};
use serde_json::Value as Json;

use super::piece::{Piece, Support, total};
use super::{tables, texts};
use crate::ground::{AllWords, Finding, Meaning, Request, Span};

pub struct Operand {
    pub value: Json,
    pub sort: Sort,
    pub at: Span,
    pub support: Support,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Number,
    Size,
    Period,
    Age,
    Text,
}

pub fn operands(request: &Request, fields: &[Field], tests_rows: bool) -> Vec<Operand> {
    // In a plan about a table, its name and its columns' names are not values.
    let is_a_table = fields.iter().any(|field| field.is_a_column());
    let is_introduced = |span| {
        !tests_rows
            || tables::is_a_new_value(request, span)
            || request.near(span, |it| matches!(it, Meaning::Op(_))).next().is_some()
    };
    let is_a_name = |it: &&Finding| match &it.meaning {
        Meaning::Value { is_whole: true, .. } => is_a_table && it.cost < 0.6 && !is_introduced(it.span),
        Meaning::Person(_) => {
            fields.iter().any(|field| field.names_people()) && request.markers_before(it.span).0 != [Marker::Subject]
        }
        Meaning::Column(name) | Meaning::Via(name) => it.cost < 1.0 && fields.iter().any(|field| field.name == *name),
        other => matches!(other, Meaning::Table(_) | Meaning::Hint(_)) && is_a_table && it.cost < 1.0,
    };
    let names =
        request.findings.iter().filter(is_a_name).filter(|it| !request.words[it.span.start].is_quoted).all_words();
    let quantity = |finding: &Finding| {
        let (value, sort) = match &finding.meaning {
            Meaning::Number(number) if request.weight(finding.span.start) > 0.0 => (number_value(number), Sort::Number),
            Meaning::Size(size) => (size.as_str().into(), Sort::Size),
            Meaning::Period(period) => (period.as_str().into(), Sort::Period),
            Meaning::Age(age) => (age.as_str().into(), Sort::Age),
            _ => return None,
        };
        Some(Operand { value, sort, at: finding.span, support: Support::from(finding) })
    };
    let text = |Piece { value: at, support }: Piece<Span>| Operand {
        value: request.quote(at).into(),
        sort: Sort::Text,
        at,
        support: support.costing(
            2.5 * (at.words() & names).count_ones() as f32
                + total([(at.start > 0 && request.words[at.start - 1].key == "/", 3.0)]),
        ),
    };
    let texts = texts::phrases(request).into_iter().filter(|piece| !request.quote(piece.value).is_empty()).map(text);
    request.findings.iter().filter_map(quantity).chain(texts).collect()
}

/// As a JSON number where that keeps every digit.
pub fn number_value(number: &str) -> Json {
    serde_json::from_str::<Json>(number)
        .ok()
        .filter(|json| *json.to_string() == *number)
        .unwrap_or_else(|| number.into())
}

/// What a positive amount is in a column where money that goes out is negative.
pub fn as_spent(amount: &Json, column: &Field) -> Option<Json> {
    let digits = amount.as_str().map_or_else(|| amount.to_string(), str::to_owned);
    let is_positive = !digits.contains('-') && *amount != 0;
    (column.role == Role::Spending && is_positive).then(|| number_value(&format!("-{digits}")))
}

pub fn spending_is_negative(column: &Field) -> String {
    format!("Money that goes out is negative in {}", column.name)
}
