//! Times single-action requests, warm: beside ordinary JSON tool calling, and in a world with much more in it.

use std::fs::{self, File};
use std::path::Path;
use std::time::Instant;

use belay_intent::Package;
use belay_model::Prompt;
use serde_json::{Value as Json, json};

use super::world::{Case, World};
use crate::error::at;
use crate::monitor::Relay;
use crate::{Agent, Answer, Consent, Monitor, Naming, Result, Unattended, Update};

const WORLDS: [&str; 4] = ["campus", "clinic", "depot", "studio"];
/// Of the single-action requests, this many are passed over for each that is timed.
const STRIDE: usize = 5;
const BASELINE_TOKENS: usize = 160;
const BASELINE_EXAMPLES: usize = 6;
const CROWD_FOLDERS: usize = 100;
const FILES_IN_EACH: usize = 1000;
const CROWD_TABLES: usize = 200;
const ROWS_IN_EACH: usize = 1000;

impl Agent {
    pub fn bench(&self, monitor: &dyn Monitor) -> Result<Answer> {
        let (baseline, relay) = (tool_calling_prompt(self.registry.package()), Relay(&Unattended));
        let root = tempfile::tempdir().map_err(at(&std::env::temp_dir()))?;
        let crowd = root.path().join("Bulk");
        fill(&crowd).map_err(at(&crowd))?;
        let (mut whole, mut planning, mut crowded, mut calling) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (done, (name, world)) in World::named(&WORLDS.map(str::to_owned))?.into_iter().enumerate() {
            monitor.update(Update { done: done as u64, total: Some(WORLDS.len() as u64), ..Update::of("Timing") });
            let agent = self.stand_in(&root.path().join(&name).join("home"))?;
            world.build(&root.path().join(&name), &agent, None)?;
            let package = self.registry.package();
            let is_single = |case: &&Case| {
                let plan = case.right_plans(package).unwrap_or_default().into_iter().next();
                plan.is_some_and(|plan| plan.steps.iter().filter(|step| package.acts(&step.skill)).count() <= 1)
            };
            let cases = world.cases.iter().filter(is_single);
            let requests: Vec<_> = cases.step_by(STRIDE).map(|it| &*it.request).collect();
            let time = |request: &str| agent.ask(request, Consent::DryRun, &Unattended).map(|it| it.task.timing);
            let call = |request: &str| {
                agent.with_model(&Unattended, |it| it.reply(&baseline, request, BASELINE_TOKENS, &relay))
            };
            // A request that means nothing has every prompt read and every name surveyed.
            let warm_up = || agent.warm_model(&Unattended).and_then(|()| time("zzz qqq"));

            warm_up()?;
            for timing in requests.iter().map(|it| time(it)).collect::<Result<Vec<_>>>()? {
                whole.push(timing.load_ms + timing.plan_ms + timing.preview_ms);
                planning.push(timing.plan_ms);
            }
            agent.add_folder(&crowd, Naming::default())?;
            agent.add_scripted_database(&root.path().join("warehouse.sqlite"), &crowd_script())?;
            warm_up()?;
            crowded.extend(requests.iter().map(|it| Ok(time(it)?.plan_ms)).collect::<Result<Vec<_>>>()?);
            call("hello")?;
            for request in requests {
                let start = Instant::now();
                call(request)?;
                calling.push(belay_executor::Timing::since(start));
            }
        }
        let row = |(name, mut times): (&str, Vec<u32>)| {
            times.sort_unstable();
            let figures = [times.len() as u32, times[times.len() / 2], times.iter().sum::<u32>() / times.len() as u32];
            (name.to_owned(), figures.map(|it| it.to_string()).to_vec())
        };
        let rows = [
            ("Belay, to its preview", whole),
            ("JSON tool calling, to the end of its call", calling),
            ("Belay's planning", planning),
            ("The same with 200 tables and 100,000 files added", crowded),
        ];
        Ok(super::table(&["what", "requests", "median ms", "mean ms"], rows.map(row).into()))
    }
}

/// Shorter than a real tool-calling prompt, which would hold whole schemas, and so faster.
fn tool_calling_prompt(package: &Package) -> Prompt {
    let skills =
        || package.skills.iter().filter(|it| ["files.", "rows.", "db."].iter().any(|family| it.id.starts_with(family)));
    let tool = |it: &belay_intent::Manifest| {
        format!("{}({})", it.id, it.params.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", "))
    };
    let tools: Vec<_> = skills().map(tool).collect();
    let examples: Vec<_> = skills().flat_map(|it| &it.examples).collect();
    let example = |it: &&belay_intent::Example| {
        let calls: Json = it.steps.iter().map(|step| json!({"name": step.skill, "arguments": step.args})).collect();
        (it.request.clone(), calls.to_string())
    };
    Prompt {
        instruction: format!(
            "Reply with a JSON list of tool calls and nothing else. The tools are:\n{}",
            tools.join("\n")
        ),
        examples: examples.iter().step_by(examples.len().div_ceil(BASELINE_EXAMPLES)).map(example).collect(),
    }
}

/// Made-up words, so that names begin with every letter.
fn word(number: usize) -> String {
    let letter = |letters: &str, at: usize| char::from(letters.as_bytes()[at % letters.len()]);
    (0..3)
        .flat_map(|place| {
            let digit = number / 97_usize.pow(place);
            [letter("bcdfghjklmnprstvw", digit), letter("aeiou", digit)]
        })
        .collect()
}

fn fill(root: &Path) -> std::io::Result<()> {
    for folder in 0..CROWD_FOLDERS {
        let path = root.join(format!("{} {folder}", word(folder)));
        fs::create_dir_all(&path)?;
        for file in 0..FILES_IN_EACH {
            File::create(path.join(format!("{}_{}_{file}.dat", word(folder * 31 + file % 40), word(file))))?;
        }
    }
    Ok(())
}

fn crowd_script() -> String {
    let table = |number: usize| {
        let row = |row: usize| {
            format!("({row}, '{} {}', {}, '2020-01-{:02}')", word(row), word(row + number), row % 90, 1 + row % 28)
        };
        let (name, rows) = (word(5000 + number), (0..ROWS_IN_EACH).map(row).collect::<Vec<_>>().join(","));
        format!(
            "CREATE TABLE {name}_{number} (id INTEGER PRIMARY KEY, label TEXT, units INTEGER, made DATE); INSERT INTO {name}_{number} VALUES {rows};"
        )
    };
    format!("BEGIN; {} COMMIT;", (0..CROWD_TABLES).map(table).collect::<String>())
}
