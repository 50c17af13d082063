//! Mail with HTML, pictures and other mail in it.

use std::fs;

use mail_parser::MimeHeaders;

use crate::scene::*;

const HTML: &str = r#"<table><tr><td>Bunk</td><td>7</td><td>31.50</td></tr></table><a href="https://hut.example/b?id=9">Pay</a><img src="cid:map%40hut">"#;

fn booking() -> String {
    let text = format!(
        "From: Hut <hut@example.org>
Subject: Booking
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: multipart/related; boundary=inner

--inner
Content-Type: text/html; charset=utf-8

{HTML}
--inner
Content-Type: image/gif
Content-ID: <map@hut>
Content-Transfer-Encoding: base64

R0lG
--inner--
--outer
Content-Type: text/plain
Content-Disposition: inline; filename=rules.txt

No boots.
--outer
Content-Type: text/calendar; charset=iso-8859-1; method=REQUEST
Content-Disposition: attachment; filename=stay.ics
Content-Transfer-Encoding: base64

6Q==
--outer
Content-Type: message/rfc822

Subject: From the warden
Content-Type: multipart/mixed; boundary=deep

--deep
Content-Type: application/pdf; name=tariff.pdf

%PDF tariff
--deep--
--outer--
"
    );
    text.replace('\n', "\r\n")
}

fn with_booking() -> Scene {
    let scene = Scene::new();
    scene.put("INBOX", "", "01-Jan-2024", &booking());
    scene
}

#[test]
fn a_forward_has_all_that_the_original_had() {
    let scene = with_booking();
    scene.done(&[find(&[]), step("forward", json!({"to": ["bo@example.com"], "body": "<b>Look</b>"}))]);
    let sent = &scene.delivered()[0].1;
    let text = sent.body_text(0).unwrap();
    let html = sent.body_html(0).unwrap();
    assert!(html.contains(HTML) && html.contains("&lt;b&gt;Look") && html.contains("Hut &lt;hut@"), "{html}");
    assert!(text.contains("https://hut.example/b?id=9") && text.contains("31.50") && !text.contains("731"), "{text}");

    let [picture, rules, invitation, inner] = sent.attachments().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((picture.content_id(), picture.contents()), (Some("map@hut"), &b"GIF"[..]));
    assert_eq!(picture.content_type().unwrap().subtype(), Some("gif"));
    assert_eq!((rules.attachment_name(), rules.text_contents()), (Some("rules.txt"), Some("No boots.")));
    assert_eq!(invitation.content_type().unwrap().attribute("method"), Some("REQUEST"));
    assert_eq!(invitation.text_contents(), Some("é"));
    assert_eq!(inner.message().unwrap().attachment(0).unwrap().contents(), b"%PDF tariff");
}

#[test]
fn files_marked_inline_and_files_in_attached_mail_are_found_and_saved() {
    let scene = with_booking();
    assert_eq!(scene.found(&[test("attachments", "contains", "tariff.pdf")]), ["Booking"]);
    scene.done(&[find(&[]), step("save_attachments", json!({"to": "A/Papers", "only": "pdf"}))]);
    assert_eq!(fs::read_dir(scene.path("Papers")).unwrap().count(), 1);
    assert_eq!(fs::read(scene.path("Papers/tariff.pdf")).unwrap(), b"%PDF tariff");
    scene.done(&[find(&[]), to("save_attachments", "A")]);
    assert_eq!(fs::read(scene.path("rules.txt")).unwrap(), b"No boots.");
}

#[test]
fn absurd_html_is_still_read() {
    let scene = Scene::new();
    let openings = [
        "<div><blockquote><table><tr><td>\r\n".repeat(1000),
        "<table><tr><td colspan=4000000000 rowspan=4000000000>a<td colspan=18446744073709551615>b<tr><td colspan=0>"
            .into(),
        "<ol start=9223372036854775807><li>a<li>b</ol><ol start=-9223372036854775808><li><hr><pre>\t".into(),
    ];
    for html in &openings {
        scene.put("INBOX", "", "01-Jan-2024", &format!("Subject: Odd\r\nContent-Type: text/html\r\n\r\n{html} core"));
    }
    assert_eq!(scene.found(&[test("text", "contains", "core")]).len(), openings.len());
}

#[test]
fn every_effect_that_is_made_from_a_mail_has_its_key() {
    let scene = with_booking();
    let from_the_search = |skill: &str, args: Value| json!({"skill": skill, "from": 1, "args": args});
    let preview = scene.preview(&[
        find(&[]),
        to("save_attachments", "A"),
        from_the_search("mail.draft_reply", json!({"body": "Thanks"})),
        from_the_search("mail.forward", json!({"to": ["bo@example.com"]})),
        from_the_search("mail.trash", json!({})),
    ]);
    let keys: Vec<_> = preview.effects.iter().map(|effect| effect.item.as_deref()).collect();
    assert_eq!(keys, [Some("me/1 INBOX"); 8]);
}
