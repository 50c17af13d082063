use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};
use std::hash::{Hash, Hasher};

use crate::{Argument, Audience, ToArgument};

/// Of a name that is too long to show whole, in bytes.
const KEPT_AT_EACH_END: usize = 300;
const MOST_PARTS_SHOWN: usize = 100;

pub(crate) type Id = Cow<'static, str>;

/// Its `Display` is English, as the terminal shows it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message(pub(crate) Form);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Verbatim(String),
    Worded(Box<Worded>),
    /// `between` is the id of what stands between them.
    Joined {
        between: Id,
        parts: Vec<Message>,
    },
}

#[derive(Clone, Debug, Eq)]
pub(crate) struct Worded {
    pub id: Id,
    pub arguments: Vec<(Id, Argument)>,
    /// What to say if no language has the id.
    pub fallback: Option<String>,
}

/// A message that was read back from the journal equals the one that was stored.
impl PartialEq for Worded {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.arguments == other.arguments
    }
}

impl Hash for Worded {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.id, &self.arguments).hash(state);
    }
}

impl Message {
    /// Use [`crate::message!`] unless the id is computed.
    pub fn new(id: impl Into<Id>) -> Self {
        Self(Form::Worded(Box::new(Worded { id: id.into(), arguments: Vec::new(), fallback: None })))
    }

    /// For words that are English elsewhere, such as in a manifest, and that a language may give under `id`.
    pub fn with_fallback(id: impl Into<Id>, english: impl Into<String>) -> Self {
        Self(Form::Worded(Box::new(Worded { id: id.into(), arguments: Vec::new(), fallback: Some(english.into()) })))
    }

    /// Text that is the same in every language: a name, the person's own words, or another program's.
    pub fn verbatim(text: impl Display) -> Self {
        Self(Form::Verbatim(text.to_string()))
    }

    pub fn with(mut self, name: &'static str, value: &(impl ToArgument + ?Sized)) -> Self {
        if let Form::Worded(worded) = &mut self.0 {
            worded.arguments.push((name.into(), value.to_argument()));
        }
        self
    }

    /// `between` is the id of what stands between the parts. Empty parts are left out.
    pub fn joined(between: &'static str, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        if parts.len() > 1 {
            return Self(Form::Joined { between: between.into(), parts });
        }
        parts.pop().unwrap_or_default()
    }

    /// "One thing. Another thing."
    pub fn sentences(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined("between-sentences", parts)
    }

    /// "one, two, three"
    pub fn listed(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined("between-items", parts)
    }

    pub fn lines(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined("between-lines", parts)
    }

    /// This sentence, and then another.
    pub fn then(self, next: Self) -> Self {
        Self::sentences([self, next])
    }

    pub fn is_empty(&self) -> bool {
        matches!(&self.0, Form::Verbatim(text) if text.is_empty())
    }

    /// Changes each name and quotation in it, as to hide a secret.
    pub fn with_each_verbatim(mut self, change: &dyn Fn(&mut String)) -> Self {
        self.visit(&|form| {
            if let Form::Verbatim(text) = form {
                change(text);
            }
        });
        self
    }

    /// A huge name loses its middle and a huge list its end, so that the cause and the advice can still be read.
    pub fn clipped(mut self) -> Self {
        self.visit(&|form| match form {
            Form::Verbatim(text) if text.len() > 3 * KEPT_AT_EACH_END => {
                let start = text.floor_char_boundary(KEPT_AT_EACH_END);
                let end = text.ceil_char_boundary(text.len() - KEPT_AT_EACH_END);
                text.replace_range(start..end, "…");
            }
            Form::Joined { parts, .. } if parts.len() > MOST_PARTS_SHOWN => {
                parts.truncate(MOST_PARTS_SHOWN - 1);
                parts.push(Self::verbatim('…'));
            }
            _ => {}
        });
        self
    }

    fn visit(&mut self, change: &dyn Fn(&mut Form)) {
        change(&mut self.0);
        match &mut self.0 {
            Form::Verbatim(_) => {}
            Form::Joined { parts, .. } => parts.iter_mut().for_each(|part| part.visit(change)),
            Form::Worded(worded) => {
                for (_, argument) in &mut worded.arguments {
                    if let Argument::Words(inner) = argument {
                        inner.visit(change);
                    }
                }
            }
        }
    }
}

/// "1 file", "2,500 files". `noun` is the end of an id, such as `count-file`.
pub fn counted(count: usize, noun: &str) -> Message {
    Message::with_fallback(format!("count-{noun}"), format!("{count} × {noun}")).with("count", &count)
}

/// "files". `noun` is the end of an id, such as `plural-file`.
pub fn plural(noun: &str) -> Message {
    Message::with_fallback(format!("plural-{noun}"), noun)
}

impl Default for Message {
    fn default() -> Self {
        Self(Form::Verbatim(String::new()))
    }
}

impl Display for Message {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.pad(&Audience::TERMINAL.say(self))
    }
}

/// So that it can be the cause inside an `io::Error`, or inside a fault.
impl std::error::Error for Message {}
