//! How names and texts are quoted.

use super::parser::is_a_keyword;
use super::tokens::is_in_a_word;

fn is_a_word(text: &str) -> bool {
    text.chars().all(is_in_a_word) && text.starts_with(|first: char| !first.is_ascii_digit())
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A name where a keyword cannot be meant.
pub(super) fn key(name: &str) -> String {
    if is_a_word(name) && !name.eq_ignore_ascii_case("from") { name.to_owned() } else { quoted(name) }
}

pub fn name(name: &str) -> String {
    let is_special = is_a_keyword(name) || ["current_date", "glob", "regexp"].contains(&&*name.to_ascii_lowercase());
    if is_a_word(name) && !is_special { name.to_owned() } else { quoted(name) }
}

pub(super) fn dotted(path: &str) -> String {
    path.split('.').map(name).collect::<Vec<_>>().join(".")
}

pub fn text(text: &str) -> String {
    let plain = text.replace('\'', "''");
    if !text.contains(['\n', '\r', '\t']) {
        return format!("'{plain}'");
    }
    format!("E'{}'", plain.replace('\\', r"\\").replace('\n', r"\n").replace('\r', r"\r").replace('\t', r"\t"))
}

pub(super) fn path(path: &str) -> String {
    if path.split('.').all(is_a_word) { dotted(path) } else { text(path) }
}
