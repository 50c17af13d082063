//! Has the model write plans for one action, until one stands out or its likely ones run out.

use belay_model::{Completion, Engine, ModelError, Observer, Purpose};
use belay_plan::Outline;

use crate::decide::Tally;
use crate::forks::{Fork, Forks};
use crate::link::Linked;
use crate::prompt::{self, Examples};
use crate::reply::{Declined, Reply};
use crate::trial::Trials;
use crate::{Earlier, Outcome, Reading, check, grammar, namesakes};

const MOST_READINGS: usize = 6;

pub struct Writer<'a> {
    pub request: &'a str,
    pub earlier: Option<&'a Earlier>,
    pub outline: &'a Outline,
    pub linked: &'a Linked<'a>,
    pub examples: &'a Examples,
    pub trials: Trials<'a>,
    pub engine: &'a mut Engine,
    pub observer: &'a dyn Observer,
}

pub struct Attempt {
    pub outcome: Outcome,
    /// In the order of writing.
    pub readings: Vec<Reading>,
}

impl Writer<'_> {
    /// `verbs` is the first word of each statement that changes or sends.
    pub fn attempt(&mut self, verbs: &[String]) -> Result<Attempt, ModelError> {
        let grammar = self.grammar(verbs);
        let mut reading = self.write(&grammar, &[], Fork::default())?;
        let left_out = reading.left_out.clone();
        if !left_out.is_empty() {
            reading = self.write(&grammar, &left_out, Fork::default())?;
        }
        // Which columns would fit, and whether several things do, are facts that the model can only guess at.
        let wants_a_column = reading.reply == Ok(Reply::Declined(Declined::WhichColumn));
        let mut was_begun = false;
        if let Some(fork) = reading.without_asking(self.request) {
            let regardless = self.write(&grammar, &left_out, fork)?.once_begun();
            was_begun = wants_a_column || check::names_one_thing(&regardless, self.outline, self.trials);
            if was_begun {
                reading = regardless;
            }
        }
        let needs_every_fork = wants_a_column || reading.guesses_the_minutes;
        let mut tally = Tally::new(self.trials);
        let mut forks = Forks::default();
        let mut readings = Vec::new();
        let mut given = 0;
        loop {
            forks.add(&reading.written, given, |choice| reading.matters(choice));
            tally.add(&reading, forks.ruled_out);
            readings.push(reading);
            let wants_more = readings.len() < MOST_READINGS && (needs_every_fork || !tally.is_settled());
            let Some(fork) = forks.take_likeliest().filter(|_| wants_more) else { break };
            given = fork.begun.len();
            reading = self.write(&grammar, &left_out, fork)?;
            if was_begun {
                reading = reading.once_begun();
            }
        }
        let outcome = if wants_a_column { tally.choice_of_columns() } else { tally.outcome() };
        let offered = tally.likeliest().filter(|_| matches!(outcome, Outcome::Plan { schedule: None, .. }));
        let namesakes = offered.and_then(|best| namesakes::choices(best, self.request, self.outline, self.trials));
        Ok(Attempt { outcome: namesakes.map_or(outcome, Outcome::Unsure), readings })
    }

    /// The likeliest reply alone.
    pub fn likeliest(&mut self, verbs: &[String]) -> Result<Reading, ModelError> {
        self.write(&self.grammar(verbs), &[], Fork::default())
    }

    fn grammar(&self, verbs: &[String]) -> String {
        grammar::of_replies(verbs, self.linked, self.outline, self.trials.package)
    }

    fn write(&mut self, grammar: &str, left_out: &[String], fork: Fork) -> Result<Reading, ModelError> {
        let text = prompt::for_the_plan(self.request, self.earlier, left_out, self.linked, self.examples);
        tracing::trace!(text = text.rest, "to the model");
        let completion = Completion {
            purpose: Purpose::Plan,
            text,
            grammar: grammar.to_owned(),
            begun: fork.begun,
            samples: self.examples.samples.clone(),
        };
        let written = self.engine.complete(completion, self.observer)?;
        let reading = Reading::of(written, self.request, self.outline, self.trials);
        tracing::debug!(probability = reading.probability(), "wrote a plan");
        Ok(reading)
    }
}
