//! What the tests of every skill do with an executor: propose, approve, undo, and look at the place from outside.
#![allow(clippy::unwrap_used, reason = "only tests call it")]

pub mod folders;

use std::fmt::Debug;

use belay_executor::{Caller, Command, Consent, Executor, Proposal, Report, Reversal, Status, Unwatched, Watch, World};
use belay_message::Audience;
use belay_plan::Plan;
use serde::Serialize;
use serde_json::{Value, json};

pub trait Driver {
    type Picture: Debug + PartialEq;

    fn parts(&self) -> (&Executor, &World);

    /// All that another program would see in the place.
    fn picture(&self) -> Self::Picture;

    fn show(&self, id: &str) -> Report {
        self.parts().0.records().report(id, usize::MAX, Audience::TERMINAL).unwrap()
    }

    /// What is held stays held.
    fn send_watched(&self, command: Command, watch: &dyn Watch) -> Report {
        let (executor, world) = self.parts();
        self.show(&executor.execute(command, Caller::Terminal, world, watch).unwrap())
    }

    /// What is held is let go.
    fn send(&self, command: Command) -> Report {
        let report = self.send_watched(command, &Unwatched);
        match report.task.status {
            Status::Held => self.send_watched(Command::Release { id: report.task.id }, &Unwatched),
            _ => report,
        }
    }

    fn run(&self, steps: &(impl Serialize + ?Sized)) -> Report {
        self.send(propose(steps, Consent::Given))
    }

    #[track_caller]
    fn done(&self, steps: &(impl Serialize + ?Sized)) -> Report {
        ended(self.run(steps), Status::Done)
    }

    #[track_caller]
    fn preview(&self, steps: &(impl Serialize + ?Sized)) -> Report {
        ended(self.send(propose(steps, Consent::Ask)), Status::AwaitingApproval)
    }

    fn approve(&self, report: &Report) -> Report {
        self.send(Command::Approve { id: report.task.id.clone(), preview: report.task.preview.clone() })
    }

    fn reverse(&self, report: &Report, redo: bool) -> Report {
        self.send(reverse(Some(&report.task.id), redo))
    }

    /// Runs the steps, and checks that undo and redo are exact.
    #[track_caller]
    fn changes(&self, steps: &(impl Serialize + ?Sized)) -> Report {
        let before = self.picture();
        let report = self.done(steps);
        let after = self.picture();
        assert_ne!(after, before);
        ended(self.reverse(&report, false), Status::Done);
        assert_eq!(self.picture(), before);
        ended(self.reverse(&report, true), Status::Done);
        assert_eq!(self.picture(), after);
        report
    }
}

#[track_caller]
pub fn ended(report: Report, status: Status) -> Report {
    assert_eq!(report.task.status, status, "{}", report.task.message);
    report
}

pub fn propose(steps: &(impl Serialize + ?Sized), consent: Consent) -> Command {
    let plan = Plan::parse(json!({"steps": steps}).to_string().as_bytes()).unwrap();
    Command::Propose(Proposal { plan, ..Proposal::default() }, consent)
}

/// With no `id`, the last task.
pub fn reverse(id: Option<&str>, redo: bool) -> Command {
    Command::Reverse(Reversal { id: id.map(Into::into), redo, beside: false }, Consent::Given)
}

pub fn test(field: &str, op: &str, value: impl Into<Value>) -> Value {
    json!({"field": field, "op": op, "value": value.into()})
}
