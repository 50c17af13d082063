//! The words that could be asking for a skill, and what each reading costs.

use belay_intent::{Flow, Manifest, Marker, Package, ParamKind};

use super::piece::{Support, total};
use super::ranking;
use crate::ground::{Finding, Meaning, Request, Span};

/// A skill that has no words of its own needs none.
pub fn cues(request: &Request, manifest: &Manifest, package: &Package) -> Vec<Support> {
    if [ranking::SORT, ranking::LIMIT].contains(&&*manifest.id) {
        return Vec::new();
    }
    let is_cue = |meaning: &Meaning| *meaning == Meaning::Skill(manifest.id.clone());
    let (asked, is_action) = (request.words_of(is_cue), manifest.risk.needs_approval());
    let hints: Vec<_> = request.having(|it| *it == Meaning::Hint(manifest.id.clone())).collect();
    let strength = |hint: &&Finding| match hint.span {
        span if hint.cost > 0.0 || span.words() & asked != 0 => 0.0,
        span if request.is_filler(span) || request.weight(span.start) == 0.0 => 0.6,
        _ => 1.2,
    };
    let hinted = hints.iter().fold(0, |words, hint| words | hint.span.words());
    let agreeing = Support::sharing(asked | hinted)
        .costing(total([(is_action && request.is_a_question(), 3.0)]) - hints.iter().map(strength).fold(0.0, f32::max));
    let has = |kind| manifest.params.iter().any(|param| param.kind == kind);
    if !package.lexicons.iter().any(|lexicon| lexicon.skill.contains_key(&manifest.id)) {
        let is_free = manifest.takes == Flow::Nothing || has(ParamKind::Fields) || has(ParamKind::Formula);
        return is_free.then_some(agreeing).into_iter().collect();
    }
    let mut cues: Vec<_> = request.having(is_cue).map(|cue| said(request, cue, manifest, package, &agreeing)).collect();
    // "Which has the most" and "sales by month" measure without saying so.
    let implies = |it: &Meaning| matches!(it, Meaning::Extreme { is_time: false, .. } | Meaning::Marker(Marker::By));
    if let Some((_, cost)) =
        ranking::IMPLIED_MEASURES.iter().find(|(id, _)| *id == manifest.id && request.words_of(implies) != 0)
    {
        cues.push(Support { needs_a_key: true, ..Support::default().costing(*cost) });
    }
    let Some(verb) = request.verb().filter(|_| is_action) else { return cues };
    // "Cancel it" gives a column the value "cancelled".
    let is_a_state =
        |it: &Finding| it.cost > 0.0 && matches!(it.meaning, Meaning::Value { .. } | Meaning::Idiom { .. });
    if has(ParamKind::Assignments) && manifest.takes != Flow::Nothing && request.covering(verb).any(is_a_state) {
        cues.push(Support::default().costing(total([(request.is_a_question(), 3.0)])));
    } else if request.is_unknown(verb)
        && request.covering(verb).all(|it| !it.meaning.is_from_a_table() || it.cost > 0.7)
    {
        // A verb that Belay does not know could be any action. The model ranks them, and the person is asked.
        cues.extend(Support::using(Span::word(verb)).and(&Support::guess(2.5)));
    }
    cues
}

fn said(request: &Request, cue: &Finding, manifest: &Manifest, package: &Package, agreeing: &Support) -> Support {
    let is_action = manifest.risk.needs_approval();
    // A word that could ask for a look or for a change asks for the look.
    let reads =
        |id: &String| package.manifest(id).is_some_and(|it| !it.risk.needs_approval() && it.takes != Flow::Nothing);
    let is_also =
        |wanted: &dyn Fn(&Finding) -> bool| request.findings.iter().any(|it| it.span == cue.span && wanted(it));
    let is_shared = is_action && is_also(&|it| matches!(&it.meaning, Meaning::Skill(id) if reads(id)));
    let markers = request.markers_before(cue.span).0;
    let is_noun = markers.iter().any(|it| *it != Marker::Verb)
        && is_also(&|it| matches!(it.meaning, Meaning::Name(_) | Meaning::Choice { .. }));
    let is_a_target = manifest.takes == Flow::Nothing
        && !is_action
        && markers.contains(&Marker::To)
        && !markers.contains(&Marker::In);
    // "With a total over 50" names a column, and "the total of" asks for a sum.
    let is_compared =
        request.near(cue.span, |it| matches!(it, Meaning::Op(_) | Meaning::Extreme { .. })).next().is_some();
    let is_data = is_also(&|it| it.meaning.is_from_a_table() && it.cost == 0.0)
        && (is_compared || markers.contains(&Marker::By) || is_action && request.verb() != Some(cue.span.start));
    let cost = cue.cost + total([(is_shared, 0.6), (is_noun || is_a_target, 3.0), (is_data, 1.5)]);
    // A read may share its word, as "dedupe" finds and "dedupe" trashes.
    Support { uses: if is_action { cue.span.words() } else { 0 }, ..agreeing.clone() }.costing(cost)
}
