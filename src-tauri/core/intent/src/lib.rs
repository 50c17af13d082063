//! The contract between the planner, the executor and the skills: plans, manifests, rows and what a filter means.
//!
//! Nothing here does I/O. Even the time is passed in.

mod assignment;
mod catalog;
mod condition;
mod edit;
mod form;
mod manifest;
mod pattern;
mod period;
mod plan;
mod refusal;
mod rows;
mod schema;
mod sentence;
mod text;

pub use assignment::Assignment;
pub use catalog::{Catalog, Lexicon, Name, NameKind};
pub use condition::{Condition, Op};
pub use edit::Edit;
pub use form::{Alternative, Control, Slot, StepForm, form};
pub use manifest::{Example, Flow, Manifest, Marker, Package, Param, ParamKind, Risk};
pub use pattern::{Pattern, Piece};
pub use period::Period;
pub use plan::{Args, Plan, Step};
pub use refusal::{Cause, Refusal};
pub use rows::{
    Case, Comparison, DatePart, Facts, Field, FieldKind, Filter, Formula, Function, Item, Key, Operator, Origin, Role,
    Row, Schema, Shape, Source, Table, Test, Value,
};
pub use schema::{arguments_schema, plan_schema, rows_schema};
pub use sentence::{Part, Phrase, sentence};
pub use text::{
    counted, defused, fold, human_size, loosely, name_of, name_words, one_line, parse_size, shortened, singular,
};
