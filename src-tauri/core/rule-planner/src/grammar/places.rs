//! Folders and files that a request names: to look in, to act on, or to put things in.

use belay_intent::{Marker, Name, NameKind, Package, Param};
use serde_json::Value as Json;

use super::piece::{Piece, Support, total};
use super::texts;
use crate::ground::{Meaning, Request, Span, Words};

struct Place<'a> {
    path: &'a str,
    kind: Option<&'a NameKind>,
    /// With the folders around it that were named too: "Tax in Documents".
    span: Span,
    support: Support,
}

pub fn folders(request: &Request, param: &Param) -> Vec<Piece> {
    let places = named_folders(request);
    let mut pieces = Vec::new();
    for first in &places {
        let role =
            if request.is_the_topic(first.span) { Support::default() } else { texts::role(request, first.span, param) };
        let Some(support) = first.support.and(&role) else { continue };
        for second in places.iter().filter(|second| second.span.start > first.span.start && second.path != first.path) {
            let both = joiner(request, first.span, second.span)
                .and_then(|joiner| Some(support.and(&second.support)?.covering(joiner)));
            pieces.extend(both.map(|both| both.of(Json::from([first.path, second.path]))));
        }
        pieces.push(support.of(first.path.into()));
    }
    pieces
}

pub fn items(request: &Request, param: &Param) -> Vec<Piece> {
    let piece = |place: Place| {
        let role = texts::role(request, place.span, param);
        let markers = request.markers_before(place.span).0;
        let cost = match place.kind {
            // "In" and "from" point at what a folder holds, and an added folder itself cannot be moved.
            Some(NameKind::Folder) if markers.contains(&Marker::In) || markers.contains(&Marker::From) => 3.0,
            Some(NameKind::Folder) if !place.path.contains('/') => role.cost + 1.5,
            Some(NameKind::File) => role.cost / 3.0,
            _ => role.cost,
        };
        place.support.costing(cost).of(place.path.into())
    };
    named(request).into_iter().map(piece).collect()
}

/// `origin` is where the files come from, which is where a new folder goes if nothing else is said.
pub fn destinations(request: &Request, param: &Param, origin: Option<&str>, package: &Package) -> Vec<Piece> {
    let places = named_folders(request);
    // Any destination is made if it is missing, so it also meets a wish to make it.
    let making = request.words_of(|meaning| matches!(meaning, Meaning::Skill(id) if package.only_makes_a_place(id)));
    let is_folder_word = |meaning: &Meaning| matches!(meaning, Meaning::Hint(id) if package.only_makes_a_place(id));
    let only_makes = !param.after.contains(&Marker::To);

    let mut pieces = Vec::new();
    for place in &places {
        let holds_a_file = request.words.get(place.span.end + 1).is_some_and(|it| texts::is_file_name(&it.key))
            && request.words[place.span.end].key == "/";
        let role = texts::role(request, place.span, param);
        let support = place.support.and(&Support { cost: if holds_a_file { 0.0 } else { role.cost }, ..role });
        pieces.extend(support.map(|support| support.costing(if only_makes { 3.0 } else { 0.0 }).of(place.path.into())));
    }
    for Piece { value: span, support } in texts::phrases(request) {
        let (name, (markers, marker_words)) = (request.quote(span), request.markers_before(span));
        let folder_word =
            request.near(span, is_folder_word).find(|word| word.span.gap(span).is_some_and(|gap| gap.len() <= 1));
        let is_announced = folder_word.is_some() || markers.contains(&Marker::Named);
        let whole = folder_word.map_or(span, |word| span.joined(word.span));
        // A wish that comes in a later clause is for another folder.
        let making = if making.trailing_zeros() as usize > whole.end + 1 { 0 } else { making };
        let support = support.covering(marker_words | whole.words() | if is_announced { making } else { 0 });
        let role = |span| {
            if is_announced && making != 0 {
                texts::role(request, span, param).cost.min(0.3)
            } else {
                texts::role(request, span, param).cost
            }
        };
        if texts::is_file_name(name) || name.contains('/') || name.is_empty() {
            continue;
        }
        for parent in &places {
            let Some(both) = support.and(&parent.support) else { continue };
            let is_an_echo = parent.path.to_lowercase().ends_with(&format!("/{}", name.to_lowercase()));
            let both = both.costing(total([(is_an_echo, 3.0)]));
            let (path, parent_markers) = (format!("{}/{name}", parent.path), request.markers_before(parent.span).0);
            if let Some(deeper) = after_slashes(request, parent.span, span) {
                let path = format!("{}/{}", parent.path, request.quote(deeper));
                let role = if making == 0 { role(parent.span) } else { role(parent.span).min(0.3) };
                pieces.push(
                    Support { uses: both.uses | deeper.words(), ..both }
                        .covering(making)
                        .costing(role + 0.4)
                        .of(path.into()),
                );
            } else if !parent_markers.contains(&Marker::From) && (only_makes || request.are_near(whole, parent.span)) {
                let cost = role(whole.joined(parent.span)).min(if only_makes { 0.5 } else { 9.0 })
                    + if is_announced { 0.3 } else { 1.5 };
                // In "those on my desk into a new folder", the desk is where they are.
                let is_the_source = request
                    .having(|it| *it == Meaning::Marker(Marker::To))
                    .any(|it| (parent.span.end..span.start).contains(&it.span.start));
                let cost = cost + total([(is_the_source, 1.5)]);
                let is_inside = parent.span.start > span.start && parent_markers.contains(&Marker::In) || is_announced;
                pieces.extend(is_inside.then(|| both.costing(cost).of(path.into())));
            }
        }
        if let Some(origin) = origin {
            let is_clear = is_announced || request.words[span.start].is_quoted;
            let unsure = if is_clear { Support::default().costing(1.0) } else { Support::guess(2.0) };
            let support = support.and(&unsure.assuming(format!("“{name}” is a folder inside {origin}")));
            pieces.extend(support.map(|support| support.costing(role(whole)).of(format!("{origin}/{name}").into())));
        } else if places.is_empty() && !param.optional && request.names_a_new_folder(span, package) {
            // Nothing says where it goes, so each added folder is offered.
            let added = request.catalog.iter().filter(|it| it.kind == NameKind::Folder && !it.path.contains('/'));
            let guess = Support { is_guess: true, ..support.costing(role(whole) + 1.0) };
            pieces.extend(added.map(|parent| guess.clone().of(format!("{}/{name}", parent.path).into())));
        }
    }
    pieces
}

/// In "Documents/Tax/2024", everything after the known folder, if `last` ends it.
fn after_slashes(request: &Request, parent: Span, last: Span) -> Option<Span> {
    let is_slash = |index: usize| request.words.get(index).is_some_and(|word| word.key == "/");
    let is_one_path = (parent.end..last.start).all(|index| is_slash(index) || is_slash(index - 1));
    let ends_it = !is_slash(last.end) || last.end + 1 == request.words.len();
    (last.start > parent.end && is_slash(parent.end) && is_slash(last.start - 1) && is_one_path && ends_it)
        .then_some(Span { start: parent.end + 1, end: last.end })
}

fn named_folders<'a>(request: &'a Request) -> Vec<Place<'a>> {
    named(request).into_iter().filter(|place| place.kind.is_none_or(|kind| *kind == NameKind::Folder)).collect()
}

fn named<'a>(request: &'a Request) -> Vec<Place<'a>> {
    let mut places = Vec::new();
    for (finding, name) in request.names().filter(|(_, name)| matches!(name.kind, NameKind::Folder | NameKind::File)) {
        let mut ancestors: Vec<_> = request.names().filter(|(_, above)| is_above(above, name)).collect();
        ancestors.sort_by_key(|(_, above)| std::cmp::Reverse(above.path.len()));
        let mut place =
            Place { path: &name.path, kind: Some(&name.kind), span: finding.span, support: Support::from(finding) };
        for (mention, _) in &ancestors {
            let later = if mention.span.start > place.span.start { mention.span } else { place.span };
            let markers = request.markers_before(later).0;
            let leads_away = markers.contains(&Marker::To) && (!markers.contains(&Marker::In) || later == place.span);
            if request.are_near(mention.span, place.span) && !leads_away {
                place.span = place.span.joined(mention.span);
                place.support.uses |= mention.span.words();
            } else if name.kind == NameKind::File && !leads_away {
                place.support.covers |= mention.span.words();
            }
        }
        let is_deep = name.path.contains('/');
        let is_partial = name.kind == NameKind::File && !name.path.ends_with(&name.label);
        let is_continued = request.words.get(place.span.end).is_some_and(|next| next.key == "/")
            && request.words.get(place.span.end + 1).is_some_and(|next| {
                !texts::is_file_name(&next.key) || request.names().any(|(it, _)| it.span.start == place.span.end + 1)
            });
        let doubts = [(is_deep && ancestors.is_empty(), 0.4), (is_partial, 0.6), (is_continued, 3.5)];
        place.support.cost += total(doubts);
        places.push(place);
    }
    places.extend(request.findings.iter().filter_map(|finding| {
        let Meaning::Path(path) = &finding.meaning else { return None };
        Some(Place { path, kind: None, span: finding.span, support: Support::from(finding) })
    }));
    places
}

pub fn is_above(holder: &Name, name: &Name) -> bool {
    let separator = if holder.kind == NameKind::Database { '.' } else { '/' };
    name.path.strip_prefix(&holder.path).is_some_and(|rest| rest.starts_with(separator))
}

/// The "and", "or" or comma between two things in a list.
pub fn joiner(request: &Request, first: Span, second: Span) -> Option<Words> {
    let gap = first.gap(second).filter(|gap| gap.len() <= 3 && first.start < second.start)?;
    let joiners =
        request.words_of(|meaning| matches!(meaning, Meaning::And | Meaning::Or | Meaning::Slash)) & gap.words();
    let is_listed = joiners != 0 || gap.len() == 0 && request.words[first.end - 1].pause == Some(',');
    let is_bare = (gap.start..gap.end).all(|index| joiners & 1 << index != 0 || request.weight(index) == 0.0);
    let is_bare = is_bare && request.words_of(|it| *it == Meaning::Marker(Marker::Copying)) & gap.words() == 0;
    (is_listed && is_bare).then_some(joiners)
}
