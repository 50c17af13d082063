//! The made-up worlds in `models/eval`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path};
use std::time::{Duration, SystemTime};

use belay_agent::{Naming, Result, TrialAgent};
use belay_message::Message;
use belay_plan::{Cause, Package, Plan};
use serde::Deserialize;

use crate::mailbox::{MadeUpMail, MailPorts};
use crate::{at, documents};

macro_rules! worlds {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../models/eval/", $name, ".toml")))),*] };
}

const WORLDS: [(&str, &str); 6] = worlds!("campus", "clinic", "depot", "studio", "household", "lettings");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct World {
    #[serde(default)]
    pub set_aside: bool,
    #[serde(default)]
    files: Vec<MadeUpFile>,
    /// The SQLite script that makes each.
    #[serde(default)]
    databases: BTreeMap<String, String>,
    #[serde(default)]
    mail: Vec<MadeUpMail>,
    #[serde(default)]
    templates: BTreeMap<String, String>,
    #[serde(default)]
    webhooks: Vec<String>,
    /// The names of the arguments of each tool of each.
    #[serde(default)]
    services: BTreeMap<String, BTreeMap<String, Vec<String>>>,
    #[serde(default, rename = "case")]
    pub cases: Vec<Case>,
    #[serde(default, rename = "paper")]
    pub papers: Vec<Paper>,
}

/// A lesson in copying facts out of a document.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paper {
    /// Each one's name, and its words in the text. They are empty if the text does not give it.
    pub facts: Vec<(String, String)>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MadeUpFile {
    /// Each top folder is added as a place. A path that ends in a slash is a folder.
    path: String,
    text: Option<String>,
    size: Option<u64>,
    /// Those of a workbook, each as CSV.
    #[serde(default)]
    sheets: BTreeMap<String, String>,
    #[serde(default)]
    days_old: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub request: String,
    /// Each plan that would be right, in the notation or as a JSON list of steps.
    pub right: Vec<String>,
    /// It continues the case before.
    #[serde(default)]
    pub follows: bool,
    pub group: Option<String>,
    /// It names things much as they are stored.
    #[serde(default)]
    pub plain: bool,
}

impl Case {
    pub fn right_plans(&self, package: &Package) -> Result<Vec<Plan>> {
        let whole =
            |text: &String| if text.starts_with('[') { format!(r#"{{"steps": {text}}}"#) } else { text.clone() };
        Ok(self.right.iter().map(|text| Plan::read(whole(text).as_bytes(), package)).collect::<Result<_, _>>()?)
    }
}

impl World {
    /// Each name is that of a built-in world or the path of a file. With none, all the built-in ones.
    pub fn named(names: &[String]) -> Result<Vec<(String, Self)>> {
        let read = |name: &str| {
            let built_in = WORLDS.iter().find(|(own, _)| *own == name).map(|(_, text)| Ok((*text).to_owned()));
            let text = built_in.unwrap_or_else(|| fs::read_to_string(name)).map_err(at(Path::new(name)))?;
            let world = toml::from_str(&text).map_err(|problem| {
                Cause::Malformed.because(Message::verbatim(format!("{name} is not a world: {problem}")))
            })?;
            Ok((name.to_owned(), world))
        };
        match names {
            [] => WORLDS.iter().map(|(name, _)| read(name)).collect(),
            _ => names.iter().map(|name| read(name)).collect(),
        }
    }

    pub fn build(&self, root: &Path, trial: &TrialAgent, mail_ports: Option<MailPorts>) -> Result<()> {
        let agent = &trial.agent;
        let mut paths =
            self.files.iter().map(|file| &file.path).chain(self.databases.keys()).chain(self.templates.keys());
        if let Some(path) =
            paths.find(|path| Path::new(path).components().any(|part| !matches!(part, Component::Normal(_))))
        {
            let problem = format!("{path} would lie outside its world. Use a plain relative path.");
            return Err(Cause::Denied.because(Message::verbatim(problem)).into());
        }
        let folders = root.join("files");
        self.files.iter().try_for_each(|file| file.write(&folders)).map_err(at(&folders))?;
        for top in self.files.iter().filter_map(|file| file.path.split('/').next()).collect::<BTreeSet<_>>() {
            agent.add_folder(&folders.join(top), Naming::default())?;
        }
        for (name, script) in &self.databases {
            trial.add_scripted_database(&root.join(format!("{name}.sqlite")), script)?;
        }
        let templates = agent.folder().join("templates");
        fs::create_dir_all(&templates).map_err(at(&templates))?;
        for (name, text) in &self.templates {
            fs::write(templates.join(format!("{name}.txt")), text).map_err(at(&templates))?;
        }
        if !self.mail.is_empty() {
            let problem = "This world has mail. Score it with scripts/eval, which starts a server.";
            let no_server = || Cause::Impossible.because(Message::verbatim(problem));
            let account = mail_ports.ok_or_else(no_server)?.account_with(&self.mail);
            let account = account.map_err(at("the test mail server".as_ref()))?;
            agent.add_mail(account, crate::mailbox::PASSWORD.into(), Naming::default())?;
        }
        self.add_endpoints(trial)
    }

    /// Nothing stands behind them, since no plan is carried out.
    fn add_endpoints(&self, trial: &TrialAgent) -> Result<()> {
        for name in &self.webhooks {
            let naming = Naming { name: Some(name.clone()), read_only: false };
            trial.agent.add_webhook(&format!("https://hooks.invalid/{name}"), "json", naming)?;
        }
        self.services.iter().try_for_each(|(name, tools)| trial.add_made_up_service(name, tools))
    }
}

impl MadeUpFile {
    fn write(&self, root: &Path) -> io::Result<()> {
        let (folder, name) = self.path.rsplit_once('/').unwrap_or_default();
        fs::create_dir_all(root.join(folder))?;
        if name.is_empty() {
            return Ok(());
        }
        let mut file = File::create_new(root.join(&self.path))?;
        match &self.text {
            _ if !self.sheets.is_empty() => {
                documents::write_workbook(&self.sheets, &mut file).map_err(io::Error::other)?
            }
            Some(text) if name.ends_with(".docx") => documents::write_docx(text, &mut file)?,
            Some(text) => file.write_all(text.as_bytes())?,
            None => {
                write!(file, "{}", blake3::hash(self.path.as_bytes()))?;
                self.size.map_or(Ok(()), |size| file.set_len(size))?;
            }
        }
        file.set_modified(SystemTime::now() - Duration::from_hours(24 * u64::from(self.days_old)))
    }
}
