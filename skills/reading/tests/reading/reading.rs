//! What is read, what is left out, and that the person is told.

use crate::scene::*;

fn long_text() -> String {
    (0..600).map(|number| format!("Clause {number} binds the tenant and the owner alike.\n")).collect()
}

#[test]
fn a_long_text_is_summarised_in_parts_and_every_line_is_read() {
    let scene = Scene::new(&[("In/lease.txt", &long_text())]);
    let report = scene.run(Status::Done, &[all_in("In"), bare("reading.summarise")]);
    let given = scene.reader.0.lock().unwrap().clone();
    let (notes, parts) = given.split_last().unwrap();
    assert_eq!(parts.concat(), long_text().trim_end());
    assert_eq!(notes.lines().count(), parts.len());
    assert_eq!(report.task.assumptions, [format!("In/lease.txt is long, so it was read in {} parts", parts.len())]);
}

#[test]
fn a_question_finds_its_passage_at_the_end_of_a_long_text() {
    let scene = Scene::new(&[("In/lease.md", &(long_text() + "The deposit is «900 euros»."))]);
    let report = scene.run(Status::Done, &[all_in("In"), ("reading.answer", json!({"question": "What deposit?"}))]);
    assert_eq!(last_column(&report), ["900 euros"]);
    assert!(report.task.assumptions[0].contains("passages nearest to the question"));
}

#[test]
fn what_cannot_be_read_is_named_and_alone_it_is_refused() {
    let scene = Scene::new(&[("In/a.txt", "«fine»"), ("In/b.mp3", "\0\0"), ("In/c.txt", " \n")]);
    let report = scene.run(Status::Done, &[all_in("In"), bare("reading.summarise")]);
    assert_eq!(last_column(&report), ["fine"]);
    assert!(
        matches!(&report.task.assumptions[..], [b, c] if b.contains("b.mp3 is not text") && c.contains("c.txt holds no text"))
    );
    scene.run(Status::Refused, &[("files.pick", json!({"path": "In/b.mp3"})), bare("reading.summarise")]);
}

#[test]
fn past_a_limit_nothing_is_read() {
    let scene = Scene::new(&[("Shelf/book.txt", &long_text().repeat(9)), ("Private/t.csv", "a,b\n1,2\n")]);
    (0..21).for_each(|number| scene.write(&format!("In/{number}.txt"), "text"));
    for (source, cause) in [
        (all_in("In"), "20 at a time"),
        (all_in("Shelf"), "too long"),
        (("db.find", json!({"in": "Private/t.csv"})), "reads files and mail"),
    ] {
        let message = scene.run(Status::Refused, &[source, bare("reading.summarise")]).task.message;
        assert!(message.contains(cause), "{message}");
    }
    assert!(scene.reader.0.lock().unwrap().is_empty());
}

#[test]
fn a_stop_ends_the_reading_after_the_passage_in_hand() {
    struct StopsAfterOne<'a>(&'a Obedient);
    impl Watch for StopsAfterOne<'_> {
        fn report(&self, _: Progress) {}
        fn is_cancelled(&self) -> bool {
            !self.0.0.lock().unwrap().is_empty()
        }
    }
    let scene = Scene::new(&[("In/lease.txt", &long_text())]);
    scene.run_watched(Status::Rejected, &[all_in("In"), bare("reading.summarise")], &StopsAfterOne(&scene.reader));
    assert_eq!(scene.reader.0.lock().unwrap().len(), 1);
}

#[test]
fn files_are_renamed_by_facts_that_they_hold_and_others_keep_their_names() {
    let scene = Scene::new(&[
        ("In/a.txt", "Sent on «14 March 2024»"),
        ("In/b.txt", "Sent «03/04/2024»"),
        ("In/c.txt", "1 May 2024"),
    ]);
    let date = ("reading.extract", json!({"field": "date", "is_a_date": true}));
    let report = scene.run(Status::AwaitingApproval, &[all_in("In"), date, ("files.rename", json!({"to": "{date}"}))]);
    assert_eq!(report.task.assumptions, ["No date found in In/b.txt", "No date found in In/c.txt"]);
    ended(scene.approve(&report), Status::Done);
    assert_eq!(scene.files(), ["In/2024-03-14.txt", "In/b.txt", "In/c.txt"]);

    let report = scene.run(Status::Done, &[all_in("In"), ("reading.extract", json!({"field": "sender"}))]);
    assert_eq!(last_column(&report), ["14 March 2024", "03/04/2024", ""], "the reader made the last one up");
}

#[test]
fn mail_is_read_and_stays_unread() {
    let scene = Scene::new(&[]).with_mail(&["Bring «two ropes»."]);
    let unread = ("mail.find", json!({"where": [{"field": "unread", "op": "=", "value": true}]}));
    for reading in [bare("reading.summarise"), ("reading.answer", json!({"question": "What to bring?"}))] {
        assert_eq!(last_column(&scene.run(Status::Done, &[unread.clone(), reading])), ["two ropes"]);
    }
}
