//! The effects that a task's earlier steps have proposed for each database.

use std::collections::HashMap;
use std::sync::Arc;

use belay_executor::Previewing;

use super::effect::{Change, TableEffect};
use super::engine::Act;
use super::page::Page;

/// What the steps so far do to one database. One that is changed in pages has no other change.
#[derive(Clone, Default)]
pub struct Draft {
    pub effects: Vec<TableEffect>,
    pub pages: Vec<Page>,
}

/// By the name of their database.
#[derive(Default)]
struct Drafts(HashMap<String, Arc<Draft>>);

impl Draft {
    pub fn of(database: &str, previewing: &mut Previewing) -> Arc<Self> {
        previewing.shared::<Drafts>().0.get(database).cloned().unwrap_or_default()
    }

    pub fn to_extend<'a>(database: &str, previewing: &'a mut Previewing) -> &'a mut Self {
        Arc::make_mut(previewing.shared::<Drafts>().0.entry(database.to_owned()).or_default())
    }

    pub fn is_empty(&self) -> bool {
        self.effects.is_empty() && self.pages.is_empty()
    }

    /// How many of a table's rows the steps ask to delete.
    pub fn deleted_from(&self, table: &str) -> usize {
        let deletes = |effect: &&TableEffect| match &effect.change {
            Change::Row(row) => *effect.table == *table && row.act() == Act::Delete && !row.is_consequence,
            _ => false,
        };
        self.effects.iter().filter(deletes).count()
    }

    /// The names and types of the columns of each table that it creates.
    pub fn new_tables(&self) -> impl Iterator<Item = (&str, &[(String, String)])> {
        self.effects.iter().filter_map(|effect| match &effect.change {
            Change::Table { columns, .. } => Some((&*effect.table, &columns[..])),
            _ => None,
        })
    }
}
