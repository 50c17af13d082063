//! Cutting text into words. Each Chinese character is a word, and so is anything in quotes.

use std::ops::Range;

use belay_intent::fold;

const QUOTES: [(char, char); 7] =
    [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('`', '`'), ('「', '」'), ('《', '》')];
const PAUSES: &str = ",;:.!?，。；：！？()（）—–…";

#[derive(Clone, Debug)]
pub struct Word {
    /// Where it is in the request, without any quotes.
    pub range: Range<usize>,
    pub key: String,
    pub is_quoted: bool,
    /// Punctuation follows it.
    pub pause: Option<char>,
}

impl Word {
    pub fn is_an_address(&self) -> bool {
        self.key.split_once('@').is_some_and(|(own, domain)| !own.is_empty() && domain.contains('.'))
    }
}

pub fn split(text: &str) -> Vec<Word> {
    let (mut words, mut at) = (Vec::<Word>::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let starts_a_name = first == '.' && rest[1..].starts_with(|next: char| next.is_ascii_alphanumeric());
        if first.is_whitespace() || PAUSES.contains(first) && !starts_a_name || rest.starts_with("- ") {
            if let Some(last) = words.last_mut().filter(|_| !first.is_whitespace() || first == '\n') {
                last.pause.get_or_insert(first);
            }
            at += first.len_utf8();
        } else if let Some(inside) = quoted(rest) {
            let range = at + inside.start..at + inside.end;
            at = range.end + text[range.end..].chars().next().map_or(0, char::len_utf8);
            words.push(Word { key: fold(&text[range.clone()]), range, is_quoted: true, pause: None });
        } else if let Some(skipped) = ["~/", "*"].into_iter().find(|start| rest.starts_with(start)) {
            at += skipped.len();
        } else {
            let follows_a_word = words.last().is_some_and(|last| last.range.end == at);
            let range = at..at + if first == '/' && follows_a_word { 1 } else { word_length(rest) };
            let key = fold(&text[range.clone()]).replace('’', "'");
            at = range.end;
            words.push(Word { key, range, is_quoted: false, pause: None });
        }
    }
    words
}

/// An apostrophe inside a word closes nothing.
fn quoted(text: &str) -> Option<Range<usize>> {
    let &(open, close) = QUOTES.iter().find(|(open, _)| text.starts_with(*open))?;
    let (start, is_apostrophe) = (open.len_utf8(), matches!(close, '\'' | '’'));
    let closes = |(at, _): &(usize, &str)| {
        !is_apostrophe || !text[start + at + close.len_utf8()..].starts_with(|next: char| next.is_ascii_alphanumeric())
    };
    Some(start..start + text[start..].match_indices(close).find(closes)?.0)
}

fn word_length(text: &str) -> usize {
    let first = text.chars().next().map_or(0, char::len_utf8);
    let end =
        text.find(|it: char| it.is_whitespace() || is_ideograph(it) || "，。；：！？（）、“”「」《》—…".contains(it));
    let chunk = &text[..end.unwrap_or(text.len())];
    let closers = if chunk.contains('(') { ",;:.!?\"" } else { ",;:.!?)\"" };
    let word = chunk.trim_end_matches(|it| closers.contains(it));
    let is_date = word.chars().all(|it| it.is_ascii_digit() || it == '/');
    let word = if word.starts_with('/') || is_date { word } else { word.split('/').next().unwrap_or(word) };
    word.len().max(first)
}

pub fn is_ideograph(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}')
}

/// "Tax Returns", "tax_returns" and "TaxReturns" are one name.
pub fn squash(text: &str) -> String {
    let mut letters = fold(text);
    letters.retain(char::is_alphanumeric);
    letters
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> String {
        split(text).into_iter().map(|word| word.key).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn names_paths_and_quotes_survive() {
        assert_eq!(keys("Move *.PDF, 'Bob's notes' to ~/A/b.c."), "move|.pdf|bob's notes|to|a|/|b.c");
        assert_eq!(keys("don't touch /etc/x (ever) 01/02/2024"), "don't|touch|/etc/x|ever|01/02/2024");
        assert_eq!(keys("把“年 报”和pdf移到{year(date)}"), "把|年 报|和|pdf|移|到|{year(date)}");
    }
}
