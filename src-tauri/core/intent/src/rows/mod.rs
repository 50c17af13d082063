//! One language for files, table rows and messages.

mod filter;
mod formula;
mod shape;
mod table;
mod value;

pub use filter::{Comparison, Filter, Test};
pub use formula::{Formula, Operator};
pub use shape::{DatePart, Function, Key, Shape};
pub use table::{Case, Facts, Field, FieldKind, Item, Origin, Role, Row, Schema, Source, Table};
pub use value::Value;
