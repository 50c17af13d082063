use belay_driver::folders::*;
use serde_json::{Value, json};

/// The answer, with cells joined by spaces and rows by commas.
pub fn answer(scene: &Scene, steps: Value) -> String {
    let rows = scene.done(&steps).tables.remove(0).rows;
    rows.iter().map(|row| row.iter().flatten().cloned().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join(", ")
}

pub fn names(scene: &Scene, search: Value) -> String {
    answer(scene, json!([search, step("rows.columns", json!({"fields": ["name"]}))]))
}

fn shelf() -> Scene {
    let scene =
        Scene::new(&[("A/Plan.PDF", "1"), ("A/b.txt", "Call Zoë"), ("A/c.jpg", "123"), ("A/sub/d.txt", "12345")]);
    scene.age("A/b.txt", 40);
    scene
}

/// The smallest JPEG that records when it was taken.
pub fn photo(taken: &str) -> Vec<u8> {
    let tiff =
        [&b"II*\0\x08\0\0\0\x01\0\x32\x01\x02\0\x14\0\0\0\x1a\0\0\0\0\0\0\0"[..], taken.as_bytes(), b"\0"].concat();
    [&[0xff, 0xd8, 0xff, 0xe1, 0, tiff.len() as u8 + 8][..], b"Exif\0\0", &tiff, &[0xff, 0xd9]].concat()
}

#[test]
fn each_field_can_be_searched() {
    let scene = shelf();
    scene.write("A/e.jpg", photo("2019:07:14 10:00:00"));
    for (search, expected) in [
        (find("ext", "=", "pdf"), "Plan.PDF"),
        (find("name", "starts_with", "plan"), "Plan.PDF"),
        (find("kind", "=", "image"), "c.jpg, e.jpg"),
        (find("size", ">", "0.008 KB"), "b.txt, e.jpg"),
        (find("modified", "<", "1 month ago"), "b.txt"),
        (find("taken", "=", "2019-07"), "e.jpg"),
        (find("content", "contains", "ZOE\u{308}"), "b.txt"),
        (find("ext", "in", json!(["pdf", "txt"])), "b.txt, Plan.PDF, d.txt"),
        (
            step(
                "find",
                json!({"in": "A", "subfolders": false, "where": [{"field": "ext", "op": "=", "value": "txt"}]}),
            ),
            "b.txt",
        ),
    ] {
        assert_eq!(names(&scene, search.clone()), expected, "{search}");
    }
}

#[test]
fn conditions_combine_and_compare_fields() {
    let scene = shelf();
    let search = |condition: Value| step("find", json!({"in": "A", "where": [condition]}));
    let text = json!({"field": "ext", "op": "=", "value": "txt"});
    let small = json!({"field": "size", "op": "<", "value": 2});
    assert_eq!(names(&scene, search(json!({"not": {"any": [text, small]}}))), "c.jpg");
    assert_eq!(names(&scene, search(json!({"field": "modified", "op": "<", "other": "created"}))), "b.txt");
}

#[test]
fn a_file_that_cannot_be_read_as_text_does_not_count_as_lacking_a_word() {
    let lacking = json!({"in": "A", "where": [{"not": {"field": "content", "op": "contains", "value": "call"}}]});
    assert_eq!(names(&shelf(), step("find", lacking)), "d.txt");
}

#[test]
fn a_file_without_text_is_found_if_the_rest_of_the_condition_decides() {
    let either = json!({"any": [test("content", "contains", "plan"), test("name", "contains", "plan")]});
    let search = |condition: Value| step("find", json!({"in": "A", "where": [condition]}));
    assert_eq!(names(&shelf(), search(either.clone())), "Plan.PDF");
    assert_eq!(names(&shelf(), search(json!({"not": either}))), "b.txt, d.txt");
}

#[test]
fn names_are_listed_and_sorted_as_people_count() {
    let scene = Scene::new(&[("A/Track 10", ""), ("A/track 9", ""), ("A/track 100", "")]);
    assert_eq!(names(&scene, all_in("A")), "track 9, Track 10, track 100");
    let sort = step("rows.sort", json!({"field": "name", "descending": true}));
    let columns = step("rows.columns", json!({"fields": ["name"]}));
    assert_eq!(answer(&scene, json!([all_in("A"), sort, columns])), "track 100, Track 10, track 9");
    assert_eq!(answer(&scene, json!([all_in("A"), step("rows.minimum", json!({"field": "stem"}))])), "track 9");
}

#[test]
fn rows_are_sorted_measured_and_grouped() {
    let scene = shelf();
    let measured = |skill: &str, args: Value| answer(&scene, json!([all_in("A"), step(skill, args)]));
    assert_eq!(measured("rows.count", json!({})), "4");
    assert_eq!(measured("rows.sum", json!({"field": "size", "by": "ext"})), "jpg 3, pdf 1, txt 14");
    assert_eq!(measured("rows.average", json!({"field": "size"})), "4.5");
    assert_eq!(measured("rows.minimum", json!({"field": "name"})), "b.txt");
    assert_eq!(measured("rows.maximum", json!({"field": "size"})), "9");
    assert_eq!(measured("rows.distinct", json!({"fields": ["kind"]})), "document, image");
    assert_eq!(measured("rows.count", json!({"by": "month(modified)"})).matches(", ").count(), 1);
    let sort = json!({"field": "size", "descending": true});
    let limit = json!({"count": 2});
    let columns = step("rows.columns", json!({"fields": ["name", "size"]}));
    assert_eq!(
        answer(&scene, json!([all_in("A"), step("rows.sort", sort), step("rows.limit", limit), columns])),
        "b.txt 9, d.txt 5"
    );
}

#[test]
fn hidden_files_and_repositories_are_left_out_unless_named() {
    let scene =
        Scene::new(&[("A/a", ""), ("A/.env", ""), ("A/.cache/b", ""), ("A/code/.git/HEAD", ""), ("A/code/c", "")]);
    assert_eq!(names(&scene, all_in("A")), "a");
    assert_eq!(names(&scene, find("name", "=", ".env")), ".env");
    assert_eq!(names(&scene, all_in("A/code")), "c");
    assert_eq!(names(&scene, step("find", json!({"in": "A", "hidden": true}))), ".env, a, b");
}

#[test]
fn folders_are_rows_too() {
    let scene = shelf();
    std::fs::create_dir(scene.path("A/bare")).unwrap();
    let sizes = step("rows.columns", json!({"fields": ["name", "size", "empty"]}));
    assert_eq!(answer(&scene, json!([step("folders", json!({"in": "A"})), sizes])), "bare 0 true, sub 5 false");
}

#[test]
fn wrong_plans_are_refused_with_their_cause() {
    let scene = shelf();
    for (steps, cause) in [
        (json!([]), "no steps"),
        (json!([bare("db.drop")]), "not authorised"),
        (json!([bare("trash")]), "needs a step before it"),
        (json!([all_in("A"), bare("rows.count"), bare("trash")]), "needs a step before it"),
        (json!([all_in("A"), bare("move")]), "needs “to”"),
        (json!([step("find", json!({"inn": "A"}))]), "no argument “inn”"),
        (json!([all_in("C")]), "has not been added"),
        (json!([all_in("A/nope")]), "There is no A/nope"),
        (json!([find("colour", "=", "red"), bare("trash")]), "no field “colour”"),
        (json!([find("modified", "<", "01/02/2024"), bare("trash")]), "write a date like"),
        (json!([all_in("A"), to("rename", "{nope")]), "never closed"),
        (Value::Array(vec![all_in("A"); 33]), "more than 32 steps"),
    ] {
        let message = scene.refuses(&steps);
        assert!(message.contains(cause), "{steps}: {message}");
    }
}

#[test]
fn a_kind_that_no_file_can_have_is_refused_and_not_answered_with_nothing() {
    assert!(shelf().refuses(&json!([find("kind", "=", "pdf")])).contains("kind is never “pdf”"));
}

#[test]
fn of_files_changed_in_one_second_the_later_is_the_newer() {
    let scene = Scene::new(&[("A/a", "1"), ("A/b", "2"), ("A/c", "3")]);
    for (path, millis) in [("A/a", 100), ("A/b", 900), ("A/c", 500)] {
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_millis(1_700_000_000_000 + millis);
        std::fs::File::options().write(true).open(scene.path(path)).unwrap().set_modified(time).unwrap();
    }
    let newest_first = step("rows.sort", json!({"field": "modified", "descending": true}));
    assert_eq!(names_of(&scene.done(&json!([all_in("A"), newest_first]))), ["b", "c", "a"]);
}

fn names_of(report: &belay_executor::Report) -> Vec<&str> {
    report.tables[0].rows.iter().filter_map(|row| row[0].as_deref()).collect()
}
