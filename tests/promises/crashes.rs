//! The real program is cut short in a task or its undo, and again in the recovery. Either way out must then be exact.
//!
//! strace makes a fail point of each system call that writes, syncs or sends. `scripts/crash` runs many more trials.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::stakes::Stake;
use crate::support::{Running, program};

const ON_DISK: &str = "pwrite64,fsync,fdatasync,ftruncate,rename,renameat,renameat2,mkdirat,unlink,unlinkat";
const ON_THE_WIRE: &str = "sendto,writev";

#[derive(Clone, Debug)]
enum Cut {
    /// What to do in place of the nth use of a call.
    At(String, usize, &'static str),
    KillAfter(Duration),
}

struct Trials {
    stake: Stake,
    dice: fastrand::Rng,
    /// Before the task and after it.
    states: [String; 2],
    /// Those of the task and of its undo.
    cuts: [Vec<Cut>; 2],
    endings: BTreeMap<String, usize>,
    made: BTreeMap<&'static str, usize>,
}

impl Trials {
    fn of(stake: Stake) -> Self {
        let (mut dice, before) = (fastrand::Rng::with_seed(8), stake.look());
        let forward = survey(&stake, &["run", &stake.plan, "--yes"], &mut dice);
        let after = stake.look();
        let backward = survey(&stake, &["undo", "--yes"], &mut dice);
        assert!(stake.look() == before && before != after, "{before}\n{after}\n{}", stake.look());
        let (endings, made) = Default::default();
        Self { stake, dice, states: [before, after], cuts: [forward, backward], endings, made }
    }

    fn run(mut self, sample: usize, in_full: usize) {
        let count = if std::env::var_os("BELAY_ALL_CRASHES").is_some() { in_full } else { sample };
        for round in 0..count {
            let is_undo = round % 2 == 1;
            let cuts = &self.cuts[usize::from(is_undo)];
            self.trial(is_undo, &cuts[round / 2 % cuts.len()].clone());
        }
        let points = self.cuts.concat().iter().filter(|cut| matches!(cut, Cut::At(..))).count();
        println!(
            "{}: {points} fail points; cuts made: {:?}; they left the task {:?}",
            std::thread::current().name().unwrap(),
            self.made,
            self.endings
        );
        assert!(self.endings.len() > 1, "every cut left the task {:?}", self.endings);
    }

    fn trial(&mut self, is_undo: bool, cut: &Cut) {
        let plan = self.stake.plan.clone();
        if is_undo {
            self.stake.person.expect("done", &["run", &plan, "--yes"]);
        }
        let command: &[&str] = if is_undo { &["undo", "--yes"] } else { &["run", &plan, "--yes"] };
        let (status, id) = self.cut_short(command, cut).unwrap_or(("unrecorded".into(), String::new()));
        let (resumes, second_cut) = (self.dice.bool(), self.dice.choice(self.cuts.concat()).unwrap());
        println!("{}, cut {cut:?}: {status}. Resumes: {resumes}, cut {second_cut:?}", command[0]);
        if status == "interrupted" {
            self.recover(&id, resumes, &second_cut);
        }
        let got_through = status == "done" || status == "interrupted" && resumes;
        let is_after = got_through != is_undo;
        assert_eq!(self.stake.look(), self.states[usize::from(is_after)]);
        self.stake.person.expect("done", &["audit", "verify"]);
        if is_after {
            self.stake.person.expect("done", &["undo", "--yes"]);
            assert_eq!(self.stake.look(), self.states[0]);
        }
        *self.endings.entry(status).or_default() += 1;
    }

    fn recover(&mut self, id: &str, resumes: bool, cut: &Cut) {
        let command: &[&str] = if resumes { &["resume", id] } else { &["undo", id, "--yes"] };
        // A resume that meets an error rolls back, which is another ending than the one chosen.
        let kill =
            if let Cut::At(call, nth, _) = cut { Cut::At(call.clone(), *nth, "signal=KILL") } else { cut.clone() };
        match self.cut_short(command, &kill) {
            Some((status, own)) if status == "interrupted" => drop(self.stake.person.expect("done", &["resume", &own])),
            _ if self.stake.person.json(&["show", id])["status"] == "interrupted" => {
                self.stake.person.expect("done", command);
            }
            _ => {}
        }
    }

    /// The status and id of the task that the command began. One that was left waiting is rejected.
    fn cut_short(&mut self, command: &[&str], cut: &Cut) -> Option<(String, String)> {
        let (person, last) = (&self.stake.person, self.latest(1).pop());
        let outcome = match cut {
            Cut::At(call, nth, fault) => {
                let options = [format!("--trace={call}"), format!("--inject={call}:{fault}:when={nth}")];
                traced(&self.stake, &options, command).status().unwrap()
            }
            Cut::KillAfter(delay) => {
                let mut task = Running(person.belay(command).stdout(Stdio::null()).spawn().unwrap());
                std::thread::sleep(*delay);
                task.0.kill().and_then(|()| task.0.wait()).unwrap()
            }
        };
        assert_ne!(outcome.code(), Some(101), "{command:?} panicked at {cut:?}");
        let kind = match (cut, outcome.code()) {
            (Cut::At(.., "signal=KILL"), None) => "kills at a call",
            (Cut::KillAfter(_), None) => "kills at a moment",
            (Cut::At(.., "error=EIO" | "error=ENOSPC"), _) => "errors",
            _ => "too late",
        };
        *self.made.entry(kind).or_default() += 1;
        let is_new = |task: &Value| last.as_ref().is_none_or(|last| last["id"] != task["id"]);
        let begun: Vec<_> = self.latest(3).into_iter().take_while(is_new).collect();
        let [status, id] = ["status", "id"].map(|key| Some(begun.last()?[key].as_str()?.to_owned()));
        let (status, id) = status.zip(id)?;
        if status == "awaiting_approval" {
            person.expect("rejected", &["reject", &id]);
        }
        Some((status, id))
    }

    fn latest(&self, count: usize) -> Vec<Value> {
        self.stake.person.json(&["history", "--limit", &count.to_string()]).as_array().unwrap().clone()
    }
}

pub fn traced(stake: &Stake, options: &[String], command: &[&str]) -> Command {
    let mut strace = stake.person.command("strace");
    strace.args(["--follow-forks", "-qq", "-o"]).arg(stake.person.home.with_file_name("trace")).args(options);
    strace.arg(program()).args(command).stdout(Stdio::null()).stderr(Stdio::null());
    strace
}

pub fn trace_of(stake: &Stake, options: &[String], command: &[&str]) -> String {
    assert!(traced(stake, options, command).status().unwrap().success(), "{command:?}");
    std::fs::read_to_string(stake.person.home.with_file_name("trace")).unwrap()
}

/// Runs the command whole, and gives every fail point that it passed and as many moments, shuffled.
fn survey(stake: &Stake, command: &[&str], dice: &mut fastrand::Rng) -> Vec<Cut> {
    let start = Instant::now();
    let trace = trace_of(stake, &["--seccomp-bpf".into(), format!("--trace={ON_DISK},{ON_THE_WIRE}")], command);
    let (duration, mut uses, mut cuts) = (start.elapsed(), BTreeMap::<_, usize>::new(), Vec::new());
    let calls: Vec<_> = trace.lines().filter_map(|line| line.split_once('(')?.0.split_once(' ')).collect();
    for (at, &(thread, call)) in calls.iter().enumerate() {
        let (call, nth) = (call.trim(), uses.entry((thread, call)).or_default());
        *nth += 1;
        // Of the pages of one commit, the first and the last stand for all.
        if call == "pwrite64" && at > 0 && [calls.get(at - 1), calls.get(at + 1)] == [Some(&calls[at]); 2] {
            continue;
        }
        let error = ["error=EIO", "error=ENOSPC"][*nth % 2];
        let faults = ["signal=KILL"].into_iter().chain(ON_DISK.split(',').any(|it| it == call).then_some(error));
        cuts.extend(faults.filter(|_| !call.contains(' ')).map(|fault| Cut::At(call.into(), *nth, fault)));
    }
    cuts.extend((0..cuts.len() / 2).map(|_| Cut::KillAfter(duration.mul_f64(dice.f64()))).collect::<Vec<_>>());
    dice.shuffle(&mut cuts);
    cuts
}

#[test]
fn files() {
    Trials::of(Stake::files()).run(40, 1100);
}

#[test]
fn files_across_volumes() {
    Trials::of(Stake::files_across_volumes()).run(40, 1100);
}

#[test]
fn sqlite() {
    Trials::of(Stake::sqlite()).run(30, 1100);
}

#[test]
fn postgres() {
    Trials::of(Stake::postgres()).run(12, 80);
}

#[test]
fn mail() {
    Trials::of(Stake::mail()).run(12, 130);
}
