//! A value exactly as its table stores it.

use std::borrow::Cow;
use std::fmt;

use rusqlite::types::ValueRef;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

pub const LONGEST_BLOB_SHOWN: usize = 32;
/// A longer BLOB is known by its digest wherever its bytes are not needed.
const LONGEST_SMALL_BLOB: usize = 1024;
/// How PostgreSQL's text of a BLOB begins. Two hexadecimal digits follow for each byte.
pub const BYTEA_PREFIX: &str = "\\x";

/// The journal holds these, so the serialised form may only be extended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Cell {
    #[default]
    Null,
    Integer(i64),
    Text(String),
    /// A double, by its bits.
    Real {
        bits: u64,
    },
    Blob {
        #[serde(serialize_with = "hex::serialize")]
        blob: Vec<u8>,
    },
    /// Text that is not UTF-8.
    Garbled {
        #[serde(serialize_with = "hex::serialize")]
        text: Vec<u8>,
    },
    /// Stands for a large BLOB that a change leaves alone. It is compared, and never written.
    Digest {
        digest: Box<Digest>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest {
    pub hash: String,
    length: usize,
}

impl Cell {
    pub fn real(number: f64) -> Self {
        Self::Real { bits: number.to_bits() }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_blank(&self) -> bool {
        *self == Self::Null || self.text().is_some_and(|text| text.trim().is_empty())
    }

    pub fn shown(&self) -> Option<String> {
        (*self != Self::Null).then(|| self.to_string())
    }

    /// Its number of bytes, if it is a large BLOB that is here in full.
    pub fn large_length(&self) -> Option<usize> {
        let length = match self {
            Self::Blob { blob } => blob.len(),
            Self::Text(text) => text.strip_prefix(BYTEA_PREFIX)?.len() / 2,
            _ => return None,
        };
        (length > LONGEST_SMALL_BLOB).then_some(length)
    }

    /// Its digest if it is a large BLOB, and otherwise itself.
    pub fn condensed(&self) -> Cow<'_, Self> {
        let (length, bytes) = match (self.large_length(), self) {
            (Some(length), Self::Blob { blob }) => (length, &blob[..]),
            (Some(length), Self::Text(text)) => (length, text.as_bytes()),
            _ => return Cow::Borrowed(self),
        };
        let hash = blake3::hash(bytes).to_hex().to_string();
        Cow::Owned(Self::Digest { digest: Box::new(Digest { hash, length }) })
    }

    /// Equal, where either may be the other's digest.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self == other || self.condensed() == other.condensed()
    }

    pub fn as_postgres(&self) -> Option<String> {
        match self {
            Self::Blob { blob } => Some(format!("{BYTEA_PREFIX}{}", hex::encode(blob))),
            other => other.shown(),
        }
    }

    pub fn as_sqlite(&self) -> ValueRef<'_> {
        match self {
            Self::Null | Self::Digest { .. } => ValueRef::Null,
            Self::Integer(number) => ValueRef::Integer(*number),
            Self::Text(text) => ValueRef::Text(text.as_bytes()),
            Self::Real { bits } => ValueRef::Real(f64::from_bits(*bits)),
            Self::Blob { blob } => ValueRef::Blob(blob),
            Self::Garbled { text } => ValueRef::Text(text),
        }
    }
}

impl From<ValueRef<'_>> for Cell {
    fn from(value: ValueRef) -> Self {
        match value {
            ValueRef::Null => Self::Null,
            ValueRef::Integer(number) => Self::Integer(number),
            ValueRef::Real(number) => Self::real(number),
            ValueRef::Text(bytes) => {
                String::from_utf8(bytes.into()).map_or_else(|bad| Self::Garbled { text: bad.into_bytes() }, Self::Text)
            }
            ValueRef::Blob(bytes) => Self::Blob { blob: bytes.into() },
        }
    }
}

/// A derived one would try each variant in turn, which takes several times as long.
impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CellVisitor)
    }
}

struct CellVisitor;

impl<'de> Visitor<'de> for CellVisitor {
    type Value = Cell;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a cell")
    }

    fn visit_unit<E: Error>(self) -> Result<Cell, E> {
        Ok(Cell::Null)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Cell, E> {
        Ok(Cell::Integer(number))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Cell, E> {
        number.try_into().map(Cell::Integer).map_err(E::custom)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Cell, E> {
        Ok(Cell::Text(text.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Cell, A::Error> {
        let bytes = |map: &mut A| hex::decode(map.next_value::<&str>()?).map_err(A::Error::custom);
        match map.next_key()? {
            Some("bits") => Ok(Cell::Real { bits: map.next_value()? }),
            Some("blob") => Ok(Cell::Blob { blob: bytes(&mut map)? }),
            Some("text") => Ok(Cell::Garbled { text: bytes(&mut map)? }),
            Some("digest") => Ok(Cell::Digest { digest: map.next_value()? }),
            _ => Err(A::Error::custom("an unknown kind of cell")),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Integer(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
            Self::Real { bits } => f64::from_bits(*bits).fmt(formatter),
            Self::Blob { blob } if blob.len() <= LONGEST_BLOB_SHOWN => hex::encode(blob).fmt(formatter),
            Self::Blob { blob } => write!(formatter, "({} bytes)", blob.len()),
            Self::Digest { digest } => write!(formatter, "({} bytes)", digest.length),
            Self::Garbled { text } => String::from_utf8_lossy(text).fmt(formatter),
        }
    }
}

pub fn picked(cells: &[Cell], indices: &[usize]) -> Vec<Cell> {
    indices.iter().map(|&index| cells.get(index).cloned().unwrap_or_default()).collect()
}

/// The form in which rows are compared, whether or not their large BLOBs are at hand.
pub fn condensed(cells: &[Cell]) -> Vec<Cell> {
    cells.iter().map(|cell| cell.condensed().into_owned()).collect()
}
