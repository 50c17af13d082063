//! The grammar: every plan that the manifests allow from the request's own words.
//!
//! Each plan is checked against the request. It pays for each word that it leaves unused and for each part that no
//! word supports. The cheapest few dozen are what the model may say.

mod arguments;
mod assignments;
mod check;
mod combinations;
mod conditions;
mod cues;
mod fields;
mod file_names;
mod flow;
mod follow_up;
mod operands;
mod people;
mod piece;
mod places;
mod ranking;
mod reading;
mod sketch;
mod tables;
mod texts;

use std::collections::HashSet;
use std::rc::Rc;

use belay_intent::{Flow, Manifest, Marker, Package, Param, ParamKind, Plan, Step};

use crate::Finds;
use crate::ground::{Meaning, Request, Span, Words};
use arguments::Input;
use piece::{Piece, Support};
pub use ranking::LIMIT;
use sketch::{Phase, Sketch};

const MAX_STEPS: usize = 8;
/// How many sketches are kept after each choice.
const BEAM: usize = 120;
const MAX_CANDIDATES: usize = 40;
/// A plan that costs this much more than the best is left out. Within it, the model can overrule the check.
const SLACK: f32 = 4.0;
const MAX_STRAIN: f32 = 9.0;

#[derive(Clone)]
pub struct Candidate {
    pub plan: Plan,
    pub cost: f32,
    pub covered: Words,
    pub is_guess: bool,
    pub is_of_a_table: bool,
    /// Or it searches folders, where any word may stand for files.
    pub names_its_table: bool,
    pub unseen: Option<String>,
    pub assumptions: Vec<String>,
    /// For each of its searches, once they have been tried.
    pub finds: Vec<Finds>,
}

struct Grammar<'a> {
    request: &'a Request<'a>,
    package: &'a Package,
    verbs: Words,
    /// The words after "to", "as" and "with".
    targets: Words,
}

pub fn candidates(request: &Request, earlier: Option<&Plan>, package: &Package) -> Vec<Candidate> {
    let is_a_target =
        |span| matches!(request.markers_before(span).0[..], [Marker::To] | [Marker::Named] | [Marker::With]);
    let targets = (0..request.words.len()).map(Span::word).filter(|span| is_a_target(*span));
    let targets = targets.fold(0, |words, span| words | span.words());
    let grammar = Grammar { request, package, verbs: request.words_of(|it| matches!(it, Meaning::Skill(_))), targets };
    let (mut growing, narrowed) = earlier.and_then(|plan| grammar.follow(plan)).unwrap_or_default();
    // A reply may also be a request of its own, though that is less likely.
    growing.push(Sketch {
        support: Support::default().costing(piece::total([(earlier.is_some(), 2.5)])),
        ..Sketch::default()
    });
    let mut finished: Vec<_> = narrowed.iter().map(|sketch| check::finish(sketch, request, package)).collect();
    for _ in 0..MAX_STEPS {
        growing = grammar.grow(&growing);
        finished.extend(
            growing
                .iter()
                .filter(|sketch| sketch.awaits.is_empty())
                .map(|sketch| check::finish(sketch, request, package)),
        );
    }
    finished.sort_by_cached_key(|it| {
        ((it.cost * 100.0).round() as i32, crate::notation::line(&it.plan.steps, package).len())
    });
    let (limit, mut seen) = (finished.first().map_or(0.0, |best| best.cost + SLACK), HashSet::new());
    finished.retain(|it| it.cost <= limit && seen.insert(crate::notation::line(&it.plan.steps, package)));
    check::drop_padded(&mut finished);
    finished.truncate(MAX_CANDIDATES);
    finished
}

impl Grammar<'_> {
    /// Every way to add one step.
    fn grow(&self, sketches: &[Sketch]) -> Vec<Sketch> {
        let mut grown = Vec::new();
        for manifest in self.package.skills.iter().filter(|it| !it.has(ParamKind::Query)) {
            let cues = cues::cues(self.request, manifest, self.package);
            let pairs = sketches.iter().flat_map(|sketch| cues.iter().map(move |cue| (sketch, cue)));
            let begun = pairs.flat_map(|(sketch, cue)| sketch.begin(self.request, manifest, cue, self.package));
            let filled = manifest
                .params
                .iter()
                .fold(self.best(begun.collect(), BEAM), |it, param| self.fill(it, manifest, param));
            grown.extend(filled.into_iter().map(|sketch| sketch.end(manifest)));
        }
        grown.extend(self.by_input(sketches.to_vec(), |group| self.add_ranking(&group)));
        grown.extend(reading::readings(self.request, self.package, sketches));
        self.best(grown, 3 * BEAM)
    }

    /// Sketches that give a step the same input share the work of finding its arguments.
    fn by_input(&self, sketches: Vec<Sketch>, work: impl Fn(Vec<Sketch>) -> Vec<Sketch>) -> Vec<Sketch> {
        let mut groups: Vec<Vec<Sketch>> = Vec::new();
        for sketch in sketches {
            match groups
                .iter_mut()
                .find(|group| Rc::ptr_eq(&group[0].input, &sketch.input) || group[0].input == sketch.input)
            {
                Some(group) => group.push(sketch),
                None => groups.push(vec![sketch]),
            }
        }
        self.best(groups.into_iter().flat_map(work).collect(), BEAM)
    }

    fn fill(&self, sketches: Vec<Sketch>, manifest: &Manifest, param: &Param) -> Vec<Sketch> {
        if param.kind == ParamKind::Table && manifest.takes == Flow::Nothing {
            return self.add_table(&sketches, param);
        } else if param.unsaid || param.when_pinned {
            let pinned = Support::default().of(true.into());
            let given = |it: &Sketch| {
                it.with_argument(&param.name, &pinned).filter(|_| param.when_pinned && it.support.pins_a_row)
            };
            return sketches.into_iter().map(|sketch| given(&sketch).unwrap_or(sketch)).collect();
        }
        self.by_input(sketches, |group| {
            let input = group[0].input.clone();
            match param.kind {
                ParamKind::Conditions => {
                    let conditions = conditions::conditions(self.request, &input.fields);
                    self.add_any(group, &conditions, |sketch, piece| sketch.with_condition(&param.name, piece))
                }
                ParamKind::Assignments => {
                    let pieces = assignments::assignments(self.request, &input.fields, manifest.takes != Flow::Nothing);
                    let mut group =
                        self.add_any(group, &pieces, |sketch, piece| sketch.with_assignment(&param.name, piece));
                    group.retain(|sketch| sketch.steps.last().is_some_and(|step| step.args.contains_key(&param.name)));
                    group
                }
                _ => self.add_argument(
                    group,
                    param,
                    &arguments::values(self.request, manifest, param, &input, self.package),
                ),
            }
        })
    }

    fn add_table(&self, sketches: &[Sketch], param: &Param) -> Vec<Sketch> {
        let mut next = Vec::new();
        for Piece { value: table, support } in tables::tables(self.request) {
            let input = Rc::new(Input { fields: table.fields.to_vec(), origin: None, is_table: true });
            let piece = support.of(table.name.path.as_str().into());
            let with_it = sketches.iter().filter_map(|sketch| sketch.with_argument(&param.name, &piece));
            next.extend(with_it.map(|sketch| Sketch { input: input.clone(), table: Some(table.words), ..sketch }));
        }
        self.best(next, BEAM)
    }

    fn add_argument(&self, sketches: Vec<Sketch>, param: &Param, pieces: &[Piece]) -> Vec<Sketch> {
        let mut next: Vec<_> =
            sketches.iter().flat_map(|sketch| pieces.iter().filter_map(|it| self.in_turn(sketch, param, it))).collect();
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

    /// With the argument, which pays if it is said out of its turn.
    fn in_turn(&self, sketch: &Sketch, param: &Param, piece: &Piece) -> Option<Sketch> {
        let (mut next, start) = (sketch.with_argument(&param.name, piece)?, piece.support.extent().start);
        let Some(word) = self.request.words.get(start).filter(|_| piece.support.uses != 0) else { return Some(next) };
        let is_text = matches!(param.kind, ParamKind::Text | ParamKind::Name | ParamKind::Pattern);
        let follows_its_verb = self.request.words.get(sketch.verb).is_some_and(|verb| verb.key.is_ascii());
        next.support.cost += piece::total([
            (is_text && start < sketch.verb && follows_its_verb && !word.is_quoted, 1.5),
            // The old text is said before the new.
            (
                param.kind == ParamKind::Text
                    && start < sketch.text
                    && !param.after.contains(&Marker::Saying)
                    && !param.after.contains(&Marker::Subject),
                1.0,
            ),
            (param.kind == ParamKind::Destination && start < sketch.source, 1.0),
        ]);
        if param.kind == ParamKind::Text {
            next.text = start;
        } else if matches!(param.kind, ParamKind::Folders | ParamKind::Item) {
            next.source = start;
        }
        Some(next)
    }

    /// Any number of `pieces`.
    fn add_any<T>(
        &self,
        mut sketches: Vec<Sketch>,
        pieces: &[T],
        add: impl Fn(&Sketch, &T) -> Option<Sketch>,
    ) -> Vec<Sketch> {
        for piece in pieces {
            let with_it: Vec<_> = sketches.iter().filter_map(|sketch| add(sketch, piece)).collect();
            sketches.extend(with_it);
            sketches = self.best(sketches, BEAM);
        }
        sketches
    }

    fn add_ranking(&self, sketches: &[Sketch]) -> Vec<Sketch> {
        let can_rank = |sketch: &&Sketch| {
            matches!(sketch.phase, Phase::Found | Phase::Refined | Phase::Measured) && !sketch.is_single
        };
        let rankings = ranking::rankings(self.request, &sketches[0].input.fields);
        let ranked = |sketch: &Sketch, ranking: &Piece<Vec<Step>>| {
            let mut next = sketch.supported_by(&ranking.support)?;
            next.steps.extend(ranking.value.clone());
            Some(
                Sketch {
                    phase: if sketch.phase == Phase::Measured { Phase::Shown } else { Phase::Ranked },
                    is_ranked: true,
                    ..next
                }
                .remembering(),
            )
        };
        sketches
            .iter()
            .filter(can_rank)
            .flat_map(|sketch| rankings.iter().filter_map(|ranking| ranked(sketch, ranking)))
            .collect()
    }

    /// Unused words count for little here, and verbs and targets for nothing, since a later step may yet use them.
    fn best(&self, sketches: Vec<Sketch>, count: usize) -> Vec<Sketch> {
        let for_later = |sketch: &Sketch| match sketch.phase {
            Phase::Found if sketch.awaits.is_empty() => self.verbs | self.targets,
            Phase::Found => self.verbs,
            _ => 0,
        };
        let promise = |sketch: &Sketch| {
            sketch.support.cost + self.request.weight_left(sketch.support.covered() | for_later(sketch)) / 3.0
        };
        let within = sketches.into_iter().filter(|sketch| sketch.support.cost <= MAX_STRAIN);
        let mut ranked: Vec<_> = within.map(|sketch| (promise(&sketch), sketch)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().take(count).map(|(_, sketch)| sketch).collect()
    }
}
