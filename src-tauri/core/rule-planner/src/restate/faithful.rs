//! Whether a plain form says what the request said: no more and no less.

use belay_intent::{Flow, Package, ParamKind, Plan, Risk, Step, singular};

use crate::ground::{Finding, Meaning, Request, Span, Word, Words, weight};

/// A verb that asks for no more skills than this is not the model's to replace.
const PLAIN_VERB_SENSES: usize = 2;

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
pub fn without_inventions(plain: &Request, said: &Request) -> String {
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
                    && plain.is_capitalised(it.span)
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
pub fn loses(said: &Request, plain: &Request, plan: &Plan, used: Words, acts: bool, package: &Package) -> bool {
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
        Meaning::Op(_) | Meaning::TimeOp(_) if plain.has(|it| matches!(it, Meaning::Op(_) | Meaning::TimeOp(_))) => {
            false
        }
        Meaning::Not | Meaning::Op(_) | Meaning::TimeOp(_) => precedes(it.span, 2, &is_particular),
        Meaning::Extreme { .. } => true,
        verb if verb.is_an_action(package) => {
            said.starts_an_order(it.span.start)
                && !said.covering(it.span.start).any(is_done)
                && (it.span.start > 0
                    || !acts
                    || said.covering(0).filter(|it| it.meaning.is_an_action(package)).count() <= PLAIN_VERB_SENSES)
        }
        Meaning::Skill(_) => it.span.len() > 1 && !said.covering(it.span.start).any(is_done) && plan.steps.len() == 1,
        meaning => is_particular(meaning),
    };
    let is_lost = |it: &&Finding| {
        is_heavy(it)
            && matters(it)
            && !(it.span.start..it.span.end).all(is_kept)
            && !said
                .covering(it.span.start)
                .any(|same| same.span.holds(it.span) && same.meaning.weight() >= weight::CUE && is_said_otherwise(same))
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
    loses_a_new_folder(said, plan, package)
        || (0..said.words.len()).any(|index| is_a_datum(&index))
        || said.findings.iter().any(|it| is_lost(&it))
        || (0..said.words.len()).any(|index| describes(&index))
}

/// The request asks for a folder by name, and the plan puts nothing in any.
fn loses_a_new_folder(said: &Request, plan: &Plan, package: &Package) -> bool {
    let has_a_destination = |step: &Step| {
        let mut params = package.manifest(&step.skill).into_iter().flat_map(|it| &it.params);
        params.any(|it| {
            matches!(it.kind, ParamKind::Destination | ParamKind::Mailbox) && step.args.contains_key(&it.name)
        })
    };
    (0..said.words.len()).any(|index| said.names_a_new_folder(Span::word(index), package))
        && !plan.steps.iter().any(has_a_destination)
}

/// It removes or sends with no word of the request for that, or answers a question with a change.
pub fn oversteps(said: &Request, plan: &Plan, package: &Package) -> bool {
    let mut actions =
        plan.steps.iter().filter_map(|step| package.manifest(&step.skill)).filter(|it| it.risk.needs_approval());
    actions.any(|action| {
        let is_grave = action.risk == Risk::Notify || action.gives == Flow::Nothing && action.params.is_empty();
        (is_grave || said.is_a_question()) && !said.has(|it| *it == Meaning::Skill(action.id.clone()))
    })
}
