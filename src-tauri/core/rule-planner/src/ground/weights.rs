//! What it costs a plan to leave each word unused.

use belay_intent::NameKind;

use super::{Finding, Meaning, Request, Span, is_ideograph, weight};

const IN_PASSING: f32 = 0.2;

impl Request<'_> {
    pub(super) fn weigh(&self) -> Vec<f32> {
        let known: Vec<_> = (0..self.words.len()).map(|index| self.weigh_word(index)).collect();
        let mut weights: Vec<_> = known.iter().map(|known| known.unwrap_or(weight::UNKNOWN)).collect();
        (0..self.words.len())
            .filter(|&index| self.continues_a_word(index) || self.is_a_beneficiary(index))
            .for_each(|index| weights[index] = IN_PASSING);
        let figurative = self.words_of(|it| matches!(it, Meaning::Idiom { .. }));
        let is_light = |index: usize| known[index].is_none_or(|it| it < weight::CUE || figurative >> index & 1 == 1);
        for clause in self.clauses().into_iter().filter(|clause| clause.len() < self.words.len()) {
            if self.is_an_aside(clause) && (clause.start..clause.end).all(is_light) {
                weights[clause.start..clause.end].iter_mut().for_each(|weight| *weight = weight.min(IN_PASSING));
            }
        }
        weights
    }

    /// What its longest reading weighs, or the lightest of several.
    fn weigh_word(&self, index: usize) -> Option<f32> {
        let readings = || self.covering(index).filter(|finding| self.weigh_finding(finding).is_finite());
        let longest = readings().map(|finding| finding.span.len()).max()?;
        let lightest = readings()
            .filter(|it| it.span.len() == longest)
            .map(|it| self.weigh_finding(it))
            .fold(f32::INFINITY, f32::min);
        // In "number of" it is the first word that counts.
        let is_small =
            |index: usize| self.covering(index).any(|it| it.span.len() == 1 && it.meaning.weight() == weight::NONE);
        let has_a_head = |it: &Finding| (it.span.start..it.span.end).any(|index| !is_small(index));
        if is_small(index)
            && readings().any(|it| it.span.len() > 1 && matches!(it.meaning, Meaning::Skill(_)) && has_a_head(it))
        {
            return Some(weight::NONE);
        }
        // A name that is also an everyday word, such as Archive or Type, is still a name when capitalised.
        let is_proper = index > 0 && self.is_capitalised(Span::word(index));
        let names_a_place = readings().any(|it| matches!(it.meaning, Meaning::Name(_)) && it.cost == 0.0);
        Some(if is_proper && names_a_place { weight::ESSENTIAL } else { lightest })
    }

    /// Infinite for a reading that has no say in its words' weight.
    fn weigh_finding(&self, finding: &Finding) -> f32 {
        match &finding.meaning {
            // A word that means something anyway does not weigh less for what else it could mean.
            meaning if meaning.is_tentative() && self.has_plain_reading(finding.span) => f32::INFINITY,
            _ if finding.cost > 0.0 && !matches!(finding.meaning, Meaning::Hint(_)) => {
                finding.meaning.weight().min(weight::UNKNOWN)
            }
            Meaning::Name(index) if self.catalog[*index].kind == NameKind::File => weight::CUE,
            Meaning::Hint(_)
            | Meaning::Telling
            | Meaning::Asking
            | Meaning::Pivot
            | Meaning::Referring
            | Meaning::Narrowing
            | Meaning::Opener
            | Meaning::Auxiliary
            | Meaning::Article => f32::INFINITY,
            // "Where did I put it?"
            Meaning::Skill(_) if self.is_a_question() && self.is_in_the_past(finding.span) => weight::SLIGHT,
            // In a request about a table, "the club" need not be the folder Club.
            Meaning::Name(_)
                if self.is_a_question()
                    && self.follows_an_article(finding.span)
                    && self
                        .having(|it| matches!(it, Meaning::Table(_)))
                        .any(|it| it.cost == 0.0 && it.span != finding.span) =>
            {
                weight::SLIGHT
            }
            Meaning::Indefinite | Meaning::Story if self.is_a_question() => weight::NONE,
            // In "but keep one" it is the verb that carries the meaning.
            Meaning::Not
                if self
                    .having(|it| matches!(it, Meaning::Skill(_)))
                    .any(|it| it.span.start == finding.span.end && it.span.len() > 1) =>
            {
                weight::SLIGHT
            }
            meaning => meaning.weight(),
        }
    }

    fn is_an_aside(&self, clause: Span) -> bool {
        let is_an_opening = clause.start == 0
            && clause.len() > 2
            && self.words[clause.end - 1].pause.is_some_and(|it| ".!—".contains(it));
        // "…, it is for my mother", but not "…, the work ones".
        let is_an_afterthought = clause.start > 2
            && self.words[clause.start - 1].pause.is_some_and(|it| ".!".contains(it) || it == ',' && clause.len() > 2)
            && clause.words() & self.words_of(|it| *it == Meaning::Narrowing) == 0
            && (clause.start..clause.end).all(|index| {
                !self.is_in_a_name(Span::word(index))
                    && self
                        .covering(index)
                        .all(|it| !matches!(it.meaning, Meaning::Column(_) | Meaning::Numbered(_)) || it.cost > 0.4)
            })
            && (clause.len() == 1
                || self.words_of(|it| matches!(it, Meaning::Telling | Meaning::Referring)) & clause.words() != 0);
        is_an_opening
            || is_an_afterthought
            || clause.len() > 1
                && self.covering(clause.start).any(|it| matches!(it.meaning, Meaning::Speaker | Meaning::Clause))
    }

    /// "For the accountant", where nothing is called that.
    pub fn is_a_beneficiary(&self, index: usize) -> bool {
        let follows =
            |meaning: Meaning, end: usize| self.findings.iter().any(|it| it.meaning == meaning && it.span.end == end);
        follows(Meaning::Beneficiary, index)
            && self.covering(index).next().is_none()
            && !self.is_in_a_name(Span::word(index))
            && self.quote(Span::word(index)).starts_with(char::is_lowercase)
            && self.covering(index + 1).all(|it| !matches!(it.meaning, Meaning::Choice { .. } | Meaning::Table(_)))
    }

    /// Chinese has no spaces, so a run of unknown characters is one word.
    pub fn continues_a_word(&self, index: usize) -> bool {
        let is_part = |index: usize| {
            self.words.get(index).is_some_and(|it| !it.is_quoted && it.key.starts_with(is_ideograph))
                && self.covering(index).next().is_none()
        };
        index > 0 && is_part(index - 1) && is_part(index) && self.words[index - 1].pause.is_none()
    }

    fn is_in_the_past(&self, verb: Span) -> bool {
        self.having(|it| *it == Meaning::Speaker).any(|it| it.span.end == verb.start)
            || self.words.get(verb.end).is_some_and(|next| "了过".contains(&next.key))
    }

    fn has_plain_reading(&self, span: Span) -> bool {
        let is_plain = |it: &&Finding| !it.meaning.is_tentative() && !matches!(it.meaning, Meaning::Field(_));
        self.findings.iter().filter(is_plain).any(|it| it.span == span && it.cost == 0.0)
    }
}
