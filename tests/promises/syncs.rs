//! A power cut keeps only what was synced, so the order of writes and syncs is read from a trace.

use std::collections::BTreeSet;

use super::cuts::trace_of;
use super::stakes::{LINKED_ROWS, PAGED_DELETE, PAGED_UPDATE, Stake};

const CALLS: &str = "write,pwrite64,copy_file_range,sendfile,fsync,fdatasync,renameat,renameat2,mkdirat,unlinkat";

/// Counts the changes to the person's data, each of which must follow a synced journal and precede a sync.
fn changes_in_order(stake: &Stake, command: &[&str]) -> usize {
    let trace =
        trace_of(&stake.person, &["--successful-only".into(), "-y".into(), format!("--trace={CALLS}")], command);
    let [own, snapshots] =
        [stake.person.path(""), stake.person.home.join("snapshots")].map(|root| root.display().to_string());
    let mut unsynced = BTreeSet::new();
    let mut is_journal_synced = None;
    let mut changes = 0;
    for line in trace.lines() {
        let call = line.split_once('(').map_or("", |(start, _)| start.rsplit(' ').next().unwrap());
        let paths: Vec<_> = line.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0)).collect();
        let written = if call == "copy_file_range" {
            &paths[1..]
        } else {
            &paths[..paths.len().min(if call.starts_with("rename") { 2 } else { 1 })]
        };
        // SQLite keeps the order of its own rollback journal, which a preview writes too.
        for &path in written.iter().filter(|path| !path.ends_with(".sqlite-journal")) {
            let is_a_sync = call.ends_with("sync");
            if path.ends_with("journal.sqlite-wal") {
                let is_early = unsynced.iter().any(|path: &&str| path.starts_with(&own));
                assert!(!is_early, "the journal was written before {unsynced:?} was synced");
                is_journal_synced = Some(is_a_sync);
            } else if is_a_sync {
                unsynced.remove(path);
            } else if path.starts_with(&own) {
                assert_eq!(is_journal_synced, Some(true), "{line}");
                assert!(changes > 0 || unsynced.is_empty(), "the first change came before {unsynced:?} was synced");
                changes += 1;
                unsynced.insert(path);
            } else if path.starts_with(&snapshots) && call != "unlinkat" {
                unsynced.insert(path);
            }
        }
    }
    assert_eq!(unsynced, BTreeSet::new());
    changes
}

#[test]
fn the_journal_is_synced_before_each_change_and_each_change_before_the_journal_says_so() {
    let shops = [&LINKED_ROWS, &PAGED_UPDATE, &PAGED_DELETE].map(Stake::sqlite);
    for stake in [Stake::files(), Stake::files_across_volumes()].into_iter().chain(shops) {
        assert!(changes_in_order(&stake, &["run", &stake.plan, "--yes"]) > 2);
        assert!(changes_in_order(&stake, &["undo", "--yes"]) > 2);
    }
}
