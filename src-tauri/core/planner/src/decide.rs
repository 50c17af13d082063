//! Whether to offer a plan, ask or decline. A question is cheap, and a confident wrong answer is not.

use belay_plan::{Plan, Refusal};

use crate::action::Command;
use crate::reading::Reading;
use crate::reply::{Declined, Reply};
use crate::trial::{Trial, Trials, is_sweeping};

/// The share of the model's belief that an outcome needs. These were set on the worlds that are not set aside.
const SURE_OF_AN_ANSWER: f32 = 0.6;
const SURE_OF_A_CHANGE: f32 = 0.7;
/// For deleting or sending everything, for a change that leaves out a number or swaps a name, and for saying that it cannot be done.
const SURE_BEYOND_RISK: f32 = 0.9;
/// Saving one changes nothing, and each of its runs waits for approval.
const SURE_OF_A_ROUTINE: f32 = 0.1;
/// The person is told why a plan this likely is refused, unless another outweighs it.
const SURE_OF_A_REFUSAL: f32 = 0.7;
/// However well it stands out from the others, a plan needs this much probability of its own.
const LEAST_FOR_AN_OFFER: f32 = 0.1;
/// A change often stands out only because the narrower ones found nothing.
const LEAST_FOR_A_CHANGE: f32 = 0.4;
/// People seldom ask for what is not there, or make an exception of it.
const WEIGHT_IF_FRUITLESS: f32 = 0.15;
/// Or a name that is not stored would lose to any like it that is.
const WEIGHT_OF_A_GUESS: f32 = 0.3;
const WEIGHT_IF_REFUSED: f32 = 0.05;
/// Of the replies that were not written, many would be fruitless or come to the same as the best.
const WEIGHT_IF_UNWRITTEN: f32 = 0.5;
/// A plan this likely is offered without a trial.
const BEYOND_DOUBT: f32 = 0.95;
/// If no reply is this likely, the action may be the wrong one.
const FITS_THE_ACTION: f32 = 0.2;
/// A plan this likely turns "I can't" into a question.
const WORTH_A_QUESTION: f32 = 0.05;
const LEAST_FOR_A_CHOICE: f32 = 0.02;
const MOST_CHOICES: usize = 3;

#[derive(Debug)]
pub enum Outcome {
    Plan {
        plan: Plan,
        schedule: Option<String>,
        left_out: Vec<String>,
    },
    /// Each plan with the number of things that its search finds.
    Unsure(Vec<(Plan, Option<usize>)>),
    /// The likeliest plan does without these parts of the request, which may or may not matter.
    Incomplete {
        left_out: Vec<String>,
        choices: Vec<(Plan, Option<usize>)>,
    },
    Declined(Declined),
    Command(Command),
    Refused(Refusal),
}

pub fn casts_doubt_on_the_action(outcome: &Outcome, readings: &[Reading]) -> bool {
    let is_open = matches!(outcome, Outcome::Unsure(_) | Outcome::Declined(_));
    is_open && readings.iter().all(|reading| reading.probability() < FITS_THE_ACTION)
}

/// Readings that come to the same thing.
struct Group {
    likeliest: Reading,
    trial: Option<Trial>,
    probability: f32,
    weight: f32,
}

/// Weighs the readings of one request, as they are written.
pub struct Tally<'a> {
    trials: Trials<'a>,
    /// The heaviest first.
    groups: Vec<Group>,
    /// The probability of the replies that the model could still write.
    unwritten: f32,
}

impl<'a> Tally<'a> {
    pub fn new(trials: Trials<'a>) -> Self {
        Self { trials, groups: Vec::new(), unwritten: 1.0 }
    }

    /// `ruled_out` is the probability of all the replies that the grammar has ruled out so far.
    pub fn add(&mut self, reading: &Reading, ruled_out: f32) {
        let probability = reading.probability();
        let plan = reading.plan().filter(|_| probability < BEYOND_DOUBT);
        let trial = plan.map(|plan| self.trials.of(plan));
        let is_fruitless = || {
            trial.as_ref().is_some_and(|trial| trial.finds_nothing)
                || plan.is_some_and(|plan| self.trials.excepts_nothing(plan))
        };
        let factor = match reading.reply {
            Err(_) => WEIGHT_IF_REFUSED,
            Ok(_) if reading.drops_a_folder => WEIGHT_IF_REFUSED,
            Ok(_) if reading.swaps_a_name || reading.guesses_the_minutes => WEIGHT_OF_A_GUESS,
            Ok(_) if reading.schedule().is_none() && is_fruitless() => WEIGHT_IF_FRUITLESS,
            Ok(_) => 1.0,
        };
        let weight = factor * probability;
        let is_declined = |reading: &Reading| matches!(reading.reply, Ok(Reply::Declined(_)));
        let is_alike = |group: &&mut Group| {
            let does_the_same =
                trial.is_some() && group.trial == trial && group.likeliest.schedule() == reading.schedule();
            does_the_same || is_declined(reading) && is_declined(&group.likeliest)
        };
        match self.groups.iter_mut().find(is_alike) {
            Some(group) => {
                group.probability += probability;
                group.weight += weight;
                if probability > group.likeliest.probability() {
                    group.likeliest = reading.clone();
                }
            }
            None => self.groups.push(Group { likeliest: reading.clone(), trial, probability, weight }),
        }
        self.groups.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let written: f32 = self.groups.iter().map(|group| group.probability).sum();
        self.unwritten = (1.0 - written - ruled_out).max(0.0);
    }

    pub fn is_settled(&self) -> bool {
        let total = self.groups.iter().map(|group| group.weight).sum::<f32>() + WEIGHT_IF_UNWRITTEN * self.unwritten;
        let stands_out = |best: &Group| best.weight >= total * self.needed_for(&best.likeliest);
        self.groups.first().is_some_and(|best| best.probability >= self.least_for(&best.likeliest) && stands_out(best))
    }

    pub fn likeliest(&self) -> Option<&Reading> {
        Some(&self.groups.first()?.likeliest)
    }

    fn least_for(&self, reading: &Reading) -> f32 {
        let acts = reading.plan().is_some_and(|plan| plan.acts(self.trials.package));
        if acts && reading.schedule().is_none() { LEAST_FOR_A_CHANGE } else { LEAST_FOR_AN_OFFER }
    }

    fn needed_for(&self, reading: &Reading) -> f32 {
        match reading.plan() {
            Some(plan) if reading.swaps_a_name || is_sweeping(plan, self.trials.package) => SURE_BEYOND_RISK,
            None if reading.reply == Ok(Reply::Declined(Declined::Cannot)) => SURE_BEYOND_RISK,
            Some(_) if reading.schedule().is_some() => SURE_OF_A_ROUTINE,
            Some(plan) if !plan.acts(self.trials.package) => SURE_OF_AN_ANSWER,
            Some(_) if !reading.left_out.is_empty() => SURE_BEYOND_RISK,
            _ => SURE_OF_A_CHANGE,
        }
    }

    pub fn outcome(&self) -> Outcome {
        let is_previewed = |plan: &Plan| plan.acts(self.trials.package) && self.is_settled();
        match self.groups.first().map(|best| (&best.likeliest.reply, &best.likeliest.left_out)) {
            Some((Ok(Reply::Declined(Declined::Cannot)), _)) if !self.is_settled() && self.is_worth_a_question() => {
                Outcome::Unsure(self.choices())
            }
            Some((Ok(Reply::Declined(declined)), _)) => Outcome::Declined(*declined),
            Some((Err(refusal), _)) if self.groups[0].probability >= SURE_OF_A_REFUSAL => {
                Outcome::Refused(refusal.clone())
            }
            // An answer has no preview in which the gap would show.
            Some((Ok(Reply::Plan { plan, schedule: None }), left_out))
                if !left_out.is_empty() && !is_previewed(plan) =>
            {
                Outcome::Incomplete { left_out: left_out.clone(), choices: self.choices() }
            }
            Some((Ok(Reply::Plan { plan, schedule }), left_out)) if self.is_settled() => {
                Outcome::Plan { plan: plan.clone(), schedule: schedule.clone(), left_out: left_out.clone() }
            }
            _ => Outcome::Unsure(self.choices()),
        }
    }

    /// For the plans of a second action. Stored names made them likely, and may not choose an action, so the person does.
    pub fn as_a_choice_beside(&self, first: Outcome) -> Outcome {
        if !self.is_worth_a_question() {
            return first;
        }
        let mut choices = self.choices();
        if let Outcome::Unsure(earlier) = first {
            choices.extend(earlier);
        }
        choices.truncate(MOST_CHOICES);
        Outcome::Unsure(choices)
    }

    pub fn choice_of_columns(&self) -> Outcome {
        match self.choices() {
            several if several.len() > 1 => Outcome::Unsure(several),
            _ if self.groups.first().is_some_and(|best| best.probability >= BEYOND_DOUBT) => self.outcome(),
            _ => Outcome::Declined(Declined::WhichColumn),
        }
    }

    fn is_worth_a_question(&self) -> bool {
        self.groups.iter().any(|group| group.weight >= WORTH_A_QUESTION && self.choice(group).is_some())
    }

    fn choices(&self) -> Vec<(Plan, Option<usize>)> {
        self.groups.iter().filter_map(|group| self.choice(group)).take(MOST_CHOICES).collect()
    }

    /// A routine is no choice, since choosing would run its plan at once.
    fn choice(&self, group: &Group) -> Option<(Plan, Option<usize>)> {
        let Ok(Reply::Plan { plan, schedule: None }) = &group.likeliest.reply else { return None };
        let count = group.trial.as_ref().and_then(Trial::count);
        (group.probability >= LEAST_FOR_A_CHOICE && !is_sweeping(plan, self.trials.package))
            .then(|| (plan.clone(), count))
    }
}
