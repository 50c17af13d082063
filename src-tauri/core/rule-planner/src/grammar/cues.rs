//! The words that could be asking for a skill, and what each reading costs.

use belay_intent::{Field, Flow, Manifest, Marker, NameKind, Package, ParamKind, Risk, Role};

use super::piece::{Support, total};
use super::ranking;
use crate::ground::{AllWords, Finding, Meaning, Request, Span, Words};

/// A skill that has no words of its own needs none.
pub fn cues(request: &Request, manifest: &Manifest, package: &Package) -> Vec<Support> {
    if [ranking::SORT, ranking::LIMIT].contains(&&*manifest.id) {
        return Vec::new();
    }
    let is_cue = |meaning: &Meaning| *meaning == Meaning::Skill(manifest.id.clone());
    let (is_action, is_a_source) =
        (manifest.risk.needs_approval(), manifest.takes == Flow::Nothing && !manifest.risk.needs_approval());
    let is_a_place = |cue: &Finding| {
        is_action
            && request.names().any(|(it, _)| it.span == cue.span && it.cost == 0.0)
            && request.words.get(cue.span.end).is_some_and(|next| next.key == "/")
    };
    let own: Vec<_> = request
        .having(is_cue)
        .filter(|cue| !(is_a_place(cue) || is_a_source && is_an_order(request, cue.span, package)))
        .collect();
    let asked = own.iter().copied().all_words();
    let hints: Vec<_> = request.having(|it| *it == Meaning::Hint(manifest.id.clone())).collect();
    let strength = |hint: &&Finding| match hint.span {
        span if hint.cost > 0.0 || span.words() & asked != 0 => 0.0,
        span if request.is_filler(span) || request.weight(span.start) == 0.0 => 0.6,
        _ => 1.2,
    };
    let hinted = hints.iter().copied().all_words();
    // Only a ranking or a measure of its own accounts for "biggest".
    let extremes = request.words_of(|it| matches!(it, Meaning::Extreme { .. }));
    let (asked, hinted) = (if is_a_source { asked & !extremes } else { asked }, hinted & !extremes);
    let agreeing = Support::sharing(asked | hinted)
        .costing(total([(is_action && request.is_a_question(), 4.5)]) - hints.iter().map(strength).fold(0.0, f32::max));
    if !package.lexicons.iter().any(|lexicon| lexicon.skill.contains_key(&manifest.id)) {
        let is_free =
            manifest.takes == Flow::Nothing || manifest.has(ParamKind::Fields) || manifest.has(ParamKind::Formula);
        let is_awaited = request.has(|it| matches!(it, Meaning::Skill(id) if manifest.prepares.contains(id)));
        return (is_free || is_awaited).then(|| agreeing.costing(total([(is_awaited, 0.3)]))).into_iter().collect();
    }
    let has_an_account = request.catalog.iter().any(|name| name.kind == NameKind::Account);
    let agreeing = agreeing.costing(total([(is_a_source && manifest.has(ParamKind::Mailbox) && !has_an_account, 3.0)]));
    let mut cues: Vec<_> = own.iter().map(|cue| said(request, cue, manifest, package, &agreeing)).collect();
    // An account is in the catalog only if the request has something to do with mail.
    if is_a_source && manifest.has(ParamKind::Mailbox) && has_an_account {
        cues.push(agreeing.clone().costing(0.8));
    }
    // "As a spreadsheet" asks for a file to be made.
    let is_its_form = |it: &&Finding| matches!(&it.meaning, Meaning::Option { param, .. } if manifest.params.iter().any(|own| own.name == *param));
    if manifest.makes
        && manifest.takes == Flow::Rows
        && request
            .findings
            .iter()
            .filter(is_its_form)
            .any(|it| request.markers_before(it.span).0.contains(&Marker::Named))
    {
        cues.push(Support::default().costing(total([(true, 0.6), (manifest.has(ParamKind::Template), 0.6)])));
    }
    if let Some(words) = counted_amount(request) {
        match &*manifest.id {
            ranking::SUM => cues.push(Support::sharing(words)),
            ranking::COUNT => cues.iter_mut().for_each(|cue| cue.cost += 1.5),
            _ => {}
        }
    }
    // "Which has the most" and "sales by month" measure without saying so.
    let implies = |it: &Meaning| matches!(it, Meaning::Extreme { is_time: false, .. } | Meaning::Marker(Marker::By));
    let is_periodic =
        request.having(|it| matches!(it, Meaning::TimeUnit(_))).any(|it| request.quote(it.span).ends_with("ly"));
    if let Some((_, cost)) =
        ranking::IMPLIED_MEASURES.iter().find(|(id, _)| *id == manifest.id && (is_periodic || request.has(implies)))
    {
        let is_another_hinted = ranking::IMPLIED_MEASURES
            .iter()
            .any(|(id, _)| *id != manifest.id && request.has(|it| matches!(it, Meaning::Hint(own) if own == id)));
        cues.push(Support {
            needs_a_key: true,
            ..Support::sharing(hinted).costing(*cost + total([(is_another_hinted, 1.0)]))
        });
    }
    let Some(verb) = request.verb().filter(|_| is_action) else { return cues };
    // "Cancel it" gives a column the value "cancelled".
    let is_a_state =
        |it: &Finding| it.cost > 0.0 && matches!(it.meaning, Meaning::Value { .. } | Meaning::Idiom { .. });
    if manifest.has(ParamKind::Assignments) && manifest.takes != Flow::Nothing && request.covering(verb).any(is_a_state)
    {
        cues.push(Support::default().costing(total([(request.is_a_question(), 4.5)])));
    } else if request.is_unknown(verb)
        && request.covering(verb).all(|it| !it.meaning.is_from_a_table() || it.cost > 0.7)
    {
        if manifest.risk == Risk::Notify || request.is_a_question() {
            return cues;
        }
        // A verb that Belay does not know could be any action. The model ranks them, and the person is asked.
        cues.extend(Support::using(Span::word(verb)).and(&Support::guess(2.5)));
    }
    cues
}

/// "How many hours" adds a column up. Returns the words that seem to ask for a count.
fn counted_amount(request: &Request) -> Option<Words> {
    let is_an_amount =
        |it: &Field| it.kind.is_numeric() && it.via.is_empty() && matches!(it.role, Role::Plain | Role::Spending);
    // "How many eggs" asks for the quantity in the eggs' row.
    let is_stocked = |it: &Finding| {
        let Meaning::Value { field, .. } = &it.meaning else { return false };
        request.catalog.iter().any(|name| {
            matches!(&name.kind, NameKind::Table { fields, .. }
            if fields.iter().any(|it| it.name == *field && it.usual) && fields.iter().any(|it| it.is_a_quantity))
        })
    };
    let is_of_an_amount = |cue: &&Finding| {
        let next = || request.findings.iter().filter(|it| it.span.start == cue.span.end && it.cost < 0.7);
        next().any(|it| {
            matches!(&it.meaning, Meaning::Column(name) if request.has_column(name, is_an_amount)) || is_stocked(it)
        }) && next().all(|it| !matches!(it.meaning, Meaning::Table(_) | Meaning::Choice { .. }))
    };
    request.having(|it| *it == Meaning::Skill(ranking::COUNT.into())).find(is_of_an_amount).map(|cue| cue.span.words())
}

/// "Mail it" and "send a mail" give an order, where "the mail" names something to look in.
fn is_an_order(request: &Request, span: Span, package: &Package) -> bool {
    let acts = |it: &Meaning| matches!(it, Meaning::Skill(id) if package.manifest(id).is_some_and(|it| it.risk == Risk::Notify));
    let follows = |before: usize| {
        matches!(&*request.words[before].key, "a" | "an" | "to" | "by")
            || request.words[before].pause.is_some()
            || request.covering(before).any(|it| it.meaning == Meaning::And)
    };
    let leads = request.verb() == Some(span.start) || span.start.checked_sub(1).is_some_and(follows);
    let is_described = request.covering(span.end).any(|it| it.meaning == Meaning::Marker(Marker::From));
    leads && !is_described && !request.is_a_question() && request.having(acts).any(|it| it.span == span)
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
    let is_noun = markers.iter().any(|it| !matches!(it, Marker::Verb | Marker::Named))
        && is_also(&|it| matches!(it.meaning, Meaning::Name(_) | Meaning::Choice { .. }));
    // In "copy it and rename the copy", the second is what the first has made.
    let was_said = |it: &Finding| {
        matches!(it.meaning, Meaning::Skill(_))
            && request.findings.iter().any(|earlier| earlier.meaning == it.meaning && earlier.span.end < it.span.start)
    };
    let is_its_result = request.follows_an_article(cue.span) && is_also(&was_said);
    let is_a_target = manifest.takes == Flow::Nothing
        && !is_action
        && markers.contains(&Marker::To)
        && !markers.contains(&Marker::In);
    // "With a total over 50" names a column, and "the total of" asks for a sum.
    let is_compared =
        request.near(cue.span, |it| matches!(it, Meaning::Op(_) | Meaning::Extreme { .. })).next().is_some();
    let is_data = is_also(&|it| it.meaning.is_from_a_table() && it.cost == 0.0)
        && (is_compared || markers.contains(&Marker::By) || is_action && request.verb() != Some(cue.span.start));
    // "The mail" is a thing, and "mail it" an order.
    let is_described = |it: &Meaning| matches!(it, Meaning::Choice { .. } | Meaning::Extreme { .. });
    let is_a_thing = manifest.risk == Risk::Notify
        && (request.follows_an_article(cue.span)
            || request.having(is_described).any(|it| it.span.end == cue.span.start));
    // Of two actions that one word could ask for, other words point to one.
    let is_hinted = |id: &String| {
        request
            .having(|it| *it == Meaning::Hint(id.clone()))
            .any(|it| it.cost == 0.0 && it.span != cue.span && request.is_filler(it.span) && it.span.len() > 1)
    };
    let is_outvoted = is_action
        && !is_hinted(&manifest.id)
        && is_also(&|it| matches!(&it.meaning, Meaning::Skill(id) if is_hinted(id)));
    let cost = cue.cost
        + total([(is_outvoted, 1.0)])
        + total([(is_a_thing || is_its_result, 2.0), (is_shared, 0.6), (is_noun || is_a_target, 3.0), (is_data, 1.5)]);
    // A read may share its word, as "dedupe" finds and "dedupe" trashes.
    Support { uses: if is_action { cue.span.words() } else { 0 }, ..agreeing.clone() }.costing(cost)
}
