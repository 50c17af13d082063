//! The manifests' examples are what a model without an adapter learns from.

use belay_agent::{Consent, Unattended};

use crate::Scene;

#[test]
fn every_example_is_a_plan() {
    let scene = Scene::new();
    let skills = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../skills")).unwrap();
    let mut count = 0;
    for manifest in skills.map(|skill| std::fs::read_to_string(skill.unwrap().path().join("manifest.toml")).unwrap()) {
        for example in belay_plan::Package::parse(&manifest).unwrap().skills.iter().flat_map(|skill| &skill.examples) {
            // It is refused, since nothing that it names is there, but only after it has passed L1.
            let task = scene.agent.run(example.plan.as_bytes(), Consent::DryRun, &Unattended).unwrap().task;
            assert!(task.trace.first().is_some_and(|check| check.passed), "{}: {}", example.plan, task.message);
            count += 1;
        }
    }
    assert!(count > 30);
}
