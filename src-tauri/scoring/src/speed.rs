//! Times single-action requests, warm: beside ordinary JSON tool calling, and in a world with much more in it.

use std::fs::{self, File};
use std::path::Path;
use std::time::Instant;

use belay_agent::{Agent, Answer, Consent, Monitor, Naming, Result, Unattended};
use belay_model::Reading;
use belay_planner::Surroundings;

use crate::world::{Case, World};
use crate::{at, progress, set_up, tool_calling};

const WORLD: &str = "depot";
const REQUESTS_TIMED: usize = 12;
const BASELINE_TOKENS: usize = 160;
const CROWD_FOLDERS: usize = 100;
const FILES_IN_EACH: usize = 1000;
const CROWD_TABLES: usize = 200;
const ROWS_IN_EACH: usize = 1000;

pub fn bench(agent: &Agent, monitor: &dyn Monitor) -> Result<Answer> {
    let (_, world) = World::named(&[WORLD.to_owned()])?.remove(0);
    let (root, trial) = set_up(&world, agent, None)?;
    let package = trial.package();
    let is_single = |case: &&Case| {
        let plan = case.right_plans(package).unwrap_or_default().into_iter().next();
        plan.is_some_and(|plan| plan.steps.iter().filter(|step| package.acts(&step.skill)).count() <= 1)
    };
    let all: Vec<_> = world.cases.iter().filter(is_single).map(|case| case.request.as_str()).collect();
    let requests = || all.iter().step_by(all.len() / REQUESTS_TIMED).take(REQUESTS_TIMED);
    // A first request, which is not timed, has every prompt read and every name surveyed.
    let times = |work: &dyn Fn(&str) -> Result<()>| {
        work("hello")?;
        let time = |(done, request): (usize, &&str)| {
            monitor.update(progress("Timing", done, REQUESTS_TIMED));
            let start = Instant::now();
            work(request).map(|()| belay_executor::Timing::since(start))
        };
        requests().enumerate().map(time).collect::<Result<Vec<_>>>()
    };
    let asking = || {
        trial.agent.warm_model(monitor)?;
        times(&|request| trial.agent.ask(request, Consent::DryRun, &Unattended).map(drop))
    };
    let calling = |prompt: belay_model::Prompt| {
        times(&|request| {
            let reading = Reading {
                prompt: prompt.clone(),
                text: request.to_owned(),
                reply_opens: String::new(),
                grammar: None,
                most_tokens: BASELINE_TOKENS,
            };
            trial.prompt_model(reading).map(drop)
        })
    };

    let own = asking()?;
    let outline = trial.surroundings(monitor)?.outline(&|_| None);
    let with_schemas = calling(tool_calling::with_schemas(package, &outline))?;
    let with_names_alone = calling(tool_calling::with_names_alone(package))?;
    let crowd = root.path().join("Bulk");
    fill(&crowd).map_err(at(&crowd))?;
    trial.agent.add_folder(&crowd, Naming::default())?;
    trial.add_scripted_database(&root.path().join("warehouse.sqlite"), &crowd_script())?;
    let crowded = asking()?;
    let row = |(name, mut times): (&str, Vec<u32>)| {
        times.sort_unstable();
        let figures = [times.len() as u32, times[times.len() / 2], times.iter().sum::<u32>() / times.len() as u32];
        (name.to_owned(), figures.map(|figure| figure.to_string()).to_vec())
    };
    let rows = [
        ("Belay, to its preview", own),
        ("The same with 200 tables and 100,000 files added", crowded),
        ("JSON tool calling, with schemas and the same tables and folders", with_schemas),
        ("JSON tool calling, with the tools' names alone", with_names_alone),
    ];
    Ok(crate::table(&["what", "requests", "median ms", "mean ms"], rows.map(row).into()))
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
        let name = word(5000 + number);
        let rows = (0..ROWS_IN_EACH).map(row).collect::<Vec<_>>().join(",");
        format!(
            "CREATE TABLE {name}_{number} (id INTEGER PRIMARY KEY, label TEXT, units INTEGER, made DATE); INSERT INTO {name}_{number} VALUES {rows};"
        )
    };
    format!("BEGIN; {} COMMIT;", (0..CROWD_TABLES).map(table).collect::<String>())
}
