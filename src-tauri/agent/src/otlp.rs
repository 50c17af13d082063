//! Sends a task's trace to an OpenTelemetry collector, as OTLP over HTTP in JSON. It holds ids and times alone.

use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::{TaskView, TraceEntry, name_of};

const PATIENCE: Duration = Duration::from_secs(2);
const ERROR: u8 = 2;

pub fn export(task: &TaskView) {
    let Ok(endpoint) = std::env::var("OTEL_EXPORTER_OTLP_ENDPOINT") else { return };
    let id = |part: &str, digits: usize| {
        blake3::hash(format!("{} {} {part}", task.id, task.created).as_bytes()).to_hex()[..digits].to_owned()
    };
    let times = |entry: &TraceEntry| {
        (entry.ended.as_nanosecond() - i128::from(entry.micros) * 1000, entry.ended.as_nanosecond())
    };
    let span = |name: &str, parent: String, (start, end): (i128, i128), passed: bool| {
        json!({"traceId": id("", 32), "spanId": id(name, 16), "parentSpanId": parent, "name": name,
            "startTimeUnixNano": start.to_string(), "endTimeUnixNano": end.to_string(), "status": {"code": if passed { 0 } else { ERROR }},
            "attributes": [text("belay.task", &task.id), text("belay.status", &task.status.name())]})
    };
    let Some(whole) = task.trace.iter().map(times).reduce(|all, entry| (all.0.min(entry.0), all.1.max(entry.1))) else {
        return;
    };
    let stages = task.trace.iter().map(|entry| span(&name_of(entry.stage), id("task", 16), times(entry), entry.passed));
    let spans: Vec<_> = stages.chain([span("task", String::new(), whole, true)]).collect();
    let body = json!({"resourceSpans": [{"resource": {"attributes": [text("service.name", "belay")]}, "scopeSpans": [{"spans": spans}]}]});
    let request = ureq::post(format!("{}/v1/traces", endpoint.trim_end_matches('/')))
        .config()
        .timeout_global(Some(PATIENCE))
        .build();
    if request.content_type("application/json").send(body.to_string()).is_err() {
        tracing::warn!(task = task.id, "its trace was not exported");
    }
}

fn text(key: &str, value: &str) -> Json {
    json!({"key": key, "value": {"stringValue": value}})
}
