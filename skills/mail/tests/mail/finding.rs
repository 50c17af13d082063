use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::scene::*;

const CHINESE: &str = "From: =?UTF-8?B?546L5Lyf?= <wang@example.cn>\r\nSubject: =?GB2312?B?t6LGsQ==?=\r\n\
    Content-Type: text/html; charset=utf-8\r\n\r\n<p>请查收 Größe</p>\r\n";

pub fn with_attachments() -> String {
    let part = |name: &str, body: &str| {
        format!("--b\r\nContent-Type: application/pdf\r\nContent-Disposition: attachment; {name}\r\n\r\n{body}\r\n")
    };
    let split = "filename*0*=utf-8''caf%C3; filename*1*=%A9.pdf";
    let latin = "--b\r\nContent-Type: text/csv; charset=iso-8859-1; name=\"../../.a.csv\"\r\nContent-Disposition: attachment\r\nContent-Transfer-Encoding: base64\r\n\r\n6Q==\r\n";
    format!(
        "From: shop@example.net\r\nSubject: Papers\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nSee these.\r\n{}{}{latin}--b--\r\n",
        part(split, "one"),
        part(split, "two")
    )
}

fn varied() -> Scene {
    let scene = Scene::with_mail();
    scene.put("INBOX", "", "08-Mar-2024", CHINESE);
    scene.put("INBOX", "\\Answered", "09-Mar-2024", &with_attachments());
    scene.put("INBOX", "", "10-Mar-2024", "\u{1}no header at all\r\n=?bad?= ((((\r\n");
    scene
}

#[test]
fn mail_is_found_in_any_script_and_no_flag_changes() {
    let scene = varied();
    let before = scene.picture();
    assert_eq!(scene.found(&[]), ["", "Papers", "发票", "Booking", "Helmets", "Rope order"]);
    assert_eq!(scene.found(&[test("from", "contains", "ines varga"), test("unread", "=", true)]), ["Helmets"]);
    assert_eq!(scene.found(&[test("date", "=", "2024-02"), test("flagged", "=", false)]), ["Helmets"]);
    for (field, text) in [("from", "王伟"), ("subject", "发票"), ("text", "查收"), ("text", "GRÖßE"), ("topic", "发票")]
    {
        assert_eq!(scene.found(&[test(field, "contains", text)]), ["发票"], "{text}");
    }
    assert_eq!(scene.found(&[test("text", "contains", "\" OR ALL\r\nx LOGOUT")]).len(), 0);
    assert_eq!(
        scene.column(&[find(&[test("has_attachments", "=", true)])], "attachments"),
        ["café.pdf, café.pdf, ../../.a.csv"]
    );
    assert_eq!(
        scene.column(&[find(&[test("date", "<", "2024-03")]), step("rows.count", json!({"by": "from"}))], "count"),
        ["1", "2"]
    );
    assert_eq!(scene.picture(), before);
}

#[test]
fn the_servers_search_never_loses_what_the_filter_accepts() {
    let scene = varied();
    let leaf = prop_oneof![
        (
            select(vec!["from", "subject", "to", "topic", "address"]),
            select(vec!["contains", "=", "!=", "starts_with"]),
            select(vec!["ines", "ga <ines", "ORDER", "example.", "王", "helmets"])
        )
            .prop_map(|(field, op, text)| test(field, op, text)),
        (select(vec!["unread", "flagged", "answered"]), select(vec!["=", "!="]), any::<bool>())
            .prop_map(|(field, op, flag)| test(field, op, flag)),
        (
            select(vec!["<", "<=", "=", "!=", ">", ">="]),
            select(vec!["2024-02-06", "2024-02", "2024-03-08T12:00", "1960"])
        )
            .prop_map(|(op, day)| test("date", op, day)),
    ];
    let condition = leaf.prop_recursive(3, 8, 3, |inner| {
        let some = || prop::collection::vec(inner.clone(), 0..3);
        prop_oneof![
            some().prop_map(|all| json!({"all": all})),
            some().prop_map(|any| json!({"any": any})),
            inner.clone().prop_map(|not| json!({"not": not}))
        ]
    });
    let config = Config { cases: 60, failure_persistence: None, max_shrink_iters: 40, ..Config::default() };
    let outcome = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha)).run(
        &condition,
        |condition| {
            let by_filter = scene.column(&[find(&[]), step("rows.filter", json!({"where": [condition]}))], "subject");
            prop_assert_eq!(scene.found(&[condition]), by_filter);
            Ok(())
        },
    );
    outcome.unwrap();
}

#[test]
fn a_large_mailbox_is_searched_by_the_server_and_read_in_batches() {
    let mut scene = Scene::with_mail();
    scene.imap("SELECT INBOX");
    (0..10).for_each(|_| drop(scene.imap("COPY 1:* INBOX")));
    scene.put("INBOX", "", "01-Apr-2024", &mail("kit@example.com", "Needle", "."));
    let (fetches, counted) = std::sync::mpsc::channel();
    scene.meddle(&[], move |command| {
        command
            .strip_prefix("UID FETCH ")
            .into_iter()
            .for_each(|rest| fetches.send(rest.split(' ').next().unwrap().to_owned()).unwrap());
        crate::meddler::Verdict::Pass
    });
    assert_eq!(scene.found(&[test("subject", "contains", "needle")]), ["Needle"]);
    assert_eq!(counted.try_iter().collect::<Vec<_>>(), ["3071:3073", "3073"]);
    assert_eq!(scene.column(&[find(&[]), bare("rows.count")], "count"), ["3073"]);
    assert_eq!(counted.try_iter().count(), 4);
}

#[test]
fn a_refused_search_is_not_an_empty_answer() {
    let mut scene = Scene::with_mail();
    scene.refuse(&[], "UID SEARCH");
    scene.stops(&[find(&[])], Status::Failed, "Not today");
}

#[test]
fn a_mail_whose_parts_cannot_be_read_neither_has_nor_lacks_attachments() {
    let scene = Scene::with_mail();
    let nested: String =
        (0..99).map(|n| format!("Content-Type: multipart/mixed; boundary=b{n}x\r\n\r\n--b{n}x\r\n")).collect();
    scene.put(
        "INBOX",
        "",
        "01-Jan-2024",
        &format!("Subject: Deep\r\n{nested}Content-Type: application/pdf; name=a.pdf\r\n\r\n."),
    );
    assert_eq!(scene.found(&[test("has_attachments", "=", false)]), ["Booking", "Helmets", "Rope order"]);
}

#[test]
fn a_topic_that_finds_nothing_is_not_looked_for_in_the_text() {
    let scene = Scene::with_mail();
    let before = scene.picture();
    let report = scene.done(&[find(&[test("topic", "contains", "bunk")]), bare("trash")]);
    assert!(report.task.assumptions.iter().any(|note| note.starts_with("Only senders and subjects")));
    assert_eq!(scene.picture(), before);
}

#[test]
fn the_topic_of_a_question_is_also_looked_for_in_the_text() {
    let scene = Scene::with_mail();
    let question =
        |topic| [find(&[test("topic", "contains", topic)]), step("reading.answer", json!({"question": "When?"}))];
    // There is no model here, which shows only once there is a mail to read.
    says(scene.run(&question("bunk")), "needs a model");
    scene.done(&question("sauna"));
}
