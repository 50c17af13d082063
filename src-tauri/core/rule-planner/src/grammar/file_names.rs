//! Words that may be part of a file's name, judged by the names that there are.

use belay_intent::{Condition, Field, FieldKind, Marker, Op, singular};
use serde_json::Value as Json;

use super::conditions::Test;
use super::operands::Operand;
use super::piece::{Support, total};
use super::texts;
use crate::ground::{Finding, Meaning, Request, Span};

/// A whole file name that no file has, or a plain word that is in no file's name.
pub fn unseen(request: &Request, span: Span) -> Option<String> {
    let text = request.quote(span);
    let is_seen = request.is_in_a_name(span) || request.names().any(|(it, _)| it.span == span);
    let is_plain = text.len() > 3 && text.bytes().all(|it| it.is_ascii_alphabetic() || it == b' ');
    let is_a_stranger = |index| {
        request.is_unknown(index) && request.words[index].key.len() > 3 && !request.is_in_a_name(Span::word(index))
    };
    let would_be_seen = if span.len() == 1 {
        texts::is_file_name(text) || is_plain && !text.contains(' ')
    } else {
        is_plain && (span.start..span.end).any(is_a_stranger)
    };
    (would_be_seen && !is_seen).then(|| text.to_owned())
}

/// No file has it in its name, and it does not stand where the name of a thing would.
pub fn is_stray(request: &Request, span: Span) -> bool {
    let (first, text) = (&request.words[span.start], request.quote(span));
    let describes =
        request.covering(span.end).any(|it| matches!(it.meaning, Meaning::Choice { .. } | Meaning::Hint(_)));
    let looks_like_a_name = first.is_quoted
        || text.contains(|it: char| it.is_ascii_digit() || it == '.')
        || span.start > 0 && text.starts_with(char::is_uppercase)
        || singular(text) != text;
    let is_an_object = request.follows_an_article(span) && request.markers_before(span).0 != [Marker::With]
        || request.markers_before(span).0.contains(&Marker::Verb);
    let is_chinese = !first.is_quoted && text.contains(crate::ground::is_ideograph);
    !(request.is_in_a_name(span) || describes || !is_chinese && (looks_like_a_name || is_an_object))
}

/// A word of a file's name, misspelt or in another language.
pub fn corrected(request: &Request, fields: &[Field]) -> Vec<Test> {
    let name = fields
        .iter()
        .find(|it| it.usual && it.kind == FieldKind::Text && !it.is_a_column() && !it.names_people() && !it.hidden);
    let test = |finding: &Finding| {
        let Meaning::Name(index) = finding.meaning else { return None };
        let is_corrected = finding.cost >= 1.0 && !is_stray(request, finding.span)
            || !request.quote(finding.span).is_ascii() && finding.cost > 0.0;
        let condition = Condition::new(&name?.name, Op::Contains, singular(&request.catalog[index].label));
        let is_free = (finding.span.start..finding.span.end).all(|index| request.is_unknown(index));
        (is_corrected && is_free && (finding.cost < 1.0 || !request.is_in_a_name(finding.span))).then(|| Test {
            condition,
            at: finding.span,
            support: Support::using(finding.span),
        })
    };
    request.name_words.iter().filter_map(test).collect()
}

/// A word that nothing introduces, as in "the invoices", is looked for in its singular.
pub fn as_text(
    request: &Request,
    operand: &Operand,
    (op, is_cued): (Op, bool),
    support: Support,
) -> (Op, Json, Support) {
    let (text, word) = (request.quote(operand.at), &request.words[operand.at.start]);
    if op == Op::Contains && texts::is_file_name(text) && operand.at.len() == 1 && !text.contains('@') {
        return (Op::Is, text.into(), support.costing(0.5));
    }
    if is_cued || word.is_quoted {
        return (op, text.into(), support);
    }
    let is_destination = request.markers_before(operand.at).0.contains(&Marker::To);
    let is_phrase = operand.at.len() > 1 && text.is_ascii();
    let starts_a_clause = operand.at.start == 0 || request.words[operand.at.start - 1].pause.is_some();
    let is_known = (operand.at.start..operand.at.end).any(|index| {
        request
            .covering(index)
            .any(|it| it.cost == 0.0 && !matches!(it.meaning, Meaning::Name(_) | Meaning::Hint(_) | Meaning::Alias(_)))
    });
    let is_misspelt = !request.is_in_a_name(operand.at) && request.name_words.iter().any(|it| it.span == operand.at);
    let is_a_place =
        request.markers_before(operand.at).0.iter().any(|it| matches!(it, Marker::From | Marker::In | Marker::Named))
            && request.names().any(|(it, name)| {
                it.span == operand.at && it.cost == 0.0 && name.kind == belay_intent::NameKind::Folder
            });
    let doubts = [
        (is_a_place || request.is_filler(operand.at), 2.5),
        (is_misspelt, 1.5),
        (is_destination, 2.0),
        (is_phrase, 2.0),
        (starts_a_clause, 1.0),
        (is_known, 1.5),
    ];
    let cost: f32 = total(doubts);
    let is_vague = request.covering(operand.at.start).any(|finding| finding.meaning == Meaning::Vague)
        && !(request.is_in_a_name(operand.at) && text.starts_with(char::is_uppercase));
    let stem = singular(text);
    let stem = if text.to_lowercase().ends_with("ies") { stem.trim_end_matches('y') } else { &stem };
    (op, stem.into(), Support { is_guess: is_vague || is_destination, ..support.costing(cost) })
}
