//! Shows a task and, if a person is at the terminal, asks what it is waiting for.

use std::io::{IsTerminal, stdin, stdout};

use belay_agent::{Agent, Consent, Monitor, Report, Result, Status};

use crate::progress::Bar;
use crate::render;

pub struct Conversation<'a> {
    pub agent: &'a Agent,
    pub bar: &'a Bar,
    pub json: bool,
}

impl Conversation<'_> {
    pub fn finish(&self, report: Report) -> Result<Status> {
        let report = self.sent(report)?;
        self.bar.clear();
        render::either(&report, self.json, |report| render::task(report, false));
        let task = &report.task;
        let can_ask = !self.json && stdin().is_terminal() && stdout().is_terminal();
        match task.status {
            Status::AwaitingApproval if can_ask => self.decide(&report),
            Status::NeedsAnswer if can_ask => match self.ask("A number, more words, or nothing to stop:") {
                reply if reply.is_empty() => Ok(task.status),
                reply => self.finish(self.agent.answer(&task.id, &reply, Consent::Ask, self.bar)?),
            },
            _ => Ok(self.close(&report)),
        }
    }

    fn decide(&self, Report { task, effects, .. }: &Report) -> Result<Status> {
        let warning = if task.undoable { "" } else { " This cannot be undone." };
        let reply = self.ask(&format!("{}?{warning} [y/N]", task.action.as_deref().unwrap_or("Go ahead")));
        let report = match reply.to_lowercase().as_str() {
            "y" | "yes" => self.sent(self.agent.approve(&task.id, task.preview.clone(), self.bar)?)?,
            _ => self.agent.reject(&task.id, self.bar)?,
        };
        self.bar.clear();
        // An approved read has its answer only now, and so has a call to a service.
        let has_news = !report.tables.is_empty() || report.effects.iter().zip(effects).any(|(a, b)| a.note != b.note);
        render::print(&if has_news { render::task(&report, false) } else { render::outcome(&report) });
        Ok(self.close(&report))
    }

    /// Waits out the hold, so that done means sent.
    fn sent(&self, report: Report) -> Result<Report> {
        if report.task.status != Status::Held {
            return Ok(report);
        }
        self.bar.notice(format!("{} Ctrl-C or `belay undo` cancels it.", render::plain(&report.task.message)));
        self.agent.release(&report.task.id, self.bar)
    }

    fn close(&self, report: &Report) -> Status {
        if !self.json {
            render::print(&render::next_step(report));
        }
        report.task.status
    }

    fn ask(&self, question: &str) -> String {
        render::prompt(question);
        self.bar
            .while_waiting_for_a_person(|| stdin().lines().next().and_then(Result::ok))
            .unwrap_or_default()
            .trim()
            .to_owned()
    }
}
