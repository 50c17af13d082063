//! People ramble, abbreviate and use words that no list has. A small model is good at saying such a request plainly, and
//! apt to add or lose something on the way. So what it adds is struck out, and if it loses anything the person is asked.

use belay_intent::{Cause, Flow, Marker, Package, Plan, Risk, Step, singular};
use belay_model::{ModelError, Prompt};

use crate::decide::{MAX_CHOICES, UNSURE, is_an_action, is_an_order};
use crate::ground::{Finding, Meaning, Request, Span, Word, Words, weight};
use crate::{Attempt, Counsel, Outcome, Planner, Surroundings};

const MAX_TOKENS: usize = 56;
/// A verb that asks for no more skills than this is not the model's to replace.
const PLAIN_VERB_SENSES: usize = 2;
const UNDERSTOOD_COST: f32 = 6.0;

pub fn prompt() -> Result<Prompt, toml::de::Error> {
    toml::from_str(include_str!("../words/restating.toml"))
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
                only_looks && request.having(|it| is_an_action(it, package)).any(is_an_order)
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
        |step: &&Step| said.words_of(|it| *it == Meaning::Skill(step.skill.clone()) && !is_an_action(it, package)) != 0;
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
        (Outcome::Unsupported(_), _) if is_whole && said.words_of(|it| *it == Meaning::Beyond) == 0 => {
            Outcome::Question { text: UNSURE.to_owned(), choices: vec![best.plan] }
        }
        (outcome, _) => outcome,
    }
}

/// The same word, or the same but for a slip, an ending or its vowels.
fn is_alike(one: &Word, other: &Word) -> bool {
    let (one, other) = (singular(&one.key), singular(&other.key));
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let are_words = short.len() > 2 && [&short, &long].iter().all(|it| it.bytes().all(|it| it.is_ascii_alphabetic()));
    let is_near = || long.starts_with(&short) || strsim::osa_distance(&short, &long) <= long.len() / 3;
    short == long || are_words && short[..1] == long[..1] && is_near()
}

/// Values and names, which only the person can supply.
fn is_particular(meaning: &Meaning) -> bool {
    use Meaning::*;
    matches!(meaning, Name(_) | Path(_) | Quoted | Person(_) | Choice { .. } | Value { .. } | Vague | Beyond)
        || matches!(meaning, Number(_) | Percent(_) | Size(_) | Period(_) | Age(_) | Month(_))
}

/// Words of the request keep their own spelling.
fn without_inventions(plain: &Request, said: &Request) -> String {
    let (mut text, mut end) = (String::new(), 0);
    for (index, word) in plain.words.iter().enumerate() {
        let is_meant = |it: &Finding| {
            !matches!(it.meaning, Meaning::Name(_) | Meaning::Quoted)
                && said.findings.iter().any(|own| own.meaning == it.meaning)
        };
        let is_plain =
            |it: &Finding| it.cost == 0.0 && !is_particular(&it.meaning) && !matches!(it.meaning, Meaning::Alias(_));
        let is_kept = plain.covering(index).any(|it| is_plain(it) || is_meant(it))
            && !plain.covering(index).any(|it| {
                matches!(it.meaning, Meaning::Name(_))
                    && plain.weight(index) >= weight::ESSENTIAL
                    && plain.quote(it.span).starts_with(char::is_uppercase)
            });
        let same: Vec<_> = (0..said.words.len())
            .filter(|&own| said.words[own].key == word.key)
            .map(|own| said.quote(Span::word(own)))
            .collect();
        let spelt = plain.quote(Span::word(index));
        text += &plain.text[end..word.range.start];
        text += match same.first() {
            Some(own) if !same.contains(&spelt) && (index > 0 || plain.is_unknown(index)) => own,
            Some(_) => spelt,
            None if said.words.iter().enumerate().any(|(at, own)| is_alike(own, word) && said.is_a_beneficiary(at)) => {
                ""
            }
            None if is_kept || said.words.iter().any(|own| is_alike(own, word)) || said.text.contains(spelt) => spelt,
            None => "",
        };
        end = word.range.end;
    }
    (text + &plain.text[end..]).trim().to_owned()
}

/// Whether the plain form lacks something that matters. `used` are the words that the request's own best plan used.
fn loses(said: &Request, plain: &Request, plan: &Plan, used: Words, acts: bool, package: &Package) -> bool {
    let is_kept = |index: usize| {
        let word = &said.words[index];
        plain.words.iter().any(|other| is_alike(word, other))
            || word.is_quoted && plain.text.contains(said.quote(Span::word(index)))
    };
    let is_said_otherwise = |it: &Finding| {
        !matches!(it.meaning, Meaning::Name(_) | Meaning::Quoted)
            && plain.findings.iter().any(|other| other.meaning == it.meaning)
    };
    let qualifies_a_table = |it: &Finding| {
        acts && matches!(it.meaning, Meaning::Value { .. })
            && said.covering(it.span.end).any(|next| matches!(next.meaning, Meaning::Table(_)))
    };
    let is_heavy = |it: &Finding| {
        it.cost == 0.0
            && (qualifies_a_table(it)
                || said.weight(it.span.start) >= weight::CUE
                || it.span.words() & used != 0 && said.weight(it.span.start) >= weight::UNKNOWN)
    };
    let precedes = |span: Span, gap: usize, wanted: &dyn Fn(&Meaning) -> bool| {
        said.having(wanted).any(|next| {
            (span.end..=span.end + gap).contains(&next.span.start)
                && is_heavy(next)
                && said.words[span.end - 1..next.span.start].iter().all(|it| it.pause.is_none())
        })
    };
    let is_done = |it: &Finding| matches!(&it.meaning, Meaning::Skill(id) | Meaning::Hint(id) if plan.steps.iter().any(|step| step.skill == *id));
    let matters = |it: &Finding| match &it.meaning {
        Meaning::Op(_) | Meaning::TimeOp(_)
            if plain.words_of(|it| matches!(it, Meaning::Op(_) | Meaning::TimeOp(_))) != 0 =>
        {
            false
        }
        Meaning::Not | Meaning::Op(_) | Meaning::TimeOp(_) => precedes(it.span, 2, &is_particular),
        Meaning::Extreme { .. } => true,
        verb if is_an_action(verb, package) => {
            said.starts_an_order(it.span.start)
                && !said.covering(it.span.start).any(is_done)
                && (it.span.start > 0
                    || !acts
                    || said.covering(0).filter(|it| is_an_action(&it.meaning, package)).count() <= PLAIN_VERB_SENSES)
        }
        Meaning::Skill(_) => it.span.len() > 1 && !said.covering(it.span.start).any(is_done) && plan.steps.len() == 1,
        meaning => is_particular(meaning),
    };
    let is_lost = |it: &&Finding| {
        is_heavy(it)
            && matters(it)
            && !(it.span.start..it.span.end).all(is_kept)
            && !said.covering(it.span.start).any(|same| {
                same.span.joined(it.span) == same.span
                    && same.meaning.weight() >= weight::CUE
                    && is_said_otherwise(same)
            })
    };
    let describes = |index: &usize| {
        let span = Span::word(*index);
        let is_a_thing = |it: &Meaning| matches!(it, Meaning::Choice { .. } | Meaning::Table(_));
        let is_wordlike = said.words[*index].key.len() > 2 && said.words[*index].key.is_ascii();
        said.is_unknown(*index)
            && is_wordlike
            && said.weight(*index) >= weight::UNKNOWN
            && !is_kept(*index)
            && (said.is_in_a_name(span)
                || acts
                    && *index > 0
                    && (precedes(span, 0, &is_a_thing)
                        || said
                            .covering(span.end)
                            .any(|it| matches!(it.meaning, Meaning::Hint(_)) && said.is_filler(it.span))
                            && said.follows_an_article(span)))
    };
    let is_a_datum = |index: &usize| {
        let word = &said.words[*index];
        acts && !is_kept(*index)
            && said.is_unknown(*index)
            && word.key.contains(|it: char| it.is_ascii_digit() || it == '@')
    };
    (0..said.words.len()).any(|index| is_a_datum(&index))
        || said.findings.iter().any(|it| is_lost(&it))
        || (0..said.words.len()).any(|index| describes(&index))
}

/// It removes or sends with no word of the request for that, or answers a question with a change.
fn oversteps(said: &Request, plan: &Plan, package: &Package) -> bool {
    let mut actions =
        plan.steps.iter().filter_map(|step| package.manifest(&step.skill)).filter(|it| it.risk.needs_approval());
    actions.any(|action| {
        let is_grave = action.risk == Risk::Notify || action.gives == Flow::Nothing && action.params.is_empty();
        (is_grave || said.is_a_question()) && said.words_of(|it| *it == Meaning::Skill(action.id.clone())) == 0
    })
}
