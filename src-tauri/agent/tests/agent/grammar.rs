//! A model can only be right if the grammar admits the right plan.

use crate::Scene;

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

#[test]
fn the_right_plan_is_among_the_three_best_supported() {
    let (scene, mut missed) = (desk(), Vec::new());
    for case in include_str!("requests.txt").split("\n\n").skip(1) {
        let (request, meant) = case.trim().split_once('\n').unwrap();
        let admitted = scene.agent.admitted_plans(request).unwrap();
        let rank = admitted.iter().position(|plan| plan == meant);
        if rank.is_none_or(|rank| rank >= 3) {
            missed.push(format!("{request}\n  rank {rank:?}, after {:?}", &admitted[..admitted.len().min(2)]));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn odd_requests_never_panic_and_long_ones_are_refused() {
    let scene = desk();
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
