//! A message in the journal. Verbatim text is a bare string, as is every message that journal format 3 stored.
//!
//! Any other is stored with its English. So the audit log can be read by itself, and a message still shows after a later
//! release has dropped its id.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::message::{Form, Id, Worded};
use crate::{Argument, Message};

/// Each level takes three of the 128 that JSON is read to. A deeper message is stored as its English.
const DEEPEST_STORED: usize = 24;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored<'a> {
    Verbatim(Cow<'a, str>),
    Worded {
        text: String,
        id: Id,
        #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
        with: Cow<'a, [(Id, Argument)]>,
    },
    Joined {
        between: Id,
        parts: Cow<'a, [Message]>,
    },
}

impl Message {
    fn depth(&self) -> usize {
        let of_argument = |(_, argument): &(Id, Argument)| match argument {
            Argument::Number(_) => 0,
            Argument::Words(inner) => inner.depth(),
        };
        let deepest_inside = match &self.0 {
            Form::Verbatim(_) => None,
            Form::Worded(worded) => worded.arguments.iter().map(of_argument).max(),
            Form::Joined { parts, .. } => parts.iter().map(Self::depth).max(),
        };
        1 + deepest_inside.unwrap_or(0)
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = match &self.0 {
            _ if self.depth() > DEEPEST_STORED => Stored::Verbatim(self.to_string().into()),
            Form::Verbatim(text) => Stored::Verbatim(text.into()),
            Form::Worded(worded) => {
                Stored::Worded { text: self.to_string(), id: worded.id.clone(), with: (&worded.arguments).into() }
            }
            Form::Joined { between, parts } => Stored::Joined { between: between.clone(), parts: parts.into() },
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match Stored::deserialize(deserializer)? {
            Stored::Verbatim(text) => Form::Verbatim(text.into_owned()),
            Stored::Worded { text, id, with } => {
                Form::Worded(Box::new(Worded { id, arguments: with.into_owned(), fallback: Some(text) }))
            }
            Stored::Joined { between, parts } => Form::Joined { between, parts: parts.into_owned() },
        }))
    }
}
