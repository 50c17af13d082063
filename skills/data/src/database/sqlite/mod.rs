//! SQLite files.

mod index;
mod structure;
mod trace;

use std::sync::Arc;
use std::time::Duration;

use belay_executor::{Error, Place, Result};
use belay_message::{Message, message};
use belay_plan::Cause;
use belay_query::Dialect;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Params, ffi, params_from_iter};

pub use index::Index;

use super::engine::{Act, Each, Engine, Trace, TransactionKind, Write, listed};
use super::structure::{Column, Relation, quoted};
use crate::cell::Cell;

const BUSY_TIMEOUT: Duration = Duration::from_secs(3);
const FOR_WRITING: &str = "PRAGMA temp_store = MEMORY; PRAGMA synchronous = FULL; PRAGMA cache_size = -8192";
/// A large sort goes in runs, through nameless private files, while the scan goes on.
const FOR_READING: &str = "PRAGMA threads = 2";

const TIES: &str = r#"SELECT column1, NULL FROM (VALUES ('delete'), ('update')), sqlite_schema
      WHERE type = 'trigger' AND tbl_name = ?1 COLLATE NOCASE
    UNION SELECT 'delete', NULL FROM sqlite_schema child, pragma_foreign_key_list(child.name) link
      WHERE child.type = 'table' AND link."table" = ?1 COLLATE NOCASE
    UNION SELECT 'update', iif(list.partial, NULL, part.name) FROM pragma_index_list(?1) list, pragma_index_info(list.name) part
      WHERE list."unique""#;

pub struct Sqlite {
    connection: Connection,
    name: String,
}

impl Sqlite {
    pub fn open(place: &Place, writable: bool) -> Result<Self> {
        let open = |writable| {
            let access = if writable { OpenFlags::SQLITE_OPEN_READ_WRITE } else { OpenFlags::SQLITE_OPEN_READ_ONLY };
            let connection = Connection::open_with_flags(&place.address, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
            connection.busy_timeout(BUSY_TIMEOUT)?;
            connection.execute_batch(if writable { FOR_WRITING } else { FOR_READING })?;
            connection.execute_batch("PRAGMA schema_version").map(|()| connection)
        };
        let connection = match open(writable) {
            // SQLite takes back a commit that was cut short, but only for someone who may write.
            Err(error) if is_caused_by(&error, ffi::SQLITE_READONLY_ROLLBACK) && !place.read_only => {
                open(true).and_then(|_| open(false))
            }
            outcome => outcome,
        };
        Ok(Self { connection: connection.map_err(|error| explain(&place.name, error))?, name: place.name.clone() })
    }

    fn explained<T>(&self, outcome: rusqlite::Result<T>) -> Result<T> {
        outcome.map_err(|error| explain(&self.name, error))
    }

    /// They have the same table, act and columns.
    fn write_alike(&self, writes: &[&Write]) -> rusqlite::Result<()> {
        let Write { relation, act, .. } = writes[0];
        let table = &relation.sql;
        let handle = listed(&relation.handle, |column| column.sql.clone());
        let is_it = format!("({handle}) = ({})", listed(&relation.handle, |_| "?".into()));
        let names: Vec<_> = writes[0].column_list().into_iter().map(|column| &column.sql).collect();
        // ABORT overrides a table's own ON CONFLICT REPLACE, which would delete rows that nobody named.
        let insert = |names: &[&String]| {
            let marks = listed(names, |_| "?".into());
            format!("INSERT OR ABORT INTO {table} ({}) VALUES ({marks})", listed(names, ToString::to_string))
        };
        let mut statement = self.connection.prepare(&match act {
            Act::Delete => format!("DELETE FROM {table} WHERE {is_it}"),
            Act::Update => {
                format!("UPDATE OR ABORT {table} SET {} WHERE {is_it}", listed(&names, |name| format!("{name} = ?")))
            }
            Act::Insert => insert(&names),
        })?;
        let in_its_place = insert(&[&names[..], &[&handle]].concat());
        let holder = format!("SELECT 1 FROM {table} WHERE {is_it}");
        for Write { cells, handle, .. } in writes {
            let with_handle = bound(cells.iter().chain(handle));
            if *act != Act::Insert {
                statement.execute(with_handle)?;
            } else if handle.is_empty() || self.connection.prepare_cached(&holder)?.exists(bound(handle))? {
                statement.execute(bound(cells))?;
            } else {
                self.connection.prepare_cached(&in_its_place)?.execute(with_handle)?;
            }
        }
        Ok(())
    }
}

impl Engine for Sqlite {
    fn dialect(&self) -> Dialect {
        Dialect::Sqlite
    }

    fn sqlite(&self) -> Option<&Connection> {
        Some(&self.connection)
    }

    fn relations(&mut self) -> Result<Vec<Relation>> {
        self.explained(structure::read(&self.connection))
    }

    fn new_table(&self, name: &str, columns: Vec<Column>) -> Relation {
        let handle = structure::rowid(&columns);
        Relation {
            name: name.to_owned(),
            sql: format!("main.{}", quoted(name)),
            columns,
            handle,
            ..Relation::default()
        }
    }

    fn query(&mut self, sql: &str, parameters: &[Cell], each: Each<Vec<Cell>>) -> Result<()> {
        let mut statement = self.explained(self.connection.prepare_cached(sql))?;
        let width = statement.column_count();
        let mut rows = self.explained(statement.query(bound(parameters)))?;
        while let Some(row) = self.explained(rows.next())? {
            each((0..width).map(|index| row.get_ref_unwrap(index).into()).collect())?;
        }
        Ok(())
    }

    fn run(&mut self, statements: &str) -> Result<()> {
        self.explained(self.connection.execute_batch(statements))
    }

    fn begin(&mut self, kind: TransactionKind) -> Result<()> {
        if kind == TransactionKind::Read {
            return self.run("BEGIN");
        }
        let has_consequences = kind == TransactionKind::Trial;
        self.explained(self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, has_consequences))?;
        // A large change goes to the file as it is made, so that memory stays small. A trial must never reach it.
        let is_final = kind == TransactionKind::Commit;
        let mode = self.explained(self.connection.pragma_query_value(None, "journal_mode", |row| row.get(0)))?;
        if String::as_str(&mode) != "wal" {
            self.run(if is_final { "PRAGMA journal_mode = DELETE" } else { "PRAGMA journal_mode = MEMORY" })?;
        }
        self.run(&format!("PRAGMA cache_spill = {is_final}; PRAGMA foreign_keys = {has_consequences}; BEGIN IMMEDIATE"))
    }

    /// The pragma for foreign keys does nothing inside a transaction, but this setting does.
    fn go_on_as_trial(&mut self) -> Result<()> {
        for setting in [DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY] {
            self.explained(self.connection.set_db_config(setting, true))?;
        }
        Ok(())
    }

    fn write(&mut self, writes: &[Write]) -> Result<()> {
        let in_turn = |act| writes.iter().filter(move |write| write.act == act);
        let ordered: Vec<_> = [Act::Delete, Act::Update, Act::Insert].into_iter().flat_map(in_turn).collect();
        let are_alike = |a: &&Write, b: &&Write| {
            Arc::ptr_eq(&a.relation, &b.relation) && (a.act, &a.columns) == (b.act, &b.columns)
        };
        self.explained(ordered.chunk_by(are_alike).try_for_each(|writes| self.write_alike(writes)))
    }

    fn trace(&mut self, writes: &[Write], relations: &[Arc<Relation>]) -> Result<Trace> {
        trace::trace(self, writes, relations)
    }

    fn ties(&mut self, relation: &Relation) -> Result<Vec<Vec<Cell>>> {
        <dyn Engine>::rows(self, TIES, &[Cell::Text(relation.name.clone())])
    }

    fn stopper(&self) -> Box<dyn Fn() + Send> {
        let handle = self.connection.get_interrupt_handle();
        Box::new(move || handle.interrupt())
    }
}

fn bound<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> impl Params {
    params_from_iter(cells.into_iter().map(Cell::as_sqlite))
}

fn is_caused_by(error: &rusqlite::Error, code: i32) -> bool {
    error.sqlite_error().is_some_and(|error| error.extended_code.get() == code)
}

fn explain(name: &str, error: rusqlite::Error) -> Error {
    let text = error.to_string();
    let problem = text.trim_end_matches('.');
    let cause = match error.sqlite_error_code() {
        Some(ErrorCode::ConstraintViolation | ErrorCode::TypeMismatch) => {
            let mut refusal = message!("database-does-not-allow", database = name, problem = text);
            if is_caused_by(&error, ffi::SQLITE_CONSTRAINT_FOREIGNKEY) {
                refusal = refusal.then(message!("sqlite-foreign-key-broken"));
            }
            return Cause::Impossible.because(refusal).into();
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => message!("database-busy", problem),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => message!("sqlite-damaged", problem),
        Some(ErrorCode::CannotOpen) => message!("sqlite-cannot-open", problem),
        _ => Message::verbatim(problem),
    };
    Error::fault(message!("database-doing-use", database = name), cause)
}
