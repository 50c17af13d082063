//! Stretches of a request that ask for nothing.

use super::meaning::{AllWords, Finding, Meaning, Span};
use super::words::Word;

pub fn excuse(words: &[Word], findings: &mut Vec<Finding>) {
    excuse_examples(words, findings);
    excuse_reasons(words, findings);
    excuse_sequence_words(words, findings);
    excuse_disowning(words, findings);
    excuse_head_counts(words, findings);
    // "Phew, …"
    let is_an_outcry = words.len() > 3 && words[0].pause.is_some_and(|it| ",!".contains(it)) && !words[0].is_quoted;
    if is_an_outcry && findings.iter().all(|it| it.span.start > 0 || matches!(it.meaning, Meaning::Switch(_))) {
        silence(Span::word(0), findings);
    }
}

pub fn silence(span: Span, findings: &mut Vec<Finding>) {
    findings.retain(|finding| finding.span.words() & span.words() == 0);
    findings.extend((span.start..span.end).map(|index| Finding {
        span: Span::word(index),
        meaning: Meaning::Filler,
        cost: 0.0,
    }));
}

/// "First do this, then that" picks no first row, and "last seen before May" no last one.
fn excuse_sequence_words(words: &[Word], findings: &mut Vec<Finding>) {
    if words.first().is_some_and(|it| it.key == "first")
        && findings.iter().any(|it| it.span.start == 1 && matches!(it.meaning, Meaning::Skill(_)))
    {
        silence(Span::word(0), findings);
    }
    for index in (0..words.len()).filter(|&index| words[index].key == "last") {
        let is_dated = findings
            .iter()
            .any(|it| it.span.start == index + 2 && matches!(it.meaning, Meaning::TimeOp(_) | Meaning::Op(_)));
        let is_part = findings.iter().any(|it| it.span.start == index && it.span.len() > 1);
        if is_dated && !is_part && words[index + 1].key.ends_with("ed") {
            silence(Span::word(index), findings);
        }
    }
}

/// "I don't need the drafts, bin them" is about the drafts, and not about all else.
fn excuse_disowning(words: &[Word], findings: &mut Vec<Finding>) {
    let is_disowning = |not: &&Finding| {
        not.meaning == Meaning::Not
            && words
                .get(not.span.end)
                .is_some_and(|next| matches!(&*next.key, "need" | "want" | "use" | "sell" | "doing"))
            && words[not.span.end..].iter().any(|word| matches!(&*word.key, "them" | "it" | "those"))
    };
    let spans: Vec<_> =
        findings.iter().filter(is_disowning).map(|not| Span { end: not.span.end + 1, ..not.span }).collect();
    spans.into_iter().for_each(|span| silence(span, findings));
}

/// "So that I can find them later" gives a reason, unless it names something in particular.
fn excuse_reasons(words: &[Word], findings: &mut Vec<Finding>) {
    let starts: Vec<_> = findings.iter().filter(|it| it.meaning == Meaning::Clause).map(|it| it.span.start).collect();
    for start in starts.into_iter().filter(|start| *start > 1) {
        let last = (start..words.len())
            .find(|&index| words[index].pause.is_some() || words.get(index + 1).is_none_or(|it| it.key == "then"));
        let reason = Span { start, end: last.map_or(words.len(), |last| last + 1) };
        let is_particular = |it: &Finding| {
            matches!(it.meaning, Meaning::Name(_) | Meaning::Path(_) | Meaning::Quoted | Meaning::Number(_))
                && it.cost == 0.0
                || matches!(it.meaning, Meaning::Skill(_)) && it.span.start <= start + 1
        };
        if !findings.iter().any(|it| it.span.words() & reason.words() != 0 && is_particular(it)) {
            silence(reason, findings);
        }
    }
}

/// In "by kind (images, videos and so on)" the list only illustrates what came before, and selects nothing.
fn excuse_examples(words: &[Word], findings: &mut Vec<Finding>) {
    let words_of = |wanted: fn(&Meaning) -> bool| findings.iter().filter(|it| wanted(&it.meaning)).all_words();
    let (such_as, and_so_on) = (words_of(|it| *it == Meaning::SuchAs), words_of(|it| *it == Meaning::AndSoOn));
    let listed = such_as | and_so_on | words_of(|it| matches!(it, Meaning::Choice { .. } | Meaning::And | Meaning::Or));
    let general = words_of(|it| matches!(it, Meaning::Choice { .. } | Meaning::Field(_)));
    for start in (1..words.len()).filter(|&start| general & 1 << (start - 1) != 0) {
        let list =
            Span { start, end: (start..words.len()).find(|&index| listed & 1 << index == 0).unwrap_or(words.len()) };
        let is_an_aside =
            words[start - 1].pause.is_some_and(|pause| "(（:：".contains(pause)) && list.words() & and_so_on != 0;
        if is_an_aside || such_as & 1 << start != 0 {
            silence(list, findings);
        }
    }
}

/// "The two Lottery files" are all of them, where nothing is ranked.
fn excuse_head_counts(words: &[Word], findings: &mut Vec<Finding>) {
    let is_a_head_count = |it: &&Finding| {
        let is_spelt_out = matches!(it.meaning, Meaning::Number(_))
            && words[it.span.start].key.len() > 2
            && words[it.span.start].key.bytes().all(|it| it.is_ascii_alphabetic());
        let is_alone = findings.iter().all(|other| other.span.start != it.span.start || other.span == it.span);
        is_spelt_out
            && is_alone
            && findings.iter().any(|before| before.meaning == Meaning::Article && before.span.end == it.span.start)
    };
    let is_ranked = findings.iter().any(|it| {
        matches!(it.meaning, Meaning::Extreme { .. }) || it.meaning == Meaning::Skill(crate::grammar::LIMIT.into())
    });
    let counts: Vec<_> = findings.iter().filter(is_a_head_count).filter(|_| !is_ranked).map(|it| it.span).collect();
    counts.into_iter().for_each(|span| silence(span, findings));
}
