//! Reading a PostgreSQL database's schema.

use std::collections::BTreeMap;

use postgres::types::Type;
use postgres::{Client, Error};

use crate::database::structure::{Column, Link, Relation, quoted};

const TABLES: &str = "SELECT c.oid, n.nspname::text, c.relname::text, pg_table_is_visible(c.oid),
      c.relkind = 'p' OR c.relkind = 'r' AND NOT c.relhassubclass AND NOT c.relhasrules,
      EXISTS (SELECT FROM pg_trigger WHERE NOT tgisinternal AND tgenabled <> 'D'
              AND (tgrelid = c.oid OR tgrelid IN (SELECT relid FROM pg_partition_tree(c.oid)))),
      (SELECT count(*) FROM pg_index WHERE indrelid = c.oid) + (SELECT count(*) FROM pg_trigger WHERE tgrelid = c.oid),
      row_security_active(c.oid), NOT (has_table_privilege(c.oid, 'INSERT') AND has_table_privilege(c.oid, 'DELETE'))
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm') AND NOT c.relispartition AND n.nspname !~ '^(pg_|information_schema$)'
      AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')";
const COLUMNS: &str = "SELECT attrelid, attname::text, format_type(base, -1), attgenerated <> '',
      information_schema._pg_numeric_scale(base, greatest(atttypmod, typtypmod))::int
    FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid, coalesce(nullif(typbasetype, 0), atttypid) base
    WHERE attrelid = ANY ($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum";
const KEYS: &str = "SELECT conrelid, confrelid,
      ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey)
            ORDER BY array_position(conkey, attnum)),
      ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = confrelid AND attnum = ANY (confkey)
            ORDER BY array_position(confkey, attnum))
    FROM pg_constraint WHERE conrelid = ANY ($1) AND contype IN ('p', 'f') ORDER BY oid";

/// Where a version of a row is.
pub fn location() -> [Column; 2] {
    [Column::new("tableoid", "oid"), Column::new("ctid", "tid")]
}

pub fn read(client: &mut Client) -> Result<Vec<Relation>, Error> {
    let mut relations = BTreeMap::<u32, _>::new();
    for row in client.query_typed(TABLES, &[])? {
        let schema: &str = row.try_get(1)?;
        let name: &str = row.try_get(2)?;
        let relation = Relation {
            name: if row.try_get(3)? { name.to_owned() } else { format!("{schema}.{name}") },
            sql: format!("{}.{}", quoted(schema), quoted(name)),
            handle: if row.try_get(4)? { location().into() } else { Vec::new() },
            has_passing_handles: true,
            has_row_security: row.try_get(7)?,
            lacks_privileges: row.try_get(8)?,
            has_triggers: row.try_get(5)?,
            attachments: row.try_get::<_, i64>(6)? as usize,
            ..Relation::default()
        };
        relations.insert(row.try_get(0)?, relation);
    }
    let ids: Vec<_> = relations.keys().copied().collect();
    for row in client.query_typed(COLUMNS, &[(&ids, Type::OID_ARRAY)])? {
        let scale = row.try_get::<_, Option<i32>>(4)?.and_then(|scale| scale.try_into().ok());
        let column = Column { is_generated: row.try_get(3)?, scale, ..Column::new(row.try_get(1)?, row.try_get(2)?) };
        relations.entry(row.try_get(0)?).or_default().columns.push(column);
    }
    for row in client.query_typed(KEYS, &[(&ids, Type::OID_ARRAY)])? {
        let parent_id: u32 = row.try_get(1)?;
        let columns: Vec<String> = row.try_get(2)?;
        let parent_columns = row.try_get(3)?;
        let parent = relations.get(&parent_id).map(|parent| parent.name.clone());
        let relation = relations.entry(row.try_get(0)?).or_default();
        if let Some(parent) = parent {
            relation.links.push(Link { columns, parent, parent_columns, is_declared: true });
        } else if parent_id == 0 {
            if !relation.handle.is_empty() {
                relation.handle = columns.iter().filter_map(|name| relation.column(name)).cloned().collect();
            }
            relation.has_passing_handles = false;
            relation.key = columns;
        }
    }
    Ok(relations.into_values().collect())
}
