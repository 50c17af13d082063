//! Reading and changing SQLite and PostgreSQL databases.

mod batch;
mod blobs;
mod change;
mod connection;
mod domains;
mod draft;
mod drafted;
mod effect;
mod engine;
mod fields;
mod host;
mod item;
mod locate;
mod net;
mod page;
mod planned;
mod postgres;
mod replay;
mod sqlite;
mod standing;
mod storage;
mod structure;
mod surveys;
mod trial;

pub use change::Target;
pub use connection::Database;
pub use effect::{TableEffect, impact_of_rows};
pub use engine::Act;
pub use fields::Needs;
pub use host::{Request, Requirements};
pub use page::Page;
pub use structure::Relation;
