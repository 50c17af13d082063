//! A model can only be right if the grammar admits the right plan.

use belay_agent::{EvalOptions, PlannerKind, Unattended, Verdict};

use crate::Scene;

const TOP_RANKS: usize = 3;

fn desk() -> Scene {
    Scene::new().with(&[
        "Backup/",
        "Desktop/todo.txt",
        "Documents/Finance/budget.xlsx",
        "Documents/notes.md",
        "Downloads/fonts.zip",
        "Downloads/lease.pdf",
        "Pictures/Lisbon/IMG_1.jpg",
    ])
}

pub fn office() -> Scene {
    let scene = desk().with(&["Accounts/"]);
    scene.write("Accounts/card statement.csv", include_str!("office/card.csv"));
    scene.write("Documents/volunteers.csv", include_str!("office/volunteers.csv"));
    scene.with_database("bakery", include_str!("office/bakery.sql"))
}

/// Each request is followed by the plans that would be right.
fn admits(scene: &Scene, cases: &str) {
    let mut missed = Vec::new();
    for case in cases.split("\n\n").skip(1) {
        let (request, meant) = case.trim().split_once('\n').unwrap();
        let admitted = scene.agent.admitted_plans(request).unwrap();
        let rank = admitted.iter().position(|plan| meant.lines().any(|meant| meant == plan));
        if rank.is_none_or(|rank| rank >= TOP_RANKS) {
            missed.push(format!("{request}\n  rank {rank:?}, after {:?}", &admitted[..admitted.len().min(2)]));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn the_right_plan_for_files_is_among_the_three_best_supported() {
    admits(&office(), include_str!("requests/files.txt"));
}

#[test]
fn the_right_plan_for_tables_is_among_the_three_best_supported() {
    admits(&office(), include_str!("requests/tables.txt"));
}

#[test]
fn the_right_plan_for_mail_is_among_the_three_best_supported() {
    admits(&office().with_mail(include_str!("office/mail.txt")), include_str!("requests/mail.txt"));
}

#[test]
fn the_right_plan_for_reading_is_among_the_three_best_supported() {
    admits(&office().with_mail(include_str!("office/mail.txt")), include_str!("requests/reading.txt"));
}

#[test]
fn odd_requests_never_panic_and_long_ones_are_refused() {
    let scene = office();
    let odd = [
        "",
        " ",
        "/",
        "\"",
        "'' \"\"",
        "move / to /",
        "Backup/",
        "a/b/c/",
        ".",
        "把",
        "\u{0}\u{202e}",
        "9999 March 99999",
        "-",
        "~/",
        "*",
    ];
    for request in odd.into_iter().chain([&*"copy 1 to Backup and ".repeat(25), &"\"x\" ".repeat(128)]) {
        scene.agent.admitted_plans(request).unwrap();
    }
    assert!(scene.agent.admitted_plans(&"word ".repeat(129)).unwrap_err().to_string().contains("128 words"));
}

#[test]
fn a_world_of_ones_own_is_scored_by_what_its_plans_would_do() {
    let scene = Scene::new();
    let world = |path: &str| {
        let trashing = |ext| {
            format!(
                r#"['[{{"skill":"files.find","args":{{"where":[{{"field":"ext","op":"=","value":"{ext}"}}]}}}},{{"skill":"files.trash"}}]']"#
            )
        };
        let cases =
            ["pdf", "png"].map(|ext| format!("[[case]]\nrequest = 'bin the pdfs in Box'\nright = {}\n", trashing(ext)));
        scene.write(
            "world.toml",
            &format!(
                "set_aside = true\nfiles = [{{ path = '{path}' }}, {{ path = 'Box/b.png' }}]\n[databases]\n{}",
                cases.concat()
            ),
        );
        let worlds = vec![scene.root.path().join("world.toml").display().to_string()];
        scene.agent.eval(
            &EvalOptions { worlds, planner: Some(PlannerKind::RulesAlone), ..EvalOptions::default() },
            &Unattended,
        )
    };
    let marks = world("Box/a.pdf").unwrap().marks;
    assert_eq!(
        marks.into_iter().map(|mark| (mark.verdict, mark.story.is_some())).collect::<Vec<_>>(),
        [(Verdict::Right, false), (Verdict::WrongChange, false)]
    );
    assert!(world("../a.pdf").unwrap_err().to_string().contains("outside its world"));
}
