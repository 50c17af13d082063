//! What can fill a gap in a message.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Message;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Argument {
    /// It is written with commas between its thousands, and can choose a plural. Pass a year or a port as text.
    Number(i64),
    Words(Message),
}

pub trait ToArgument {
    fn to_argument(&self) -> Argument;
}

impl<T: ToArgument + ?Sized> ToArgument for &T {
    fn to_argument(&self) -> Argument {
        (**self).to_argument()
    }
}

impl ToArgument for Message {
    fn to_argument(&self) -> Argument {
        Argument::Words(self.clone())
    }
}

impl ToArgument for Path {
    fn to_argument(&self) -> Argument {
        self.to_string_lossy().to_argument()
    }
}

impl ToArgument for PathBuf {
    fn to_argument(&self) -> Argument {
        self.as_path().to_argument()
    }
}

macro_rules! texts {
    ($($text:ty),*) => {$(
        impl ToArgument for $text {
            fn to_argument(&self) -> Argument {
                Argument::Words(Message::verbatim(self))
            }
        }
    )*};
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl ToArgument for $number {
            fn to_argument(&self) -> Argument {
                Argument::Number(i64::try_from(*self).unwrap_or(i64::MAX))
            }
        }
    )*};
}

// A flag chooses between the variants `[true]` and `[false]`.
texts!(str, String, Cow<'_, str>, char, bool);
numbers!(u8, u16, u32, u64, usize, i32, i64);
