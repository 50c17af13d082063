//! Whether to offer the best plan, or to ask. A dropped condition on a change is the worst outcome; a question is cheap.

use belay_intent::{Cause, NameKind, Package, Plan, Refusal, singular};
use serde_json::{Value as Json, json};

use crate::grammar::Candidate;
use crate::ground::{Meaning, Request, weight};
use crate::search::Ranking;

const MAX_CHOICES: usize = 3;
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

pub fn decide(request: &Request, ranking: Ranking, package: &Package) -> Outcome {
    let refused = ranking.refused.map(|(candidate, _)| offer(candidate, request));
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
    let changes =
        |plan: &Plan| plan.steps.iter().filter_map(|it| package.manifest(&it.skill)).any(|it| it.risk.needs_approval());
    let is_careful = ranking.best.iter().any(|candidate| changes(&candidate.plan));
    let least = if is_careful || unusable.is_some() { weight::UNKNOWN } else { weight::CUE };
    let dropped = request.left_over(best.covered, least);
    let text = if !dropped.is_empty() {
        format!(
            "I could not work out what to do with “{}”. Say it another way, or choose a plan without it.",
            dropped.join("”, “")
        )
    } else if let Some(name) = best.unseen.as_ref().filter(|_| changes(&best.plan)) {
        format!("I know of no file with “{name}” in its name. Check the spelling, or choose a plan to look anyway.")
    } else if is_careful
        && ranking.best[1..]
            .iter()
            .any(|rival| !make_the_same(&best.plan, &rival.plan, package) && !seek_the_same(best, rival))
    {
        "That can be read in more than one way. Which do you mean?".to_owned()
    } else if best.is_guess && is_careful
        || best.cost > DOUBTFUL_COST + 0.25 * best.plan.steps.len().saturating_sub(3) as f32
    {
        "I am not sure what you mean. Is it one of these? If not, tell me more.".to_owned()
    } else {
        return offer(best, request);
    };
    if let Some(refused) = refused {
        return refused;
    }
    let choices = ranking.best.into_iter().chain(ranking.others).take(MAX_CHOICES);
    Outcome::Question { text, choices: choices.map(|candidate| candidate.plan.clone()).collect() }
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
