//! Sound input is mangled, and given to everything that Belay parses itself. `BELAY_FUZZ` is how many cases each gets.

use belay_agent::{Consent, Status, TaskView, Template, Unattended};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::{Scene, office};

const SPLINTERS: &str = "{|}|(|)|\"|'|/|..|.|,|;|-|%|*|:|\\|\n|\r|\t| |\0|\u{202e}|\u{feff}|é|İ|ß|把|🪢|0|-1|1e309|0.1|\
    99999999999999999999999999999999|9999-12-31|0000-01-01|2024-02-30|31/12/99|Q5|T25:61|days ago|years ago|last|{n:99}|GB|$|{{|{%";

fn cases(mut each: impl FnMut(&mut Rng)) {
    let count = std::env::var("BELAY_FUZZ").map_or(300, |count| count.parse().unwrap());
    (0..count).for_each(|seed| each(&mut Rng::with_seed(seed)));
}

fn mangled(text: &str, dice: &mut Rng) -> String {
    let (mut letters, splinters): (Vec<_>, Vec<_>) = (text.chars().collect(), SPLINTERS.split('|').collect());
    for _ in 0..dice.usize(1..4) {
        let start = dice.usize(..=letters.len());
        let end = dice.usize(start..=letters.len().min(start + 4));
        letters.splice(start..end, dice.choice(&splinters).unwrap().chars());
    }
    letters.into_iter().collect()
}

fn mangle(value: &mut Value, dice: &mut Rng) {
    match value {
        _ if dice.u8(..40) == 0 => {
            *value =
                dice.choice([json!(null), json!(u64::MAX), json!(-1e308), json!([]), json!({}), json!("")]).unwrap();
        }
        Value::String(text) if dice.u8(..3) == 0 => *text = mangled(text, dice),
        Value::Array(items) => items.iter_mut().for_each(|item| mangle(item, dice)),
        Value::Object(fields) => {
            let is_free = |name: &String| !["skill", "op", "in", "field"].contains(&name.as_str());
            fields.iter_mut().filter(|(name, _)| is_free(name)).for_each(|(_, field)| mangle(field, dice));
        }
        _ => {}
    }
}

fn preview(scene: &Scene, steps: &Value) -> TaskView {
    scene.agent.run(json!({"steps": steps}).to_string().as_bytes(), Consent::DryRun, &Unattended).unwrap().task
}

fn sound_plans() -> Vec<Value> {
    let step = |skill: &str, args: Value| json!({"skill": skill, "args": args});
    let find = |skill, place: &str, field: &str, op: &str, value: &str| {
        step(skill, json!({"in": place, "where": [{"field": field, "op": op, "value": value}]}))
    };
    let orders = || find("db.find", "bakery.orders", "order_date", "<", "2031-Q1");
    let files = || find("files.find", "Documents", "size", "<", "1.5 MB");
    vec![
        json!([files(), step("files.rename", json!({"to": "{year(modified)}-{n:3}"}))]),
        json!([files(), step("files.move", json!({"to": "Backup/old"}))]),
        json!([
            find("files.find", "Documents", "modified", ">", "30 days ago"),
            step("rows.limit", json!({"count": 1}))
        ]),
        json!([files(), step("files.replace_in_name", json!({"old": "notes", "new": "memo"}))]),
        json!([orders(), step("rows.compute", json!({"name": "x", "formula": "{total} * (1 + 0.2) / 3"}))]),
        json!([orders(), step("rows.sum", json!({"field": "total", "by": "month(order_date)"}))]),
        json!([orders(), step("db.update", json!({"set": {"order_date": "2025-03-01T09:30", "total": "12.50"}}))]),
        json!([orders(), step("report.export", json!({"name": "orders.xlsx", "in": "Backup"}))]),
    ]
}

#[test]
fn a_mangled_plan_is_previewed_or_refused() {
    let scene = office();
    let plans = sound_plans();
    let mut previewed = 0;
    for steps in &plans {
        let task = preview(&scene, steps);
        assert_ne!(task.status, Status::Refused, "{steps}: {}", task.message);
    }
    cases(|dice| {
        let mut plan = json!({"steps": dice.choice(&plans)});
        mangle(&mut plan["steps"], dice);
        let text = if dice.u8(..10) == 0 { mangled(&plan.to_string(), dice) } else { plan.to_string() };
        let task = scene.agent.run(text.as_bytes(), Consent::DryRun, &Unattended).expect(&text).task;
        assert!(matches!(task.status, Status::Done | Status::Previewed | Status::Refused), "{text}: {}", task.message);
        previewed += usize::from(task.status != Status::Refused);
    });
    assert!(previewed > 50, "{previewed}");
}

#[test]
fn a_mangled_sheet_is_read_or_refused() {
    let scene = office();
    let mut read = 0;
    cases(|dice| {
        let sheet = mangled(
            dice.choice([include_str!("office/card.csv"), include_str!("office/volunteers.csv")]).unwrap(),
            dice,
        );
        scene.write("Accounts/odd.csv", &sheet);
        let plan = br#"{"steps": [{"skill": "db.find", "args": {"in": "Accounts/odd.csv"}}]}"#;
        let task = scene.agent.run(plan, Consent::Ask, &Unattended).expect(&sheet).task;
        assert!(matches!(task.status, Status::Done | Status::Refused), "{sheet}: {}", task.message);
        read += usize::from(task.status == Status::Done);
    });
    assert!(read > 50, "{read}");
}

#[test]
fn a_mangled_policy_is_read_or_its_line_is_named() {
    let scene = office();
    let mut read = 0;
    cases(|dice| {
        let policy = "[limits]\nfiles = 5\n[levels]\nread = [1, 2]\n[[rule]]\nskill = \"files.*\"\nverdict = \"ask\"\n";
        let policy = mangled(policy, dice);
        match scene.agent.compare_rules(&policy) {
            Ok(_) => read += 1,
            Err(error) => assert!(error.to_string().contains("broken at line"), "{policy}: {error}"),
        }
    });
    assert!(read > 0);
}

#[test]
fn a_mangled_template_is_filled_or_refused() {
    let scene = office().with_mail("");
    let mut filled = 0;
    scene.write("Accounts/due.csv", "name,email,due\nKim,kim@example.org,5\n");
    let merge = json!({"skill": "mail.merge", "args": {"template": "odd"}});
    let steps = json!([{"skill": "db.find", "args": {"in": "Accounts/due.csv"}}, merge]);
    cases(|dice| {
        let text = mangled("Subject: For {{ name }}\n\nDear {{ name }}, {% if due %}pay{% endif %}.", dice);
        scene.agent.save_template(&Template { name: "odd".into(), text: text.clone() }).unwrap();
        let task = preview(&scene, &steps);
        assert!(matches!(task.status, Status::Previewed | Status::Refused), "{text}: {}", task.message);
        filled += usize::from(task.status == Status::Previewed);
    });
    assert!(filled > 10, "{filled}");
}

#[test]
fn mangled_mails_are_all_listed_and_their_attachments_get_sound_names() {
    let sound = "From: =?utf-8?q?Z=C3=BC?= <z@example.org>\r\nSubject: =?utf-8?b?UsOpcw==?=\r\nDate: 5 Mar 2024 10:00 +0100\r\n\
        Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: text/html\r\n\r\n<p>Hi</p>\r\n--b\r\n\
        Content-Disposition: attachment; filename*=utf-8''a%20long%20name.pdf\r\n\r\nText\r\n--b--\r\n";
    let mut mails = Vec::new();
    cases(|dice| mails.push(("INBOX", mangled(sound, dice).replace('\0', ""))));
    let count = mails.len();
    let scene = Scene::new().with(&["Box/"]).with_mails(mails);
    let listed = preview(&scene, &json!([{"skill": "mail.find"}]));
    assert_eq!(scene.agent.rows(&listed.id, None, 0, 0).unwrap().total_rows, count, "{}", listed.message);

    let saving = json!([{"skill": "mail.find"}, {"skill": "mail.save_attachments", "args": {"to": "Box"}}]);
    let saved = scene.agent.show(&preview(&scene, &saving).id, usize::MAX).unwrap();
    assert!(saved.effects.len() > count / 3, "{}", saved.task.message);
    for effect in saved.effects {
        let name = effect.summary.split_once("Box/").unwrap().1;
        assert!(!name.contains(|letter: char| letter == '/' || letter.is_control()), "{}", effect.summary);
    }
}
