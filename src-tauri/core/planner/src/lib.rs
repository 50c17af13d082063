//! Has the model turn a request into a plan. It names no skill, and knows no word of any language.
//!
//! 1. The model chooses the [`action`] from the request alone.
//! 2. [`link`] finds the names that the request may be about.
//! 3. The model writes the plan under a [`grammar`] of that action and those names.
//! 4. The plan is [`check`]ed. Where that fails, or the model wavered, it writes others.
//! 5. [`decide`] offers one, asks or declines.

mod action;
mod check;
mod decide;
mod grammar;
mod lesson;
mod link;
mod prompt;
mod reading;
mod reply;
mod words;

use belay_intent::{Compare, Outline, Package, Plan, Refusal};
use belay_model::{Completion, Engine, ModelError, Observer, Purpose, Text};

pub use action::Command;
use action::{Action, ActionKind};
pub use decide::Outcome;
use decide::Tally;
pub use lesson::Lesson;
use link::Linked;
use prompt::Examples;
pub use reading::Reading;
pub use reply::Declined;
use reply::Reply;
use words::Words;

const SURE_OF_AN_ACTION: f32 = 0.9;
const MOST_FORKS: usize = 3;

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
    pub obstacles: Vec<String>,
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
            self.choose(text, earlier.is_some(), engine, observer)
        };
        let (mut action, probability) = choose(earlier)?;
        // A command means the same by itself, and the turn before can only distract from it.
        if earlier.is_some() && probability < SURE_OF_AN_ACTION {
            let (alone, probability) = choose(None)?;
            if matches!(alone.kind, ActionKind::Command(_)) && probability >= SURE_OF_AN_ACTION {
                action = alone;
            }
        }
        let Action { continues, kind } = action;
        let verbs = match kind {
            ActionKind::Plan(verbs) => verbs,
            ActionKind::Command(command) => return ended(Outcome::Command(command)),
        };
        let earlier = earlier.filter(|_| continues);
        let words = words.with(earlier.map_or("", |earlier| &earlier.request));
        let outline = surroundings.outline(&|text| words.compare(text));
        if outline.names.is_empty() && outline.tools.is_empty() && outline.obstacles.is_empty() {
            return ended(Outcome::Declined(Declined::Cannot));
        }
        let linked = Linked::of(&outline, &words, &self.package);
        let grammar = grammar::of_replies(&verbs, &linked, &outline, &self.package);
        let mut write = |left_out: &[String], begun| {
            let text = prompt::for_the_plan(request, earlier, left_out, &linked, &examples);
            tracing::trace!(text = text.rest, "to the model");
            let completion = Completion { purpose: Purpose::Plan, text, grammar: grammar.clone(), begun };
            let reading = Reading::of(engine.complete(completion, observer)?, request, &self.package, surroundings);
            tracing::debug!(probability = reading.probability(), "wrote a plan");
            Ok::<_, ModelError>(reading)
        };

        let mut first = write(&[], Vec::new())?;
        let left_out = first.left_out.clone();
        if !left_out.is_empty() {
            first = write(&left_out, Vec::new())?;
        }
        // Which columns would fit, and whether several things do, are facts that the model can only guess at.
        let wants_a_column = first.reply == Ok(Reply::Declined(Declined::WhichColumn));
        let mut was_begun = false;
        if let Some(begun) = first.without_asking(request) {
            let regardless = write(&left_out, begun)?.once_begun();
            was_begun = wants_a_column || check::names_one_thing(&regardless, &outline, &self.package, surroundings);
            if was_begun {
                first = regardless;
            }
        }
        let mut tally = Tally::new(&self.package, surroundings);
        tally.add(&first);
        let (forks, mut readings) = (first.forks(decide::LEAST_FOR_A_CHOICE), vec![first]);
        for begun in forks.into_iter().take(MOST_FORKS) {
            if tally.is_settled() && !wants_a_column {
                break;
            }
            let reading = write(&left_out, begun)?;
            let reading = if was_begun { reading.once_begun() } else { reading };
            tally.add(&reading);
            readings.push(reading);
        }
        let outcome = if wants_a_column { tally.choice_of_columns() } else { tally.outcome() };
        Ok(Decision { outcome, continues, readings, obstacles: outline.obstacles })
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
            wrong += usize::from(self.choose(text, false, engine, observer)?.0 != *action);
        }
        Ok(2 * wrong <= expected.len())
    }

    /// With its probability.
    fn choose(
        &self,
        text: Text,
        may_continue: bool,
        engine: &mut Engine,
        observer: &dyn Observer,
    ) -> Result<(Action, f32), ModelError> {
        let grammar = Action::grammar(may_continue, &self.package);
        let written =
            engine.complete(Completion { purpose: Purpose::Action, text, grammar, begun: Vec::new() }, observer)?;
        if !written.is_whole {
            return Err(ModelError::Grammar("the action was cut short".into()));
        }
        Ok((Action::read(&written.text), written.choices.iter().map(|choice| choice.probability).product()))
    }
}
