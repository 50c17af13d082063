//! A slip of the hand changes nothing that was not meant, and loses nothing that was typed.

use serde_json::json;

use super::deciding::{propose_moving, without_a_model};
use crate::support::{Person, Window};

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
    assert_eq!(window.request(), "move the");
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

#[test]
fn a_request_of_several_lines_waits_for_a_model_beside_the_set_up() {
    let person = Person::new();
    let window = without_a_model(&person);
    let shift = '\u{e008}';
    let enter = '\u{e007}';
    window.fill("Request", &format!("write to Ann{shift}{enter}"));
    window.type_on("Request", &format!("see you{enter}"));
    assert_eq!(window.request(), "write to Ann\nsee you");
    window.has(".composer textarea[rows = '2']");
    window.shows("Best for this computer");
    assert_eq!(person.json(&["history"]), json!([]));
}

#[test]
fn an_error_stays_on_its_screen_and_the_browsers_menu_is_only_for_text() {
    let person = Person::new();
    let window = without_a_model(&person);
    let has_a_menu = |selector| {
        let click = "new MouseEvent('contextmenu', {bubbles: true, cancelable: true})";
        window.script(&format!("return document.querySelector('{selector}').dispatchEvent({click})"))
    };
    window.has("textarea");
    assert_eq!([has_a_menu("nav"), has_a_menu("textarea")], [false, true]);
    window.press("Places");
    window.fill("Folder path", person.path("Nowhere").to_str().unwrap());
    window.press("Add folder");
    window.has("[role = alert]");
    window.press("History");
    window.lacks("Nowhere");
}

#[test]
fn one_unticked_item_is_put_back_and_an_undone_task_says_so() {
    let person = Person::with(&["Inbox/a.pdf", "Inbox/b.pdf", "Inbox/c.pdf", "Shelf/"]);
    propose_moving(&person, "pdf");
    let window = without_a_model(&person);
    window.click("Include Inbox/a.pdf → Shelf/a.pdf");
    window.click("Include Inbox/b.pdf → Shelf/b.pdf");
    window.shows("Unticked: 2");
    window.screenshot("unticked");
    window.click("Include Inbox/a.pdf");
    window.press("Move 2 files");
    window.shows("Moved 2 files");
    assert_eq!(person.files(), ["Inbox/b.pdf", "Shelf/a.pdf", "Shelf/c.pdf"]);
    window.press("Undo");
    window.shows("This has been taken back.");
    window.lacks("Moved 2 files");
}

#[test]
fn a_row_conflict_shows_the_newer_value_and_why_other_rows_are_left() {
    let person = Person::new();
    person
        .add_database("shop.db", "CREATE TABLE t (id INTEGER PRIMARY KEY, price); INSERT INTO t VALUES (1, 2), (2, 3)");
    person.approve("UPDATE t SET price = 5 WHERE id < 3");
    person.sql("shop.db", "UPDATE t SET price = 77 WHERE id = 2");
    let window = without_a_model(&person);
    window.press("History");
    window.press("Undo");
    window.shows("Its price is now “77”.");
    window.shows("Changes to one database go together");
    window.screenshot("row-conflict");
    window.lacks("Restore beside it");
}

#[test]
fn a_new_passphrase_is_repeated_and_a_locked_vault_asks_for_it() {
    let person = Person::new();
    let open = || {
        let models = person.home.join("no-models");
        Window::open_with(&person, &[("BELAY_MODELS", models.to_str().unwrap()), ("BELAY_PASSPHRASE", "")])
    };
    let window = open();
    window.press("Settings");
    window.fill("Vault passphrase", "blue door");
    window.fill("Repeat it", "blue dour\u{e007}");
    window.shows("The two are not the same.");
    window.screenshot("new-vault");
    window.fill("Repeat it", "blue door\u{e007}");
    window.shows("which is unlocked");
    drop(window);

    let mut adding = person.belay(&["add", "webhook", "https://hooks.example/token", "--name", "ops"]);
    adding.env("BELAY_PASSPHRASE", "blue door");
    Person::expect_of("done", adding);
    let window = open();
    window.shows("Your passwords are locked in the vault.");
    window.screenshot("locked-vault");
    window.fill("Vault passphrase", "blue door\u{e007}");
    window.lacks("locked in the vault");
}
