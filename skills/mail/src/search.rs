//! What the server is asked for: never less than a filter accepts. The filter is then applied to what it returns.
//!
//! The one exception is the text of mails on a server that knows only whole words. The alternative is to download them all.

use belay_plan::{Comparison, Filter, Schema, Test, Value};
use jiff::ToSpan;

use crate::imap::{Command, TextSearch};

/// Past this many tests, asking for everything costs the server less.
const MOST_TESTS: usize = 100;

#[derive(Clone)]
enum Criterion {
    Everything,
    Key(String),
    Text(&'static str, String),
    All(Vec<Criterion>),
    Any(Box<Criterion>, Box<Criterion>),
}

pub fn criteria(filter: &Filter, schema: &Schema, server: TextSearch) -> impl Fn(Command) -> Command + use<> {
    let criterion = Translator { schema, server }.of(filter, true);
    move |command| if criterion.size() > MOST_TESTS { command } else { criterion.add_to(command) }
}

/// Whether a server that is good at it would be asked to search for some text.
pub fn looks_for_text(filter: &Filter, schema: &Schema) -> bool {
    let server = TextSearch { by_address: false, in_headers: true, in_text: true, beyond_ascii: true };
    Translator { schema, server }.of(filter, true).has_text()
}

struct Translator<'a> {
    schema: &'a Schema,
    server: TextSearch,
}

impl Translator<'_> {
    fn of(&self, filter: &Filter, holds: bool) -> Criterion {
        match filter {
            Filter::Not(inner) => self.of(inner, !holds),
            Filter::All(parts) | Filter::Any(parts) => {
                let each = parts.iter().take(MOST_TESTS).map(|part| self.of(part, holds));
                match matches!(filter, Filter::All(_)) == holds {
                    true => Criterion::All(each.collect()),
                    false if parts.len() > MOST_TESTS => Criterion::Everything,
                    false => each.reduce(|a, b| Criterion::Any(a.into(), b.into())).unwrap_or(Criterion::Everything),
                }
            }
            Filter::Field(field, test) => {
                self.test(&self.schema.fields[*field].name, test, holds).unwrap_or(Criterion::Everything)
            }
        }
    }

    fn test(&self, field: &str, test: &Test, holds: bool) -> Option<Criterion> {
        let key = match (field, test) {
            ("unread" | "flagged" | "answered", &Test::Compare(Comparison::Equal, Value::Flag(wanted))) => {
                let (flag, is_set) =
                    if field == "unread" { ("seen", wanted != holds) } else { (field, wanted == holds) };
                format!("{}{}", if is_set { "" } else { "UN" }, flag.to_uppercase())
            }
            // The server counts days in a zone of its own.
            ("date", Test::Compare(comparison, Value::Time(time))) if holds => {
                let (key, margin) = if *comparison == Comparison::Below { ("BEFORE", 3) } else { ("SINCE", -2) };
                let day =
                    time.date().checked_add(margin.days()).ok().filter(|day| (1971..2038).contains(&day.year()))?;
                format!("{key} {}", day.strftime("%d-%b-%Y"))
            }
            // Even a server that knows only whole words finds a whole address.
            ("address", Test::Compare(Comparison::Equal, Value::Text(address)))
                if holds && self.server.by_address && address.is_ascii() =>
            {
                return Some(Criterion::Text("FROM", address.clone()));
            }
            (
                _,
                Test::Contains(text)
                | Test::StartsWith(text)
                | Test::EndsWith(text)
                | Test::Compare(Comparison::Equal, Value::Text(text)),
            ) if holds => {
                return self.text(field, text);
            }
            _ => return None,
        };
        Some(Criterion::Key(key))
    }

    /// By its longest word, since spaces and brackets may be otherwise in the mail itself.
    fn text(&self, field: &str, text: &str) -> Option<Criterion> {
        let word = text
            .split(|letter: char| !letter.is_alphanumeric())
            .max_by_key(|word| (word.is_ascii(), word.len()))
            .filter(|word| !word.is_empty())?;
        let either = |one, other| {
            Criterion::Any(Criterion::Text(one, word.into()).into(), Criterion::Text(other, word.into()).into())
        };
        match field {
            "text" => {
                let is_searchable = self.server.in_text && (word.is_ascii() || self.server.beyond_ascii);
                is_searchable.then(|| Criterion::Text("TEXT", word.into()))
            }
            // Headers are cheap to fetch, and servers differ in how they match other scripts.
            _ if !word.is_ascii() || !self.server.in_headers => None,
            "from" | "address" => Some(Criterion::Text("FROM", word.into())),
            "subject" => Some(Criterion::Text("SUBJECT", word.into())),
            "to" => Some(either("TO", "CC")),
            "topic" => Some(either("FROM", "SUBJECT")),
            _ => None,
        }
    }
}

impl Criterion {
    fn size(&self) -> usize {
        match self {
            Self::All(parts) => parts.iter().map(Self::size).sum(),
            Self::Any(one, other) => one.size() + other.size(),
            _ => 1,
        }
    }

    fn has_text(&self) -> bool {
        match self {
            Self::All(parts) => parts.iter().any(Self::has_text),
            Self::Any(one, other) => one.has_text() || other.has_text(),
            other => matches!(other, Self::Text(..)),
        }
    }

    fn add_to(&self, command: Command) -> Command {
        match self {
            Self::Everything => command.words("ALL"),
            Self::Key(key) => command.words(key),
            Self::Text(key, text) => command.words(key).text(text),
            Self::All(parts) => {
                parts.iter().fold(command.words("(ALL"), |command, part| part.add_to(command)).words("ALL)")
            }
            Self::Any(one, other) => other.add_to(one.add_to(command.words("OR"))),
        }
    }
}
