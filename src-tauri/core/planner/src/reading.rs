//! One way to read a request: a reply of the model's, with what checking it showed.

use std::ops::Range;

use belay_message::message;
use belay_model::{Choice, Written};
use belay_plan::{Cause, Outline, Package, ParamKind, Plan, Refusal, Step, spelling};

use crate::check;
use crate::forks::Fork;
use crate::reply::{Declined, Reply};
use crate::trial::Trials;
use crate::words::words_in;

const WORDS_IN_A_SENTENCE: usize = 3;

#[derive(Clone, Debug)]
pub struct Reading {
    pub written: Written,
    pub reply: Result<Reply, Refusal>,
    /// The request's numbers, quotations, paths and names that it does not use.
    pub left_out: Vec<String>,
    /// It has another name in the place of one that the request gave.
    pub swaps_a_name: bool,
    /// It lacks the folder of a path, which unlike a number is never just part of a story.
    pub drops_a_folder: bool,
    /// Its schedule has minutes that the request does not give in digits.
    pub guesses_the_minutes: bool,
    /// The parts of its text whose probability says nothing, such as a sentence that many wordings would do for.
    unweighed: Vec<Range<usize>>,
}

impl Reading {
    pub(crate) fn of(written: Written, request: &str, outline: &Outline, trials: Trials) -> Self {
        let Trials { package, surroundings } = trials;
        let unfinished = || Cause::Impossible.because(message!("planner-unfinished"));
        let reply = if written.is_whole { Reply::read(&written.text, package) } else { Err(unfinished()) };
        let reply = reply.and_then(|reply| match &reply {
            Reply::Plan { plan, .. } => surroundings.vet(plan).map(|()| reply),
            Reply::Declined(_) => Ok(reply),
        });
        let is_a_plan = matches!(reply, Ok(Reply::Plan { .. }));
        let mut left_out = if is_a_plan { check::left_out(request, &written.text) } else { Vec::new() };
        let folders = if is_a_plan { check::folders_left_out(request, &written.text, outline) } else { Vec::new() };
        let drops_a_folder = !folders.is_empty();
        left_out.extend(folders);
        let swaps_a_name = is_a_plan && !check::swapped_names(request, &written.text).is_empty();
        let steps = if let Ok(Reply::Plan { plan, .. }) = &reply { &plan.steps[..] } else { &[] };
        let prose = steps.iter().flat_map(|step| prose_of(step, package)).map(|(_, text)| spelling::text(text));
        let prose =
            prose.filter_map(|text| written.text.find(&text).map(|start| start + 1..start + text.len())).collect();
        let schedule = if let Ok(Reply::Plan { schedule, .. }) = &reply { schedule.as_deref() } else { None };
        let guesses_the_minutes = schedule.is_some_and(|schedule| check::guesses_the_minutes(request, schedule));
        Self { written, reply, left_out, swaps_a_name, drops_a_folder, guesses_the_minutes, unweighed: prose }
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
    pub(crate) fn without_asking(&self, request: &str) -> Option<Fork> {
        let may_be_given = match self.reply {
            Ok(Reply::Declined(Declined::WhichItems | Declined::WhichColumn)) => true,
            Ok(Reply::Declined(Declined::WhatValue)) => !check::details(request, "").is_empty(),
            _ => false,
        };
        let rival = *self.written.choices.first()?.rivals.first()?;
        may_be_given.then(|| Fork::at(&self.written, 0, rival, 1.0))
    }

    /// Takes its first token for granted.
    pub(crate) fn once_begun(mut self) -> Self {
        self.unweighed.push(0..1);
        self
    }

    pub(crate) fn matters(&self, choice: &Choice) -> bool {
        !self.unweighed.iter().any(|range| range.contains(&choice.start))
    }
}

/// Its arguments that are sentences, each with its name.
pub fn prose_of<'a>(step: &'a Step, package: &'a Package) -> impl Iterator<Item = (&'a str, &'a str)> {
    let params = package.manifest(&step.skill).into_iter().flat_map(|manifest| &manifest.params);
    let names = params.filter(|param| param.kind == ParamKind::Text).map(|param| param.name.as_str());
    let texts = names.filter_map(|name| Some((name, step.args.get(name)?.as_str()?)));
    texts.filter(|(_, text)| words_in(text).count() >= WORDS_IN_A_SENTENCE)
}
