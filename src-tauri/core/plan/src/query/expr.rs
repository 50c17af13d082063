//! The one expression language, for conditions, new values, keys and measures alike.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::{Aggregate, Function, Order, Select};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Expr {
    Empty,
    Flag(bool),
    /// Serialised as text, so that it stays exact.
    Number(Decimal),
    /// Beside a field of another kind, it is read as a date, a period or a size.
    Text(String),
    /// `total`, `o.total` or `customer.city`.
    Field(String),
    Call(Function, Vec<Expr>),
    Measure(Box<Measure>),
    /// Each branch is a condition and its value.
    Case {
        branches: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
    },
    /// The one value that a query gives.
    Query(Box<Select>),
    Among(Box<Expr>, Box<Select>),
    Exists(Box<Select>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measure {
    pub aggregate: Aggregate,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub of: Option<Expr>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub distinct: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub over: Option<Window>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Window {
    pub per: Vec<Expr>,
    pub order: Vec<Order>,
}

impl Expr {
    pub fn field(name: &str) -> Self {
        Self::Field(name.to_owned())
    }

    pub fn call(function: Function, arguments: impl Into<Vec<Self>>) -> Self {
        Self::Call(function, arguments.into())
    }

    pub fn measure(aggregate: Aggregate, of: Option<Self>) -> Self {
        Self::Measure(Box::new(Measure { aggregate, of, distinct: false, over: None }))
    }

    /// `None` for no condition at all.
    pub fn all_of(mut conditions: Vec<Self>) -> Option<Self> {
        if conditions.len() > 1 { Some(Self::Call(Function::And, conditions)) } else { conditions.pop() }
    }

    /// The conditions that must all hold for this one to.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::Call(Function::And, parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            other => vec![other],
        }
    }

    /// The expressions directly in it, without those of its sub-query.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Call(_, arguments) => arguments.iter().collect(),
            Self::Measure(measure) => {
                let window = measure
                    .over
                    .iter()
                    .flat_map(|over| over.per.iter().chain(over.order.iter().map(|order| &order.by)));
                measure.of.iter().chain(window).collect()
            }
            Self::Case { branches, otherwise } => {
                branches.iter().flat_map(|(condition, value)| [condition, value]).chain([&**otherwise]).collect()
            }
            Self::Among(value, _) => vec![value],
            _ => Vec::new(),
        }
    }

    pub fn query(&self) -> Option<&Select> {
        match self {
            Self::Query(select) | Self::Among(_, select) | Self::Exists(select) => Some(select),
            _ => None,
        }
    }

    /// The outermost sub-queries in it.
    pub(super) fn queries_mut(&mut self) -> Vec<&mut Select> {
        let (parts, own): (Vec<&mut Self>, _) = match self {
            Self::Query(select) | Self::Exists(select) => (Vec::new(), Some(&mut **select)),
            Self::Among(value, select) => (vec![value], Some(&mut **select)),
            Self::Call(_, arguments) => (arguments.iter_mut().collect(), None),
            Self::Case { branches, otherwise } => (
                branches
                    .iter_mut()
                    .flat_map(|(condition, value)| [condition, value])
                    .chain([&mut **otherwise])
                    .collect(),
                None,
            ),
            Self::Measure(measure) => {
                let Measure { of, over, .. } = &mut **measure;
                let window = over
                    .iter_mut()
                    .flat_map(|over| over.per.iter_mut().chain(over.order.iter_mut().map(|order| &mut order.by)));
                (of.iter_mut().chain(window).collect(), None)
            }
            _ => (Vec::new(), None),
        };
        parts.into_iter().flat_map(Self::queries_mut).chain(own).collect()
    }

    /// It and all that is in it, without what is in sub-queries.
    pub fn nodes(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.parts().into_iter().flat_map(Self::nodes)).collect()
    }

    /// Whether it makes one value of many rows.
    pub fn summarises(&self) -> bool {
        let is_a_summary = |measure: &Measure| measure.over.is_none() && !measure.aggregate.needs_a_window();
        self.nodes().into_iter().any(|node| matches!(node, Self::Measure(measure) if is_a_summary(measure)))
    }
}
