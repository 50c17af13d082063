//! Reading with the real parsers and the real model.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::support::{Person, model_turn};

const ORDERS: &str = include_str!("../../skills/reading/tests/reading/orders.txt");

/// One page, drawn by `content`.
fn pdf(content: &str) -> String {
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources 6 0 R>>",
        &format!("<</Subtype/Form/Length {}>>stream\n{content}\nendstream", content.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Font<</F 5 0 R>>/XObject<</Itself 4 0 R>>>>",
    ];
    let (mut file, mut index) = ("%PDF-1.4\n".to_owned(), "xref\n0 7\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{index}trailer\n<</Size 7/Root 1 0 R>>\nstartxref\n{}\n%%EOF", file.len())
}

fn docx(text: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("word/document.xml", SimpleFileOptions::default()).unwrap();
    write!(archive, "<w:document><w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>").unwrap();
    archive.finish().unwrap().into_inner()
}

fn written(reply: &Value) -> &str {
    reply["tables"][0]["rows"][0][1].as_str().unwrap_or_else(|| panic!("{reply}"))
}

#[test]
fn a_file_that_defeats_its_parser_gets_a_message() {
    let person = Person::with(&["Inbox/"]);
    for (name, content, cause) in [
        ("cut.pdf", pdf("").as_bytes()[..90].to_vec(), "damaged"),
        ("panics.pdf", pdf("BT /Missing 12 Tf (a) Tj ET").into(), "damaged"),
        ("endless.pdf", pdf("/Itself Do").into(), "damaged"),
        ("scan.pdf", pdf("").into(), "holds no text"),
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
    person.write(
        "Inbox/lease.pdf",
        pdf("BT /F 12 Tf 50 700 Td (The rent is 640 euros. The deposit is 1280 euros.) Tj ET"),
    );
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
