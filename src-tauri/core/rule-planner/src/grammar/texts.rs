//! Free text is always a stretch of the request, so the model can choose text but never invent it.

use belay_intent::{Field, FieldKind, Marker, NameKind, Package, Param, ParamKind};

use super::piece::{Piece, Support, total};
use crate::ground::{Finding, Meaning, Request, Span, is_ideograph, weight};

const LONGEST_PHRASE: usize = 6;

/// Stretches that could be a name or a phrase. They cost more for each word that means something else.
pub fn phrases(request: &Request) -> Vec<Piece<Span>> {
    let mut pieces = Vec::new();
    for start in 0..request.words.len() {
        for end in start + 1..=request.words.len().min(start + LONGEST_PHRASE) {
            let (span, inner) = (Span { start, end }, &request.words[start..end]);
            let is_broken = inner[..inner.len() - 1].iter().any(|word| word.pause.is_some() || is_file_name(&word.key));
            if is_broken
                || span.len() > 1 && inner.iter().any(|word| word.is_quoted)
                || inner.iter().any(|word| word.key == "/")
            {
                break;
            }
            let cost: f32 =
                (start..end).map(|index| word_cost(request, index, index == start || index + 1 == end)).sum();
            let is_a_verb = span.len() == 1
                && request.weight(start) >= weight::ESSENTIAL
                && request.quote(span).starts_with(char::is_lowercase)
                && request.covering(start).any(|it| matches!(it.meaning, Meaning::Skill(_)))
                && request.markers_before(span).0.is_empty();
            // "Hearing Note" is one name.
            let is_capitalised = |index: usize| {
                index > 0
                    && index < request.words.len()
                    && !request.words[index].is_quoted
                    && request.is_capitalised(Span::word(index))
            };
            let is_cut_short = is_capitalised(end - 1)
                && is_capitalised(end)
                && request.words[end - 1].pause.is_none()
                && request.markers_before(span).0.contains(&Marker::Named);
            let cost = cost + total([(is_cut_short, 1.2)]) + opening_cost(request, span, Marker::Named);
            let cost = if is_a_name_of_small_words(request, span) { 0.0 } else { cost };
            pieces.push(
                Support { is_guess: is_a_verb, ..Support::using(span) }
                    .costing(cost + cut_cost(request, span))
                    .of(span),
            );
        }
    }
    pieces.retain(|piece| piece.support.cost < 4.5);
    pieces
}

/// After "called", "my diary" is the name, and "diary" only a part of it.
fn opening_cost(request: &Request, span: Span, lead: Marker) -> f32 {
    let articles = request.words_of(|it| *it == Meaning::Article);
    let is_an_article = |index: &usize| articles >> index & 1 == 1;
    let start = (0..span.start).rev().take_while(is_an_article).last().unwrap_or(span.start);
    let Some(head) = (span.start..span.end).find(|index| !is_an_article(index)) else { return 0.0 };
    let is_led = request.having(|it| *it == Meaning::Marker(lead)).any(|it| it.span.end == start);
    if !is_led || request.words[head].is_quoted || request.is_capitalised(Span::word(head)) {
        return 0.0;
    }
    let paid: f32 = (span.start..head).map(|index| word_cost(request, index, index == span.start)).sum();
    if start < span.start { 2.0 } else { -paid }
}

/// All that stands between "called" and a place or the end, as in "called things to do".
fn is_a_name_of_small_words(request: &Request, span: Span) -> bool {
    // "As" is too common to be sure of: "as well".
    let announces = |it: &Finding| it.span.end == span.start && !request.is_filler(it.span);
    let leads_to_a_place = |it: &Finding| {
        it.span.start == span.end && request.names().any(|(name, _)| request.are_near(it.span, name.span))
    };
    request.having(|it| *it == Meaning::Marker(Marker::Named)).any(announces)
        && (span.start..span.end).all(|index| request.covering(index).any(|it| it.meaning.weight() == weight::NONE))
        && (span.end == request.words.len()
            || request.having(|it| *it == Meaning::Marker(Marker::In)).any(leads_to_a_place))
}

fn word_cost(request: &Request, index: usize, is_edge: bool) -> f32 {
    let is_capitalised = index > 0
        && request.words[index - 1].pause.is_none_or(|it| !".!?".contains(it))
        && !request.covering(index).any(|it| it.meaning == Meaning::Speaker)
        && request.is_capitalised(Span::word(index));
    let is = |wanted: fn(&Meaning) -> bool| request.covering(index).any(|finding| wanted(&finding.meaning));
    match request.weight(index) {
        _ if request.words[index].is_quoted || request.is_unknown(index) => 0.0,
        _ if is(|it| matches!(it, Meaning::Marker(_) | Meaning::And | Meaning::Not)) => {
            if is_edge {
                4.0
            } else {
                2.2
            }
        }
        _ if is_capitalised => 0.4,
        _ if index == 0 && request.follows_an_article(Span::word(2)) => 3.5,
        weight::NONE => {
            if is_edge {
                2.0
            } else {
                0.5
            }
        }
        _ if is(|it| matches!(it, Meaning::Name(_) | Meaning::Number(_) | Meaning::Period(_))) => 0.6,
        _ if is(|it| matches!(it, Meaning::Skill(_))) => 2.2,
        _ => 1.3,
    }
}

/// Chinese has no spaces, so a run of unknown characters is one word and should not be cut.
fn cut_cost(request: &Request, span: Span) -> f32 {
    let is_part = |index: usize| {
        request.words.get(index).is_some_and(|it| it.key.starts_with(is_ideograph)) && request.is_unknown(index)
    };
    let cuts = |edge: usize| edge > 0 && is_part(edge - 1) && is_part(edge) && request.words[edge - 1].pause.is_none();
    if cuts(span.start) || cuts(span.end) { 3.0 } else { 0.0 }
}

/// What it costs for `span` to be the value of `param`, given the small word before it.
pub fn role(request: &Request, span: Span, param: &Param) -> Support {
    let (markers, words) = request.markers_before(span);
    let rank = param.after.iter().position(|wanted| markers.contains(wanted));
    match rank {
        // "In" and "on" can lead to a destination, but more often say where something is.
        Some(_) if param.after == [Marker::To] && markers.contains(&Marker::In) => Support::sharing(words).costing(0.8),
        Some(rank) => Support::sharing(words).costing(0.15 * rank as f32),
        None if markers.iter().all(|marker| *marker == Marker::Verb) => Support::default().costing(1.2),
        None => Support::default().costing(3.0),
    }
}

pub fn for_param(request: &Request, param: &Param, fields: &[Field], package: &Package) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for Piece { value: span, support } in phrases(request) {
        let (text, is_a_name) = (request.quote(span), param.kind != ParamKind::Text);
        if is_a_name && !is_file_name(text) && request.names_a_new_folder(span, package) {
            continue;
        }
        let (role, is_announced) =
            (role(request, span, param), request.markers_before(span).0.contains(&Marker::Named));
        let is_plainly_text = request.words[span.start].is_quoted
            || param.kind == ParamKind::Name && is_file_name(text)
            || span.len() == 1 && text.len() > 1 && text.trim_matches(['_', '-']) != text;
        let support =
            support.costing(if is_plainly_text { role.cost / 3.0 - 0.3 } else { role.cost }).covering(role.covers);
        let is_a_new_name = is_a_name && !is_announced && !param.optional;
        let support = support.costing(if is_a_new_name { opening_cost(request, span, Marker::To) } else { 0.0 });
        if param.kind == ParamKind::Pattern {
            pieces.extend(counted(request, span, text, &support));
        }
        // A name that may be left out is given only if something says that it is one.
        let is_unmarked = param.optional && !is_plainly_text && !is_announced;
        if !text.is_empty() {
            let is_stray = param.kind == ParamKind::Text && role.covers == 0;
            pieces.push(
                support
                    .costing(total([
                        (is_unmarked && param.kind == ParamKind::Name, 1.5),
                        (is_unmarked && is_stray, 2.5),
                        // "As table Costs".
                        (
                            param.kind == ParamKind::Name
                                && span.len() > 1
                                && text.starts_with(char::is_lowercase)
                                && request
                                    .covering(span.start)
                                    .any(|it| matches!(it.meaning, Meaning::Hint(_) | Meaning::Field(_))),
                            1.0,
                        ),
                        (
                            param.in_names
                                && !request.is_in_a_name(span)
                                && !request.has(|it| *it == Meaning::Field("name".into())),
                            1.0,
                        ),
                        (
                            param.kind == ParamKind::Text
                                && request.names().any(|(it, name)| {
                                    it.span == span && name.kind == NameKind::File && is_file_name(text)
                                }),
                            1.5,
                        ),
                    ]))
                    .of(text.into()),
            );
        }
    }
    if param.kind == ParamKind::Text && (!param.optional || param.after.contains(&Marker::With)) {
        pieces.extend(request.findings.iter().filter_map(|finding| {
            let Meaning::Literal(text) = &finding.meaning else { return None };
            Some(
                Support::from(finding).and(&role(request, finding.span, param))?.costing(-0.3).of(text.as_str().into()),
            )
        }));
    }
    if param.after.contains(&Marker::Saying) || param.after.contains(&Marker::Subject) {
        pieces.extend(dictated(request, param));
    }
    if param.kind == ParamKind::Pattern {
        pieces.extend(dated(request, param, fields));
    }
    pieces
}

/// One that the vocabulary knows, or a word that is written like an extension.
pub fn field_values(request: &Request, param: &Param) -> Vec<Piece> {
    let piece = |index: usize| {
        let (span, said) = (Span::word(index), request.words[index].key.trim_start_matches('.'));
        let known = request.covering(index).find_map(|it| match &it.meaning {
            Meaning::Choice { field, values } if Some(field) == param.value_of.as_ref() => {
                values.iter().find(|it| *it == said).or(values.first())
            }
            _ => None,
        });
        let is_plain = known.is_some() || request.words[index].key.starts_with('.');
        let support = Support::using(span).and(&role(request, span, param))?.costing(if is_plain { 0.0 } else { 3.0 });
        (is_plain || request.is_unknown(index)).then(|| support.of(known.map_or(said, String::as_str).into()))
    };
    (0..request.words.len()).filter_map(piece).collect()
}

pub fn is_file_name(text: &str) -> bool {
    let is_extension = |it: &str| {
        (2..=5).contains(&it.len()) && it.chars().all(char::is_alphanumeric) && it.contains(char::is_alphabetic)
    };
    text.rsplit_once('.').is_some_and(|(stem, extension)| !stem.is_empty() && is_extension(extension))
}

/// After "saying", words mean nothing but themselves, up to the end of the request or of a sentence.
fn dictated(request: &Request, param: &Param) -> Vec<Piece> {
    let (count, mut pieces) = (request.words.len(), Vec::new());
    let ends_a_name = |end: usize| {
        request.having(|it| matches!(it, Meaning::Person(_) | Meaning::Name(_))).any(|it| it.span.end == end)
    };
    let marker = param.after.first().copied().filter(|it| *it == Marker::Subject).unwrap_or(Marker::Saying);
    let mut starts: Vec<_> =
        request.having(|it| *it == Meaning::Marker(marker)).map(|it| (it.span.end, it.span.words(), -0.3)).collect();
    if marker == Marker::Saying {
        let quoting = request
            .having(|it| *it == Meaning::Quoting)
            .filter(|it| !request.is_filler(it.span) || ends_a_name(it.span.start));
        starts.extend(quoting.map(|it| (it.span.end, it.span.words(), -0.2 * it.span.len() as f32)));
        let follows_a_colon = |start: &usize| request.words[start - 1].pause.is_some_and(|it| ":：".contains(it));
        starts.extend((1..count).filter(follows_a_colon).map(|start| (start, 0, 0.3)));
        // "Tell Kim I am late."
        let speaks =
            |start: &usize| ends_a_name(*start) && request.covering(*start).any(|it| it.meaning == Meaning::Speaker);
        starts.extend((1..count).filter(speaks).map(|start| (start, 0, 0.5)));
    }
    let starts_another_part = |end: usize| {
        let is_a_break = |it: &Meaning| {
            matches!(it, Meaning::And | Meaning::Marker(Marker::Saying | Marker::Subject) | Meaning::Quoting)
        };
        request.having(is_a_break).any(|it| it.span.start == end)
    };
    for (start, words, cost) in starts {
        for end in (start + 1..=count)
            .filter(|&end| end == count || request.words[end - 1].pause.is_some() || starts_another_part(end))
        {
            let span = Span { start, end };
            // Only "then" surely ends what is dictated.
            let runs_on = (start..end).any(|it| {
                request.words[it].key == "then" || marker == Marker::Subject && it > start && starts_another_part(it)
            });
            let cost = cost + total([(end < count, if marker == Marker::Subject { 0.2 } else { 1.3 }), (runs_on, 2.5)]);
            if request.words[start..end].iter().all(|word| !word.is_quoted) {
                pieces.push(
                    Support::using(span).covering(words).costing(cost).of(request.quote_as_dictated(span).into()),
                );
            }
        }
    }
    pieces
}

/// "trip-001, trip-002 and so on", or "trip, numbered".
fn counted(request: &Request, span: Span, text: &str, support: &Support) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let counters = request.words_of(|meaning| matches!(meaning, Meaning::Counter | Meaning::AndSoOn));
    let (stem, extension) =
        text.rsplit_once('.').filter(|_| is_file_name(text)).map_or((text, ""), |(stem, _)| text.split_at(stem.len()));
    let prefix = stem.trim_end_matches(|it: char| it.is_ascii_digit());
    if stem[prefix.len()..].parse() == Ok(1_u32) {
        let sequels =
            (span.end..=request.words.len() - span.len()).map(|start| Span { start, end: start + span.len() });
        let is_sequel = |it: &Span| {
            request.quote(*it).strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()))
        };
        let series = sequels.filter(is_sequel).fold(counters, |words, sequel| words | sequel.words());
        let counter = if stem.len() - prefix.len() > 1 {
            format!("{{n:{}}}", stem.len() - prefix.len())
        } else {
            "{n}".to_owned()
        };
        let cost = if series == 0 { 1.5 } else { -0.5 };
        pieces.push(support.clone().covering(series).costing(cost).of(format!("{prefix}{counter}{extension}").into()));
    } else if counters != 0 && !text.contains('{') {
        pieces.push(support.clone().covering(counters).of(format!("{stem} {{n}}{extension}").into()));
    }
    pieces
}

/// "By the date taken".
fn dated(request: &Request, param: &Param, fields: &[Field]) -> Vec<Piece> {
    let dates = fields.iter().filter(|field| field.kind == FieldKind::Date);
    let all_cues =
        request.words_of(|it| matches!(it, Meaning::Field(name) if dates.clone().any(|field| field.name == *name)));
    let cued = dates
        .clone()
        .flat_map(|field| request.having(|it| *it == Meaning::Field(field.name.clone())).map(move |cue| (field, cue)));
    // A date that is added to a name needs something between the two.
    let pattern = |name: &str| format!("{{{name}}}{}", if param.after.contains(&Marker::To) { "" } else { "_" });
    cued.map(|(field, cue)| {
        Support::from(cue)
            .covering(all_cues)
            .costing(if field.usual { 0.8 } else { 0.0 })
            .of(pattern(&field.name).into())
    })
    .collect()
}
