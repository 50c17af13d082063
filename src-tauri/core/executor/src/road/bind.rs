//! L2: names become handles and values become typed, before any row is read.

use belay_intent::{Field, Risk, Schema};

use super::Checked;
use super::sway::Sway;
use crate::{Binding, Bound, Result, World};

pub struct BoundPlan {
    pub(super) steps: Vec<BoundStep>,
    pub(super) fields_named: Vec<String>,
}

pub(super) struct BoundStep {
    pub bound: Bound,
    pub risk: Risk,
    pub source: Option<usize>,
    pub sway: Sway,
}

impl BoundPlan {
    pub fn fields(mut self) -> Vec<Field> {
        self.steps.pop().map(|last| last.bound.output.fields).unwrap_or_default()
    }
}

impl Checked<'_> {
    pub fn bind(self, world: &World) -> Result<BoundPlan> {
        let fields_named: Vec<_> = self.steps.iter().flat_map(|it| it.manifest.fields_named(it.step)).collect();
        let (mut steps, nothing) = (Vec::<BoundStep>::new(), Schema::default());
        let fields_wanted: Vec<_> = self.steps.iter().flat_map(|it| it.skills.fields_wanted(it.step, world)).collect();
        let skills: Vec<_> = self.steps.iter().map(|it| it.step.skill.as_str()).collect();
        for checked in &self.steps {
            let binding = Binding {
                world,
                input: checked.source.map_or(&nothing, |source| &steps[source].bound.output),
                fields_named: &fields_named,
                fields_wanted: &fields_wanted,
                later_skills: &skills[steps.len() + 1..],
                after_a_change: steps.iter().any(|earlier| earlier.risk.needs_approval()),
            };
            let bound = checked.skills.bind(checked.step, &binding)?;
            let (risk, earlier) = (checked.manifest.risk, checked.source.map_or(Sway::default(), |at| steps[at].sway));
            let sway = earlier.then(risk, &checked.manifest.fields_named(checked.step), binding.input);
            steps.push(BoundStep { bound, risk, source: checked.source, sway });
        }
        Ok(BoundPlan { steps, fields_named })
    }
}
