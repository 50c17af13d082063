//! People seldom ask for what is not there, so a search that finds nothing is more often a misreading.
//!
//! The planner learns only whether two searches find the same things, or none. That orders the plans that have one
//! action among themselves, and never prefers one action to another.

use std::collections::HashMap;

use belay_intent::{Flow, Package, ParamKind, Step};

use crate::Surroundings;
use crate::grammar::Candidate;
use crate::ground::Request;

/// Less than any word weighs, so that no condition is dropped because nothing meets it.
const FRUITLESS_COST: f32 = 1.6;
const REACH: f32 = 1.7;
const MAX_GLANCES: usize = 10;

/// What a search would find.
#[derive(Clone, Debug, PartialEq)]
pub enum Finds {
    Nothing,
    /// The things that have this hash.
    These(String),
    /// It was too slow to try, or failed.
    Unknown,
}

pub fn weigh(candidates: &mut [Candidate], request: &Request, package: &Package, surroundings: &dyn Surroundings) {
    let Some((best, others)) = candidates.split_first() else { return };
    let mut reach = best.cost + REACH;
    let takes_text = (0..request.words.len()).any(|word| best.covered >> word & 1 == 1 && request.is_unknown(word));
    if !takes_text && others.first().is_none_or(|next| next.cost > reach) {
        return;
    }
    let is_a_search = |step: &&Step| {
        package.manifest(&step.skill).is_some_and(|it| {
            let is_remote = it.has(ParamKind::Mailbox);
            it.takes == Flow::Nothing && !it.risk.needs_approval() && !is_remote
        })
    };
    let (mut known, mut least) = (Vec::<(Step, Finds)>::new(), HashMap::<_, (f32, f32)>::new());
    for (index, candidate) in candidates.iter_mut().enumerate() {
        let is_in_reach = candidate.cost <= reach;
        for search in candidate.plan.steps.iter().filter(is_a_search) {
            if is_in_reach && known.len() < MAX_GLANCES && known.iter().all(|(step, _)| step != search) {
                known.push((search.clone(), surroundings.glance(search)));
            }
            let finds = known.iter().find(|(step, _)| step == search).map(|(_, finds)| finds.clone());
            candidate.finds.push(finds.unwrap_or(Finds::Unknown));
        }
        let (before, after) = least.entry(candidate.actions(package)).or_insert((candidate.cost, f32::MAX));
        if candidate.is_fruitless() || candidate.finds.contains(&Finds::Unknown) {
            candidate.cost += FRUITLESS_COST;
            reach += if index == 0 { FRUITLESS_COST } else { 0.0 };
        }
        *after = after.min(candidate.cost).max(*before);
    }
    for candidate in candidates.iter_mut() {
        candidate.cost += least.get(&candidate.actions(package)).map_or(0.0, |(before, after)| before - after);
    }
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
}

impl Candidate {
    pub fn is_fruitless(&self) -> bool {
        self.finds.contains(&Finds::Nothing)
    }

    /// The skills of its steps that need approval.
    pub fn actions(&self, package: &Package) -> Vec<String> {
        self.plan.steps.iter().map(|step| &step.skill).filter(|id| package.acts(id)).cloned().collect()
    }

    /// Its one search finds the same things as the other's, and the same is done with them.
    pub fn does_the_same_as(&self, other: &Self) -> bool {
        matches!(self.finds[..], [Finds::These(_)])
            && self.finds == other.finds
            && self.plan.steps[1..] == other.plan.steps[1..]
            && self.plan.steps.len() > 1
    }
}
