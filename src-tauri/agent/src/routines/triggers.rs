//! When a routine is due: by the local clock, or because new files have settled in a folder.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, SystemTime};

use belay_intent::{Cause, Refusal, fold};
use croner::Cron;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Routine;
use crate::{Agent, Result, locked};

/// Folders are looked at and not listened to, since events can be lost and say nothing of settling.
pub const LOOK_INTERVAL: Duration = Duration::from_secs(1);
const SETTLING: SignedDuration = SignedDuration::from_secs(3);
/// How browsers mark a download that is under way.
const UNFINISHED: [&str; 4] = [".part", ".crdownload", ".download", ".partial"];
/// A download that has not grown for this long is abandoned.
const ABANDONED: Duration = Duration::from_mins(2);
/// Besides those that are there, so that a file which undo brings back is not new.
const GONE_REMEMBERED: usize = 5000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "on", rename_all = "snake_case")]
pub enum Trigger {
    #[default]
    ByHand,
    /// Minute, hour, day, month and weekday, as in cron.
    Schedule {
        cron: String,
    },
    Folder {
        path: String,
    },
}

/// How far a trigger has been followed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Memory {
    /// Whatever was due up to then has run.
    until: Timestamp,
    /// Files by their size and time, which moving and renaming keep. The oldest come first.
    seen: Vec<String>,
    /// A hash of the new files, and since when it has been the same.
    settling: Option<(String, Timestamp)>,
    /// The journal's latest entry when there last were no new files.
    entry: i64,
}

impl Memory {
    /// Nothing that is past or already there is a reason to run.
    pub fn starting(trigger: &Trigger, agent: &Agent) -> Result<Self> {
        let seen = match trigger {
            Trigger::Folder { path } => files(path, agent)?.unwrap_or_default().into_keys().collect(),
            Trigger::Schedule { cron } => schedule(cron).map(|_| Vec::new())?,
            Trigger::ByHand => Vec::new(),
        };
        Ok(Self { until: Timestamp::now(), seen, settling: None, entry: agent.latest_entry()? })
    }

    pub fn next_run(&self, routine: &Routine, now: &ZonedDateTime) -> Option<Timestamp> {
        let Trigger::Schedule { cron } = &routine.trigger else { return None };
        // On the wall clock, so that an hour which comes twice is run once, and one that is skipped is run after.
        let zone = now.time_zone();
        let next = schedule(cron).ok()?.find_next_occurrence(&zone.to_datetime(self.until), false).ok()?;
        let time = zone.to_ambiguous_timestamp(next);
        time.compatible().ok().filter(|it| *it > self.until).or_else(|| {
            Self { until: self.until.checked_add(SignedDuration::from_mins(1)).ok()?, ..Self::default() }
                .next_run(routine, now)
        })
    }

    /// However many runs were missed, it is due once.
    pub fn is_due(&mut self, routine: &Routine, now: &ZonedDateTime, agent: &Agent) -> bool {
        let is_due = match &routine.trigger {
            Trigger::ByHand => false,
            Trigger::Schedule { .. } => self.next_run(routine, now).is_some_and(|it| it <= now.timestamp()),
            // A folder that is away has nothing new.
            Trigger::Folder { path } => {
                self.has_new_files(path, &routine.name, now.timestamp(), agent).unwrap_or(false)
            }
        };
        self.until = if is_due { now.timestamp() } else { self.until };
        is_due
    }

    fn has_new_files(&mut self, path: &str, name: &str, now: Timestamp, agent: &Agent) -> Result<bool> {
        let Some(there) = files(path, agent)? else { return Ok(false) };
        let known: HashSet<_> = self.seen.iter().collect();
        let new: Vec<_> = there.iter().filter(|(mark, _)| !known.contains(mark)).collect();
        if new.is_empty() {
            (self.settling, self.entry) = (None, agent.latest_entry()?);
            return Ok(false);
        }
        let hash = blake3::hash(format!("{new:?}").as_bytes()).to_string();
        let since = self.settling.take().filter(|(known, _)| *known == hash).map_or(now, |(_, since)| since);
        if now.duration_since(since) < SETTLING {
            self.settling = Some((hash, since));
            return Ok(false);
        }
        let mut own = locked(&agent.records).since(self.entry)?;
        own.retain(|task| task.by.as_deref() == Some(name) && task.approved_by.is_some());
        let made = own.iter().map(|task| agent.effects(&task.id, "", 0, usize::MAX)).collect::<Result<Vec<_>>>()?;
        let summaries: Vec<_> = made.iter().flat_map(|page| &page.effects).map(|it| fold(&it.summary)).collect();
        let is_its_own = |file: &str| {
            let own = fold(&format!("{}/{file}", path.trim_end_matches('/')));
            summaries.iter().any(|it| it.ends_with(&own))
        };
        let is_due = new.iter().any(|(_, file)| !is_its_own(file));
        let gone: Vec<_> =
            std::mem::take(&mut self.seen).into_iter().filter(|mark| !there.contains_key(mark)).collect();
        self.seen = gone[gone.len().saturating_sub(GONE_REMEMBERED)..].iter().chain(there.keys()).cloned().collect();
        Ok(is_due)
    }
}

fn schedule(cron: &str) -> Result<Cron, Refusal> {
    let parsed = cron.parse().ok().filter(|_| cron.starts_with('@') || cron.split_whitespace().count() == 5);
    parsed.ok_or_else(|| {
        Cause::Malformed.because(format!("“{cron}” is no schedule. Write it as in cron, like 0 9 * * mon."))
    })
}

/// The names of the files directly in the folder, by their size and time. `None` while a download is under way.
fn files(path: &str, agent: &Agent) -> Result<Option<BTreeMap<String, String>>> {
    let (folder, mut found) = (agent.locate(path)?, BTreeMap::new());
    for entry in std::fs::read_dir(&folder).map_err(crate::error::at(&folder))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let Some(metadata) = entry.metadata().ok().filter(|it| it.is_file() && !name.starts_with('.')) else {
            continue;
        };
        let modified = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        if !UNFINISHED.iter().any(|ending| name.ends_with(ending)) {
            found.insert(
                format!(
                    "{} {}",
                    metadata.len(),
                    modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos()
                ),
                name,
            );
        } else if modified.elapsed().is_ok_and(|age| age < ABANDONED) {
            return Ok(None);
        }
    }
    Ok(Some(found))
}
