//! The check of a finished plan against the request as a whole.

use std::collections::HashSet;
use std::path::Path;

use belay_intent::{Condition, Flow, Manifest, Marker, NameKind, Op, Package, Param, ParamKind, Plan, Risk, Step};
use serde_json::Value as Json;

use super::piece::total;
use super::sketch::{Phase, Sketch};
use super::{Candidate, ranking, texts};
use crate::ground::{AllWords, Finding, Meaning, Request, Span, Words};

/// For each column that is named and merely on show.
const GLANCE_COST: f32 = 0.7;
const STORY_WORD_COST: f32 = 0.1;

struct Check<'a> {
    sketch: &'a Sketch,
    request: &'a Request<'a>,
    package: &'a Package,
    steps: Vec<(&'a Step, &'a Manifest)>,
}

pub fn finish(sketch: &Sketch, request: &Request, package: &Package) -> Candidate {
    let steps = sketch.steps.iter().filter_map(|step| Some((step, package.manifest(&step.skill)?))).collect();
    let (check, support) = (Check { sketch, request, package, steps }, &sketch.support);
    let acts = check.steps.iter().any(|(_, manifest)| manifest.risk.needs_approval());
    let is_bare = |(step, it): &(&Step, &Manifest)| it.takes == Flow::Nothing && step.args.is_empty();
    let takes_everything = acts && check.steps.iter().any(is_bare);
    let doubts = [
        (takes_everything, if is_bare(&check.steps[0]) { 1.0 } else { 4.0 }),
        (check.misses_the_subject(), if sketch.is_ranked { 2.5 } else { 1.1 }),
        (check.writes_to_a_whole_table_unasked(), 4.0),
        (check.sends_nothing(), 2.0),
        (check.leaves_out_a_grouping(), 2.0),
        (check.goes_nowhere(), 3.0),
        (check.changes_rows_when_told_to_add(), 2.5),
        (check.searches_again_unasked(), 4.0),
        (check.forgets_the_speaker(), 4.0),
        (check.sets_what_it_tests(), 2.5),
        (check.renames_a_folder_unasked(), 1.5),
        (check.writes_nothing(), 1.0),
        (check.moves_what_it_could_have_placed(), 1.5),
        (acts && check.passes_over_a_folder(), 2.0),
        (acts && check.sorts_for_nothing(), 1.5),
        // A search after a change, or a folder shown as one row, is rarely what was asked for.
        (acts && sketch.phase != Phase::Acted, 4.0),
        (sketch.is_single && sketch.phase == Phase::Found, 1.0),
        (check.mistakes_a_table_for_text(), 2.0),
    ];
    let (seen, story) =
        (check.on_show() & !support.covered(), if acts && support.pins_a_row { check.story() } else { 0 });
    let excuses = GLANCE_COST * (seen & !(seen << 1)).count_ones() as f32 + STORY_WORD_COST * story.count_ones() as f32;
    let covered = support.covered() | seen | story;
    let about_its_table = sketch.table.map_or(0.0, |words| check.table_doubts(words));
    Candidate {
        plan: Plan { request: None, steps: sketch.steps.clone() },
        cost: support.cost + total(doubts) + about_its_table + excuses + request.weight_left(covered),
        covered,
        is_guess: support.is_guess || takes_everything,
        names_its_table: sketch.table.map_or(!sketch.is_single, |words| words != 0),
        is_of_a_table: sketch.table.is_some(),
        unseen: support.unseen.clone(),
        assumptions: support.assumptions.clone(),
        finds: Vec::new(),
    }
}

/// Drops each plan that is a better supported one with more added, where the addition accounts for no word.
pub fn drop_padded(cheapest_first: &mut Vec<Candidate>) {
    let mut kept: Vec<(Words, HashSet<String>)> = Vec::new();
    cheapest_first.retain(|candidate| {
        let own = parts(&candidate.plan);
        let is_padded = kept.iter().any(|(covered, parts)| candidate.covered & !covered == 0 && parts.is_subset(&own));
        kept.extend((!is_padded).then_some((candidate.covered, own)));
        !is_padded
    });
}

fn parts(plan: &Plan) -> HashSet<String> {
    let mut parts = HashSet::new();
    for Step { skill, args, from, .. } in &plan.steps {
        parts.insert(format!("{skill} {from:?}"));
        for (name, value) in args {
            match value {
                Json::Array(conditions) if conditions.iter().all(Json::is_object) => {
                    parts.extend(conditions.iter().map(|it| format!("{skill} {it}")))
                }
                Json::Object(columns) => {
                    parts.extend(columns.iter().map(|(column, it)| format!("{skill} {column} {it}")))
                }
                _ => parts.extend([format!("{skill} {name} {value}")]),
            }
        }
    }
    parts
}

impl Check<'_> {
    fn is_a_listing(&self) -> bool {
        self.sketch.input.is_table
            && self.steps.iter().all(|(_, it)| it.gives != Flow::Rows && (!it.risk.needs_approval() || it.makes))
    }

    /// A listing shows every column, and so meets a wish to see one.
    fn on_show(&self) -> Words {
        let is_shown =
            |name: &String| self.sketch.input.fields.iter().any(|field| !field.hidden && field.name == *name);
        let cues =
            self.request.having(|it| self.is_a_listing() && matches!(it, Meaning::Column(name) if is_shown(name)));
        let is_wanted = |span: Span| {
            self.request.weight(span.end - 1) > 0.0 && !self.request.markers_before(span).0.contains(&Marker::By)
        };
        cues.filter(|cue| is_wanted(cue.span)).all_words()
    }

    fn story(&self) -> Words {
        let is_taken = |id: &String| self.steps.iter().any(|(step, it)| step.skill == *id && it.risk.needs_approval());
        let verbs =
            self.request.words_of(|it| matches!(it, Meaning::Skill(id) if is_taken(id))) & self.sketch.support.uses;
        if verbs == 0 { 0 } else { self.request.story_around(verbs) & !self.sketch.support.covered() }
    }

    /// Its rows are not what the question is about.
    fn misses_the_subject(&self) -> bool {
        let mut given = self.steps.iter().flat_map(|(step, it)| it.params.iter().map(move |param| (param, step)));
        let key = given
            .find_map(|(param, step)| step.args.get(&param.name)?.as_str().filter(|_| param.kind == ParamKind::Key));
        let lists_it = |name: &str| {
            !self.sketch.is_ranked && self.sketch.input.fields.iter().any(|it| !it.hidden && it.name == name)
        };
        let words = self.request.words_of(
            |it| matches!(it, Meaning::Column(name) | Meaning::Field(name) if key == Some(name) || lists_it(name)),
        );
        self.request.subject().is_some_and(|subject| subject.words() & (words | self.sketch.table.unwrap_or(0)) == 0)
    }

    /// It gives one total for "in each folder", a field whose word is too common to be missed.
    fn leaves_out_a_grouping(&self) -> bool {
        let is_a_key = |it: &Finding| {
            it.span.words() & self.sketch.support.uses == 0
                && self.request.is_filler(it.span)
                && self.request.markers_before(it.span).0.contains(&Marker::By)
        };
        let is_ungrouped = |(step, it): &(&Step, &Manifest)| {
            it.params.iter().any(|param| param.kind == ParamKind::Key && !step.args.contains_key(&param.name))
        };
        self.steps.iter().any(is_ungrouped) && self.request.having(|it| matches!(it, Meaning::Field(_))).any(is_a_key)
    }

    /// Its recipients are all the rows of a table that is not named for that.
    fn writes_to_a_whole_table_unasked(&self) -> bool {
        let [.., (source, _), (_, last)] = &self.steps[..] else { return false };
        let is_used_twice = self
            .steps
            .iter()
            .filter(|(it, _)| it.skill == source.skill && it.args.get("in") == source.args.get("in"))
            .count()
            > 1;
        let is_addressed = |index: usize| {
            self.request.markers_before(Span::word(index)).0.iter().any(|it| matches!(it, Marker::To | Marker::Verb))
        };
        let is_named = |words: Words| {
            (0..self.request.words.len()).any(|index| {
                words >> index & 1 == 1 && (self.steps.len() == 2 || index > self.sketch.verb && is_addressed(index))
            })
        };
        let is_unnamed = self.sketch.table.is_some_and(|words| !is_named(words));
        last.params.iter().any(|it| it.when_pinned) && source.args.len() == 1 && (is_unnamed || is_used_twice)
    }

    /// "Lowercase Manuals" is about the files in it, unless the request speaks of a folder.
    fn renames_a_folder_unasked(&self) -> bool {
        let [(source, picks), .., (_, changes)] = &self.steps[..] else { return false };
        let is_a_folder = self
            .request
            .catalog
            .iter()
            .any(|it| it.kind == NameKind::Folder && source.args.values().any(|path| *path == it.path));
        let keeps_part_of_the_name = changes.risk == Risk::Change
            && changes
                .params
                .first()
                .is_some_and(|it| it.kind != ParamKind::Destination && !it.after.contains(&Marker::Named));
        picks.has(ParamKind::Item)
            && is_a_folder
            && keeps_part_of_the_name
            && !self.request.has(|it| *it == Meaning::Hint(picks.id.clone()))
    }

    /// "Zip them and put it in Backup" makes the archive there.
    fn moves_what_it_could_have_placed(&self) -> bool {
        let is_a_destination = |it: &&Param| it.kind == ParamKind::Destination;
        self.steps.windows(2).any(|pair| {
            let [(made, maker), (next, mover)] = pair else { return false };
            let is_unplaced =
                maker.makes && maker.params.iter().filter(is_a_destination).any(|it| !made.args.contains_key(&it.name));
            is_unplaced
                && next.from.is_none()
                && !mover.makes
                && mover.params.first().is_some_and(|it| is_a_destination(&it))
        })
    }

    /// A new file with no text and no extension.
    fn writes_nothing(&self) -> bool {
        self.steps.iter().any(|(step, it)| {
            let lacks_text = it
                .params
                .iter()
                .any(|param| param.after.contains(&Marker::Saying) && !step.args.contains_key(&param.name));
            it.takes == Flow::Nothing
                && it.gives != Flow::Nothing
                && lacks_text
                && !step.args.values().filter_map(Json::as_str).any(texts::is_file_name)
        })
    }

    /// "In Billing" is taken for part of a column's name, though there is such a folder.
    fn passes_over_a_folder(&self) -> bool {
        let paths = || self.steps.iter().flat_map(|(step, _)| step.args.values()).filter_map(Json::as_str);
        self.request.names().any(|(it, name)| {
            let is_plainly_a_place = it.cost == 0.0
                && name.kind == NameKind::Folder
                && self.request.markers_before(it.span).0.contains(&Marker::In);
            is_plainly_a_place
                && it.span.words() & self.sketch.support.uses == 0
                && it.span.words() & self.sketch.support.covers != 0
                && !paths().any(|path| path.split('/').any(|part| part == name.label))
        })
    }

    /// It gives a column the value by which it found the rows.
    fn sets_what_it_tests(&self) -> bool {
        self.steps.windows(2).any(|pair| {
            let tests = pair[0].0.args.values().flat_map(Condition::list).collect::<Vec<_>>();
            let mut given = pair[1].0.args.values().filter_map(Json::as_object).flatten();
            given.any(|(column, value)| tests.contains(&Condition::new(column, Op::Is, value.clone())))
        })
    }

    /// The order of rows matters only to a limit, a counter or a file of them.
    fn sorts_for_nothing(&self) -> bool {
        self.steps
            .windows(2)
            .any(|pair| pair[0].0.skill == ranking::SORT && pair[1].1.risk == Risk::Change && !pair[1].1.makes)
            && !self.request.has(|it| matches!(it, Meaning::Counter | Meaning::AndSoOn))
    }

    /// "Send me the list" writes to nobody else.
    fn forgets_the_speaker(&self) -> bool {
        let is_me = |it: &Meaning| matches!(it, Meaning::Person(name) if name == "me");
        let mut unused = self.request.having(is_me).filter(|it| it.span.words() & self.sketch.support.covered() == 0);
        self.steps.iter().any(|(_, it)| it.risk == Risk::Notify)
            && unused.any(|it| it.span.start == self.sketch.verb + 1)
    }

    /// Its verb could make a row, and it names no row and no amount to add.
    fn changes_rows_when_told_to_add(&self) -> bool {
        let assigns = |it: &Manifest, takes_nothing| {
            (it.takes == Flow::Nothing) == takes_nothing && it.has(ParamKind::Assignments)
        };
        let inserts = |it: &Finding| matches!(&it.meaning, Meaning::Skill(id) if self.package.manifest(id).is_some_and(|it| assigns(it, true)));
        let sets_only = |step: &Step| {
            step.args.values().filter_map(Json::as_object).flat_map(|set| set.values()).all(|new| !new.is_object())
        };
        !self.sketch.support.pins_a_row
            && self.request.covering(self.sketch.verb).any(inserts)
            && self.steps.last().is_some_and(|(step, it)| assigns(it, false) && sets_only(step))
    }

    /// A later clause takes all that lies beside the first one's source, where "it" means the source.
    fn searches_again_unasked(&self) -> bool {
        let is_around_the_first = |folder: &str| {
            self.steps[0].0.args.values().filter_map(Json::as_str).any(|it| Path::new(it).starts_with(folder))
        };
        let mut later = self.steps[1..].iter().filter(|(step, it)| {
            it.takes == Flow::Nothing && matches!(it.gives, Flow::Items(_)) && step.args.len() == 1
        });
        later.any(|(step, it)| {
            it.params
                .iter()
                .filter(|it| it.kind == ParamKind::Folders)
                .filter_map(|it| step.args.get(&it.name)?.as_str())
                .any(is_around_the_first)
        })
    }

    /// It moves or copies things to where it found them.
    fn goes_nowhere(&self) -> bool {
        let place = |(step, it): &(&Step, &Manifest), wanted: &dyn Fn(&Param) -> bool| {
            it.params.iter().find(|it| wanted(it)).and_then(|it| step.args.get(&it.name)).cloned()
        };
        self.steps.windows(2).any(|pair| {
            let from = place(&pair[0], &|it| matches!(it.kind, ParamKind::Folders | ParamKind::Item));
            from.is_some() && from == place(&pair[1], &|it| it.kind == ParamKind::Destination && !it.optional)
        })
    }

    /// A message with no text, no template and nothing attached.
    fn sends_nothing(&self) -> bool {
        let is_content = |param: &&Param| param.kind == ParamKind::Template || param.after.contains(&Marker::Saying);
        let is_prepared = |id: &String| self.steps.iter().any(|(_, it)| it.prepares.contains(id));
        self.steps.iter().any(|(step, manifest)| {
            let can_be_prepared = self.package.skills.iter().any(|it| it.prepares.contains(&manifest.id));
            let has_content = manifest.params.iter().filter(is_content).any(|it| step.args.contains_key(&it.name));
            can_be_prepared && !has_content && !is_prepared(&manifest.id)
        })
    }

    /// `words` name the plan's table.
    fn table_doubts(&self, words: Words) -> f32 {
        // "Sales" may be another word for orders, but it asks for their sum.
        let is_a_measure = |id: &String| self.package.manifest(id).is_some_and(|it| it.gives == Flow::Rows);
        let own_names = self.request.findings.iter().filter(|it| it.meaning.is_from_a_table() && it.cost == 0.0);
        let measures = own_names
            .fold(self.request.words_of(|it| matches!(it, Meaning::Skill(id) if is_a_measure(id))), |all, it| {
                all & !it.span.words()
            });
        // To delete a file is not to empty it.
        let empties_a_file = matches!(&self.steps[..], [(source, _), (_, last)]
            if source.args.len() == 1 && self.sketch.input.origin.is_some() && last.params.is_empty());
        let is_constant = |given: &Json| given.as_object().is_some_and(|set| set.values().any(|new| !new.is_object()));
        let is_a_presence = |it: &Condition| matches!(it, Condition::Value { op: Op::IsNot, value: Json::Null, .. });
        let takes_every_row =
            |source: &Step| source.args.values().flat_map(Condition::list).all(|it| is_a_presence(&it));
        let ranks_from_afar = self.steps.iter().any(|(step, it)| {
            step.skill == ranking::SORT && it.fields_named(step).iter().any(|field| field.contains('.'))
        });
        let levels_a_column = matches!(&self.steps[..], [(source, _), (change, _)] if takes_every_row(source) && change.args.values().any(is_constant));
        let is_picked_from_afar = self.steps[0].1.fields_named(self.steps[0].0).iter().any(|field| field.contains('.'));
        total([
            (words == 0 && self.steps.iter().all(|(step, manifest)| manifest.fields_named(step).is_empty()), 6.0),
            (self.is_a_listing() && !self.sketch.is_ranked && measures != 0, 1.2),
            (empties_a_file, 4.0),
            (levels_a_column, 2.5),
            (ranks_from_afar, 1.0),
            (words == 0 && is_picked_from_afar && self.sketch.flow == Flow::Nothing, 3.0),
        ])
    }

    /// It edits as plain text a table one of whose columns the request names.
    fn mistakes_a_table_for_text(&self) -> bool {
        let takes_text = self.steps.iter().any(|(_, it)| it.has(ParamKind::Text));
        let is_picked = |path: &str| {
            self.steps.iter().any(|(step, it)| it.takes == Flow::Nothing && step.args.values().any(|it| it == path))
        };
        let is_named = |name: &str| {
            self.request
                .findings
                .iter()
                .any(|it| it.cost < 0.5 && matches!(&it.meaning, Meaning::Column(own) if own == name))
        };
        let has_named_column = |kind: &NameKind| matches!(kind, NameKind::Table { fields, .. } if fields.iter().any(|it| is_named(&it.name)));
        takes_text
            && self.sketch.table.is_none()
            && self.request.catalog.iter().any(|it| is_picked(&it.path) && has_named_column(&it.kind))
    }
}
