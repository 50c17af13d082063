//! Telling the person of a task that waits or has ended. Approving stays on this computer.

use crate::{Agent, Caller, PlaceKind, Report, Result, Ruling, Status, Task};

impl Agent {
    /// `caller` is who has just acted. Someone at the terminal or the window has seen the outcome already.
    pub(crate) fn tell_of(&self, report: &Report, caller: Caller) {
        let task = &report.task;
        #[cfg(feature = "otlp")]
        crate::otlp::export(task);
        let is_observed =
            task.status == Status::Previewed && task.verdict.as_ref().is_some_and(|it| it.ruling == Ruling::Observe);
        let is_unattended = matches!(caller, Caller::Routine | Caller::Agent);
        let has_ended = task.total_effects > 0 && task.approved_by.is_some() && task.status != Status::Held;
        let has_stumbled =
            caller == Caller::Routine && matches!(task.status, Status::Failed | Status::Refused | Status::NeedsAnswer);
        if !(is_observed || has_ended || has_stumbled || task.status == Status::AwaitingApproval) {
            return;
        }
        if is_unattended || is_observed {
            self.notify(report);
        }
        if self.post_status(task).is_err() {
            tracing::warn!(task = task.id, "its status was not posted");
        }
    }

    /// A desktop notification.
    pub fn notify(&self, Report { task, title, .. }: &Report) {
        let state = if task.status == Status::AwaitingApproval { "Waiting for your approval" } else { "Belay" };
        let language = self.language();
        let heading =
            task.by.as_ref().map_or_else(|| language.say(state), |by| format!("{by} · {}", language.say(state)));
        // Notification servers read markup in the body.
        let body = format!("{title}\n{}", language.say(&task.message))
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        if notify_rust::Notification::new().appname("Belay").icon("belay").summary(&heading).body(&body).show().is_err()
        {
            tracing::debug!(task = task.id, "no desktop took its notification");
        }
    }

    fn post_status(&self, task: &Task) -> Result<()> {
        let Some(name) = self.settings()?.notify.webhook else { return Ok(()) };
        let (world, text) = (self.world()?, format!("Belay task {}: {}", task.id, task.status.name()));
        Ok(belay_mail::tell(world.place(PlaceKind::Webhook, &name)?, &text, &world)?)
    }
}
