//! The grammar: every plan that the manifests allow from the request's own words.
//!
//! Each plan is checked against the request. It pays for each word that it leaves unused and for each part that no
//! word supports. The cheapest few dozen are what the model may say.

mod arguments;
mod conditions;
mod fields;
mod piece;
mod places;
mod ranking;
mod sketch;
mod texts;

use std::collections::HashSet;
use std::rc::Rc;

use belay_intent::{Field, FieldKind, Flow, Manifest, Marker, Package, Param, ParamKind, Plan, Step};
use serde_json::Value as Json;

use crate::ground::{Finding, Meaning, Request, Span, Words};
use arguments::Input;
use piece::{Piece, Support, total};
use sketch::{Phase, Sketch};

const MAX_STEPS: usize = 6;
/// How many sketches are kept after each choice.
const BEAM: usize = 120;
const MAX_CANDIDATES: usize = 40;
/// A plan that costs this much more than the best is left out. Within it, the model can overrule the check.
const SLACK: f32 = 4.0;
const MAX_STRAIN: f32 = 9.0;

pub struct Candidate {
    pub plan: Plan,
    pub cost: f32,
    pub covered: Words,
    pub is_guess: bool,
    pub assumptions: Vec<String>,
}

struct Grammar<'a> {
    request: &'a Request<'a>,
    package: &'a Package,
    for_later: Words,
}

pub fn candidates(request: &Request, package: &Package) -> Vec<Candidate> {
    let is_a_target =
        |span| matches!(request.markers_before(span).0[..], [Marker::To] | [Marker::Named] | [Marker::With]);
    let targets = (0..request.words.len()).map(Span::word).filter(|span| is_a_target(*span));
    let for_later =
        targets.fold(request.words_of(|it| matches!(it, Meaning::Skill(_))), |words, span| words | span.words());
    let grammar = Grammar { request, package, for_later };
    let (mut growing, mut finished) = (vec![Sketch::empty()], Vec::new());
    for _ in 0..MAX_STEPS {
        growing = grammar.grow(&growing);
        finished.extend(growing.iter().map(|sketch| grammar.finish(sketch)));
    }
    finished.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let (limit, mut seen) = (finished.first().map_or(0.0, |best| best.cost + SLACK), HashSet::new());
    finished.retain(|it| it.cost <= limit && seen.insert(crate::notation::line(&it.plan.steps, package)));
    finished.truncate(MAX_CANDIDATES);
    for candidate in &finished {
        tracing::trace!(
            cost = candidate.cost,
            plan = crate::notation::line(&candidate.plan.steps, package),
            "admitted"
        );
    }
    finished
}

impl Grammar<'_> {
    /// Every way to add one step. Sketches that give it the same input share the work of finding its arguments.
    fn grow(&self, sketches: &[Sketch]) -> Vec<Sketch> {
        let mut groups: Vec<Vec<&Sketch>> = Vec::new();
        for sketch in sketches {
            match groups.iter_mut().find(|group| group[0].input == sketch.input) {
                Some(group) => group.push(sketch),
                None => groups.push(vec![sketch]),
            }
        }
        let mut grown = Vec::new();
        for manifest in &self.package.skills {
            let with_step = groups.iter().flat_map(|group| self.add_step(group, manifest)).collect();
            grown.extend(self.best(with_step, BEAM));
        }
        grown.extend(self.best(groups.iter().flat_map(|group| self.add_ranking(group)).collect(), BEAM));
        self.best(grown, 3 * BEAM)
    }

    fn add_step(&self, sketches: &[&Sketch], manifest: &Manifest) -> Vec<Sketch> {
        let cues = self.cues(manifest);
        let begun = sketches.iter().flat_map(|sketch| cues.iter().filter_map(|cue| self.begin(sketch, manifest, cue)));
        let mut sketches = self.best(begun.collect(), BEAM);
        for param in &manifest.params {
            let Some(input) = sketches.first().map(|sketch| sketch.input.clone()) else { break };
            sketches = if param.kind == ParamKind::Conditions {
                self.add_conditions(sketches, param, &input.fields)
            } else {
                self.add_argument(
                    sketches,
                    param,
                    &arguments::values(self.request, manifest, param, &input, self.package),
                )
            };
        }
        sketches.into_iter().map(|sketch| self.end(sketch, manifest)).collect()
    }

    /// The words that could be asking for this skill. A skill that has no words of its own needs none.
    fn cues(&self, manifest: &Manifest) -> Vec<Support> {
        if [ranking::SORT, ranking::LIMIT].contains(&&*manifest.id) {
            return Vec::new();
        }
        let is_cue = |meaning: &Meaning| *meaning == Meaning::Skill(manifest.id.clone());
        let asked = self.request.words_of(is_cue);
        let hints: Vec<_> = self.request.having(|it| *it == Meaning::Hint(manifest.id.clone())).collect();
        let strength = |hint: &&Finding| match hint.span {
            span if hint.cost > 0.0 || span.words() & asked != 0 => 0.0,
            span if self.request.is_filler(span) || self.request.weight(span.start) == 0.0 => 0.6,
            _ => 1.2,
        };
        let asks_only = manifest.risk.needs_approval() && self.request.is_a_question();
        let agreeing = Support::sharing(hints.iter().fold(asked, |words, hint| words | hint.span.words()))
            .costing(total([(asks_only, 3.0)]) - hints.iter().map(strength).fold(0.0, f32::max));
        if !self.package.lexicons.iter().any(|lexicon| lexicon.skill.contains_key(&manifest.id)) {
            let is_free =
                manifest.takes == Flow::Nothing || manifest.params.iter().any(|it| it.kind == ParamKind::Fields);
            return is_free.then_some(agreeing).into_iter().collect();
        }
        // A word that could ask for a look or for a change asks for the look.
        let could_be_a_read = |span| {
            let reads = |id: &String| {
                self.package.manifest(id).is_some_and(|it| !it.risk.needs_approval() && it.takes != Flow::Nothing)
            };
            self.request.having(|it| matches!(it, Meaning::Skill(id) if reads(id))).any(|it| it.span == span)
        };
        let cued = self.request.having(is_cue).map(|cue| {
            let is_shared = could_be_a_read(cue.span) && manifest.risk.needs_approval();
            let markers = self.request.markers_before(cue.span).0;
            let is_noun = markers.iter().any(|it| *it != Marker::Verb)
                && self
                    .request
                    .having(|it| matches!(it, Meaning::Name(_) | Meaning::Choice { .. }))
                    .any(|it| it.span == cue.span);
            let is_a_target = manifest.takes == Flow::Nothing
                && !manifest.risk.needs_approval()
                && markers.contains(&Marker::To)
                && !markers.contains(&Marker::In);
            let cost = cue.cost + total([(is_shared, 0.6), (is_noun || is_a_target, 3.0)]);
            // A read may share its word, as "dedupe" finds and "dedupe" trashes.
            let uses = if manifest.risk.needs_approval() { cue.span.words() } else { 0 };
            Support { uses, ..agreeing.clone() }.costing(cost)
        });
        let mut cues: Vec<_> = cued.collect();
        // "Which has the most" measures without saying so.
        let has_extreme =
            self.request.words_of(|meaning| matches!(meaning, Meaning::Extreme { is_time: false, .. })) != 0;
        if let Some((_, cost)) = ranking::IMPLIED_MEASURES.iter().find(|(id, _)| has_extreme && *id == manifest.id) {
            cues.push(Support::default().costing(*cost));
        }
        // A verb that Belay does not know could be any action. The model ranks them, and the person is asked.
        let verb = (0..self.request.words.len()).find(|&index| self.request.weight(index) > 0.5);
        if let Some(verb) = verb.filter(|&verb| manifest.risk.needs_approval() && self.request.is_unknown(verb)) {
            cues.extend(Support::using(Span::word(verb)).and(&Support::guess(2.5)));
        }
        cues
    }

    fn begin(&self, sketch: &Sketch, manifest: &Manifest, cue: &Support) -> Option<Sketch> {
        let is_action = manifest.risk.needs_approval();
        let phase = match (&manifest.takes, &manifest.gives) {
            _ if is_action => Phase::Acted,
            (Flow::Nothing, _) => Phase::Found,
            (_, Flow::Items(_)) => Phase::Refined,
            (_, Flow::Rows) => Phase::Measured,
            _ => Phase::Shown,
        };
        let is_new_clause = manifest.takes == Flow::Nothing;
        let needs_many = matches!(phase, Phase::Refined)
            || manifest.params.iter().any(|it| it.kind == ParamKind::Key && !it.optional);
        let counts = phase == Phase::Measured && manifest.params.iter().all(|param| param.optional);
        let is_in_order = match sketch.phase {
            Phase::Start => is_new_clause,
            Phase::Acted => is_action || is_new_clause,
            Phase::Shown => false,
            Phase::Measured => is_action && !is_new_clause,
            earlier => phase > earlier && !is_new_clause,
        };
        if !is_in_order
            || !manifest.takes.accepts(&sketch.flow)
            || !is_new_clause && sketch.is_single && (needs_many || counts)
        {
            return None;
        }
        let floor = if is_new_clause { sketch.support.extent().end } else { sketch.floor };
        // One verb may govern two clauses: "move these to A and those to B".
        let is_repeat = is_action && sketch.phase != Phase::Acted && floor > 0 && sketch.support.uses & cue.uses != 0;
        let cue = if is_repeat { &Support::sharing(cue.covered()).costing(cue.cost + 0.5) } else { cue };
        let mut next = Sketch { floor, ..sketch.clone() }.supported_by(cue)?;
        if sketch.phase == Phase::Acted || floor > 0 {
            // Hints have had their say, and a second clause needs something that joins it to the first.
            let is_joined = self.request.words_of(|it| *it == Meaning::And) >> floor.min(127) != 0
                || self.request.words[floor.saturating_sub(1)..].iter().rev().skip(1).any(|word| word.pause.is_some());
            next.support.cost +=
                total([(sketch.phase == Phase::Acted, 1.5), (is_new_clause && !is_joined, 4.0)]) - cue.cost.min(0.0);
        }
        if is_new_clause {
            let fields =
                if let Flow::Items(kind) = &manifest.gives { self.package.rows.get(kind).cloned() } else { None };
            next.input = Rc::new(Input { fields: fields.unwrap_or_default(), origin: sketch.input.origin.clone() });
        }
        next.steps.push(Step::new(&manifest.id));
        Some(Sketch { phase, flow: manifest.gives.after(&sketch.flow).clone(), ..next })
    }

    fn add_argument(&self, sketches: Vec<Sketch>, param: &Param, pieces: &[Piece]) -> Vec<Sketch> {
        let mut next: Vec<_> = sketches
            .iter()
            .flat_map(|sketch| pieces.iter().filter_map(|it| sketch.with_argument(&param.name, it)))
            .collect();
        for mut sketch in sketches.into_iter().filter(|_| param.optional) {
            if param.kind == ParamKind::Folders {
                // A later clause looks where the first did. Looking everywhere is the last resort.
                match sketch.input.origin.clone() {
                    Some(origin) => sketch
                        .steps
                        .last_mut()
                        .into_iter()
                        .for_each(|it| drop(it.args.insert(param.name.clone(), origin.as_str().into()))),
                    None => sketch.support.cost += 1.5,
                }
            }
            next.push(sketch);
        }
        self.best(next, BEAM)
    }

    fn add_conditions(&self, mut sketches: Vec<Sketch>, param: &Param, fields: &[Field]) -> Vec<Sketch> {
        for piece in conditions::conditions(self.request, fields) {
            let with_it: Vec<_> =
                sketches.iter().filter_map(|sketch| sketch.with_condition(&param.name, &piece)).collect();
            sketches.extend(with_it);
            sketches = self.best(sketches, BEAM);
        }
        sketches
    }

    fn add_ranking(&self, sketches: &[&Sketch]) -> Vec<Sketch> {
        let can_rank = |sketch: &&&Sketch| {
            matches!(sketch.phase, Phase::Found | Phase::Refined | Phase::Measured) && !sketch.is_single
        };
        let rankings = ranking::rankings(self.request, &sketches[0].input.fields);
        let ranked = |sketch: &Sketch, ranking: &Piece<Vec<Step>>| {
            let mut next = sketch.supported_by(&ranking.support)?;
            next.steps.extend(ranking.value.clone());
            Some(Sketch { phase: if sketch.phase == Phase::Measured { Phase::Shown } else { Phase::Ranked }, ..next })
        };
        sketches
            .iter()
            .filter(can_rank)
            .flat_map(|sketch| rankings.iter().filter_map(|ranking| ranked(sketch, ranking)))
            .collect()
    }

    /// Works out what the finished step gives the next.
    fn end(&self, mut sketch: Sketch, manifest: &Manifest) -> Sketch {
        let argument = |kinds: &[ParamKind]| {
            let param = manifest.params.iter().find(|param| kinds.contains(&param.kind))?;
            sketch.steps.last()?.args.get(&param.name).and_then(Json::as_str).map(str::to_owned)
        };
        let (folder, item, key) =
            (argument(&[ParamKind::Folders]), argument(&[ParamKind::Item]), argument(&[ParamKind::Key]));
        if sketch.phase == Phase::Found {
            sketch.is_single = item.is_some();
            let origin = folder.or_else(|| Some(item?.rsplit_once('/')?.0.to_owned()));
            sketch.input = Rc::new(Input { fields: sketch.input.fields.clone(), origin });
        } else if sketch.phase == Phase::Measured {
            let measured = argument(&[ParamKind::Field, ParamKind::NumberField]);
            let name = belay_intent::Function::result_name(&manifest.says, measured.as_deref());
            sketch.is_single = key.is_none();
            sketch.input = Rc::new(Input {
                fields: vec![Field { usual: true, ..Field::new(name, FieldKind::Number) }],
                origin: None,
            });
        }
        sketch
    }

    fn finish(&self, sketch: &Sketch) -> Candidate {
        let Support { cost, is_guess, assumptions, .. } = sketch.support.clone();
        let acts_on = |step: &Step| self.package.manifest(&step.skill).is_some_and(|it| it.risk.needs_approval());
        let takes_everything =
            sketch.steps.iter().any(acts_on) && sketch.steps.first().is_some_and(|source| source.args.is_empty());
        // A search after a change, or a folder shown as one row, is rarely what was asked for.
        let trails_off = sketch.phase != Phase::Acted && sketch.steps.iter().any(acts_on);
        let is_bare = sketch.is_single && sketch.phase == Phase::Found;
        let doubts = [(takes_everything, 1.0), (trails_off, 4.0), (is_bare, 1.0)];
        let cost = cost + total(doubts);
        let covered = sketch.support.covered();
        let plan = Plan { request: None, steps: sketch.steps.clone() };
        Candidate {
            plan,
            cost: cost + self.request.weight_left(covered),
            covered,
            is_guess: is_guess || takes_everything,
            assumptions,
        }
    }

    /// Unused words count for little here, and verbs and targets for nothing, since a later step may yet use them.
    fn best(&self, sketches: Vec<Sketch>, count: usize) -> Vec<Sketch> {
        let promise = |sketch: &Sketch| {
            sketch.support.cost
                + self.request.weight_left(
                    sketch.support.covered() | if sketch.phase == Phase::Found { self.for_later } else { 0 },
                ) / 3.0
        };
        let within = sketches.into_iter().filter(|sketch| sketch.support.cost <= MAX_STRAIN);
        let mut ranked: Vec<_> = within.map(|sketch| (promise(&sketch), sketch)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().take(count).map(|(_, sketch)| sketch).collect()
    }
}
