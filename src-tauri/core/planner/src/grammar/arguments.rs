//! The values that a request offers for one argument, by the argument's kind.

use belay_intent::{Field, FieldKind, Manifest, Package, Param, ParamKind};
use serde_json::Value as Json;

use super::piece::{Piece, Support};
use super::{fields, places, texts};
use crate::ground::{Meaning, Request};

const MAX_PIECES: usize = 40;

/// What the steps so far give the next one to work with.
#[derive(Clone, Default, PartialEq)]
pub struct Input {
    pub fields: Vec<Field>,
    /// The one folder that the rows come from, if there is one.
    pub origin: Option<String>,
}

pub fn values(request: &Request, manifest: &Manifest, param: &Param, input: &Input, package: &Package) -> Vec<Piece> {
    let by_name = |pieces: Vec<Piece<&Field>>| {
        pieces.into_iter().map(|it| it.support.of(it.value.name.as_str().into())).collect()
    };
    let mut pieces = match param.kind {
        ParamKind::Folders => places::folders(request, param),
        ParamKind::Item => places::items(request, param),
        ParamKind::Destination => places::destinations(request, param, input.origin.as_deref(), package),
        ParamKind::Name | ParamKind::Text | ParamKind::Pattern => texts::for_param(request, param, &input.fields),
        ParamKind::Field => {
            by_name(fields::any(request, &input.fields, &|it| it.kind.is_numeric() || it.kind == FieldKind::Date))
        }
        ParamKind::NumberField => by_name(fields::any(request, &input.fields, &|field| field.kind.is_numeric())),
        ParamKind::Fields => listed(request, manifest, &input.fields),
        ParamKind::Key => fields::keys(request, &input.fields, !param.optional),
        ParamKind::Flag => flags(request, param),
        // Conditions are added one at a time, and counts come with their ranking.
        ParamKind::Conditions | ParamKind::Count => Vec::new(),
    };
    let merit = |piece: &Piece| piece.support.cost + request.weight_left(piece.support.covered()) / 8.0;
    pieces.sort_by(|a, b| merit(a).total_cmp(&merit(b)));
    pieces.truncate(MAX_PIECES);
    pieces
}

fn flags(request: &Request, param: &Param) -> Vec<Piece> {
    let piece = |value: bool| {
        let words = request.words_of(|meaning| *meaning == Meaning::Flag { param: param.name.clone(), value });
        (words != 0).then(|| Support::sharing(words).of(value.into()))
    };
    [true, false].into_iter().filter_map(piece).collect()
}

/// Rows that stand for things keep the field that names them, whatever else is asked for.
fn listed(request: &Request, manifest: &Manifest, all: &[Field]) -> Vec<Piece> {
    let named = fields::named(request, all, &|field| !field.search_only);
    if manifest.gives != belay_intent::Flow::Same {
        return named
            .into_iter()
            .map(|(cue, field)| Support::from(cue).of(Json::from([field.name.as_str()])))
            .collect();
    }
    let is_wanted =
        |field: &&Field| !field.hidden && !field.search_only || named.iter().any(|(_, it)| it.name == field.name);
    let words = named.iter().filter(|(_, field)| field.hidden).fold(0, |words, (cue, _)| words | cue.span.words());
    let names: Json = all.iter().filter(is_wanted).map(|field| field.name.as_str()).collect();
    if words == 0 { Vec::new() } else { vec![Support::sharing(words).costing(0.5).of(names)] }
}
