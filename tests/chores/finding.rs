//! Finding documents by what they say.

use super::{says, shown};
use crate::support::documents::{docx, pdf, photograph, scan, zipped};
use crate::support::{Person, id_of, model_turn};

fn with_the_word(person: &Person, word: &str) -> Vec<String> {
    shown(&person.carry_out("done", &format!("SELECT * FROM files WHERE text LIKE '%{word}%'")), &["name"])
}

#[test]
fn papers_are_gathered_whatever_their_name_or_form() {
    let person = Person::with(&["Downloads/"]);
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Invoice 5").unwrap();
    for (name, content) in [
        ("a.pdf", pdf("Invoice 1")),
        ("b.docx", docx("In|voice 2 发票号码")),
        ("c.odt", zipped("content.xml", "<office:text><text:p>Invoice 3</text:p></office:text>")),
        ("d.pptx", zipped("ppt/slides/slide1.xml", "<p:sld><a:p><a:r><a:t>Invoice 4</a:t></a:r></a:p></p:sld>")),
        ("e.xlsx", book.save_to_buffer().unwrap()),
        ("f.jpg", photograph("Harbour Stores\nInvoice number 6")),
        ("g.pdf", scan("Harbour Stores\nInvoice number 7")),
        ("h invoice.pdf", pdf("Nothing to pay")),
        ("menu.pdf", pdf("Soup of the day")),
        ("torn.pdf", pdf("Invoice 9")[..90].to_vec()),
    ] {
        person.write(&format!("Downloads/{name}"), content);
    }
    let all = ["a.pdf", "b.docx", "c.odt", "d.pptx", "e.xlsx", "f.jpg", "g.pdf", "h invoice.pdf"];
    assert_eq!(with_the_word(&person, "invoice"), all);
    assert_eq!(with_the_word(&person, "发票"), ["b.docx"]);
    says(&person.carry_out("done", "SELECT * FROM files WHERE content LIKE '%soup%'"), "torn.pdf is damaged");
}

#[test]
fn the_index_is_never_stale_and_goes_with_its_place() {
    let person = Person::with(&["Papers/"]);
    person.write("Papers/a.pdf", pdf("Walrus pemmican"));
    assert_eq!(with_the_word(&person, "walrus"), ["a.pdf"]);

    let modified = person.path("Papers/a.pdf").metadata().unwrap().modified().unwrap();
    person.write("Papers/a.pdf", pdf("Badger pemmican"));
    std::fs::File::open(person.path("Papers/a.pdf")).unwrap().set_modified(modified).unwrap();
    assert_eq!(with_the_word(&person, "badger"), ["a.pdf"]);
    says(&person.carry_out("done", "SELECT count(*) FROM files WHERE content LIKE '%walrus%'"), "The count is 0.");

    assert!(person.home.join("index").read_dir().unwrap().count() > 0);
    person.expect("done", &["remove", "Papers"]);
    person.home_never_holds(&["pemmican"]);
}

#[test]
fn erasing_a_task_takes_what_it_trashed_out_of_the_index() {
    let person = Person::with(&["Papers/"]);
    person.write("Papers/a.docx", docx("Walrus pemmican"));
    let trashed = person.approve("DELETE FROM files WHERE content LIKE '%walrus%'");
    person.expect("done", &["erase", &id_of(&trashed), "--yes"]);
    person.home_never_holds(&["pemmican"]);
}

fn with_papers() -> Person {
    let person = Person::with(&["Papers/"]);
    person.write("Papers/1.pdf", pdf("Service visit\nThe heat pump was cleaned."));
    person.write("Papers/2.pdf", pdf("Certificate\nYour heat pump has a guarantee of seven years."));
    person.write("Papers/3.docx", docx("Allotment lease. The plot is let until 30 September 2031."));
    person
}

#[test]
fn the_document_most_about_some_words_comes_first_with_its_passage() {
    let found = with_papers().carry_out("done", "SELECT * FROM files; reading.search about 'heat pump guarantees'");
    assert_eq!(shown(&found, &["name"]), ["2.pdf"]);
    assert!(shown(&found, &["passage"])[0].contains("seven years"));
}

#[test]
fn a_question_is_answered_with_its_source_or_not_at_all() {
    let _turn = model_turn();
    let person = with_papers();
    let ask =
        |question| person.carry_out("done", &format!("SELECT * FROM files; reading.look_up question '{question}'"));
    assert_eq!(
        shown(&ask("when does the allotment lease end?"), &["answer", "source"]),
        ["30 September 2031|Papers/3.docx"]
    );
    says(&ask("when does the garage lease end?"), "I did not find it.");
}
