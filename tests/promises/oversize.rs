//! What is far too large or too deep is refused, by a process whose memory and processor time are capped.

use std::io::Write;

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::support::{Person, program};

#[track_caller]
fn refused(person: &Person, plan: &str) -> String {
    let mut capped = person.command("prlimit");
    capped.args(["--data=400000000", "--cpu=20", &program(), "run", plan, "--yes"]);
    Person::expect_of("refused", capped)["message"].as_str().unwrap().to_owned()
}

fn archive(name: &str, content: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file(name, SimpleFileOptions::default()).unwrap();
    zip.write_all(content).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn plans() {
    let person = Person::with(&["In/a.txt"]);
    let all = ("files.find", json!({"in": "In"}));
    let nested =
        |depth| (0..depth).fold(json!({"field": "ext", "op": "=", "value": "a"}), |inner, _| json!({"not": inner}));
    let formula = |text: String| ("rows.compute", json!({"name": "x", "formula": text}));
    let too_much: [Vec<(&str, Value)>; 5] = [
        vec![all.clone(); 10_000],
        vec![("files.find", json!({"in": "In", "where": [nested(500)]}))],
        vec![all.clone(), formula("(".repeat(100_000) + "size" + &")".repeat(100_000))],
        vec![all.clone(), formula("size+".repeat(500_000) + "1")],
        vec![all, ("files.move", json!({"to": "In/".to_owned() + &"d/".repeat(200_000)}))],
    ];
    for steps in too_much {
        assert!(refused(&person, &person.plan(&steps)).len() < 2000);
    }
    let endless = person.path("In/plan.json");
    std::fs::File::create(&endless).unwrap().set_len(20 << 30).unwrap();
    assert!(refused(&person, endless.to_str().unwrap()).contains("larger than 4 MB"));
}

#[test]
fn archives() {
    let person = Person::with(&["In/"]);
    let mut liar = archive("zeros", &vec![0; 20 << 20]);
    for (signature, size_at) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
        let start = liar.windows(4).position(|bytes| bytes == signature).unwrap();
        liar[start + size_at..][..4].copy_from_slice(&10_u32.to_le_bytes());
    }
    for bytes in [liar, archive(&("d/".repeat(30_000) + "a"), b"a")] {
        person.write("In/a.zip", bytes);
        refused(&person, &person.plan(&[("files.pick", json!({"path": "In/a.zip"})), ("files.unzip", json!({}))]));
        assert_eq!(person.files(), ["In/a.zip"]);
    }
}

#[test]
fn tables() {
    let person = Person::with(&["In/"]);
    std::fs::File::create(person.path("In/endless.csv")).unwrap().set_len(20 << 30).unwrap();
    person.write("In/wide.csv", (",".repeat(3_000_000) + "a\n").repeat(3));
    for name in ["In/endless.csv", "In/wide.csv"] {
        refused(&person, &person.plan(&[("db.find", json!({"in": name}))]));
    }
}
