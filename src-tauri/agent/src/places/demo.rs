//! Made-up things to try Belay on.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::error::at;
use crate::{Agent, Naming, Result};

const REQUESTS: [&str; 6] = [
    "move the receipts from Demo/Inbox to Demo/Papers",
    "which are the 3 largest files in Demo?",
    "trash the duplicates in Demo",
    "organise Demo/Inbox by kind",
    "draw a bar chart of the sales by month",
    "raise the price of the ropes by 5%",
];

/// Path, age in days, a line of content, and how many times it is repeated.
const FILES: &[(&str, u64, &str, usize)] = &[
    ("Inbox/receipt-bakery.txt", 3, "Two loaves and a bun: 7.40", 1),
    ("Inbox/receipt-bike-repair.txt", 12, "New chain and brake pads: 58.00", 1),
    ("Inbox/receipt-climbing-rope.txt", 40, "Rope, 60 m: 149.00", 1),
    ("Inbox/route-notes.md", 20, "The third pitch needs small cams.", 300),
    ("Inbox/route-notes (1).md", 2, "The third pitch needs small cams.", 300),
    ("Inbox/summit.svg", 400, "<svg xmlns='http://www.w3.org/2000/svg'><path d='M0 90 50 9 99 90z'/></svg>", 1),
    ("Inbox/weather-station.log", 200, "06:00 wind 14 km/h, dry", 9000),
    ("Papers/club-rules.txt", 700, "Check your partner's knot before every climb.", 40),
    ("Papers/packing-list.md", 30, "- helmet, harness, shoes, chalk", 12),
];

impl Agent {
    /// Makes the demo beside Belay's own folder, unless it is there, and adds it. Returns requests to try.
    pub fn demo(&self) -> Result<Vec<String>> {
        let mut name = self.folder().file_name().unwrap_or_default().to_owned();
        name.push("-demo");
        let root = self.folder().with_file_name(name);
        let folder = root.join("Demo");
        if !folder.exists() {
            fill(&folder).map_err(at(&folder))?;
        }
        self.add_folder(&folder, Naming::default())?;
        self.add_scripted_database(&root.join("gear shop.sqlite"), include_str!("demo.sql"))?;
        Ok(REQUESTS.map(str::to_owned).into())
    }

    /// `script` makes it, unless it is there.
    pub(crate) fn add_scripted_database(&self, path: &Path, script: &str) -> Result<()> {
        if !path.exists() {
            let made = rusqlite::Connection::open(path).and_then(|database| {
                // So that the script can reach no other file.
                database.set_limit(rusqlite::limits::Limit::SQLITE_LIMIT_ATTACHED, 0)?;
                database.pragma_update(None, "foreign_keys", false)?;
                database.execute_batch(script)
            });
            made.map_err(io::Error::other).map_err(at(path))?;
        }
        self.add_database(&path.to_string_lossy(), None, Naming::default()).map(drop)
    }
}

fn fill(folder: &Path) -> io::Result<()> {
    for &(path, days, line, times) in FILES {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let mut file = File::create_new(path)?;
        file.write_all(format!("{line}\n").repeat(times).as_bytes())?;
        file.set_modified(SystemTime::now() - Duration::from_hours(24 * days))?;
    }
    Ok(())
}
