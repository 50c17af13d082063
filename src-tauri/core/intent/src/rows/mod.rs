//! One language for files, table rows and messages.

mod filter;
mod shape;
mod table;
mod value;

pub use filter::{Comparison, Filter, Test};
pub use shape::{DatePart, Function, Key, Shape};
pub use table::{Field, FieldKind, Item, Row, Schema, Table};
pub use value::Value;
