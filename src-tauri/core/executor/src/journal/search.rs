//! Searching history, a page at a time.

use belay_plan::fold;
use rusqlite::params_from_iter;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Journal;
use super::tasks::clamp;
use crate::{Result, Status, Task};

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct HistorySearch {
    /// All of these words.
    pub text: String,
    /// Its id.
    pub place: Option<String>,
    pub sort: Option<Sort>,
    /// Any of these, or with none, any at all.
    pub statuses: Vec<Status>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    Question,
    Change,
    Send,
    Undo,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Day {
    pub date: String,
    pub tasks: u32,
}

const WORDS_SEARCHED: usize = 20;

impl Sort {
    pub(super) fn of(task: &Task) -> Self {
        let has = |risk| task.reach.iter().any(|touch| touch.risk == risk);
        match task.original {
            Some(_) => Self::Undo,
            None if has(belay_plan::Risk::Notify) => Self::Send,
            None if has(belay_plan::Risk::Change) => Self::Change,
            None => Self::Question,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Question => "question",
            Self::Change => "change",
            Self::Send => "send",
            Self::Undo => "undo",
        }
    }
}

impl HistorySearch {
    /// A WHERE clause and its parameters.
    fn filter(&self) -> (String, Vec<String>) {
        let mut tests: Vec<_> =
            self.text.split_whitespace().take(WORDS_SEARCHED).map(|word| ("instr(words, ?)", fold(word))).collect();
        tests.extend(self.place.as_ref().map(|place| ("instr(places, ?)", format!("/{place}/"))));
        tests.extend(self.sort.map(|sort| ("sort = ?", sort.name().to_owned())));
        let statuses = serde_json::json!(self.statuses).to_string();
        tests.extend((!self.statuses.is_empty()).then_some(("status IN (SELECT value FROM json_each(?))", statuses)));
        let (clauses, parameters): (Vec<_>, _) = tests.into_iter().unzip();
        ([&["true"][..], &clauses].concat().join(" AND "), parameters)
    }
}

impl Journal {
    /// Newest first.
    pub fn days(&self, search: &HistorySearch) -> Result<Vec<Day>> {
        let (filter, parameters) = search.filter();
        let query = format!("SELECT day, count(*) FROM tasks WHERE {filter} GROUP BY day ORDER BY day DESC");
        let mut statement = self.connection.prepare_cached(&query)?;
        let days = statement
            .query_map(params_from_iter(parameters), |row| Ok(Day { date: row.get(0)?, tasks: row.get(1)? }))?;
        Ok(days.collect::<Result<_, _>>()?)
    }

    /// In the order of [`Self::days`].
    pub fn matching(&self, search: &HistorySearch, skip: usize, count: usize) -> Result<Vec<Task>> {
        let (filter, parameters) = search.filter();
        let skip = clamp(skip);
        let count = clamp(count);
        let page =
            format!("SELECT seq FROM tasks WHERE {filter} ORDER BY day DESC, seq DESC LIMIT {count} OFFSET {skip}");
        self.tasks(
            &format!("WHERE tasks.seq IN ({page}) ORDER BY day DESC, tasks.seq DESC"),
            params_from_iter(parameters),
        )
    }
}
