//! How much a task's changes come to.

use belay_message::Message;

use crate::road::{Change, State};
use crate::wording::{Tally, counts_by_destination, left_alone};
use crate::{Description, Impact, Role, Task};

const LINES_IN_A_LARGE_PREVIEW: usize = 20;

/// The changes in that state, as the first of each run of alike ones and a description of the whole run.
fn runs(changes: &[Change], state: State) -> impl Iterator<Item = (&Change, Description)> {
    let runs = changes.chunk_by(|a, b| a.state == b.state && a.effect.is_alike(&*b.effect));
    runs.filter(move |run| run[0].state == state).filter_map(|run| {
        run[0].effect.describe().map(|first| (&run[0], Description { count: first.count * run.len(), ..first }))
    })
}

pub fn tally(changes: &[Change], state: State) -> Tally {
    Tally::of(runs(changes, state).map(|(first, description)| (first.effect.impact().role, description)))
}

/// Empty for a preview that is short enough to read whole.
pub fn overview(task: &Task, changes: &[Change]) -> Vec<Message> {
    if task.total_effects < LINES_IN_A_LARGE_PREVIEW {
        return Vec::new();
    }
    let runs = runs(changes, State::Pending).filter(|(first, _)| first.effect.impact().role != Role::Container);
    counts_by_destination(runs.map(|(_, description)| description))
}

/// Adds the real targets and counts of the changes that are due to what the policy judges.
pub fn add_impacts(task: &mut Task, changes: &[Change]) {
    let runs = changes.chunk_by(|a, b| a.state == b.state && a.step == b.step && a.effect.is_alike(&*b.effect));
    for run in runs.filter(|run| run[0].is_due()) {
        add_impact(task, run[0].step, &run[0].effect.impact(), run.len());
    }
}

pub fn add_impact(task: &mut Task, step: u32, impact: &Impact, count: usize) {
    task.extent.add(impact, count);
    task.reach.get_mut(step as usize).into_iter().for_each(|touch| touch.add(impact));
}

/// Why each shown change was skipped, with its number of lines.
pub fn reasons(changes: &[Change]) -> Vec<(&Message, usize)> {
    let explained = changes.iter().filter(|change| !change.effect.is_send());
    let reasons = explained.filter_map(|change| Some((change.reason.as_ref()?, change.effect.lines())));
    reasons.filter(|(_, lines)| *lines > 0).collect()
}

/// A sentence on what was skipped, if anything was.
pub fn skipped(changes: &[Change]) -> Message {
    left_alone(&reasons(changes))
}

pub fn count(task: &mut Task, changes: &[Change]) {
    task.total_effects = 0;
    task.applied = 0;
    task.skipped = 0;
    for change in changes {
        let lines = change.effect.lines();
        task.total_effects += lines;
        match change.state {
            State::Applied | State::Reversed => task.applied += lines,
            State::Skipped => task.skipped += lines,
            State::Pending | State::Unknown => {}
        }
    }
}
