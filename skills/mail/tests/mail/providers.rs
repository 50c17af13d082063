//! Servers with the habits of 163, QQ and Exchange, and with folders in other languages.

use crate::meddler::Verdict;
use crate::scene::*;

/// Every search for text gives what `criterion` gives.
fn answering_text_searches_with(criterion: &'static str) -> Scene {
    let mut scene = Scene::with_mail();
    scene.meddle(&[], move |command| match command.starts_with("UID SEARCH") && command.contains('"') {
        true => Verdict::Rewrite(format!("UID SEARCH {criterion}")),
        false => Verdict::Pass,
    });
    scene
}

#[test]
fn a_server_whose_text_search_is_broken_gives_the_right_mail_and_one_sent_copy() {
    for criterion in ["NOT ALL", "ALL"] {
        let scene = answering_text_searches_with(criterion);
        assert_eq!(scene.found(&[test("from", "contains", "varga")]), ["Helmets", "Rope order"]);
        assert_eq!(scene.found(&[test("text", "contains", "bunk")]), ["Booking"]);
        let either = json!({"any": [test("subject", "contains", "rope"), test("flagged", "=", true)]});
        assert_eq!(scene.found(&[either]), ["Booking", "Rope order"]);
        scene.done(&[hello(&["a@example.com"])]);
        scene.done(&[hello(&["b@example.com"])]);
        assert_eq!(scene.subjects("Sent").len(), 2);
    }
}

#[test]
fn a_server_that_refuses_utf8_searches_still_finds_any_script() {
    let mut scene = Scene::with_mail();
    scene.put(
        "INBOX",
        "",
        "01-Jan-2024",
        &mail("wang@example.cn", "Bill\r\nContent-Type: text/plain; charset=utf-8", "请查收"),
    );
    scene.refuse(&[], "UID SEARCH CHARSET");
    assert_eq!(scene.found(&[test("text", "contains", "查收")]), ["Bill"]);
    scene.changes(&[about("helmets"), bare("trash")]);
}

#[test]
fn special_folders_are_known_by_name_in_other_languages() {
    for (trash, junk, sent) in [
        ("Papelera", "Correo no deseado", "Elementos enviados"),
        ("&BBoEPgRABDcEOAQ9BDA-", "&BCEEPwQwBDw-", "Posta inviata"),
    ] {
        let mut scene = Scene::with_mail();
        for folder in [trash, junk, sent] {
            scene.imap(&format!("CREATE \"{folder}\""));
        }
        scene.put(junk, "", "01-Jan-2024", &mail("x@example.net", "Prize", "."));
        // The marked folders of the test server are kept out of sight.
        let listing = format!(r#"LIST "" ("INBOX" "{trash}" "{junk}" "{sent}")"#);
        scene.meddle(&[], move |command| match command.starts_with("LIST") {
            true => Verdict::Rewrite(listing.clone()),
            false => Verdict::Pass,
        });
        scene.done(&[find(&[]), bare("trash")]);
        scene.done(&[hello(&["a@example.com"])]);
        assert_eq!([trash, junk, sent].map(|folder| scene.subjects(folder).len()), [3, 1, 1]);
    }
}

#[test]
fn a_server_that_hangs_up_is_quoted_without_the_password() {
    let mut scene = Scene::with_mail();
    scene.meddle(&[], |_| Verdict::Leave("* BYE 登录太频繁 app-secret"));
    scene.stops(&[find(&[])], Status::Failed, "“登录太频繁 …”");
}
