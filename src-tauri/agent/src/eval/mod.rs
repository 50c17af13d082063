//! Scores the model in use on made-up worlds. Nothing of the person's is read, and nothing is applied.

mod documents;
mod judge;
mod lessons;
mod mailbox;
mod scores;
mod speed;
mod tool_calling;
mod world;

use belay_executor::Timing;
use belay_intent::Cause;
use serde::Serialize;
use tempfile::TempDir;

pub use judge::Verdict;
pub use lessons::CheckedLesson;
pub use mailbox::MailPorts;
pub use scores::Scores;
use world::{Case, World};

use crate::error::at;
use crate::planning::{Meaning, Understood};
use crate::{Agent, Answer, FieldKind, Home, Monitor, Result, Task, Unattended, Update};

#[derive(Clone, Debug, Default)]
pub struct EvalOptions {
    /// By default, all that are built in.
    pub worlds: Vec<String>,
    pub mail_ports: Option<MailPorts>,
    /// Only one request in so many is scored.
    pub every: Option<std::num::NonZeroUsize>,
}

/// How one request fared.
#[derive(Clone, Debug, Serialize)]
pub struct Mark {
    pub world: String,
    pub set_aside: bool,
    /// Its group, and "plain" or "Chinese" where that holds.
    pub groups: Vec<String>,
    pub verdict: Verdict,
    pub milliseconds: u32,
    /// Not given for a world that is set aside, so that nobody tunes on it.
    pub story: Option<Story>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Story {
    pub request: String,
    pub outcome: String,
    /// Each reply that the model wrote, with its probability and how it would have been judged.
    pub readings: Vec<(String, f32, Verdict)>,
}

impl Agent {
    pub fn eval(&self, options: &EvalOptions, monitor: &dyn Monitor) -> Result<Scores> {
        let (worlds, every) = (World::named(&options.worlds)?, options.every.map_or(1, usize::from));
        let total = worlds.iter().map(|(_, world)| world.cases.len().div_ceil(every) as u64).sum();
        let mut marks = Vec::new();
        for (name, world) in worlds {
            let (_root, agent) = self.living_in(&world, options)?;
            agent.warm_model(monitor)?;
            for (index, case) in world.cases.iter().enumerate().step_by(every) {
                if monitor.is_cancelled() {
                    return Err(Cause::Impossible.because("Stopped before every request was scored.").into());
                }
                monitor.update(Update { done: marks.len() as u64, total: Some(total), ..Update::of("Scoring") });
                let before = index.checked_sub(1).filter(|_| case.follows).map(|before| &world.cases[before]);
                let mark = agent.mark(&name, case, before)?;
                marks.push(Mark { set_aside: world.set_aside, story: mark.story.filter(|_| !world.set_aside), ..mark });
            }
        }
        Ok(Scores::of(marks))
    }

    /// The world lasts as long as the folder.
    fn living_in(&self, world: &World, options: &EvalOptions) -> Result<(TempDir, Self)> {
        let root = tempfile::tempdir().map_err(at(&std::env::temp_dir()))?;
        let agent = self.stand_in(&root.path().join("home"))?;
        world.build(root.path(), &agent, options.mail_ports)?;
        Ok((root, agent))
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

    fn mark(&self, world: &str, case: &Case, before: Option<&Case>) -> Result<Mark> {
        let package = self.registry.package();
        let right = case.right_plans(package)?.iter().map(|plan| self.outcome_of(plan)).collect::<Result<Vec<_>>>()?;
        let earlier = before.map(|before| {
            let plan = before.right_plans(package)?.into_iter().next().unwrap_or_default();
            Ok::<_, crate::Error>(Task { request: before.request.clone(), plan, ..Task::default() })
        });
        let (earlier, mut timing) = (earlier.transpose()?, Timing::default());
        let Understood { meaning, readings, .. } =
            self.understand(&case.request, earlier.as_ref(), &mut timing, &Unattended)?;
        let (verdict, outcome) = match meaning {
            Meaning::Plan { plan, .. } | Meaning::Routine { plan, .. } => {
                let given = self.outcome_of(&plan)?;
                timing.preview_ms = given.report.task.timing.preview_ms;
                (Verdict::of(Some(&given), &right), format!("{} {}", given.report.task.message, self.in_words(&plan)))
            }
            Meaning::Command(command) => (Verdict::WrongAnswer, format!("{command:?}")),
            Meaning::Question { text, .. } | Meaning::Unsupported(text) => (Verdict::of(None, &right), text),
            Meaning::Refused(refusal) => (Verdict::of(None, &right), refusal.message),
        };
        let judged = |reading: &belay_planner::Reading| {
            let given = reading.plan().map(|plan| self.outcome_of(plan)).transpose()?;
            Ok((reading.written.text.clone(), reading.probability(), Verdict::of(given.as_ref(), &right)))
        };
        let readings = readings.iter().map(judged).collect::<Result<_>>()?;
        let is_chinese = case.request.contains(belay_intent::is_an_ideograph);
        let also = [("plain", case.plain), ("Chinese", is_chinese)].into_iter().filter(|(_, holds)| *holds);
        Ok(Mark {
            world: world.to_owned(),
            set_aside: false,
            groups: case.group.iter().cloned().chain(also.map(|(name, _)| name.to_owned())).collect(),
            verdict,
            milliseconds: timing.plan_ms + timing.preview_ms,
            story: Some(Story { request: case.request.clone(), outcome, readings }),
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
