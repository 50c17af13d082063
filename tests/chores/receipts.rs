//! Facts out of papers, into names and tables.

use super::{says, shown};
use crate::support::documents::{pdf, photograph};
use crate::support::{Person, model_turn};

const READ: &str = "SELECT * FROM files; reading.extract fields {date: 'date', supplier: 'text', total: 'amount'}";

fn with_receipts() -> Person {
    let person = Person::with(&["Receipts/"]);
    let bill = "Billed to: Nora Quist\nInvoice from Tern Print Ltd\nDate 14 March 2024\nNet 1,000.00\nTotal 1,200.00";
    person.write("Receipts/a.pdf", pdf(bill));
    person.write(
        "Receipts/b.jpg",
        photograph("Harbour Stores\n23/05/2024\nRope 4.00\nTape 3.50\nTotal 7.50\nCash 10.00"),
    );
    person.write("Receipts/c.pdf", &pdf("Torn")[..90]);
    person
}

#[test]
fn receipts_are_named_after_their_supplier_and_what_cannot_be_read_is_named() {
    let _turn = model_turn();
    let person = with_receipts();
    let reply = person.approve(&format!("{READ}; files.rename to '{{date}} {{supplier}} {{total}}'"));
    let names = ["2024-03-14 Tern Print Ltd 1200.00.pdf", "2024-05-23 Harbour Stores 7.50.jpg", "c.pdf"];
    assert_eq!(person.files(), names.map(|name| format!("Receipts/{name}")));
    says(&reply, "c.pdf is damaged");
}

#[test]
fn receipts_become_a_sheet_with_typed_cells() {
    let _turn = model_turn();
    let person = with_receipts();
    person.approve(&format!("{READ}; report.export name 'all.xlsx' in 'Receipts'"));
    let query = "SELECT name, month(date) AS month, total * 2 AS twice, \"total passage\" FROM 'Receipts/all.xlsx' WHERE total > 0";
    let rows = shown(&person.carry_out("done", query), &["name", "month", "twice", "total passage"]);
    assert_eq!(rows, ["a.pdf|2024-03|2400.00|Total 1,200.00", "b.jpg|2024-05|15.00|Total 7.50"]);
}

#[test]
fn a_date_that_could_be_either_of_two_is_left_empty() {
    let _turn = model_turn();
    let person = Person::with(&["Receipts/"]);
    person.write("Receipts/a.pdf", pdf("Harbour Stores\nDate 03/04/2024\nTotal 7.50"));
    assert_eq!(shown(&person.carry_out("done", READ), &["date", "supplier"]), ["null|Harbour Stores"]);
}

#[test]
fn the_total_of_a_credit_note_is_negative_and_its_date_is_its_own() {
    let _turn = model_turn();
    let person = Person::with(&["Receipts/"]);
    let note = "Nora Quist\nCredit note 12 against our invoice of 2 May 2024\nIssued 19 June 2024\n\
        Two lamps returned\nTotal credited 84.00\nLumb Lighting Ltd";
    person.write("Receipts/a.pdf", pdf(note));
    let rows = shown(&person.carry_out("done", READ), &["date", "supplier", "total"]);
    assert_eq!(rows, ["2024-06-19|Lumb Lighting Ltd|-84.00"]);
}
