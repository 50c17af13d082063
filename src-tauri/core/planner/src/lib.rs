//! Has the model turn a request into a plan. It names no skill, and knows no word of any language.
//!
//! 1. The model chooses the [`action`] from the request alone.
//! 2. [`link`] finds the names that the request may be about.
//! 3. The model writes the plan under a [`grammar`] of that action and those names.
//! 4. The plan is [`check`]ed and given a [`trial`]. Where that fails, or the model wavered, it writes its [`forks`].
//! 5. [`decide`] offers one, asks or declines.

mod action;
mod check;
mod choosing;
mod decide;
mod forks;
mod grammar;
mod lesson;
mod link;
mod namesakes;
mod prompt;
mod reading;
mod reply;
mod trial;
mod words;
mod writing;

use belay_message::Message;
use belay_model::{Engine, ModelError, Observer, Purpose};
use belay_plan::{Compare, Outline, Package, Plan, Refusal};

pub use action::Command;
use action::{Action, ActionKind};
use choosing::Chosen;
pub use decide::Outcome;
use decide::Tally;
pub use lesson::Lesson;
use link::Linked;
use prompt::Examples;
pub use reading::Reading;
pub use reply::{Declined, plan_so_far};
use trial::Trials;
use words::Words;
use writing::{Attempt, Writer};

const SURE_OF_AN_ACTION: f32 = 0.9;

pub struct Planner {
    package: Package,
}

/// What the planner may ask of the rest of Belay.
pub trait Surroundings {
    /// The outline of the webhooks and services alone, whose names the person chose.
    fn endpoints(&self) -> Outline;
    fn outline(&self, compare: Compare) -> Outline;
    /// L1 and L2.
    fn vet(&self, plan: &Plan) -> Result<(), Refusal>;
    /// Runs a plan that only reads.
    fn find(&self, search: &Plan) -> Option<Found>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub count: usize,
    /// The same for the same rows.
    pub hash: String,
}

/// The turn before.
pub struct Earlier {
    pub request: String,
    /// Its plan in the notation. A question has none.
    pub plan: Option<String>,
}

pub struct Decision {
    pub outcome: Outcome,
    /// The request builds on the earlier one.
    pub continues: bool,
    /// All that the model wrote, in order.
    pub readings: Vec<Reading>,
    /// Why a place could not be looked at.
    pub obstacles: Vec<Message>,
}

impl Planner {
    pub fn new(package: Package) -> Self {
        Self { package }
    }

    pub fn plan(
        &self,
        request: &str,
        earlier: Option<&Earlier>,
        surroundings: &dyn Surroundings,
        engine: &mut Engine,
        observer: &dyn Observer,
    ) -> Result<Decision, ModelError> {
        let ended = |outcome| Ok(Decision { outcome, continues: false, readings: Vec::new(), obstacles: Vec::new() });
        let words = match Words::of(request) {
            Ok(words) => words,
            Err(refusal) => return ended(Outcome::Refused(refusal)),
        };
        let examples = Examples::of(&self.package, |skill| engine.is_taught(skill));
        let endpoints = surroundings.endpoints();
        let mut choose = |earlier: Option<&Earlier>| {
            let text = prompt::for_the_action(request, earlier, &endpoints, &examples);
            Chosen::after(text, earlier.is_some(), &self.package, engine, observer)
        };
        let mut chosen = choose(earlier)?;
        // A command means the same by itself, and the turn before can only distract from it.
        if earlier.is_some() && chosen.probability() < SURE_OF_AN_ACTION {
            let alone = choose(None)?;
            if matches!(alone.action().kind, ActionKind::Command(_)) && alone.probability() >= SURE_OF_AN_ACTION {
                chosen = alone;
            }
        }
        let Action { continues, kind } = chosen.action();
        let verbs = match kind {
            ActionKind::Plan(verbs) => verbs,
            ActionKind::Command(command) => return ended(Outcome::Command(command)),
        };
        let earlier = earlier.filter(|_| continues);
        let words = words.with(earlier.map_or("", |earlier| &earlier.request));
        let outline = &surroundings.outline(&|text| words.compare(text));
        if outline.names.is_empty() && outline.tools.is_empty() && outline.obstacles.is_empty() {
            return ended(Outcome::Declined(Declined::Cannot));
        }
        let package = &self.package;
        let examples = &examples;
        let linked = &Linked::of(outline, &words, package);
        let trials = Trials { package, surroundings };
        let mut writer = Writer { request, earlier, outline, linked, examples, trials, engine, observer };
        let Attempt { mut outcome, mut readings } = writer.attempt(&verbs)?;
        if decide::casts_doubt_on_the_action(&outcome, &readings)
            && let Some(verbs) = chosen.runner_up(writer.engine, observer)?
        {
            let reading = writer.likeliest(&verbs)?;
            let mut tally = Tally::new(trials);
            tally.add(&reading, 0.0);
            outcome = tally.as_a_choice_beside(outcome);
            readings.push(reading);
        }
        Ok(Decision { outcome, continues, readings, obstacles: outline.obstacles.clone() })
    }

    /// Has the model read `request`, which may be empty or unfinished, so that planning it takes less time.
    pub fn read_ahead(
        &self,
        request: &str,
        surroundings: &dyn Surroundings,
        engine: &mut Engine,
        observer: &dyn Observer,
    ) -> Result<(), ModelError> {
        let Ok(words) = Words::of(request) else { return Ok(()) };
        let examples = Examples::of(&self.package, |skill| engine.is_taught(skill));
        let for_the_action = prompt::for_the_action(request, None, &surroundings.endpoints(), &examples);
        engine.open(Purpose::Action, for_the_action, observer)?;
        let outline = surroundings.outline(&|text| words.compare(text));
        let linked = Linked::of(&outline, &words, &self.package);
        engine.open(Purpose::Plan, prompt::for_the_plan(request, None, &[], &linked, &examples), observer)
    }

    /// Whether the model can repeat the actions of a few examples that it has just read, as any that works can.
    pub fn passes_self_test(&self, engine: &mut Engine, observer: &dyn Observer) -> Result<bool, ModelError> {
        let (examples, expected) = Examples::few(&self.package);
        let mut wrong = 0;
        for (request, action) in &expected {
            let text = prompt::for_the_action(request, None, &Outline::default(), &examples);
            wrong += usize::from(Chosen::after(text, false, &self.package, engine, observer)?.action() != *action);
        }
        Ok(2 * wrong <= expected.len())
    }
}
