//! Comparing names as people do, and reading and writing sizes.

use rust_decimal::Decimal;
use unicode_normalization::UnicodeNormalization;

/// With commas between them.
pub fn listed<T: std::fmt::Display>(all: impl IntoIterator<Item = T>) -> String {
    all.into_iter().map(|one| one.to_string()).collect::<Vec<_>>().join(", ")
}

/// The form in which two texts are compared: case, Unicode form and look-alike spaces make no difference.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Word by word, so that one pound sign does not send a whole document the slow way.
    text.split_inclusive(' ').map(fold_word).collect()
}

fn fold_word(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    word.nfkc().flat_map(char::to_lowercase).map(|letter| if letter == 'ς' { 'σ' } else { letter }).collect()
}

/// A text that sorts as people would sort `name`: "page 2" before "page 10", and "scan.pdf" before "scan (2).pdf".
pub fn counting_key(name: &str) -> String {
    let name = fold(name);
    let mut key = String::with_capacity(name.len() + 4);
    let mut rest = name.as_str();
    let mut previous = ' ';
    while let Some(first) = rest.chars().next() {
        let run = |is_part: fn(char) -> bool| &rest[..rest.find(|letter| !is_part(letter)).unwrap_or(rest.len())];
        let mut used = first.len_utf8();
        if first.is_ascii_digit() {
            let digits = run(|letter| letter.is_ascii_digit());
            push_number(&mut key, digits);
            used = digits.len();
        } else if previous == '第' && chinese_digit(first).is_some() {
            let numeral = run(|letter| chinese_digit(letter).is_some());
            push_number(&mut key, &chinese_number(numeral).to_string());
            used = numeral.len();
        } else {
            key.push(match first {
                '/' => '\u{1}',
                '.' => '\u{2}',
                other => other,
            });
        }
        previous = first;
        rest = &rest[used..];
    }
    key
}

/// Its length goes first, so that a longer number is a greater one.
fn push_number(key: &mut String, digits: &str) {
    let digits = digits.trim_start_matches('0');
    key.push('0');
    key.push(char::from(u8::try_from(digits.len()).unwrap_or(u8::MAX)));
    key.push_str(digits);
}

fn chinese_digit(letter: char) -> Option<u64> {
    match letter {
        '十' => Some(10),
        '百' => Some(100),
        '千' => Some(1000),
        _ => (0..).zip("零一二三四五六七八九".chars()).find(|(_, digit)| *digit == letter).map(|(value, _)| value),
    }
}

/// 二十一 is 21.
fn chinese_number(numeral: &str) -> u64 {
    let mut total = 0_u64;
    let mut digits = 0_u64;
    for value in numeral.chars().filter_map(chinese_digit) {
        if value < 10 {
            digits = digits.saturating_mul(10).saturating_add(value);
        } else {
            total = total.saturating_add(digits.max(1).saturating_mul(value));
            digits = 0;
        }
    }
    total.saturating_add(digits)
}

/// Of Chinese or Japanese, which have no spaces between words.
pub fn is_an_ideograph(letter: char) -> bool {
    ('\u{3040}'..='\u{9fff}').contains(&letter)
}

/// The form in which the names of fields are compared.
pub fn loosely(name: &str) -> String {
    fold(name.trim()).replace('_', " ")
}

/// "unit_price", "Unit Price" and "UnitPrice" all give "unit" and "price".
pub fn name_words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().collect();
    let goes_on =
        |a: &char, b: &char| a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_lowercase() && b.is_uppercase());
    letters
        .chunk_by(goes_on)
        .filter(|word| word[0].is_alphanumeric())
        .map(|word| fold(&String::from_iter(word)))
        .collect()
}

/// "Invoices" and "invoice's" both give "invoice".
pub fn singular(word: &str) -> String {
    let word = word.strip_suffix("'s").or_else(|| word.strip_suffix('\'')).unwrap_or(word);
    let ends = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    match word.len() {
        5.. if ends(&["ies"]) && !ends(&["vies"]) => format!("{}y", &word[..word.len() - 3]),
        5.. if ends(&["ches", "shes", "sses", "xes", "tuses"]) => word[..word.len() - 2].to_owned(),
        4.. if ends(&["s"]) && !ends(&["ss", "us", "is"]) => word[..word.len() - 1].to_owned(),
        _ => word.to_owned(),
    }
}

/// With one space for each run of spaces, line breaks and control characters.
pub fn one_line(text: &str) -> String {
    // Most lines of a document are so already, and counting looks at many bytes at once.
    if text.bytes().filter(|byte| !(b' '..=b'~').contains(byte)).count() == 0 && !text.contains("  ") {
        return text.trim().to_owned();
    }
    let words =
        text.split(|letter: char| letter.is_whitespace() || letter.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// Each line as [`one_line`] gives it, and without those that are blank.
pub fn tidy_lines(text: &str) -> String {
    text.lines().map(one_line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// What a variant is called in JSON.
pub fn name_of(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// The first `longest` characters, and "…" if there were more.
pub fn shortened(text: &str, longest: usize) -> String {
    text.char_indices().nth(longest).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

const SIZE_UNITS: [&str; 5] = ["B", "KB", "MB", "GB", "TB"];

pub fn human_size(bytes: u64) -> String {
    let mut size = bytes as f64;
    let mut unit = 0;
    while size >= 999.5 && unit + 1 < SIZE_UNITS.len() {
        size /= 1000.0;
        unit += 1;
    }
    let decimals = usize::from(unit > 0 && size < 99.95);
    format!("{size:.decimals$} {}", SIZE_UNITS[unit])
}

/// Reads "2048", "1.5 MB" (powers of 1,000) or "4KiB" (powers of 1,024) as bytes.
pub fn parse_size(text: &str) -> Option<Decimal> {
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.trim().to_ascii_uppercase();
    let (unit, base) = if unit.ends_with("IB") { (unit.replacen('I', "", 1), 1024_u64) } else { (unit, 1000) };
    let power = if unit.is_empty() { 0 } else { SIZE_UNITS.iter().position(|known| *known == unit)? };
    amount.trim().parse::<Decimal>().ok()?.checked_mul(base.pow(power as u32).into())
}

/// Text that a spreadsheet would run gets the apostrophe that makes it plain. Signed digits are harmless.
pub fn defused(text: &str) -> String {
    if would_run(text) { format!("'{text}") } else { text.to_owned() }
}

/// Whether [`defused`] changes it.
pub fn would_run(text: &str) -> bool {
    let start = text.trim_start();
    let is_number = || start.chars().skip(1).all(|letter| letter.is_ascii_digit() || " .,".contains(letter));
    start.starts_with(['=', '@']) || start.starts_with(['+', '-']) && !is_number()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_forgives_case_form_and_spaces() {
        assert_eq!(fold("CAFE\u{301}\u{202f}1"), fold("café 1"));
        assert_ne!(fold("cafe"), fold("café"));
    }

    #[test]
    fn names_sort_as_people_count() {
        for expected in [
            &["act 2.txt", "Act 03.txt", "act 10.txt", "act 99999999999999999999999.txt", "actor.txt"][..],
            &["scan.pdf", "scan (2).pdf", "scan (11).pdf"],
            &["v1.9", "v1.10", "v２.0"],
            &["第一章", "第二章", "第十章", "第十一章", "第二十章", "第一百零一章"],
        ] {
            let mut names: Vec<_> = expected.iter().rev().copied().collect();
            names.sort_by_key(|name| counting_key(name));
            assert_eq!(names, expected);
        }
    }

    #[test]
    fn sizes_read_naturally() {
        assert_eq!([human_size(999), human_size(1500), human_size(999_999)], ["999 B", "1.5 KB", "1.0 MB"]);
        assert_eq!([parse_size("1.5 mb"), parse_size("4KiB")], [Some(1_500_000.into()), Some(4096.into())]);
        assert_eq!(parse_size("3 parsecs"), None);
    }
}
