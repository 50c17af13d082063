//! Has the model choose the action.

use belay_message::message;
use belay_model::{Completion, Engine, ModelError, Observer, Purpose, Text, Written};
use belay_plan::Package;

use crate::action::{Action, ActionKind};
use crate::forks::Forks;

const LEAST_FOR_A_RUNNER_UP: f32 = 0.03;

pub struct Chosen {
    asked: Completion,
    written: Written,
}

impl Chosen {
    pub fn after(
        text: Text,
        may_continue: bool,
        package: &Package,
        engine: &mut Engine,
        observer: &dyn Observer,
    ) -> Result<Self, ModelError> {
        let grammar = Action::grammar(may_continue, package);
        let asked = Completion { purpose: Purpose::Action, text, grammar, begun: Vec::new(), samples: String::new() };
        let written = engine.complete(asked.clone(), observer)?;
        if !written.is_whole {
            return Err(ModelError::Grammar(message!("planner-action-cut-short")));
        }
        Ok(Self { asked, written })
    }

    pub fn action(&self) -> Action {
        Action::read(&self.written.text)
    }

    pub fn probability(&self) -> f32 {
        self.written.choices.iter().map(|choice| choice.probability).product()
    }

    /// The verbs of the next likeliest action, if that is another plan for the same turn.
    pub fn runner_up(&self, engine: &mut Engine, observer: &dyn Observer) -> Result<Option<Vec<String>>, ModelError> {
        let mut forks = Forks::default();
        forks.add(&self.written, 0, |_| true);
        let Some(fork) = forks.take_likeliest().filter(|fork| fork.probability >= LEAST_FOR_A_RUNNER_UP) else {
            return Ok(None);
        };
        let written = engine.complete(Completion { begun: fork.begun, ..self.asked.clone() }, observer)?;
        let first = self.action();
        let second = Action::read(&written.text);
        let is_an_alternative = written.is_whole && second != first && second.continues == first.continues;
        Ok(match second.kind {
            ActionKind::Plan(verbs) if is_an_alternative => Some(verbs),
            _ => None,
        })
    }
}
