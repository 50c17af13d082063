//! People tell why they ask: "The auditor is coming, so could you…". Only the particulars of such a story matter.

use super::asides::silence;
use super::meaning::{Finding, Meaning, Span, Words};
use super::{Request, is_ideograph};

impl Request<'_> {
    /// Silences what is mere story. Returns the words that were kept although they stand in one.
    pub(super) fn excuse_stories(&mut self) -> Words {
        let (clauses, mut kept) = (self.clauses(), 0);
        let has_a_wish = |clause: &Span| {
            self.asks(*clause)
                && self.within(*clause).any(|it| {
                    matches!(it.meaning, Meaning::Skill(_) | Meaning::Name(_) | Meaning::Question)
                        || it.meaning.is_from_a_table()
                })
        };
        let Some(wish) = clauses.iter().copied().find(|clause| clauses.len() > 1 && has_a_wish(clause)) else {
            return 0;
        };
        // What comes before the wish needs no verb to be a story, if it has nothing that a plan could use.
        let is_usable =
            |it: &Finding| it.cost == 0.0 && !it.meaning.is_tentative() && it.meaning.weight() > super::weight::UNKNOWN;
        let is_a_prelude =
            |clause: Span| clause.end <= wish.start && clause.len() > 1 && !self.within(clause).any(is_usable);
        let dictation =
            self.having(|it| *it == Meaning::Marker(belay_intent::Marker::Saying)).map(|it| it.span.start).min();
        let colon = self.words.iter().position(|word| word.pause.is_some_and(|it| ":：".contains(it)));
        let limit = dictation.into_iter().chain(colon).min().unwrap_or(usize::MAX);
        let stories: Vec<_> = clauses
            .into_iter()
            .filter(|it| it.start <= limit && !self.asks(*it) && (self.tells(*it) || is_a_prelude(*it)))
            .collect();
        let told = stories.iter().fold(0, |words, story| words | story.words());
        let refers_back = self.words_of(|it| *it == Meaning::Referring) & !told != 0;
        for story in stories {
            let particulars = self.particulars(story, refers_back);
            let joints = self.words_of(|it| {
                it.weight() == 0.0
                    || particulars != 0 && it.is_connective() && it.column().is_none() && *it != Meaning::Not
            });
            kept |= particulars;
            let idle = (story.start..story.end).filter(|index| (particulars | joints) >> index & 1 == 0);
            idle.for_each(|index| silence(Span::word(index), &mut self.findings));
            self.name_words.retain(|it| it.span.words() & story.words() & !particulars == 0);
        }
        kept
    }

    fn within(&self, clause: Span) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |it| clause.holds(it.span))
    }

    fn asks(&self, clause: Span) -> bool {
        let is_a_joint =
            |index: usize| self.words[index].key == "so" || self.covering(index).any(|it| it.meaning == Meaning::And);
        let start = (clause.start..clause.end).find(|index| !is_a_joint(*index));
        let opens_it = |it: &Finding| {
            Some(it.span.start) == start
                && it.cost == 0.0
                && matches!(it.meaning, Meaning::Question | Meaning::Skill(_))
        };
        let is_passive = |it: &Finding| {
            it.meaning == Meaning::Auxiliary
                && self.covering(it.span.end).any(|verb| matches!(verb.meaning, Meaning::Skill(_)))
        };
        self.words[clause.end - 1].pause.is_some_and(|it| "?？".contains(it))
            || self.within(clause).any(|it| it.meaning == Meaning::Asking || opens_it(it) || is_passive(it))
    }

    /// It has a subject and a verb, and neither makes an exception, gives a new value nor is a wish of its own.
    fn tells(&self, clause: Span) -> bool {
        let particulars = self.particulars(clause, false);
        let leads_to_one = |it: &Finding| particulars >> it.span.end.min(127) != 0;
        let follows_to = |it: &Finding| it.span.start > clause.start + 1 && self.words[it.span.start - 1].key == "to";
        let is_an_order = |it: &Finding| {
            let has_a_subject = self
                .having(|it| matches!(it, Meaning::Speaker | Meaning::Telling))
                .any(|before| (it.span.start.saturating_sub(1)..=it.span.start).contains(&before.span.end));
            !has_a_subject
                && !follows_to(it)
                && self.words.get(it.span.end).is_some_and(|next| matches!(&*next.key, "them" | "it" | "those"))
        };
        let is_chinese = self.words[clause.start].key.starts_with(is_ideograph);
        let matters = |it: &Finding| match it.meaning {
            Meaning::Not => leads_to_one(it),
            Meaning::Skill(_) => (follows_to(it) || is_chinese) && particulars != 0 || is_an_order(it),
            Meaning::Becomes => it.span.len() > 1,
            _ => false,
        };
        let gives_a_purpose = clause.start == 0 && self.words[0].key == "to";
        (gives_a_purpose || self.within(clause).any(|it| matches!(it.meaning, Meaning::Telling | Meaning::Speaker)))
            && !self.within(clause).any(matters)
    }

    /// With `refers_back`, the request goes on to say "them" or "it", and so needs what the story was about.
    fn particulars(&self, story: Span, refers_back: bool) -> Words {
        let is_definite = |span: Span| self.follows_an_article(span);
        let is_particular = |it: &&Finding| match &it.meaning {
            Meaning::Period(period) => {
                !["today", "tomorrow"].contains(&period.as_str())
                    || self.within(story).any(|it| it.meaning == Meaning::Marker(belay_intent::Marker::From))
            }
            Meaning::Name(_) => it.cost == 0.0 && (self.is_capitalised(it.span) || is_definite(it.span) || refers_back),
            Meaning::Table(_)
                if self
                    .within(story)
                    .any(|value| matches!(value.meaning, Meaning::Value { .. }) && value.span.end == it.span.start) =>
            {
                true
            }
            Meaning::Table(_) | Meaning::Column(_) => it.cost < 0.5 && refers_back,
            Meaning::Value { is_whole, .. } => {
                it.cost < 0.5 && *is_whole || self.is_capitalised(it.span) && it.cost < 1.0
            }
            Meaning::Number(_) => self.quote(it.span).starts_with(|it: char| it.is_ascii_digit()),
            Meaning::Choice { .. } | Meaning::Idiom { .. } => it.cost == 0.0,
            Meaning::Size(_) | Meaning::Age(_) | Meaning::Percent(_) | Meaning::Quoted | Meaning::Path(_) => true,
            Meaning::Person(name) => name != "me",
            _ => false,
        };
        let is_a_thing = |index: &usize| {
            let span = Span::word(*index);
            let is_plural = self.words[*index].key.ends_with('s') && !self.words[*index].key.ends_with("'s");
            let is_named = self.is_capitalised(span) && *index > story.start
                || self.words[*index].key.contains(|it: char| it.is_ascii_digit());
            self.is_unknown(*index)
                && (is_named && (refers_back || self.is_in_a_name(span) || !self.is_capitalised(span))
                    || refers_back && is_plural && self.is_in_a_name(span)
                    || is_definite(span)
                        && (refers_back && (is_plural || *index > story.start + 3)
                            || is_plural && self.is_in_a_name(span)))
        };
        let things = (story.start..story.end).filter(is_a_thing).fold(0, |words: Words, index| words | 1 << index);
        self.within(story).filter(is_particular).fold(things, |words, it| words | it.span.words())
    }
}
