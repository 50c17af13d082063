//! Grounding: ordinary code finds everything that a request might be mentioning. It decides nothing.

mod asides;
mod meaning;
mod mentions;
mod quantities;
mod story;
mod syntax;
mod tables;
mod vocabulary;
mod weights;
mod words;

use belay_intent::{Catalog, Field, Marker, Name, NameKind, Package};
use jiff::civil::DateTime;

pub use meaning::{AllWords, Finding, Meaning, Span, Words, weight};
pub use mentions::Mentions;
pub use vocabulary::Vocabulary;
pub use words::{Word, is_ideograph};

/// How many small words may stand between a value and a word that qualifies it.
const REACH: usize = 5;
const PART_OF_A_PHRASE_COST: f32 = 1.2;

pub struct Request<'a> {
    pub text: &'a str,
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
        keep_paths_literal(&words, &mut findings, &catalog);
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

    pub fn has_column(&self, column: &str, fits: impl Fn(&Field) -> bool) -> bool {
        self.catalog.iter().any(|name| matches!(&name.kind, NameKind::Table { fields, .. } if fields.iter().any(|it| it.name == column && fits(it))))
    }

    pub fn having(&self, wanted: impl Fn(&Meaning) -> bool) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| wanted(&finding.meaning))
    }

    pub fn has(&self, wanted: impl Fn(&Meaning) -> bool) -> bool {
        self.having(wanted).next().is_some()
    }

    pub fn words_of(&self, wanted: impl Fn(&Meaning) -> bool) -> Words {
        self.having(wanted).all_words()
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

    /// "A folder called Album", where nothing is called that yet.
    pub fn names_a_new_folder(&self, span: Span, package: &Package) -> bool {
        let (markers, words) = self.markers_before(span);
        let marker = Span::word(words.trailing_zeros() as usize);
        let is_a_folder = |it: &Meaning| matches!(it, Meaning::Hint(id) if package.only_makes_a_place(id));
        markers.contains(&Marker::Named)
            && !self.is_filler(marker)
            && self.having(is_a_folder).any(|it| it.span.end == marker.start && self.is_filler(it.span))
            && !self.names().any(|(it, _)| it.span.start == span.start && it.cost == 0.0)
    }

    pub fn follows_an_article(&self, span: Span) -> bool {
        self.having(|it| *it == Meaning::Article).any(|it| it.span.end == span.start)
    }

    pub fn is_in_a_name(&self, span: Span) -> bool {
        self.name_words.iter().filter(|it| it.cost < 1.0).all_words() & span.words() == span.words()
    }

    pub fn weight(&self, index: usize) -> f32 {
        self.weights[index]
    }

    pub fn is_capitalised(&self, span: Span) -> bool {
        self.quote(span).starts_with(char::is_uppercase)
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

    /// With the brackets that belong to it, and the mark that ends a question or an exclamation.
    pub fn quote_as_dictated(&self, span: Span) -> &'a str {
        let (mut start, mut end) = (self.words[span.start].range.start, self.words[span.end - 1].range.end);
        for (open, close) in [('(', ')'), ('（', '）')] {
            let (inside, after) = (&self.text[start..end], self.text[end..].trim_start_matches(['.', '!', '?', '。']));
            if inside.find(close).is_some_and(|at| !inside[..at].contains(open)) && self.text[..start].ends_with(open) {
                start -= open.len_utf8();
            }
            if inside.rfind(open) > inside.rfind(close) && after.starts_with(close) {
                end = self.text.len() - after.len() + close.len_utf8();
            }
        }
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
        | Meaning::Beneficiary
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
        let is_part = phrases.iter().any(|phrase| *phrase != finding.span && phrase.holds(finding.span));
        finding.cost += if is_part { PART_OF_A_PHRASE_COST } else { 0.0 };
    }
}

/// In "Photos/Videos" the second word is a folder's name, whatever else it could mean.
fn keep_paths_literal(words: &[Word], findings: &mut Vec<Finding>, catalog: &Catalog) {
    let is_a_folder =
        |it: &&Finding| matches!(it.meaning, Meaning::Name(index) if catalog[index].kind == NameKind::Folder);
    let goes_on = |end: &usize| {
        words.get(*end).is_some_and(|it| it.key == "/")
            && words.get(end + 1).is_some_and(|it| it.range.start == words[*end].range.end)
    };
    let inside: Vec<_> =
        findings.iter().filter(is_a_folder).map(|it| it.span.end).filter(goes_on).map(|end| end + 1).collect();
    findings
        .retain(|it| !inside.contains(&it.span.start) || matches!(it.meaning, Meaning::Name(_) | Meaning::Table(_)));
}
