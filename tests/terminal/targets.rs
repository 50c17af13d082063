//! The policy judges what a task really touches, and a rule that could guard nothing is not accepted.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Mailbox, Person, id_of};

fn rule(person: &Person, text: &str) {
    fs::write(person.home.join("policy.toml"), text).unwrap();
}

fn above(table: &str, number: u32) -> (&'static str, Value) {
    ("db.find", json!({"in": table, "where": [{"field": "n", "op": ">", "value": number}]}))
}

#[test]
fn a_link_leads_round_no_rule() {
    let person = Person::with(&["Vault/will.txt", "Desk/"]);
    person.write("Vault/sums.csv", "n,sum\n1,10\n2,20\n");
    for name in ["will.txt", "sums.csv"] {
        std::os::unix::fs::symlink(person.path(&format!("Vault/{name}")), person.path(&format!("Desk/{name}")))
            .unwrap();
    }
    let before = person.picture();
    rule(&person, "[[rule]]\nplace = \"Vault\"\nverdict = \"deny\"");
    let edit = ("files.replace_text", json!({"old": "will", "new": "may"}));
    person.run("refused", &[("files.pick", json!({"path": "Desk/will.txt"})), edit]);
    let probe = ("files.replace_text", json!({"old": "absent", "new": ""}));
    person.run("refused", &[("files.pick", json!({"path": "Desk/will.txt"})), probe]);
    person.run("refused", &[above("Desk/sums.csv", 1)]);
    rule(&person, "[protected]\ncolumns = [\"Vault/sums.csv.sum\"]");
    person.run("refused", &[above("Desk/sums.csv", 1), ("db.update", json!({"set": {"sum": 0}}))]);
    assert_eq!(person.picture(), before);
}

#[test]
fn a_rule_about_a_skill_holds_for_all_that_do_the_same() {
    let person = Person::with(&["Desk/a.txt"]);
    let mailbox = Mailbox::of(&person, &[("ida@example.com", "Lunch")]);
    assert!(mailbox.add_to(&person, Mailbox::PASSWORD).status.success());
    let deny = |skill: &str| format!("[[rule]]\nskill = \"{skill}\"\nverdict = \"deny\"\n");
    rule(&person, &["mail.send", "mail.trash", "files.move"].map(deny).concat());
    let mails = ("mail.find", json!({}));
    let files = ("files.find", json!({"in": "Desk"}));
    let organise = [files, ("files.organise", json!({"by": "ext"}))];
    person.run("refused", &[mails.clone(), ("mail.reply", json!({"body": "Yes"}))]);
    person.run("refused", &[mails, ("mail.move", json!({"to": "Trash"}))]);
    person.run("refused", &organise);

    // Allowing one skill allows no other.
    let allowed = ["files.find", "files.move"].map(deny).concat().replace("deny", "allow");
    rule(&person, &(allowed + &deny("*")));
    person.run("refused", &organise);
}

#[test]
fn limits_and_standing_approvals_count_the_rows_of_a_file_and_the_files_of_a_folder() {
    let person = Person::with(&["Desk/Box/a", "Desk/Box/b", "Desk/Box/c"]);
    person.write("Desk/t.csv", "n,mark\n1,a\n2,a\n3,a\n4,a\n");
    let mark = [above("Desk/t.csv", 1), ("db.update", json!({"set": {"mark": "b"}}))];
    let task = id_of(&person.run("done", &mark));
    person.expect("done", &["routine", "save", &task, "Mark", "--allow", "2"]);
    person.expect("done", &["undo", "--yes"]);
    person.expect("awaiting_approval", &["routine", "run", "Mark"]);
    rule(&person, "[limits]\nrows = 2\nfiles = 2");
    person.run("refused", &mark);
    person.expect("refused", &["redo", &task, "--yes"]);
    person.run("refused", &[("files.pick", json!({"path": "Desk/Box"})), ("files.move", json!({"to": "Desk/Attic"}))]);
}

#[test]
fn a_protected_path_holds_with_a_star_and_for_a_database_in_it() {
    let person = Person::with(&["Desk/Books/a"]);
    person.add_database("Desk/Books/shop.db", "CREATE TABLE t (n); INSERT INTO t VALUES (1), (2)");
    for path in ["Desk/Books/*", "desk/books/**", "Desk/Books/"] {
        rule(&person, &format!("[protected]\npaths = [\"{path}\"]"));
        person.expect("done", &["policy", "check"]);
        person.run("refused", &[("files.pick", json!({"path": "Desk/Books/a"})), ("files.trash", json!({}))]);
        person.run("refused", &[above("shop.t", 1), ("db.delete", json!({}))]);
    }
}

#[test]
fn an_entry_that_can_match_nothing_is_named() {
    let person = Person::with(&["Desk/Books/a"]);
    person.add_database("shop.db", "CREATE TABLE t (n)");
    let protected = |key: &str, entry: &str| format!("[protected]\n{key} = [\"{entry}\"]");
    for (text, cause) in [
        (protected("paths", "Desk/*.pdf"), "not a plain path"),
        (protected("paths", "Desk/../Desk"), "not a plain path"),
        (protected("paths", "Desk/Boks"), "no added folder has"),
        (protected("paths", "~/Desk"), "no added folder has"),
        (protected("columns", "shop.t.m"), "no table has"),
        (protected("columns", "t.n"), "no table has"),
        ("[[rule]]\nplace = \"Desk/Books\"\nverdict = \"deny\"".into(), "no place is called"),
        ("[[rule]]\ncaller = \"routine:Nightly\"\nverdict = \"deny\"".into(), "no routine is called"),
        ("[[grant]]\nplaces = [\"Dusk\"]\nagent = \"bot\"".into(), "no place is called"),
        ("rule = [{verdict = \"ask\"},\n{place = \"Desk\", verdict = \"deny\"}]".into(), "never counts"),
    ] {
        rule(&person, &text);
        let message = person.expect("refused", &["policy", "check"])["message"].to_string().to_lowercase();
        assert!(message.contains(cause) && message.contains("line 2"), "{message}");
    }
    rule(&person, "[protected]\ncolumns = [\"shop.t.N\", \"shop.t.*\", \"shop.*\"]");
    person.expect("done", &["policy", "check"]);
}

#[test]
fn a_query_leads_round_no_rule() {
    let person = Person::with(&["Vault/will.txt", "Desk/"]);
    person.write("Vault/sums.csv", "n,sum\n1,10\n2,20\n");
    person
        .add_database("shop.db", "CREATE TABLE parts (n INTEGER PRIMARY KEY, price); INSERT INTO parts VALUES (1, 5)");
    let deny = |key: &str, value: &str| format!("[[rule]]\n{key} = \"{value}\"\nverdict = \"deny\"");
    let protect = |column: &str| format!("[protected]\ncolumns = [\"{column}\"]");
    let plan = person.home.with_file_name("plan.sql");
    for (policy, notation) in [
        (deny("place", "Vault"), "SELECT * FROM parts WHERE n IN (SELECT n FROM 'vault/sums.csv')"),
        (deny("place", "Vault"), "SELECT count(*) FROM parts, files"),
        (deny("skill", "files.*"), "SELECT n FROM parts WHERE EXISTS (SELECT 1 FROM files('Desk'))"),
        (deny("skill", "db.find"), "SELECT * FROM parts"),
        (protect("shop.parts.price"), "UPDATE parts SET price = n + 1"),
        (protect("Vault/sums.csv.sum"), "UPDATE 'Vault/sums.csv' SET sum = n"),
        ("[limits]\ndays = 30".into(), "SELECT name FROM files f WHERE f.modified > '2001' OR length(name) > 3"),
    ] {
        fs::write(&plan, notation).unwrap();
        rule(&person, "");
        assert_ne!(person.json(&["run", plan.to_str().unwrap(), "--dry-run"])["status"], "refused", "{notation}");
        rule(&person, &policy);
        person.expect("refused", &["run", plan.to_str().unwrap(), "--yes"]);
    }
}
