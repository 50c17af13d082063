//! People ramble, abbreviate and use words that no list has. A small model is good at saying such a request plainly, and
//! apt to add or lose something on the way. So what it adds is struck out, and if it loses anything the person is asked.

mod faithful;

use belay_intent::{Cause, Marker, Package, Step};
use belay_model::{ModelError, Prompt};

use crate::decide::{MAX_CHOICES, UNSURE, is_an_order};
use crate::ground::{Finding, Meaning, Request, weight};
use crate::{Attempt, Counsel, Outcome, Planner, Surroundings};
use faithful::{loses, oversteps, without_inventions};

const MAX_TOKENS: usize = 56;
const UNDERSTOOD_COST: f32 = 6.0;

pub fn prompt() -> Result<Prompt, toml::de::Error> {
    toml::from_str(include_str!("../../words/restating.toml"))
}

impl Attempt<'_> {
    pub fn is_doubtful(&self, package: &Package) -> bool {
        let (request, words) = (&self.request, 0..self.request.words.len());
        match (&self.outcome, &self.best) {
            (Outcome::Plan { .. }, Some(best)) => {
                let has_a_goal = request.names().any(|(it, _)| request.markers_before(it.span).0 == [Marker::To]);
                let has_an_unknown_word =
                    words.clone().any(|word| request.is_unknown(word) && !request.words[word].is_quoted);
                let is_an_order =
                    |it: &Finding| request.starts_an_order(it.span.start) && it.span.words() & best.covered == 0;
                let only_looks = best.actions(package).is_empty() && !request.is_a_question();
                only_looks && request.having(|it| it.is_an_action(package)).any(is_an_order)
                    || best.plan.steps.len() == 1 && !request.left_over(best.covered, weight::UNKNOWN).is_empty()
                    || best.is_fruitless() && (has_an_unknown_word || has_a_goal)
            }
            (Outcome::Refused(refusal), _) => refusal.cause != Cause::Denied,
            (Outcome::Plan { .. }, None) => false,
            _ => !words.is_empty() && request.unknown_subject().is_none(),
        }
    }
}

impl Planner {
    pub(crate) fn restated(
        &self,
        first: Attempt,
        surroundings: &dyn Surroundings,
        counsel: &mut dyn Counsel,
    ) -> Result<Outcome, ModelError> {
        let said = first.request.text.trim();
        let (engine, observer) = counsel.engine()?;
        tracing::trace!(request = said, "to the model");
        let reply = engine.reply(&self.restating, said, MAX_TOKENS, observer)?;
        // A reply in the first person is an answer, which is not what was asked of the model.
        let is_a_command = |it: &Request| it.covering(0).all(|it| it.meaning != Meaning::Speaker);
        let Some(raw) = self.ground(&reply, None, surroundings).ok().filter(is_a_command) else {
            return Ok(first.outcome);
        };
        let plain = without_inventions(&raw, &first.request);
        tracing::debug!(reply, plain, "restated");
        let grounded = self.ground(&plain, None, surroundings).ok().filter(|_| plain != said && !reply.ends_with('…'));
        let Some(grounded) = grounded else { return Ok(first.outcome) };
        let second = self.attempt(grounded, None, surroundings, Some(counsel))?;
        Ok(better(first, second, &self.package))
    }
}

fn better(first: Attempt, second: Attempt, package: &Package) -> Outcome {
    let Some(best) = second.best.filter(|it| !it.is_fruitless()) else { return first.outcome };
    let (said, plain, acts) = (&first.request, &second.request, !best.actions(package).is_empty());
    let used = first
        .best
        .as_ref()
        .filter(|it| acts && !it.is_fruitless() && it.plan != best.plan && !it.does_the_same_as(&best))
        .map_or(0, |it| it.covered);
    // Where every word was understood, the plain form only settles which reading is meant.
    let is_a_stranger = first.best.as_ref().is_some_and(|it| {
        it.cost < UNDERSTOOD_COST
            && !it.is_guess
            && !it.is_fruitless()
            && !it.actions(package).is_empty()
            && said.left_over(it.covered, weight::UNKNOWN).is_empty()
            && it.actions(package) != best.actions(package)
    }) && !first.others.contains(&best.plan);
    let is_asked_for =
        |step: &&Step| said.has(|it| *it == Meaning::Skill(step.skill.clone()) && !it.is_an_action(package));
    let drops_a_step = first
        .best
        .iter()
        .filter(|it| !it.is_fruitless())
        .flat_map(|it| &it.plan.steps[1..])
        .filter(is_asked_for)
        .any(|step| best.plan.steps.iter().all(|it| it.skill != step.skill));
    let is_faithful = !loses(said, plain, &best.plan, used, acts, package)
        && !oversteps(said, &best.plan, package)
        && !is_a_stranger
        && !drops_a_step
        && (acts || !is_an_order(said, package));
    let is_whole = plain.left_over(best.covered, weight::UNKNOWN).is_empty();
    let is_no_gain = first.best.as_ref().is_some_and(|it| {
        it.plan == best.plan
            || !it.is_fruitless() && !acts && it.plan.steps[0] == best.plan.steps[0] && best.plan.steps.len() == 1
    });
    let is_an_answer = first.best.as_ref().is_some_and(|it| !it.is_fruitless());
    match (first.outcome, second.outcome) {
        (outcome @ Outcome::Plan { .. }, _) if is_no_gain || !is_whole || !is_faithful && (is_an_answer || !acts) => {
            outcome
        }
        (_, Outcome::Plan { plan, mut assumptions }) if is_faithful => {
            assumptions.insert(0, format!("Read as “{}”", plain.text));
            Outcome::Plan { plan, assumptions }
        }
        (outcome @ Outcome::Plan { .. }, _) if is_an_answer => outcome,
        (Outcome::Question { text, mut choices }, _) => {
            choices.retain(|other| *other != best.plan);
            choices.insert(if is_faithful { 0 } else { choices.len().min(1) }, best.plan);
            choices.truncate(MAX_CHOICES);
            Outcome::Question { text, choices }
        }
        (Outcome::Plan { plan, .. }, _) => {
            Outcome::Question { text: UNSURE.to_owned(), choices: vec![best.plan, plan] }
        }
        (Outcome::Unsupported(_), _) if is_whole && !said.has(|it| *it == Meaning::Beyond) => {
            Outcome::Question { text: UNSURE.to_owned(), choices: vec![best.plan] }
        }
        (outcome, _) => outcome,
    }
}
