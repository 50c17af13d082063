//! A database as a task's earlier steps will leave it. Their effects are played in a transaction that is rolled back.

use std::collections::HashMap;
use std::sync::Arc;

use belay_executor::{Place, Previewing, Result};
use belay_intent::Cause;

use super::batch::Replayed;
use super::effect::{Change, TableEffect};
use super::engine::{Act, Purpose};
use super::{Database, Page};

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
    fn new_tables(&self) -> impl Iterator<Item = (&str, &[(String, String)])> {
        self.effects.iter().filter_map(|effect| match &effect.change {
            Change::Table { columns, .. } => Some((&*effect.table, &columns[..])),
            _ => None,
        })
    }
}

impl Database {
    /// Within [`Self::reading`], it is as the earlier steps will leave it. If they do nothing to it, it is read-only.
    pub fn as_drafted(place: &Place, previewing: &mut Previewing) -> Result<Self> {
        let draft = Draft::of(&place.name, previewing);
        Ok(Self::open(place, !draft.is_empty(), previewing.world)?.with_draft(draft))
    }

    /// As [`Self::as_drafted`], for a database that a step was bound against. Columns are still read as they were then.
    /// When the gate reads a search again, no earlier step has run, and it is this that gives the search its new columns.
    pub fn into_drafted(self, place: &Place, previewing: &mut Previewing) -> Result<Self> {
        let draft = Draft::of(&place.name, previewing);
        let mut drafted = match (draft.is_empty(), self.draft.is_empty()) {
            (true, true) => return Ok(self),
            (true, false) => Self::open(place, true, previewing.world)?.with_draft(self.draft),
            (false, _) => {
                require_kinds_as_planned(&self.draft, &draft)?;
                Self::as_drafted(place, previewing)?
            }
        };
        drafted.habits = self.habits;
        drafted.surveys = self.surveys;
        Ok(drafted)
    }

    pub(super) fn with_draft(mut self, draft: Arc<Draft>) -> Self {
        draft.effects.iter().for_each(|effect| self.describe_new_structure(effect));
        self.draft = draft;
        self
    }

    /// Runs `work` in one transaction, which changes nothing.
    pub fn reading<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.draft.is_empty() { self.within(Purpose::Read, work) } else { self.after_the_draft(work) }
    }

    /// Runs `work` in a trial, which is rolled back.
    pub(super) fn trying<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.draft.is_empty() {
            return self.within(Purpose::Trial, work);
        }
        self.after_the_draft(|database| {
            database.engine.go_on_as_trial()?;
            work(database)
        })
    }

    /// Effects are played, and not the writes that gave them, so that defaults and triggers come out as they were previewed.
    fn after_the_draft<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let draft = self.draft.clone();
        self.within(Purpose::Rehearsal, |database| {
            database.read_structure()?;
            Page::in_portions(&draft.pages.iter().collect::<Vec<_>>(), &mut |rows| database.replay(rows))?;
            database.replay(&draft.effects.iter().collect::<Vec<_>>())?;
            work(database)
        })
    }
}

/// Numbers that a database cannot hold exactly are imported as text, which a step that was bound to numbers would misread.
fn require_kinds_as_planned(planned: &Draft, drafted: &Draft) -> Result<()> {
    for ((table, expected), (_, columns)) in planned.new_tables().zip(drafted.new_tables()) {
        for ((_, expected), (name, declared)) in expected.iter().zip(columns) {
            if declared == "text" && expected != "text" {
                let problem = format!("{table}.{name} has to be stored as text. Do the rest as a second task.");
                return Err(Cause::Impossible.because(problem).into());
            }
        }
    }
    Ok(())
}
