//! A mailbox of one's own, a folder `A` and an executor.

use std::cell::RefCell;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use belay_driver::*;
pub use belay_executor::*;
pub use serde_json::{Value, json};
use tempfile::TempDir;

pub const PASSWORD: &str = "app-secret";

pub struct Scene {
    pub executor: Executor,
    pub world: World,
    pub user: String,
    root: TempDir,
    /// Another mail program.
    outsider: RefCell<BufReader<TcpStream>>,
}

/// For STARTTLS or none, then for TLS.
pub fn ports(protocol: &str) -> Vec<u16> {
    let ports =
        std::env::var(format!("BELAY_TEST_{protocol}_PORTS")).expect("this test needs mail servers: run scripts/test");
    ports.split(' ').map(|port| port.parse().unwrap()).collect()
}

pub fn servers() -> PathBuf {
    std::env::var("BELAY_TEST_SERVERS").unwrap().into()
}

pub fn mail(from: &str, subject: &str, body: &str) -> String {
    let id: String = format!("{from}{subject}").chars().filter(char::is_ascii_alphanumeric).collect();
    format!(
        "From: {from}\r\nTo: me@example.com\r\nSubject: {subject}\r\nMessage-ID: <{id}@example.com>\r\n\r\n{body}\r\n"
    )
}

pub fn registry() -> Registry {
    Registry::new(vec![
        Box::new(belay_mail::MailSkills::new().unwrap()),
        Box::new(belay_data::DataSkills::new().unwrap()),
        Box::new(belay_files::FileSkills::new().unwrap()),
        Box::new(belay_reading::ReadingSkills::new().unwrap()),
        Box::new(belay_rows::RowSkills::new().unwrap()),
    ])
}

pub fn open(home: &std::path::Path) -> Executor {
    Executor::open(home, Arc::new(registry()), Vec::new()).unwrap()
}

impl Scene {
    pub fn new() -> Self {
        Self::of_user(None)
    }

    /// By default a new one.
    pub fn of_user(user: Option<&str>) -> Self {
        let root = TempDir::new().unwrap();
        let [home, folder] = ["home", "A"].map(|name| root.path().join(name));
        [&home.join("templates"), &folder].into_iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
        let new = root.path().file_name().unwrap().to_str().unwrap().replace('.', "").to_lowercase() + "@example.com";
        let user = user.map_or(new, str::to_owned);
        let places = vec![
            Place::new("me", PlaceKind::Mail, &user),
            Place::new("A", PlaceKind::Folder, folder.to_str().unwrap()),
        ];
        let mut world = World { secrets: Arc::new(Some(PASSWORD.to_owned())), ..World::new(home.clone(), places) };
        world.limits.hold = Duration::ZERO;
        let socket = TcpStream::connect(("127.0.0.1", ports("IMAP")[0])).unwrap();
        socket.set_nodelay(true).unwrap();
        let mut scene = Self { executor: open(&home), world, user, root, outsider: BufReader::new(socket).into() };
        scene.option("security", "none");
        scene.option("imap", &format!("127.0.0.1:{}", ports("IMAP")[0]));
        scene.option("smtp", &format!("127.0.0.1:{}", ports("SMTP")[0]));
        scene.imap(&format!("LOGIN {} {PASSWORD}", scene.user));
        scene
    }

    /// Three mails in the inbox, the first of them read.
    pub fn with_mail() -> Self {
        let scene = Self::new();
        scene.put(
            "INBOX",
            "\\Seen",
            "05-Jan-2024",
            &mail("Ines Varga <ines@example.com>", "Rope order", "Two ropes, please."),
        );
        scene.put("INBOX", "", "06-Feb-2024", &mail("Ines Varga <ines@example.com>", "Helmets", "And a helmet."));
        scene.put(
            "INBOX",
            "\\Flagged",
            "07-Feb-2024",
            &mail("Hut <hut@example.org>", "Booking", "Your bunk is ready."),
        );
        scene
    }

    pub fn option(&mut self, key: &str, value: &str) {
        self.world.places[0].options.insert(key.into(), value.into());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("A").join(name)
    }

    pub fn template(&self, name: &str, text: &str) {
        fs::write(self.world.templates_folder().join(format!("{name}.txt")), text).unwrap();
    }

    /// Runs a command as another program, and returns what the server says before its OK.
    #[track_caller]
    pub fn imap(&self, command: &str) -> Vec<String> {
        let mut stream = self.outsider.borrow_mut();
        let mut lines = Vec::new();
        stream.get_mut().write_all(format!("x {command}\r\n").as_bytes()).unwrap();
        loop {
            let mut line = String::new();
            assert_ne!(stream.read_line(&mut line).unwrap(), 0);
            while let Some(count) = line.strip_suffix("}\r\n").and_then(|rest| rest.rsplit_once('{')?.1.parse().ok()) {
                stream.by_ref().take(count).read_to_string(&mut line).unwrap();
                stream.read_line(&mut line).unwrap();
            }
            if line.starts_with("x ") {
                assert!(line.starts_with("x OK"), "{line}");
                return lines;
            }
            lines.push(line);
        }
    }

    pub fn put(&self, folder: &str, flags: &str, day: &str, message: &str) {
        self.imap(&format!(
            "APPEND \"{folder}\" ({flags}) \"{day} 12:00:00 +0000\" {{{}+}}\r\n{message}",
            message.len()
        ));
    }

    fn folders(&self) -> Vec<String> {
        let name = |line: String| line.split_once(" \"/\" ").unwrap().1.trim().trim_matches('"').to_owned();
        let mut names: Vec<_> =
            self.imap("LIST \"\" *").into_iter().filter(|line| line.starts_with("* LIST")).map(name).collect();
        names.sort();
        names
    }

    fn fetch(&self, folder: &str, items: &str) -> Vec<String> {
        let is_empty = self.imap(&format!("EXAMINE \"{folder}\"")).iter().any(|line| line.starts_with("* 0 EXISTS"));
        let lines = if is_empty { Vec::new() } else { self.imap(&format!("FETCH 1:* ({items})")) };
        self.imap("EXAMINE INBOX");
        let plain =
            |line: &String| Some(line.split_once(" FETCH ")?.1.replace(" \\Recent", "").replace("\\Recent", ""));
        let mut all: Vec<_> = lines.iter().filter_map(plain).collect();
        all.sort();
        all
    }

    /// Each as its subject and its flags.
    pub fn subjects(&self, folder: &str) -> Vec<String> {
        let between = |text: &str, start: &str, end: char| {
            text.split_once(start).map_or("", |(_, rest)| rest.split(end).next().unwrap()).to_owned()
        };
        let line = |fetched: String| {
            format!("{} {}", between(&fetched, "Subject: ", '\r'), between(&fetched, "FLAGS (", ')')).trim().to_owned()
        };
        let mut all: Vec<_> =
            self.fetch(folder, "FLAGS BODY.PEEK[HEADER.FIELDS (SUBJECT)]").into_iter().map(line).collect();
        all.sort();
        all
    }

    /// Each recipient with what they got, in order.
    pub fn delivered(&self) -> Vec<(String, mail_parser::Message<'static>)> {
        let mut paths: Vec<_> = fs::read_dir(servers().join("smtp").join(&self.user))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
            .collect();
        paths.sort();
        let read = |path: PathBuf| {
            let message = mail_parser::MessageParser::default().parse(&fs::read(&path).unwrap()).unwrap().into_owned();
            (path.to_str().unwrap().rsplit(' ').next().unwrap().to_owned(), message)
        };
        paths.into_iter().map(read).collect()
    }

    pub fn recipients(&self) -> Vec<String> {
        self.delivered().into_iter().map(|(recipient, _)| recipient).collect()
    }

    /// The subjects of the mail that meets `conditions`.
    #[track_caller]
    pub fn found(&self, conditions: &[Value]) -> Vec<String> {
        self.column(&[find(conditions)], "subject")
    }

    #[track_caller]
    pub fn column(&self, steps: &[Value], field: &str) -> Vec<String> {
        let steps = [steps, &[step("rows.columns", json!({"fields": [field]}))]].concat();
        self.done(&steps).tables[0].rows.iter().map(|row| row[0].clone().unwrap_or_default()).collect()
    }

    /// Checks that the steps end so for `cause`, with nothing changed and nothing sent.
    #[track_caller]
    pub fn stops(&self, steps: &[Value], status: Status, cause: &str) {
        let before = self.picture();
        let sent = self.recipients();
        says(ended(self.run(steps), status), cause);
        assert_eq!((self.picture(), self.recipients()), (before, sent));
    }
}

impl Driver for Scene {
    type Picture = Vec<(String, Vec<String>)>;

    fn parts(&self) -> (&Executor, &World) {
        (&self.executor, &self.world)
    }

    /// Every folder, and each mail with its flags, date and bytes.
    fn picture(&self) -> Self::Picture {
        self.folders()
            .into_iter()
            .map(|folder| (folder.clone(), self.fetch(&folder, "FLAGS INTERNALDATE BODY.PEEK[]")))
            .collect()
    }
}

#[track_caller]
pub fn says(report: Report, words: &str) -> Report {
    assert!(report.task.message.contains(words), "{}", report.task.message);
    report
}

pub fn step(skill: &str, args: Value) -> Value {
    json!({"skill": if skill.contains('.') { skill.to_owned() } else { format!("mail.{skill}") }, "args": args})
}

pub fn bare(skill: &str) -> Value {
    step(skill, json!({}))
}

pub fn find(conditions: &[Value]) -> Value {
    step("find", json!({"where": conditions}))
}

pub fn about(subject: &str) -> Value {
    find(&[test("subject", "contains", subject)])
}

pub fn to(skill: &str, to: impl Into<Value>) -> Value {
    step(skill, json!({"to": to.into()}))
}

pub fn hello(recipients: &[&str]) -> Value {
    step("send", json!({"to": recipients, "body": "Hello"}))
}
