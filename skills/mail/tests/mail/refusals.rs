//! An SMTP server that puts mail off, limits it or turns it down.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::scene::*;
use crate::sending::merge;

fn addresses(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("guest{number}@example.com")).collect()
}

fn merge_to(scene: &Scene, addresses: &[String]) -> [Value; 2] {
    let rows: String = addresses.iter().map(|address| format!("A,{address},1\n")).collect();
    merge(scene, &format!("name,email,owes\n{rows}"))
}

/// The server gives `answer` to lines that start with `lead`, until the switch that is returned is turned off.
fn troubled(scene: &mut Scene, lead: &'static str, answer: &'static str) -> Arc<AtomicBool> {
    let is_troubled = Arc::new(AtomicBool::new(true));
    let switch = is_troubled.clone();
    scene.meddle_with_smtp(move |line| (line.starts_with(lead) && is_troubled.load(Relaxed)).then(|| answer.into()));
    switch
}

fn resume(scene: &Scene, report: &Report) -> Report {
    scene.send(Command::Resume { id: report.task.id.clone() })
}

#[test]
fn a_mail_that_is_put_off_at_any_point_gives_the_reason_and_goes_once_on_resume() {
    let troubles = [
        ("GREETING", "421 Come back soon", "421 Come back soon"),
        ("GREETING", "", "connection was lost"),
        ("AUTH", "454 Directory is down", "454 Directory is down"),
        ("MAIL", "451 Slow down", "451 Slow down"),
        ("RCPT", "450 Greylisted", "450 Greylisted"),
        ("RCPT", "", "connection was lost"),
        ("DATA", "452 Disk is full", "452 Disk is full"),
        (".", "451 Scanner is down", "451 Scanner is down"),
    ];
    std::thread::scope(|scope| {
        for (lead, answer, reason) in troubles {
            scope.spawn(move || {
                let mut scene = Scene::new();
                let is_troubled = troubled(&mut scene, lead, answer);
                let report = says(ended(scene.run(&[hello(&["a@example.com"])]), Status::Interrupted), reason);
                assert!(!report.task.message.contains("may have") && !report.task.message.contains("password"));
                assert_eq!((scene.recipients().len(), scene.subjects("Sent").len()), (0, 0));
                is_troubled.store(false, Relaxed);
                ended(resume(&scene, &report), Status::Done);
                assert_eq!((scene.recipients(), scene.subjects("Sent").len()), (vec!["a@example.com".into()], 1));
            });
        }
    });
}

#[test]
fn resume_reaches_only_the_recipient_who_was_put_off_and_keeps_one_copy() {
    let mut scene = Scene::new();
    let is_troubled = troubled(&mut scene, "RCPT TO:<full@", "452 4.2.2 Mailbox is full");
    let report = scene.run(&[hello(&["a@example.com", "full@example.com", "b@example.com"])]);
    let report =
        says(ended(report, Status::Interrupted), "Not yet sent to full@example.com: 452 4.2.2 Mailbox is full");
    (0..20).for_each(|_| scene.put("Sent", "", "01-Jan-2024", &mail("me@example.com", "Later", ".")));
    ended(resume(&scene, &report), Status::Interrupted);
    is_troubled.store(false, Relaxed);
    ended(resume(&scene, &report), Status::Done);
    assert_eq!(scene.recipients(), ["a@example.com", "b@example.com", "full@example.com"]);
    assert_eq!(scene.subjects("Sent").len(), 21);
}

#[test]
fn limits_on_a_connection_and_on_a_mail_need_no_resume() {
    for (counted, reset_by, answer) in
        [("MAIL", "GREETING", "421 Enough"), ("RCPT", "MAIL", "452 Too many"), ("RCPT", "MAIL", "552 Too many")]
    {
        let mut scene = Scene::new();
        let count = AtomicUsize::new(0);
        let guests = addresses(7);
        scene.meddle_with_smtp(move |line| {
            if line.starts_with(reset_by) {
                count.store(0, Relaxed);
            }
            (line.starts_with(counted) && count.fetch_add(1, Relaxed) >= 2).then(|| answer.into())
        });
        let copies = if counted == "MAIL" {
            scene.done(&merge_to(&scene, &guests));
            guests.len()
        } else {
            scene.done(&[step("send", json!({"to": guests, "body": "Hello"}))]);
            1
        };
        assert_eq!((scene.recipients(), scene.subjects("Sent").len()), (guests, copies));
    }
}

#[test]
fn a_server_that_puts_everything_off_is_not_asked_for_every_mail() {
    let mut scene = Scene::new();
    let guests = addresses(30);
    let connections = Arc::new(AtomicUsize::new(0));
    let counter = connections.clone();
    scene.meddle_with_smtp(move |line| {
        (line == "GREETING" && counter.fetch_add(1, Relaxed) < 6).then(|| "421 Come back soon".into())
    });
    let report = ended(scene.run(&merge_to(&scene, &guests)), Status::Interrupted);
    assert_eq!(connections.load(Relaxed), 6);
    ended(resume(&scene, &report), Status::Done);
    assert_eq!(scene.recipients(), guests);
}

#[test]
fn a_final_refusal_gives_its_reason_without_the_password() {
    for lead in ["GREETING", "MAIL", "DATA", "."] {
        let mut scene = Scene::new();
        troubled(&mut scene, lead, "554 Blocked for app-secret");
        scene.stops(&[hello(&["a@example.com"])], Status::Failed, "554 Blocked for …");
    }
    let mut scene = Scene::new();
    scene.meddle_with_smtp(|line| line.starts_with("AUTH").then(|| format!("535 Bad: {line}")));
    scene.stops(&[hello(&["a@example.com"])], Status::Failed, "535 Bad: AUTH PLAIN ….");
}

#[test]
fn a_connection_lost_in_the_middle_of_the_text_has_sent_nothing() {
    let mut scene = Scene::new();
    std::fs::write(scene.path("large.bin"), vec![7; 12_000_000]).unwrap();
    troubled(&mut scene, "Subject:", "");
    let report = scene.run(&[step("files.find", json!({})), bare("attach"), hello(&["a@example.com"])]);
    says(ended(report, Status::Interrupted), "Not yet sent to a@example.com");
}

#[test]
fn what_the_server_announces_is_respected() {
    let mut scene = Scene::new();
    scene.meddle_with_smtp({
        let greetings = AtomicUsize::new(0);
        // The real server must hear one greeting in each connection.
        move |line| {
            let is_repeated = line.starts_with("EHLO") && greetings.fetch_add(1, Relaxed) % 2 == 1;
            assert!(!line.contains("SMTPUTF8") && line.is_ascii(), "{line}");
            is_repeated.then(|| "250-localhost\n250 SIZE 2000".into())
        }
    });
    let long = step("send", json!({"to": ["a@example.com"], "body": "word ".repeat(500)}));
    scene.stops(&[long], Status::Failed, "the server takes 2.0 KB at most");
    scene.done(&[hello(&["hut@münchen.example"])]);
    assert_eq!(scene.recipients(), ["hut@xn--mnchen-3ya.example"]);
}
