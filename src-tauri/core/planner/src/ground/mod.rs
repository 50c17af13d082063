//! Grounding: ordinary code finds everything that a request might be mentioning. It decides nothing.

mod asides;
mod meaning;
mod mentions;
mod quantities;
mod story;
mod tables;
mod vocabulary;
mod words;

use belay_intent::{Catalog, Field, FieldKind, Marker, Name, NameKind, singular};
use jiff::civil::DateTime;

pub use meaning::{Finding, Meaning, Span, Words, weight};
pub use mentions::Mentions;
pub use vocabulary::Vocabulary;
pub use words::{Word, is_ideograph};

/// How many small words may stand between a value and a word that qualifies it.
const REACH: usize = 5;
const PART_OF_A_PHRASE_COST: f32 = 1.2;

pub struct Request<'a> {
    text: &'a str,
    pub words: Vec<Word>,
    pub findings: Vec<Finding>,
    /// Where it mentions a word of some file's name.
    pub name_words: Vec<Finding>,
    pub catalog: Catalog,
    pub now: DateTime,
    /// What it costs a plan to leave each word unused.
    weights: Vec<f32>,
    connectives: Words,
}

impl<'a> Request<'a> {
    pub fn ground(mentions: Mentions<'a>, catalog: Catalog, vocabulary: &Vocabulary, now: DateTime) -> Self {
        let mut findings = mentions.findings.clone();
        findings.extend(tables::findings(&mentions, &catalog));
        catalog.iter().enumerate().for_each(|(index, name)| findings.extend(mentions.of_name(index, name)));
        let name_words = findings
            .extract_if(.., |it| matches!(it.meaning, Meaning::Name(index) if catalog[index].kind == NameKind::Word))
            .collect();
        let Mentions { text, words, unknown, .. } = mentions;
        for (index, word) in words.iter().enumerate() {
            let is_path = word.key.len() > 1 && (word.key.starts_with('/') || word.is_quoted && word.key.contains('/'));
            let path = is_path.then(|| Meaning::Path(text[word.range.clone()].to_owned()));

            let address = word
                .is_an_address()
                .then(|| Meaning::Person(text[word.range.clone()].trim_matches(['<', '>']).to_owned()));
            let meanings = path.into_iter().chain(address).chain(word.is_quoted.then_some(Meaning::Quoted));
            findings.extend(meanings.map(|meaning| Finding { span: Span::word(index), meaning, cost: 0.0 }));
        }
        quantities::add(&words, &mut findings, now);
        for index in unknown {
            // A verb in which people tell their own story is no order and no name.
            if findings.iter().any(|it| it.meaning == Meaning::Speaker && it.span.end == index) {
                findings.push(Finding { span: Span::word(index), meaning: Meaning::Story, cost: 0.0 });
            } else if findings.iter().all(|finding| {
                finding.span.words() & 1 << index == 0 || finding.meaning.is_from_a_table() && finding.cost >= 1.0
            }) {
                findings.extend(vocabulary.near_misses(&words[index], index));
            }
        }
        asides::excuse(&words, &mut findings);
        tax_parts_of_phrases(&mut findings, &catalog);
        let mut request = Self { text, words, findings, name_words, catalog, now, weights: Vec::new(), connectives: 0 };
        let told = request.excuse_stories()
            & !request.words_of(|it| {
                matches!(
                    it,
                    Meaning::Number(_) | Meaning::Period(_) | Meaning::Age(_) | Meaning::Size(_) | Meaning::Quoted
                )
            });
        request.connectives = request.words_of(Meaning::is_connective);
        request.weights = request.weigh();
        let in_a_story = request.weights.iter_mut().enumerate().filter(|(index, _)| told >> index & 1 == 1);
        in_a_story.for_each(|(_, weight)| *weight = weight.min(weight::UNKNOWN));
        request
    }

    /// A word weighs what its longest reading does, or the lightest of several. Small talk weighs little.
    fn weigh(&self) -> Vec<f32> {
        let weight_of = |finding: &Finding| match &finding.meaning {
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
        };
        let weigh_word = |index| {
            let readings = || self.covering(index).filter(|finding| weight_of(finding).is_finite());
            let longest = readings().map(|finding| finding.span.len()).max()?;
            let lightest =
                readings().filter(|it| it.span.len() == longest).map(weight_of).fold(f32::INFINITY, f32::min);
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
            let is_proper = index > 0 && self.quote(Span::word(index)).starts_with(char::is_uppercase);
            let names_a_place = readings().any(|it| matches!(it.meaning, Meaning::Name(_)) && it.cost == 0.0);
            Some(if is_proper && names_a_place { weight::ESSENTIAL } else { lightest })
        };
        let known: Vec<_> = (0..self.words.len()).map(weigh_word).collect();
        let mut weights: Vec<_> = known.iter().map(|known| known.unwrap_or(weight::UNKNOWN)).collect();
        (0..self.words.len()).filter(|&index| self.continues_a_word(index)).for_each(|index| weights[index] = 0.2);
        for clause in self.clauses().into_iter().filter(|clause| clause.len() > 1 && clause.len() < self.words.len()) {
            let is_an_opening = clause.start == 0
                && clause.len() > 2
                && self.words[clause.end - 1].pause.is_some_and(|it| ".!—".contains(it));
            let is_an_aside = is_an_opening
                || self.covering(clause.start).any(|it| matches!(it.meaning, Meaning::Speaker | Meaning::Clause));
            let figurative = self.words_of(|it| matches!(it, Meaning::Idiom { .. }));
            let is_light =
                |index: usize| known[index].is_none_or(|it| it < weight::CUE || figurative >> index & 1 == 1);
            if is_an_aside && (clause.start..clause.end).all(is_light) {
                weights[clause.start..clause.end].iter_mut().for_each(|weight| *weight = weight.min(0.2));
            }
        }
        weights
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

    /// The first word that weighs anything, which in an order is its verb.
    pub fn verb(&self) -> Option<usize> {
        let first = (0..self.words.len()).find(|&index| self.weight(index) > 0.5)?;
        let is_article = |index: usize| {
            matches!(&*self.words[index].key, "the" | "all" | "my" | "show" | "list" | "many" | "of" | "any")
        };
        let key = &self.words[first].key;
        ((first == 0 || !is_article(first - 1)) && singular(key) == *key).then_some(first)
    }

    /// What a question is about: "which client", "who", "the top 3 products".
    pub fn subject(&self) -> Option<Span> {
        let is_led = |noun: &&Finding| {
            let leads = |it: &Finding| match &it.meaning {
                Meaning::Question => {
                    it.span == noun.span
                        || it.span.end == noun.span.start && self.markers_before(noun.span).0.contains(&Marker::By)
                }
                Meaning::Number(_) | Meaning::Extreme { is_time: false, .. } => {
                    it.span.end == noun.span.start && self.weight(it.span.start) > 0.0
                }
                _ => false,
            };
            self.findings.iter().any(leads)
        };
        let is_who = |it: &&Finding| {
            matches!(it.meaning, Meaning::Field(_))
                && self.having(|it| *it == Meaning::Question).any(|other| other.span == it.span)
        };
        // "Who are the best" names its subject later.
        let is_open = |span: Span| {
            self.words[span.start].key == "who"
                && self.words.get(span.end).is_some_and(|next| matches!(&*next.key, "is" | "are"))
        };
        let is_a_thing = |it: &Meaning| {
            matches!(it, Meaning::Table(_))
                || matches!(it, Meaning::Column(name) if self.is_text(name))
                || *it == Meaning::Field("folder".into())
        };
        self.having(is_a_thing)
            .filter(is_led)
            .chain(self.findings.iter().filter(is_who))
            .map(|noun| noun.span)
            .filter(|span| !is_open(*span))
            .min_by_key(|span| span.start)
    }

    fn is_text(&self, column: &str) -> bool {
        self.has_column(column, |it| it.kind == FieldKind::Text)
    }

    pub fn has_column(&self, column: &str, fits: impl Fn(&Field) -> bool) -> bool {
        self.catalog.iter().any(|name| matches!(&name.kind, NameKind::Table { fields, .. } if fields.iter().any(|it| it.name == column && fits(it))))
    }

    /// The words of other clauses than the one with `verb` that only tell a story: "it went out this morning".
    pub fn story_around(&self, verb: Words) -> Words {
        let matters = self.words_of(|it| {
            it.is_from_a_table() && !matches!(it, Meaning::Column(_) | Meaning::Via(_))
                || matches!(it, Meaning::Name(_) | Meaning::Quoted | Meaning::Person(_))
        });
        let numbers = self.words_of(|it| matches!(it, Meaning::Number(_)))
            & !self.words_of(|it| matches!(it, Meaning::Period(_) | Meaning::Age(_) | Meaning::Filler));
        let earlier = self.clauses().into_iter().take_while(|clause| clause.words() & verb == 0);
        earlier.fold(0, |words, clause| words | clause.words()) & !matters & !numbers
    }

    /// Whether the rest of the clause that `span` is in is small talk: "my desk is a mess".
    pub fn is_the_topic(&self, span: Span) -> bool {
        let clause = self.clauses().into_iter().find(|it| it.joined(span) == *it && it.len() < self.words.len());
        clause.is_some_and(|it| self.weight_left(!it.words() | span.words()) < weight::SLIGHT)
    }

    fn clauses(&self) -> Vec<Span> {
        let is_dictated = |index: usize| {
            self.having(|it| matches!(it, Meaning::Person(name) if name != "me")).any(|it| it.span.end <= index)
        };
        let starts_one = |index: usize| {
            let pivots = |it: &Finding| {
                it.meaning == Meaning::Pivot
                    && index > 1
                    && self.words[index - 1].key != "so"
                    && !is_dictated(index)
                    && self.covering(index).all(|longer| {
                        !matches!(longer.meaning, Meaning::Skill(_) | Meaning::AndSoOn) || longer.span == it.span
                    })
            };
            self.words[index - 1].pause.is_some()
                || self
                    .covering(index)
                    .any(|it| it.span.start == index && (it.meaning == Meaning::Clause || pivots(it)))
        };
        let mut edges: Vec<_> = (1..self.words.len()).filter(|&index| starts_one(index)).collect();
        edges.insert(0, 0);
        edges.push(self.words.len());
        edges.windows(2).map(|edge| Span { start: edge[0], end: edge[1] }).collect()
    }

    pub fn having(&self, wanted: impl Fn(&Meaning) -> bool) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| wanted(&finding.meaning))
    }

    pub fn words_of(&self, wanted: impl Fn(&Meaning) -> bool) -> Words {
        self.having(wanted).fold(0, |words, finding| words | finding.span.words())
    }

    pub fn covering(&self, index: usize) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| (finding.span.start..finding.span.end).contains(&index))
    }

    pub fn names(&self) -> impl Iterator<Item = (&Finding, &Name)> {
        self.findings.iter().filter_map(|it| {
            if let Meaning::Name(index) = it.meaning { Some((it, &self.catalog[index])) } else { None }
        })
    }

    /// Whether only a few small words, and no punctuation, stand between the two.
    pub fn are_near(&self, one: Span, other: Span) -> bool {
        one.gap(other).is_some_and(|gap| {
            let is_unbroken =
                self.words[gap.start - 1..gap.end].iter().all(|word| word.pause.is_none_or(|it| ":：".contains(it)));
            gap.len() <= REACH && gap.words() & !self.connectives == 0 && is_unbroken
        })
    }

    pub fn near(&self, span: Span, wanted: impl Fn(&Meaning) -> bool) -> impl Iterator<Item = &Finding> {
        self.having(wanted).filter(move |finding| self.are_near(finding.span, span))
    }

    /// The roles that the nearest small words before `span` give it, and those words.
    pub fn markers_before(&self, span: Span) -> (Vec<Marker>, Words) {
        for end in (1..=span.start).rev().take(REACH) {
            let role = |finding: &Finding| match finding.meaning {
                Meaning::Marker(marker) => Some((marker, finding.span)),
                Meaning::Skill(_) => Some((Marker::Verb, finding.span)),
                _ => None,
            };
            let roles: Vec<_> =
                self.findings.iter().filter(|finding| finding.span.end == end).filter_map(role).collect();
            if !roles.is_empty() {
                let small = roles.iter().filter(|(marker, _)| *marker != Marker::Verb);
                return (
                    roles.iter().map(|(marker, _)| *marker).collect(),
                    small.fold(0, |words, (_, span)| words | span.words()),
                );
            }
            if self.weights[end - 1] > weight::SLIGHT {
                break;
            }
        }
        (Vec::new(), 0)
    }

    pub fn follows_an_article(&self, span: Span) -> bool {
        self.having(|it| *it == Meaning::Article).any(|it| it.span.end == span.start)
    }

    pub fn is_in_a_name(&self, span: Span) -> bool {
        self.name_words.iter().filter(|it| it.cost < 1.0).fold(0, |words, it| words | it.span.words()) & span.words()
            == span.words()
    }

    pub fn asks_for_help(&self) -> bool {
        let words = self.words_of(|it| *it == Meaning::Help);
        words != 0 && self.weight_left(words) < weight::SLIGHT
    }

    pub fn is_a_question(&self) -> bool {
        let opens_a_question = |span: Span| {
            let opens = |it: &Span| span.start == it.start + usize::from(self.words[it.start].key == "so");
            self.clauses().iter().any(|it| opens(it) && self.words[it.end - 1].pause == Some('?'))
        };
        let asks = |span: Span| span.start == 0 || opens_a_question(span) || !self.quote(span).is_ascii();
        self.having(|meaning| *meaning == Meaning::Question).any(|finding| asks(finding.span))
    }

    pub fn weight(&self, index: usize) -> f32 {
        self.weights[index]
    }

    pub fn is_filler(&self, span: Span) -> bool {
        self.having(|meaning| *meaning == Meaning::Filler).any(|finding| finding.span == span)
    }

    pub fn is_unknown(&self, index: usize) -> bool {
        let is_small =
            |it: &Finding| matches!(it.meaning, Meaning::Filler | Meaning::Marker(_) | Meaning::And | Meaning::Not);
        self.covering(index).all(|it| it.cost > 0.0 && !is_small(it) || it.meaning.is_tentative())
    }

    pub fn weight_left(&self, covered: Words) -> f32 {
        self.weights.iter().enumerate().filter(|(index, _)| covered & 1 << index == 0).map(|(_, weight)| weight).sum()
    }

    pub fn is_left_over(&self, finding: &Finding, covered: Words) -> bool {
        finding.span.words() & covered == 0 && self.weights[finding.span.start] >= weight::CUE
    }

    /// The runs of unused words that weigh at least `least`, as they were typed.
    pub fn left_over(&self, covered: Words, least: f32) -> Vec<&str> {
        let mut left = Vec::new();
        for index in (0..self.words.len()).filter(|index| covered >> index & 1 == 0) {
            if self.weights[index] >= least || self.continues_a_word(index) && left.last() == Some(&(index - 1)) {
                left.push(index);
            }
        }
        left.chunk_by(|a, b| a + 1 == *b)
            .map(|run| self.quote(Span { start: run[0], end: run[0] + run.len() }))
            .collect()
    }

    /// With the mark that ends a dictated question or exclamation.
    pub fn quote_with_its_end(&self, span: Span) -> &'a str {
        let (start, end) = (self.words[span.start].range.start, self.words[span.end - 1].range.end);
        let mark =
            self.text[end..].chars().next().filter(|it| "!！？".contains(*it) || *it == '?' && !self.is_a_question());
        &self.text[start..end + mark.map_or(0, char::len_utf8)]
    }

    pub fn quote(&self, span: Span) -> &'a str {
        &self.text[self.words[span.start].range.start..self.words[span.end - 1].range.end]
    }
}

/// A word is less likely to mean what it does alone when it is part of a longer phrase: "last" in "last week".
fn tax_parts_of_phrases(findings: &mut [Finding], catalog: &Catalog) {
    let binds = |finding: &&Finding| match finding.meaning {
        Meaning::Name(index) => catalog[index].kind != NameKind::File,
        Meaning::Marker(_)
        | Meaning::Hint(_)
        | Meaning::Alias(_)
        | Meaning::Telling
        | Meaning::Asking
        | Meaning::Pivot => false,
        _ if finding.meaning.is_from_a_table() => finding.cost < 0.5,
        _ => true,
    };
    let phrases: Vec<_> = findings.iter().filter(binds).map(|finding| finding.span).collect();
    for finding in findings
        .iter_mut()
        .filter(|finding| !matches!(finding.meaning, Meaning::Name(_) | Meaning::Table(_) | Meaning::Via(_)))
    {
        let is_part = phrases.iter().any(|phrase| *phrase != finding.span && phrase.joined(finding.span) == *phrase);
        finding.cost += if is_part { PART_OF_A_PHRASE_COST } else { 0.0 };
    }
}
