//! No card is a dead end, and what the person was doing is still there after a restart.

use serde_json::json;

use super::deciding::{propose_moving, without_a_model};
use crate::support::{Person, Window};

fn press_keys(window: &Window, key: &str) {
    let event = format!("new KeyboardEvent('keydown', {{key: '{key}', ctrlKey: true, shiftKey: true, bubbles: true}})");
    window.script(&format!("document.body.dispatchEvent({event})"));
}

#[test]
fn a_stale_preview_is_made_again_and_keys_approve_and_undo_it() {
    let person = Person::with(&["Inbox/a.pdf", "Inbox/b.pdf", "Shelf/"]);
    propose_moving(&person, "pdf");
    let window = without_a_model(&person);
    window.shows("Move 2 files");
    std::fs::remove_file(person.path("Inbox/b.pdf")).unwrap();
    window.press("Move 2 files");
    window.shows("the preview is out of date");
    window.screenshot("stale");
    window.press("Preview again");
    window.has("[data-shortcut = approve]:enabled");
    press_keys(&window, "Enter");
    window.shows("Moved 1 file");
    assert_eq!(person.files(), ["Shelf/a.pdf"]);
    window.has("[data-shortcut = undo]:enabled");
    press_keys(&window, "Backspace");
    window.shows("This has been taken back.");
    assert_eq!(person.files(), ["Inbox/a.pdf"]);
}

#[test]
fn the_conversation_outlasts_a_restart_until_a_new_one_is_begun() {
    let person = Person::with(&["Inbox/a.pdf", "Shelf/"]);
    propose_moving(&person, "pdf");
    let window = without_a_model(&person);
    window.press("Move 1 file");
    window.shows("Moved 1 file");
    drop(window);
    let window = without_a_model(&person);
    window.shows("Moved 1 file");
    window.press("New conversation");
    window.shows("Welcome");
    let kept = || std::fs::read_to_string(person.home.join("conversation.json")).unwrap();
    crate::support::wait_for("an empty conversation", || kept().contains("[]").then_some(()));
}

#[test]
fn a_large_preview_starts_with_counts_for_each_destination() {
    let names = (0..25).map(|number| format!("Inbox/{number}.{}", if number < 5 { "png" } else { "pdf" }));
    let names: Vec<_> = names.collect();
    let person = Person::with(&["Inbox/"]);
    names.iter().for_each(|name| person.write(name, name));
    let waiting =
        person.expect("awaiting_approval", &["run", &person.plan_in("UPDATE files SET folder = 'Inbox/' || ext")]);
    assert_eq!(waiting["overview"], json!(["Move 20 files to Inbox/pdf", "Move 5 files to Inbox/png"]));
    let window = without_a_model(&person);
    window.shows("Move 20 files to Inbox/pdf");
    window.screenshot("overview");
}

#[test]
fn observe_mode_shows_on_every_screen_and_a_rule_that_refuses_can_be_opened() {
    let person = Person::with(&["Inbox/a.pdf", "Shelf/"]);
    let policy = "observe = true\n[[rule]]\nskill = 'files.trash'\nverdict = 'deny'\n";
    std::fs::write(person.home.join("policy.toml"), policy).unwrap();
    person.carry_out("refused", "DELETE FROM files WHERE ext = 'pdf'");
    let window = without_a_model(&person);
    window.shows("Observe mode is on.");
    window.press("History");
    window.shows("does not allow this");
    window.screenshot("denied");
    window.press("Open Rules");
    window.shows("These rules are in force.");
    window.shows("Observe mode is on.");
}
