//! Each command as a call to the agent.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use belay_agent::{
    Agent, Error, EvalOptions, FIRST_PAGE, MailAccount, Place, Report, Result, Reversal, Status, counted,
};

use crate::arguments::{Add, Audit, Command, Config, Model, Reverse};
use crate::conversation::Conversation;
use crate::progress::Bar;
use crate::render;

const HISTORY_SHOWN: usize = 20;
/// Past the largest plan, so that the agent can say that a file is too large.
const PLAN_BYTES_READ: u64 = 8 << 20;

pub fn run(agent: &Agent, command: Command, json: bool) -> Result<Status> {
    let bar = Bar::new();
    let converse = |report: Result<Report>| Conversation { agent, bar: &bar, json }.finish(report?);
    let reverse =
        |Reverse { id, beside, approval }, redo| agent.reverse(Reversal { id, redo, beside }, approval.consent(), &bar);
    let say = |message: String| {
        bar.clear();
        render::done(&message, json);
    };
    match command {
        Command::Ask { request, approval } => return converse(agent.ask(&request.join(" "), approval.consent(), &bar)),
        Command::Answer { id, text, approval } => return converse(agent.answer(&id, &text, approval.consent(), &bar)),
        Command::Run { plan, approval } => return converse(agent.run(&read_plan(&plan)?, approval.consent(), &bar)),
        Command::Approve { id } => return converse(agent.approve(&id, None, &bar)),
        Command::Reject { id } => return converse(agent.reject(&id, &bar)),
        Command::Undo(arguments) => return converse(reverse(arguments, false)),
        Command::Redo(arguments) => return converse(reverse(arguments, true)),
        Command::Resume { id } => return converse(agent.resume(&id, &bar)),
        Command::History { limit } => {
            let tasks = agent.history(0, limit.unwrap_or(if json { usize::MAX } else { HISTORY_SHOWN }))?;
            render::either(&tasks[..], json, render::history);
        }
        Command::Show { id, all } => {
            let report = agent.show(&id, if all { usize::MAX } else { FIRST_PAGE })?;
            render::either(&report, json, |report| render::task(report, all));
        }
        Command::Add(what) => {
            add(agent, what).map(|place| say(format!("Added {} as “{}”.", place.address, place.name)))?
        }
        Command::Outbox => render::either(&agent.outbox()?[..], json, render::outbox),
        Command::Config(Config::Set { key, value }) => {
            agent.configure(&key, &value).map(|()| say(format!("{key} is {value}.")))?
        }
        Command::List => render::either(&agent.places()?[..], json, render::places),
        Command::Remove { name } => say(format!("Removed “{}”. Nothing in it was touched.", agent.remove(&name)?.name)),
        Command::Model(Model::Pull { id }) => say(format!("{} is ready.", agent.pull_model(id.as_deref(), &bar)?)),
        Command::Model(Model::List) => render::either(&agent.models()?[..], json, render::models),
        Command::Model(Model::Use { choice }) => {
            agent.use_model(&choice, &bar).map(|()| say(format!("Using {choice}.")))?
        }
        Command::Model(Model::Eval { worlds, grammar_only }) => {
            let scores = agent.eval(&EvalOptions { worlds, grammar_only }, &bar)?;
            bar.clear();
            render::either(&scores, json, |scores| render::answer_table(&scores.summary, usize::MAX));
        }
        Command::Model(Model::Bench) => {
            let times = agent.bench(&bar)?;
            bar.clear();
            render::either(&times, json, |times| render::answer_table(times, usize::MAX));
        }
        Command::Model(Model::Check) => {
            agent.check_confinement(&bar)?;
            say("The model's process tried, and could open no added place, no socket and no program.".into());
        }
        Command::Audit(Audit::Verify) => {
            let summary = agent.verify_audit()?;
            let (all, tail) = (counted(summary.entries as usize, "record"), summary.past_checkpoint);
            let checkpoint =
                if tail == 0 { String::new() } else { format!(" No checkpoint vouches for the last {tail}.") };
            say(format!("The audit log is intact: {all}.{checkpoint}"));
        }
        Command::Audit(Audit::Export) => agent.export_audit(&mut std::io::stdout().lock())?,
        Command::Skills { schema: true } => render::json(&agent.plan_schema()),
        Command::Skills { schema: false } => render::either(&agent.skills()[..], json, render::skills),
        Command::Demo => render::either(&agent.demo()?[..], json, render::suggestions),
    }
    Ok(Status::Done)
}

fn add(agent: &Agent, what: Add) -> Result<Place> {
    match what {
        Add::Folder { path, naming } => agent.add_folder(&path, naming.into()),
        Add::Database { location, password_stdin, naming } => {
            agent.add_database(&location, password_stdin.then(read_secret).transpose()?, naming.into())
        }
        Add::Mail { address, imap, smtp, user, security, trust, naming, password_stdin: _ } => {
            let (password, trust) = (read_secret()?, Some(trust.join(" ")));
            agent.add_mail(MailAccount { address, password, imap, smtp, user, security, trust }, naming.into())
        }
        Add::Webhook { url, style, naming } => {
            agent.add_webhook(&url.map_or_else(read_secret, Ok)?, &style, naming.into())
        }
    }
}

fn read_secret() -> Result<String> {
    let line = std::io::stdin().lines().next().unwrap_or(Ok(String::new()));
    line.map_err(|source| Error::Disk { path: "standard input".into(), source })
}

fn read_plan(path: &Path) -> Result<Vec<u8>> {
    let mut plan = Vec::new();
    let read = File::open(path).and_then(|file| file.take(PLAN_BYTES_READ).read_to_end(&mut plan));
    read.map(|_| plan).map_err(|source| Error::Disk { path: path.to_owned(), source })
}
