//! Follows what the model read through a plan. A text can influence the model, so what rests on it needs a person.

use belay_message::{Message, message};
use belay_plan::{Field, Origin, Risk, Schema};

/// How far one step rests on the model's reading.
#[derive(Clone, Copy, Default)]
pub struct ModelInfluence {
    /// This step, or one that led to it, picked or ordered rows by what the model read.
    picks_rows: bool,
    /// It uses words that the model was free to choose.
    uses_free_text: bool,
}

impl ModelInfluence {
    /// `self` is of the step whose rows this one takes, and `named` are the fields that this one reads.
    pub fn then(self, risk: Risk, named: &[String], input: &Schema) -> Self {
        let fields = named.iter().filter_map(|name| input.fields.get(input.index_of(name).ok()?));
        let read: Vec<_> = fields.filter(|field| field.origin == Origin::Model).collect();
        let is_free = |field: &Field| field.origin == Origin::Model && field.values.is_empty();
        Self {
            picks_rows: self.picks_rows || !risk.needs_approval() && !read.is_empty(),
            uses_free_text: read.into_iter().any(is_free) || risk == Risk::Notify && input.fields.iter().any(is_free),
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            picks_rows: self.picks_rows || other.picks_rows,
            uses_free_text: self.uses_free_text || other.uses_free_text,
        }
    }

    /// Why a step that acts needs a person, if it does.
    pub fn doubt(self) -> Option<Message> {
        if self.picks_rows {
            Some(message!("person-model-picked"))
        } else {
            self.uses_free_text.then(|| message!("person-model-wrote"))
        }
    }
}
