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
use words::Words;

const SURE_OF_AN_ACTION: f32 = 0.9;
const MOST_FORKS: usize = 3;
/// A rival token less likely than this is not followed.
const LEAST_RIVAL: f32 = 0.04;

pub struct Planner {
    package: Package,
}

/// What the planner may ask of the rest of Belay.
pub trait Surroundings {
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
        let mut words = match Words::of(request) {
            Ok(words) => words,
            Err(refusal) => return ended(Outcome::Refused(refusal)),
        };
        let examples = Examples::of(&self.package, |skill| engine.is_taught(skill));
        let mut outline = surroundings.outline(&|text| words.compare(text));
        let mut choose = |earlier: Option<&Earlier>| {
            self.choose(
                prompt::for_the_action(request, earlier, &outline, &examples),
                earlier.is_some(),
                engine,
                observer,
            )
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
        if outline.names.is_empty() && outline.tools.is_empty() && outline.obstacles.is_empty() {
            return ended(Outcome::Declined(Declined::Cannot));
        }
        let earlier = earlier.filter(|_| continues);
        if let Some(earlier) = earlier {
            words = words.with(&earlier.request);
            outline = surroundings.outline(&|text| words.compare(text));
        }
        let linked = Linked::of(&outline, &words, &self.package);
        let grammar = grammar::of_replies(&verbs, &linked, &outline, &self.package);
        let mut write = |left_out: &[String], begun| {
            let text = prompt::for_the_plan(request, earlier, left_out, &linked, &examples);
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
        // Whether several things fit is a fact, which the model can only guess at.
        if let Some(begun) = first.without_asking(request) {
            let regardless = write(&left_out, begun)?.once_begun();
            if check::names_one_thing(&regardless, &outline, &self.package, surroundings) {
                first = regardless;
            }
        }
        let mut tally = Tally::new(&self.package, surroundings);
        tally.add(&first);
        let (forks, mut readings) = (first.forks(LEAST_RIVAL), vec![first]);
        for begun in forks.into_iter().take(MOST_FORKS) {
            if tally.is_settled() {
                break;
            }
            let reading = write(&left_out, begun)?;
            tally.add(&reading);
            readings.push(reading);
        }
        Ok(Decision { outcome: tally.outcome(), continues, readings, obstacles: outline.obstacles })
    }

    /// Has the model read what every request starts with.
    pub fn warm_up(
        &self,
        surroundings: &dyn Surroundings,
        engine: &mut Engine,
        observer: &dyn Observer,
    ) -> Result<(), ModelError> {
        let (words, outline) = (Words::default(), surroundings.outline(&|_| None));
        let examples = Examples::of(&self.package, |skill| engine.is_taught(skill));
        let linked = Linked::of(&outline, &words, &self.package);
        engine.open(Purpose::Action, prompt::for_the_action("", None, &outline, &examples).opening, observer)?;
        engine.open(Purpose::Plan, prompt::for_the_plan("", None, &[], &linked, &examples).opening, observer)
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
