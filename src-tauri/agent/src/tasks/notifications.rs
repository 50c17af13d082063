//! Telling the person of a task that waits or has ended. Approving stays on this computer.

use belay_message::message;

use crate::{Agent, Audience, Caller, PlaceKind, Report, Result, Ruling, Status, TaskView};

impl Agent {
    /// `caller` is who has just acted. Someone at the terminal or the window has seen the outcome already.
    pub(crate) fn tell_of(&self, report: &Report, caller: Caller) {
        let task = &report.task;
        #[cfg(feature = "otlp")]
        crate::otlp::export(task);
        let is_observed = task.status == Status::Previewed
            && task.verdict.as_ref().is_some_and(|verdict| verdict.ruling == Ruling::Observe);
        let is_unattended = matches!(caller, Caller::Routine | Caller::Agent);
        let has_ended = task.total_effects > 0 && task.approved_by.is_some() && task.status != Status::Held;
        let went_wrong =
            caller == Caller::Routine && matches!(task.status, Status::Failed | Status::Refused | Status::NeedsAnswer);
        if !(is_observed || has_ended || went_wrong || task.status == Status::AwaitingApproval) {
            return;
        }
        if is_unattended || is_observed {
            self.notify(report);
        }
        if self.post_status(task).is_err() {
            tracing::warn!(task = task.id, "its status was not posted");
        }
    }

    /// A desktop notification. It is in the person's language, whichever face gives it.
    pub fn notify(&self, report: &Report) {
        let id = &report.task.id;
        let audience = Audience { language: self.language(), ..self.audience() };
        let translated = self.tasks.records().report(id, 0, audience);
        let Report { task, title, .. } = translated.as_ref().unwrap_or(report);
        let state = match report.task.status {
            Status::AwaitingApproval => audience.say(&message!("notification-waiting")),
            _ => "Belay".to_owned(),
        };
        let heading = match &task.by {
            Some(by) => format!("{by} · {state}"),
            None => state,
        };
        // Notification servers read markup in the body.
        let body = format!("{title}\n{}", task.message).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        if notify_rust::Notification::new().appname("Belay").icon("belay").summary(&heading).body(&body).show().is_err()
        {
            tracing::debug!(task = id, "no desktop took its notification");
        }
    }

    fn post_status(&self, task: &TaskView) -> Result<()> {
        let Some(name) = self.configuration.settings()?.notify.webhook else { return Ok(()) };
        let world = self.configuration.world()?;
        let text = format!("Belay task {}: {}", task.id, task.status.name());
        Ok(belay_mail::tell(world.place(PlaceKind::Webhook, &name)?, &text, &world)?)
    }
}
