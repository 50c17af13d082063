//! A send cannot be taken back. However a merge is cut short, nobody gets a mail twice and the record says who got one.

use std::collections::BTreeMap;

use serde_json::json;

use super::cuts::{survey, tell, trials};
use crate::support::{Mailbox, Person};

const GUESTS: [&str; 3] = ["ann@example.org", "max@example.org", "zoe@example.org"];

#[test]
fn a_merge_that_is_cut_short_and_resumed_sends_each_mail_at_most_once() {
    let person = Person::with(&["Lists/"]);
    let mailbox = Mailbox::of(&person, &[]);
    assert!(mailbox.add_to(&person, Mailbox::PASSWORD).status.success());
    person.expect("done", &["config", "set", "mail.hold_seconds", "0"]);
    person.write("Lists/guests.csv", format!("email\n{}\n", GUESTS.join("\n")));
    let plan = person.plan(&[("db.find", json!({"in": "Lists/guests.csv"})), ("mail.merge", json!({"body": "Hi."}))]);
    let command = ["run", &plan, "--yes"];
    let latest = || person.json(&["history", "--limit", "1"])[0].take();
    let cuts = survey(&person, &command, &mut fastrand::Rng::with_seed(8));
    let mut made = BTreeMap::new();
    let mut endings = BTreeMap::new();

    for cut in cuts.iter().cycle().take(trials(12, 250)) {
        let earlier = latest();
        let sent_earlier = mailbox.delivered().len();
        *made.entry(cut.make(&person, &command)).or_default() += 1;
        let mut task =
            Some(latest()).filter(|task| task["id"] != earlier["id"]).unwrap_or(json!({"status": "unrecorded"}));
        if task["status"] == "interrupted" {
            task = person.json(&["resume", task["id"].as_str().unwrap()]);
        }
        let status = task["status"].as_str().unwrap();
        let sent = mailbox.delivered().split_off(sent_earlier);
        let is_in_doubt = |guest| task["message"].as_str().unwrap().contains(&format!("{guest} may have been sent"));
        for guest in GUESTS {
            let expected = match status {
                "send_unknown" if is_in_doubt(guest) => 0..=1,
                "send_unknown" | "done" => 1..=1,
                _ => 0..=0,
            };
            assert!(
                expected.contains(&sent.iter().filter(|recipient| *recipient == guest).count()),
                "{cut:?}: {sent:?} {task}"
            );
        }
        person.expect("done", &["audit", "verify"]);
        *endings.entry(status.to_owned()).or_default() += 1;
    }
    tell(&cuts, &made, &endings);
}
