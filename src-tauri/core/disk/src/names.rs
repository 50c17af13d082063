//! Making a proposed name one that its volume can hold.

use std::ffi::{OsStr, OsString};

pub const MAX_NAME_BYTES: usize = 255;
const LONGEST_EXTENSION: usize = 10;
const FORBIDDEN_ON_WINDOWS: &str = "<>:\"\\|?*";

/// "report.tar.gz" is "report" and ".tar.gz". ".profile" and "v1.2 notes" have no extension.
pub fn split_extension(name: &str) -> (&str, &str) {
    let is_extension =
        |ending: &str| (1..=LONGEST_EXTENSION).contains(&ending.len()) && ending.chars().all(char::is_alphanumeric);
    match name.rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() && is_extension(extension) => {
            name.split_at(stem.strip_suffix(".tar").filter(|rest| !rest.is_empty()).unwrap_or(stem).len())
        }
        _ => (name, ""),
    }
}

/// `name` as one path component, with `mark` before its extension. A name that is usable comes back as it is.
pub fn usable(name: &OsStr, mark: &str, windows_rules: bool) -> OsString {
    let is_raw_but_fine = name.to_str().is_none() && !name.as_encoded_bytes().contains(&b'/');
    if is_raw_but_fine && mark.is_empty() && !windows_rules && name.len() <= MAX_NAME_BYTES {
        return name.to_owned();
    }
    let is_forbidden = |character: char| {
        character == '/' || character.is_control() || windows_rules && FORBIDDEN_ON_WINDOWS.contains(character)
    };
    let mut name = name.to_string_lossy().replace(is_forbidden, "_");
    if windows_rules {
        name.truncate(name.trim_end_matches(['.', ' ']).len());
    }
    if matches!(name.as_str(), "" | "." | "..") || windows_rules && is_device_name(&name) {
        name.insert(0, '_');
    }
    let (stem, extension) = split_extension(&name);
    let stem = &stem[..stem.floor_char_boundary(MAX_NAME_BYTES - mark.len() - extension.len())];
    format!("{stem}{mark}{extension}").into()
}

fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_port = |prefix| stem.strip_prefix(prefix).is_some_and(|digit| matches!(digit.as_bytes(), [b'1'..=b'9']));
    matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL") || is_port("COM") || is_port("LPT")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_windows(name: &str) -> String {
        usable(name.as_ref(), "", true).into_string().unwrap()
    }

    #[test]
    fn names_that_windows_cannot_hold_are_corrected() {
        assert_eq!(on_windows("Q1: plan?.txt"), "Q1_ plan_.txt");
        assert_eq!(on_windows("con.txt"), "_con.txt");
        assert_eq!(on_windows("notes. "), "notes");
        assert_eq!(on_windows(&format!("{}.txt", "é".repeat(150))), format!("{}.txt", "é".repeat(125)));
    }

    #[test]
    fn a_name_can_never_be_a_path() {
        for (name, expected) in [("../x", ".._x"), ("..", "_.."), ("", "_"), ("a\0b", "a_b"), ("Q1: ok?", "Q1: ok?")] {
            assert_eq!(usable(name.as_ref(), "", false), expected);
        }
    }

    #[test]
    fn a_mark_goes_before_the_whole_extension() {
        for (name, expected) in [("a.tar.gz", "a (2).tar.gz"), (".profile", ".profile (2)"), ("v1.2 x", "v1.2 x (2)")] {
            assert_eq!(usable(name.as_ref(), " (2)", false), expected);
        }
    }
}
