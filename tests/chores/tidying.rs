//! Arranging folders.

use std::fs::File;
use std::time::{Duration, SystemTime};

use super::says;
use crate::support::{Person, id_of};

/// `days` are from the start of 1970.
fn date(person: &Person, path: &str, days: u64) {
    let noon = SystemTime::UNIX_EPOCH + Duration::from_secs(days * 86_400 + 43_200);
    File::open(person.path(path)).unwrap().set_modified(noon).unwrap();
}

#[test]
fn tidying_offers_choices_and_trashes_nothing_unasked() {
    let person = Person::with(&["Downloads/a.pdf", "Downloads/b.jpg", "Downloads/setup.deb", "Downloads/Kept/c.pdf"]);
    person.write("Downloads/a (1).pdf", "Downloads/a.pdf");
    date(&person, "Downloads/setup.deb", 19_000);
    let before = person.picture();
    let offer = person.carry_out("needs_answer", "SELECT * FROM files('Downloads'); files.tidy");
    for choice in ["Sort 4 files into folders by kind", "Trash 1 duplicate", "Trash 1 installer from over a month ago"]
    {
        says(&offer, choice);
    }
    let preview = person.expect("awaiting_approval", &["answer", &id_of(&offer), "1"]);
    assert_eq!(person.picture(), before);
    person.expect("done", &["approve", &id_of(&preview)]);
    let arranged = ["Documents/a (1).pdf", "Documents/a.pdf", "Installers/setup.deb", "Kept/c.pdf", "Pictures/b.jpg"];
    assert_eq!(person.files(), arranged.map(|path| format!("Downloads/{path}")));
}

#[test]
fn photos_go_by_year_and_then_month_with_their_videos_and_sidecars() {
    let person = Person::with(&["Phone/a.jpg", "Phone/a.xmp", "Phone/a.mov", "Phone/b.jpg"]);
    date(&person, "Phone/a.jpg", 19_000);
    date(&person, "Phone/b.jpg", 19_800);
    let done = person.approve("UPDATE files('Phone') SET folder = 'Phone/' || year(taken) || '/' || month(taken)");
    let sorted = ["2022/2022-01/a.jpg", "2022/2022-01/a.mov", "2022/2022-01/a.xmp", "2024/2024-03/b.jpg"];
    assert_eq!(person.files(), sorted.map(|path| format!("Phone/{path}")));
    assert_eq!(person.json(&["history"])[0]["id"], done["id"]);
    person.expect("done", &["undo", "--yes"]);
    assert_eq!(person.files(), ["Phone/a.jpg", "Phone/a.mov", "Phone/a.xmp", "Phone/b.jpg"]);
}
