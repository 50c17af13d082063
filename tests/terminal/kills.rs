//! A real SIGKILL in the middle of a task.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Person, Running, Volume, wait_for};

const FILES: usize = 1500;

#[test]
fn a_killed_task_is_resumed_or_rolled_back_exactly() {
    for (resumes, crosses_volumes) in [(true, false), (false, false), (true, true), (false, true)] {
        let person = Person::with(&["In/", "Out/"]);
        let _volume = crosses_volumes.then(|| Volume::of_megabytes(32, &person.path("Out")));
        let files = if crosses_volumes { FILES / 3 } else { FILES };
        (0..files).for_each(|number| person.write(&format!("In/{number:04}"), number.to_string()));
        let before = person.picture();
        let plan = person.plan(&[("files.find", json!({"in": "In"})), ("files.move", json!({"to": "Out"}))]);

        let id = wait_for("a kill that comes in time", || {
            let task = Running(person.belay(&["run", &plan, "--yes"]).stdout(Stdio::null()).spawn().unwrap());
            wait_for("the first move", || person.path("Out/0000").exists().then_some(()));
            drop(task);
            let task = person.json(&["history"])[0].take();
            if task["status"] == "done" {
                person.expect("done", &["undo", "--yes"]);
            }
            (task["status"] == "interrupted").then(|| task["id"].as_str().unwrap().to_owned())
        });
        if resumes {
            assert_eq!(person.expect("done", &["resume", &id])["applied"], files);
            assert_eq!(person.files(), (0..files).map(|number| format!("Out/{number:04}")).collect::<Vec<_>>());
        }
        person.expect("done", &["undo", "--yes"]);
        assert_eq!(person.picture(), before);
        person.expect("done", &["audit", "verify"]);
    }
}
