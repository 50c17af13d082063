//! A request is judged by what it would do, never by how its plan is written.

use serde::Serialize;

use crate::{Answer, Report, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Right,
    /// It asked or declined, though there was a right plan.
    Asked,
    WrongAnswer,
    WrongChange,
}

impl Verdict {
    /// With no `right` outcome, it is right to ask or decline.
    pub(super) fn of(given: &Report, right: &[Report]) -> Self {
        match given.task.status {
            Status::Done | Status::Previewed if right.iter().any(|right| agree(given, right)) => Self::Right,
            Status::Done | Status::Previewed if given.effects.is_empty() => Self::WrongAnswer,
            Status::Done | Status::Previewed => Self::WrongChange,
            _ if right.is_empty() => Self::Right,
            _ => Self::Asked,
        }
    }
}

fn agree(given: &Report, right: &Report) -> bool {
    let effects = |report: &Report| {
        sorted(report.effects.iter().map(|it| serde_json::json!([it.kind, it.summary, it.note, it.detail]).to_string()))
    };
    let has_the_answer = match (given.tables.first(), right.tables.first()) {
        (Some(given), Some(right)) => holds_every_column(given, right),
        (_, right) => right.is_none(),
    };
    // Only the task's remarks say how many rows a new file holds.
    let makes_a_file = right.effects.iter().any(|it| it.kind == "file.create");
    let is_as_full = !makes_a_file || right.task.assumptions.iter().all(|it| given.task.assumptions.contains(it));
    effects(given) == effects(right) && is_as_full && (has_the_answer || !right.effects.is_empty())
}

fn holds_every_column(given: &Answer, right: &Answer) -> bool {
    let columns = |answer: &Answer| -> Vec<_> {
        (0..answer.columns.len())
            .map(|at| sorted(answer.rows.iter().map(|row| row.get(at).cloned().flatten().map(by_value))))
            .collect()
    };
    let given = columns(given);
    columns(right).iter().all(|column| given.contains(column))
}

/// "5.50" is "5.5".
fn by_value(cell: String) -> String {
    cell.parse::<f64>().map_or(cell, |number| number.to_string())
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}
