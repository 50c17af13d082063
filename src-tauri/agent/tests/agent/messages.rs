//! What the window is told is in the person's language, whenever it was recorded.

use belay_agent::{Agent, Audience, Caller, Consent, Face, Home, Language, TrialAgent, Unattended};

use crate::Scene;

const CHINESE: Audience = Audience { language: Language::Zh, face: Face::Window };

fn has_english(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_lowercase())
}

#[test]
fn every_skill_has_its_words_in_chinese() {
    let scene = Scene::new();
    let trial = TrialAgent::with_model_of(&scene.agent, &scene.root.path().join("trial")).unwrap();
    let words = trial.package().skills.iter().flat_map(|manifest| manifest.all_words());
    let untranslated: Vec<_> = words.filter(|words| CHINESE.say(words) == words.to_string()).collect();
    assert!(untranslated.is_empty(), "{untranslated:#?}");
}

#[test]
fn a_task_of_the_terminal_reads_in_chinese_in_the_window_with_its_names_as_they_are() {
    let scene = Scene::new();
    let folder = scene.root.path().join("收件");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("Nothing was changed.txt"), "").unwrap();
    scene.agent.add_folder(&folder, Default::default()).unwrap();
    scene.agent.configure("window.language", "zh").unwrap();
    let plan = "UPDATE files('收件') SET folder = '收件/旧' WHERE size < 5 AND modified > '3 days ago'";
    let done = scene.agent.run(plan.as_bytes(), Consent::Given, &Unattended).unwrap();
    assert_eq!(done.task.message, "Moved 1 file to 收件/旧 and created 1 folder.");

    let home =
        Home { folder: scene.agent.folder().to_owned(), models: scene.root.path().join("models"), passphrase: None };
    let shown = Agent::open(home, Caller::Window).unwrap().show(&done.task.id, 10).unwrap();
    assert!(!has_english(&shown.task.message), "{}", shown.task.message);
    assert!(!has_english(&shown.title), "{}", shown.title);
    assert!(shown.effects.iter().any(|effect| effect.summary.ends_with("收件/旧/Nothing was changed.txt")));
}
