//! What the model wrote, parsed.

use belay_plan::{Flow, Package, Plan, Refusal};

use crate::action::ROUTINE;

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// A routine has a schedule, as in cron.
    Plan {
        plan: Plan,
        schedule: Option<String>,
    },
    Declined(Declined),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Declined {
    Cannot,
    TooVague,
    WhichItems,
    WhichColumn,
    WhereTo,
    WhatValue,
}

impl Reply {
    pub fn read(text: &str, package: &Package) -> Result<Self, Refusal> {
        let text = text.trim_end();
        if let Some(declined) = Declined::read(text) {
            return Ok(Self::Declined(declined));
        }
        let routine = text.strip_prefix(ROUTINE).and_then(|rest| rest.split_once("; "));
        let schedule = routine.map(|(schedule, _)| schedule.trim_matches([' ', '\'']).to_owned());
        let plan = Plan::from_notation(routine.map_or(text, |(_, plan)| plan), package)?;
        Ok(Self::Plan { plan: with_sources(plan, package), schedule })
    }
}

/// A step that cannot take what the one before gives takes the latest rows that it can, as a reply takes the mail whose
/// attachments were saved.
fn with_sources(mut plan: Plan, package: &Package) -> Plan {
    let mut flows = Vec::new();
    for step in &mut plan.steps {
        let takes = package.manifest(&step.skill).map(|manifest| &manifest.takes);
        if matches!(takes, Some(Flow::Items(_))) && step.from.is_none() && flows.last() != takes {
            step.from = flows.iter().rposition(|flow| Some(flow) == takes).map(|index| index + 1);
        }
        flows.push(package.flow_of(step, &flows));
    }
    plan
}

/// The plan in a reply that is still being written, without the word that may be unfinished.
pub fn plan_so_far(text: &str, package: &Package) -> Option<Plan> {
    let (finished, _) = text.rsplit_once(' ')?;
    match Reply::read(finished.trim_end_matches(';'), package).ok()? {
        Reply::Plan { plan, .. } => Some(plan),
        Reply::Declined(_) => None,
    }
}

impl Declined {
    pub fn read(text: &str) -> Option<Self> {
        Some(match text {
            "CANNOT" => Self::Cannot,
            "ASK how" => Self::TooVague,
            "ASK which" => Self::WhichItems,
            "ASK column" => Self::WhichColumn,
            "ASK where" => Self::WhereTo,
            "ASK what" => Self::WhatValue,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MANIFESTS: [&str; 3] = [
        include_str!("../../../../skills/data/manifest.toml"),
        include_str!("../../../../skills/files/manifest.toml"),
        include_str!("../../../../skills/mail/manifest.toml"),
    ];

    #[test]
    fn a_step_takes_the_latest_rows_that_it_can() {
        let skills = MANIFESTS.into_iter().flat_map(|text| Package::parse(text).unwrap().skills).collect();
        let package = Package { skills, ..Package::default() };
        let text = "SELECT * FROM mail; mail.save_attachments to 'A'; mail.reply body 'Saved'";
        let Ok(Reply::Plan { plan, .. }) = Reply::read(text, &package) else { panic!("no plan") };
        assert_eq!(Vec::from_iter(plan.steps.iter().map(|step| step.from)), [None, None, Some(1)]);
    }
}
