//! Times single-action requests, warm: beside ordinary JSON tool calling, and in a world with much more in it.

use std::fs::{self, File};
use std::path::Path;
use std::time::Instant;

use belay_model::Reading;
use belay_planner::Surroundings;

use super::tool_calling;
use super::world::{Case, World};
use crate::error::at;
use crate::monitor::Relay;
use crate::outlook::Outlook;
use crate::{Agent, Answer, Consent, Monitor, Naming, Result, Unattended, Update};

const WORLD: &str = "depot";
const REQUESTS_TIMED: usize = 12;
const BASELINE_TOKENS: usize = 160;
const CROWD_FOLDERS: usize = 100;
const FILES_IN_EACH: usize = 1000;
const CROWD_TABLES: usize = 200;
const ROWS_IN_EACH: usize = 1000;

impl Agent {
    pub fn bench(&self, monitor: &dyn Monitor) -> Result<Answer> {
        let root = tempfile::tempdir().map_err(at(&std::env::temp_dir()))?;
        let (_, world) = World::named(&[WORLD.to_owned()])?.remove(0);
        let (agent, package) = (self.stand_in(&root.path().join("home"))?, self.registry.package());
        world.build(root.path(), &agent, None)?;
        let is_single = |case: &&Case| {
            let plan = case.right_plans(package).unwrap_or_default().into_iter().next();
            plan.is_some_and(|plan| plan.steps.iter().filter(|step| package.acts(&step.skill)).count() <= 1)
        };
        let all: Vec<_> = world.cases.iter().filter(is_single).map(|case| case.request.as_str()).collect();
        let requests = || all.iter().step_by(all.len() / REQUESTS_TIMED).take(REQUESTS_TIMED);
        // A first request, which is not timed, has every prompt read and every name surveyed.
        let times = |work: &dyn Fn(&str) -> Result<()>| {
            work("hello")?;
            let time = |(done, request): (u64, &&str)| {
                monitor.update(Update { done, total: Some(REQUESTS_TIMED as u64), ..Update::of("Timing") });
                let start = Instant::now();
                work(request).map(|()| belay_executor::Timing::since(start))
            };
            (0..).zip(requests()).map(time).collect::<Result<Vec<_>>>()
        };
        let asking = || {
            agent.warm_model(monitor)?;
            times(&|request| agent.ask(request, Consent::DryRun, &Unattended).map(drop))
        };
        let calling = |prompt: belay_model::Prompt| {
            times(&|request| {
                let (prompt, text, reply_opens) = (prompt.clone(), request.to_owned(), String::new());
                let reading = Reading { prompt, text, reply_opens, grammar: None, most_tokens: BASELINE_TOKENS };
                agent.with_model(&Unattended, |engine| engine.read(reading, &Relay(&Unattended))).map(drop)
            })
        };

        let own = asking()?;
        let outline = Outlook::of(&agent, monitor)?.outline(&|_| None);
        let with_schemas = calling(tool_calling::with_schemas(package, &outline))?;
        let with_names_alone = calling(tool_calling::with_names_alone(package))?;
        let crowd = root.path().join("Bulk");
        fill(&crowd).map_err(at(&crowd))?;
        agent.add_folder(&crowd, Naming::default())?;
        agent.add_scripted_database(&root.path().join("warehouse.sqlite"), &crowd_script())?;
        let crowded = asking()?;
        let row = |(name, mut times): (&str, Vec<u32>)| {
            times.sort_unstable();
            let figures = [times.len() as u32, times[times.len() / 2], times.iter().sum::<u32>() / times.len() as u32];
            (name.to_owned(), figures.map(|it| it.to_string()).to_vec())
        };
        let rows = [
            ("Belay, to its preview", own),
            ("The same with 200 tables and 100,000 files added", crowded),
            ("JSON tool calling, with schemas and the same tables and folders", with_schemas),
            ("JSON tool calling, with the tools' names alone", with_names_alone),
        ];
        Ok(super::table(&["what", "requests", "median ms", "mean ms"], rows.map(row).into()))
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
