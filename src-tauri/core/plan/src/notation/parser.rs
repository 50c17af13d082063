//! Stepping through tokens, and reporting syntax errors.

use belay_message::{Message, message};

use super::tokens::{SyntaxError, Token, tokens};
use crate::query::too_deep;
use crate::{Cause, Refusal, Select, shortened};

const LONGEST: usize = 1 << 20;
/// Of brackets, sub-queries and operators in a row. It keeps the stack small; the tree has a tighter limit of its own.
const DEEPEST: usize = 48;
/// A name from WITH counts for its tokens each time that it is used.
const MOST_REPEATED_TOKENS: usize = 100_000;
const QUOTED_IN_AN_ERROR: usize = 24;

/// As a name, each must be in double quotes.
const KEYWORDS: [&str; 44] = [
    "all",
    "and",
    "as",
    "asc",
    "between",
    "by",
    "case",
    "cross",
    "desc",
    "distinct",
    "else",
    "end",
    "except",
    "exists",
    "false",
    "from",
    "full",
    "group",
    "having",
    "ilike",
    "in",
    "inner",
    "intersect",
    "is",
    "join",
    "left",
    "like",
    "limit",
    "not",
    "null",
    "offset",
    "on",
    "or",
    "order",
    "per",
    "right",
    "select",
    "set",
    "then",
    "true",
    "union",
    "when",
    "where",
    "with",
];

pub type Parsed<T> = Result<T, Refusal>;

pub struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, usize)>,
    next: usize,
    depth: usize,
    /// The queries that WITH has named, each with its size in tokens.
    pub(super) named: Vec<(String, Select, usize)>,
    repeated_tokens: usize,
    /// For each statement so far, the number of the step that gives its rows.
    pub(super) statements: Option<Vec<usize>>,
}

pub fn is_a_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

impl<'a> Parser<'a> {
    /// `parse` must take all of `text`.
    pub fn whole<T>(text: &'a str, braces_name: bool, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if text.len() > LONGEST {
            return Err(Cause::Limit.because(message!("notation-too-long")));
        }
        let tokens = tokens(text, braces_name).map_err(|error| error.refusal(text))?;
        let mut parser =
            Self { text, tokens, next: 0, depth: 0, named: Vec::new(), repeated_tokens: 0, statements: None };
        let parsed = parse(&mut parser)?;
        if *parser.peek() == Token::End { Ok(parsed) } else { Err(parser.expected(message!("expected-end"))) }
    }

    pub fn peek(&self) -> &Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> &Token<'a> {
        self.tokens.get(self.next + count).map_or(&Token::End, |(token, _)| token)
    }

    pub fn skip(&mut self) {
        self.next += 1;
    }

    /// Whether these keywords and symbols, with spaces between them, come next.
    pub fn sees(&self, phrase: &str) -> bool {
        phrase.split(' ').enumerate().all(|(count, wanted)| match self.ahead(count) {
            Token::Word(word) => word.eq_ignore_ascii_case(wanted),
            Token::Symbol(symbol) => *symbol == wanted,
            _ => false,
        })
    }

    pub fn takes(&mut self, phrase: &str) -> bool {
        let is_there = self.sees(phrase);
        self.next += if is_there { phrase.split(' ').count() } else { 0 };
        is_there
    }

    pub fn require(&mut self, phrase: &str) -> Parsed<()> {
        if self.takes(phrase) { Ok(()) } else { Err(self.expected(message!("expected-phrase", phrase))) }
    }

    /// What `parse` gives after `phrase`, if that comes next.
    pub fn after<T>(&mut self, phrase: &str, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        if self.takes(phrase) { parse(self).map(Some) } else { Ok(None) }
    }

    /// One or more, with commas between them.
    pub fn list<T>(&mut self, mut parse: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut all = vec![parse(self)?];
        while self.takes(",") {
            all.push(parse(self)?);
        }
        Ok(all)
    }

    /// Any number, up to and with `closing`.
    pub fn list_up_to<T>(&mut self, closing: &str, parse: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let all = if self.sees(closing) { Vec::new() } else { self.list(parse)? };
        self.require(closing).map(|()| all)
    }

    pub fn sees_a_name(&self) -> bool {
        matches!(self.peek(), Token::Name(_)) || matches!(self.peek(), Token::Word(word) if !is_a_keyword(word))
    }

    pub fn name(&mut self) -> Parsed<String> {
        if self.sees_a_name() { self.word() } else { Err(self.expected(message!("expected-name"))) }
    }

    /// A name where a keyword cannot be meant.
    pub fn word(&mut self) -> Parsed<String> {
        let word = match self.peek() {
            Token::Word(word) => (*word).to_owned(),
            Token::Name(name) | Token::Text(name) => name.clone(),
            _ => return Err(self.expected(message!("expected-name"))),
        };
        self.skip();
        Ok(word)
    }

    /// `shop.orders`
    pub fn dotted_name(&mut self) -> Parsed<String> {
        let mut name = self.name()?;
        while self.takes(".") {
            name = name + "." + &self.word()?;
        }
        Ok(name)
    }

    pub fn count(&mut self) -> Parsed<u32> {
        let whole = match self.peek() {
            Token::Number(number) if number.is_integer() => u32::try_from(*number).ok(),
            _ => None,
        };
        whole.ok_or_else(|| self.expected(message!("expected-whole-number"))).inspect(|_| self.skip())
    }

    /// Parses what is one level deeper. Within it, [`Self::deepen`] adds more.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        let parsed = self.deepen().and_then(|()| parse(self));
        self.depth = depth;
        parsed
    }

    pub fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > DEEPEST { Err(too_deep()) } else { Ok(()) }
    }

    /// How many tokens have been taken, with those that were repeated.
    pub fn size(&self) -> usize {
        self.next + self.repeated_tokens
    }

    pub fn repeat(&mut self, tokens: usize) -> Parsed<()> {
        self.repeated_tokens += tokens;
        if self.repeated_tokens > MOST_REPEATED_TOKENS { Err(too_deep()) } else { Ok(()) }
    }

    pub fn position(&self) -> usize {
        self.tokens.get(self.next).map_or(self.text.len(), |(_, at)| *at)
    }

    pub fn expected(&self, wanted: Message) -> Refusal {
        self.expected_at(self.position(), wanted)
    }

    pub fn expected_at(&self, position: usize, wanted: Message) -> Refusal {
        SyntaxError { at: position, wanted }.refusal(self.text)
    }
}

impl SyntaxError {
    fn refusal(self, text: &str) -> Refusal {
        let Self { at, wanted } = self;
        let (before, rest) = text.split_at(at);
        let line = (1 + before.matches('\n').count()).to_string();
        let column = (1 + before.chars().rev().take_while(|letter| *letter != '\n').count()).to_string();
        let found = rest.lines().next().map(|rest| shortened(rest, QUOTED_IN_AN_ERROR));
        Cause::Malformed.because(match found {
            Some(found) => message!("notation-unexpected", line, column, wanted, found),
            None => message!("notation-ends-early", line, column, wanted),
        })
    }
}
