//! Chooses the names that the model is shown. It offers, and does not interpret.

use std::cmp::Reverse;

use belay_plan::{
    ColumnOutline, FieldKind, Match, Outline, Package, ParamKind, TableOutline, fold, listed, name_of, one_line,
    shortened, spelling,
};

use crate::words::Words;

/// In bytes. What fits is the same for every request, so the model reads it only once.
const ROOM_FOR_TABLES: usize = 2200;
const ROOM_FOR_NAMES: usize = 500;
/// Of those that did not fit, this many are shown with a request that they bear on.
const TABLES_ADDED: usize = 4;
const NAMES_ADDED: usize = 4;
const COLUMNS_SHOWN: usize = 40;
const VALUES_SHOWN: usize = 8;
const VALUES_ALIKE: usize = 2;
const LONGEST_NAME: usize = 80;
const LONGEST_PLACEHOLDERS: usize = 200;

const NAMED_KINDS: [ParamKind; 5] =
    [ParamKind::Database, ParamKind::Folders, ParamKind::Mailbox, ParamKind::Template, ParamKind::Webhook];

/// What the model is shown, and so all that its plan may name.
pub struct Linked<'a> {
    /// Each with its spelling in a plan.
    pub tables: Vec<(String, &'a TableOutline)>,
    pub names: Vec<(ParamKind, String)>,
    /// It does not depend on the request.
    pub standing: String,
    pub for_the_request: String,
}

impl<'a> Linked<'a> {
    pub fn of(outline: &'a Outline, words: &Words, package: &Package) -> Self {
        let mut linked =
            Self { tables: Vec::new(), names: Vec::new(), standing: String::new(), for_the_request: String::new() };
        linked.add_tables(outline, words, package);
        NAMED_KINDS.into_iter().for_each(|kind| linked.add_names(kind, outline, words));
        for tool in &outline.tools {
            let name = spelling::text(&tool.name);
            let service = spelling::text(&tool.service);
            linked.standing += &line(&format!("tool {name} service {service}: {}", listed(&tool.arguments)));
        }
        for (name, placeholders) in &outline.forms {
            let placeholders = shortened(&listed(placeholders), LONGEST_PLACEHOLDERS);
            linked.for_the_request += &line(&format!("template {}: {placeholders}", spelling::text(name)));
            linked.names.push((ParamKind::Template, name.clone()));
        }
        linked.add_values(outline, package);
        linked
    }

    pub fn names_of(&self, kind: ParamKind) -> impl Iterator<Item = &str> {
        self.names.iter().filter(move |(own, _)| *own == kind).map(|(_, name)| name.as_str())
    }

    fn add_tables(&mut self, outline: &'a Outline, words: &Words, package: &Package) {
        let mut all: Vec<_> = outline.tables.iter().map(|table| (spelt(table, outline, package), table)).collect();
        all.sort_by_key(|(_, table)| table.database.is_none());
        let mut left_out = Vec::new();
        // Part of a database would mislead, so each is shown whole or not at all.
        for group in all.chunk_by(|(_, a), (_, b)| a.database.is_some() && a.database == b.database) {
            let lines: String = group.iter().map(|(name, table)| described(name, table)).collect();
            if self.standing.len() + lines.len() <= ROOM_FOR_TABLES {
                self.standing += &lines;
                self.tables.extend_from_slice(group);
            } else {
                left_out.extend_from_slice(group);
            }
        }
        let mut ranked: Vec<_> = left_out.into_iter().map(|table| (bearing(table.1, outline, words), table)).collect();
        ranked.retain(|(bearing, _)| *bearing > 0);
        ranked.sort_by_key(|(bearing, _)| Reverse(*bearing));
        for (_, (name, table)) in ranked.into_iter().take(TABLES_ADDED) {
            self.for_the_request += &described(&name, table);
            self.tables.push((name, table));
        }
    }

    fn add_names(&mut self, kind: ParamKind, outline: &Outline, words: &Words) {
        let all: Vec<_> = outline.names_of(kind).collect();
        // Part of a level of folders would mislead too, so the first level that does not fit is left out.
        let mut fitting = 0;
        let mut used = 0;
        for level in all.chunk_by(|a, b| a.matches('/').count() == b.matches('/').count()) {
            used += level.iter().map(|name| name.len() + 2).sum::<usize>();
            fitting += if used <= ROOM_FOR_NAMES { level.len() } else { 0 };
        }
        let (standing, left_out) = all.split_at(fitting);
        let own_part = |name: &'_ str| words.compare(name.rsplit('/').next().unwrap_or(name));
        let whole = |name: &'_ str| words.compare(name).map_or(0, |overlap| overlap.words.count_ones());
        let mut added: Vec<_> = left_out.iter().filter_map(|name| Some((own_part(name)?.strength, *name))).collect();
        added.sort_by_key(|(strength, name)| Reverse((whole(name), *strength)));
        let added: Vec<_> = added.into_iter().take(NAMES_ADDED).map(|(_, name)| name).collect();
        for (names, text) in [(standing, &mut self.standing), (&added[..], &mut self.for_the_request)] {
            if !names.is_empty() {
                *text += &line(&format!("{}: {}", name_of(kind), listed(names)));
            }
            self.names.extend(names.iter().map(|name| (kind, (*name).to_owned())));
        }
    }

    fn add_values(&mut self, outline: &Outline, package: &Package) {
        let tables: Vec<_> = self.tables.iter().map(|(name, table)| (table.path(), name.as_str())).collect();
        let shown_as = |table: &'_ str| match tables.iter().find(|(path, _)| path == table) {
            Some((_, name)) => Some((*name).to_owned()),
            None => package.finder(table).map(|_| table.to_owned()),
        };
        let mut columns: Vec<(String, Vec<String>)> = Vec::new();
        for (found, more) in telling(outline.matches.iter().filter(|found| shown_as(&found.table).is_some())) {
            let column = format!("{}.{}", shown_as(&found.table).unwrap_or_default(), spelling::name(&found.column));
            let value = shortened(&found.value, LONGEST_NAME) + if more { " …" } else { "" };
            match columns.iter_mut().find(|(own, _)| *own == column) {
                Some((_, values)) => values.push(value),
                None => columns.push((column, vec![value])),
            }
        }
        for (column, values) in columns {
            self.for_the_request += &line(&format!("{column}: {}", values.join(" | ")));
        }
    }
}

/// The strongest few, each with whether it also stands for others that share the same words.
fn telling<'a>(matches: impl Iterator<Item = &'a Match>) -> Vec<(&'a Match, bool)> {
    let mut matches: Vec<_> = matches.collect();
    matches.sort_by_key(|found| Reverse(found.overlap.strength));
    let mut kept: Vec<(&Match, bool)> = Vec::new();
    for found in matches {
        let words = found.overlap.words;
        let covers = |other: &Match| {
            other.column == found.column && other.table == found.table && other.overlap.words & words == words
        };
        let is_full = kept.len() == VALUES_SHOWN;
        let mut covering: Vec<_> = kept.iter_mut().filter(|(other, _)| covers(other)).collect();
        if covering.iter().any(|(other, _)| other.overlap.words != words) {
            continue;
        }
        if covering.len() < VALUES_ALIKE && !is_full {
            kept.push((found, false));
        } else if let Some((_, more)) = covering.last_mut() {
            *more = true;
        }
    }
    kept
}

fn bearing(table: &TableOutline, outline: &Outline, words: &Words) -> u32 {
    let strength = |name: &str| words.compare(name).map_or(0, |overlap| overlap.strength);
    let path = table.path();
    let values = outline.matches.iter().filter(|found| found.table == path).map(|found| found.overlap.strength);
    let columns = table
        .columns
        .iter()
        .map(|column| strength(&column.name).max(column.values.iter().map(|value| strength(value)).max().unwrap_or(0)));
    4 * strength(&table.name) + columns.sum::<u32>() + values.max().unwrap_or(0)
}

fn spelt(table: &TableOutline, outline: &Outline, package: &Package) -> String {
    let Some(database) = &table.database else { return spelling::text(&table.name) };
    let twins = outline.tables.iter().filter(|other| fold(&other.name) == fold(&table.name));
    if twins.count() == 1 && package.finder(&table.name).is_none() {
        return spelling::name(&table.name);
    }
    format!("{}.{}", spelling::name(database), spelling::name(&table.name))
}

fn described(name: &str, table: &TableOutline) -> String {
    line(&format!("{name}({})", listed(table.columns.iter().take(COLUMNS_SHOWN).map(described_column))))
}

fn described_column(column: &ColumnOutline) -> String {
    let note = match (&column.link, column.kind) {
        (Some((_, table)), _) => format!(" -> {}", spelling::name(table)),
        (_, FieldKind::Date) => " date".to_owned(),
        (_, FieldKind::Flag) => " true|false".to_owned(),
        _ if column.is_mostly_negative => " negative".to_owned(),
        _ if column.values.is_empty() => String::new(),
        (_, FieldKind::Text) => format!(" '{}'", column.values.join("|")),
        _ => format!(" {}", column.values.join("|")),
    };
    format!("{}{note}{}", spelling::name(&column.name), if column.has_empty_cells { "?" } else { "" })
}

/// No name can start a line of its own, and so pass for a request.
fn line(text: &str) -> String {
    one_line(text) + "\n"
}
