//! A request is judged by what it would do, never by how its plan is written.

use belay_agent::{Answer, Consent, Detail, EffectView, Report, Result, Status, TrialAgent, Unattended};
use belay_plan::Plan;
use belay_planner::Surroundings;
use serde::Serialize;

pub struct Outcome {
    pub report: Report,
    /// The skills from the first that has the model read, which are not run. Then which things it would read.
    reading: Option<(Vec<String>, Option<String>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Right,
    /// It asked or declined, though there was a right plan.
    Asked,
    WrongAnswer,
    WrongChange,
}

impl Outcome {
    pub fn of(plan: &Plan, trial: &TrialAgent) -> Result<Self> {
        let reads = |skill: &str| skill.starts_with("reading.") || skill == "db.categorise";
        let (run, rest) = plan.steps.split_at(plan.steps.iter().take_while(|step| !reads(&step.skill)).count());
        let mut run = Plan { request: None, steps: run.to_vec() };
        // A mail's wording is not judged.
        run.steps.iter_mut().for_each(|step| drop(step.args.remove("worded")));
        let view = trial.surroundings(&Unattended)?;
        let things = || view.find(&run).map(|found| found.hash);
        let reading = (!rest.is_empty()).then(|| (rest.iter().map(|step| step.skill.clone()).collect(), things()));
        let report = trial.agent.run(serde_json::json!(run).to_string().as_bytes(), Consent::DryRun, &Unattended)?;
        Ok(Self { report, reading })
    }
}

impl Grade {
    /// With no `right` outcome, it is right to ask or decline.
    pub(crate) fn of(given: Option<&Outcome>, right: &[Outcome]) -> Self {
        let agree = |given: &Outcome, right: &Outcome| {
            given.reading == right.reading && (right.reading.is_some() || agree(&given.report, &right.report))
        };
        match given.filter(|given| matches!(given.report.task.status, Status::Done | Status::Previewed)) {
            Some(given) if right.iter().any(|right| agree(given, right)) => Self::Right,
            Some(given) if given.report.effects.is_empty() => Self::WrongAnswer,
            Some(_) => Self::WrongChange,
            None if right.is_empty() => Self::Right,
            None => Self::Asked,
        }
    }
}

fn in_essence(effect: &EffectView) -> String {
    match &effect.detail {
        Some(Detail::Mail { recipients, attachments, .. }) => serde_json::json!([effect.kind, recipients, attachments]),
        detail => serde_json::json!([effect.kind, effect.summary, effect.note, detail]),
    }
    .to_string()
}

fn agree(given: &Report, right: &Report) -> bool {
    let effects = |report: &Report| sorted(report.effects.iter().map(in_essence));
    let has_the_answer = match (given.tables.first(), right.tables.first()) {
        (Some(given), Some(right)) => holds_every_column(given, right),
        (_, right) => right.is_none(),
    };
    // Only the task's remarks say how many rows a new file holds.
    let makes_a_file = right.effects.iter().any(|effect| effect.kind == "file.create");
    let is_as_full =
        !makes_a_file || right.task.assumptions.iter().all(|remark| given.task.assumptions.contains(remark));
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
