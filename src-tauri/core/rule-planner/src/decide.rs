//! Whether to offer the best plan, or to ask. A dropped condition on a change is the worst outcome; a question is cheap.

use belay_intent::{Cause, NameKind, Package, Plan, Refusal, singular};
use serde_json::{Value as Json, json};

use crate::grammar::Candidate;
use crate::ground::{Meaning, Request, Span, weight};
use crate::search::Ranking;

pub const MAX_CHOICES: usize = 3;
pub const UNSURE: &str = "I am not sure what you mean. Is it one of these? If not, tell me more.";
/// A plan that needed more excuses than this is not offered as if it were understood.
const DOUBTFUL_COST: f32 = 6.0;

#[derive(Debug)]
pub enum Outcome {
    Plan {
        plan: Plan,
        assumptions: Vec<String>,
    },
    Question {
        text: String,
        choices: Vec<Plan>,
    },
    /// The request asks what Belay can do.
    Help,
    Unsupported(String),
    Refused(Refusal),
}

pub fn decide<'a>(
    request: &Request,
    ranking: &Ranking,
    choices: impl Iterator<Item = &'a Candidate>,
    package: &Package,
) -> Outcome {
    let refused = ranking.refused.as_ref().map(|(candidate, _)| offer(candidate, request));
    // A place that cannot be read may be just what the request is about.
    let unusable =
        request.catalog.iter().find_map(|name| if let NameKind::Unusable(why) = &name.kind { Some(why) } else { None });
    let refused = refused.or(unusable.map(|why| Outcome::Refused(Cause::Impossible.because(why))));
    let Some(&best) = ranking.best.first() else {
        return refused.unwrap_or_else(|| unsupported(request, None));
    };
    let beyond =
        request.having(|meaning| *meaning == Meaning::Beyond).find(|it| request.is_left_over(it, best.covered));
    if let Some(finding) = beyond {
        return unsupported(request, Some(request.quote(finding.span)));
    }
    if let Some(subject) =
        request.unknown_subject().filter(|it| it.words() & best.covered == 0 && !best.names_its_table)
    {
        return Outcome::Unsupported(format!(
            "I found nothing about “{}” in your places. Name the file or column that has it.",
            request.quote(subject)
        ));
    }
    let changes = |candidate: &Candidate| !candidate.actions(package).is_empty();
    let is_careful = ranking.best.iter().any(|candidate| changes(candidate));
    let least = if is_careful || unusable.is_some() { weight::UNKNOWN } else { weight::CUE };
    // A whole table or folder answers no question that had more to it.
    let is_everything = matches!(&best.plan.steps[..], [only] if only.args.values().all(Json::is_string));
    let harmless = if is_careful { 0 } else { request.words_of(|it| *it == Meaning::Indefinite) };
    let may_be_an_order =
        request.covering(0).any(|it| it.meaning.is_an_action(package)) && request.follows_an_article(Span::word(2));
    let dropped = request
        .left_over(best.covered | harmless, if is_everything || may_be_an_order { weight::UNKNOWN } else { least });
    let text = if !dropped.is_empty() {
        format!(
            "I could not work out what to do with “{}”. Say it another way, or choose a plan without it.",
            dropped.join("”, “")
        )
    } else if let Some(name) = best.unseen.as_ref().filter(|_| changes(best) || best.is_of_a_table) {
        let lack = if best.is_of_a_table {
            format!("no row with “{name}” in it")
        } else {
            format!("no file with “{name}” in its name")
        };
        format!("I know of {lack}. Check the spelling, or choose a plan to look anyway.")
    } else if is_careful
        && ranking.best[1..].iter().any(|rival| {
            !make_the_same(&best.plan, &rival.plan, package)
                && !seek_the_same(best, rival)
                && !best.does_the_same_as(rival)
        })
    {
        "That can be read in more than one way. Which do you mean?".to_owned()
    } else if best.is_guess && is_careful
        || is_an_order(request, package) && !changes(best)
        || best.cost > DOUBTFUL_COST + 0.25 * best.plan.steps.len().saturating_sub(3) as f32
    {
        UNSURE.to_owned()
    } else {
        return offer(best, request);
    };
    if let Some(refused) = refused {
        return refused;
    }
    Outcome::Question { text, choices: choices.take(MAX_CHOICES).map(|candidate| candidate.plan.clone()).collect() }
}

/// "Change the price" is not met by showing prices.
pub fn is_an_order(request: &Request, package: &Package) -> bool {
    let looks = |it: &Meaning| {
        matches!(
            it,
            Meaning::Skill(_)
                | Meaning::Name(_)
                | Meaning::Choice { .. }
                | Meaning::Table(_)
                | Meaning::Value { .. }
                | Meaning::Filler
        ) && !it.is_an_action(package)
    };
    request.covering(0).any(|it| it.meaning.is_an_action(package))
        && !request.covering(0).any(|it| looks(&it.meaning))
        && request.having(|it| matches!(it, Meaning::Article | Meaning::Referring)).any(|it| it.span.start == 1)
}

/// An archive of a folder and one of its files are not worth a question.
fn make_the_same(one: &Plan, other: &Plan, package: &Package) -> bool {
    let (Some((source, rest)), Some((other_source, other_rest))) = (one.steps.split_first(), other.steps.split_first())
    else {
        return false;
    };
    let makes = rest.first().and_then(|step| package.manifest(&step.skill)).is_some_and(|it| it.makes);
    makes
        && rest == other_rest
        && source.args.values().eq(other_source.args.values())
        && rest.iter().skip(1).all(|step| step.from.is_none())
}

/// Nor is it worth one whether words are sought as a phrase or one by one.
fn seek_the_same(one: &Candidate, other: &Candidate) -> bool {
    let apart = |condition: &Json| match condition["value"].as_str().filter(|_| condition["op"] == "contains") {
        Some(text) => text.split(' ').map(|word| json!([condition["field"], singular(word)])).collect(),
        None => vec![condition.clone()],
    };
    let in_words = |Candidate { plan, .. }: &Candidate| {
        let mut plan = plan.clone();
        let lists = plan.steps.iter_mut().flat_map(|step| step.args.values_mut()).filter_map(Json::as_array_mut);
        lists.for_each(|list| *list = list.iter().flat_map(apart).collect());
        plan
    };
    in_words(one) == in_words(other)
}

fn offer(candidate: &Candidate, request: &Request) -> Outcome {
    let mut assumptions = candidate.assumptions.clone();
    let ignored = request.left_over(candidate.covered, weight::UNKNOWN);
    assumptions.extend((!ignored.is_empty()).then(|| format!("Not used: “{}”", ignored.join("”, “"))));
    Outcome::Plan { plan: candidate.plan.clone(), assumptions }
}

fn unsupported(request: &Request, wish: Option<&str>) -> Outcome {
    let problem = wish.map_or("I found no way to do that".to_owned(), |wish| format!("No skill of mine does “{wish}”"));
    let next =
        if request.catalog.is_empty() { "Add a place first" } else { "Name a place and what to find or change in it" };
    Outcome::Unsupported(format!("{problem}. {next}; `belay skills` lists what I can do."))
}
