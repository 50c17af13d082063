//! Conditions: each value in the request, with the field, comparison and negation that stand near it.

use belay_intent::{Condition, Field, FieldKind, Marker, Op, Period, Role};
use serde_json::Value as Json;

use super::combinations::{lists, negations, ranges};
use super::fields;
use super::file_names::{as_text, corrected, is_stray, unseen};
use super::operands::{Operand, Sort, as_spent, operands, spending_is_negative};
use super::piece::{Piece, Support, total};
use super::{people, tables};
use crate::ground::{AllWords, Finding, Meaning, Request, Span, Words};

pub const MAX_TESTS: usize = 60;

/// A condition, with where its value stands.
#[derive(Clone)]
pub struct Test {
    pub condition: Condition,
    pub at: Span,
    pub support: Support,
}

pub fn conditions(request: &Request, fields: &[Field]) -> Vec<Piece<Condition>> {
    let mut tests = [
        choices(request, fields),
        corrected(request, fields),
        tables::tests(request, fields),
        people::tests(request, fields),
    ]
    .concat();
    for operand in operands(request, fields, true) {
        tests.extend(compared(request, &operand, fields).into_iter().chain(numbered(request, &operand, fields)));
    }
    let merit = |test: &Test| test.support.cost + request.weight_left(test.support.covered()) / 8.0;
    tests.sort_by(|a, b| merit(a).total_cmp(&merit(b)));
    tests.retain(|test| test.support.cost < 5.0);
    tests.truncate(MAX_TESTS);
    let combined = [ranges(request, &tests, fields), lists(request, &tests)].concat();
    tests.extend(combined);
    let negated: Vec<_> = tests.iter().flat_map(|test| negations(request, test)).collect();
    tests.extend(negated);
    tests.sort_by_key(|test| test.at.start);
    tests.into_iter().map(|test| test.support.of(test.condition)).collect()
}

fn choices(request: &Request, fields: &[Field]) -> Vec<Test> {
    let test = |finding: &Finding| {
        let Meaning::Choice { field, values } = &finding.meaning else { return None };
        let typed = match fields.iter().find(|known| known.name == *field && !known.is_a_column())?.kind {
            FieldKind::Flag => |value: &String| Json::Bool(value == "true"),
            _ => |value: &String| Json::from(value.as_str()),
        };
        let condition = match &values[..] {
            [only] => Condition::new(field, Op::Is, typed(only)),
            _ => Condition::new(field, Op::In, values.iter().map(typed).collect::<Json>()),
        };
        let says_so = |meaning: &Meaning| match meaning {
            Meaning::Field(name) => name == field,
            Meaning::Op(op) => matches!(op, Op::Is | Op::EndsWith),
            _ => false,
        };
        let cues = request.near(finding.span, says_so).all_words();
        let is_wished = matches!(values[0].as_str(), "true" | "false") && tables::is_a_new_value(request, finding.span);
        // After "to" or "in", a word that is also a folder's name is that folder.
        let is_place = request.names().any(|(name, _)| name.span == finding.span && name.cost == 0.0)
            && request.markers_before(finding.span).0.iter().any(|marker| matches!(marker, Marker::To | Marker::From));
        let is_the_order = request.verb() == Some(finding.span.start)
            && request.covering(finding.span.start).any(|it| matches!(it.meaning, Meaning::Skill(_)))
            && request.follows_an_article(Span::word(finding.span.end + 1));
        let is_a_target = request.markers_before(finding.span).0 == [Marker::To];
        let support = Support::from(finding).covering(cues).costing(total([
            (is_place, 2.5),
            (is_wished, 2.5),
            (is_the_order, 3.0),
            (is_a_target && !is_place, 1.5),
        ]));
        Some(Test { condition, at: finding.span, support })
    };
    request.findings.iter().filter_map(test).collect()
}

fn compared(request: &Request, operand: &Operand, fields: &[Field]) -> Vec<Test> {
    let fits = |field: &Field| match operand.sort {
        Sort::Number => field.kind == FieldKind::Number,
        Sort::Size => field.kind == FieldKind::Size,
        Sort::Period | Sort::Age => field.kind == FieldKind::Date,
        // A field with a fixed list of values takes no other text than one word that the vocabulary lacks.
        Sort::Text => {
            field.kind == FieldKind::Text
                && (field.is_a_column()
                    || field.values.is_empty()
                    || operand.at.len() == 1 && request.is_unknown(operand.at.start))
        }
    };
    let is_numbered = request
        .having(|it| matches!(it, Meaning::Numbered(_)))
        .any(|it| it.cost == 0.0 && it.span.end == operand.at.start);
    let is_a_year = request.having(|it| matches!(it, Meaning::Period(_))).any(|it| it.span == operand.at);
    let mut tests = Vec::new();
    for field in fields::around(request, operand.at, fields, &fits) {
        for op in ops(request, operand) {
            let is_cued = (field.support.covered() | op.support.covered()) != 0;
            let is_matched = op.support.covered() != 0;
            let Some(mut support) = operand.support.and(&field.support).and_then(|both| both.and(&op.support)) else {
                continue;
            };
            let (mut op, mut value) = (op.value, operand.value.clone());
            match operand.sort {
                Sort::Text if field.value.is_a_column() => {
                    // The table's values were searched, and this is not among them.
                    let is_a_name = request.words[operand.at.start].is_quoted || request.is_capitalised(operand.at);
                    let is_tested = op != Op::Contains || is_matched;
                    support.cost += total([(!is_tested, 1.0), (!is_cued, 0.8), (!is_a_name && !is_tested, 2.2)]);
                    support.unseen =
                        (!is_a_name && !is_tested && !is_cued).then(|| request.quote(operand.at).to_owned());
                    op = if is_tested || field.value.usual { op } else { Op::Is };
                }
                Sort::Text => {
                    support.unseen =
                        unseen(request, operand.at).filter(|_| !is_cued && fields.iter().all(|it| !it.names_people()));
                    let is_stray =
                        !is_cued && fields.iter().all(|it| !it.names_people()) && is_stray(request, operand.at);
                    (op, value, support) =
                        as_text(request, operand, (op, is_cued), support.costing(total([(is_stray, 3.2)])));
                }
                Sort::Number
                    if op != Op::Is
                        && let Some(spent) = as_spent(&value, field.value) =>
                {
                    (op, value) = (mirrored(op), spent);
                    support.assumptions.push(spending_is_negative(field.value));
                }
                Sort::Number if op == Op::Is && is_a_year && !field.value.name.to_lowercase().contains("year") => {
                    support.cost += 2.5
                }
                Sort::Number if op == Op::Is && is_numbered && !matches!(field.value.role, Role::Key(_)) => {
                    support.cost += 1.8
                }
                Sort::Number if tables::is_a_new_value(request, operand.at) && op == Op::Is => support.cost += 1.0,
                Sort::Period | Sort::Age => support.assumptions.extend(dates_meant(request, operand)),
                Sort::Number | Sort::Size => {}
            }
            tests.push(Test { condition: Condition::new(&field.value.name, op, value), at: operand.at, support });
        }
    }
    tests
}

/// "Order 17", "invoice number A-12", and the later ones of "orders 3, 5 and 8".
fn numbered(request: &Request, operand: &Operand, fields: &[Field]) -> Vec<Test> {
    let is_a_code = operand.at.len() == 1 && request.quote(operand.at).contains(|it: char| it.is_ascii_digit());
    let test = |noun: &Finding| {
        let Meaning::Numbered(name) = &noun.meaning else { return None };
        let field = fields.iter().find(|field| field.name == *name)?;
        let fits = is_a_code
            && if field.kind == FieldKind::Number { operand.sort == Sort::Number } else { operand.sort == Sort::Text };
        let gap = noun.span.gap(operand.at).filter(|gap| {
            fits && (noun.span.start < operand.at.start || !request.quote(noun.span).is_ascii() && gap.len() <= 1)
        })?;
        let is_listed = |index: usize| {
            matches!(&*request.words[index].key, "number" | "no" | "nr" | "id" | "#" | "号")
                || request.covering(index).any(|it| {
                    matches!(it.meaning, Meaning::Number(_) | Meaning::And | Meaning::Or) && index > gap.start
                        || matches!(it.meaning, Meaning::Number(_)) && request.weight(index) > 0.0
                })
        };
        let plain = (gap.start..gap.end)
            .filter(|&index| request.covering(index).all(|it| !matches!(it.meaning, Meaning::Number(_))));
        let words = plain.fold(noun.span.words() | fields::way_to(request, field), |words, index| words | 1 << index);
        let support = Support {
            cost: noun.cost + total([(gap.len() > 1, 0.6)]),
            pins_a_row: field.via.is_empty(),
            ..operand.support.clone()
        }
        .covering(words);
        (gap.start..gap.end).all(is_listed).then(|| Test {
            condition: Condition::new(name, Op::Is, operand.value.clone()),
            at: operand.at,
            support,
        })
    };
    request.findings.iter().filter_map(test).collect()
}

/// The comparison that stands between two spans, with nothing else but small words.
pub fn comparison_between(request: &Request, left: Span, right: Span) -> Option<(Op, Words)> {
    let gap = left.gap(right).filter(|_| request.are_near(left, right))?;
    request.findings.iter().filter(|it| gap.holds(it.span)).find_map(|it| match it.meaning {
        Meaning::Op(op @ (Op::Is | Op::Below | Op::AtMost | Op::Above | Op::AtLeast)) | Meaning::TimeOp(op) => {
            Some((op, it.span.words()))
        }
        _ => None,
    })
}

fn dates_meant(request: &Request, operand: &Operand) -> Option<String> {
    let (said, meant) = (request.quote(operand.at), operand.value.as_str()?);
    let Period { start, end } = Period::parse(meant, request.now).filter(|_| said != meant)?;
    let (first, last) = (start.date(), end.date().yesterday().ok()?);
    Some(if last <= first { format!("“{meant}” is {first}") } else { format!("“{said}” is {first} to {last}") })
}

fn ops(request: &Request, operand: &Operand) -> Vec<Piece<Op>> {
    let read = |meaning: &Meaning| match (meaning, operand.sort) {
        (Meaning::Op(op @ (Op::Contains | Op::StartsWith | Op::EndsWith | Op::Is)), Sort::Text) => Some(*op),
        (Meaning::Op(Op::Contains | Op::StartsWith | Op::EndsWith), _) | (_, Sort::Text) => None,
        // More than a month old is before a month ago.
        (Meaning::Op(op), Sort::Age) => Some(mirrored(*op)),
        (Meaning::Recent, Sort::Age) => Some(Op::AtLeast),
        (Meaning::TimeOp(op), Sort::Period | Sort::Age) | (Meaning::Op(op), _) => Some(*op),
        _ => None,
    };
    let mut pieces = Vec::new();
    for cue in request.near(operand.at, |meaning| read(meaning).is_some()) {
        let Some(op) = read(&cue.meaning) else { continue };
        let distance = cue.span.gap(operand.at).map_or(0, Span::len) as f32;
        let is_trailing = cue.span.start > operand.at.start;
        let trails_by_nature =
            cue.span.len() > 1 && matches!(op, Op::AtLeast | Op::AtMost) || !request.quote(cue.span).is_ascii();
        let agreeing = request.near(operand.at, |other| read(other) == Some(op)).all_words();
        let cost = 0.25 * distance + if is_trailing && !trails_by_nature { 2.0 } else { 0.0 };
        pieces.push(Support::sharing(agreeing | cue.span.words()).costing(cost).of(op));
    }
    let ends_in_ago = request.covering(operand.at.end - 1).any(|finding| finding.meaning == Meaning::Ago);
    let (unsaid, cost) = match operand.sort {
        Sort::Text => (Op::Contains, 0.2),
        Sort::Age if ends_in_ago => (Op::Below, 0.6),
        Sort::Age => (Op::AtLeast, 0.6),
        Sort::Period => (Op::Is, 0.0),
        Sort::Number => (Op::Is, 0.4),
        Sort::Size => (Op::Is, 1.5),
    };
    pieces.push(Support::default().costing(cost + if pieces.is_empty() { 0.0 } else { 1.5 }).of(unsaid));
    pieces
}

fn mirrored(op: Op) -> Op {
    match op {
        Op::Below => Op::Above,
        Op::AtMost => Op::AtLeast,
        Op::Above => Op::Below,
        Op::AtLeast => Op::AtMost,
        other => other,
    }
}
