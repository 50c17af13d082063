//! A watched folder, under `belay routine serve`.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::support::{Person, Running, wait_for};

#[test]
fn a_watched_folder_files_a_download_asks_past_its_bounds_and_leaves_what_undo_brought_back() {
    let person = Person::with(&["Downloads/first.pdf", "Papers/"]);
    let pdfs = json!({"in": "Downloads", "where": [{"field": "ext", "op": "=", "value": "pdf"}]});
    let task = person.run("done", &[("files.find", pdfs), ("files.move", json!({"to": "Papers"}))]);
    person.expect(
        "done",
        &["routine", "save", task["id"].as_str().unwrap(), "Filing", "--watch", "Downloads", "--allow", "2"],
    );
    let _server = Running(person.belay(&["routine", "serve"]).stdout(Stdio::null()).spawn().unwrap());
    let latest = |status: &str| {
        wait_for(status, || {
            Some(person.json(&["history"])[0].take())
                .filter(|task| task["caller"] == "routine" && task["status"] == status)
        })
    };

    person.write("Downloads/bill.pdf.part", "half");
    std::fs::rename(person.path("Downloads/bill.pdf.part"), person.path("Downloads/bill.pdf")).unwrap();
    let run = latest("done");
    assert_eq!((&run["by"], &run["approved_by"]), (&json!("Filing"), &json!("routine")));
    assert_eq!(person.files(), ["Papers/bill.pdf", "Papers/first.pdf"]);

    person.expect("done", &["undo", "--yes"]);
    std::thread::sleep(Duration::from_secs(6));
    assert_eq!(person.files(), ["Downloads/bill.pdf", "Papers/first.pdf"]);

    ["Downloads/one.pdf", "Downloads/three.pdf", "Downloads/eleven.pdf"]
        .iter()
        .for_each(|path| person.write(path, path));
    let waiting = latest("awaiting_approval");
    assert_eq!(person.files().len(), 5);
    assert_eq!(person.expect("done", &["approve", waiting["id"].as_str().unwrap()])["applied"], 3);
    assert_eq!(person.files()[0], "Downloads/bill.pdf");

    let full_path = person.path("Downloads").display().to_string();
    let saving = person.json(&["routine", "save", task["id"].as_str().unwrap(), "Other", "--watch", &full_path]);
    assert!(saving["message"].as_str().unwrap().contains(&format!("“{full_path}”")), "{saving}");
}

#[test]
fn a_file_that_never_stops_growing_does_not_hold_up_a_watched_folder() {
    let person = Person::with(&["Scans/first.png", "Filed/"]);
    let images = json!({"in": "Scans", "where": [{"field": "kind", "op": "=", "value": "image"}]});
    let task = person.run("done", &[("files.find", images), ("files.move", json!({"to": "Filed"}))]);
    person.expect(
        "done",
        &["routine", "save", task["id"].as_str().unwrap(), "Filing", "--watch", "Scans", "--allow", "5"],
    );
    let _server = Running(person.belay(&["routine", "serve"]).stdout(Stdio::null()).spawn().unwrap());
    person.write("Scans/second.png", "2");
    wait_for("the scan to be filed", || {
        person.write("Scans/scanner.status", format!("{:?}", std::time::Instant::now()));
        person.path("Filed/second.png").exists().then_some(())
    });
    assert!(person.path("Scans/scanner.status").exists());
}
