//! Which step may follow which, and what each leaves for the next.

use std::rc::Rc;

use belay_intent::{Aggregate, Field, FieldKind, Flow, Manifest, Package, ParamKind, Role, Step};
use serde_json::Value as Json;

use super::arguments::Input;
use super::piece::{Support, total};
use super::sketch::{Phase, Sketch};
use crate::ground::{Meaning, Request};

impl Phase {
    pub fn of(manifest: &Manifest) -> Self {
        match (&manifest.takes, &manifest.gives) {
            _ if manifest.risk.needs_approval() => Self::Acted,
            (Flow::Nothing, _) => Self::Found,
            (_, Flow::Items(_)) => Self::Refined,
            _ if manifest.has(ParamKind::Table) || manifest.has(ParamKind::Formula) => Self::Refined,
            (_, Flow::Rows) if manifest.has(ParamKind::Fields) => Self::Refined,
            (_, Flow::Rows) => Self::Measured,
            _ if manifest.has(ParamKind::Fields) => Self::Shown,
            _ => Self::Drawn,
        }
    }
}

impl Sketch {
    /// The ways in which a step of this skill can start here: on the last step's rows, or on those found before it.
    pub fn begin(&self, request: &Request, manifest: &Manifest, cue: &Support, package: &Package) -> Vec<Self> {
        let (phase, is_new_clause) = (Phase::of(manifest), manifest.takes == Flow::Nothing);
        let is_action = phase == Phase::Acted;
        let is_awaited = self.awaits.contains(&manifest.id);
        if !self.can_go_on_to(manifest) {
            return Vec::new();
        }
        let is_of_this_clause = !self.awaits.is_empty() || !manifest.prepares.is_empty();
        let next = if is_of_this_clause {
            self.supported_by(&Support { cost: cue.cost.max(-0.3), ..cue.clone() })
        } else {
            self.cued(request, cue, is_action, is_new_clause)
        };
        let Some(mut next) = next else { return Vec::new() };
        if is_awaited || !manifest.prepares.is_empty() {
            (next.awaits, next.support.pins_a_row) = (
                manifest.prepares.as_slice().into(),
                is_awaited && self.phase == Phase::Found && self.support.pins_a_row,
            );
        }
        next.verb = next.verb.max(if is_action { cue.extent().start } else { 0 });
        let lists_things = manifest.makes
            && manifest.takes == Flow::Rows
            && matches!(self.flow, Flow::Items(_))
            && !self.input.is_table;
        // "Put the video up" asks for no list of files.
        let asks_otherwise = |it: &Meaning| matches!(it, Meaning::Skill(id) if *id != manifest.id);
        let names_a_form = request.words.iter().any(|it| super::texts::is_file_name(&it.key))
            || request.has(|it| matches!(it, Meaning::Option { .. }));
        next.support.is_guess |= lists_things && !names_a_form && request.words_of(asks_otherwise) & cue.uses != 0;
        // Only a table has an address for each row.
        let needs_a_table = manifest.params.iter().any(|param| param.when_pinned);
        next.support.cost += total([(needs_a_table && !self.input.is_table, 5.0), (lists_things, 1.5)]);
        if is_new_clause {
            let fields = if let Flow::Items(kind) = &manifest.gives { package.rows.get(kind).cloned() } else { None };
            next.input = Rc::new(Input {
                fields: fields.unwrap_or_default(),
                origin: self.input.origin.clone(),
                is_table: false,
            });
        }
        let with_step = |mut sketch: Self, from, taken: &Flow| {
            sketch.steps.push(Step { from, ..Step::new(&manifest.id) });
            Self { phase, flow: manifest.gives.after(taken).clone(), ..sketch }
        };
        let takes_last = self.last_rows_suit(manifest, package);
        let is_spent = |number: usize| {
            self.steps[number..].iter().filter_map(|it| package.manifest(&it.skill)).any(|it| !it.makes)
        };
        let earlier = self.found.as_ref().filter(|(number, flow, _)| {
            self.phase == Phase::Acted
                && !is_new_clause
                && !is_awaited
                && manifest.takes.accepts(flow)
                && !is_spent(*number)
        });
        let on_earlier = earlier.map(|(number, flow, input)| {
            let support = next.support.clone().costing(if takes_last { 1.0 } else { 0.0 });
            with_step(Self { input: input.clone(), support, ..next.clone() }, Some(*number), flow)
        });
        takes_last.then(|| with_step(next, None, &self.flow)).into_iter().chain(on_earlier).collect()
    }

    fn can_go_on_to(&self, manifest: &Manifest) -> bool {
        let (phase, is_new_clause) = (Phase::of(manifest), manifest.takes == Flow::Nothing);
        let needs_many = phase == Phase::Refined
            || manifest
                .params
                .iter()
                .any(|it| it.kind == ParamKind::Key && !it.optional || it.kind == ParamKind::Field);
        let counts = phase == Phase::Measured && manifest.params.iter().all(|param| param.optional);
        let is_in_order = match self.phase {
            Phase::Start => is_new_clause,
            Phase::Acted => phase == Phase::Acted || is_new_clause,
            Phase::Measured => phase >= Phase::Drawn && !is_new_clause,
            earlier => phase > earlier && !is_new_clause,
        };
        let is_narrowed = matches!(self.phase, Phase::Shown | Phase::Drawn) && manifest.takes != Flow::Rows;
        let is_a_detour = !self.awaits.is_empty()
            && !self.awaits.contains(&manifest.id)
            && (phase != Phase::Found || self.phase != Phase::Acted);
        let has_too_few = !is_new_clause && self.is_single && (needs_many || counts);
        is_in_order && !is_a_detour && !is_narrowed && !has_too_few
    }

    fn last_rows_suit(&self, manifest: &Manifest, package: &Package) -> bool {
        let last = self.steps.last().and_then(|step| package.manifest(&step.skill));
        // "Zip them and delete them" never means the zip.
        let destroys_the_new = last.is_some_and(|it| it.makes || it.takes == Flow::Nothing && it.risk.needs_approval())
            && manifest.gives == Flow::Nothing
            && manifest.params.is_empty()
            && manifest.prepares.is_empty();
        // What is attached is what was found or made. Mail is forwarded instead.
        let is_odd_cargo = !manifest.prepares.is_empty()
            && (last.is_some_and(|it| {
                it.risk.needs_approval()
                    && !it.makes
                    && (it.takes != it.gives
                        || self.input.is_table
                        || self.input.fields.iter().any(|it| it.names_people()))
            }) || self.input.fields.iter().any(|it| it.names_people()) && self.phase == Phase::Found);
        manifest.takes.accepts(&self.flow) && !destroys_the_new && !is_odd_cargo
    }

    fn cued(&self, request: &Request, cue: &Support, is_action: bool, is_new_clause: bool) -> Option<Self> {
        let is_second = self.phase == Phase::Acted;
        let is_a_joint = |index: &usize| {
            *index > 0 && request.words[index - 1].pause.is_some()
                || request.covering(*index).any(|it| it.meaning == Meaning::And)
        };
        // A second clause starts where something joins it to the first.
        let floor = if is_new_clause && is_second {
            (self.support.extent().end..request.words.len()).find(is_a_joint)?
        } else {
            self.floor
        };
        // One verb may govern two clauses: "move these to A and those to B".
        let is_repeat = is_action && !is_second && floor > 0 && self.support.uses & cue.uses != 0;
        let cue = if is_repeat { &Support::sharing(cue.covered()).costing(cue.cost + 0.5) } else { cue };
        let mut next = Self { floor, ..self.clone() }.supported_by(cue)?;
        if is_second || floor > 0 {
            let start = cue.extent().start;
            let is_joined = is_new_clause
                || (start.saturating_sub(3)..request.words.len().min(start + 1)).any(|it| is_a_joint(&it));
            let is_out_of_turn = is_action && !is_repeat && start < self.verb;
            let joint =
                (self.verb + 1..=start).rev().find(is_a_joint).filter(|_| is_second && !is_new_clause && cue.uses != 0);
            next.support.cost += total([(joint.is_some_and(|joint| self.support.extent().end > joint), 2.0)]);
            next.floor = next.floor.max(joint.unwrap_or(0));
            // Hints have had their say.
            next.support.cost +=
                total([(is_second, 1.5), (is_second && !is_joined, 1.5), (is_out_of_turn, 3.0)]) - cue.cost.min(0.0);
        }
        Some(next)
    }

    /// Works out what the finished step gives the next.
    pub fn end(mut self, manifest: &Manifest) -> Self {
        let arguments = self.steps.last().map(|step| step.args.clone()).unwrap_or_default();
        let argument = |kinds: &[ParamKind]| {
            let param = manifest.params.iter().find(|param| kinds.contains(&param.kind))?;
            arguments.get(&param.name).and_then(Json::as_str).map(str::to_owned)
        };
        let (item, key) = (argument(&[ParamKind::Item]), argument(&[ParamKind::Key]));
        if self.phase == Phase::Found {
            self.is_single = item.is_some();
            let file = item.or_else(|| argument(&[ParamKind::Table]));
            let origin = argument(&[ParamKind::Folders]).or_else(|| Some(file?.rsplit_once('/')?.0.to_owned()));
            self.input = Rc::new(Input { origin, ..(*self.input).clone() });
        } else if self.phase == Phase::Measured {
            let measured = argument(&[ParamKind::Field, ParamKind::NumberField]);
            let is_spending =
                self.input.fields.iter().any(|it| Some(&it.name) == measured.as_ref() && it.role == Role::Spending);
            let name = Aggregate::result_name(&manifest.says, measured.as_deref());
            let result = Field {
                usual: true,
                role: if is_spending { Role::Spending } else { Role::Plain },
                ..Field::new(name, FieldKind::Number)
            };
            self.is_single = key.is_none();
            self.support.cost += total([(self.is_ranked && (key.is_some() || measured.is_none()), 4.0)]);
            self.support.cost += total([(self.is_single && std::mem::take(&mut self.support.needs_a_key), 6.0)]);
            self.input = Rc::new(Input { fields: vec![result], origin: self.input.origin.clone(), is_table: false });
        } else if let Some(name) = argument(&[ParamKind::Formula]).and(argument(&[ParamKind::Name])) {
            let others = self.input.fields.iter().filter(|field| !field.kind.is_numeric()).cloned();
            let fields = others.chain([Field { usual: true, ..Field::new(name, FieldKind::Number) }]).collect();
            self.input = Rc::new(Input { fields, ..(*self.input).clone() });
        }
        self.remembering()
    }

    /// Notes the latest rows that were only read, which a second action may want too.
    pub fn remembering(mut self) -> Self {
        if self.phase != Phase::Acted {
            self.found = Some((self.steps.len(), self.flow.clone(), self.input.clone()));
        }
        self
    }
}
