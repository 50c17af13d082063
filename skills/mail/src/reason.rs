//! A server's own words, made fit to show and to journal.

use std::io;

use belay_message::Message;
use belay_plan::{one_line, shortened};

const LONGEST_REASON: usize = 400;

/// On one line, with no full stop, and without any of `secrets` that the server has repeated.
pub fn shown(words: &str, secrets: &[String]) -> String {
    shortened(without_secrets(words, secrets).trim_end_matches('.'), LONGEST_REASON)
}

/// Why a connection failed. The error may quote the server, so `secrets` are taken out of it too.
pub fn of_failure(cause: &io::Error, secrets: &[String]) -> Message {
    Message::of_cause(cause).with_each_verbatim(&|words| {
        *words = shortened(&without_secrets(words, secrets), LONGEST_REASON);
    })
}

fn without_secrets(words: &str, secrets: &[String]) -> String {
    let secrets = secrets.iter().filter(|secret| !secret.is_empty());
    one_line(&secrets.fold(words.to_owned(), |words, secret| words.replace(secret, "…")))
}

#[cfg(test)]
mod tests {
    use belay_message::message;

    use super::*;

    #[test]
    fn a_secret_that_a_failure_quotes_is_neither_shown_nor_stored() {
        let cause = io::Error::other(message!("mail-server-says", words = "Bad\nlogin hunter2."));
        let reason = of_failure(&cause, &["hunter2".to_owned()]);
        assert_eq!(reason.to_string(), "the server says “Bad login ….”");
        assert!(!serde_json::json!(reason).to_string().contains("hunter2"));
    }
}
