//! Which step may follow which, and what each leaves for the next.

use std::rc::Rc;

use belay_intent::{Field, FieldKind, Flow, Function, Manifest, Package, ParamKind, Role, Step};
use serde_json::Value as Json;

use super::arguments::Input;
use super::piece::{Support, total};
use super::sketch::{Phase, Sketch};
use crate::ground::{Meaning, Request};

impl Phase {
    fn of(manifest: &Manifest) -> Self {
        let has = |kind| manifest.params.iter().any(|param| param.kind == kind);
        match (&manifest.takes, &manifest.gives) {
            _ if manifest.risk.needs_approval() => Self::Acted,
            (Flow::Nothing, _) => Self::Found,
            (_, Flow::Items(_)) => Self::Refined,
            _ if has(ParamKind::Table) || has(ParamKind::Formula) => Self::Refined,
            (_, Flow::Rows) if has(ParamKind::Fields) => Self::Refined,
            (_, Flow::Rows) => Self::Measured,
            _ if has(ParamKind::Fields) => Self::Shown,
            _ => Self::Drawn,
        }
    }
}

impl Sketch {
    /// The ways in which a step of this skill can start here: on the last step's rows, or on those found before it.
    pub fn begin(&self, request: &Request, manifest: &Manifest, cue: &Support, package: &Package) -> Vec<Self> {
        let (phase, is_new_clause) = (Phase::of(manifest), manifest.takes == Flow::Nothing);
        let is_action = phase == Phase::Acted;
        let needs_many =
            phase == Phase::Refined || manifest.params.iter().any(|it| it.kind == ParamKind::Key && !it.optional);
        let counts = phase == Phase::Measured && manifest.params.iter().all(|param| param.optional);
        let is_in_order = match self.phase {
            Phase::Start => is_new_clause,
            Phase::Acted => is_action || is_new_clause,
            Phase::Measured => phase >= Phase::Drawn && !is_new_clause,
            earlier => phase > earlier && !is_new_clause,
        };
        let is_narrowed = matches!(self.phase, Phase::Shown | Phase::Drawn) && manifest.takes != Flow::Rows;
        if !is_in_order || is_narrowed || !is_new_clause && self.is_single && (needs_many || counts) {
            return Vec::new();
        }
        let Some(mut next) = self.cued(request, cue, is_action, is_new_clause) else { return Vec::new() };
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
        let last = self.steps.last().and_then(|step| package.manifest(&step.skill));
        // "Zip them and delete them" never means the zip.
        let destroys_the_new =
            last.is_some_and(|it| it.makes) && manifest.gives == Flow::Nothing && manifest.params.is_empty();
        let takes_last = manifest.takes.accepts(&self.flow) && !destroys_the_new;
        let is_spent = |number: usize| {
            self.steps[number..].iter().filter_map(|it| package.manifest(&it.skill)).any(|it| !it.makes)
        };
        let earlier = self.found.as_ref().filter(|(number, flow, _)| {
            self.phase == Phase::Acted && !is_new_clause && manifest.takes.accepts(flow) && !is_spent(*number)
        });
        let on_earlier = earlier.map(|(number, flow, input)| {
            let support = next.support.clone().costing(if takes_last { 1.0 } else { 0.0 });
            with_step(Self { input: input.clone(), support, ..next.clone() }, Some(*number), flow)
        });
        takes_last.then(|| with_step(next, None, &self.flow)).into_iter().chain(on_earlier).collect()
    }

    fn cued(&self, request: &Request, cue: &Support, is_action: bool, is_new_clause: bool) -> Option<Self> {
        let floor = if is_new_clause { self.support.extent().end } else { self.floor };
        // One verb may govern two clauses: "move these to A and those to B".
        let is_repeat = is_action && self.phase != Phase::Acted && floor > 0 && self.support.uses & cue.uses != 0;
        let cue = if is_repeat { &Support::sharing(cue.covered()).costing(cue.cost + 0.5) } else { cue };
        let mut next = Self { floor, ..self.clone() }.supported_by(cue)?;
        if self.phase == Phase::Acted || floor > 0 {
            // Hints have had their say, and a second action needs something that joins it to the first.
            let joint = if is_new_clause { floor } else { cue.extent().start };
            let is_joined = (joint.saturating_sub(if is_new_clause { 0 } else { 3 })
                ..request.words.len().min(joint + 3))
                .any(|index| {
                    index > 0 && request.words[index - 1].pause.is_some()
                        || request.covering(index).any(|it| it.meaning == Meaning::And)
                });
            let is_second = self.phase == Phase::Acted;
            let doubts = [(is_second, 1.5), (is_second && !is_joined, if is_new_clause { 6.0 } else { 1.5 })];
            next.support.cost += total(doubts) - cue.cost.min(0.0);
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
            let name = Function::result_name(&manifest.says, measured.as_deref());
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
