use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Cause, Refusal, Value, fold};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Field {
    pub name: String,
    pub kind: FieldKind,
    pub description: String,
    /// Left out of answers unless the plan names it.
    pub hidden: bool,
    /// Only its source can test it; rows do not carry it.
    pub search_only: bool,
    /// The field that a request means when it gives a value of this kind and names no field.
    pub usual: bool,
    /// Values whose mention makes this the usual field, as photos do for the date taken.
    pub usual_with: Vec<String>,
    /// Every value that it can have, where they are few.
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    #[default]
    Text,
    Number,
    /// A number of bytes.
    Size,
    Date,
    Flag,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema {
    pub fields: Vec<Field>,
    /// What one row is called, such as "file".
    pub noun: String,
}

/// The thing that a row stands for. Only the skills that made it know its type.
pub trait Item: Any + Debug + Send + Sync {
    /// Names the thing from one preview to the next, so that it can be unticked.
    fn key(&self) -> String;
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub cells: Vec<Value>,
    pub item: Option<Arc<dyn Item>>,
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub schema: Schema,
    pub rows: Vec<Row>,
}

impl Field {
    pub fn new(name: impl Into<String>, kind: FieldKind) -> Self {
        Self { name: name.into(), kind, ..Self::default() }
    }
}

impl FieldKind {
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Number | Self::Size)
    }
}

impl Schema {
    /// Finds a field by its exact name, or else by the only name that differs in case or spacing alone.
    pub fn index_of(&self, name: &str) -> Result<usize, Refusal> {
        let loose = |name: &str| fold(name.trim()).replace('_', " ");
        let matching = |same: &dyn Fn(&str) -> bool| -> Vec<_> {
            (0..self.fields.len()).filter(|&index| same(&self.fields[index].name)).collect()
        };
        match (&matching(&|field| field == name)[..], &matching(&|field| loose(field) == loose(name))[..]) {
            ([index], _) | ([], [index]) => Ok(*index),
            ([], []) => {
                let known: Vec<_> = self.fields.iter().map(|field| field.name.as_str()).collect();
                Err(Cause::UnknownName.because(format!("There is no field “{name}”. There are: {}.", known.join(", "))))
            }
            _ => Err(Cause::Ambiguous.because(format!("Several fields are called “{name}”. Spell one exactly."))),
        }
    }

    /// What the steps after a source can see of it.
    pub fn carried(mut self) -> Self {
        self.fields.retain(|field| !field.search_only);
        self
    }
}

impl Row {
    pub fn plain(cells: Vec<Value>) -> Self {
        Self { cells, item: None }
    }

    pub fn cell(&self, index: usize) -> &Value {
        self.cells.get(index).unwrap_or(&Value::Null)
    }

    pub fn item<T: Item>(&self) -> Option<&T> {
        (self.item.as_deref()? as &dyn Any).downcast_ref()
    }
}
