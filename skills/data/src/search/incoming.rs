//! The rows that come to a step which takes them in parts.

use belay_executor::{Previewing, Result, Watch, World, hand_over};
use belay_message::Message;
use belay_plan::Table;
use belay_query::RowUse;

use super::ready::ReadyQuery;

const PARTS_WAITING: usize = 4;

pub struct Incoming {
    pub(super) table: Table,
    /// The query of the step before, if that has left it to be run.
    pub(super) query: Option<ReadyQuery>,
}

impl Incoming {
    /// `table` is what the step was given.
    pub fn of(table: Table, previewing: &mut Previewing) -> Self {
        Self { table, query: previewing.take_shared() }
    }

    /// All at once. They may lack their items.
    pub fn cells(self, previewing: &mut Previewing) -> Result<Table> {
        self.query.map_or(Ok(self.table), |mut query| query.rows(RowUse::Values, previewing))
    }

    /// Calls `take` at least once, while the rest are still being found. Returns the notes on how they were read.
    pub fn in_parts(
        self,
        world: &World,
        watch: &dyn Watch,
        mut take: impl FnMut(Table) -> Result<()> + Send,
    ) -> Result<Vec<Message>> {
        let Some(query) = self.query else { return take(self.table).map(|()| Vec::new()) };
        hand_over(PARTS_WAITING, |parts| query.send(parts, world, watch), take)
    }
}
