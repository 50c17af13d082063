//! A server's own words, made fit to show and to journal.

use belay_intent::{one_line, shortened};

const LONGEST_REASON: usize = 400;

/// On one line, with no full stop, and without any of `secrets` that the server has repeated.
pub fn shown(words: &str, secrets: &[String]) -> String {
    let secrets = secrets.iter().filter(|secret| !secret.is_empty());
    let harmless = secrets.fold(words.to_owned(), |words, secret| words.replace(secret, "…"));
    shortened(one_line(&harmless).trim_end_matches('.'), LONGEST_REASON)
}
