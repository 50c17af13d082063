//! Files that are generated from the code must not drift from it. `BELAY_REGENERATE=1` rewrites them.

use std::fmt::Write;
use std::path::Path;

use belay_agent::*;
use ts_rs::{Config, TS};

use crate::Scene;

fn keep_current(path: &str, expected: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    if std::env::var_os("BELAY_REGENERATE").is_some() {
        std::fs::write(&path, expected).unwrap();
    }
    assert!(std::fs::read_to_string(&path).unwrap() == expected, "{} is stale: run scripts/fix", path.display());
}

#[test]
fn the_windows_types_are_the_rust_types() {
    use belay_executor::{Ceilings, Choice, Extent, Grant, Protected, Rule, Sort, Timing, Touch, Verdict};
    use belay_intent::{Alternative, Cause, Control, Op, Risk, Slot};
    macro_rules! declarations {
        ($($name:ty),*) => { [$(format!("export {}\n", <$name>::decl(&Config::default()))),*].join("\n") };
    }
    let types = declarations![
        Alternative,
        Answer,
        Caller,
        Cause,
        Ceilings,
        Choice,
        Control,
        Day,
        Detail,
        Difference,
        Edit,
        EffectPage,
        EffectView,
        Extent,
        FieldKind,
        Grant,
        Integrity,
        Language,
        Lap,
        Leg,
        MailAccount,
        ModelInfo,
        Naming,
        Op,
        Part,
        Phrase,
        Place,
        PlaceKind,
        Policy,
        Preferences,
        Protected,
        Recipient,
        RefusalGroup,
        Report,
        Risk,
        Routine,
        RoutineView,
        Rule,
        RulesFile,
        Ruling,
        Search,
        Slot,
        Sort,
        Sorting,
        Status,
        StepForm,
        Storage,
        TaskKind,
        Template,
        Theme,
        Timing,
        ToolInfo,
        Touch,
        Trigger,
        Update,
        VaultState,
        Verdict
    ];
    keep_current("ui/src/types.ts", &format!("// Generated from the Rust types by scripts/fix.\n\n{types}"));
}

#[test]
fn the_skill_reference_is_the_manifests() {
    let mut page = String::from(
        "# Skills\n\nGenerated from the manifests by `scripts/fix`. [Plans](plans.md) explains how steps fit together.\n",
    );
    let skills = Scene::new().agent.skills();
    for skill in &skills {
        let risk = serde_json::json!(skill.risk);
        writeln!(page, "\n## {}\n\n{} Risk class: {}.", skill.id, skill.description, risk.as_str().unwrap()).unwrap();
        for (index, (name, schema)) in skill.arguments["properties"].as_object().unwrap().iter().enumerate() {
            let is_required = skill.arguments["required"].as_array().unwrap().iter().any(|required| required == name);
            let (gap, need) = (if index == 0 { "\n" } else { "" }, if is_required { "" } else { " (optional)" });
            writeln!(page, "{gap}- `{name}`{need}: {}", schema["description"].as_str().unwrap()).unwrap();
        }
    }
    page += "\n## The fields of a file\n\n| Field | Meaning |\n|---|---|\n";
    for (name, schema) in skills[0].output["items"]["properties"].as_object().unwrap() {
        writeln!(page, "| `{name}` | {} |", schema["description"].as_str().unwrap()).unwrap();
    }
    keep_current("docs/skills.md", &page);
}
