//! Each task's effects and how far they have come.

use rusqlite::{Params, params};

use super::Journal;
use super::tasks::clamp;
use crate::road::{Change, State};
use crate::{Registry, Result, Task};

const OF_TASK: &str = "task = (SELECT seq FROM tasks WHERE id = ?1)";
const UPDATE: &str = "UPDATE effects SET state = ?, reason = ? WHERE id = ?";
const IN_FORCE: &str = "state = 1 AND undoable AND task IN (SELECT seq FROM tasks WHERE family = ?1 AND backward = ?2)";

impl Journal {
    /// Makes `changes` the task's effects and gives each its row. Returns their hash, if there are any.
    pub fn replace_changes(&self, task: &Task, changes: &mut [Change]) -> Result<Option<String>> {
        let (id, is_empty) = (&task.id, changes.is_empty());
        self.connection.execute(&format!("DELETE FROM effects WHERE {OF_TASK}"), [id])?;
        let task = self.index(task, 0)?;
        let mut insert =
            self.connection.prepare("INSERT INTO effects VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        for change in changes {
            let Change { effect, item, wave, state, reason, reverses, lineage, .. } = &*change;
            let (shown, undoable) = (effect.is_shown(), effect.can_undo());
            let (domain, body, state) = (effect.domain().name, effect.encode()?, *state as u8);
            change.id = insert
                .insert(params![task, domain, body, item, shown, undoable, wave, state, reason, reverses, lineage])?;
        }
        if is_empty { Ok(None) } else { self.preview_hash(id).map(Some) }
    }

    /// Stores the changes' states. One that is applied marks the effect that it takes back.
    pub fn update_states<'a>(&self, changes: impl Iterator<Item = &'a Change>) -> Result<()> {
        let mut update = self.connection.prepare_cached(UPDATE)?;
        for change in changes {
            update.execute(params![change.state as u8, change.reason, change.id])?;
            if let (State::Applied, Some(reversed)) = (change.state, change.reverses) {
                update.execute(params![State::Reversed as u8, None::<&str>, reversed])?;
            }
        }
        Ok(())
    }

    pub fn set_state(&self, id: i64, state: State, reason: Option<&str>) -> Result<()> {
        self.connection.prepare_cached(UPDATE)?.execute(params![state as u8, reason, id])?;
        Ok(())
    }

    pub fn changes(&self, id: &str, registry: &Registry) -> Result<Vec<Change>> {
        self.select_changes(&format!("{OF_TASK} ORDER BY id"), [id], registry)
    }

    pub fn shown_changes(&self, id: &str, count: usize, registry: &Registry) -> Result<Vec<Change>> {
        self.select_changes(&format!("{OF_TASK} AND shown ORDER BY id LIMIT ?2"), params![id, clamp(count)], registry)
    }

    /// The rows of a task's shown effects.
    pub fn shown_ids(&self, id: &str) -> Result<Vec<i64>> {
        let mut statement =
            self.connection.prepare_cached(&format!("SELECT id FROM effects WHERE {OF_TASK} AND shown ORDER BY id"))?;
        Ok(statement.query_map([id], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn changes_at(&self, rows: &[i64], registry: &Registry) -> Result<Vec<Change>> {
        self.select_changes(
            "id IN (SELECT value FROM json_each(?)) ORDER BY id",
            [serde_json::to_string(rows)?],
            registry,
        )
    }

    pub fn give_up_undo(&self, family: &str) -> Result<()> {
        self.connection.execute(
            "UPDATE effects SET undoable = 0 WHERE task IN (SELECT seq FROM tasks WHERE family = ?)",
            [family],
        )?;
        Ok(())
    }

    /// A family's effects that are in force in one direction, in the order in which to take them back.
    pub fn in_force(&self, family: &str, backward: bool, registry: &Registry) -> Result<Vec<Change>> {
        let order = if backward { "ASC" } else { "DESC" };
        self.select_changes(
            &format!("{IN_FORCE} ORDER BY lineage {order}, id DESC"),
            params![family, backward],
            registry,
        )
    }

    pub fn any_in_force(&self, family: &str, backward: bool) -> Result<bool> {
        let mut select = self.connection.prepare_cached(&format!("SELECT 1 FROM effects WHERE {IN_FORCE}"))?;
        Ok(select.exists(params![family, backward])?)
    }

    /// Whether another task has already taken back something that this one is yet to.
    pub fn is_overtaken(&self, id: &str) -> Result<bool> {
        let query = format!(
            "SELECT 1 FROM effects own WHERE {OF_TASK} AND state = 0
             AND (SELECT state FROM effects WHERE id = own.reverses) != 1"
        );
        Ok(self.connection.prepare(&query)?.exists([id])?)
    }

    /// Calls `each` with the stored domain and body of every effect of a task.
    pub fn each_body(&self, id: &str, mut each: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
        let query = format!("SELECT domain, body FROM effects WHERE {OF_TASK} ORDER BY id");
        let mut statement = self.connection.prepare_cached(&query)?;
        let mut rows = statement.query_map([id], |row| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?)))?;
        rows.try_for_each(|row| row.map_err(Into::into).and_then(|(domain, body)| each(&domain, &body)))
    }

    /// The hash of a task's effects as they are stored.
    pub fn preview_hash(&self, id: &str) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(id.as_bytes());
        self.each_body(id, |domain, body| {
            // Compact JSON holds no line break, so the parts cannot run together.
            hasher.update(b"\n").update(domain.as_bytes()).update(b"\n").update(body.as_bytes());
            Ok(())
        })?;
        Ok(hasher.finalize().to_string())
    }

    fn select_changes(&self, clauses: &str, parameters: impl Params, registry: &Registry) -> Result<Vec<Change>> {
        let query = format!(
            "SELECT id, domain, body, item, wave, state, reason, reverses, lineage FROM effects WHERE {clauses}"
        );
        let mut statement = self.connection.prepare_cached(&query)?;
        let changes = statement.query_and_then(parameters, |row| {
            Ok(Change {
                id: row.get(0)?,
                effect: registry.decode(&row.get::<_, String>(1)?, &row.get::<_, String>(2)?)?,
                item: row.get(3)?,
                wave: row.get(4)?,
                state: State::from_code(row.get(5)?),
                reason: row.get(6)?,
                reverses: row.get(7)?,
                lineage: row.get(8)?,
            })
        })?;
        changes.collect()
    }
}
