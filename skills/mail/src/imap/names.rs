//! Folder names in IMAP's own form of UTF-7.

use base64::alphabet::IMAP_MUTF7;
use base64::engine::general_purpose::NO_PAD;
use base64::engine::{Engine, GeneralPurpose};

const BASE64: GeneralPurpose = GeneralPurpose::new(&IMAP_MUTF7, NO_PAD);

/// A name that is not well formed is shown as it is.
pub fn decode(name: &str) -> String {
    let shifted = |part: &str| {
        let (code, plain) = part.split_once('-')?;
        let units: Vec<_> = BASE64.decode(code).ok()?.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect();
        Some(if code.is_empty() { "&".to_owned() } else { String::from_utf16(&units).ok()? } + plain)
    };
    let mut parts = name.split('&');
    let first = parts.next().map(str::to_owned);
    std::iter::once(first).chain(parts.map(shifted)).collect::<Option<_>>().unwrap_or_else(|| name.to_owned())
}

pub fn encode(name: &str) -> String {
    let letters: Vec<_> = name.chars().collect();
    let is_plain = |letter: &char| (' '..='~').contains(letter);
    let run = |run: &[char]| match String::from_iter(run) {
        text if is_plain(&run[0]) => text.replace('&', "&-"),
        text => format!("&{}-", BASE64.encode(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>())),
    };
    letters.chunk_by(|a, b| is_plain(a) == is_plain(b)).map(run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_go_both_ways() {
        for (stored, shown) in [("Entw&APw-rfe", "Entwürfe"), ("&XfJT0ZAB-", "已发送"), ("R&-D", "R&D"), ("", "")] {
            assert_eq!((decode(stored), encode(shown)), (shown.to_owned(), stored.to_owned()));
        }
        assert_eq!(decode("a&b"), "a&b");
    }
}
