//! L3: the exact effects are worked out, with nothing changed.

use std::any::{Any, TypeId};
use std::collections::{HashMap, HashSet};

use belay_intent::{Cause, Risk, Shape, Table};

use super::bind::BoundPlan;
use super::change::Change;
use crate::{Answer, Effect, Result, Task, Watch, World, wording};

/// What a step works with while it is previewed.
pub struct Previewing<'a> {
    pub world: &'a World,
    pub watch: &'a dyn Watch,
    /// Names the task's folder under [`World::snapshots`].
    pub task: &'a str,
    changes: Vec<Change>,
    assumptions: Vec<String>,
    shared: HashMap<TypeId, Box<dyn Any>>,
    following: Vec<Shape>,
    absorbed: usize,
}

pub struct Preview {
    pub changes: Vec<Change>,
    pub assumptions: Vec<String>,
    /// The last step's rows, if it only read.
    pub answer: Option<Answer>,
    /// What to say if there is nothing to approve.
    pub message: String,
}

impl Previewing<'_> {
    /// `item` is the key of the row that gave rise to the effect, by which it can be unticked.
    pub fn propose(&mut self, effect: impl Effect, item: Option<String>) -> Result<()> {
        self.changes.push(Change { item, ..Change::new(Box::new(effect)) });
        Ok(self.world.limits.admit_effects(self.changes.len())?)
    }

    /// Tells the person how something was read, or what was left out.
    pub fn assume(&mut self, assumption: impl Into<String>) {
        let assumption = assumption.into();
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }

    /// Takes what an earlier step left with [`Self::share`].
    pub fn take_shared<T: Any>(&mut self) -> Option<T> {
        self.shared.remove(&TypeId::of::<T>())?.downcast().ok().map(|value| *value)
    }

    pub fn share<T: Any>(&mut self, value: T) {
        self.shared.insert(TypeId::of::<T>(), Box::new(value));
    }

    /// The shapes that the next steps give this step's rows, where nothing else uses those rows.
    pub fn following(&self) -> &[Shape] {
        &self.following
    }

    /// Says that the rows returned already have the first `count` of [`Self::following`].
    pub fn absorb(&mut self, count: usize) {
        self.absorbed = count;
    }
}

impl BoundPlan {
    pub fn preview(self, task: &Task, world: &World, watch: &dyn Watch) -> Result<Preview> {
        let (changes, assumptions, shared, following) = Default::default();
        let mut previewing =
            Previewing { world, watch, task: &task.id, changes, assumptions, shared, following, absorbed: 0 };
        let unticked: HashSet<_> = task.unticked.iter().collect();
        let sources: Vec<_> = self.steps.iter().map(|step| step.source).collect();
        let following: Vec<_> = (0..self.steps.len()).map(|index| self.shapes_after(index)).collect();
        let (mut outputs, mut last_risk, mut acted_on) = (Vec::<Table>::new(), Risk::Read, None);

        for (index, (step, following)) in self.steps.into_iter().zip(following).enumerate() {
            let mut input = match step.source {
                Some(source) if sources[index + 1..].contains(&step.source) => outputs[source].clone(),
                Some(source) => std::mem::take(&mut outputs[source]),
                None => Table::default(),
            };
            last_risk = step.risk;
            if previewing.absorbed > 0 {
                previewing.absorbed -= 1;
                outputs.push(input);
                continue;
            }
            if step.risk.needs_approval() && step.source.is_some() {
                input.rows.retain(|row| row.item.as_ref().is_none_or(|item| !unticked.contains(&item.key())));
                acted_on.get_or_insert((input.rows.len(), input.schema.noun.clone()));
            }
            let earlier_changes = previewing.changes.len();
            previewing.following = following;
            outputs.push((step.bound.work)(input, &mut previewing)?);
            if step.risk < Risk::Internal && previewing.changes.len() > earlier_changes {
                return Err(Cause::Denied.because("A skill that may only read proposed a change.").into());
            }
        }

        let last = outputs.pop().filter(|_| last_risk <= Risk::Read);
        let answer = last.as_ref().map(|table| Answer::of(table, &self.fields_named));
        let message = match (answer.as_ref().zip(last), acted_on) {
            (Some((answer, table)), _) => wording::answered(answer, &table.schema.noun),
            (None, Some((0, noun))) => format!("No {noun}s match, so nothing was changed."),
            (None, _) => "Nothing needed changing.".to_owned(),
        };
        Ok(Preview { changes: previewing.changes, assumptions: previewing.assumptions, answer, message })
    }

    fn shapes_after(&self, index: usize) -> Vec<Shape> {
        let only_user_is_next = |source: usize| {
            let users = self.steps.iter().enumerate().filter(|(_, step)| step.source == Some(source));
            users.map(|(user, _)| user).eq([source + 1])
        };
        let chain = (index..self.steps.len()).take_while(|&source| only_user_is_next(source));
        chain.map_while(|source| self.steps[source + 1].bound.shape.clone()).collect()
    }
}
