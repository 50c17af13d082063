//! Shows a task and, if a person is at the terminal, asks what it is waiting for.

use std::io::{IsTerminal, stdin, stdout};

use belay_agent::{Agent, Consent, Message, Monitor, Report, Result, Status};

use crate::progress::Bar;
use crate::render;

pub struct Conversation<'a> {
    pub agent: &'a Agent,
    pub bar: &'a Bar,
    pub json: bool,
}

impl Conversation<'_> {
    /// Takes a request from each line, until the input ends. The model stays loaded.
    pub fn chat(&self) -> Result<Status> {
        self.agent.warm_model(self.bar)?;
        self.bar.clear();
        let mut last: Option<String> = None;
        while let Some(words) = self.hear(">") {
            if words.is_empty() {
                continue;
            }
            match self.agent.converse(last.as_deref(), &words, self.bar).and_then(|report| self.turn(report)) {
                Ok(report) => last = Some(report.task.id),
                Err(error) => render::error(&error, self.json),
            }
        }
        Ok(Status::Done)
    }

    /// More words in place of a yes or no change the plan that waits.
    fn turn(&self, report: Report) -> Result<Report> {
        let report = self.shown(report)?;
        if report.task.status != Status::AwaitingApproval || !self.can_ask() {
            return Ok(report);
        }
        let reply = self.ask(&format!("{} [y/N, or say what to change]", approval(&report)));
        if is_yes(&reply) || ["", "n", "no"].contains(&reply.to_lowercase().as_str()) {
            return self.decide(&report, &reply);
        }
        self.turn(self.agent.converse(Some(&report.task.id), &reply, self.bar)?)
    }

    fn can_ask(&self) -> bool {
        !self.json && stdin().is_terminal() && stdout().is_terminal()
    }

    fn shown(&self, report: Report) -> Result<Report> {
        let report = self.sent(report)?;
        self.bar.clear();
        render::either(&report, self.json, |report| render::task(report, false));
        Ok(report)
    }

    pub fn finish(&self, report: Report) -> Result<Status> {
        let report = self.shown(report)?;
        let can_ask = self.can_ask();
        let task = &report.task;
        match task.status {
            Status::AwaitingApproval if can_ask => {
                let reply = self.ask(&format!("{} [y/N]", approval(&report)));
                Ok(self.close(&self.decide(&report, &reply)?))
            }
            Status::NeedsAnswer if can_ask => match self.ask("A number, more words, or nothing to stop:") {
                reply if reply.is_empty() => Ok(task.status),
                reply => self.finish(self.agent.answer(&task.id, &reply, Consent::Ask, self.bar)?),
            },
            _ => Ok(self.close(&report)),
        }
    }

    fn decide(&self, Report { task, effects, .. }: &Report, reply: &str) -> Result<Report> {
        let report = if is_yes(reply) {
            self.sent(self.agent.approve(&task.id, task.preview.clone(), self.bar)?)?
        } else {
            self.agent.reject(&task.id, self.bar)?
        };
        self.bar.clear();
        // An approved read has its answer only now, and so has a call to a service.
        let has_new_notes = report.effects.iter().zip(effects).any(|(after, before)| after.note != before.note);
        let has_news = !report.tables.is_empty() || has_new_notes;
        render::print(&if has_news { render::task(&report, false) } else { render::outcome(&report) });
        Ok(report)
    }

    /// Waits out the hold, so that done means sent.
    fn sent(&self, report: Report) -> Result<Report> {
        if report.task.status != Status::Held {
            return Ok(report);
        }
        let notice = format!("{} Ctrl-C or `belay undo` cancels it.", render::plain(&report.task.message));
        self.bar.notice(Message::verbatim(notice));
        self.agent.release(&report.task.id, self.bar)
    }

    fn close(&self, report: &Report) -> Status {
        if !self.json {
            render::print(&render::next_step(report));
        }
        report.task.status
    }

    fn ask(&self, question: &str) -> String {
        self.hear(question).unwrap_or_default()
    }

    /// `None` once the input has ended.
    fn hear(&self, question: &str) -> Option<String> {
        if self.can_ask() {
            render::prompt(question);
        }
        let line = self.bar.while_waiting_for_a_person(|| stdin().lines().next().and_then(Result::ok));
        line.map(|line| line.trim().to_owned())
    }
}

fn approval(Report { task, .. }: &Report) -> String {
    let warning = if task.undoable { "" } else { " This cannot be undone." };
    format!("{}?{warning}", task.action.as_deref().unwrap_or("Go ahead"))
}

fn is_yes(reply: &str) -> bool {
    ["y", "yes"].contains(&reply.to_lowercase().as_str())
}
