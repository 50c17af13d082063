//! What a person reads in the terminal, whole. `BELAY_REGENERATE=1` rewrites `transcript.txt`.

use crate::support::{Person, id_of};

const SHOP: &str = "CREATE TABLE parts (id INTEGER PRIMARY KEY, name TEXT, price REAL);
    INSERT INTO parts VALUES (1, 'Hinge', 2.5), (2, 'Latch', 4.25), (3, 'Bolt', 0.3);";

const PLANS: [&str; 10] = [
    "SELECT name FROM files('Inbox') WHERE ext = 'pdf'",
    "UPDATE files('Inbox') SET folder = 'Shelf/Papers' WHERE ext = 'pdf'",
    "DELETE FROM files('Inbox') WHERE name LIKE '%.zip'",
    "SELECT sum(price) FROM parts",
    "UPDATE parts SET price = price * 2 WHERE name != 'Bolt'",
    "UPDATE parts SET price = 1 WHERE name = 'Bolt'; SELECT sum(price) FROM parts",
    "SELECT colour FROM parts",
    "DELETE FROM parts",
    "SELECT * FROM files('Attic')",
    "SELECT FROM",
];

/// With "ID" in place of any task's id.
fn printed(person: &Person, arguments: &[&str]) -> String {
    let output = person.belay(arguments).env("COLUMNS", "100").output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let history = person.json(&["history"]);
    history.as_array().unwrap().iter().fold(text, |text, task| text.replace(&id_of(task), "ID"))
}

#[test]
fn answers_previews_results_and_refusals_read_as_they_did() {
    let person = Person::with(&["Inbox/a.pdf", "Inbox/b.pdf", "Inbox/c.png", "Shelf/"]);
    person.add_database("shop.sqlite", SHOP);
    let file = person.path("plan.sql");
    let mut transcript = String::new();
    for plan in PLANS {
        std::fs::write(&file, plan).unwrap();
        transcript += &format!("> {plan}\n{}\n", printed(&person, &["run", file.to_str().unwrap(), "--yes"]));
    }
    for arguments in [&["undo", "--yes"][..], &["redo", "--yes"], &["show", "nothing"]] {
        transcript += &format!("> belay {}\n{}\n", arguments.join(" "), printed(&person, arguments));
    }

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/terminal/transcript.txt");
    if std::env::var_os("BELAY_REGENERATE").is_some() {
        std::fs::write(path, &transcript).unwrap();
    }
    assert_eq!(transcript, std::fs::read_to_string(path).unwrap(), "if this change is meant, run scripts/fix");
}
