//! Which table a request means, and the conditions that only a table's own values and columns make possible.

use belay_intent::{Condition, Field, Marker, Name, NameKind, Op, Role};
use serde_json::Value as Json;

use super::conditions::{Test, comparison_between};
use super::piece::{Piece, Support, total};
use super::{fields, places};
use crate::ground::{AllWords, Finding, Meaning, Request, Span, Words};

/// A table that only its columns or values point to.
const UNNAMED_COST: f32 = 1.0;

#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub name: &'a Name,
    pub fields: &'a [Field],
    /// The words that name it.
    pub words: Words,
}

pub fn tables<'a>(request: &'a Request) -> Vec<Piece<Table<'a>>> {
    let mut pieces = Vec::new();
    for (index, name) in request.catalog.iter().enumerate() {
        let NameKind::Table { fields, .. } = &name.kind else { continue };
        let holders = request.names().filter(|(it, above)| {
            let is_a_target = request.markers_before(it.span).0 == [Marker::To] && above.kind == NameKind::Folder;
            places::is_above(above, name) && !is_a_target
        });
        let mentions = || request.having(|it| *it == Meaning::Table(index));
        let clear = mentions().filter(|it| it.cost < 0.7).all_words();
        let around = holders
            .fold(request.words_of(|it| *it == Meaning::AboutTable(index)), |all, (it, _)| all | it.span.words());
        // A file that is named in full is more often meant as a file.
        let is_a_file = name.path.contains('/') && name.path.ends_with(&name.label);
        for mention in mentions() {
            let beside = mentions().filter(|it| it.span.gap(mention.span).is_some_and(|gap| gap.len() == 0));
            let support =
                Support::sharing(beside.fold(around | clear | mention.span.words(), |all, it| all | it.span.words()));
            let is_a_key = request.markers_before(mention.span).0.contains(&Marker::By) && mention.span.start > 1;
            let doubts = total([(is_a_file, 0.3), (is_a_key, 0.5)]);
            pieces.push(support.costing(mention.cost + doubts).of(Table {
                name,
                fields,
                words: clear | mention.span.words(),
            }));
        }
        if clear == 0 {
            pieces.push(Support::sharing(around).costing(UNNAMED_COST).of(Table { name, fields, words: 0 }));
        }
    }
    pieces.sort_by(|a, b| a.support.cost.total_cmp(&b.support.cost));
    let mut seen = std::collections::HashSet::new();
    pieces.retain(|piece| seen.insert((&piece.value.name.path, piece.support.covers)));
    pieces
}

pub fn tests(request: &Request, fields: &[Field]) -> Vec<Test> {
    let mut tests = Vec::new();
    for finding in &request.findings {
        tests.extend(bare_switch(finding, fields));
        let Some(field) = finding.meaning.column().and_then(|name| fields.iter().find(|it| it.name == name)) else {
            continue;
        };
        let support = Support::from(finding).covering(fields::way_to(request, field));
        let test = |condition, support| Test { condition, at: finding.span, support };
        match &finding.meaning {
            Meaning::Value { value, is_whole, is_denied, .. }
                if field.values.contains(value) || field.fragments.contains(value) =>
            {
                let op = if *is_whole { Op::Is } else { Op::Contains };
                let plain = test(
                    Condition::new(&field.name, op, value.as_str()),
                    value_support(request, finding, field, support),
                );
                tests.push(if *is_denied { Test { condition: plain.opposite(), ..plain } } else { plain });
            }
            Meaning::Idiom { words, is_denied, .. } => {
                let Some((_, condition)) = field.idioms.iter().find(|(own, _)| own == words) else { continue };
                let has_value = request.findings.iter().any(|it| matches!(&it.meaning, Meaning::Value { field, .. } if fields.iter().any(|own| own.name == *field)));
                let cost = match field.role {
                    // Rows that a value has picked out are wanted with their refunds.
                    Role::Spending => {
                        if has_value {
                            0.8
                        } else {
                            -0.4
                        }
                    }
                    Role::Tally => 0.4,
                    _ => total([(is_a_new_value(request, finding.span), 2.0)]),
                };
                let said = switch_said(request, finding.span);
                let is_its_own = |it: &Meaning| matches!(it, Meaning::Column(name) if *name == field.name);
                let support = support.covering(request.near(finding.span, is_its_own).all_words());
                let plain = test(condition.clone(), support.costing(cost).covering(said.map_or(0, |(_, words)| words)));
                let is_off = *is_denied != said.is_some_and(|(is_on, _)| !is_on);
                tests.push(if is_off { Test { condition: plain.opposite(), ..plain } } else { plain });
            }
            Meaning::Column(_) if !matches!(field.role, Role::Switch { .. } | Role::Tally) => {
                tests.extend(about_a_column(request, finding, field, fields))
            }
            _ => {}
        }
    }
    tests
}

/// A "yes" that names no column is about the table's only column of yes and no.
fn bare_switch(finding: &Finding, fields: &[Field]) -> Option<Test> {
    let Meaning::Switch(is_on) = finding.meaning else { return None };
    let mut switches = fields.iter().filter(|field| field.via.is_empty()).filter_map(|field| match &field.role {
        Role::Switch { on, off } => {
            Some(Condition::new(&field.name, Op::Is, field.typed(if is_on { on } else { off })))
        }
        _ => None,
    });
    let condition = switches.next().filter(|_| switches.next().is_none())?;
    Some(Test { condition, at: finding.span, support: Support::from(finding).costing(if is_on { 0.6 } else { 1.5 }) })
}

/// "Active is false", "active = yes".
pub fn switch_said(request: &Request, span: Span) -> Option<(bool, Words)> {
    let cue = request.near(span, |it| matches!(it, Meaning::Switch(_))).find(|cue| cue.span.start >= span.end)?;
    let ends_there = request.words.get(cue.span.end).is_none_or(|_| request.weight(cue.span.end) < 1.0);
    ends_there.then(|| (cue.meaning == Meaning::Switch(true), span.joined(cue.span).words()))
}

/// "To Paris" and "as paid" give a new value more often than they pick rows.
pub fn is_a_new_value(request: &Request, span: Span) -> bool {
    let (markers, words) = request.markers_before(span);
    let is_as = markers.contains(&Marker::Named)
        && words.count_ones() == 1
        && request.covering(words.trailing_zeros() as usize).all(|it| it.meaning.column().is_none());
    markers.contains(&Marker::To) && !markers.contains(&Marker::In) || is_as
}

fn value_support(request: &Request, finding: &Finding, field: &Field, support: Support) -> Support {
    let says_so =
        |meaning: &Meaning| matches!(meaning, Meaning::Column(name) | Meaning::Field(name) if *name == field.name);
    let cues = request.near(finding.span, says_so).all_words();
    let ops = request.near(finding.span, |it| *it == Meaning::Op(Op::Is)).all_words();
    let is_also =
        |wanted: fn(&Meaning) -> bool| request.having(wanted).any(|it| it.span == finding.span && it.cost < 0.7);
    let doubts = [
        (is_a_new_value(request, finding.span) && cues == 0, 0.8),
        (is_also(|it| matches!(it, Meaning::Table(_) | Meaning::Column(_))), 1.5),
        (cues == 0 && !field.usual && field.role == Role::Plain, 0.3),
        (field.search_only, 0.3),
    ];
    Support { pins_a_row: field.usual, ..support }
        .covering(cues | ops)
        .costing(total(doubts) - total([(cues != 0, 0.3)]))
}

/// That it is empty, that it is not, or how it compares with another column.
fn about_a_column(request: &Request, cue: &Finding, field: &Field, all: &[Field]) -> Vec<Test> {
    let support = Support::from(cue).covering(fields::way_to(request, field));
    let test = |condition, support| Test { condition, at: cue.span, support };
    let mut tests = Vec::new();
    for missing in request.near(cue.span, |it| *it == Meaning::Missing) {
        tests.extend(
            support.and(&Support::from(missing)).map(|it| test(Condition::new(&field.name, Op::Is, Json::Null), it)),
        );
    }
    let is_denied = request.near(cue.span, |it| *it == Meaning::Not).any(|not| not.span.end <= cue.span.start);
    let cost = if is_denied { 0.4 } else { 1.4 };
    if field.via.is_empty() && !matches!(field.role, Role::Key(_) | Role::Tally)
        || is_denied && !field.search_only && !field.usual
    {
        tests.push(test(Condition::new(&field.name, Op::IsNot, Json::Null), support.clone().costing(cost)));
    }
    let is_alike = |other: &Field| {
        other.kind == field.kind && other.name != field.name && !other.search_only && !field.search_only
    };
    for (other_cue, other) in
        fields::named(request, all, &is_alike).into_iter().filter(|(it, _)| it.span.start > cue.span.end)
    {
        let Some((op, words)) = comparison_between(request, cue.span, other_cue.span) else { continue };
        let condition = Condition::Fields { field: field.name.clone(), op, other: other.name.clone() };
        tests.extend(support.and(&Support::from(other_cue)).map(|both| test(condition, both.covering(words))));
    }
    tests
}

/// "Price times quantity".
pub fn formulas(request: &Request, fields: &[Field]) -> Vec<Piece> {
    let operands = fields::named(request, fields, &|field| field.kind.is_numeric() && !field.search_only);
    let mut pieces = Vec::new();
    for sign in &request.findings {
        let Meaning::Operator(operator) = &sign.meaning else { continue };
        let beside = |is_left: bool| {
            operands.iter().filter(move |(it, _)| {
                request.are_near(it.span, sign.span) && (it.span.start < sign.span.start) == is_left
            })
        };
        for ((left_cue, left), (right_cue, right)) in
            beside(true).flat_map(|left| beside(false).map(move |right| (left, right)))
        {
            let support =
                Support::from(left_cue).and(&Support::from(right_cue)).map(|it| it.covering(sign.span.words()));
            pieces.extend(support.map(|it| it.of(format!("{{{}}} {operator} {{{}}}", left.name, right.name).into())));
        }
    }
    pieces
}
