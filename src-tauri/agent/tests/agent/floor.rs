//! No policy lets a change or a send skip its floor.

use belay_agent::{Consent, Naming, Report, Routine, Status, TracedStage, Unattended};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::Scene;

fn policy() -> impl Strategy<Value = String> {
    let rule = (
        select(&["", "skill = '*'", "skill = 'files.*'", "skill = 'files.write'", "skill = 'webhook.post'"][..]),
        select(&["", "place = 'Box'", "place = 'ops'"][..]),
        select(&["", "caller = 'terminal'", "caller = 'agent'", "caller = 'routine:again'"][..]),
        select(&["allow", "allow", "allow", "ask", "observe", "deny"][..]),
    );
    let rule = rule.prop_map(|(skill, place, caller, verdict)| {
        format!("[[rule]]\n{skill}\n{place}\n{caller}\nverdict = '{verdict}'\n")
    });
    let levels =
        (select(&["read", "notify", "change", "internal", "generate"][..]), subsequence(vec![1, 2, 3, 4], 0..=4));
    let levels = prop::option::weighted(0.4, levels)
        .prop_map(|levels| levels.map_or(String::new(), |(risk, all)| format!("levels.{risk} = {all:?}")));
    (prop::bool::weighted(0.1), levels, prop::collection::vec(rule, 0..4)).prop_map(|(observe, levels, rules)| {
        format!("observe = {observe}\n{levels}\n[[grant]]\nagent = 'peer'\nplaces = ['Box', 'ops']\n{}", rules.concat())
    })
}

fn passed(report: &Report, stages: &[TracedStage]) -> bool {
    stages.iter().all(|stage| report.task.trace.iter().any(|entry| entry.stage == *stage && entry.passed))
}

#[test]
fn no_policy_lets_a_change_or_a_send_go_unchecked_unseen_or_unapproved() {
    let scene = Scene::new().with(&["Box/"]);
    let agent = &scene.agent;
    agent.add_webhook("http://127.0.0.1:9/", "json", Naming { name: Some("ops".into()), read_only: false }).unwrap();
    let write = json!({"steps": [{"skill": "files.write", "args": {"in": "Box", "name": "note"}}]});
    let post = json!({"steps": [{"skill": "webhook.post", "args": {"to": "ops", "text": "hello"}}]});
    let run = |plan: &Value, consent| agent.run(plan.to_string().as_bytes(), consent, &Unattended).unwrap();
    agent
        .save_routine(&run(&write, Consent::Given).task.id, Routine { name: "again".into(), ..Routine::default() })
        .unwrap();
    let files = || scene.root.path().join("Box").read_dir().unwrap().count();

    let config = Config { cases: 60, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let applied = std::cell::Cell::new(0);
    proptest!(config, |(policy in policy())| {
        scene.write("home/policy.toml", &policy);
        let before = files();
        let unapproved = [&write, &post].into_iter().flat_map(|plan| {
            [run(plan, Consent::Ask), run(plan, Consent::DryRun), agent.propose_for("peer", plan, String::new()).unwrap()]
        });
        for report in unapproved.chain([agent.run_routine("again", Consent::Ask, &Unattended).unwrap(), run(&post, Consent::UpTo(9))]) {
            prop_assert!(matches!(report.task.status, Status::AwaitingApproval | Status::Previewed | Status::Refused));
        }
        prop_assert_eq!(files(), before);

        let change = run(&write, Consent::Given);
        let send = run(&post, Consent::Given);
        prop_assert_eq!(files() - before, usize::from(change.task.status == Status::Done));
        if change.task.status == Status::Done {
            applied.set(applied.get() + 1);
            prop_assert!(passed(&change, &[TracedStage::Check, TracedStage::Bind, TracedStage::Preview, TracedStage::Recheck, TracedStage::Verify]) && change.task.levels == [1, 2, 3, 4]);
        }
        prop_assert!(send.task.status != Status::Held || passed(&send, &[TracedStage::Check, TracedStage::Bind, TracedStage::Preview, TracedStage::Recheck]));
    });
    assert!(applied.get() > 10);
}
