//! Clients, invoices and a bank statement.

use std::fs;

use super::{says, shown};
use crate::support::documents::{docx, parts_of};
use crate::support::{Mailbox, Person, id_of, model_turn};

const BOOKS: &str = "
    CREATE TABLE clients (id INTEGER PRIMARY KEY, name TEXT, eml TEXT);
    CREATE TABLE invoices (number TEXT PRIMARY KEY, client_id INTEGER REFERENCES clients, amount DECIMAL(9, 2),
        due DATE, status TEXT, paid_on DATE);
    INSERT INTO clients VALUES (1, 'Moss & Fern', 'moss@example.org'), (2, 'Okapi Games', 'okapi@example.org');
    INSERT INTO invoices VALUES ('INV-101', 1, 400, '2024-03-01', 'sent', NULL), ('INV-102', 1, 250, '2024-03-09', 'sent', NULL),
        ('INV-103', 2, 90.5, '2024-03-20', 'sent', NULL), ('INV-104', 2, 75, '2024-02-01', 'paid', '2024-02-02'),
        ('INV-105', 2, 60, '2024-02-10', 'paid', NULL)";
const STATEMENT: &str = "Date;Details;Amount\n13.03.2024;MOSS INV 101;400,00\n14.03.2024;Refund from the tax office;250,00\n\
    15.03.2024;SHELL PETROL 2291;-48,10\n16.03.2024;LUIGI PIZZERIA;-22,00\n17.03.2024;SHELL PETROL 7730;-51,00\n";

fn with_books() -> Person {
    let person = Person::with(&["Money/"]);
    person.add_database("Data/books.sqlite", BOOKS);
    person.write("Money/bank.csv", STATEMENT);
    person
}

#[test]
fn an_equal_amount_alone_is_doubtful() {
    let plan = "SELECT * FROM invoices WHERE status = 'sent'; db.reconcile with 'Money/bank.csv'";
    assert_eq!(
        shown(&with_books().carry_out("done", plan), &["match", "number", "Details"]),
        ["matched|INV-101|MOSS INV 101", "doubtful|INV-102|Refund from the tax office", "unmatched|INV-103|null"]
    );
}

#[test]
fn money_in_is_one_figure() {
    let plan = "SELECT sum(Amount) AS money FROM 'Money/bank.csv' WHERE Amount > 0 AND year(Date) = 2024";
    assert_eq!(shown(&with_books().carry_out("done", plan), &["money"]), ["650.00"]);
}

#[test]
fn the_list_of_who_owes_says_where_status_and_date_disagree() {
    let reply =
        with_books().carry_out("done", "SELECT client.name AS who, number FROM invoices WHERE status != 'paid'");
    assert_eq!(shown(&reply, &["who"]), ["Moss & Fern", "Moss & Fern", "Okapi Games"]);
    says(&reply, "status and paid_on disagree in 1 row: number INV-105");
}

#[test]
fn spending_is_categorised_once_for_each_payee_and_can_be_corrected() {
    let _turn = model_turn();
    let person = with_books();
    let plan = "SELECT * FROM 'Money/bank.csv' WHERE Amount < 0;
        db.categorise by 'Details' column 'Kind' choices 'meals, fuel, rent'";
    let kinds = || shown(&person.carry_out("done", "SELECT Kind FROM 'Money/bank.csv'"), &["Kind"]).join("|");
    let done = person.approve(plan);
    assert_eq!(kinds(), "||fuel|meals|fuel");
    says(&done, "Edited 1 file");
    person.expect("done", &["undo", &id_of(&done), "--yes"]);
    assert_eq!(fs::read_to_string(person.path("Money/bank.csv")).unwrap(), STATEMENT);

    person.approve(&format!("{plan} decided {{'SHELL PETROL': 'rent'}}"));
    assert_eq!(kinds(), "||rent|meals|rent");
}

#[test]
fn each_client_gets_one_signed_letter_with_their_own_invoices() {
    let person = with_books();
    let mailbox = Mailbox::added_to(&person, &[]);
    person.write_template("signature.txt", "Nora Quist\nQuist Design");
    let plan = "SELECT client.eml, client.name, number, amount FROM invoices WHERE status = 'sent' AND due < 'today';
        mail.write_each subject 'Open invoices' body 'These are still open.'";
    person.approve(plan);
    assert_eq!(mailbox.delivered(), ["moss@example.org", "okapi@example.org"]);
    let letters = shown(&person.carry_out("done", "SELECT * FROM mail('Sent') ORDER BY \"to\"; mail.show"), &["text"]);
    let letter = |name, lines| format!("Dear {name},\n\nThese are still open.\n\n{lines}\n\nNora Quist\nQuist Design");
    let moss = letter("Moss & Fern", "- number: INV-101, amount: 400.00\n- number: INV-102, amount: 250.00");
    assert_eq!(letters, [moss, letter("Okapi Games", "- number: INV-103, amount: 90.50")]);
}

#[test]
fn a_letter_takes_its_address_and_greeting_from_the_linked_client() {
    let person = with_books();
    person.sql("Data/books.sqlite", "ALTER TABLE clients RENAME eml TO email");
    let mailbox = Mailbox::added_to(&person, &[]);
    person.approve("SELECT * FROM invoices WHERE number = 'INV-103'; mail.write_each body 'This is still open.'");
    assert_eq!(mailbox.delivered(), ["okapi@example.org"]);
    let letter = shown(&person.carry_out("done", "SELECT * FROM mail('Sent'); mail.show"), &["text"]).remove(0);
    assert!(
        letter.starts_with("Dear Okapi Games,\n\nThis is still open.\n\n- number: INV-103, amount: 90.50"),
        "{letter}"
    );

    person.approve("SELECT client.email, client.name FROM invoices WHERE amount = 400; mail.write_each body 'Thanks.'");
    assert_eq!(mailbox.delivered(), ["okapi@example.org", "moss@example.org"]);
}

#[test]
fn a_template_is_filled_from_a_row_and_a_gap_is_a_question() {
    let person = with_books();
    person.write("Money/invoice.docx", docx("To {{ na|me }}: {{ amount }} for {{work}}"));
    person.write("Money/letter.html", "<p>Dear {{ name }}</p>");
    let fill = |template| format!("SELECT * FROM clients WHERE id = 1; report.fill template {template}");
    says(&person.carry_out("refused", &fill("'Money/invoice.docx' with {amount: 80}")), "say for: work?");

    person.approve(&fill("'Money/invoice.docx' with {amount: 80, work: 'a <logo>'}"));
    let filled = parts_of(&fs::read(person.path("Money/invoice - Moss & Fern.docx")).unwrap());
    let text: String = filled["word/document.xml"].split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
    assert_eq!(text.trim(), "To Moss &amp; Fern: 80 for a &lt;logo&gt;");
    person.approve(&fill("'Money/letter.html'"));
    assert_eq!(
        fs::read_to_string(person.path("Money/letter - Moss & Fern.html")).unwrap(),
        "<p>Dear Moss &#38; Fern</p>"
    );
}
