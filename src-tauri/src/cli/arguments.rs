use std::path::PathBuf;

use belay_agent::{Consent, Trigger};
use clap::{Args, Parser, Subcommand};

/// A private agent for your files, tables and mail. It shows what will change, asks, and can undo it.
#[derive(Parser)]
#[command(name = "belay", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print JSON, and never ask
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Ask for something in plain words
    Ask {
        #[arg(required = true)]
        request: Vec<String>,
        #[command(flatten)]
        approval: Approval,
    },
    /// Reply to a question with a choice's number or more words, or follow a task up: "now move those"
    Answer {
        id: String,
        text: String,
        #[command(flatten)]
        approval: Approval,
    },
    /// Have a conversation, a request on each line, with the model kept loaded
    Chat,
    /// Run a plan file, without the model
    Run {
        /// A file that holds JSON or the notation
        plan: PathBuf,
        #[command(flatten)]
        approval: Approval,
    },
    /// Apply a task that is waiting
    Approve { id: String },
    /// Cancel a task that is waiting
    Reject { id: String },
    /// Stop a task that another process is running, and roll it back; by default all that are running
    Stop { id: Option<String> },
    /// Take a task back; by default the latest change
    Undo(Reverse),
    /// Do an undone task again
    Redo(Reverse),
    /// Finish a task that was interrupted
    Resume { id: String },
    /// List tasks, newest first
    History {
        /// How many; by default 20, or all of them with --json
        #[arg(long)]
        limit: Option<usize>,
        /// Only those with all of these words
        words: Vec<String>,
    },
    /// Show one task
    Show {
        id: String,
        /// Every row and effect, not only the first
        #[arg(long)]
        all: bool,
    },
    /// Let Belay reach something
    #[command(subcommand)]
    Add(Add),
    /// List what has been added
    List,
    /// Give a place another name; its history, rules and routines stay with it
    Rename { name: String, new_name: String },
    /// Change the password of a mail account or a database server; it is read from standard input
    Password { name: String },
    /// Sign in to a mail account again, through the browser
    SignIn { name: String },
    /// Forget something that was added; nothing in it is touched
    Remove { name: String },
    /// List mail that is waiting to go; undo cancels it
    Outbox,
    /// Change a setting
    #[command(subcommand)]
    Config(Config),
    /// Get and choose the model
    #[command(subcommand)]
    Model(Model),
    /// Check or export the audit log
    #[command(subcommand)]
    Audit(Audit),
    /// List what Belay can do
    Skills {
        /// Print the JSON Schema of a plan file
        #[arg(long)]
        schema: bool,
    },
    /// Save a task by name and run it again
    #[command(subcommand)]
    Routine(Routine),
    /// Check policy.toml, and see what it refuses or what another would
    #[command(subcommand)]
    Policy(Policy),
    /// List and enable the tools of an MCP server
    #[command(subcommand)]
    Service(Service),
    /// Let another agent propose plans, as an MCP server on standard input and output
    Mcp {
        /// The name under which it is granted places and recorded; by default the one that it gives
        #[arg(long)]
        name: Option<String>,
    },
    /// Erase a task's contents for good, with whatever it trashed; the log still verifies
    Erase {
        id: String,
        /// Confirm it, since it cannot be undone
        #[arg(long, required = true)]
        yes: bool,
    },
    /// Show the space that undo holds
    Space {
        /// Give up undo, and what they trashed, for tasks that keep files and are at least this old
        #[arg(long, value_name = "DAYS", requires = "yes")]
        free: Option<u32>,
        /// Confirm --free, which cannot be undone
        #[arg(long)]
        yes: bool,
    },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Add made-up things to try Belay on
    Demo,
}

#[derive(Args)]
pub struct Approval {
    /// Approve the preview without asking
    #[arg(long, short, conflicts_with = "dry_run")]
    yes: bool,
    /// Only preview
    #[arg(long)]
    dry_run: bool,
}

#[derive(Args)]
pub struct Reverse {
    pub id: Option<String>,
    /// Put what cannot go back in its place beside the newer version
    #[arg(long)]
    pub beside: bool,
    #[command(flatten)]
    pub approval: Approval,
}

#[derive(Subcommand)]
pub enum Add {
    /// A folder and all that is in it
    Folder {
        path: PathBuf,
        #[command(flatten)]
        naming: Naming,
    },
    /// A SQLite file or a PostgreSQL database
    Database {
        #[arg(value_name = "PATH|URL")]
        location: String,
        /// Read the password from standard input, which keeps it out of the shell's history
        #[arg(long)]
        password_stdin: bool,
        #[command(flatten)]
        naming: Naming,
    },
    /// A mail account. Gmail, iCloud, Fastmail, QQ, 163 and 126 need no servers given
    Mail {
        address: String,
        /// The server that holds its mail
        #[arg(long, value_name = "HOST:PORT")]
        imap: Option<String>,
        /// The server that sends its mail
        #[arg(long, value_name = "HOST:PORT")]
        smtp: Option<String>,
        /// By default the address
        #[arg(long)]
        user: Option<String>,
        /// Read the app password from standard input
        #[arg(long, required_unless_present = "oauth", conflicts_with = "oauth")]
        password_stdin: bool,
        #[command(flatten)]
        browser: Box<Browser>,
        /// By default tls on ports 993 and 465, and starttls on others; none is for this machine only
        #[arg(long, value_parser = ["tls", "starttls", "none"])]
        security: Option<String>,
        /// Accept only the certificate with this SHA-256, as for a local bridge; may be repeated
        #[arg(long, value_name = "SHA256")]
        trust: Vec<String>,
        #[command(flatten)]
        naming: Naming,
    },
    /// An MCP server, none of whose tools is enabled at first
    Service {
        /// Read lines of NAME=value for its environment from standard input; they are kept as secrets
        #[arg(long)]
        env_stdin: bool,
        #[command(flatten)]
        naming: Naming,
        /// The program that starts it, and its arguments
        #[arg(last = true, required = true)]
        command: Vec<String>,
    },
    /// An endpoint to post messages to
    Webhook {
        /// By default read from standard input, which keeps it out of the shell's history
        url: Option<String>,
        /// The form of message that it takes
        #[arg(long, default_value = "json", value_parser = ["json", "slack", "dingtalk", "feishu", "ntfy"])]
        style: String,
        #[command(flatten)]
        naming: Naming,
    },
}

#[derive(Subcommand)]
pub enum Config {
    /// mail.hold_seconds (30 at first), mail.max_recipients (1000), notify.webhook, window.language or window.theme
    Set { key: String, value: String },
}

#[derive(Args)]
pub struct Naming {
    /// What requests call it; by default its own name
    #[arg(long)]
    pub name: Option<String>,
    /// Refuse every change to it
    #[arg(long)]
    pub read_only: bool,
}

#[derive(Subcommand)]
pub enum Model {
    /// Download a model and use it; by default the best for this machine
    Pull { id: Option<String> },
    /// List the models on offer
    List,
    /// Use an installed model, or any GGUF file
    Use {
        #[arg(value_name = "ID|FILE")]
        choice: String,
    },
    /// Score the model in use on made-up requests; it takes some minutes
    Eval {
        #[command(flatten)]
        worlds: Worlds,
        /// Score only one request in so many
        #[arg(long)]
        every: Option<std::num::NonZeroUsize>,
    },
    /// Print the cases and papers of worlds as lessons for training an adapter, in JSON
    Lessons(Worlds),
    /// Time the model in use, beside ordinary tool calling; it takes some minutes
    Bench,
    /// Show that the model's process can reach no file of yours, no socket and no program
    Check,
}

#[derive(Args)]
pub struct Worlds {
    /// Built-in worlds, by default all, or files of your own in the same form
    pub worlds: Vec<String>,
    /// For worlds with mail: the ports of test servers on this computer, as IMAP,SMTP
    #[arg(long)]
    pub mail_ports: Option<belay_scoring::MailPorts>,
}

#[derive(Subcommand)]
pub enum Audit {
    /// Check the log, and name the first bad entry
    Verify,
    /// Print the log as JSON Lines
    Export {
        /// Print one line of CSV for each task instead
        #[arg(long)]
        csv: bool,
    },
}

#[derive(Subcommand)]
pub enum Routine {
    /// Keep the plan of a task that was done
    Save {
        id: String,
        name: String,
        #[command(flatten)]
        when: When,
    },
    /// Change when a routine runs, and with what approval
    Set {
        name: String,
        #[command(flatten)]
        when: When,
    },
    /// Run one now
    Run {
        name: String,
        #[command(flatten)]
        approval: Approval,
    },
    /// List them
    List,
    /// Forget one
    Remove { name: String },
    /// Run them as they come due, until stopped
    Serve,
}

#[derive(Args)]
pub struct When {
    /// Run it by the local clock, like "0 9 * * mon"
    #[arg(long, value_name = "CRON", conflicts_with = "watch")]
    schedule: Option<String>,
    /// Run it when new files have settled in this folder, like Downloads
    #[arg(long, value_name = "FOLDER")]
    watch: Option<String>,
    /// A standing approval for runs of up to this many changes, if all can be undone
    #[arg(long, value_name = "COUNT")]
    allow: Option<u32>,
    /// Do not run it by itself for now
    #[arg(long)]
    paused: bool,
}

#[derive(Subcommand)]
pub enum Policy {
    /// Check the policy, and name the line that is wrong
    Check,
    /// List the recorded tasks on which this policy would rule otherwise
    Compare { file: PathBuf },
    /// List the tasks on which policy.shadow.toml differed
    Shadow,
    /// Count refusals by their cause
    Refusals,
}

#[derive(Subcommand)]
pub enum Service {
    /// List a server's tools
    Tools { service: String },
    /// Make a tool a skill
    Enable { service: String, tool: String },
    /// Take it away again
    Disable { service: String, tool: String },
}

impl When {
    pub fn routine(self, name: String) -> belay_agent::Routine {
        let trigger =
            self.schedule.map(|cron| Trigger::Schedule { cron }).or(self.watch.map(|path| Trigger::Folder { path }));
        belay_agent::Routine {
            name,
            trigger: trigger.unwrap_or_default(),
            standing: self.allow,
            is_paused: self.paused,
        }
    }
}

impl Approval {
    pub fn consent(&self) -> Consent {
        match (self.yes, self.dry_run) {
            (true, _) => Consent::Given,
            (_, true) => Consent::DryRun,
            _ => Consent::Ask,
        }
    }
}

impl From<Naming> for belay_agent::Naming {
    fn from(Naming { name, read_only }: Naming) -> Self {
        Self { name, read_only }
    }
}

#[derive(clap::Args)]
pub struct Browser {
    /// Sign in through the browser, with this provider
    #[arg(long, value_parser = ["microsoft", "google", "other"])]
    pub oauth: Option<String>,
    /// Of the client that you registered with the provider; by default the build's, if it has one
    #[arg(long, requires = "oauth")]
    pub client_id: Option<String>,
    /// Read that client's secret from standard input
    #[arg(long, requires = "client_id")]
    pub client_secret_stdin: bool,
    /// Where the provider signs people in
    #[arg(long, requires = "oauth", value_name = "URL")]
    pub authorise_url: Option<String>,
    /// Where the provider gives tokens
    #[arg(long, requires = "oauth", value_name = "URL")]
    pub token_url: Option<String>,
    /// What to ask the provider for
    #[arg(long, requires = "oauth")]
    pub scope: Option<String>,
}
