//! Passwords, on a real Secret Service and in the vault.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{Person, Running, wait_for};

const PASSWORD: &str = "p@ss w/rd";

fn server(password: &str) -> String {
    let port = std::env::var("BELAY_TEST_POSTGRES_PORT").expect("this test needs PostgreSQL: run scripts/test");
    format!("postgres://tester{password}@127.0.0.1:{port}/postgres")
}

/// Adds the database and queries it through commands that `prepare` has set up. Returns the query.
fn adds_and_connects<'a>(person: &'a Person, prepare: impl Fn(&mut Command) + 'a) -> impl Fn() -> Command + 'a {
    let belay = move |arguments: &[&str]| {
        let mut command = person.belay(arguments);
        prepare(&mut command);
        command
    };
    let wrong = Person::expect_of("failed", belay(&["add", "database", &server(":guess")]));
    assert!(wrong["message"].as_str().unwrap().contains("password authentication failed"));
    Person::expect_of("done", belay(&["add", "database", &server(":p%40ss%20w%2Frd"), "--name", "pg"]));
    let query = move || belay(&["run", &person.plan(&[("db.find", json!({"in": "pg.nothing"}))])]);
    let reply = Person::expect_of("refused", query());
    assert!(reply["message"].as_str().unwrap().contains("pg has no table"), "{reply}");
    assert_eq!(person.json(&["list"])[0]["address"], server(""));
    person.home_never_holds(&[PASSWORD, "p%40ss"]);
    query
}

#[test]
fn with_a_passphrase_the_password_is_in_the_vault_alone() {
    let person = Person::new();
    let query = adds_and_connects(&person, |_| {});
    let mut guessing = query();
    guessing.env("BELAY_PASSPHRASE", "another");
    assert!(Person::expect_of("refused", guessing)["message"].as_str().unwrap().contains("does not open the vault"));
}

#[test]
fn without_one_it_is_in_the_secret_service_and_without_that_it_is_not_stored() {
    let person = Person::new();
    let desktop = tempfile::TempDir::new().unwrap();
    let start = |program: &str, arguments: &[&str], bus: &str| {
        let mut command = Command::new(program);
        command.args(arguments).env_clear().env("HOME", desktop.path()).env("XDG_RUNTIME_DIR", desktop.path());
        command.env("DBUS_SESSION_BUS_ADDRESS", bus).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        Running(command.spawn().unwrap())
    };
    let address = format!("unix:path={}/bus", desktop.path().display());
    let on_the_bus = |command: &mut Command| {
        command.env_remove("BELAY_PASSPHRASE").env("DBUS_SESSION_BUS_ADDRESS", &address);
    };
    let mut alone = person.belay(&["add", "database", &server(":p%40ss%20w%2Frd")]);
    on_the_bus(&mut alone);
    assert!(Person::expect_of("failed", alone)["message"].as_str().unwrap().contains("BELAY_PASSPHRASE"));
    assert_eq!(person.json(&["list"]), json!([]));

    let mut bus = start("dbus-daemon", &["--session", "--nofork", "--print-address", "--address", &address], "");
    BufReader::new(bus.0.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let mut keyring = start("gnome-keyring-daemon", &["--foreground", "--unlock", "--components=secrets"], &address);
    keyring.0.stdin.take().unwrap().write_all(b"login").unwrap();
    let has_owner = [
        "--print-reply",
        "--dest=org.freedesktop.DBus",
        "/",
        "org.freedesktop.DBus.GetNameOwner",
        "string:org.freedesktop.secrets",
    ];
    wait_for("the keyring", || start("dbus-send", &has_owner, &address).0.wait().unwrap().success().then_some(()));
    drop(adds_and_connects(&person, on_the_bus));
    assert!(!person.home.join("vault.age").exists());
}
