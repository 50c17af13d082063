//! The terminal's lists.

use belay_agent::{
    Difference, ModelInfo, Phrase, Place, RefusalGroup, Report, RoutineView, SkillInfo, Storage, ToolInfo, Trigger,
    human_size, name_of,
};
use serde::Serialize;

use crate::render::{ACCENT, listing, paint};

pub fn history(reports: &[Report], words: &str) -> String {
    let row = |report: &Report| {
        let task = &report.task;
        let is_undone = report.can_redo && !report.can_undo;
        let status = if is_undone { "undone".to_owned() } else { name(task.status) };
        vec![task.id.clone(), task.local_time(), status, report.title.clone(), task.message.clone()]
    };
    let if_none = if words.is_empty() { "Nothing has been asked yet." } else { "No task has all of these words." };
    listing(&["id", "when", "status", "request", "result"], reports.iter().map(row), if_none)
}

pub fn outbox(reports: &[Report]) -> String {
    if reports.is_empty() { "The outbox is empty.\n".to_owned() } else { history(reports, "") }
}

pub fn places(places: &[Place]) -> String {
    let row = |place: &Place| {
        vec![
            place.name.clone(),
            place.address.clone(),
            if place.read_only { "read-only" } else { "read and change" }.into(),
        ]
    };
    listing(
        &["name", "where", "may"],
        places.iter().map(row),
        "Nothing has been added. Try: belay add folder ~/Downloads",
    )
}

pub fn models(models: &[ModelInfo]) -> String {
    let row = |model: &ModelInfo| {
        let marks = [(model.in_use, "in use"), (model.installed, "installed"), (model.recommended, "recommended")];
        let state = marks.iter().find(|(holds, _)| *holds).map_or("", |(_, mark)| mark);
        let figures = [human_size(model.download_bytes), format!("{} GB", model.memory_gb)];
        let [download, memory] = figures.map(|figure| if model.download_bytes == 0 { String::new() } else { figure });
        vec![model.id.clone(), state.into(), download, memory, model.about.clone()]
    };
    listing(&["id", "", "download", "memory", "about"], models.iter().map(row), "")
}

pub fn skills(skills: &[SkillInfo]) -> String {
    listing(
        &["skill", "what it does"],
        skills.iter().map(|skill| vec![skill.id.clone(), skill.description.clone()]),
        "",
    )
}

pub fn suggestions(requests: &[String]) -> String {
    let lines = requests.iter().map(|request| format!("  belay ask \"{}\"\n", paint(ACCENT, request)));
    format!("The demo is added. Try:\n{}", lines.collect::<String>())
}

pub fn routines(routines: &[RoutineView]) -> String {
    let row = |RoutineView { routine, sentence, .. }: &RoutineView| {
        let when = match &routine.trigger {
            _ if routine.is_paused => "paused".to_owned(),
            Trigger::ByHand => "by hand".to_owned(),
            Trigger::Schedule { cron } => cron.clone(),
            Trigger::Folder { path } => format!("new files in {path}"),
        };
        let approval = routine.standing.map_or("asks".to_owned(), |count| format!("up to {count} changes"));
        vec![routine.name.clone(), when, approval, Phrase::line(sentence)]
    };
    listing(
        &["name", "when", "approval", "plan"],
        routines.iter().map(row),
        "There are no routines. Try: belay routine save ID NAME",
    )
}

pub fn differences(differences: &[Difference]) -> String {
    let row = |Difference { id, request, current, candidate }: &Difference| {
        let [current, candidate] =
            [current, candidate].map(|verdict| format!("{} ({})", name(verdict.ruling), verdict.rule));
        vec![id.clone(), request.clone(), current, candidate]
    };
    listing(&["id", "request", "current", "candidate"], differences.iter().map(row), "The two agree on every task.")
}

pub fn refusals(groups: &[RefusalGroup]) -> String {
    let row = |group: &RefusalGroup| {
        vec![name(group.cause), group.count.to_string(), group.examples.first().cloned().unwrap_or_default()]
    };
    listing(&["cause", "times", "latest"], groups.iter().map(row), "Nothing has been refused.")
}

pub fn tools(tools: &[ToolInfo]) -> String {
    let row = |tool: &ToolInfo| {
        vec![tool.name.clone(), if tool.is_enabled { "enabled" } else { "" }.into(), tool.description.clone()]
    };
    listing(&["tool", "", "in the server's words"], tools.iter().map(row), "It has no tools.")
}

pub fn storage(storage: &Storage) -> String {
    format!(
        "Undo keeps {} of files, and the journal takes {}.\n",
        human_size(storage.kept_bytes),
        human_size(storage.journal_bytes)
    )
}

fn name(variant: impl Serialize) -> String {
    name_of(variant).replace('_', " ")
}
