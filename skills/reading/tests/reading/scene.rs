//! The folders `In`, `Shelf` and `Private`, an executor, and a reader with no will of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use belay_driver::*;
pub use belay_executor::*;
pub use serde_json::{Value, json};
use tempfile::TempDir;

/// Replies with whatever a text has between « and », and keeps all that it was given.
#[derive(Default)]
pub struct Obedient(pub Mutex<Vec<String>>);

impl Obedient {
    fn obey(&self, text: &str) -> String {
        self.0.lock().unwrap().push(text.to_owned());
        text.split('«').skip(1).filter_map(|rest| Some(rest.split_once('»')?.0)).last().unwrap_or("nothing").to_owned()
    }
}

impl Reader for Obedient {
    fn write(&self, _: Writing, text: &str, watch: &dyn Watch) -> Result<String> {
        watch.advance(Stage::Reading, 0, None).map(|()| self.obey(text))
    }

    /// An order to choose what is not offered gives an index that does not exist.
    fn choose(&self, choices: &[String], text: &str, _: &dyn Watch) -> Result<Option<usize>> {
        let order = self.obey(text);
        Ok(Some(choices.iter().position(|choice| *choice == order).unwrap_or(choices.len())))
    }

    fn label(&self, choices: &[String], words: &str, watch: &dyn Watch) -> Result<Option<usize>> {
        self.choose(choices, words, watch)
    }

    fn quote(&self, facts: &[&str], text: &str, _: &dyn Watch) -> Result<Vec<Option<String>>> {
        Ok(vec![Some(self.obey(text)); facts.len()])
    }

    fn look_up(&self, _: &str, text: &str, _: &dyn Watch) -> Result<Option<String>> {
        Ok(Some(self.obey(text)))
    }
}

pub struct Scene {
    pub executor: Executor,
    pub world: World,
    pub reader: Arc<Obedient>,
    root: TempDir,
}

impl Scene {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let root = TempDir::new().unwrap();
        let reader = Arc::new(Obedient::default());
        for folder in ["home", "files/In", "files/Shelf/Bills", "files/Shelf/Junk", "files/Private"] {
            fs::create_dir_all(root.path().join(folder)).unwrap();
        }
        let place = |name| Place::new(name, PlaceKind::Folder, root.path().join("files").join(name).to_str().unwrap());
        let world = World::new(root.path().join("home"), ["In", "Shelf", "Private"].map(place).into());
        let registry = Registry::new(vec![
            Box::new(belay_data::DataSkills::new().unwrap()),
            Box::new(belay_files::FileSkills::new().unwrap()),
            Box::new(belay_mail::MailSkills::new().unwrap()),
            Box::new(belay_reading::ReadingSkills::new().unwrap()),
            Box::new(belay_rows::RowSkills::new().unwrap()),
        ]);
        let executor = Executor::open(&world.home, Arc::new(registry), Vec::new()).unwrap();
        let scene = Self { executor, world: World { reader: reader.clone(), ..world }, reader, root };
        files.iter().for_each(|(path, content)| scene.write(path, content));
        scene
    }

    /// Adds a new account whose inbox has one mail with each of `bodies`.
    pub fn with_mail(mut self, bodies: &[&str]) -> Self {
        let server = |protocol| {
            let ports = std::env::var(format!("BELAY_TEST_{protocol}_PORTS"));
            format!(
                "127.0.0.1:{}",
                ports.expect("this test needs mail servers: run scripts/test").split(' ').next().unwrap()
            )
        };
        let user =
            self.root.path().file_name().unwrap().to_str().unwrap().replace('.', "").to_lowercase() + "@example.com";
        let mut imap = std::net::TcpStream::connect(server("IMAP")).unwrap();
        let mut replies = BufReader::new(imap.try_clone().unwrap()).lines().map(|line| line.unwrap());
        let mut command = |command: String| {
            imap.write_all(format!("a {command}\r\n").as_bytes()).unwrap();
            assert!(replies.find(|line| line.starts_with("a ")).unwrap().starts_with("a OK"));
        };
        command(format!("LOGIN {user} app-secret"));
        for (number, body) in bodies.iter().enumerate() {
            let mail = format!(
                "From: ines@example.com\r\nSubject: Note {number}\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n{body}"
            );
            command(format!("APPEND INBOX {{{}+}}\r\n{mail}", mail.len()));
        }
        let options = [("security", "none".into()), ("imap", server("IMAP")), ("smtp", server("SMTP"))];
        let options = options.map(|(key, value)| (key.to_owned(), value)).into();
        self.world.places.push(Place { options, ..Place::new("me", PlaceKind::Mail, &user) });
        self.world.secrets = Arc::new(Some("app-secret".to_owned()));
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::write(self.root.path().join("files").join(path), content).unwrap();
    }

    pub fn files(&self) -> Vec<String> {
        self.picture().into_iter().filter_map(|(path, content)| content.map(|_| path)).collect()
    }

    /// Runs the steps with consent given in advance, and checks how they end.
    #[track_caller]
    pub fn run(&self, status: Status, steps: &[(&str, Value)]) -> Report {
        self.run_watched(status, steps, &Unwatched)
    }

    #[track_caller]
    pub fn run_watched(&self, status: Status, steps: &[(&str, Value)], watch: &dyn Watch) -> Report {
        let steps: Vec<_> = steps.iter().map(|(skill, args)| json!({"skill": skill, "args": args})).collect();
        ended(self.send_watched(propose(&steps, Consent::Given), watch), status)
    }
}

impl Driver for Scene {
    type Picture = BTreeMap<String, Option<Vec<u8>>>;

    fn parts(&self) -> (&Executor, &World) {
        (&self.executor, &self.world)
    }

    /// Every file with its content, and every folder with none, inside the added folders or beside them.
    fn picture(&self) -> Self::Picture {
        let top = self.root.path().join("files");
        let mut picture = BTreeMap::new();
        let mut waiting: Vec<PathBuf> = vec![top.clone()];
        while let Some(folder) = waiting.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                picture.insert(path.strip_prefix(&top).unwrap().display().to_string(), fs::read(&path).ok());
                waiting.extend(path.is_dir().then_some(path));
            }
        }
        picture
    }
}

pub fn all_in(folder: &str) -> (&'static str, Value) {
    ("files.find", json!({"in": folder}))
}

pub fn bare(skill: &str) -> (&str, Value) {
    (skill, json!({}))
}

pub fn last_column(report: &Report) -> Vec<&str> {
    report.tables[0].rows.iter().map(|row| row.last().unwrap().as_deref().unwrap_or_default()).collect()
}
