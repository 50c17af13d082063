//! PostgreSQL servers, from version 13. Every value travels as text, in formats that this session fixes.

mod connect;
mod structure;
mod trace;

use std::collections::BTreeMap;
use std::error::Error as _;
use std::sync::Arc;

use belay_executor::{Error, Place, Result, World};
use belay_intent::Cause;
use jiff::ZonedDateTime;
use postgres::Client;
use postgres::error::SqlState;
use postgres::fallible_iterator::FallibleIterator;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::dialect::Dialect;
use super::engine::{Act, Each, Engine, Purpose, Trace, Write, listed};
use super::structure::Relation;
use crate::cell::Cell;

const SESSION: &str = "SET DateStyle = 'ISO, YMD'; SET IntervalStyle = postgres; SET TimeZone = UTC;
    SET extra_float_digits = 3; SET bytea_output = hex; SET lock_timeout = '3s'; SET jit = off";
const ABILITIES: &str = "SELECT current_setting('server_encoding') = 'UTF8',
    EXISTS (SELECT FROM pg_collation WHERE collname = 'und-x-icu'), set_config('belay.zone', $1, false)";
/// The partitions of a table may have ties of their own.
const TIES: &str = "SELECT act, NULL FROM pg_class c, unnest(ARRAY['delete', 'update']) act
      WHERE oid = $1::text::regclass AND (relkind <> 'r' OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal))
    UNION SELECT 'delete', NULL FROM pg_constraint WHERE confrelid = $1::text::regclass
    UNION SELECT 'update', attname::text FROM pg_index
      LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey) AND indexprs IS NULL AND indpred IS NULL
      WHERE indrelid = $1::text::regclass AND (indisunique OR indisexclusion)";

pub struct Postgres {
    client: Client,
    tls: MakeRustlsConnect,
    name: String,
    dialect: Dialect,
}

impl Postgres {
    pub fn open(place: &Place, writable: bool, world: &World) -> Result<Self> {
        let (config, tls) = connect::settings(place, world)?;
        let open = || {
            let mut client = config.connect(tls.clone())?;
            client.batch_execute(&format!("{SESSION}; SET default_transaction_read_only = {}", !writable))?;
            let abilities = client.query_one(ABILITIES, &[&zone_name(&world.now)])?;
            let (is_unicode, has_icu): (bool, bool) = (abilities.try_get(0)?, abilities.try_get(1)?);
            Ok((client, Dialect::Postgres { has_icu: has_icu && is_unicode, is_unicode }))
        };
        let (client, dialect) = open().map_err(|error| explain(&place.name, &error))?;
        Ok(Self { client, tls, name: place.name.clone(), dialect })
    }
}

impl Engine for Postgres {
    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn relations(&mut self) -> Result<Vec<Relation>> {
        structure::read(&mut self.client).map_err(|error| explain(&self.name, &error))
    }

    fn query(&mut self, sql: &str, parameters: &[Cell], each: Each<Vec<Cell>>) -> Result<()> {
        let explained = |error| explain(&self.name, &error);
        let mut rows = self.client.query_raw(sql, parameters.iter().map(Cell::shown)).map_err(explained)?;
        while let Some(row) = rows.next().map_err(explained)? {
            let cell = |index| Ok(row.try_get::<_, Option<String>>(index)?.map_or(Cell::Null, Cell::Text));
            each((0..row.len()).map(cell).collect::<Result<_, _>>().map_err(explained)?)?;
        }
        Ok(())
    }

    fn run(&mut self, statements: &str) -> Result<()> {
        self.client.batch_execute(statements).map_err(|error| explain(&self.name, &error))
    }

    /// Under repeatable read, a write to a row that someone else has just changed fails.
    fn begin(&mut self, _: Purpose) -> Result<()> {
        self.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SET CONSTRAINTS ALL IMMEDIATE")
    }

    /// One statement, so that foreign keys are checked only at its end and find nothing left to cascade to.
    fn write(&mut self, writes: &[Write]) -> Result<()> {
        let mut batches: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for write in writes {
            batches.entry((write.act, &write.relation.name, &write.columns)).or_default().push(write);
        }
        let mut arrays = Vec::new();
        let parts: Vec<_> = batches.values().map(|batch| statement(batch, &mut arrays)).collect();
        if parts.is_empty() {
            return Ok(());
        }
        // Reading each part's result makes them run in this order: deletes first, which may free a unique value.
        let counts = listed(0..parts.len(), |number| format!("(SELECT count(*) FROM part{number})"));
        let parts = listed(parts.iter().enumerate(), |(number, part)| format!("part{number} AS ({part} RETURNING 1)"));
        let outcome =
            self.client.query_raw(&format!("WITH {parts} SELECT {counts}"), &arrays).and_then(|it| it.count());
        outcome.map(drop).map_err(|error| explain(&self.name, &error))
    }

    fn trace(&mut self, writes: &[Write], relations: &[Arc<Relation>]) -> Result<Trace> {
        trace::trace(self, writes, relations)
    }

    fn ties(&mut self, relation: &Relation) -> Result<Vec<Vec<Cell>>> {
        <dyn Engine>::rows(self, TIES, &[Cell::Text(relation.sql.clone())])
    }

    fn stopper(&self) -> Box<dyn Fn() + Send> {
        let (token, tls) = (self.client.cancel_token(), self.tls.clone());
        Box::new(move || drop(token.cancel_query(tls.clone())))
    }
}

/// Writes that differ only in their values, which go to `arrays` a column at a time.
fn statement(batch: &[&Write], arrays: &mut Vec<Vec<Option<String>>>) -> String {
    let (first, start) = (batch[0], arrays.len());
    let (table, columns) = (&first.relation.sql, first.column_list());
    let handle = if first.act == Act::Insert { &[][..] } else { &first.relation.handle };
    arrays.extend((0..columns.len()).map(|index| batch.iter().map(|write| write.cells[index].shown()).collect()));
    arrays.extend((0..handle.len()).map(|index| batch.iter().map(|write| write.handle[index].shown()).collect()));
    let given = format!(
        "unnest({}) given ({})",
        listed(start..arrays.len(), |index| format!("${}::text[]", index + 1)),
        listed(0..arrays.len() - start, |index| format!("c{index}"))
    );
    let all = columns.iter().copied().chain(handle).enumerate();
    let values: Vec<_> = all.map(|(index, column)| format!("given.c{index}::{}", column.declared)).collect();
    let (values, wanted) = values.split_at(columns.len());
    let (names, values) = (listed(&columns, |column| column.sql.clone()), values.join(", "));
    let is_it = format!("({}) = ({})", listed(handle, |column| format!("t.{}", column.sql)), wanted.join(", "));
    match first.act {
        Act::Delete => format!("DELETE FROM {table} t USING {given} WHERE {is_it}"),
        Act::Update => format!("UPDATE {table} t SET ({names}) = ROW({values}) FROM {given} WHERE {is_it}"),
        Act::Insert => format!("INSERT INTO {table} ({names}) OVERRIDING SYSTEM VALUE SELECT {values} FROM {given}"),
    }
}

fn zone_name(now: &ZonedDateTime) -> String {
    // A zone with no name is given as POSIX has it, with west positive.
    let west = -now.offset().seconds();
    let offset = || format!("UTC{}{}:{:02}", if west < 0 { '-' } else { '+' }, west.abs() / 3600, west.abs() / 60 % 60);
    now.time_zone().iana_name().map_or_else(offset, str::to_owned)
}

fn explain(name: &str, error: &postgres::Error) -> Error {
    let Some(refusal) = error.as_db_error() else {
        let cause = error.source().map_or(String::new(), |cause| format!(": {cause}"));
        return Error::fault(format!("reach {name}"), format!("{error}{cause}"));
    };
    let detail = refusal.detail().map_or(String::new(), |detail| format!(" ({})", detail.trim_end_matches('.')));
    let problem = format!("{}{detail}", refusal.message());
    // Bad data, a broken constraint, something that depends on it, or a trigger's own objection.
    if ["22", "23", "2B", "P0"].iter().any(|class| refusal.code().code().starts_with(class)) {
        return Cause::Impossible.because(format!("{name} does not allow this: {problem}.")).into();
    }
    let is_busy = [SqlState::LOCK_NOT_AVAILABLE, SqlState::T_R_SERIALIZATION_FAILURE].contains(refusal.code());
    let advice = if is_busy { "; another program is busy with it, so try again soon" } else { "" };
    Error::fault(format!("use {name}"), problem + advice)
}
