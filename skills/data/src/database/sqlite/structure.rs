//! Reading a SQLite file's schema.

use rusqlite::{Connection, Result, Row};

use crate::database::structure::{Column, Link, Relation, quoted};

const TABLES: &str = "SELECT name, type = 'table', wr, strict,
      (SELECT count(*) FROM sqlite_schema WHERE tbl_name = list.name COLLATE NOCASE AND type IN ('index', 'trigger'))
    FROM pragma_table_list list
    WHERE schema = 'main' AND type != 'shadow' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY name";
const COLUMNS: &str = "SELECT name, lower(type), hidden > 1, pk FROM pragma_table_xinfo(?) WHERE hidden != 1";
const LINKS: &str = r#"SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq"#;

pub fn read(connection: &Connection) -> Result<Vec<Relation>> {
    let mut relations = Vec::new();
    let tables = all(connection, TABLES, None, |row| <(String, bool, bool, bool, u32)>::try_from(row))?;
    for (name, is_table, lacks_rowid, is_strict, attachments) in tables {
        let found = all(connection, COLUMNS, Some(&name), |row| <(String, String, bool, u32)>::try_from(row));
        // A view of a table that is gone, or a virtual table from an extension, must not hide the rest.
        let Ok(mut found) = found else { continue };
        let column = |(name, declared, is_generated, _): &(String, String, bool, u32)| Column {
            is_generated: *is_generated,
            scale: scale(declared),
            ..Column::new(name, declared)
        };
        let columns: Vec<_> = found.iter().map(column).collect();
        found.retain(|(.., place_in_key)| *place_in_key > 0);
        found.sort_by_key(|(.., place_in_key)| *place_in_key);
        let handle = match (is_table, lacks_rowid, &found[..]) {
            (false, ..) => Vec::new(),
            (_, true, _) => found.iter().map(column).collect(),
            _ => rowid(&columns),
        };
        let key = found.into_iter().map(|(name, ..)| name).collect();
        let sql = format!("main.{}", quoted(&name));
        let attachments = attachments as usize;
        relations.push(Relation { name, sql, columns, key, handle, attachments, is_strict, ..Relation::default() });
    }
    for index in 0..relations.len() {
        let parts = all(connection, LINKS, Some(&relations[index].name), |row| LinkPart::try_from(row))?;
        let links = parts.chunk_by(|a, b| a.0 == b.0).filter_map(|parts| link(parts, &relations[index], &relations));
        relations[index].links = links.collect();
    }
    Ok(relations)
}

/// The row's own number, by the first of its names that no column has taken.
pub fn rowid(columns: &[Column]) -> Vec<Column> {
    let is_free = |name: &&str| columns.iter().all(|column| !column.name.eq_ignore_ascii_case(name));
    ["rowid", "_rowid_", "oid"].into_iter().find(is_free).map(|name| Column::new(name, "")).into_iter().collect()
}

type LinkPart = (u32, String, String, Option<String>);

/// A foreign key may spell names in another case, and may leave the parent's columns unsaid.
fn link(parts: &[LinkPart], child: &Relation, relations: &[Relation]) -> Option<Link> {
    let parent = relations.iter().find(|relation| relation.name.eq_ignore_ascii_case(&parts[0].1))?;
    let exact = |relation: &Relation, name: &str| {
        relation.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name)).map(|column| column.name.clone())
    };
    let target = |(index, part): (usize, &LinkPart)| exact(parent, part.3.as_ref().or(parent.key.get(index))?);
    Some(Link {
        columns: parts.iter().map(|part| exact(child, &part.2)).collect::<Option<_>>()?,
        parent: parent.name.clone(),
        parent_columns: parts.iter().enumerate().map(target).collect::<Option<_>>()?,
        is_declared: true,
    })
}

fn scale(declared: &str) -> Option<u32> {
    if declared.contains("int") {
        return Some(0);
    }
    declared.strip_suffix(')')?.rsplit_once(',')?.1.trim().parse().ok()
}

fn all<T>(connection: &Connection, sql: &str, table: Option<&str>, read: fn(&Row) -> Result<T>) -> Result<Vec<T>> {
    connection.prepare_cached(sql)?.query_map(rusqlite::params_from_iter(table), read)?.collect()
}
