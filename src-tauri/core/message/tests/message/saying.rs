use belay_message::{Audience, Face, Language, Message, counted, message};
use serde_json::json;

const CHINESE: Audience = Audience { language: Language::Zh, face: Face::Window };
const WINDOW: Audience = Audience { language: Language::En, face: Face::Window };

fn stored_and_read(message: &Message) -> Message {
    serde_json::from_value(json!(message)).unwrap()
}

#[test]
fn a_stored_message_can_be_said_in_either_language() {
    let found = message!("answer-found", things = counted(1250, "file"));
    let message = found.then(message!("task-nothing-changed"));
    let read = stored_and_read(&message);
    assert_eq!(read, message);
    assert_eq!(read.to_string(), "Found 1,250 files. Nothing was changed.");
    assert_eq!(CHINESE.say(&read), "找到 1,250 个文件。没有做任何改动。");
}

#[test]
fn a_name_stays_as_it_is_whatever_it_looks_like() {
    let name = "Nothing was changed. { $face } 3 files";
    assert_eq!(CHINESE.say(&message!("task-title-undo", request = name)), format!("撤销：{name}"));
}

#[test]
fn a_sentence_or_an_id_that_another_release_stored_still_shows() {
    let unknown_id = json!({"text": "Moved 3 files.", "id": "since-dropped", "with": [["count", 3]]});
    let other_arguments = json!({"text": "Moved 3 files.", "id": "answer-found"});
    for stored in [json!("Moved 3 files."), unknown_id, other_arguments] {
        assert_eq!(CHINESE.say(&serde_json::from_value(stored).unwrap()), "Moved 3 files.");
    }
}

#[test]
fn the_next_step_is_in_the_terms_of_the_face() {
    let message = message!("reading-needs-a-model");
    assert_eq!(message.to_string(), "Reading needs a model. Get one with `belay model pull`.");
    assert_eq!(WINDOW.say(&message), "Reading needs a model. Get one in Settings.");
}

#[test]
fn an_error_of_the_system_has_words_and_no_number() {
    let said = |code| Message::of_cause(&std::io::Error::from_raw_os_error(code)).to_string();
    assert_eq!(said(2), "it is not there");
    assert!(!said(5).is_empty() && !said(5).contains("os error"));
}

#[test]
fn clipping_keeps_the_words_around_a_huge_name() {
    let clipped = message!("place-not-added", name = "长".repeat(100_000)).clipped().to_string();
    assert!(clipped.len() < 1000 && clipped.ends_with("has not been added to Belay. Add it first."), "{clipped}");
}

#[test]
fn a_message_of_any_depth_can_be_read_back() {
    for depth in [23, 60] {
        let message = (0..depth).fold(Message::verbatim("it"), |request, _| message!("task-title-undo", request));
        let read: Message = serde_json::from_str(&json!(message).to_string()).unwrap();
        assert_eq!(read.to_string(), message.to_string());
    }
}
