//! The contract between the planner, the executor and the skills: plans in both spellings, manifests and rows.
//!
//! Nothing here does I/O. Even the time is passed in.

mod assignment;
mod condition;
mod edit;
mod edited_mail;
mod form;
mod headings;
pub mod locales;
mod manifest;
mod notation;
mod offers;
mod outline;
mod pattern;
mod period;
mod plan;
mod query;
mod refusal;
mod rows;
mod schema;
mod sentence;
mod statement;
mod text;
mod titles;
mod vocabulary;

pub use assignment::Assignment;
pub use belay_arguments::calls;
pub use condition::{Condition, Op};
pub use edit::Edit;
pub use edited_mail::EditedMail;
pub use form::{Alternative, Control, Slot, StepForm, choices_in, form};
pub use headings::Headings;
pub use manifest::{Example, Flow, Manifest, Package, Param, ParamKind, Risk};
pub use notation::spelling;
pub use offers::{Offer, Offering};
pub use outline::{ColumnOutline, Compare, Match, Outline, Overlap, TableOutline, ToolOutline};
pub use pattern::{Pattern, Piece, filled, placeholders};
pub use period::Period;
pub use plan::{Args, Paths, Plan, Step};
pub use query::{Aggregate, Column, Combination, Expr, Function, Joined, Measure, Order, Select, TableName, Window};
pub use refusal::{Cause, Refusal};
pub use rows::{
    Case, Comparison, DatePart, Facts, Field, FieldKind, Filter, Item, Key, Link, Origin, Row, Schema, Source, Table,
    Test, Thing, Value,
};
pub use schema::{arguments_schema, plan_schema, rows_schema};
pub use sentence::{Part, Phrase, sentence};
pub use statement::Statement;
pub use text::{
    defused, fold, human_size, is_an_ideograph, listed, loosely, name_of, name_words, one_line, parse_size, shortened,
    singular, tidy_lines, would_run,
};
pub use titles::family_title;
