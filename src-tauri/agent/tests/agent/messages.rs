//! Every message in the source has its Chinese.

use std::path::{Path, PathBuf};

use belay_agent::Language;

/// What comes before a string that a person will read.
const SIGNS: [&str; 7] =
    [".because(", "#[error(", ".assume(", ".need_a_person(", "Update::of(", ".assuming(", "Outlook::Blocked("];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| !path.ends_with("tests") && !path.ends_with("eval"));
    paths
        .flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|it| it == "rs"))
        .collect()
}

/// The fixed words of each sentence.
fn fixed_words(message: &str) -> Vec<&str> {
    let pieces = message
        .split('{')
        .enumerate()
        .filter_map(|(at, it)| if at == 0 { Some(it) } else { Some(it.split_once('}')?.1) });
    pieces
        .flat_map(|it| it.trim_start_matches("s ").split(". "))
        .map(|it| it.trim_matches([' ', '.', ':', ',']))
        .filter(|it| it.split(' ').filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic)).count() > 2)
        .collect()
}

#[test]
fn the_catalog_has_the_words_of_every_refusal_error_and_assumption() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = root.join("src-tauri/agent/messages/zh").read_dir().unwrap();
    let catalog: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let keys =
        toml::from_str::<toml::Table>(&catalog).unwrap().keys().cloned().collect::<Vec<_>>().join("\n").to_lowercase();
    let (mut missing, mut seen) = (Vec::new(), 0);
    for path in ["skills", "src-tauri/core", "src-tauri/agent"].iter().flat_map(|it| sources(&root.join(it))) {
        let source = std::fs::read_to_string(&path).unwrap();
        for rest in SIGNS.iter().flat_map(|sign| source.split(sign).skip(1)) {
            let Some(message) = rest.trim_start().trim_start_matches("format!(").trim_start().strip_prefix('"') else {
                continue;
            };
            seen += 1;
            let words = fixed_words(message.split(['"', '\\']).next().unwrap());
            missing.extend(words.into_iter().filter(|it| !keys.contains(&it.to_lowercase())).map(str::to_owned));
        }
    }
    assert!(seen > 100 && missing.is_empty(), "{}", missing.join("\n"));
}

#[test]
fn a_message_is_translated_whole_and_names_in_it_are_kept() {
    for (message, name) in [
        ("Moved 1,250 files to St. Ives/Done and created 1 folder.", "St. Ives/Done"),
        ("There is no Inbox/Move 3 files. Check the name.", "Inbox/Move 3 files"),
        ("Could not read Inbox/a.txt: EIO. Nothing was changed.", "Inbox/a.txt"),
    ] {
        let said = Language::Zh.say(message);
        assert!(said.contains(name) && !said.replace(name, "").contains(|it: char| it.is_ascii_lowercase()), "{said}");
    }
    assert_eq!(Language::Zh.say("No entry has this. Nor this."), "No entry has this. Nor this.");
}
