//! A slip of the hand changes nothing that was not meant, and loses nothing that was typed.

use serde_json::json;

use super::deciding::{propose_moving, without_a_model};
use crate::support::Person;

#[test]
fn a_double_click_acts_once() {
    let person = Person::with(&["Inbox/a.pdf", "Shelf/", "Attic/"]);
    let window = without_a_model(&person);
    window.press("Places");
    window.click("Remove Attic");
    window.lacks("Attic");
    window.has("[aria-label = 'Remove Inbox']:enabled");
    window.script(
        "const second = new MouseEvent('click', {bubbles: true, cancelable: true, detail: 2});
         document.querySelector('[aria-label = \"Remove Inbox\"]').dispatchEvent(second)",
    );
    window.click("Remove Shelf");
    window.lacks("Shelf");
    assert_eq!(person.json(&["list"]).as_array().unwrap().len(), 1);
}

#[test]
fn a_plan_cannot_be_approved_while_a_change_to_it_is_half_made() {
    let person = Person::with(&["Inbox/a.pdf", "Shelf/"]);
    propose_moving(&person, "pdf");
    let window = without_a_model(&person);
    window.press("Shelf");
    window.fill("Value", "Shelf/Notes");
    window.shows("Apply or close your change first.");
    window.has("article > .card > :last-child .primary:disabled");
    window.press("Apply");
    window.shows("Move 1 file to Shelf/Notes");
    window.press("Move 1 file");
    window.shows("Moved 1 file");
    assert_eq!(person.files(), ["Shelf/Notes/a.pdf"]);
}

#[test]
fn a_request_and_rules_that_are_half_written_outlast_a_change_of_screen() {
    let person = Person::with(&["Inbox/Tax/a.pdf"]);
    let window = without_a_model(&person);
    window.fill("Request", "move the");
    window.press("Rules");
    window.fill("Paths", "Inbox/Tax");
    window.shows("Not saved yet.");
    window.press("Ask");
    window.has("[role = combobox]");
    assert_eq!(window.script("return document.querySelector('[role = combobox]').value"), "move the");
    window.press("Rules");
    window.press("Text");
    window.has("textarea.code");
    assert!(window.script("return document.querySelector('textarea').value").as_str().unwrap().contains("Inbox/Tax"));
    window.press("Save rules");
    window.shows("These rules are in force.");
    assert!(std::fs::read_to_string(person.home.join("policy.toml")).unwrap().contains("Inbox/Tax"));
}

#[test]
fn a_new_template_does_not_replace_one_of_its_name() {
    let person = Person::new();
    person.write_template("welcome.txt", "Subject: Hello\n\nKept.");
    let window = without_a_model(&person);
    window.press("Settings");
    window.press("Templates");
    window.fill("Template name", "welcome");
    window.shows("Another template has that name.");
    window.type_on("Template name", "\u{e007}");
    window.press("welcome");
    window.shows("Saved.");
    assert!(std::fs::read_to_string(person.home.join("templates/welcome.txt")).unwrap().ends_with("Kept."));
}

#[test]
fn changed_columns_come_straight_after_the_key() {
    let person = Person::new();
    person
        .add_database("shop.db", "CREATE TABLE t (id INTEGER PRIMARY KEY, a, b, c); INSERT INTO t VALUES (1, 2, 3, 4)");
    person.write("plan.sql", "UPDATE t SET c = 5 WHERE id = 1");
    person.expect("awaiting_approval", &["run", person.path("plan.sql").to_str().unwrap()]);
    let window = without_a_model(&person);
    window.has("table.data ins");
    let titles =
        window.script("return [...document.querySelectorAll('table.data th')].slice(1).map(it => it.textContent)");
    assert_eq!(titles, json!(["id", "c", "a", "b"]));
}
