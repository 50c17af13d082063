//! Reading and writing `policy.toml`, and the evidence by which a person tunes it.

use std::fs;

use belay_executor::{Rules, Verdict};
use belay_intent::{Cause, Refusal};
use serde::Serialize;
use ts_rs::TS;

use crate::error::at;
use crate::home::{if_there, write_whole};
use crate::idle_rules::{self, Idle};
use crate::{Agent, Policy, Report, Result, Search, Status};

pub const POLICY: &str = "policy.toml";
pub const SHADOW: &str = "policy.shadow.toml";
const LONGEST_POLICY: usize = 1 << 20;
/// Evidence comes from this many of the latest tasks.
const TASKS_WEIGHED: usize = 10_000;
const EXAMPLES: usize = 3;

#[derive(Debug, Serialize, TS)]
pub struct RulesFile {
    pub text: String,
    /// `None` if it is broken.
    pub policy: Option<Policy>,
    pub problem: Option<String>,
    /// The text of the policy that runs in shadow.
    pub shadow: Option<String>,
}

/// A task on which two policies differ.
#[derive(Debug, Serialize, TS)]
pub struct Difference {
    pub id: String,
    pub request: String,
    pub current: Verdict,
    pub candidate: Verdict,
}

#[derive(Debug, Serialize, TS)]
pub struct RefusalGroup {
    pub cause: Cause,
    pub count: usize,
    /// The latest messages, each once.
    pub examples: Vec<String>,
}

impl Agent {
    pub(crate) fn rules_in_force(&self) -> Rules {
        let read = |name| self.policy_text(name)?.map(|text| self.parse_policy(&text, name)).transpose();
        Rules { policy: read(POLICY).map(Option::unwrap_or_default), shadow: read(SHADOW).ok().flatten() }
    }

    pub fn rules(&self) -> Result<RulesFile> {
        let policy = self.settings_and_rules()?.1.policy;
        let (text, shadow) = (self.policy_text(POLICY)?.unwrap_or_default(), self.policy_text(SHADOW)?);
        Ok(RulesFile { text, shadow, problem: policy.as_ref().err().map(ToString::to_string), policy: policy.ok() })
    }

    /// Says that the files are in order, or names the line that cannot be read or can match nothing.
    pub fn check_rules(&self) -> Result<String> {
        let count = crate::counted(self.settings_and_rules()?.1.policy?.rules.len(), "rule");
        for name in [POLICY, SHADOW] {
            self.policy_text(name)?.map(|text| self.require_sound(&text, name)).transpose()?;
        }
        Ok(format!("{} is in order: {count}.", self.home.folder.join(POLICY).display()))
    }

    /// Only a policy that is in order is saved. An empty one in shadow is removed.
    pub fn save_rules(&self, text: &str, in_shadow: bool) -> Result<()> {
        let name = if in_shadow { SHADOW } else { POLICY };
        let path = self.home.folder.join(name);
        self.require_sound(text, name)?;
        if in_shadow && text.is_empty() { fs::remove_file(&path) } else { write_whole(&path, text.as_bytes()) }
            .map_err(at(&path))
    }

    pub fn policy_as_text(policy: &Policy) -> Result<String> {
        Ok(toml::to_string(policy).map_err(|problem| Cause::Malformed.because(problem.to_string()))?)
    }

    /// The recorded tasks on which `candidate` would rule otherwise than today's policy does.
    pub fn compare_rules(&self, candidate: &str) -> Result<Vec<Difference>> {
        let (world, candidate) = (self.world()?, self.parse_policy(candidate, "The candidate")?);
        let current = world.rules.policy.clone()?;
        let verdict = |policy: &Policy, task: &crate::Task| policy.with_names(&task.places, &world).judge(task);
        self.differences(|task| Some((verdict(&current, task), verdict(&candidate, task))))
    }

    /// Where the policy in shadow differed when each task ran.
    pub fn shadow_differences(&self) -> Result<Vec<Difference>> {
        self.differences(|task| task.verdict.clone().zip(task.shadow.clone()))
    }

    fn differences(&self, verdicts: impl Fn(&crate::Task) -> Option<(Verdict, Verdict)>) -> Result<Vec<Difference>> {
        let difference = |Report { task, .. }: Report| {
            let (current, candidate) =
                verdicts(&task).filter(|(a, b)| a.ruling != b.ruling && task.original.is_none())?;
            (!task.reach.is_empty()).then_some(Difference { id: task.id, request: task.request, current, candidate })
        };
        Ok(self.history(&Search::default(), 0, TASKS_WEIGHED)?.into_iter().filter_map(difference).collect())
    }

    /// Most frequent first.
    pub fn refusals(&self) -> Result<Vec<RefusalGroup>> {
        let search = Search { statuses: vec![Status::Refused, Status::Unsupported], ..Search::default() };
        let mut groups: Vec<RefusalGroup> = Vec::new();
        for Report { task, .. } in self.history(&search, 0, TASKS_WEIGHED)? {
            let cause = task.refusal.unwrap_or(Cause::NoSuchSkill);
            let at = groups.iter().position(|it| it.cause == cause).unwrap_or(groups.len());
            groups.extend((at == groups.len()).then(|| RefusalGroup { cause, count: 0, examples: Vec::new() }));
            let RefusalGroup { count, examples, .. } = &mut groups[at];
            *count += 1;
            examples.extend((examples.len() < EXAMPLES && !examples.contains(&task.message)).then_some(task.message));
        }
        groups.sort_by_key(|group| std::cmp::Reverse(group.count));
        Ok(groups)
    }

    pub(crate) fn policy_text(&self, name: &str) -> Result<Option<String>, Refusal> {
        if_there(fs::read_to_string(self.home.folder.join(name))).map_err(|error| broken(name, 1, &error.to_string()))
    }

    fn require_sound(&self, text: &str, name: &str) -> Result<()> {
        let Some(Idle { entry, problem }) = self.idle_entry(&self.parse_policy(text, name)?)? else { return Ok(()) };
        let line = line_of(&entry, text);
        Err(Cause::Denied
            .because(format!("Line {line} of {name} can match nothing: {problem}. Correct it or remove it."))
            .into())
    }

    fn parse_policy(&self, text: &str, name: &str) -> Result<Policy, Refusal> {
        if text.len() > LONGEST_POLICY {
            return Err(broken(name, line_at(LONGEST_POLICY, text), "it is longer than 1 MB"));
        }
        let policy: Policy = toml::from_str(text)
            .map_err(|error| broken(name, line_at(error.span().map_or(0, |span| span.start), text), error.message()))?;
        match idle_rules::in_any_world(&policy, self.registry.package()) {
            Some(Idle { entry, problem }) => Err(broken(name, line_of(&entry, text), &problem)),
            None => Ok(policy),
        }
    }
}

fn line_at(offset: usize, text: &str) -> usize {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}

fn line_of(entry: &str, text: &str) -> usize {
    line_at(text.rfind(&format!("{entry}\"")).or_else(|| text.rfind(entry)).unwrap_or(0), text)
}

fn broken(name: &str, line: usize, problem: &str) -> Refusal {
    Cause::Denied.because(format!(
        "{name} is broken at line {line}: {}. Nothing can be changed under it until it is mended.",
        problem.trim()
    ))
}
