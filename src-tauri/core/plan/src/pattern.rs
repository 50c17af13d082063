//! Text with fields in braces, such as `{year(taken)}-{n:3}`.

use std::ops::Range;

use belay_message::message;

use crate::{Cause, Refusal};

const MAX_COUNTER_WIDTH: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Field(String),
    /// `{n}`, or `{n:3}` for 001.
    Counter {
        width: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern(pub Vec<Piece>);

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let unclosed = || Cause::Malformed.because(message!("pattern-unclosed", text));
        let bad_counter = || Cause::Malformed.because(message!("pattern-bad-counter", text));
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some((before, opened)) = rest.split_once('{') {
            let (inside, after) = opened.split_once('}').ok_or_else(unclosed)?;
            pieces.push(Piece::Text(before.to_owned()));
            pieces.push(match (inside.trim(), inside.strip_prefix("n:")) {
                ("n", _) => Piece::Counter { width: 0 },
                (_, Some(width)) => {
                    let width = width.parse().ok().filter(|width| *width <= MAX_COUNTER_WIDTH);
                    Piece::Counter { width: width.ok_or_else(bad_counter)? }
                }
                (field, None) => Piece::Field(field.to_owned()),
            });
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        Ok(Self(pieces))
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| if let Piece::Field(name) = piece { Some(name.as_str()) } else { None })
    }
}

/// Each `{{ name }}` of a template, with where it stands.
pub fn placeholders(template: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let end = from + template[from..].find("}}")? + 2;
            let start = template[from..end].rfind("{{").map(|start| from + start);
            from = end;
            if let Some(start) = start {
                return Some((start..end, template[start + 2..end - 2].trim()));
            }
        }
    })
}

/// What fills a placeholder is never read as a template again.
pub fn filled(template: &str, value: impl Fn(&str) -> String) -> String {
    let mut text = String::new();
    let mut done = 0;
    for (span, name) in placeholders(template) {
        text += &template[done..span.start];
        text += &value(name);
        done = span.end;
    }
    text + &template[done..]
}
