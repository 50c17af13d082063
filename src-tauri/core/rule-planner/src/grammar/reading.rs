//! Having the model read what was found. A request says it in one breath that takes several steps: "rename by sender".

use belay_intent::{Flow, Marker, Name, NameKind, Package, Step};

use super::piece::{Piece, Support, total};
use super::sketch::{Phase, Sketch};
use super::{places, ranking};
use crate::ground::{Finding, Meaning, Request, Span, Words, weight};

/// The flag that has the model word a mail.
pub const WORDED: &str = "worded";
const SUMMARISE: &str = "reading.summarise";
const ANSWER: &str = "reading.answer";
const CLASSIFY: &str = "reading.classify";
const EXTRACT: &str = "reading.extract";
const FACT: &str = "reading.fact.";
const ORGANISE: &str = "files.organise";
const RENAME: &str = "files.rename";
/// Hints weigh little when left unused, so a plan that needs them is favoured instead.
const ASKED_OUTRIGHT: f32 = -2.0;

type Steps = Piece<Vec<Step>>;

struct Reading<'a> {
    request: &'a Request<'a>,
    package: &'a Package,
    sketch: &'a Sketch,
    /// What the catalog has under the one path that the sketch picks.
    picked: Vec<&'a Name>,
}

/// Every way to read the rows of one of `sketches`.
pub fn readings(request: &Request, package: &Package, sketches: &[Sketch]) -> Vec<Sketch> {
    let mut grown = Vec::new();
    let is_first_search = |it: &&Sketch| {
        it.floor == 0 && it.awaits.is_empty() && matches!(it.phase, Phase::Found | Phase::Refined | Phase::Ranked)
    };
    for sketch in sketches.iter().filter(is_first_search) {
        let path = sketch.steps.last().filter(|_| sketch.is_single).and_then(|step| step.args.values().next());
        let picked = request.catalog.iter().filter(|name| path.is_some_and(|path| *path == name.path)).collect();
        let reading = Reading { request, package, sketch, picked };
        let is_a_folder = reading.picked.iter().any(|name| name.kind == NameKind::Folder);
        if reading.is_of("file") && !is_a_folder || reading.is_of("message") {
            grown.extend(reading.pieces().iter().filter_map(|piece| reading.with(piece)));
        }
    }
    grown
}

/// The words are used up, so that "polite" in dictated text asks for nothing.
pub fn worded(request: &Request) -> Vec<Piece> {
    hints(request, "reading.worded").map(|cue| Support::from(cue).costing(-0.5).of(true.into())).collect()
}

impl Reading<'_> {
    fn pieces(&self) -> Vec<Steps> {
        let prose = [self.summary(), self.reported_question(), self.direct_question(), self.facts()];
        prose.into_iter().flatten().chain(self.sortings()).collect()
    }

    fn with(&self, Piece { value: steps, support }: &Steps) -> Option<Sketch> {
        let (last, mut next) = (self.package.manifest(&steps.last()?.skill)?, self.sketch.supported_by(support)?);
        next.steps.extend(steps.iter().cloned());
        next.flow = last.gives.after(&self.sketch.flow).clone();
        next.phase = if last.risk.needs_approval() { Phase::Acted } else { Phase::Drawn };
        Some(next.remembering())
    }

    fn summary(&self) -> Option<Steps> {
        let support = Support::sharing(self.said(SUMMARISE)? | self.said("reading.manner").unwrap_or(0));
        // A summary of a table is more often its totals.
        Some(support.costing(if self.is_a_table() { 2.0 } else { ASKED_OUTRIGHT }).of(vec![Step::new(SUMMARISE)]))
    }

    /// "What does Kim's mail say about the rent?" All after the verb is the question's own.
    fn reported_question(&self) -> Option<Steps> {
        let opening = self.said("reading.opening")?;
        let verb = hints(self.request, "reading.telling").min_by_key(|it| it.span.start)?.span;
        let (whole, covered) = (self.question(), self.sketch.support.covered());
        let rest = Span { start: verb.start, end: whole.end }.words();
        // A mail's topic also narrows the search.
        let unused = self.request.weight_left(!rest | verb.words() | covered);
        let cost = ASKED_OUTRIGHT + total([(self.is_of("message") && unused >= weight::UNKNOWN, 1.5)]);
        let names_its_source = (covered & Span { start: 0, end: verb.start }.words()) != 0;
        let follows_up = self.sketch.is_single && self.sketch.support.uses == 0;
        (names_its_source || follows_up)
            .then(|| Support::sharing(opening | rest).costing(cost).of(self.answering(whole)))
    }

    /// "When is the rent due in lease.pdf?" The file is named whole, or as the source.
    fn direct_question(&self) -> Option<Steps> {
        let (request, whole, covered) = (self.request, self.question(), self.sketch.support.covered());
        let is_cited = self.said("reading.source").is_some();
        let is_named = self.picked.iter().any(|name| name.kind == NameKind::File && name.path.ends_with(&name.label));
        let is_its_own =
            |index: usize| covered >> index & 1 == 0 && request.is_unknown(index) && request.weight(index) > 0.5;
        let is_told = self.said("reading.asking").is_some();
        let asks = request.is_a_question() || is_told || is_cited && request.words.iter().any(|it| it.pause.is_some());
        let is_about_its_text = is_cited || is_named && !self.is_a_table();
        let cost = if is_cited {
            -1.0
        } else if (0..whole.end).any(is_its_own) {
            0.5
        } else {
            3.5
        };
        (self.sketch.is_single && asks && is_about_its_text && self.said(SUMMARISE).is_none())
            .then(|| Support::sharing(whole.words()).costing(cost).of(self.answering(whole)))
    }

    /// The request, up to an order that follows it.
    fn question(&self) -> Span {
        let acts = |it: &Meaning| it.is_an_action(self.package);
        let leads_to_an_order = |and: &&Finding| self.request.having(acts).any(|verb| verb.span.start == and.span.end);
        let asking = self.said("reading.asking").unwrap_or(0);
        let joints = self
            .request
            .having(|it| *it == Meaning::And)
            .filter(leads_to_an_order)
            .filter(|and| asking >> and.span.end & 1 == 0);
        let end = joints.map(|and| and.span.start).filter(|start| *start > 0).min();
        Span { start: 0, end: end.unwrap_or(self.request.words.len()) }
    }

    fn answering(&self, question: Span) -> Vec<Step> {
        vec![Step::new(ANSWER).with("question", self.request.quote(question))]
    }

    /// "Sort the scans into the existing folders in Documents."
    fn sortings(&self) -> Vec<Steps> {
        let cue = self.said(CLASSIFY).filter(|_| self.is_of("file") && !self.request.is_a_question());
        let param = self.package.manifest(CLASSIFY).and_then(|it| it.params.last());
        let Some((cue, param)) = cue.zip(param) else { return Vec::new() };
        let verbs = self.asked_for(ORGANISE) | self.asked_for("files.move");
        let comes_later =
            |it: &Piece| it.value.is_string() && it.support.extent().start >= self.sketch.support.extent().start;
        let named = places::folders(self.request, param).into_iter().filter(comes_later);
        // A folder that is named after the cue is where files go, and not where they are.
        let doubt = if self.sketch.support.uses >> cue.trailing_zeros() == 0 { 0.5 } else { 3.5 };
        let own = self.sketch.input.origin.as_deref().map(|it| Support::default().costing(doubt).of(it.into()));
        let sorting = |Piece { value: folder, support }: Piece| {
            let classify = Step::new(CLASSIFY).with("folders_in", folder.clone());
            let steps = vec![classify, Step::new(ORGANISE).with("by", "category").with("to", folder)];
            support.covering(cue | verbs | self.said("reading.manner").unwrap_or(0)).costing(ASKED_OUTRIGHT).of(steps)
        };
        let has_a_verb = verbs & !cue != 0 || self.request.verb().is_some_and(|at| cue >> at & 1 == 1);
        named.chain(own).filter(|_| has_a_verb).map(sorting).collect()
    }

    /// "Rename the invoices by date and sender", or "extract their totals".
    fn facts(&self) -> Option<Steps> {
        // A search that is only put in order has taken a fact for its key.
        self.sketch.steps.last().filter(|step| step.skill != ranking::SORT)?;
        let (request, taken) = (self.request, self.sketch.support.uses);
        let mut cues: Vec<_> = request.findings.iter().filter_map(|it| Some((it.span, fact(it)?))).collect();
        cues.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        cues.retain(|(span, _)| span.words() & taken == 0 && !request.words[span.start].is_quoted);
        cues.dedup_by(|later, earlier| later.0.gap(earlier.0).is_none() || later.1 == earlier.1);
        let (renames, extracts) = (self.asked_for(RENAME), self.said(EXTRACT).unwrap_or(0));
        let markers = request.markers_before(cues.first()?.0).0;
        let is_a_rule = markers.contains(&Marker::By) || markers.contains(&Marker::With) || cues.len() > 1;
        // A file has a date of its own.
        let is_in_the_text = extracts != 0
            || cues.iter().any(|(span, fact)| *fact != "date" || span.len() > 1 && request.quote(*span).is_ascii());
        let extract = |(_, fact): &(Span, &str)| {
            let step = Step::new(EXTRACT).with("field", *fact);
            if fact.ends_with("date") { step.with("is_a_date", true) } else { step }
        };
        let mut steps: Vec<_> = cues.iter().map(extract).collect();
        if renames != 0 && is_a_rule && is_in_the_text && self.is_of("file") {
            let pattern: Vec<_> = cues.iter().map(|(_, fact)| format!("{{{fact}}}")).collect();
            steps.push(Step::new(RENAME).with("to", pattern.join(" ")));
        } else if extracts == 0
            || renames != 0
            || self.is_a_table()
            || request.verb().is_none_or(|at| extracts >> at & 1 == 0)
        {
            return None;
        }
        let uses = cues.iter().fold(0, |words, (span, _)| words | span.words());
        Some(Support { uses, ..Support::sharing(renames | extracts) }.costing(ASKED_OUTRIGHT).of(steps))
    }

    fn is_of(&self, kind: &str) -> bool {
        matches!(&self.sketch.flow, Flow::Items(own) if own == kind)
    }

    fn is_a_table(&self) -> bool {
        self.picked.iter().any(|name| matches!(name.kind, NameKind::Table { .. }))
    }

    /// The words of a hint that are not part of a name or a value.
    fn said(&self, hint: &str) -> Option<Words> {
        let is_a_name = |span: Span| self.request.names().any(|(it, _)| it.span.holds(span) && it.cost == 0.0);
        let is_free = |it: &&Finding| it.span.words() & self.sketch.support.uses == 0 && !is_a_name(it.span);
        hints(self.request, hint).filter(is_free).map(|it| it.span.words()).reduce(|all, words| all | words)
    }

    fn asked_for(&self, skill: &str) -> Words {
        self.request.words_of(|it| matches!(it, Meaning::Skill(id) if id == skill))
    }
}

fn hints<'a>(request: &'a Request, hint: &str) -> impl Iterator<Item = &'a Finding> {
    request.having(move |it| matches!(it, Meaning::Hint(id) if id == hint))
}

fn fact(finding: &Finding) -> Option<&str> {
    if let Meaning::Hint(id) = &finding.meaning { id.strip_prefix(FACT) } else { None }
}
