//! The text in a picture, by Tesseract.

use std::path::PathBuf;

use belay_confine::{WaitLimit, run_program};
use belay_message::message;
use belay_plan::is_an_ideograph;

use crate::Unreadable;

/// The second is slower, and worse at English, so it is tried only if the first is unsure.
const LANGUAGES: [&str; 2] = ["eng", "chi_sim+eng"];
/// Out of 100.
const SURE: f32 = 80.0;
/// Tesseract also sees a few words in leaves and brickwork, but is far from sure of them.
const LEGIBLE: f32 = 55.0;
const ILLEGIBLE: &str = "?";

struct Recognised {
    text: String,
    confidence: f32,
}

pub fn text_in(picture: Vec<u8>, wait_limit: WaitLimit) -> Result<String, Unreadable> {
    let program = tesseract().ok_or(Unreadable::NeedsTesseract)?;
    let mut best = Recognised { text: String::new(), confidence: LEGIBLE };
    for language in LANGUAGES {
        // As one block, a receipt keeps each label on the line of its amount. Sauvola's threshold copes with shadows.
        let options = ["--psm", "6", "-c", "thresholding_method=2", "-c", "tessedit_create_tsv=1"];
        let arguments = [&["stdin", "stdout", "-l", language][..], &options].concat();
        let table = run_program(&program, &arguments, picture.clone(), wait_limit);
        let table = table
            .map_err(|error| Unreadable::Closed(message!("document-tesseract-failed", cause = error.message())))?;
        let recognised = Recognised::of(&String::from_utf8_lossy(&table));
        if recognised.confidence > best.confidence {
            best = recognised;
        }
        if best.confidence >= SURE {
            break;
        }
    }
    Ok(best.text)
}

fn tesseract() -> Option<PathBuf> {
    belay_platform::real_path(belay_platform::find_program("tesseract")?).ok()
}

impl Recognised {
    /// `table` has a row for each word, with its number in its line, its confidence and its text.
    fn of(table: &str) -> Self {
        let mut text = String::new();
        let mut total = 0.0;
        let mut count = 0_u32;
        for row in table.lines() {
            let cells: Vec<_> = row.split('\t').collect();
            let ["5", _, _, _, _, number, _, _, _, _, confidence, word] = cells[..] else { continue };
            if number == "1" {
                text.push('\n');
            } else if !(text.ends_with(is_an_ideograph) && word.starts_with(is_an_ideograph)) {
                text.push(' ');
            }
            let confidence = confidence.parse().unwrap_or(0.0);
            text += if confidence < LEGIBLE && is_a_bare_amount(word) { ILLEGIBLE } else { word };
            // Rules and borders come as words too.
            if word.contains(char::is_alphanumeric) {
                total += confidence;
                count += 1;
            }
        }
        Self { text, confidence: total / count.max(1) as f32 }
    }
}

/// Tesseract may take a decimal point for a digit, and so read £19.15 as £19515. It is then seldom sure of the word.
fn is_a_bare_amount(word: &str) -> bool {
    let digits = word.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    digits.len() > 2 && digits.chars().all(|letter| letter.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubtful_number_that_may_have_lost_its_point_is_not_given() {
        let words = [("Total", 40), ("£19515", 43), ("19515", 90), ("£19.15", 43)];
        let row = |(at, (word, confidence))| format!("5\t1\t1\t1\t1\t{at}\t0\t0\t9\t9\t{confidence}\t{word}\n");
        let table: String = (1..).zip(words).map(row).collect();
        assert_eq!(Recognised::of(&table).text, "\nTotal ? 19515 £19.15");
    }
}
