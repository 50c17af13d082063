//! Which field a request means: the one it names, or else the usual one.

use belay_intent::{DatePart, Field, FieldKind, Marker, Role};

use super::piece::{Piece, Support, total};
use crate::ground::{Finding, Meaning, Request, Span, Words};

type Fits<'a> = &'a dyn Fn(&Field) -> bool;

/// Every mention of a field that fits.
pub fn named<'a>(request: &'a Request, fields: &'a [Field], fits: Fits) -> Vec<(&'a Finding, &'a Field)> {
    let field_of = |finding: &'a Finding| {
        let (Meaning::Field(name) | Meaning::Column(name)) = &finding.meaning else { return None };
        Some((finding, fields.iter().find(|field| field.name == *name && fits(field))?))
    };
    request.findings.iter().filter_map(field_of).collect()
}

/// The words for the tables that lead to `field`.
pub fn way_to(request: &Request, field: &Field) -> Words {
    request.words_of(|meaning| matches!(meaning, Meaning::Via(name) if *name == field.name))
}

/// The fields that could be meant when none is named.
pub fn unnamed<'a>(request: &Request, fields: &'a [Field], fits: Fits) -> Vec<Piece<&'a Field>> {
    let is_mentioned =
        |value: &String| request.has(|it| matches!(it, Meaning::Choice { values, .. } if values.contains(value)));
    let is_far_fetched =
        |field: &Field| !field.via.is_empty() || matches!(field.role, Role::Key(_) | Role::Switch { .. } | Role::Tally);
    let fitting = || fields.iter().filter(|field| fits(field) && !is_far_fetched(field));
    let counts = request.has(|it| *it == Meaning::Skill(super::ranking::COUNT.into()));
    let usual = fitting()
        .find(|field| field.usual_with.iter().any(is_mentioned) || counts && field.is_a_quantity)
        .or_else(|| fitting().find(|field| field.usual));
    match usual {
        Some(field) => vec![Support::default().costing(0.5).of(field)],
        None if fitting().count() == 1 => fitting().map(|field| Support::default().costing(0.5).of(field)).collect(),
        None => fitting().take(6).map(|field| Support::guess(1.5).of(field)).collect(),
    }
}

/// The fields that could be meant for the value at `span`.
pub fn around<'a>(request: &'a Request, span: Span, fields: &'a [Field], fits: Fits) -> Vec<Piece<&'a Field>> {
    let mut pieces = Vec::new();
    for (cue, field) in named(request, fields, fits) {
        let cost = match cue.span.gap(span) {
            Some(gap) if request.are_near(cue.span, span) => {
                0.1 * gap.len() as f32
                    + total([
                        (request.is_filler(cue.span), 2.5),
                        (
                            field.search_only
                                && !field.is_a_column()
                                && cue.span.start > span.start
                                && !request.quote(cue.span).starts_with("in")
                                && request.quote(cue.span).is_ascii(),
                            1.2,
                        ),
                    ])
            }
            Some(_) if field.is_a_column() && field.kind != FieldKind::Date => match cue.span.start < span.start {
                true if request.near(span, |it| matches!(it, Meaning::Op(_))).next().is_some() => 1.2,
                _ => continue,
            },
            // "Modified before May or after June": a date's field carries over.
            Some(_) if field.kind != FieldKind::Text && cue.span.start < span.start => 0.7,
            // "Which files mention it?"
            Some(_)
                if field.search_only
                    && request.words.get(cue.span.end).is_some_and(|_| request.is_filler(Span::word(cue.span.end))) =>
            {
                0.9
            }
            _ => continue,
        };
        let agreeing = request
            .near(span, |meaning| *meaning == cue.meaning)
            .fold(cue.span.words(), |words, it| words | it.span.words());
        pieces.push(Support::sharing(agreeing | way_to(request, field)).costing(cost + cue.cost).of(field));
    }
    let doubt = if pieces.iter().any(|piece| piece.support.cost < 0.7) { 0.6 } else { 0.0 };
    let mut unnamed = unnamed(request, fields, fits);
    if unnamed.is_empty() {
        // An order's lines are dated by their order.
        let linked =
            fields.iter().filter(|field| fits(field) && field.kind == FieldKind::Date && !field.search_only).take(1);
        unnamed.extend(linked.map(|field| Support::sharing(way_to(request, field)).costing(0.7).of(field)));
    }
    pieces.extend(unnamed.into_iter().map(|piece| piece.support.costing(doubt).of(piece.value)));
    pieces
}

/// A field for a step to work on.
pub fn any<'a>(request: &'a Request, fields: &'a [Field], fits: Fits) -> Vec<Piece<&'a Field>> {
    let all_cues = |cue: &Finding| request.words_of(|meaning| *meaning == cue.meaning);
    let named = named(request, fields, fits)
        .into_iter()
        .map(|(cue, field)| Support::sharing(all_cues(cue) | way_to(request, field)).costing(cue.cost).of(field));
    named.chain(unnamed(request, fields, fits)).collect()
}

/// What to group by: "by kind", "per year taken".
pub fn keys(request: &Request, fields: &[Field], may_guess: bool) -> Vec<Piece> {
    let has_extreme = request.has(|it| matches!(it, Meaning::Extreme { is_time: false, .. }));
    let introduction = |span: Span| {
        let (markers, words) = request.markers_before(span);
        let opens_with_each = span.start == words.count_ones() as usize && words.count_ones() > 1;
        if has_extreme && request.subject() == Some(span) {
            Support::default().costing(-1.0)
        } else if markers.contains(&Marker::By) {
            Support::sharing(words).costing(if opens_with_each {
                -1.0
            } else if !request.is_a_question() || span.start != 1 {
                -0.3
            } else if has_extreme {
                -1.5
            } else {
                0.3
            })
        } else {
            Support::default().costing(1.2)
        }
    };
    let is_date = |field: &Field| field.kind == FieldKind::Date;
    let mut pieces = Vec::new();
    for (cue, field) in named(request, fields, &|field| field.kind != FieldKind::Size && !field.search_only) {
        let is_unique =
            field.usual && field.kind == FieldKind::Text && !field.is_a_column() || field.kind == FieldKind::Number;
        let support = Support::from(cue)
            .covering(way_to(request, field))
            .and(&introduction(cue.span))
            .map(|it| it.costing(total([(is_unique, 1.0), (field.role == Role::Tally, 2.0)])));
        let key = if is_date(field) { format!("day({})", field.name) } else { field.name.clone() };
        pieces.extend(support.map(|support| support.costing(if is_date(field) { 1.0 } else { 0.0 }).of(key.into())));
    }
    for finding in &request.findings {
        let Some(part) =
            DatePart::ALL.into_iter().find(|part| finding.meaning == Meaning::TimeUnit(part.name().into()))
        else {
            continue;
        };
        let is_an_adverb = request.words[finding.span.start].key.ends_with("ly");
        let introduction = if is_an_adverb { Support::default() } else { introduction(finding.span) };
        for field in around(request, finding.span, fields, &|field| is_date(field) && !field.search_only)
            .into_iter()
            .chain(any(request, fields, &|field| is_date(field) && !field.search_only))
        {
            let support = Support::from(finding).and(&introduction).and_then(|it| it.and(&field.support));
            pieces.extend(support.map(|support| support.of(format!("{}({})", part.name(), field.value.name).into())));
        }
    }
    if may_guess {
        let few_valued = fields
            .iter()
            .filter(|field| !field.values.is_empty() && !field.is_a_column())
            .map(|field| field.name.clone());
        let years = unnamed(request, fields, &is_date).into_iter().map(|field| format!("year({})", field.value.name));
        pieces.extend(few_valued.chain(years).map(|key| Support::guess(2.5).of(key.into())));
    }
    pieces
}
