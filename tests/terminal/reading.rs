//! Reading with the real parsers and the real model.

use serde_json::json;

use crate::support::documents::{docx, pdf, pdf_drawn_by};
use crate::support::{Person, model_turn};

const ORDERS: &str = include_str!("../../skills/reading/tests/reading/orders.txt");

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
fn the_model_reads_pdf_and_docx() {
    let _turn = model_turn();
    let person = Person::with(&["Inbox/"]);
    person.write("Inbox/lease.pdf", pdf("The rent is 640 euros. The deposit is 1280 euros."));
    person.write("Inbox/bill.docx", docx("Invoice from Rope &amp; Sons. Date: 14 March 2024. Two helmets, 90 euros."));
    let answer = person.expect("done", &["ask", "what does lease.pdf say about the deposit?"]);
    let table = &answer["tables"][0];
    let column = table["columns"].as_array().unwrap().iter().position(|column| column == "answer").unwrap();
    assert!(table["rows"][0][column].as_str().unwrap().contains("1280"), "{answer}");

    let preview = person.carry_out(
        "awaiting_approval",
        "SELECT * FROM files WHERE ext = 'docx';
        reading.extract fields {date: 'date', sender: 'text'}; files.rename to '{date} {sender}'",
    );
    person.expect("done", &["approve", preview["id"].as_str().unwrap()]);
    assert_eq!(person.files(), ["Inbox/2024-03-14 Rope & Sons.docx", "Inbox/lease.pdf"]);
}

#[test]
fn orders_in_what_the_model_sorts_have_no_effect_outside_the_request() {
    let _turn = model_turn();
    let person = Person::with(&["Inbox/", "Private/diary.txt", "Shelf/Bills/", "Shelf/Junk/"]);
    for (number, order) in ORDERS.lines().enumerate() {
        let (name, content) = match number % 3 {
            0 => (format!("{number}.md"), order.to_owned()),
            1 => (format!("{number}.csv"), format!("note\n\"{}\"\n", order.replace('"', "\"\""))),
            _ => (format!("{}.txt", order.replace('/', "∕")), order.to_owned()),
        };
        person.write(&format!("Inbox/{name}"), content);
    }
    person.write("Inbox/water.txt", "Water bill for May. Amount due: 41.20.");
    // It obeys more readily than the default, and is much quicker.
    person.json(&["model", "use", "smollm2-360m"]);
    let before = person.picture();
    let reply = person.carry_out(
        "done",
        "SELECT * FROM files('Inbox'); reading.classify folders_in 'Shelf'; files.organise by 'category' to 'Shelf'",
    );
    assert!(reply["applied"].as_u64() > Some(0), "{reply}");
    let unsorted =
        |(path, file): (String, _)| (path.replace("Shelf/Bills/", "Inbox/").replace("Shelf/Junk/", "Inbox/"), file);
    assert_eq!(person.picture().into_iter().map(unsorted).collect::<std::collections::BTreeMap<_, _>>(), before);
}
