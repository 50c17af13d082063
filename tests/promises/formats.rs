//! Each archive in `homes/` was made by `scripts/keep-home` with a release, and is never changed.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::Person;

#[test]
fn a_home_of_every_release_opens_whole_and_undoes() {
    let archives: Vec<_> =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/promises/homes")).unwrap().collect();
    assert!(!archives.is_empty());
    for archive in archives {
        let person = Person::new();
        let (root, settings) = (person.home.parent().unwrap(), person.home.join("settings.toml"));
        let unpacking = Command::new("tar").arg("-xpf").arg(archive.unwrap().path()).arg("-C").arg(root).status();
        assert!(unpacking.unwrap().success());
        fs::write(&settings, fs::read_to_string(&settings).unwrap().replace("@root@", root.to_str().unwrap())).unwrap();
        let price = || {
            let shop = rusqlite::Connection::open(person.path("shop.sqlite")).unwrap();
            shop.query_row("SELECT price FROM parts", [], |row| row.get::<_, f64>(0)).unwrap()
        };

        person.expect("done", &["audit", "verify"]);
        person.expect("done", &["policy", "check"]);
        assert_eq!(person.json(&["routine", "list"])[0]["name"], "Filing");
        let post = person.plan(&[("webhook.post", json!({"to": "ops", "text": "Hello"}))]);
        person.expect("previewed", &["run", &post, "--dry-run"]);
        assert_eq!((person.files().join(" "), price()), ("Desk/Filed/a.txt shop.sqlite".into(), 7.5));
        (0..4).for_each(|_| drop(person.expect("done", &["undo", "--yes"])));
        assert_eq!((person.files().join(" "), price()), ("Desk/a.txt Desk/b.log shop.sqlite".into(), 2.25));
        assert_eq!(["Desk/a.txt", "Desk/b.log"].map(|it| fs::read(person.path(it)).unwrap()), [b"old\n", b"log\n"]);
        person.expect("done", &["routine", "run", "Filing", "--yes"]);
        person.expect("done", &["audit", "verify"]);
    }
}
