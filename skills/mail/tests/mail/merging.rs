//! Which column a merge takes its addresses from.

use crate::scene::*;

fn steps(scene: &Scene, table: &str, arguments: Value) -> [Value; 2] {
    std::fs::write(scene.path("members.csv"), table).unwrap();
    [step("db.find", json!({"in": "A/members.csv"})), step("merge", arguments)]
}

#[test]
fn several_columns_of_addresses_raise_a_question_that_the_plan_can_answer() {
    let scene = Scene::new();
    for (table, choices) in [
        ("coach_email,E-mail\nc@example.com,m@example.com\n", "coach_email or E-mail"),
        ("WorkEmail,HomeEmail\n,m@example.com\n", "WorkEmail or HomeEmail"),
        ("email,email 2\nc@example.com,m@example.com\n", "email or email 2"),
        ("contact,parent_email\nm@example.com,c@example.com\n", "contact or parent_email"),
        ("家长邮箱,邮箱\nc@example.com,m@example.com\n", "家长邮箱 or 邮箱"),
    ] {
        scene.stops(&steps(&scene, table, json!({"body": "Hi"})), Status::Refused, choices);
    }
    let table = "coach_email,email\nc@example.com,m@example.com\n";
    scene.done(&steps(&scene, table, json!({"body": "Hi", "column": "coach_email"})));
    assert_eq!(scene.recipients(), ["c@example.com"]);
}

#[test]
fn columns_that_hold_no_addresses_raise_none() {
    let scene = Scene::new();
    let tables = [
        "email_verified,wants_email,mailing_address,emails_sent,email\nsoon,often,1 High St,3,m@example.com\n",
        "address,last_email,contact_email\n1 High St,2024-01-05,m@example.com\n",
        "added_by,backup_email,email\nclerk@example.com,,m@example.com\n",
    ];
    for table in tables {
        scene.done(&steps(&scene, table, json!({"body": "Hi"})));
    }
    assert_eq!(scene.recipients(), ["m@example.com"; 3]);
}
