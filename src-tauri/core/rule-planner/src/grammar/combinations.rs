//! Conditions that are made of others: ranges, lists and negations.

use belay_intent::{Condition, Field, Marker, Op};
use serde_json::Value as Json;

use super::conditions::{MAX_TESTS, Test};
use super::operands::{as_spent, spending_is_negative};
use super::piece::Support;
use super::places;
use crate::ground::{AllWords, Finding, Meaning, Request, Span};

const LONGEST_LIST: usize = 5;

/// "Between 5 and 10", "from March to May".
pub fn ranges(request: &Request, tests: &[Test], fields: &[Field]) -> Vec<Test> {
    let between = request.words_of(|meaning| *meaning == Meaning::Between);
    let link = request
        .words_of(|meaning| matches!(meaning, Meaning::Marker(Marker::To)) || between != 0 && *meaning == Meaning::And);
    let is_quantity = |span| {
        request.findings.iter().any(|it| {
            it.span == span && matches!(it.meaning, Meaning::Number(_) | Meaning::Size(_) | Meaning::Period(_))
        })
    };
    let range = |low: &Test, high: &Test| {
        let (
            Condition::Value { field, op: Op::Is, value: from },
            Condition::Value { field: other, op: Op::Is, value: to },
        ) = (&low.condition, &high.condition)
        else {
            return None;
        };
        let is_linked = high.at.start == low.at.end + 1
            && link & 1 << low.at.end != 0
            && is_quantity(low.at)
            && is_quantity(high.at);
        let mut support = low.support.and(&Support::using(high.at)).filter(|_| is_linked && field == other)?;
        let mut ends = (from.clone(), to.clone());
        let column = fields.iter().find(|it| it.name == *field)?;
        if let Some(spent) = as_spent(to, column).zip(if *from == 0 { Some(0.into()) } else { as_spent(from, column) })
        {
            (ends, support) = (spent, support.assuming(spending_is_negative(column)));
        }
        let all = vec![Condition::new(field, Op::AtLeast, ends.0), Condition::new(field, Op::AtMost, ends.1)];
        Some(Test {
            condition: Condition::All { all },
            at: low.at.joined(high.at),
            support: support.covering(between).costing(-0.5),
        })
    };
    tests.iter().flat_map(|low| tests.iter().filter_map(|high| range(low, high))).collect()
}

/// "PDFs and images" means either. A later value takes the field and comparison of the first.
pub fn lists(request: &Request, tests: &[Test]) -> Vec<Test> {
    let or = request.words_of(|meaning| *meaning == Meaning::Or);
    let is_choice = |test: &Test| {
        request.findings.iter().any(|it| it.span == test.at && matches!(it.meaning, Meaning::Choice { .. }))
    };
    let extended = |list: &Test, next: &Test| {
        let next_start = next.support.extent().joined(next.at);
        let is_a_presence = matches!(&next.condition, Condition::Value { op: Op::IsNot, value: Json::Null, .. });
        if is_a_presence {
            return None;
        }
        let joiner = places::joiner(request, list.at, next_start)?;
        let mut any =
            if let Condition::Any { any } = &list.condition { any.clone() } else { vec![list.condition.clone()] };
        let (Condition::Value { field, op, .. }, Condition::Value { field: other, op: other_op, .. }) =
            (any.last()?, &next.condition)
        else {
            return None;
        };
        let is_alike = field == other && (op == other_op || *op == Op::In || *other_op == Op::In);
        let is_pick = matches!(op, Op::Is | Op::In | Op::Contains | Op::StartsWith | Op::EndsWith);
        let are_sorts_of_thing = is_choice(next)
            && matches!(op, Op::Is | Op::In)
            && request.covering(list.at.end - 1).any(|it| matches!(it.meaning, Meaning::Choice { .. }));
        let support = list
            .support
            .and(&next.support)
            .filter(|_| joiner & or != 0 || is_pick && (is_alike || are_sorts_of_thing))?;
        any.push(next.condition.clone());
        Some(Test {
            condition: Condition::Any { any },
            at: list.at.joined(next.at),
            support: Support { pins_a_row: false, ..support.covering(joiner).costing(-1.0) },
        })
    };
    let (mut all, mut latest) = (Vec::new(), tests.to_vec());
    for _ in 1..LONGEST_LIST {
        latest = latest.iter().flat_map(|list| tests.iter().filter_map(|next| extended(list, next))).collect();
        latest.sort_by(|a, b| a.support.cost.total_cmp(&b.support.cost));
        latest.truncate(MAX_TESTS / 3);
        all.extend(latest.clone());
    }
    all
}

impl Test {
    pub fn opposite(&self) -> Condition {
        match self.condition.clone() {
            Condition::Value { field, op: Op::Is, value } => Condition::Value { field, op: Op::IsNot, value },
            Condition::Value { field, op: Op::IsNot, value } => Condition::Value { field, op: Op::Is, value },
            // Of related rows, "none since May" is not "one before May".
            Condition::Value { field, op: Op::AtLeast, value } if !field.contains('.') => {
                Condition::Value { field, op: Op::Below, value }
            }
            Condition::Value { field, op: Op::Above, value } if !field.contains('.') => {
                Condition::Value { field, op: Op::AtMost, value }
            }
            other => Condition::Not { not: Box::new(other) },
        }
    }
}

pub fn negations(request: &Request, test: &Test) -> Vec<Test> {
    let opposite = test.opposite();
    // "Not placed an order since May" reaches over the words that the test itself accounts for.
    let is_reached = |not: Span| {
        let is_own = |gap: Span| gap.len() <= 8 && request.weight_left(!gap.words() | test.support.covered()) < 1.0;
        request.are_near(not, test.at) || not.gap(test.at).is_some_and(is_own)
    };
    let nots: Vec<_> = request
        .having(|meaning| *meaning == Meaning::Not)
        .filter(|not| not.span.start < test.at.start && is_reached(not.span))
        .collect();
    // "But keep" and "but not" are one negation.
    let run = |not: &Finding| {
        nots.iter().copied().filter(|it| it.span.gap(not.span).is_none_or(|gap| gap.len() == 0)).all_words()
    };
    let negated = |not: &&Finding| {
        let support = test.support.and(&Support { uses: run(not), ..Support::default() })?;
        Some(Test { condition: opposite.clone(), at: test.at, support })
    };
    nots.iter().filter_map(negated).collect()
}
