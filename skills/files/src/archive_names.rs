//! The names in a zip. Windows writes them in the code page of its language, and does not say which that is.

use std::collections::HashSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS};

/// Bytes 128 to 255 of code page 850, which has the Western letters of the format's own code page 437 and more.
const WESTERN: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐\
    └┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";

/// Four East Asian characters.
const SHORT_NAME_BYTES: usize = 8;

#[derive(Clone, Copy)]
pub enum CodePage {
    Western,
    Other(&'static Encoding),
}

impl CodePage {
    /// One for all the names that are not marked as UTF-8: a short name alone can be valid in several.
    pub fn of<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        let words: Vec<_> = names.flat_map(|name| name.split(is_a_separator)).filter(|word| !word.is_ascii()).collect();
        let text = words.join(&b' ');
        if str::from_utf8(&text).is_ok_and(|text| !is_chinese_that_passes_for_utf8(text)) {
            return Self::Other(encoding_rs::UTF_8);
        }
        let western = Self::Western.decode(&text);
        let ascii_letters = text.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
        let accents = text.iter().filter(|byte| !byte.is_ascii()).count();
        if reads_as_words(&western) && ascii_letters > accents {
            return Self::Western;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&text, false);
        detector.feed(b" ", true);
        if is_everyday_chinese(&text) {
            // The detector takes many a short Chinese name for Korean, so it needs some length to be believed.
            let is_korean = accents > SHORT_NAME_BYTES && detector.guess(None, Utf8Detection::Deny) == EUC_KR;
            return Self::Other(if is_korean { EUC_KR } else { GBK });
        }
        let guess = detector.guess(None, Utf8Detection::Deny);
        let is_east_asian = [GBK, BIG5, SHIFT_JIS, EUC_KR].contains(&guess);
        if is_east_asian || !reads_as_words(&western) { Self::Other(guess) } else { Self::Western }
    }

    pub fn decode(self, name: &[u8]) -> String {
        match self {
            Self::Other(encoding) => encoding.decode_without_bom_handling(name).0.into_owned(),
            Self::Western => {
                let upper_half = |byte: u8| WESTERN.chars().nth(usize::from(byte.checked_sub(128)?));
                name.iter().map(|&byte| upper_half(byte).unwrap_or(byte.into())).collect()
            }
        }
    }
}

/// These are never the second byte of an East Asian character.
fn is_a_separator(byte: &u8) -> bool {
    *byte < b'@'
}

/// Whether its accents are letters, as opposed to box drawing or a capital in the middle of a word.
fn reads_as_words(text: &str) -> bool {
    let letters: Vec<_> = text.chars().collect();
    let is_odd_capital = |pair: &[char]| pair[0].is_lowercase() && pair[1].is_uppercase() && !pair[1].is_ascii();
    let is_usual = |letter: &char| letter.is_ascii() || letter.is_alphabetic() || "°§£".contains(*letter);
    letters.iter().all(is_usual) && !letters.windows(2).any(is_odd_capital)
}

/// Whether it keeps to the rows of GB 2312 that hold punctuation and the 3,755 commonest characters.
fn is_everyday_chinese(text: &[u8]) -> bool {
    let mut pairs = text.split(u8::is_ascii).flat_map(|run| run.chunks(2));
    pairs.all(|pair| matches!(pair, [0xa1 | 0xa3 | 0xb0..=0xd7, 0xa1..=0xfe]))
}

/// 目录 in GBK is also "Ŀ¼" in UTF-8. Such a reading has signs in it, or letters of several alphabets.
fn is_chinese_that_passes_for_utf8(text: &str) -> bool {
    let blocks: HashSet<_> =
        text.chars().filter(|letter| !letter.is_ascii()).map(|letter| u32::from(letter) / 128).collect();
    let is_garbled = blocks.len() > 1 || !reads_as_words(text);
    is_garbled && is_everyday_chinese(text.as_bytes()) && !text.contains(|letter: char| letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use encoding_rs::{IBM866, UTF_8, WINDOWS_1252};

    use super::*;

    #[test]
    fn names_come_back_from_each_code_page() {
        let western =
            |letter: char| WESTERN.chars().position(|known| known == letter).map_or(letter as u8, |at| at as u8 + 128);
        let mut wrong = Vec::new();
        for (encoding, archives) in [
            (None, &["Größe.txt", "été.doc", "São João.jpg", "Téléphone.txt|Noël.png", "Ærø.txt", "año.xls"][..]),
            (
                Some(GBK),
                &[
                    "会议纪要.doc",
                    "通知.pdf",
                    "工资表.xls|附件.doc",
                    "报告.doc",
                    "成绩.xls",
                    "课程表.xls",
                    "简历.doc",
                    "目录.txt",
                    "学校.txt",
                ],
            ),
            (Some(SHIFT_JIS), &["テスト.txt", "見積書.xls|請求書.pdf", "写真/さくら.jpg"]),
            (Some(BIG5), &["會議記錄.doc|報價單.xls"]),
            (Some(EUC_KR), &["회의록.hwp|사진/여행.jpg", "월간 보고서.hwp"]),
            (Some(IBM866), &["Договор.doc|Отчет за март.xls"]),
            (Some(WINDOWS_1252), &["Crème brûlée.txt"]),
            (Some(UTF_8), &["naïve.txt|日本.txt", "é.txt", "план.doc", "café.txt"]),
        ] {
            for archive in archives {
                let encode = |name: &str| match encoding {
                    Some(encoding) => encoding.encode(name).0.into_owned(),
                    None => name.chars().map(western).collect(),
                };
                let names: Vec<_> = archive.split('|').map(encode).collect();
                let code_page = CodePage::of(names.iter().map(Vec::as_slice));
                let read = names.iter().map(|name| code_page.decode(name)).collect::<Vec<_>>().join("|");
                wrong.extend((read != *archive).then_some((archive, read)));
            }
        }
        assert_eq!(wrong, []);
    }
}
