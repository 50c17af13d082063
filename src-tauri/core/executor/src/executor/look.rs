//! Trying a search, with nothing recorded.

use std::collections::BTreeSet;

use belay_message::message;
use belay_plan::{Cause, Package, Plan, Row, Thing};

use super::Executor;
use super::counting::add_impact;
use crate::policy::reach;
use crate::road::{Checked, key_of};
use crate::{Answer, Caller, Registry, Result, Ruling, Task, Watch, World};

pub struct Findings {
    /// The same for two searches of one table, or of one kind of thing.
    pub source: String,
    /// The key of each row's thing, or the cells of a row that stands for none.
    pub keys: BTreeSet<String>,
    /// What the rows are about, whichever cells they show. Totals are about no things.
    pub things: Option<BTreeSet<String>>,
    pub count: usize,
    pub answer: Option<Answer>,
}

impl Executor {
    /// Runs a plan that only reads, if the rules let `caller` do so without asking.
    pub fn look(&self, plan: &Plan, caller: Caller, world: &World, watch: &dyn Watch) -> Result<Findings> {
        let registry = &self.records.registry;
        let bound = Checked::check(plan, registry, &world.limits)?.bind(world)?;
        let mut task = Task { caller, reach: reach(plan, registry.package(), world), ..Task::default() };
        bound.reads().for_each(|(step, impact)| add_impact(&mut task, step, impact, 1));
        require_leave(&task, registry.package(), world)?;
        let (table, answer) = bound.finds(world, watch)?;
        let item = |row: &Row| row.item.clone().filter(|_| row.item::<Thing>().is_none());
        let key = |row: &Row| item(row).map_or_else(|| format!("{:?}", row.cells), |item| item.key());
        Ok(Findings {
            source: table.schema.source.map_or(table.schema.noun, |source| source.path),
            keys: table.rows.iter().map(key).collect(),
            things: table.rows.iter().map(key_of).collect(),
            count: table.rows.len(),
            answer,
        })
    }
}

impl Registry {
    /// Whether the rules let `caller` read what `plan` would, without asking. Nothing is read.
    pub fn admit_looking(&self, plan: &Plan, caller: Caller, world: &World) -> Result<()> {
        require_leave(
            &Task { caller, reach: reach(plan, self.package(), world), ..Task::default() },
            self.package(),
            world,
        )
    }
}

fn require_leave(task: &Task, package: &Package, world: &World) -> Result<()> {
    let ruling = world.rules.policy.as_ref().map(|policy| policy.judge(task, package).ruling);
    if matches!(ruling, Ok(Ruling::Deny | Ruling::Ask)) {
        return Err(Cause::Denied.because(message!("rules-forbid-looking")).into());
    }
    Ok(())
}
