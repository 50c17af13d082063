use std::io::{BufRead, BufReader, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use crate::meddler::listen;
use crate::scene::*;

/// An endpoint called `team` that gives `answer`, and the bodies that it gets.
fn endpoint(style: &str, answer: &'static str) -> (Scene, Receiver<String>) {
    let mut scene = Scene::new();
    let (bodies, received) = channel();
    let port = listen(move |mut client| {
        let mut reader = BufReader::new(client.try_clone()?);
        let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        bodies.send(std::io::read_to_string(reader.take(length.unwrap_or(0)))?).unwrap();
        client.write_all(answer.as_bytes())
    });
    let options = [("style".to_owned(), style.to_owned())].into();
    scene.world.places.push(Place { options, ..Place::new("team", PlaceKind::Webhook, "127.0.0.1") });
    scene.world.secrets = Arc::new(Some(format!("http://127.0.0.1:{port}/token")));
    (scene, received)
}

fn post(to: &str) -> [Value; 1] {
    [step("webhook.post", json!({"to": to, "text": "<!all> \"done\""}))]
}

#[test]
fn each_service_gets_its_own_form_with_text_as_text() {
    for (style, expected) in [
        ("json", r#"{"text":"<!all> \"done\""}"#),
        ("slack", r#"{"text":"&lt;!all&gt; \"done\"","mrkdwn":false}"#),
        ("dingtalk", r#"{"msgtype":"text","text":{"content":"<!all> \"done\""}}"#),
        ("feishu", r#"{"msg_type":"text","content":{"text":"<!all> \"done\""}}"#),
        ("ntfy", r#"<!all> "done""#),
    ] {
        let (scene, received) = endpoint(style, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n");
        let report = scene.done(&post("team"));
        assert_eq!(received.try_iter().collect::<Vec<_>>(), [expected]);
        assert!(!json!(report).to_string().contains("token"));
    }
}

#[test]
fn a_redirect_a_refusal_and_a_silence_are_told_apart_and_not_retried() {
    for (style, answer, status, cause) in [
        (
            "json",
            "HTTP/1.1 307 Elsewhere\r\nLocation: /other\r\nContent-Length: 0\r\n\r\n",
            Status::Failed,
            "redirects",
        ),
        ("dingtalk", "HTTP/1.1 200 OK\r\nContent-Length: 13\r\n\r\n{\"errcode\":3}", Status::Failed, "error 3"),
        ("json", "", Status::SendUnknown, "may have been sent"),
    ] {
        let (scene, received) = endpoint(style, answer);
        says(ended(scene.run(&post("team")), status), cause);
        says(ended(scene.run(&post("https://example.com/hook")), Status::Refused), "has not been added");
        assert_eq!(received.try_iter().count(), 1);
    }
}

#[test]
fn a_status_that_the_endpoint_refuses_is_not_taken_as_posted() {
    let (scene, _received) = endpoint("json", "HTTP/1.1 404 Gone\r\nContent-Length: 0\r\n\r\n");
    let refusal = belay_mail::tell(&scene.world.places[2], "done", &scene.world).unwrap_err();
    assert!(refusal.to_string().contains("404"), "{refusal}");
}

/// An answer whose body ends with the connection.
macro_rules! answer {
    ($status:literal, $body:literal) => {
        concat!("HTTP/1.1 ", $status, "\r\nConnection: close\r\n\r\n", $body)
    };
}

#[test]
fn the_services_reason_is_told_without_the_address() {
    for (style, answer, status, reason) in [
        ("feishu", answer!("200 OK", r#"{"code":19024,"msg":"Key Words Not Found"}"#), Status::Failed, "Key Words"),
        ("slack", answer!("200 OK", r#"{"ok":false,"error":"no_text"}"#), Status::Failed, "no_text"),
        ("ntfy", answer!("403 Forbidden", r#"{"code":40301,"error":"reserved"}"#), Status::Failed, "reserved"),
        ("json", answer!("404 Not Found", "Cannot\nPOST /token"), Status::Failed, "Cannot POST …"),
        ("json", answer!("500 Oops", "queue is down"), Status::SendUnknown, "queue is down"),
    ] {
        let (scene, _received) = endpoint(style, answer);
        let report = json!(ended(scene.run(&post("team")), status)).to_string();
        assert!(report.contains(reason) && !report.contains("token"), "{report}");
    }
}

#[test]
fn a_post_that_comes_too_fast_waits_for_resume() {
    for (style, answer) in [
        ("slack", answer!("429 Too Many Requests", "slow down")),
        ("json", answer!("503 Unavailable\r\nRetry-After: 60", "slow down")),
        ("dingtalk", answer!("200 OK", r#"{"errcode":130101,"errmsg":"slow down"}"#)),
    ] {
        let (mut scene, refused) = endpoint(style, answer);
        let report = says(ended(scene.run(&[post("team"), post("team")].concat()), Status::Interrupted), "slow down");
        let (rested, taken) = endpoint(style, answer!("200 OK", ""));
        scene.world.secrets = rested.world.secrets.clone();
        ended(scene.send(Command::Resume { id: report.task.id }), Status::Done);
        assert_eq!((refused.try_iter().count(), taken.try_iter().count()), (1, 2));
    }
}

#[test]
fn a_post_whose_connection_breaks_before_its_body_has_not_been_sent() {
    let (mut scene, _received) = endpoint("json", "");
    scene.world.secrets = Arc::new(Some(format!("https://127.0.0.1:{}/token", listen(|_| Ok(())))));
    says(ended(scene.run(&post("team")), Status::Failed), "Nothing was sent");
}
