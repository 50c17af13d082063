//! One way to read a request: a reply of the model's, with what checking it showed.

use std::ops::Range;

use belay_message::message;
use belay_model::{Choice, Token, Written};
use belay_plan::{Cause, Flow, Manifest, Package, ParamKind, Plan, Refusal, Risk, Statement, Step, spelling};

use crate::reply::{Declined, Reply};
use crate::words::words_in;
use crate::{Found, Surroundings, check};

const WORDS_IN_A_SENTENCE: usize = 3;

#[derive(Clone, Debug)]
pub struct Reading {
    pub written: Written,
    pub reply: Result<Reply, Refusal>,
    /// The request's numbers, quotations and names that it does not use.
    pub left_out: Vec<String>,
    /// It has another name in the place of one that the request gave.
    pub swaps_a_name: bool,
    /// Its schedule has minutes that the request does not give in digits.
    pub guesses_the_minutes: bool,
    /// The parts of its text whose probability says nothing, such as a sentence that many wordings would do for.
    unweighed: Vec<Range<usize>>,
}

impl Reading {
    pub(crate) fn of(written: Written, request: &str, package: &Package, surroundings: &dyn Surroundings) -> Self {
        let unfinished = || Cause::Impossible.because(message!("planner-unfinished"));
        let reply = if written.is_whole { Reply::read(&written.text, package) } else { Err(unfinished()) };
        let reply = reply.and_then(|reply| match &reply {
            Reply::Plan { plan, .. } => surroundings.vet(plan).map(|()| reply),
            Reply::Declined(_) => Ok(reply),
        });
        let is_a_plan = matches!(reply, Ok(Reply::Plan { .. }));
        let left_out = if is_a_plan { check::left_out(request, &written.text) } else { Vec::new() };
        let swaps_a_name = is_a_plan && !check::swapped_names(request, &written.text).is_empty();
        let steps = if let Ok(Reply::Plan { plan, .. }) = &reply { &plan.steps[..] } else { &[] };
        let prose = steps.iter().flat_map(|step| prose_of(step, package));
        let prose =
            prose.filter_map(|text| written.text.find(&text).map(|start| start + 1..start + text.len())).collect();
        let schedule = if let Ok(Reply::Plan { schedule, .. }) = &reply { schedule.as_deref() } else { None };
        let guesses_the_minutes = schedule.is_some_and(|schedule| check::guesses_the_minutes(request, schedule));
        Self { written, reply, left_out, swaps_a_name, guesses_the_minutes, unweighed: prose }
    }

    pub fn plan(&self) -> Option<&Plan> {
        if let Ok(Reply::Plan { plan, .. }) = &self.reply { Some(plan) } else { None }
    }

    pub(crate) fn schedule(&self) -> Option<&str> {
        if let Ok(Reply::Plan { schedule, .. }) = &self.reply { schedule.as_deref() } else { None }
    }

    pub fn probability(&self) -> f32 {
        self.written.choices.iter().filter(|choice| self.matters(choice)).map(|choice| choice.probability).product()
    }

    /// How the model would have begun otherwise, if it asks for something that the request may well have given.
    pub(crate) fn without_asking(&self, request: &str) -> Option<Vec<Token>> {
        let may_be_given = match self.reply {
            Ok(Reply::Declined(Declined::WhichItems | Declined::WhichColumn)) => true,
            Ok(Reply::Declined(Declined::WhatValue)) => !check::details(request, "").is_empty(),
            _ => false,
        };
        let (rival, _) = self.written.choices.first()?.rival?;
        may_be_given.then(|| vec![rival])
    }

    /// Takes its first token for granted.
    pub(crate) fn once_begun(mut self) -> Self {
        self.unweighed.push(0..1);
        self
    }

    fn matters(&self, choice: &Choice) -> bool {
        !self.unweighed.iter().any(|range| range.contains(&choice.start))
    }

    pub(crate) fn forks(&self, least: f32) -> Vec<Vec<Token>> {
        forks(&self.written, least, |choice| self.matters(choice))
    }
}

/// The starts of other replies: this one up to a token where the model wavered, and the rival there. Likeliest first,
/// and none that is less likely than `least`.
pub fn forks(written: &Written, least: f32, matters: impl Fn(&Choice) -> bool) -> Vec<Vec<Token>> {
    let mut forks = Vec::new();
    let mut so_far = 1.0;
    let mut tokens = Vec::new();
    for choice in &written.choices {
        let rival = choice.rival.filter(|(_, probability)| so_far * probability >= least && matters(choice));
        forks.extend(rival.map(|(rival, probability)| (so_far * probability, [&tokens[..], &[rival]].concat())));
        so_far *= if matters(choice) { choice.probability } else { 1.0 };
        tokens.push(choice.token);
    }
    forks.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    forks.into_iter().map(|(_, tokens)| tokens).collect()
}

/// Its arguments that are sentences, as they are spelt.
fn prose_of(step: &Step, package: &Package) -> Vec<String> {
    let params = package.manifest(&step.skill).into_iter().flat_map(|manifest| &manifest.params);
    let texts =
        params.filter(|param| param.kind == ParamKind::Text).filter_map(|param| step.args.get(&param.name)?.as_str());
    texts.filter(|text| words_in(text).count() >= WORDS_IN_A_SENTENCE).map(spelling::text).collect()
}

/// What a plan would come to, as far as a trial of its first search shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub found: Option<Found>,
    /// The steps that were not tried.
    pub rest: Vec<Step>,
}

impl Trial {
    pub fn of(plan: &Plan, package: &Package, surroundings: &dyn Surroundings) -> Self {
        let search = plan.first_search(package);
        let rest = &plan.steps[search.steps.len()..];
        Self { found: (!search.steps.is_empty()).then(|| surroundings.find(&search)).flatten(), rest: rest.to_vec() }
    }

    pub fn finds_nothing(&self) -> bool {
        self.found.as_ref().is_some_and(|found| found.count == 0)
    }
}

/// Whether it deletes or sends all that a table or a place holds.
pub fn is_sweeping(plan: &Plan, package: &Package) -> bool {
    let manifest = |index: usize| package.manifest(&plan.steps[index].skill);
    (1..plan.steps.len()).any(|index| {
        let query = manifest(index - 1).and_then(|search| search.query(&plan.steps[index - 1]));
        let takes_all =
            query.is_some_and(|query| query.filter.is_none() && query.limit.is_none() && query.offset.is_none());
        let is_final = |manifest: &Manifest| {
            manifest.takes != Flow::Nothing
                && (manifest.risk == Risk::Notify || manifest.sql == Some(Statement::Delete))
        };
        takes_all && manifest(index).is_some_and(is_final)
    })
}
