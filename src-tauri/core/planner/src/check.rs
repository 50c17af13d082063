//! Whether a plan accounts for what the request spelt out, and picks out what it named.

use std::sync::LazyLock;

use belay_plan::{Match, Outline, ParamKind, fold, spelling};
use regex::Regex;

use crate::reading::Reading;
use crate::trial::Trials;
use crate::words::words_in;

/// By Jaro and Winkler's measure. Austria and Australia have 0.93.
const LOOKS_ALIKE: f64 = 0.8;

static NUMBER: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"([0-9]+(?:,[0-9]{3})*)(\.[0-9]+)?( ?%)?").ok());
static QUOTATION: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#"["“「]([^"“”「」]+)["”」]"#).ok());

/// The request's numbers and quotations, each with whether `reply` has it.
pub fn details(request: &str, reply: &str) -> Vec<(String, bool)> {
    let written: Vec<_> = numbers(reply).map(|(_, digits, _)| digits).collect();
    let is_written = |digits: &str| written.iter().any(|own| own == digits);
    // A percentage becomes a factor, whether it has its sign or a word for it.
    let is_used = |said: &str, digits: &str, is_share: bool| {
        is_written(digits) || reply.contains('*') && (is_share || has_the_factor_of(said, reply))
    };
    let numbers = numbers(request).map(|(said, digits, is_share)| (said.clone(), is_used(&said, &digits, is_share)));
    let quotations =
        QUOTATION.iter().flat_map(|pattern| pattern.captures_iter(request)).map(|found| found[1].to_owned());
    let reply = fold(&reply.replace("''", "'"));
    numbers.chain(quotations.map(|said| (said.clone(), reply.contains(fold(&said).trim_end_matches('.'))))).collect()
}

/// Whether `reply` has 1.04 or 0.96 for 4.
fn has_the_factor_of(percentage: &str, reply: &str) -> bool {
    let Ok(percentage) = percentage.parse::<f64>() else { return false };
    let mut factors = numbers(reply).filter_map(|(written, ..)| written.parse::<f64>().ok());
    factors.any(|factor| (100.0 * (factor - 1.0).abs() - percentage).abs() < 1e-6)
}

pub fn left_out(request: &str, reply: &str) -> Vec<String> {
    let unused = details(request, reply).into_iter().filter(|(_, is_used)| !is_used).map(|(said, _)| said);
    unused.chain(swapped_names(request, reply)).collect()
}

/// The folders that begin a path in the request, and that `reply` lacks. A file that exists can be found without its folder.
pub fn folders_left_out(request: &str, reply: &str, outline: &Outline) -> Vec<String> {
    let stored = outline.matches.iter().map(|found| fold(&found.value)).filter(|value| value.contains('/'));
    let request = stored.fold(fold(request), |request, path| request.replace(&path, ""));
    let reply = fold(&reply.replace("''", "'"));
    let is_left_out = |folder: &&str| request.contains(&(fold(folder) + "/")) && !reply.contains(&fold(folder));
    outline.names_of(ParamKind::Folders).filter(is_left_out).map(str::to_owned).collect()
}

/// The request's words that `reply` lacks, where it quotes a name of its own that only looks like one.
pub fn swapped_names(request: &str, reply: &str) -> Vec<String> {
    let has = |text: &str, word: &str| words_in(text).any(|own| is_the_same_name(&fold(own), &fold(word)));
    let is_a_name = |word: &&str| word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
    let quoted = reply.split('\'').skip(1).step_by(2).flat_map(words_in);
    let invented: Vec<_> = quoted.filter(is_a_name).filter(|name| !has(request, name)).map(fold).collect();
    let looks_like = |word: &str, name: &String| {
        let starts_alike = word.chars().next() == name.chars().next();
        word != name && starts_alike && strsim::jaro_winkler(word, name) >= LOOKS_ALIKE
    };
    let is_swapped = |word: &&str| !has(reply, word) && invented.iter().any(|name| looks_like(&fold(word), name));
    words_in(request).filter(|word| word.len() > 3).filter(is_swapped).map(str::to_owned).collect()
}

/// Whether a schedule, as in cron, has minutes past the hour that are not among the request's numbers.
pub fn guesses_the_minutes(request: &str, schedule: &str) -> bool {
    let minutes = schedule.split(' ').next().unwrap_or_default();
    minutes.parse::<u8>().is_ok_and(|number| number > 0) && !request.contains(minutes)
}

/// One is the other cut short, or they are one slip of the fingers apart.
fn is_the_same_name(one: &str, other: &str) -> bool {
    let is_cut_short = one.len().min(other.len()) > 3 && (one.starts_with(other) || other.starts_with(one));
    is_cut_short || strsim::osa_distance(one, other) <= 1
}

/// Whether the plan finds just one thing, and not by picking one of several stored values that fit the request alike.
pub fn names_one_thing(reading: &Reading, outline: &Outline, trials: Trials) -> bool {
    let Some(plan) = reading.plan() else { return false };
    let is_unrivalled = |named: &Match| {
        let words = named.overlap.words;
        let column = outline.matches.iter().filter(|other| other.table == named.table && other.column == named.column);
        column.filter(|other| other.overlap.words & words == words).count() == 1
    };
    let is_used = |found: &&Match| {
        let own_name = found.value.rsplit('/').next().unwrap_or_default();
        reading.written.text.contains(&spelling::text(own_name))
    };
    reading.left_out.is_empty()
        && outline.matches.iter().filter(is_used).all(is_unrivalled)
        && trials.of(plan).count() == Some(1)
}

/// Each as it is written, its significant digits, and whether it is a percentage. So 1,500 is 1.5 thousand.
fn numbers(text: &str) -> impl Iterator<Item = (String, String, bool)> {
    NUMBER.iter().flat_map(|pattern| pattern.captures_iter(text)).map(|found| {
        let digits: String = found[0].chars().filter(char::is_ascii_digit).collect();
        (found[0].to_owned(), digits.trim_matches('0').to_owned(), found.get(3).is_some())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_or_quotation_that_the_plan_lacks_is_named() {
        let request = "put “Late fee” on the 3 jobs over 1,200 and add 5%";
        let whole = "UPDATE jobs SET note = 'late fee', amt = amt * 1.05 WHERE amt > 1200 LIMIT 3";
        assert_eq!(left_out(request, whole), [""; 0]);
        assert_eq!(left_out(request, "UPDATE jobs SET note = 'late' LIMIT 3"), ["1,200", "5%", "Late fee"]);
    }

    #[test]
    fn a_path_needs_its_folder_unless_the_file_is_there_already() {
        let overlap = belay_plan::Overlap { words: 1, strength: 1 };
        let outline = Outline {
            names: ["Shelf", "Inbox"].map(|name| (ParamKind::Folders, name.to_owned())).into(),
            matches: vec![Match::new("files", "path", "Inbox/rota.csv", overlap)],
            ..Outline::default()
        };
        let left_out = |to| {
            let reply = format!("EXPORT TO '{to}' SELECT * FROM 'rota.csv'");
            folders_left_out("inbox/rota.csv as shelf/rota.xlsx", &reply, &outline)
        };
        assert_eq!(left_out("rota.xlsx"), ["Shelf"]);
        assert_eq!(left_out("Shelf/rota.xlsx"), [""; 0]);
    }

    #[test]
    fn a_percentage_in_words_is_used_by_its_factor() {
        let plan = |factor| format!("UPDATE jobs SET amt = amt * {factor}");
        assert_eq!(left_out("take off 15 per cent", &plan("0.85")), [""; 0]);
        assert_eq!(left_out("take off 15 per cent", &plan("0.8")), ["15"]);
    }

    #[test]
    fn a_name_that_only_looks_like_the_one_given_is_a_swap_and_a_slip_or_a_code_is_not() {
        let plan = |town| format!("SELECT * FROM cust WHERE town = '{town}'");
        assert_eq!(swapped_names("who is in austria", &plan("Australia")), ["austria"]);
        for (said, stored) in [("austria", "Austria"), ("Astralia", "Australia"), ("Austria", "AUT"), ("Wien", "Linz")]
        {
            assert_eq!(swapped_names(&format!("who is in {said}"), &plan(stored)), [""; 0]);
        }
    }
}
