//! Two added folders, `A` and `B`, and an executor.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use belay_executor::*;
use belay_files::FileSkills;
use belay_rows::RowSkills;
use serde_json::{Value, json};
use tempfile::TempDir;

pub use crate::*;

/// Each path with its content, mode and, unless it is a folder, its time.
pub type Picture = BTreeMap<PathBuf, (Vec<u8>, u32, Option<(i64, i64)>)>;

pub struct Scene {
    pub executor: Executor,
    pub world: World,
    _roots: [TempDir; 2],
}

impl Scene {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::on([TempDir::new().unwrap(), TempDir::new().unwrap()], files)
    }

    /// `A` is on another volume than `B` and Belay's own folder.
    pub fn across_volumes(files: &[(&str, &str)]) -> Self {
        let roots = [TempDir::new_in("/dev/shm").unwrap(), TempDir::new().unwrap()];
        assert_ne!(roots[0].path().metadata().unwrap().dev(), roots[1].path().metadata().unwrap().dev());
        Self::on(roots, files)
    }

    fn on(roots: [TempDir; 2], files: &[(&str, &str)]) -> Self {
        let folder = |root: &TempDir, name| {
            fs::create_dir(root.path().join(name)).unwrap();
            root.path().join(name).canonicalize().unwrap()
        };
        let place =
            |root, name: &'static str| Place::new(name, PlaceKind::Folder, folder(root, name).to_str().unwrap());
        let world = World::new(folder(&roots[1], "home"), vec![place(&roots[0], "A"), place(&roots[1], "B")]);
        let scene = Self { executor: open(&world.home, Vec::new()), world, _roots: roots };
        files.iter().for_each(|(path, content)| scene.write(path, content));
        scene
    }

    pub fn path(&self, path: &str) -> PathBuf {
        let (place, rest) = path.split_once('/').unwrap_or((path, ""));
        Path::new(&self.world.places.iter().find(|known| known.name == place).unwrap().address).join(rest)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn age(&self, path: &str, days: u64) {
        let file = File::options().write(true).open(self.path(path)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_hours(24 * days)).unwrap();
    }

    /// Every file as `path=content`.
    pub fn files(&self) -> Vec<String> {
        let files = self.picture().into_iter().filter(|(_, (_, _, time))| time.is_some());
        files.map(|(path, (content, ..))| format!("{}={}", path.display(), String::from_utf8_lossy(&content))).collect()
    }

    pub fn undo(&self, report: &Report) -> Report {
        self.reverse(report, false)
    }

    /// Runs the steps, checks that undo and redo are exact, and checks the files that they leave.
    #[track_caller]
    pub fn leaves(&self, steps: &Value, expected: &[&str]) -> Report {
        let report = self.changes(steps);
        assert_eq!(self.files(), expected);
        report
    }

    /// Checks that the steps are refused with nothing changed, and returns why.
    #[track_caller]
    pub fn refuses(&self, steps: &Value) -> String {
        let before = self.picture();
        let report = ended(self.run(steps), Status::Refused);
        assert_eq!(self.picture(), before);
        report.task.message
    }
}

impl Driver for Scene {
    type Picture = Picture;

    fn parts(&self) -> (&Executor, &World) {
        (&self.executor, &self.world)
    }

    fn picture(&self) -> Self::Picture {
        fn add(picture: &mut Picture, path: &Path, shown: PathBuf) {
            let metadata = path.symlink_metadata().unwrap();
            let time = (!metadata.is_dir()).then(|| (metadata.mtime(), metadata.mtime_nsec()));
            let link = fs::read_link(path).map(|target| target.into_os_string().into_encoded_bytes());
            picture
                .insert(shown.clone(), (link.or_else(|_| fs::read(path)).unwrap_or_default(), metadata.mode(), time));
            for entry in metadata.is_dir().then(|| fs::read_dir(path).unwrap()).into_iter().flatten().flatten() {
                add(picture, &entry.path(), shown.join(entry.file_name()));
            }
        }
        let mut picture = Picture::new();
        self.world.places.iter().for_each(|place| add(&mut picture, place.address.as_ref(), place.name.clone().into()));
        picture
    }
}

pub fn open(home: &Path, checkpoints: Vec<Arc<dyn Checkpoint>>) -> Executor {
    let registry = Registry::new(vec![Box::new(FileSkills::new().unwrap()), Box::new(RowSkills::new().unwrap())]);
    Executor::open(home, Arc::new(registry), checkpoints).unwrap()
}

pub fn step(skill: &str, args: Value) -> Value {
    json!({"skill": if skill.contains('.') { skill.to_owned() } else { format!("files.{skill}") }, "args": args})
}

/// Whether the preview has these words among its remarks.
pub fn says(report: &Report, words: &str) -> bool {
    report.task.assumptions.iter().any(|assumption| assumption.contains(words))
}

pub fn all_in(folder: &str) -> Value {
    step("find", json!({"in": folder}))
}

pub fn find(field: &str, op: &str, value: impl Into<Value>) -> Value {
    step("find", json!({"in": "A", "where": [test(field, op, value)]}))
}

pub fn pick(path: &str) -> Value {
    step("pick", json!({"path": path}))
}

pub fn to(skill: &str, to: &str) -> Value {
    step(skill, json!({"to": to}))
}

pub fn bare(skill: &str) -> Value {
    step(skill, json!({}))
}

pub fn swap(skill: &str, old: &str, new: &str) -> Value {
    step(skill, json!({"old": old, "new": new}))
}

/// Calls a function at each report of progress while effects are applied.
pub struct During<F: Fn(Progress) -> bool>(pub F, pub std::cell::Cell<bool>);

impl<F: Fn(Progress) -> bool> During<F> {
    /// The function returns whether to cancel.
    pub fn applying(act: F) -> Self {
        Self(act, false.into())
    }
}

impl<F: Fn(Progress) -> bool> Watch for During<F> {
    fn report(&self, progress: Progress) {
        if matches!(progress.stage, Stage::Applying | Stage::Verifying | Stage::RollingBack) && self.0(progress) {
            self.1.set(true);
        }
    }

    fn is_cancelled(&self) -> bool {
        self.1.get()
    }
}
