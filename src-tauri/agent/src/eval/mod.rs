//! Scores the model in use on made-up worlds. Nothing of the person's is read, and nothing is applied.

mod judge;
mod scores;
mod speed;
mod world;

use belay_intent::Cause;
use serde::Serialize;

pub use judge::Verdict;
pub use scores::Scores;
use world::{Case, World};

use crate::asking::Say;
use crate::error::at;
use crate::{Agent, Answer, Consent, FieldKind, Home, Monitor, Result, Unattended, Update};

#[derive(Clone, Debug, Default)]
pub struct EvalOptions {
    /// By default, all.
    pub worlds: Vec<String>,
    /// Leave the model out, which shows what it adds.
    pub grammar_only: bool,
}

/// How one request fared.
#[derive(Clone, Debug, Serialize)]
pub struct Mark {
    pub world: String,
    pub set_aside: bool,
    /// The request and what came of it. Not given for a world that is set aside, so that nobody tunes on it.
    pub story: Option<(String, String)>,
    pub verdict: Verdict,
    pub has_a_plan: bool,
    /// Where the first right plan stands among those admitted, from 0.
    pub rank: Option<usize>,
    pub milliseconds: u32,
}

impl Agent {
    pub fn eval(&self, options: &EvalOptions, monitor: &dyn Monitor) -> Result<Scores> {
        let worlds = World::named(&options.worlds)?;
        let (total, mut marks) = (worlds.iter().map(|(_, world)| world.cases.len() as u64).sum(), Vec::new());
        for (name, world) in worlds {
            let root = tempfile::tempdir().map_err(at(&std::env::temp_dir()))?;
            let agent = self.stand_in(&root.path().join("home"))?;
            world.build(root.path(), &agent)?;
            for case in &world.cases {
                if monitor.is_cancelled() {
                    return Err(Cause::Impossible.because("Stopped before every request was scored.").into());
                }
                monitor.update(Update { done: marks.len() as u64, total: Some(total), ..Update::of("Scoring") });
                let mark = agent.mark(&name, case, options.grammar_only)?;
                marks.push(Mark { set_aside: world.set_aside, story: mark.story.filter(|_| !world.set_aside), ..mark });
            }
        }
        Ok(Scores::of(marks))
    }

    /// An agent with this one's model and no places.
    fn stand_in(&self, folder: &std::path::Path) -> Result<Self> {
        let home =
            Home { folder: folder.to_owned(), models: self.home.models.clone(), passphrase: Some("unused".into()) };
        let (agent, model) = (Self::open(home, self.caller)?, self.settings()?.model);
        agent.change_settings(|settings| {
            settings.model = model;
            Ok(())
        })?;
        Ok(agent)
    }

    fn mark(&self, world: &str, case: &Case, grammar_only: bool) -> Result<Mark> {
        let preview = |plan: &str| self.run(plan.as_bytes(), Consent::DryRun, &Unattended);
        let right =
            case.right.iter().map(|steps| preview(&format!(r#"{{"steps": {steps}}}"#))).collect::<Result<Vec<_>>>()?;
        let admitted = self.admitted(&case.request)?;
        let mut previews =
            admitted.iter().filter(|_| !right.is_empty()).map(|plan| preview(&serde_json::json!(plan).to_string()));
        let rank = previews.position(|it| it.is_ok_and(|it| Verdict::of(&it, &right) == Verdict::Right));
        let say = if grammar_only { Say::CheckAlone } else { Say::Model };
        let report = self.understand(&case.request, None, say, Consent::DryRun, &Unattended)?;
        let task = &report.task;
        let plans: Vec<_> = [&task.plan]
            .into_iter()
            .chain(task.choices.iter().map(|it| &it.plan))
            .map(|it| self.in_words(it))
            .collect();
        Ok(Mark {
            world: world.to_owned(),
            set_aside: false,
            story: Some((case.request.clone(), format!("{} {}", task.message, plans.join("; ")))),
            verdict: Verdict::of(&report, &right),
            has_a_plan: !right.is_empty(),
            rank,
            milliseconds: task.timing.plan_ms + task.timing.preview_ms,
        })
    }
}

/// Each row is a name and its figures.
fn table(columns: &[&str], rows: Vec<(String, Vec<String>)>) -> Answer {
    let rows: Vec<_> = rows
        .into_iter()
        .map(|(name, figures)| [vec![name], figures].concat().into_iter().map(Some).collect())
        .collect();
    let kinds = (0..columns.len()).map(|at| if at == 0 { FieldKind::Text } else { FieldKind::Number }).collect();
    Answer {
        columns: columns.iter().map(|it| (*it).to_owned()).collect(),
        kinds,
        total_rows: rows.len(),
        rows,
        chart: None,
    }
}
