//! Finding a text through an index, although Belay ignores case and the index does not.
//!
//! The index is walked a letter at a time, and only down the branches that could still fold to the text. For `ada`, that is
//! `a` and `A`, then `ad`, `aD`, `Ad` and `AD` where they exist, and so on. It takes a few seeks for each letter.

use belay_executor::Result;
use belay_plan::fold;
use unicode_normalization::UnicodeNormalization;

use crate::cell::Cell;
use crate::database::engine::Engine;
use crate::database::structure::{Column, Relation};

const COLLATIONS: &str = "SELECT upper(part.coll) FROM pragma_index_list(?1) list, pragma_index_xinfo(list.name) part
    WHERE NOT list.partial AND part.seqno = 0 AND part.name = ?2 AND upper(part.coll) IN ('BINARY', 'NOCASE')";

pub struct Index {
    /// Gives the first text that is not before its parameter.
    seek: String,
    /// Gives the stored texts that the index takes for its parameter.
    stored_as: String,
    ignores_ascii_case: bool,
}

impl Index {
    /// Whether any index starts with this column.
    pub fn exists(engine: &mut dyn Engine, relation: &Relation, column: &Column) -> Result<bool> {
        Ok(relation.key.first() == Some(&column.name) || collation(engine, relation, column)?.is_some())
    }

    /// One that starts with this column of text, if there is any.
    pub fn of(engine: &mut dyn Engine, relation: &Relation, column: &Column) -> Result<Option<Self>> {
        // Any other column could hold numbers, which sort apart.
        if !["char", "text", "clob"].iter().any(|part| column.declared.contains(part))
            || column.declared.contains("int")
        {
            return Ok(None);
        }
        let Some(collation) = collation(engine, relation, column)? else { return Ok(None) };
        let table = &relation.sql;
        let own = format!("t.{} COLLATE {collation}", column.sql);
        let seek = format!("SELECT {own} FROM {table} t WHERE {own} >= ?1 ORDER BY {own} LIMIT 1");
        let stored_as = format!("SELECT DISTINCT t.{} COLLATE BINARY FROM {table} t WHERE {own} = ?1", column.sql);
        Ok(Some(Self { seek, stored_as, ignores_ascii_case: collation.text() == Some("NOCASE") }))
    }

    /// Every stored text that folds to `folded`.
    pub fn spellings(&self, engine: &mut dyn Engine, folded: &str) -> Result<Vec<String>> {
        let spelt_out = |text: &str| fold(text).nfkd().collect::<String>();
        let wanted = spelt_out(folded);
        let mut found = Vec::new();
        let mut branches = vec![String::new()];
        while let Some(start) = branches.pop() {
            let mut from = start.clone();
            while let Some(text) = self.first_from(engine, &from)?.filter(|text| text.starts_with(&start)) {
                let Some(letter) = text[start.len()..].chars().next() else {
                    if fold(&text) == folded {
                        found.extend(self.as_stored(engine, text)?);
                    }
                    from = format!("{start}\u{1}");
                    continue;
                };
                let branch = format!("{start}{letter}");
                branches.extend(wanted.starts_with(&spelt_out(&branch)).then_some(branch));
                let Some(next) = self.letter_after(letter) else { break };
                from = format!("{start}{next}");
            }
        }
        Ok(found)
    }

    /// An index can ignore case where its column does not.
    fn as_stored(&self, engine: &mut dyn Engine, text: String) -> Result<Vec<String>> {
        if !self.ignores_ascii_case {
            return Ok(vec![text]);
        }
        Ok(engine.rows(&self.stored_as, &[Cell::Text(text)])?.concat().iter().map(Cell::to_string).collect())
    }

    fn first_from(&self, engine: &mut dyn Engine, from: &str) -> Result<Option<String>> {
        let first = engine.rows(&self.seek, &[Cell::Text(from.to_owned())])?.concat().pop();
        let text = first.as_ref().and_then(Cell::text);
        Ok(text.map(|text| if self.ignores_ascii_case { text.to_ascii_lowercase() } else { text.to_owned() }))
    }

    fn letter_after(&self, letter: char) -> Option<char> {
        (letter..=char::MAX).skip(1).find(|next| !self.ignores_ascii_case || !next.is_ascii_uppercase())
    }
}

fn collation(engine: &mut dyn Engine, relation: &Relation, column: &Column) -> Result<Option<Cell>> {
    let names = [&relation.name, &column.name].map(|name| Cell::Text(name.clone()));
    Ok(engine.rows(COLLATIONS, &names)?.concat().pop())
}
