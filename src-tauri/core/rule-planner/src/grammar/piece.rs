//! A part of a plan, with the words that it rests on.

use crate::ground::{Finding, Span, Words};

#[derive(Clone, Debug, Default)]
pub struct Support {
    /// Words that no other part may use.
    pub uses: Words,
    /// Words that it accounts for and may share.
    pub covers: Words,
    /// How far it strays from what the words say.
    pub cost: f32,
    /// Nothing in the request says this.
    pub is_guess: bool,
    /// It rests on a measure that nothing but its grouping asks for.
    pub needs_a_key: bool,
    /// It picks out a row by its name or number.
    pub pins_a_row: bool,
    /// It looks for a name that no file has.
    pub unseen: Option<String>,
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Piece<T = serde_json::Value> {
    pub value: T,
    pub support: Support,
}

impl Support {
    pub fn using(span: Span) -> Self {
        Self { uses: span.words(), ..Self::default() }
    }

    pub fn from(finding: &Finding) -> Self {
        Self::using(finding.span).costing(finding.cost)
    }

    pub fn sharing(words: Words) -> Self {
        Self { covers: words, ..Self::default() }
    }

    pub fn guess(cost: f32) -> Self {
        Self { cost, is_guess: true, ..Self::default() }
    }

    pub fn costing(mut self, cost: f32) -> Self {
        self.cost += cost;
        self
    }

    pub fn covering(mut self, words: Words) -> Self {
        self.covers |= words;
        self
    }

    pub fn assuming(mut self, assumption: impl Into<String>) -> Self {
        self.assumptions.push(assumption.into());
        self
    }

    /// Both, unless they need the same word.
    pub fn and(&self, other: &Self) -> Option<Self> {
        (self.uses & other.uses == 0).then(|| Self {
            uses: self.uses | other.uses,
            covers: self.covers | other.covers,
            cost: self.cost + other.cost,
            is_guess: self.is_guess || other.is_guess,
            pins_a_row: self.pins_a_row || other.pins_a_row,
            needs_a_key: self.needs_a_key || other.needs_a_key,
            unseen: self.unseen.clone().or_else(|| other.unseen.clone()),
            assumptions: [&self.assumptions[..], &other.assumptions].concat(),
        })
    }

    pub fn covered(&self) -> Words {
        self.uses | self.covers
    }

    /// From its first word to its last.
    pub fn extent(&self) -> Span {
        let end = (Words::BITS - self.uses.leading_zeros()) as usize;
        Span { start: (self.uses.trailing_zeros() as usize).min(end), end }
    }

    pub fn of<T>(self, value: T) -> Piece<T> {
        Piece { value, support: self }
    }
}

/// The sum of the costs whose doubt holds.
pub fn total<const N: usize>(doubts: [(bool, f32); N]) -> f32 {
    doubts.iter().filter(|(holds, _)| *holds).map(|(_, cost)| cost).sum()
}
