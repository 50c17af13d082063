//! Cutting the notation into tokens.

use belay_message::{Message, message};
use rust_decimal::Decimal;

/// Longer ones first.
const SYMBOLS: [&str; 25] = [
    "<=", ">=", "<>", "!=", "==", "||", "=", "<", ">", "+", "-", "*", "/", "%", "(", ")", "[", "]", "{", "}", ",", ".",
    ";", ":", "~",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// A keyword or a name.
    Word(&'a str),
    /// A name in quotes, which is never a keyword.
    Name(String),
    Text(String),
    Number(Decimal),
    Symbol(&'static str),
    End,
}

pub struct SyntaxError {
    /// The offset of the first byte that cannot be read.
    pub at: usize,
    /// What should have come there.
    pub wanted: Message,
}

pub fn is_in_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Each token with the offset of its first byte. With `braces_name`, `{unit price}` is a name.
pub fn tokens(text: &str, braces_name: bool) -> Result<Vec<(Token<'_>, usize)>, SyntaxError> {
    let mut found = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start();
        let at = text.len() - rest.len();
        let Some(first) = rest.chars().next() else { break };
        if rest.starts_with("--") && !braces_name {
            rest = rest.split_once('\n').map_or("", |(_, later)| later);
            continue;
        }
        let expected = |wanted| SyntaxError { at, wanted };
        let unclosed = || expected(message!("expected-closing-quote"));
        let is_a_fraction = first == '.' && rest[1..].starts_with(|next: char| next.is_ascii_digit());
        let (token, later) = match first {
            '\'' => quoted(rest).map(|(text, later)| (Token::Text(text), later)).ok_or_else(unclosed)?,
            '"' | '`' => quoted(rest).map(|(name, later)| (Token::Name(name), later)).ok_or_else(unclosed)?,
            'E' | 'e' if rest[1..].starts_with('\'') => {
                let (text, later) = quoted(&rest[1..]).ok_or_else(unclosed)?;
                let text = unescaped(&text).ok_or_else(|| expected(message!("expected-escape")))?;
                (Token::Text(text), later)
            }
            '{' if braces_name => {
                let (name, later) =
                    rest[1..].split_once('}').ok_or_else(|| expected(message!("expected-closing-brace")))?;
                (Token::Name(name.to_owned()), later)
            }
            _ if first.is_ascii_digit() || is_a_fraction => {
                let later = rest.trim_start_matches(|letter: char| is_in_a_word(letter) || letter == '.');
                let digits = &rest[..rest.len() - later.len()];
                let number = Decimal::from_str_exact(digits).or_else(|_| Decimal::from_scientific(digits));
                (Token::Number(number.map_err(|_| expected(message!("expected-short-number")))?), later)
            }
            _ if is_in_a_word(first) => {
                let later = rest.trim_start_matches(is_in_a_word);
                (Token::Word(&rest[..rest.len() - later.len()]), later)
            }
            _ => {
                let symbol = SYMBOLS
                    .iter()
                    .find(|symbol| rest.starts_with(**symbol))
                    .ok_or_else(|| expected(message!("expected-token")))?;
                (Token::Symbol(symbol), &rest[symbol.len()..])
            }
        };
        found.push((token, at));
        rest = later;
    }
    found.push((Token::End, text.len()));
    Ok(found)
}

/// What stands between the quote that `text` starts with and its match, and what follows. A doubled quote is one.
fn quoted(text: &str) -> Option<(String, &str)> {
    let quote = text.chars().next()?;
    let mut inside = String::new();
    let mut rest = &text[1..];
    loop {
        let (part, later) = rest.split_once(quote)?;
        inside += part;
        let Some(after_another) = later.strip_prefix(quote) else { return Some((inside, later)) };
        inside.push(quote);
        rest = after_another;
    }
}

fn unescaped(text: &str) -> Option<String> {
    let mut plain = String::new();
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        plain.push(match (letter, (letter == '\\').then(|| letters.next())) {
            (_, None) => letter,
            (_, Some(Some('n'))) => '\n',
            (_, Some(Some('r'))) => '\r',
            (_, Some(Some('t'))) => '\t',
            (_, Some(Some('\\'))) => '\\',
            _ => return None,
        });
    }
    Some(plain)
}
