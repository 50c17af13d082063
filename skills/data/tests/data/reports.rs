use std::fs;

use crate::scene::*;

const TRICKY: &str = "CREATE TABLE t (who text, n integer, day date);
    INSERT INTO t VALUES ('=1+1', -2, '2024-03-01'), ('<b>|*é', 9007199254740993, NULL), ('@x', 3, NULL);";

fn export(name: &str) -> [Value; 2] {
    [find("t", &[]), step("report.export", json!({"name": name}))]
}

#[test]
fn exports_keep_every_digit_and_hold_no_formula() {
    let scene = Scene::new(Engine::Sqlite, TRICKY);
    let report = scene.done(&export("t.csv"));
    assert_eq!(scene.text("t.csv"), "\u{feff}who,n,day\n'=1+1,-2,2024-03-01\n<b>|*é,9007199254740993,\n'@x,3,\n");
    ended(scene.reverse(&report, false), Status::Done);
    assert!(!scene.path("t.csv").exists());

    scene.done(&export("t.json"));
    assert_eq!(
        serde_json::from_str::<Value>(&scene.text("t.json")).unwrap()[1],
        json!({"who": "<b>|*é", "n": 9_007_199_254_740_993_u64, "day": null})
    );
    scene.done(&export("t.xlsx"));
    assert_eq!(scene.answer(&[find("t.xlsx", &[])]), scene.answer(&[find("t", &[])]));
    scene.refuses(&export("t.pdf"), "does not fit the format");
}

#[test]
fn reports_and_charts_show_text_as_text() {
    let scene = Scene::new(Engine::Sqlite, TRICKY);
    let chart =
        |form: &str| [find("t", &[test("n", ">", 0)]), sum_by("n", "who"), step("report.chart", json!({"form": form}))];
    for (form, mark) in [("bar", "<rect"), ("line", "<polyline"), ("pie", "<circle")] {
        let svg = scene.done(&chart(form)).tables[0].chart.clone().unwrap();
        assert!(
            svg.contains(mark) && svg.contains("&lt;b&gt;") && !svg.contains("<b>") && !svg.contains("NaN"),
            "{svg}"
        );
    }
    for name in ["r.html", "r.md"] {
        scene.done(&[&chart("bar")[..], &[step("report.write", json!({"name": name}))]].concat());
        assert!(scene.text(name).contains("data:image/svg+xml;base64,") && !scene.text(name).contains("<b>"));
    }
    assert!(scene.text("r.md").contains(r"| \<b\>\|\*é | 9007199254740993 |"));
    scene.refuses(&[find("t", &[]), step("report.chart", json!({"form": "pie"}))], "positive and negative");
}

#[test]
fn a_persons_own_template_is_filled_or_refused() {
    let scene = Scene::new(Engine::Sqlite, TRICKY);
    fs::create_dir(scene.world.templates_folder()).unwrap();
    let report = |template: &str| {
        fs::write(scene.world.templates_folder().join("own.md"), template).unwrap();
        [find("t", &[]), step("report.write", json!({"name": "Week.md", "template": "own"}))]
    };
    scene.refuses(&report("{{ nothing }}"), "template is wrong");
    scene.refuses(
        &report("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"),
        "template is wrong",
    );
    scene.done(&report("{{ title }}: {{ rows | length }}"));
    assert_eq!(scene.text("Week.md"), "Week: 3");
}

#[test]
fn exports_keep_the_currency_of_amounts() {
    let scene = Scene::with_file("a.csv", "fare,tip\n£4.5,$1\n£12.25,€2\n");
    scene.done(&[find("a.csv", &[]), step("report.export", json!({"name": "b.csv"}))]);
    assert_eq!(scene.text("b.csv"), "\u{feff}fare,fare currency,tip\n4.50,£,$1\n12.25,£,€2\n");
}

#[test]
fn exports_hold_all_of_a_blob() {
    let scene =
        Scene::new(Engine::Sqlite, "CREATE TABLE t (id integer, data blob); INSERT INTO t VALUES (1, randomblob(500))");
    let bytes = scene.select("SELECT lower(hex(data)) FROM t").remove(0);
    for name in ["t.csv", "t.tsv", "t.json", "t.html", "t.md"] {
        scene.done(&export(name));
        assert!(scene.text(name).contains(&bytes), "{name}");
    }
    scene.done(&export("t.xlsx"));
    assert_eq!(scene.answer(&[find("t.xlsx", &[])]), [format!("1|{bytes}")]);
    scene.sql("UPDATE t SET data = randomblob(20000)");
    scene.refuses(&export("long.xlsx"), "too long for a workbook");
}
