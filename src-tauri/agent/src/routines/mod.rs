//! Routines: a task's plan, saved by name and run again without planning. Each run takes the whole road.

mod triggers;
mod undone;

use std::fs;
use std::path::PathBuf;

use belay_executor::{Command, PlaceNames, Proposal, Reused, World};
use belay_intent::{Cause, Package, ParamKind, fold, sentence};
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use triggers::Trigger;

use crate::error::at;
use crate::home::{if_there, write_whole};
use crate::{
    Agent, Caller, Consent, Error, Monitor, Phrase, PlaceKind, Report, Result, Search, Status, Task, Unattended,
};

const FORMAT: u32 = 2;
const MAX_ROUTINES: usize = 200;

/// What a person chooses for a routine.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Routine {
    pub name: String,
    pub trigger: Trigger,
    /// A run with at most this many changes, all of which can be undone, needs no approval.
    pub standing: Option<u32>,
    pub is_paused: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct RoutineView {
    #[serde(flatten)]
    pub routine: Routine,
    pub request: String,
    pub sentence: Vec<Phrase>,
    #[ts(type = "string | null")]
    pub next_run: Option<Timestamp>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Saved {
    routine: Routine,
    request: String,
    #[serde(flatten)]
    work: Reused,
    /// Which folder the trigger's path starts with.
    #[serde(default)]
    watched: PlaceNames,
    memory: triggers::Memory,
}

impl Saved {
    fn up_to_date(mut self, package: &Package, world: &World) -> Self {
        if let Trigger::Folder { path } = &mut self.routine.trigger {
            *path = self.watched.respell(path, &[PlaceKind::Folder], world).unwrap_or_else(|| path.clone());
        }
        Self { work: self.work.up_to_date(package, world), watched: folders(world), ..self }
    }

    /// In format 1, an unticked row did not name its table. It stays out of every table that the plan reads.
    fn name_tables(&mut self, package: &Package) {
        let keys = self.work.unticked.clone();
        for step in &self.work.plan.steps {
            let params = package.manifest(&step.skill).into_iter().flat_map(|manifest| &manifest.params);
            let tables = params.filter(|param| param.kind == ParamKind::Table);
            for table in tables.filter_map(|param| step.args.get(&param.name)?.as_str()) {
                self.work.unticked.extend(keys.iter().map(|key| format!("{table}/{key}")));
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
struct File {
    format: u32,
    routines: Vec<Saved>,
}

impl Agent {
    pub fn routines(&self) -> Result<Vec<RoutineView>> {
        let view = |Saved { routine, request, work, memory, .. }| RoutineView {
            next_run: memory.next_run(&routine, &ZonedDateTime::now()).filter(|_| !routine.is_paused),
            sentence: sentence(&work.plan, self.registry.package()),
            routine,
            request,
        };
        Ok(self.saved_routines()?.into_iter().map(view).collect())
    }

    /// Only a task that was approved and done, or that only read, can be saved.
    pub fn save_routine(&self, id: &str, routine: Routine) -> Result<()> {
        let task = self.show(id, 0)?.task;
        if task.status != Status::Done || task.plan.steps.is_empty() {
            return Err(Cause::Denied.because("Only a task that has been carried out can become a routine.").into());
        }
        // Its plan would then reach every place, and not only those that were granted.
        if task.caller == Caller::Agent {
            return Err(Cause::Denied
                .because("Another agent's task cannot become a routine. Ask for it yourself.")
                .into());
        }
        self.add_routine(&task, routine)
    }

    pub(crate) fn add_routine(&self, task: &Task, routine: Routine) -> Result<()> {
        let memory = triggers::Memory::starting(&routine.trigger, self)?;
        let (watched, work) = (folders(&self.world()?), self.reused(task)?);
        self.change_routines(|all| {
            if routine.name.trim().is_empty() || all.len() >= MAX_ROUTINES || find(all, &routine.name).is_ok() {
                return Err(Cause::Malformed
                    .because("A routine needs a name of its own, and there can be 200.")
                    .into());
            }
            all.push(Saved { routine, request: task.request.clone(), work, watched, memory });
            Ok(())
        })
    }

    /// Changes when the routine of that name runs, and with what approval.
    pub fn change_routine(&self, routine: Routine) -> Result<()> {
        let memory = triggers::Memory::starting(&routine.trigger, self)?;
        self.change_routines(|all| {
            let saved = find(all, &routine.name)?;
            if saved.routine.trigger != routine.trigger || saved.routine.is_paused {
                saved.memory = memory;
            }
            saved.routine = Routine { name: saved.routine.name.clone(), ..routine };
            Ok(())
        })
    }

    pub fn remove_routine(&self, name: &str) -> Result<()> {
        self.change_routines(|all| {
            let name = find(all, name)?.routine.name.clone();
            all.retain(|it| it.routine.name != name);
            Ok(())
        })
    }

    /// `consent` is that of the person who runs it by hand. Otherwise its standing approval counts.
    pub fn run_routine(&self, name: &str, consent: Consent, monitor: &dyn Monitor) -> Result<Report> {
        self.run_saved(find(&mut self.saved_routines()?, name)?.clone(), consent, monitor)
    }

    fn run_by_itself(&self, mut saved: Saved, monitor: &dyn Monitor) -> Result<Report> {
        if let Trigger::Folder { .. } = saved.routine.trigger {
            saved.work.unticked.extend(self.brought_back_from(&saved.routine.name)?);
        }
        self.run_saved(saved, Consent::Ask, monitor)
    }

    fn run_saved(&self, saved: Saved, consent: Consent, monitor: &dyn Monitor) -> Result<Report> {
        let Saved { routine, request, work, .. } = saved;
        let by = Some(routine.name);
        // An earlier run that still waits is out of date.
        let waiting =
            self.history(&Search { statuses: vec![Status::AwaitingApproval], ..Search::default() }, 0, usize::MAX)?;
        for earlier in waiting
            .iter()
            .filter(|it| it.task.caller == Caller::Routine && it.task.by == by && consent != Consent::DryRun)
        {
            self.reject(&earlier.task.id, &Unattended)?;
        }
        let standing = routine.standing.filter(|_| consent == Consent::Ask).map(|count| Consent::UpTo(count as usize));
        let proposal = Proposal { request, by, ..work.into() };
        self.execute_as(Caller::Routine, Command::Propose(proposal, standing.unwrap_or(consent)), monitor)
    }

    /// Runs what is due at `now`. Any number of processes may call this: each run is claimed by one, before it starts.
    pub fn run_due_routines(&self, now: &ZonedDateTime, monitor: &dyn Monitor) -> Vec<Result<Report>> {
        let claim = |all: &mut Vec<Saved>| {
            let active = all.iter_mut().filter(|it| !it.routine.is_paused);
            Ok(active.filter_map(|it| it.memory.is_due(&it.routine, now, self).then(|| it.clone())).collect())
        };
        match if self.has_triggers() { self.change_routines(claim) } else { Ok(Vec::new()) } {
            Ok(due) => due.into_iter().map(|saved| self.run_by_itself(saved, monitor)).collect(),
            Err(error) => vec![Err(error)],
        }
    }

    /// Until the monitor says to stop. A fault that lasts is told once.
    pub fn serve_routines(&self, monitor: &dyn Monitor, mut each: impl FnMut(Result<Report>)) {
        let fault = |outcome: &Result<Report>| outcome.as_ref().err().map(ToString::to_string);
        let mut told = Vec::new();
        while !monitor.is_cancelled() {
            let outcomes = self.run_due_routines(&ZonedDateTime::now(), monitor);
            let known = std::mem::replace(&mut told, outcomes.iter().filter_map(fault).collect());
            outcomes.into_iter().filter(|it| fault(it).is_none_or(|it| !known.contains(&it))).for_each(&mut each);
            std::thread::sleep(triggers::LOOK_INTERVAL);
        }
    }

    /// Whether any routine runs by itself.
    pub fn has_triggers(&self) -> bool {
        self.saved_routines()
            .map_or(true, |all| all.iter().any(|it| it.routine.trigger != Trigger::ByHand && !it.routine.is_paused))
    }

    fn saved_routines(&self) -> Result<Vec<Saved>> {
        let path = self.routines_path();
        let Some(bytes) = if_there(fs::read(&path)).map_err(at(&path))? else { return Ok(Vec::new()) };
        let unreadable = |problem| Error::Settings { path: path.clone(), problem };
        let File { format, mut routines } =
            serde_json::from_slice(&bytes).map_err(|error| unreadable(error.to_string()))?;
        let (package, world) = (self.registry.package(), self.world()?);
        match format {
            1 => routines.iter_mut().for_each(|saved| saved.name_tables(package)),
            FORMAT => {}
            _ => return Err(unreadable(format!("format {format} needs a newer Belay"))),
        }
        Ok(routines.into_iter().map(|saved| saved.up_to_date(package, &world)).collect())
    }

    fn change_routines<T>(&self, change: impl FnOnce(&mut Vec<Saved>) -> Result<T>) -> Result<T> {
        let (path, _only_writer) = (self.routines_path(), self.home.lock("routines")?);
        let mut file = File { format: FORMAT, routines: self.saved_routines()? };
        let (before, outcome) = (serde_json::json!(file), change(&mut file.routines)?);
        let after = serde_json::json!(file);
        if after != before {
            write_whole(&path, after.to_string().as_bytes()).map_err(at(&path))?;
        }
        Ok(outcome)
    }

    fn routines_path(&self) -> PathBuf {
        self.home.folder.join("routines.json")
    }
}

fn folders(world: &World) -> PlaceNames {
    PlaceNames::of(world.all_places().filter(|place| place.kind == PlaceKind::Folder))
}

fn find<'a>(all: &'a mut [Saved], name: &str) -> Result<&'a mut Saved> {
    let unknown = || Cause::UnknownName.because(format!("There is no routine “{name}”.")).into();
    all.iter_mut().find(|it| fold(it.routine.name.trim()) == fold(name.trim())).ok_or_else(unknown)
}
