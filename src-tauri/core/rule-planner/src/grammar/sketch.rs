//! A plan in the making.

use std::rc::Rc;

use belay_intent::{Condition, FieldKind, Flow, Op, Step};
use serde_json::Value as Json;

use super::arguments::Input;
use super::piece::{Piece, Support};
use crate::ground::Words;

/// Steps come in this order, though any may be missing. After an action, another source may begin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    #[default]
    Start,
    Found,
    Refined,
    Ranked,
    Measured,
    Shown,
    Drawn,
    Acted,
}

#[derive(Clone, Default)]
pub struct Sketch {
    pub steps: Vec<Step>,
    pub support: Support,
    pub phase: Phase,
    pub flow: Flow,
    pub input: Rc<Input>,
    /// The source is one named thing, so there is nothing to count, sort or group.
    pub is_single: bool,
    /// Words before this belong to an earlier clause.
    pub floor: usize,
    /// The number of the last step that only read, and what it gives.
    pub found: Option<(usize, Flow, Rc<Input>)>,
    /// The words that name its table, if it has one.
    pub table: Option<Words>,
    pub is_ranked: bool,
    /// Where the latest action was asked for.
    pub verb: usize,
    /// Where its source is named, which is usually before any destination.
    pub source: usize,
    /// Where its latest text is said.
    pub text: usize,
    /// A step has prepared for one of these skills, which must yet come.
    pub awaits: Rc<[String]>,
}

impl Sketch {
    pub fn supported_by(&self, support: &Support) -> Option<Self> {
        let earlier_clause: Words = (0..self.floor).fold(0, |words, index| words | 1 << index);
        let support = self.support.and(support).filter(|_| support.uses & earlier_clause == 0)?;
        Some(Self { support, ..self.clone() })
    }

    pub fn with_argument(&self, name: &str, piece: &Piece) -> Option<Self> {
        let mut sketch = self.supported_by(&piece.support)?;
        sketch.steps.last_mut()?.args.insert(name.to_owned(), piece.value.clone());
        Some(sketch)
    }

    pub fn with_assignment(&self, name: &str, piece: &Piece<(String, Json)>) -> Option<Self> {
        let (mut sketch, (column, value)) = (self.supported_by(&piece.support)?, piece.value.clone());
        let set = sketch.steps.last_mut()?.args.entry(name).or_insert_with(|| Json::Object(Default::default()));
        set.as_object_mut()?.insert(column, value).is_none().then_some(sketch)
    }

    pub fn with_condition(&self, name: &str, piece: &Piece<Condition>) -> Option<Self> {
        let mut sketch = self.supported_by(&piece.support)?;
        // A date says more often what is to be sent than to whom.
        let is_a_date = |name: &&str| self.input.fields.iter().any(|it| it.name == *name && it.kind == FieldKind::Date);
        sketch.support.cost +=
            if !self.awaits.is_empty() && piece.value.fields().iter().any(is_a_date) { 1.0 } else { 0.0 };
        let is_about = |json: &Json, field: &str| json["field"] == *field;
        let tested = self.steps.last()?.args.get(name).and_then(Json::as_array).cloned().unwrap_or_default();
        // A mail has one sender.
        let people =
            self.input.fields.iter().filter(|it| it.names_people() && piece.value.fields().contains(&it.name.as_str()));
        sketch.support.cost +=
            1.5 * people.filter(|field| tested.iter().any(|it| is_about(it, &field.name))).count() as f32;
        let list =
            sketch.steps.last_mut()?.args.entry(name).or_insert_with(|| Json::Array(Vec::new())).as_array_mut()?;
        let parts = if let Condition::All { all } = &piece.value { all.clone() } else { vec![piece.value.clone()] };
        for part in parts {
            let json = serde_json::to_value(&part).ok()?;
            // No row has two values in one field.
            let is_exact = |json: &Json| {
                [Op::Is, Op::In].iter().any(|op| serde_json::to_value(op).is_ok_and(|op| op == json["op"]))
            };
            if list
                .iter()
                .any(|other| *other != json && other["field"] == json["field"] && is_exact(other) && is_exact(&json))
            {
                return None;
            }
            if !list.contains(&json) {
                list.push(json);
            }
        }
        Some(sketch)
    }
}
