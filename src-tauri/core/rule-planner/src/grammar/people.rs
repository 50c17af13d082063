//! People and mail folders that a request names.

use belay_intent::{Condition, Field, Manifest, Marker, NameKind, Op, Param, name_words};
use serde_json::Value as Json;

use super::conditions::Test;
use super::piece::{Piece, Support, total};
use super::{places, texts};
use crate::ground::{AllWords, Finding, Meaning, Request, Span};

const LONGEST_LIST: usize = 6;

/// Each with every other mention of the same person: a first name, and the address after it.
fn mentioned<'a>(request: &'a Request) -> impl Iterator<Item = (&'a Finding, &'a str, Support)> {
    request.findings.iter().filter_map(|finding| {
        let Meaning::Person(name) = &finding.meaning else { return None };
        let is_part =
            |other: &str| other != "me" && name_words(other).iter().all(|word| name_words(name).contains(word));
        let is_same = |it: &&Finding| match &it.meaning {
            Meaning::Person(other) => {
                is_part(other)
                    || name.contains('@')
                        && !other.contains('@')
                        && it.span.gap(finding.span).is_some_and(|gap| gap.len() <= 1)
                        && it.span.start < finding.span.start
                        && places::joiner(request, it.span, finding.span).is_none_or(|words| words == 0)
            }
            _ => false,
        };
        let words = request.findings.iter().filter(is_same).all_words();
        Some((finding, name.as_str(), Support::from(finding).covering(words)))
    })
}

/// As they were said. The executor finds their addresses, and asks if two people have one name.
pub fn recipients(request: &Request, param: &Param) -> Vec<Piece> {
    let first = |(finding, name, support): (&Finding, &str, Support)| {
        let start = Span::word(support.covered().trailing_zeros() as usize);
        let role = [finding.span, start]
            .map(|span| texts::role(request, span, param))
            .into_iter()
            .min_by(|a, b| a.cost.total_cmp(&b.cost))?;
        let is_an_owner = request.words[finding.span.end - 1].key.ends_with("'s");
        let is_unmarked = param.optional && role.covers == 0;
        Some(
            support
                .and(&role)?
                .costing(total([(is_an_owner, 2.5), (is_unmarked, 3.0)]))
                .of((vec![name.to_owned()], finding.span)),
        )
    };
    let (mut all, mut latest): (Vec<Piece>, Vec<_>) = (Vec::new(), mentioned(request).filter_map(first).collect());
    for _ in 0..LONGEST_LIST {
        all.extend(latest.iter().map(|list| list.support.clone().of(Json::from(list.value.0.clone()))));
        let longer = |list: &Piece<(Vec<String>, Span)>, (finding, name, support): (&Finding, &str, Support)| {
            let joiner = places::joiner(request, list.value.1, finding.span)?;
            let names = list.value.0.iter().cloned().chain([name.to_owned()]).collect();
            Some(list.support.and(&support)?.covering(joiner).of((names, finding.span)))
        };
        latest = latest
            .iter()
            .flat_map(|list| mentioned(request).filter_map(move |next| longer(list, next)))
            .take(40)
            .collect();
    }
    all
}

/// A person as the sender or the recipient of mail.
pub fn tests(request: &Request, fields: &[Field]) -> Vec<Test> {
    let mut tests = Vec::new();
    for (finding, name, support) in mentioned(request).filter(|(_, name, _)| *name != "me") {
        let (markers, words) = request.markers_before(finding.span);
        for field in fields.iter().filter(|field| field.names_people()) {
            let cost = match field.after.iter().any(|wanted| markers.contains(wanted)) {
                true => total([(field.hidden, 0.3)]),
                false if field.hidden => continue,
                false => total([
                    (true, 0.2),
                    (
                        finding.span.start > 1
                            && request.words[finding.span.start - 2..finding.span.start]
                                .iter()
                                .any(|it| it.key == "about"),
                        1.2,
                    ),
                    (markers == [Marker::To], 1.0),
                ]),
            };
            let cues = request
                .near(finding.span, |it| *it == Meaning::Field(field.name.clone()))
                .fold(words, |all, it| all | it.span.words());
            let support = support.clone().covering(cues).costing(cost);
            tests.push(Test { condition: Condition::new(&field.name, Op::Contains, name), at: finding.span, support });
        }
    }
    tests
}

/// One to look in if the argument is optional, and otherwise one to put mail in, which may be new.
pub fn mailboxes(request: &Request, manifest: &Manifest, param: &Param) -> Vec<Piece> {
    let (mut pieces, is_a_target) = (Vec::new(), !param.optional);
    let is_folder_word = |it: &&Finding| matches!(&*request.words[it.span.end - 1].key, "folder" | "label" | "夹");
    let folder_word = |span: Span| {
        request.findings.iter().filter(is_folder_word).find(|it| it.span.gap(span).is_some_and(|gap| gap.len() <= 1))
    };
    for (finding, name) in request.names() {
        let cost = match name.kind {
            NameKind::Mailbox { has_own_skill } => total([
                (
                    has_own_skill
                        && (is_a_target
                            || !request.markers_before(finding.span).0.iter().any(|it| param.after.contains(it))),
                    2.5,
                ),
                (is_a_target && !param.after.contains(&Marker::To), 3.0),
            ]),
            NameKind::Account if !is_a_target => 0.0,
            _ => continue,
        };
        let role = texts::role(request, finding.span, param);
        // "Sent mail" and "inbox" say where to look without any "in".
        let is_a_cue = request
            .having(|it| *it == Meaning::Skill(manifest.id.clone()))
            .any(|it| it.span.gap(finding.span).is_none());
        let is_own_mail = finding.cost > 0.0 || request.words[finding.span.start].key != "sent";
        let role_cost =
            if !is_a_target && is_a_cue && is_own_mail && request.markers_before(finding.span).0 != [Marker::To] {
                -0.3
            } else {
                role.cost
            };
        let words = role.covers | folder_word(finding.span).map_or(0, |it| it.span.words());
        pieces.push(Support::from(finding).covering(words).costing(cost + role_cost).of(name.path.as_str().into()));
    }
    let making = request.words_of(|it| matches!(it, Meaning::Skill(id) if id.ends_with("new_folder")));
    for Piece { value: span, support } in texts::phrases(request).into_iter().filter(|_| is_a_target) {
        let (word, (markers, marker_words)) = (folder_word(span), request.markers_before(span));
        let is_announced = word.is_some() || markers.contains(&Marker::Named) || request.words[span.start].is_quoted;
        let role = if is_announced { 0.5 } else { texts::role(request, span, param).cost + 1.5 };
        let words = marker_words | word.map_or(0, |it| it.span.words()) | if is_announced { making } else { 0 };
        let is_a_name = request.is_capitalised(span);
        let support = Support { is_guess: !is_announced && !is_a_name, ..support.covering(words).costing(role) };
        pieces.push(support.of(request.quote(span).into()));
    }
    pieces
}
