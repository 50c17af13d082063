//! A best-first search of the candidates' token tree. The model is asked only where candidates part.

use belay_intent::{Cause, Package, Refusal};
use belay_model::{Engine, ModelError, Observer, Query, Token};

use crate::grammar::Candidate;
use crate::{Surroundings, notation};

const MAX_MODEL_CALLS: usize = 32;
/// A second plan this close to the best, in nats, is a rival.
const RIVAL_MARGIN: f32 = 0.7;
/// How far the model's opinion counts against the check's, for each gigabyte of model, and at least and at most.
const WEIGHT_PER_GIGABYTE: f32 = 0.3;
const WEIGHTS: (f32, f32) = (0.3, 1.3);
/// A model is often sure and wrong, so it can hold only this much against one plan.
const MAX_SURPRISE: f32 = 3.0;
/// "Cannot" competes as a plan that is this much worse than the best, and at most this bad.
const CANNOT_HANDICAP: f32 = 4.0;
const CANNOT_COST: f32 = 7.0;

#[derive(Default)]
pub struct Ranking<'a> {
    /// The plan that won, then its rivals. Empty if "cannot" won.
    pub best: Vec<&'a Candidate>,
    /// The other plans that L1 and L2 accept, best supported first.
    pub others: Vec<&'a Candidate>,
    /// A better plan than any of those, and why it may not run.
    pub refused: Option<(&'a Candidate, Refusal)>,
}

/// The replies that share their first `depth` tokens.
struct Branch {
    replies: Vec<usize>,
    depth: usize,
    surprise: f32,
}

pub fn rank<'a>(
    request: &str,
    candidates: &'a [Candidate],
    package: &Package,
    surroundings: &dyn Surroundings,
    engine: &mut Engine,
    observer: &dyn Observer,
) -> Result<Ranking<'a>, ModelError> {
    let mut lines: Vec<_> = candidates.iter().map(|it| notation::line(&it.plan.steps, package)).collect();
    let mut costs: Vec<_> = candidates.iter().map(|candidate| candidate.cost).collect();
    lines.push(notation::CANNOT.to_owned());
    costs.push(costs.first().map_or(0.0, |best| CANNOT_COST.min(best + CANNOT_HANDICAP)));
    tracing::trace!(request, replies = ?lines, "to the model");
    let tokens = engine.begin(request, lines.clone(), observer)?;

    // A plan that no opinion could make the winner or its rival is not put to the model.
    let weight = (WEIGHT_PER_GIGABYTE * engine.model_bytes() as f32 / 1e9).clamp(WEIGHTS.0, WEIGHTS.1);
    let viable = candidates.iter().find(|it| surroundings.vet(&it.plan).is_ok()).map(|it| it.cost);
    let reach =
        viable.into_iter().chain(costs.last().copied()).fold(f32::MAX, f32::min) + weight * MAX_SURPRISE + RIVAL_MARGIN;
    let contenders = (0..lines.len()).filter(|&reply| costs[reply] <= reach).collect();

    let cheapest = |branch: &Branch| branch.replies.iter().copied().min_by(|&a, &b| costs[a].total_cmp(&costs[b]));
    let bound = |branch: &Branch| weight * branch.surprise + cheapest(branch).map_or(0.0, |reply| costs[reply]);
    let mut frontier = vec![Branch { replies: contenders, depth: 0, surprise: 0.0 }];
    let (mut ranking, mut best_score, mut calls) = (Ranking::default(), f32::INFINITY, 0);
    while let Some(next) = (0..frontier.len()).min_by(|&a, &b| bound(&frontier[a]).total_cmp(&bound(&frontier[b]))) {
        let branch = frontier.swap_remove(next);
        if bound(&branch) > best_score + RIVAL_MARGIN {
            break;
        }
        if let Some((depth, forks)) = fork(&branch, &tokens).filter(|_| calls < MAX_MODEL_CALLS) {
            calls += 1;
            let reply = tokens[branch.replies[0]][..depth].to_vec();
            let scores =
                engine.score(Query { reply, next: forks.iter().map(|(token, _)| *token).collect() }, observer)?;
            frontier.extend(forks.into_iter().zip(surprises(&scores)).map(|((_, replies), surprise)| Branch {
                replies,
                depth: depth + 1,
                surprise: MAX_SURPRISE.min(branch.surprise + surprise),
            }));
            continue;
        }
        let Some(reply) = cheapest(&branch) else { continue };
        tracing::debug!(plan = lines[reply], cost = costs[reply], surprise = branch.surprise, calls, "reached");
        let Some(candidate) = candidates.get(reply) else {
            if ranking.best.is_empty() {
                return Ok(ranking);
            }
            continue;
        };
        match surroundings.vet(&candidate.plan) {
            Ok(()) => {
                best_score = best_score.min(bound(&branch));
                ranking.best.push(candidate);
            }
            Err(_) if !ranking.best.is_empty() => {}
            Err(refusal) => {
                // What is forbidden is not a misreading, so no other reading may stand in for it.
                let is_final = refusal.cause == Cause::Denied;
                ranking.refused.get_or_insert((candidate, refusal));
                if is_final {
                    return Ok(ranking);
                }
            }
        }
    }
    ranking.others =
        candidates.iter().filter(|it| ranking.best.iter().all(|best| best.plan != it.plan)).take(6).collect();
    ranking.others.retain(|candidate| surroundings.vet(&candidate.plan).is_ok());
    Ok(ranking)
}

type Forks = Vec<(Token, Vec<usize>)>;

/// Skips the tokens that all of the branch's replies share, and splits them by the next.
fn fork(branch: &Branch, tokens: &[Vec<Token>]) -> Option<(usize, Forks)> {
    let first = &tokens[*branch.replies.first()?];
    let differs = |depth: &usize| branch.replies.iter().any(|&reply| tokens[reply].get(*depth) != first.get(*depth));
    let depth = (branch.depth..first.len()).find(differs)?;
    let mut forks = Forks::new();
    for &reply in &branch.replies {
        let token = *tokens[reply].get(depth)?;
        match forks.iter_mut().find(|(known, _)| *known == token) {
            Some((_, replies)) => replies.push(reply),
            None => forks.push((token, vec![reply])),
        }
    }
    Some((depth, forks))
}

/// How much less likely each token is than the likeliest allowed one, so that a path is not taxed for having forks.
fn surprises(log_probabilities: &[f32]) -> impl Iterator<Item = f32> {
    let likeliest = log_probabilities.iter().copied().fold(f32::MIN, f32::max);
    log_probabilities.iter().map(move |score| likeliest - score)
}
