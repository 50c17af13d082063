//! The model's choice of a category for each value. It is made once, and kept in the plan, where a person can correct it.

use belay_message::message;
use belay_plan::{Args, Cause, Refusal, fold};

use crate::{Previewing, Result};

const ARGUMENT: &str = "decided";
const MAX_CHOICES: usize = 40;
const MAX_CHOICES_BYTES: usize = 1200;

pub struct Decisions {
    choices: Vec<String>,
    decided: Args,
}

impl Decisions {
    /// `decided` is the step's argument of that name.
    pub fn new(choices: Vec<String>, decided: Args) -> Result<Self, Refusal> {
        if !(2..=MAX_CHOICES).contains(&choices.len()) || choices.concat().len() > MAX_CHOICES_BYTES {
            let problem = message!("choices-out-of-range", most = MAX_CHOICES, count = choices.len());
            return Err(Cause::Limit.because(problem));
        }
        Ok(Self { choices, decided })
    }

    pub fn choices(&self) -> &[String] {
        &self.choices
    }

    /// A choice that is no longer offered counts as not made.
    pub fn is_made_for(&self, value: &str) -> bool {
        self.decided.get(value).is_some_and(|choice| choice.is_null() || self.choice_for(value).is_some())
    }

    pub fn choice_for(&self, value: &str) -> Option<&str> {
        let choice = fold(self.decided.get(value)?.as_str()?);
        self.choices.iter().map(String::as_str).find(|own| fold(own) == choice)
    }

    /// `choose` gives the index of a choice, and is asked only if none has been made for `value`.
    pub fn make_for(&mut self, value: &str, choose: impl FnOnce(&[String]) -> Result<Option<usize>>) -> Result<()> {
        if !self.is_made_for(value) {
            let choice = choose(&self.choices)?.and_then(|index| self.choices.get(index).cloned());
            self.decided.insert(value.to_owned(), choice.into());
        }
        Ok(())
    }

    pub fn note_in_the_plan(self, previewing: &mut Previewing) {
        previewing.note_argument(ARGUMENT, self.decided.into());
    }
}
