//! Waiting out the hold. It happens here, so that the executor stays free to cancel what is held.

use std::time::Duration;

use belay_executor::{Command, Stoppable, Watch};
use belay_message::message;
use jiff::Timestamp;

use crate::monitor::Relay;
use crate::{Agent, Consent, Monitor, Report, Result, Reversal, Status, Unattended, Update};

const LOOK_INTERVAL: Duration = Duration::from_millis(100);

impl Agent {
    /// Waits for as long as a task that this program approved is held, then sends. Stopping it is an undo.
    pub fn release(&self, id: &str, monitor: &dyn Monitor) -> Result<Report> {
        let relay = Relay(monitor);
        let watch = Stoppable::new(self.folder(), &relay);
        watch.works_on(&self.tasks.get(id)?.id);
        let start = Timestamp::now();
        while let Some(time) = self.show(id, 0)?.task.held_until.filter(|time| *time > Timestamp::now()) {
            if watch.is_cancelled() {
                self.reverse(
                    Reversal { id: Some(id.to_owned()), ..Reversal::default() },
                    Consent::IfNoConflict,
                    &Unattended,
                )?;
                return self.show(id, self.first_page());
            }
            let [done, total] = [Timestamp::now(), time].map(|moment| moment.duration_since(start).as_millis() as u64);
            monitor.update(Update { done, total: Some(total), ..Update::of(message!("progress-in-outbox")) });
            std::thread::sleep(LOOK_INTERVAL);
        }
        self.execute(Command::Release { id: id.to_owned() }, monitor)
    }

    /// Ends the hold of a task that this program approved.
    pub fn send_now(&self, id: &str, monitor: &dyn Monitor) -> Result<Report> {
        self.execute(Command::SendNow { id: id.to_owned() }, monitor)
    }

    pub fn outbox(&self) -> Result<Vec<Report>> {
        let mut held = self.tasks.records().with_status(Status::Held, self.audience())?;
        held.retain(|report| report.task.status == Status::Held);
        Ok(held)
    }
}
