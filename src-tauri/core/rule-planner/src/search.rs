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
const OTHERS_OFFERED: usize = 6;

#[derive(Default)]
pub struct Ranking<'a> {
    /// The plan that won, then its rivals. Empty if "cannot" won.
    pub best: Vec<&'a Candidate>,
    /// A better plan than any of those, and why it may not run.
    pub refused: Option<(&'a Candidate, Refusal)>,
}

/// The replies that some opinion of the model's could make the winner or its rival.
pub struct Contest {
    /// Indices of candidates, and one past them for "cannot".
    replies: Vec<usize>,
    costs: Vec<f32>,
    weight: f32,
    /// The first candidate that L1 and L2 accept.
    viable: Option<usize>,
}

/// The model, with the request before it.
pub struct Juror<'a> {
    engine: &'a mut Engine,
    observer: &'a dyn Observer,
    tokens: Vec<Vec<Token>>,
    calls: usize,
}

/// The replies that share their first `depth` tokens.
struct Branch {
    replies: Vec<usize>,
    depth: usize,
    surprise: f32,
}

impl Contest {
    pub fn among(candidates: &[Candidate], model_bytes: u64, surroundings: &dyn Surroundings) -> Self {
        let mut costs: Vec<_> = candidates.iter().map(|candidate| candidate.cost).collect();
        let cannot = costs.first().map_or(0.0, |best| CANNOT_COST.min(best + CANNOT_HANDICAP));
        costs.push(cannot);
        let weight = (WEIGHT_PER_GIGABYTE * model_bytes as f32 / 1e9).clamp(WEIGHTS.0, WEIGHTS.1);
        let viable = candidates.iter().position(|it| surroundings.vet(&it.plan).is_ok());
        let reach = viable.map_or(cannot, |at| cannot.min(costs[at])) + weight * MAX_SURPRISE + RIVAL_MARGIN;
        let is_a_twin = |reply: usize| {
            viable.is_some_and(|at| {
                at != reply && candidates.get(reply).is_some_and(|it| it.does_the_same_as(&candidates[at]))
            })
        };
        let replies = (0..costs.len()).filter(|&reply| costs[reply] <= reach && !is_a_twin(reply)).collect();
        Self { replies, costs, weight, viable }
    }

    pub fn is_open(&self) -> bool {
        self.replies.len() > 1
    }

    /// With no `juror`, the check alone decides.
    pub fn rank<'a>(
        &self,
        candidates: &'a [Candidate],
        surroundings: &dyn Surroundings,
        mut juror: Option<Juror>,
    ) -> Result<Ranking<'a>, ModelError> {
        let costs = &self.costs;
        let cheapest = |branch: &Branch| branch.replies.iter().copied().min_by(|&a, &b| costs[a].total_cmp(&costs[b]));
        let bound =
            |branch: &Branch| self.weight * branch.surprise + cheapest(branch).map_or(0.0, |reply| costs[reply]);
        let together = if juror.is_some() { self.replies.len().max(1) } else { 1 };
        let start = |replies: &[usize]| Branch { replies: replies.to_vec(), depth: 0, surprise: 0.0 };
        let mut frontier: Vec<_> = self.replies.chunks(together).map(start).collect();
        let (mut ranking, mut best_score) = (Ranking::default(), f32::INFINITY);
        while let Some(next) = (0..frontier.len()).min_by(|&a, &b| bound(&frontier[a]).total_cmp(&bound(&frontier[b])))
        {
            let branch = frontier.remove(next);
            if bound(&branch) > best_score + RIVAL_MARGIN {
                break;
            }
            if let Some(forks) = juror.as_mut().map(|juror| juror.split(&branch)).transpose()?.flatten() {
                frontier.extend(forks);
                continue;
            }
            let Some(reply) = cheapest(&branch) else { continue };
            tracing::debug!(reply, cost = costs[reply], surprise = branch.surprise, "reached");
            let Some(candidate) = candidates.get(reply) else {
                if ranking.best.is_empty() {
                    break;
                }
                continue;
            };
            match if self.viable == Some(reply) { Ok(()) } else { surroundings.vet(&candidate.plan) } {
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
                        break;
                    }
                }
            }
        }
        Ok(ranking)
    }
}

impl<'a> Ranking<'a> {
    /// The winner, its rivals, then the other plans that L1 and L2 accept.
    pub fn choices(
        &self,
        candidates: &'a [Candidate],
        surroundings: &dyn Surroundings,
    ) -> impl Iterator<Item = &'a Candidate> {
        let others = candidates.iter().filter(|it| self.best.iter().all(|best| best.plan != it.plan));
        self.best.iter().copied().chain(others.take(OTHERS_OFFERED).filter(|it| surroundings.vet(&it.plan).is_ok()))
    }
}

impl<'a> Juror<'a> {
    pub fn hearing(
        request: &str,
        candidates: &[Candidate],
        package: &Package,
        engine: &'a mut Engine,
        observer: &'a dyn Observer,
    ) -> Result<Self, ModelError> {
        let lines = candidates.iter().map(|it| notation::line(&it.plan.steps, package));
        let lines: Vec<_> = lines.chain([notation::CANNOT.to_owned()]).collect();
        tracing::trace!(request, replies = ?lines, "to the model");
        Ok(Self { tokens: engine.begin(request, lines, observer)?, engine, observer, calls: 0 })
    }

    /// The branch's parts at its next fork, each with what the model holds against it.
    fn split(&mut self, branch: &Branch) -> Result<Option<Vec<Branch>>, ModelError> {
        let Some((depth, forks)) = fork(branch, &self.tokens).filter(|_| self.calls < MAX_MODEL_CALLS) else {
            return Ok(None);
        };
        self.calls += 1;
        let reply = self.tokens[branch.replies[0]][..depth].to_vec();
        let next = forks.iter().map(|(token, _)| *token).collect();
        let scores = self.engine.score(Query { reply, next }, self.observer)?;
        let part = |((_, replies), surprise): (_, f32)| Branch {
            replies,
            depth: depth + 1,
            surprise: MAX_SURPRISE.min(branch.surprise + surprise),
        };
        Ok(Some(forks.into_iter().zip(surprises(&scores)).map(part).collect()))
    }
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
