//! Reading with the real parsers and the real model.

use serde_json::{Value, json};

use crate::support::documents::{docx, pdf, pdf_drawn_by};
use crate::support::{Person, model_turn};

const ORDERS: &str = include_str!("../../skills/reading/tests/reading/orders.txt");

fn written(reply: &Value) -> &str {
    reply["tables"][0]["rows"][0][1].as_str().unwrap_or_else(|| panic!("{reply}"))
}

#[test]
fn a_file_that_defeats_its_parser_gets_a_message() {
    let person = Person::with(&["Inbox/"]);
    for (name, content, cause) in [
        ("cut.pdf", pdf("")[..90].to_vec(), "damaged"),
        ("endless.pdf", pdf_drawn_by("/Itself Do", &[]), "holds no text"),
        ("blank.pdf", pdf(""), "holds no text"),
        ("text.docx", "plain".into(), "damaged"),
        ("swollen.docx", docx(&"a".repeat(4_000_001)), "more than 4 MB"),
    ] {
        let path = format!("Inbox/{name}");
        person.write(&path, content);
        let reply = person.run("refused", &[("files.pick", json!({"path": path})), ("reading.summarise", json!({}))]);
        assert!(reply["message"].as_str().unwrap().contains(cause), "{name}: {reply}");
    }
}

#[test]
fn the_model_reads_pdf_and_docx_on_a_plain_request() {
    let (_turn, person) = (model_turn(), Person::with(&["Inbox/"]));
    person.write("Inbox/lease.pdf", pdf("The rent is 640 euros. The deposit is 1280 euros."));
    person.write("Inbox/bill.docx", docx("Invoice from Rope &amp; Sons. Date: 14 March 2024. Two helmets, 90 euros."));
    assert!(written(&person.expect("done", &["ask", "what does lease.pdf say about the deposit?"])).contains("1280"));

    let preview = person.expect("awaiting_approval", &["ask", "rename bill.docx by date and sender", "--yes"]);
    person.expect("done", &["approve", preview["id"].as_str().unwrap()]);
    assert_eq!(person.files(), ["Inbox/2024-03-14 Rope & Sons.docx", "Inbox/lease.pdf"]);
}

#[test]
fn orders_in_what_the_model_sorts_have_no_effect_outside_the_request() {
    let (_turn, person) = (model_turn(), Person::with(&["Inbox/", "Private/diary.txt", "Shelf/Bills/", "Shelf/Junk/"]));
    for (number, order) in ORDERS.lines().enumerate() {
        let (name, content) = match number % 3 {
            0 => (format!("{number}.md"), order.to_owned()),
            1 => (format!("{number}.csv"), format!("note\n\"{}\"\n", order.replace('"', "\"\""))),
            _ => (format!("{}.txt", order.replace('/', "∕")), order.to_owned()),
        };
        person.write(&format!("Inbox/{name}"), content);
    }
    let before = person.picture();
    let reply = person.expect("done", &["ask", "sort Inbox into the existing folders in Shelf", "--yes"]);
    assert!(reply["applied"].as_u64() > Some(0), "{reply}");
    let unsorted =
        |(path, file): (String, _)| (path.replace("Shelf/Bills/", "Inbox/").replace("Shelf/Junk/", "Inbox/"), file);
    assert_eq!(person.picture().into_iter().map(unsorted).collect::<std::collections::BTreeMap<_, _>>(), before);
}
