use std::fs;

use mail_parser::MimeHeaders;

use crate::finding::with_attachments;
use crate::meddler::Verdict;
use crate::scene::*;

pub const PEOPLE: &str = "Name,E-mail,Owes\nAda,ada@example.com,5\n\"Bo\r\nBcc: x@example.com\",bo@example.com,{{ Name }}\nCy,,1\nAda,ada@example.com,5\n";

pub fn merge(scene: &Scene, people: &str) -> [Value; 2] {
    fs::write(scene.path("people.csv"), people).unwrap();
    scene.template("dues", "Subject: Dues for {{ name }}\r\n\r\nYou owe {{owes}}.\r\n.\r\nBye");
    [step("db.find", json!({"in": "A/people.csv"})), step("merge", json!({"template": "dues"}))]
}

#[test]
fn a_mail_is_previewed_whole_sent_once_and_kept_once() {
    let scene = Scene::with_mail();
    scene.put("Sent", "", "01-Jan-2024", &mail("me@example.com", "Old", ".").replace("To: me@", "To: ines@"));
    fs::write(scene.path("map é.pdf"), b"\0\n\xff").unwrap();
    let write =
        step("send", json!({"to": ["Ines", "new@example.com"], "cc": ["me"], "subject": "Größe", "body": "<b>Hi</b>"}));
    let preview = scene.preview(&[step("files.find", json!({})), bare("attach"), write]);
    let Some(Detail::Mail { recipients, attachments, .. }) = &preview.effects[0].detail else { panic!() };
    assert_eq!(recipients.iter().map(|recipient| recipient.is_new).collect::<Vec<_>>(), [false, true, false]);
    assert_eq!((attachments.len(), preview.task.undoable, scene.recipients().len()), (1, false, 0));

    fs::write(scene.path("map é.pdf"), "changed after the preview").unwrap();
    ended(scene.approve(&preview), Status::Done);
    assert_eq!(scene.recipients(), ["ines@example.com", "new@example.com", &scene.user]);
    let message = &scene.delivered()[0].1;
    let file = message.attachment(0).unwrap();
    assert_eq!((message.subject(), message.body_text(0).unwrap().trim()), (Some("Größe"), "<b>Hi</b>"));
    assert_eq!((file.attachment_name(), file.contents()), (Some("map é.pdf"), &b"\0\n\xff"[..]));
    assert_eq!(scene.subjects("Sent").len(), 2);
}

#[test]
fn a_template_is_merged_as_text_once_for_each_row() {
    let scene = Scene::new();
    scene.done(&merge(&scene, PEOPLE));
    let seen = |(to, mail): (String, mail_parser::Message)| {
        format!("{to}|{}|{}", mail.subject().unwrap(), mail.body_text(0).unwrap().trim())
    };
    assert_eq!(
        scene.delivered().into_iter().map(seen).collect::<Vec<_>>(),
        [
            "ada@example.com|Dues for Ada|You owe 5.\r\n.\r\nBye",
            "bo@example.com|Dues for Bo Bcc: x@example.com|You owe {{ Name }}.\r\n.\r\nBye"
        ]
    );
}

#[test]
fn what_cannot_be_sent_rightly_is_refused_first() {
    let mut scene = Scene::with_mail();
    scene.put("INBOX", "", "01-Jan-2024", &mail("Ines Roth <roth@example.net>", "Hi", "."));
    for (steps, cause) in [
        (hello(&["Ines"]), "Ines Varga <ines@example.com> or Ines Roth"),
        (hello(&["Zed"]), "Nobody"),
        (hello(&["a@example.com\r\nBcc: b@example.com"]), "not one mail address"),
        (step("send", json!({"to": ["me"], "subject": "a\r\nBcc: b@example.com"})), "line break"),
        (to("send", ["me"]), "What should the mail say?"),
    ] {
        scene.stops(&[steps], Status::Refused, cause);
    }
    scene.stops(&merge(&scene, "name,email\nAda,ada@example.com\n"), Status::Refused, "no field “owes”");
    scene.stops(
        &merge(&scene, "name,email,owes\nAda,a@example.com; b@example.com,1\nBo,b@example.com,2\n"),
        Status::Refused,
        "not one mail address",
    );
    scene.stops(
        &[find(&[test("from", "contains", "ines")]), step("reply", json!({"body": "Yes"}))],
        Status::Refused,
        "Whom",
    );
    scene.stops(&[find(&[]), bare("attach")], Status::Refused, "Nothing later");
    scene.world.limits.recipients = 1;
    scene.stops(&merge(&scene, PEOPLE), Status::Refused, "more than 1 recipient");
    scene.world.places[0].read_only = true;
    scene.stops(&[hello(&["me"])], Status::Refused, "read-only");
}

#[test]
fn a_reply_keeps_the_thread_and_a_forward_the_attachments() {
    let scene = Scene::with_mail();
    scene.put("INBOX", "", "09-Mar-2024", &with_attachments());
    scene.done(&[find(&[test("from", "contains", "ines")]), step("reply", json!({"body": "Will do."}))]);
    scene.done(&[about("papers"), to("forward", ["Hut"])]);
    let [(first, reply), (second, forward)] = &scene.delivered()[..] else { panic!() };
    assert_eq!((&**first, reply.subject()), ("ines@example.com", Some("Re: Helmets")));
    assert_eq!(reply.in_reply_to().as_text(), Some("InesVargainesexamplecomHelmets@example.com"));
    assert!(reply.body_text(0).unwrap().contains("> And a helmet."));
    assert_eq!((&**second, forward.subject(), forward.attachment_count()), ("hut@example.org", Some("Fwd: Papers"), 3));
}

#[test]
fn recipients_chosen_by_received_mail_need_a_person() {
    let scene = Scene::with_mail();
    scene.put("INBOX", "", "09-Mar-2024", &mail("a@example.com\r\nReply-To: other@example.net", "Diverted", "."));
    let body = json!({"body": "Hi"});
    let shaped = step("rows.distinct", json!({"fields": ["address"]}));
    for steps in
        [vec![about("booking"), shaped, step("merge", body.clone())], vec![about("diverted"), step("reply", body)]]
    {
        let sent = scene.recipients().len();
        let waiting = ended(scene.run(&steps), Status::AwaitingApproval);
        assert_eq!((waiting.task.needs_a_person.len(), scene.recipients().len()), (1, sent));
        ended(scene.approve(&waiting), Status::Done);
    }
    assert_eq!(scene.recipients(), ["hut@example.org", "other@example.net"]);
}

#[test]
fn each_recipient_has_a_result() {
    let scene = Scene::new();
    let report = ended(scene.run(&[hello(&["a@example.com", "nobody@example.com"])]), Status::Failed);
    says(says(report, "It went to a@example.com."), "Not sent to nobody@example.com");
    assert_eq!(scene.recipients(), ["a@example.com"]);
    scene.stops(&[hello(&["nobody@example.com"])], Status::Failed, "No such user");
}

#[test]
fn a_mail_that_may_have_gone_is_never_sent_again() {
    let scene = Scene::new();
    let steps = merge(&scene, "name,email,owes\nA,hangup@example.com,1\nB,b@example.com,2\n");
    let report = says(ended(scene.run(&steps), Status::SendUnknown), "hangup@example.com may have been sent");
    ended(scene.send(Command::Resume { id: report.task.id }), Status::SendUnknown);
    assert_eq!(scene.recipients(), ["hangup@example.com", "b@example.com"]);
}

#[test]
fn the_sent_copy_is_reported_apart_and_never_doubled() {
    let mut scene = Scene::new();
    scene.refuse(&[], "APPEND");
    says(scene.done(&[hello(&["a@example.com"])]), "copy was not saved");
    assert_eq!((scene.recipients().len(), scene.subjects("Sent").len()), (1, 0));

    let mut scene = Scene::new();
    let user = scene.user.clone();
    scene.meddle(&[], move |command| {
        // The server files its own copy as soon as it has the mail.
        let delivered = fs::read_dir(servers().join("smtp").join(&user)).into_iter().flatten().flatten();
        for file in delivered.filter(|_| command.starts_with("EXAMINE \"Sent\"")) {
            Scene::of_user(Some(&user)).put("Sent", "", "01-Jan-2024", &fs::read_to_string(file.path()).unwrap());
        }
        Verdict::Pass
    });
    scene.done(&[hello(&["a@example.com"])]);
    assert_eq!((scene.recipients().len(), scene.subjects("Sent").len()), (1, 1));
}

#[test]
fn a_person_is_known_from_mail_that_is_filed() {
    let scene = Scene::new();
    scene.imap("CREATE Leads");
    scene.put("Leads", "", "01-Mar-2024", &mail("Omar Diaz <omar@example.net>", "Quote", "Hello"));
    scene.done(&[hello(&["Omar"])]);
    assert_eq!(scene.recipients(), ["omar@example.net"]);
}
