//! Routines under a clock that the test turns.

use belay_agent::{Consent, Routine, Trigger, Unattended};
use jiff::civil::date;
use jiff::{SignedDuration, ZonedDateTime};
use serde_json::{Value, json};

use crate::Scene;

fn with_routine(steps: Value, trigger: Trigger) -> Scene {
    let scene = Scene::new().with(&["Box/a.txt"]);
    let task =
        scene.agent.run(json!({"steps": steps}).to_string().as_bytes(), Consent::Given, &Unattended).unwrap().task;
    scene
        .agent
        .save_routine(&task.id, Routine { name: "again".into(), trigger, standing: Some(5), is_paused: false })
        .unwrap();
    scene
}

fn runs(scene: &Scene, now: &ZonedDateTime) -> usize {
    scene.agent.run_due_routines(now, &Unattended).into_iter().map(Result::unwrap).count()
}

#[test]
fn a_daily_run_happens_once_across_a_restart_and_either_change_of_the_clocks() {
    // In New York 02:30 does not come on the first of these days, and 01:30 comes twice on the second.
    for (cron, eve, expected) in [
        ("30 2 * * *", date(2040, 3, 10), ["03-11 03:30 -0400", "03-12 02:30 -0400"]),
        ("30 1 * * *", date(2040, 11, 3), ["11-04 01:30 -0400", "11-05 01:30 -0500"]),
    ] {
        let mut scene = with_routine(json!([{"skill": "files.find"}]), Trigger::Schedule { cron: cron.into() });
        let zone = jiff::tz::TimeZone::get("America/New_York").unwrap();
        let noon = zone.to_timestamp(eve.at(12, 0, 0, 0)).unwrap();
        let after =
            |half_hours: i64| (noon + SignedDuration::from_mins(30 * half_hours)).to_zoned_datetime(zone.clone());
        assert_eq!(
            [runs(&scene, &after(0)), runs(&scene, &after(0))],
            [1, 0],
            "years of missed runs are caught up once"
        );
        let mut times = Vec::new();
        for now in (1..96).map(after) {
            scene = if now.hour() == 1 { scene.restarted() } else { scene };
            times.extend((runs(&scene, &now) == 1).then(|| now.strftime("%m-%d %H:%M %z").to_string()));
        }
        assert_eq!(times, expected);
    }
}

#[test]
fn a_routine_is_set_off_by_a_settled_file_and_not_by_what_it_makes() {
    let zipping = json!([{"skill": "files.find", "args": {"in": "Box"}}, {"skill": "files.zip"}]);
    let scene = with_routine(zipping, Trigger::Folder { path: "box".into() });
    let start = ZonedDateTime::now();
    let runs_in = |seconds: std::ops::Range<i64>| -> usize {
        seconds
            .map(|second| {
                runs(
                    &scene,
                    &(start.timestamp() + SignedDuration::from_secs(second))
                        .to_zoned_datetime(start.time_zone().clone()),
                )
            })
            .sum()
    };
    assert_eq!(runs_in(0..10), 0);
    scene.write("Box/b.txt", "b");
    scene.write("Box/c.txt.crdownload", "under way");
    assert_eq!(runs_in(10..20), 0);
    std::fs::remove_file(scene.root.path().join("Box/c.txt.crdownload")).unwrap();
    assert_eq!([runs_in(20..22), runs_in(22..60)], [0, 1]);
}
