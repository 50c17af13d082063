//! Reading, answering and leaving mail.

use super::{says, shown};
use crate::support::{Mailbox, Person, model_turn};

const MAILS: [&str; 6] = [
    "From: Ines <ines@example.org>\nSubject: Keys\nMessage-ID: <keys@example.org>\n\nWhen can I have the keys?",
    "From: 王芳 <wang@example.org>\nSubject: 样品\nContent-Type: text/plain; charset=utf-8\n\n样品周五寄出。",
    "From: Bank <no-reply@bank.example>\nSubject: Statement\n\nYour bank account has a balance of 310.20.",
    "From: Lamps <news@lamps.example>\nSubject: Sale\nList-Unsubscribe: <mailto:leave@lists.example?subject=stop>\n\nBuy.",
    "From: Rugs <news@rugs.example>\nSubject: Sale\nList-Unsubscribe: <https://rugs.example/leave>\n\
     List-Unsubscribe-Post: List-Unsubscribe=One-Click\n\nBuy.",
    "From: Bot <noreply@example.org>\nSubject: Papers\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nSee inside.\n--b\n\
     Content-Type: text/plain\nContent-Disposition: attachment; filename=a.txt\nContent-Transfer-Encoding: base64\n\n\
     d2FscnVz\n--b--",
];

fn with_mail() -> (Person, Mailbox) {
    let person = Person::with(&["Papers/"]);
    let mailbox = Mailbox::added_to(&person, &MAILS);
    (person, mailbox)
}

#[test]
fn a_reply_joins_its_thread_and_the_mail_needs_none_after_it() {
    let (person, _) = with_mail();
    let waiting =
        || shown(&person.carry_out("done", "SELECT * FROM mail WHERE needs_reply ORDER BY subject"), &["subject"]);
    assert_eq!(waiting(), ["Keys", "样品"]);
    person.approve("SELECT * FROM mail WHERE sender LIKE '%Ines%'; mail.reply body 'They will be with you today.'");
    assert_eq!(waiting(), ["样品"]);
    let thread = person.carry_out("done", "SELECT * FROM mail WHERE sender LIKE '%Ines%'; mail.show thread true");
    assert_eq!(shown(&thread, &["subject"]), ["Keys", "Re: Keys"]);
    says(&thread, "They will be with you today.");
}

#[test]
fn a_mail_is_shown_and_found_by_its_attachment() {
    let (person, _) = with_mail();
    let read =
        person.carry_out("done", "SELECT * FROM mail WHERE sender LIKE '%王芳%' ORDER BY date DESC LIMIT 1; mail.show");
    assert_eq!(shown(&read, &["text"]), ["样品周五寄出。"]);
    assert_eq!(
        shown(&person.carry_out("done", "SELECT * FROM mail WHERE content LIKE '%walrus%'"), &["subject"]),
        ["Papers"]
    );
}

#[test]
fn leaving_a_list_needs_a_person_and_goes_to_its_own_address() {
    let (person, mailbox) = with_mail();
    let leave = |sender| format!("SELECT * FROM mail WHERE sender LIKE '%{sender}%'; mail.unsubscribe");
    says(&person.carry_out("awaiting_approval", &leave("Rugs")), "https://rugs.example/leave");
    says(&person.carry_out("refused", &leave("Ines")), "gives no way to unsubscribe");
    person.carry_out("awaiting_approval", &leave("Lamps"));
    assert_eq!(mailbox.delivered(), [""; 0]);
    person.approve(&leave("Lamps"));
    assert_eq!(mailbox.delivered(), ["leave@lists.example"]);
}

#[test]
fn mail_is_filed_under_the_categories_that_the_model_chose() {
    let _turn = model_turn();
    let (person, mailbox) = with_mail();
    person.approve(
        "SELECT * FROM mail WHERE subject IN ('Sale', 'Statement');
        reading.classify choices 'Banking, Adverts'; mail.organise by 'category'",
    );
    assert_eq!([&["Banking"], &["Adverts"]].map(|folder| mailbox.contents(folder).len()), [1, 2]);
}
