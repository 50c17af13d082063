//! Requests that need no plan of their own: thanks, help, undo, history and routines.

use belay_executor::{Proposal, Sort};
use belay_intent::{Cause, Period, Plan, one_line, shortened};
use belay_planner::Command;
use jiff::ZonedDateTime;

use crate::{Agent, Consent, Monitor, Report, Result, Reversal, Routine, Search, Status, Task, Trigger};

const CHANGES_LISTED: usize = 20;
const TASKS_SEARCHED: usize = 2000;
const LONGEST_ROUTINE_NAME: usize = 60;

impl Agent {
    /// `asked` is the task so far.
    pub(crate) fn obey(
        &self,
        command: Command,
        asked: Task,
        consent: Consent,
        monitor: &dyn Monitor,
    ) -> Result<Report> {
        let message = match command {
            Command::Undo => return self.reverse(Reversal::default(), consent, monitor),
            Command::Redo => return self.reverse(Reversal { redo: true, ..Reversal::default() }, consent, monitor),
            Command::Thanks => "Glad to help. Ask whenever you need something.".to_owned(),
            Command::Help => self.introduction()?,
            Command::History(period) => self.changes_within(period.as_deref())?,
        };
        self.record(Task { status: Status::Done, message, ..asked }, monitor)
    }

    /// The routine has no standing approval, so saving it changes nothing of the person's.
    pub(crate) fn schedule(
        &self,
        plan: Plan,
        cron: String,
        asked: Task,
        consent: Consent,
        monitor: &dyn Monitor,
    ) -> Result<Report> {
        let proposal = Proposal { request: asked.request.clone(), plan, timing: asked.timing, ..Proposal::default() };
        let trial = self.execute(belay_executor::Command::Propose(proposal, Consent::DryRun), monitor)?;
        if consent == Consent::DryRun || !matches!(trial.task.status, Status::Previewed | Status::Done) {
            return Ok(trial);
        }
        let name = shortened(&one_line(&asked.request), LONGEST_ROUTINE_NAME);
        let routine =
            Routine { name: name.clone(), trigger: Trigger::Schedule { cron: cron.clone() }, ..Routine::default() };
        self.add_routine(&trial.task, routine)?;
        let next_run = self.routines()?.into_iter().find(|view| view.routine.name == name).and_then(|it| it.next_run);
        let next_run = next_run.map(belay_executor::local_time);
        let message = format!(
            "Saved as a routine ({cron}), which first runs at {}. Any change that it makes waits for your approval.",
            next_run.unwrap_or_default()
        );
        self.record(Task { status: Status::Done, message, sentence: trial.task.sentence, ..asked }, monitor)
    }

    fn changes_within(&self, period: Option<&str>) -> Result<String> {
        let now = ZonedDateTime::now();
        let unknown = |text| Cause::Malformed.because(format!("I do not know the period “{text}”. Give a date."));
        let period = period.map(|text| Period::parse(text, now.datetime()).ok_or_else(|| unknown(text))).transpose()?;
        let mut changes = Vec::new();
        for sort in [Sort::Change, Sort::Send, Sort::Undo] {
            changes.extend(self.history(&Search { sort: Some(sort), ..Search::default() }, 0, TASKS_SEARCHED)?);
        }
        changes.retain(|Report { task, .. }| {
            let time = now.time_zone().to_datetime(task.created);
            task.applied > 0 && period.is_none_or(|period| (period.start..period.end).contains(&time))
        });
        changes.sort_by_key(|report| std::cmp::Reverse(report.task.created));
        changes.dedup_by_key(|report| report.task.id.clone());
        let line = |Report { task, .. }: &Report| format!("{}  {}", task.local_time(), task.message);
        let mut lines: Vec<_> = changes.iter().take(CHANGES_LISTED).map(line).collect();
        lines.extend((changes.len() > CHANGES_LISTED).then(|| "The history has the earlier ones.".to_owned()));
        Ok(if lines.is_empty() { "I changed nothing in that time.".to_owned() } else { lines.join("\n") })
    }
}
