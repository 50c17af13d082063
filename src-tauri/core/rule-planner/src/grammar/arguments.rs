//! The values that a request offers for one argument, by the argument's kind.

use belay_intent::{Field, FieldKind, Manifest, Marker, NameKind, Package, Param, ParamKind, Role};
use serde_json::Value as Json;

use super::piece::{Piece, Support, total};
use super::{fields, people, places, reading, tables, texts};
use crate::ground::{Finding, Meaning, Request, weight};

const MAX_PIECES: usize = 40;

/// What the steps so far give the next one to work with.
#[derive(Clone, Default, PartialEq)]
pub struct Input {
    pub fields: Vec<Field>,
    /// The one folder that the rows come from, if there is one.
    pub origin: Option<String>,
    pub is_table: bool,
}

pub fn values<'a>(
    request: &'a Request,
    manifest: &Manifest,
    param: &Param,
    input: &'a Input,
    package: &Package,
) -> Vec<Piece> {
    let by_name = |pieces: Vec<Piece<&Field>>| {
        pieces.into_iter().map(|it| it.support.of(it.value.name.as_str().into())).collect()
    };
    let is_an_amount =
        |field: &Field| field.kind.is_numeric() && !field.search_only && !matches!(field.role, Role::Key(_));
    let computes = manifest.has(ParamKind::Formula);
    let mut pieces = match param.kind {
        _ if param.value_of.is_some() => texts::field_values(request, param),
        ParamKind::Name if computes => vec![Support::default().of("result".into())],
        ParamKind::Folders => places::folders(request, param),
        ParamKind::Item => places::items(request, param),
        ParamKind::Destination => places::destinations(request, param, input.origin.as_deref(), package),
        ParamKind::Name | ParamKind::Text | ParamKind::Pattern => {
            texts::for_param(request, param, &input.fields, package)
        }
        ParamKind::Field => by_name(fields::any(request, &input.fields, &|it| {
            is_an_amount(it) || it.kind == FieldKind::Date && !it.search_only
        })),
        ParamKind::NumberField => {
            // A linked row's amount would be counted once for each row that links to it.
            let taxed = |Piece { value, support }: Piece<&'a Field>| {
                let is_hidden_total =
                    value.hidden && request.has(|it| *it == Meaning::Skill(super::ranking::COUNT.into()));
                support.costing(total([(value.name.contains('.') || is_hidden_total, 2.0)])).of(value)
            };
            by_name(fields::any(request, &input.fields, &is_an_amount).into_iter().map(taxed).collect())
        }
        ParamKind::Fields => listed(request, manifest, input),
        ParamKind::Key => fields::keys(request, &input.fields, !param.optional),
        ParamKind::Flag if param.name == reading::WORDED => reading::worded(request),
        ParamKind::Flag | ParamKind::OneOf => options(request, param),
        ParamKind::Formula => tables::formulas(request, &input.fields),
        ParamKind::Database => named(request, &NameKind::Database, true),
        ParamKind::Template => named(request, &NameKind::Template, false),
        ParamKind::Account => named(request, &NameKind::Account, false),
        ParamKind::Webhook => named(request, &NameKind::Webhook, false),
        ParamKind::Mailbox => people::mailboxes(request, manifest, param),
        ParamKind::People => people::recipients(request, param),
        ParamKind::Table => {
            let named = tables::tables(request).into_iter().filter(|table| table.value.words != 0);
            named.map(|table| table.support.of(table.value.name.path.as_str().into())).collect()
        }
        // Conditions and assignments are added one at a time, and counts come with their ranking.
        ParamKind::Conditions | ParamKind::Assignments | ParamKind::Count => Vec::new(),
        // No stretch of a request is a tool's arguments or a query.
        ParamKind::Service | ParamKind::Object | ParamKind::Query => Vec::new(),
    };
    let merit = |piece: &Piece| piece.support.cost + request.weight_left(piece.support.covered()) / 8.0;
    pieces.sort_by(|a, b| merit(a).total_cmp(&merit(b)));
    pieces.truncate(MAX_PIECES);
    pieces
}

fn options(request: &Request, param: &Param) -> Vec<Piece> {
    let flags =
        [true, false].into_iter().filter(|_| param.kind == ParamKind::Flag).map(|it| (it.to_string(), Json::from(it)));
    let piece = |(value, json): (String, Json)| {
        let meaning = Meaning::Option { param: param.name.clone(), value };
        let words = request.words_of(|it| *it == meaning);
        // "From the spreadsheet" says where rows are, and "as a spreadsheet" what they are to become.
        let is_a_source = |span| request.markers_before(span).0.contains(&Marker::From);
        let is_wanted =
            param.kind == ParamKind::Flag || request.having(|it| *it == meaning).any(|it| !is_a_source(it.span));
        (words != 0).then(|| Support::sharing(words).costing(if is_wanted { -0.2 } else { 1.0 }).of(json))
    };
    flags.chain(param.options.iter().map(|it| (it.clone(), it.as_str().into()))).filter_map(piece).collect()
}

/// With `only_one_will_do`, the only thing of its kind needs no naming.
fn named(request: &Request, kind: &NameKind, only_one_will_do: bool) -> Vec<Piece> {
    let named = request.names().filter(|(_, name)| name.kind == *kind);
    let every_mention = |name: &belay_intent::Name| {
        request
            .names()
            .filter(|(_, it)| it.path == name.path && it.kind == *kind)
            .fold(0, |all, (it, _)| all | it.span.words())
    };
    // A word of a template's name may also be needed for its rows: "remind the overdue".
    let mut pieces: Vec<_> = named
        .map(|(it, name)| Support::sharing(every_mention(name)).costing(it.cost).of(name.path.as_str().into()))
        .collect();
    if let ([only], true) =
        (&request.catalog.iter().filter(|name| name.kind == *kind).collect::<Vec<_>>()[..], only_one_will_do)
    {
        pieces.push(Support::default().costing(0.5).of(only.path.as_str().into()));
    }
    pieces
}

/// Rows that stand for things keep the field that names them, whatever else is asked for.
fn listed(request: &Request, manifest: &Manifest, input: &Input) -> Vec<Piece> {
    let mut named = fields::named(request, &input.fields, &|field| !field.search_only);
    let support = |(cue, field): &(&Finding, &Field)| Support::from(cue).covering(fields::way_to(request, field));
    if manifest.gives != belay_intent::Flow::Same {
        return named.iter().map(|it| support(it).of(Json::from([it.1.name.as_str()]))).collect();
    }
    // Of several columns that one word could mean, the likeliest. A column that is tested or ranked by is not asked for.
    named.sort_by(|a, b| a.0.cost.total_cmp(&b.0.cost));
    let is_busy = |it: &Meaning| {
        !it.is_connective() && it.weight() >= weight::CUE && !matches!(it, Meaning::Skill(_) | Meaning::Table(_))
    };
    let mut asked: Vec<(&Finding, &Field)> = Vec::new();
    for (cue, field) in named {
        let is_next_to = |it: &Finding| {
            it.span.gap(cue.span).is_some_and(|gap| {
                gap.len() == 0
                    || gap.len() == 1
                        && it.span.start > cue.span.start
                        && request.covering(gap.start).any(|it| matches!(it.meaning, Meaning::Op(_)))
            })
        };
        let is_used = input.is_table
            && request.weight(cue.span.start) > weight::NONE
            && (request
                .having(|it| is_busy(it) || *it == Meaning::Not)
                .any(|it| is_next_to(it) && !request.words[it.span.end - 1].key.ends_with("'s"))
                || request.markers_before(cue.span).0.contains(&Marker::By)
                || request.having(|it| matches!(it, Meaning::Table(_))).any(|it| it.span == cue.span)
                    && field.via.is_empty());
        if !is_used
            && field.role != Role::Tally
            && asked.iter().all(|(other, known)| other.span.gap(cue.span).is_some() && known.name != field.name)
        {
            asked.push((cue, field));
        }
    }
    let of = |wanted: &dyn Fn(&Field) -> bool, cues: Vec<&(&Finding, &Field)>, cost: f32| {
        let words = cues.iter().fold(0, |words, it| words | support(it).covered());
        let is_kept = |field: &&Field| wanted(field) || cues.iter().any(|(_, it)| it.name == field.name);
        let cost = if cost < 0.0 { cost } else { cost + cues.iter().map(|(cue, _)| cue.cost / 2.0).sum::<f32>() };
        let mut kept: Vec<_> = input.fields.iter().filter(is_kept).collect();
        kept.sort_by_key(|field| cues.iter().find(|(_, it)| it.name == field.name).map(|(cue, _)| cue.span.start));
        (words != 0).then(|| Support::sharing(words).costing(cost).of(kept.iter().map(|it| it.name.as_str()).collect()))
    };
    // "Who" weighs nothing, and still asks for a name.
    let asks_who =
        asked.iter().any(|(cue, field)| !field.via.is_empty() && request.weight(cue.span.start) == weight::NONE)
            && !input.fields.iter().any(|it| it.usual && it.name.to_lowercase().contains("name"));
    let with_more = of(
        &|field| !field.hidden && !field.search_only,
        asked.iter().filter(|(_, field)| field.hidden).collect(),
        if asks_who { -0.1 } else { 0.7 },
    );
    let is_a_list = input.is_table && asked.iter().filter(|(_, field)| field.via.is_empty()).count() > 1;
    let only_these =
        of(&|field| field.usual && field.kind == FieldKind::Text && field.via.is_empty(), asked.iter().collect(), 0.3);
    with_more.into_iter().chain(only_these.filter(|_| is_a_list)).collect()
}
