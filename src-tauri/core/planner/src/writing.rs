//! Has the model write plans for one action, until one stands out or its likely ones run out.

use belay_model::{Completion, Engine, ModelError, Observer, Purpose, Token};
use belay_plan::{Outline, Package};

use crate::decide::{LEAST_FOR_A_CHOICE, Tally};
use crate::link::Linked;
use crate::prompt::{self, Examples};
use crate::reply::{Declined, Reply};
use crate::{Earlier, Outcome, Reading, Surroundings, check, grammar};

const MOST_FORKS: usize = 3;

pub struct Writer<'a> {
    pub request: &'a str,
    pub earlier: Option<&'a Earlier>,
    pub outline: &'a Outline,
    pub linked: &'a Linked<'a>,
    pub examples: &'a Examples,
    pub package: &'a Package,
    pub surroundings: &'a dyn Surroundings,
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
        let grammar = grammar::of_replies(verbs, self.linked, self.outline, self.package);
        let mut first = self.write(&grammar, &[], Vec::new())?;
        let left_out = first.left_out.clone();
        if !left_out.is_empty() {
            first = self.write(&grammar, &left_out, Vec::new())?;
        }
        // Which columns would fit, and whether several things do, are facts that the model can only guess at.
        let wants_a_column = first.reply == Ok(Reply::Declined(Declined::WhichColumn));
        let mut was_begun = false;
        if let Some(begun) = first.without_asking(self.request) {
            let regardless = self.write(&grammar, &left_out, begun)?.once_begun();
            was_begun =
                wants_a_column || check::names_one_thing(&regardless, self.outline, self.package, self.surroundings);
            if was_begun {
                first = regardless;
            }
        }
        let mut tally = Tally::new(self.package, self.surroundings);
        tally.add(&first);
        let needs_every_fork = wants_a_column || first.guesses_the_minutes;
        let forks = first.forks(LEAST_FOR_A_CHOICE);
        let mut readings = vec![first];
        for begun in forks.into_iter().take(MOST_FORKS) {
            if tally.is_settled() && !needs_every_fork {
                break;
            }
            let reading = self.write(&grammar, &left_out, begun)?;
            let reading = if was_begun { reading.once_begun() } else { reading };
            tally.add(&reading);
            readings.push(reading);
        }
        let outcome = if wants_a_column { tally.choice_of_columns() } else { tally.outcome() };
        Ok(Attempt { outcome, readings })
    }

    /// The likeliest reply alone.
    pub fn likeliest(&mut self, verbs: &[String]) -> Result<Reading, ModelError> {
        let grammar = grammar::of_replies(verbs, self.linked, self.outline, self.package);
        self.write(&grammar, &[], Vec::new())
    }

    fn write(&mut self, grammar: &str, left_out: &[String], begun: Vec<Token>) -> Result<Reading, ModelError> {
        let text = prompt::for_the_plan(self.request, self.earlier, left_out, self.linked, self.examples);
        tracing::trace!(text = text.rest, "to the model");
        let completion = Completion { purpose: Purpose::Plan, text, grammar: grammar.to_owned(), begun };
        let written = self.engine.complete(completion, self.observer)?;
        let reading = Reading::of(written, self.request, self.package, self.surroundings);
        tracing::debug!(probability = reading.probability(), "wrote a plan");
        Ok(reading)
    }
}
