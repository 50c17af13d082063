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

/// A step that cannot take what a change gave takes what that change took, as a reply takes the mail whose attachments were
/// saved. No step that only reads is passed over, since it may have been meant to narrow the rows.
fn with_sources(mut plan: Plan, package: &Package) -> Plan {
    let mut flows = Vec::new();
    let mut follows_a_change = false;
    for step in &mut plan.steps {
        let takes = package.manifest(&step.skill).map(|manifest| &manifest.takes);
        let is_stranded = matches!(takes, Some(Flow::Items(_))) && step.from.is_none() && flows.last() != takes;
        if is_stranded && follows_a_change && flows.iter().nth_back(1) == takes {
            step.from = Some(flows.len() - 1);
        }
        flows.push(package.flow_of(step, &flows));
        follows_a_change = package.acts(&step.skill);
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
    fn a_step_takes_the_rows_from_before_a_change_and_never_from_before_a_reading() {
        let skills = MANIFESTS.into_iter().flat_map(|text| Package::parse(text).unwrap().skills).collect();
        let package = Package { skills, ..Package::default() };
        let source_after = |between: &str| {
            let reply = Reply::read(&format!("SELECT * FROM mail; {between}; mail.reply body 'Done'"), &package);
            let Ok(Reply::Plan { plan, .. }) = reply else { panic!("no plan") };
            plan.steps[2].from
        };
        assert_eq!(["mail.save_attachments to 'A'", "mail.show"].map(source_after), [Some(1), None]);
    }
}
