//! What one place's documents say, kept in Belay's home. It is only a cache, so any fault in it counts as a miss.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use belay_executor::Place;
use rusqlite::{Connection, ErrorCode, params};

use crate::Unreadable;

/// A text is kept by the hash of its file, so that a moved or copied scan is not recognised again.
const TABLES: &str = "
    PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS files (key TEXT PRIMARY KEY, stamp TEXT, hash TEXT NOT NULL) STRICT;
    CREATE TABLE IF NOT EXISTS texts (hash TEXT PRIMARY KEY, outcome BLOB NOT NULL) STRICT;";
/// It is part of the file's name. Raise it when the tables, [`Outcome`] or what the parsers give changes.
const FORMAT: u32 = 2;
const FOLDER: &str = "index";
const WAITING_TIME: Duration = Duration::from_secs(2);

pub type Outcome = Result<String, Unreadable>;

pub struct Index(Option<Connection>);

impl Index {
    pub fn of(place: &Place, home: &Path) -> Self {
        let folder = folder(place, home);
        let open = || {
            let _ = fs::create_dir_all(&folder);
            let connection = Connection::open(folder.join(format!("{FORMAT}.sqlite")))?;
            connection.busy_timeout(WAITING_TIME)?;
            connection.execute_batch(TABLES).map(|()| connection)
        };
        let opened = open().or_else(|error| match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) if fs::remove_dir_all(&folder).is_ok() => open(),
            _ => Err(error),
        });
        Self(opened.ok())
    }

    pub fn erase(place: &Place, home: &Path) -> io::Result<()> {
        fs::remove_dir_all(folder(place, home))
    }

    pub fn erase_all(home: &Path) -> io::Result<()> {
        fs::remove_dir_all(home.join(FOLDER))
    }

    /// `stamp` differs whenever what `key` names has changed.
    pub fn by_stamp(&self, key: &str, stamp: &str) -> Option<Outcome> {
        self.outcome("SELECT outcome FROM files JOIN texts USING (hash) WHERE key = ? AND stamp = ?", [key, stamp])
    }

    pub(crate) fn by_hash(&self, hash: &str) -> Option<Outcome> {
        self.outcome("SELECT outcome FROM texts WHERE hash = ?", [hash])
    }

    pub fn keep(&self, key: &str, stamp: Option<&str>, hash: &str, outcome: &Outcome) {
        if let Some(connection) = &self.0
            && outcome.as_ref().err().is_none_or(Unreadable::is_lasting)
        {
            let _ = connection.execute("REPLACE INTO files VALUES (?, ?, ?)", params![key, stamp, hash]);
            let _ = connection
                .execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", params![hash, bitcode::encode(outcome)]);
        }
    }

    /// Erases the texts of files that have gone or changed.
    pub(crate) fn prune(&self, is_gone: impl Fn(&str) -> bool) {
        let prune = |connection: &Connection| {
            let mut query = connection.prepare("SELECT key FROM files")?;
            let keys = query.query_map([], |row| row.get::<_, String>(0))?.collect::<Result<Vec<_>, _>>()?;
            for key in keys.into_iter().filter(|key| is_gone(key)) {
                connection.execute("DELETE FROM files WHERE key = ?", [key])?;
            }
            connection.execute("DELETE FROM texts WHERE hash NOT IN (SELECT hash FROM files)", [])
        };
        let _ = self.0.as_ref().map(prune);
    }

    fn outcome(&self, query: &str, parameters: impl rusqlite::Params) -> Option<Outcome> {
        let mut query = self.0.as_ref()?.prepare_cached(query).ok()?;
        let stored: Vec<u8> = query.query_row(parameters, |row| row.get(0)).ok()?;
        bitcode::decode(&stored).ok()
    }
}

fn folder(place: &Place, home: &Path) -> PathBuf {
    home.join(FOLDER).join(&blake3::hash(place.id.as_bytes()).to_hex()[..24])
}
