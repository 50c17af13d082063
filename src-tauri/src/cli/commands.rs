//! Each command as a call to the agent.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use belay_agent::{Agent, BrowserSignIn, Error, HistorySearch, MailAccount, Place, Report, Result, Reversal, Status};
use belay_scoring::EvalOptions;
use clap::CommandFactory;

use crate::arguments::{
    Add, Arguments, Audit, Browser, Command, Config, Model, Policy, Reverse, Routine, Service, Worlds,
};
use crate::conversation::Conversation;
use crate::progress::Bar;
use crate::{listings, render};

const HISTORY_SHOWN: usize = 20;
/// Past the largest plan, so that the agent can say that a file is too large.
const PLAN_BYTES_READ: u64 = 8 << 20;

pub fn run(agent: &Arc<Agent>, command: Command, json: bool) -> Result<Status> {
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
        Command::Chat => return Conversation { agent, bar: &bar, json }.chat(),
        Command::Run { plan, approval } => return converse(agent.run(&read_file(&plan)?, approval.consent(), &bar)),
        Command::Approve { id } => return converse(agent.approve(&id, None, &bar)),
        Command::Reject { id } => return converse(agent.reject(&id, &bar)),
        Command::Stop { id } => say(agent.stop(id.as_deref(), &bar)?.to_string()),
        Command::Undo(arguments) => return converse(reverse(arguments, false)),
        Command::Redo(arguments) => return converse(reverse(arguments, true)),
        Command::Resume { id } => return converse(agent.resume(&id, &bar)),
        Command::History { limit, words } => {
            let search = HistorySearch { text: words.join(" "), ..HistorySearch::default() };
            let tasks = agent.history(&search, 0, limit.unwrap_or(if json { usize::MAX } else { HISTORY_SHOWN }))?;
            render::either(&tasks[..], json, |tasks| listings::history(tasks, &search.text));
        }
        Command::Show { id, all } => {
            let report = agent.show(&id, if all { usize::MAX } else { agent.first_page() })?;
            render::either(&report, json, |report| render::task(report, all) + &render::trace(&report.task));
        }
        Command::Add(what) => {
            add(agent, what, &bar).map(|place| say(format!("Added {} as “{}”.", place.address, place.name)))?
        }
        Command::Outbox => render::either(&agent.outbox()?[..], json, listings::outbox),
        Command::Config(Config::Set { key, value }) => {
            agent.configure(&key, &value).map(|()| say(format!("{key} is {value}.")))?
        }
        Command::List => render::either(&agent.places()?[..], json, listings::places),
        Command::Rename { name, new_name } => {
            say(format!("“{name}” is now called “{}”.", agent.rename(&name, &new_name)?.name));
        }
        Command::Password { name } => {
            say(format!("The password of {} has been changed.", agent.set_password(&name, read_secret()?)?.name));
        }
        Command::SignIn { name } => say(format!("{} is signed in.", agent.sign_in(&name, &bar)?.name)),
        Command::Remove { name } => say(format!("Removed “{}”. Nothing in it was touched.", agent.remove(&name)?.name)),
        Command::Model(Model::Pull { id }) => say(format!("{} is ready.", agent.pull_model(id.as_deref(), &bar)?)),
        Command::Model(Model::List) => render::either(&agent.models()?[..], json, listings::models),
        Command::Model(Model::Use { choice }) => {
            agent.use_model(&choice, &bar).map(|()| say(format!("Using {choice}.")))?
        }
        Command::Model(Model::Lessons(Worlds { worlds, mail_ports })) => {
            let options = EvalOptions { worlds, mail_ports, ..EvalOptions::default() };
            let lessons = belay_scoring::lessons(agent, &options, &bar)?;
            bar.clear();
            render::json(&lessons);
        }
        Command::Model(Model::Eval { worlds: Worlds { worlds, mail_ports }, every }) => {
            let scores = belay_scoring::eval(agent, &EvalOptions { worlds, mail_ports, every }, &bar)?;
            bar.clear();
            render::either(&scores, json, |scores| render::answer_table(&scores.summary, usize::MAX));
        }
        Command::Model(Model::Bench) => {
            let times = belay_scoring::bench(agent, &bar)?;
            bar.clear();
            render::either(&times, json, |times| render::answer_table(times, usize::MAX));
        }
        Command::Model(Model::Check) => {
            agent.check_confinement(&bar)?;
            say("The model's process tried, and could open no added place, no socket and no program.".into());
        }
        Command::Audit(Audit::Verify) => say(agent.verify_audit()?),
        Command::Audit(Audit::Export { csv: false }) => agent.export_audit(&mut std::io::stdout().lock())?,
        Command::Audit(Audit::Export { csv: true }) => agent.export_history(&mut std::io::stdout().lock())?,
        Command::Erase { id, .. } => return converse(agent.erase(&id, &bar)),
        Command::Space { free: Some(days), .. } => return converse(agent.free_space(days, &bar)),
        Command::Space { free: None, .. } => render::either(&agent.storage(), json, listings::storage),
        Command::Routine(Routine::Save { id, name, when }) => {
            agent.save_routine(&id, when.routine(name)).map(|()| say("Saved.".into()))?
        }
        Command::Routine(Routine::Set { name, when }) => {
            agent.change_routine(when.routine(name)).map(|()| say("Changed.".into()))?
        }
        Command::Routine(Routine::Run { name, approval }) => {
            return converse(agent.run_routine(&name, approval.consent(), &bar));
        }
        Command::Routine(Routine::List) => render::either(&agent.routines()?[..], json, listings::routines),
        Command::Routine(Routine::Remove { name }) => agent.remove_routine(&name).map(|()| say("Removed.".into()))?,
        Command::Routine(Routine::Serve) => agent.serve_routines(&bar, |outcome| {
            bar.clear();
            match outcome {
                Ok(report) => {
                    render::either(&report, json, |report| render::outcome(report) + &render::next_step(report))
                }
                Err(error) => render::error(&error, json),
            }
        }),
        Command::Policy(Policy::Check) => say(agent.check_rules()?),
        Command::Policy(Policy::Compare { file }) => {
            render::either(
                &agent.compare_rules(&String::from_utf8_lossy(&read_file(&file)?))?[..],
                json,
                listings::differences,
            );
        }
        Command::Policy(Policy::Shadow) => {
            render::either(&agent.shadow_differences()?[..], json, listings::differences)
        }
        Command::Policy(Policy::Refusals) => render::either(&agent.refusals()?[..], json, listings::refusals),
        Command::Service(Service::Tools { service }) => {
            render::either(&agent.tools(&service)?[..], json, listings::tools)
        }
        Command::Service(Service::Enable { service, tool }) => {
            agent.enable_tool(&service, &tool, true).map(|()| say(format!("{tool} is enabled.")))?
        }
        Command::Service(Service::Disable { service, tool }) => {
            agent.enable_tool(&service, &tool, false).map(|()| say(format!("{tool} is disabled.")))?
        }
        Command::Mcp { name } => crate::mcp::serve(agent.clone(), name)?,
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "belay", &mut std::io::stdout())
        }
        Command::Skills { schema: true } => render::json(&agent.plan_schema()),
        Command::Skills { schema: false } => render::either(&agent.skills_and_tools(None)?[..], json, listings::skills),
        Command::Demo => render::either(&agent.demo()?[..], json, listings::suggestions),
    }
    Ok(Status::Done)
}

fn add(agent: &Agent, what: Add, bar: &Bar) -> Result<Place> {
    match what {
        Add::Folder { path, naming } => agent.add_folder(&path, naming.into()),
        Add::Database { location, password_stdin, naming } => {
            agent.add_database(&location, password_stdin.then(read_secret).transpose()?, naming.into())
        }
        Add::Mail { address, imap, smtp, user, security, trust, browser, naming, password_stdin: _ } => {
            let account = MailAccount { address, imap, smtp, user, security, trust: Some(trust.join(" ")) };
            let Browser { oauth, client_id, client_secret_stdin, authorise_url, token_url, scope } = *browser;
            let Some(provider) = oauth else { return agent.add_mail(account, read_secret()?, naming.into()) };
            let client_secret = client_secret_stdin.then(read_secret).transpose()?;
            let sign_in = BrowserSignIn { provider, client_id, client_secret, authorise_url, token_url, scope };
            agent.add_mail_by_browser(account, sign_in, naming.into(), bar)
        }
        Add::Service { env_stdin, naming, command } => {
            let lines = env_stdin.then(|| std::io::read_to_string(std::io::stdin())).transpose();
            agent.add_service(
                &command,
                lines.map_err(|source| Error::Disk { path: "standard input".into(), source })?,
                naming.into(),
            )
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

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let mut plan = Vec::new();
    let read = File::open(path).and_then(|file| file.take(PLAN_BYTES_READ).read_to_end(&mut plan));
    read.map(|_| plan).map_err(|source| Error::Disk { path: path.to_owned(), source })
}
