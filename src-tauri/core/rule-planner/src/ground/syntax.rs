//! The shape of a request: its clauses, its verb, and what it asks about.

use belay_intent::{FieldKind, Marker, singular};

use super::{Finding, Meaning, Request, Span, Words, weight};

impl Request<'_> {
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

    /// "Which judge", where no table or word list has judges.
    pub fn unknown_subject(&self) -> Option<Span> {
        let asks_which =
            |it: &&Finding| it.span.start == 0 && self.markers_before(Span::word(it.span.end)).0.contains(&Marker::By);
        let subject = self.having(|it| *it == Meaning::Question).find(asks_which)?.span.end;
        let is_singular = self.words.get(subject).is_some_and(|it| it.key.is_ascii() && singular(&it.key) == it.key);
        (is_singular && self.covering(subject).next().is_none()).then(|| Span::word(subject))
    }

    /// It opens the request or a clause, or follows "and" or "please".
    pub fn starts_an_order(&self, index: usize) -> bool {
        let leads = |it: &Finding| {
            it.span.end == index
                && matches!(it.meaning, Meaning::And | Meaning::Asking | Meaning::Pivot | Meaning::Auxiliary)
        };
        index == 0 || self.words[index - 1].pause.is_some() || self.findings.iter().any(leads)
    }

    fn is_text(&self, column: &str) -> bool {
        self.has_column(column, |it| it.kind == FieldKind::Text)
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
        let clause = self.clauses().into_iter().find(|it| it.holds(span) && it.len() < self.words.len());
        clause.is_some_and(|it| self.weight_left(!it.words() | span.words()) < weight::SLIGHT)
    }

    pub(super) fn clauses(&self) -> Vec<Span> {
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

    pub fn asks_for_help(&self) -> bool {
        let words = self.words_of(|it| *it == Meaning::Help);
        words != 0 && self.weight_left(words) < weight::SLIGHT
    }

    pub fn is_a_question(&self) -> bool {
        let opens_a_question = |span: Span| {
            let opens = |it: &Span| span.start == it.start + usize::from(self.words[it.start].key == "so");
            self.clauses().iter().any(|it| opens(it) && self.words[it.end - 1].pause == Some('?'))
        };
        let opening = self.having(|it| *it == Meaning::Opener).any(|it| it.span.start == 0)
            && self.words.get(1).is_some_and(|it| it.key.starts_with('w') || it.key == "how");
        let asks =
            |span: Span| span.start == usize::from(opening) || opens_a_question(span) || !self.quote(span).is_ascii();
        self.having(|meaning| *meaning == Meaning::Question).any(|finding| asks(finding.span))
    }
}
