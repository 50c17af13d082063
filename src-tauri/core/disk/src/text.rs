//! Text files in any encoding, written back in the one they came in.

use belay_intent::{Cause, Refusal};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::Spot;

pub struct Text {
    pub content: String,
    pub coding: Coding,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coding {
    encoding: &'static Encoding,
    has_mark: bool,
}

impl Text {
    /// `None` for bytes that are not text.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let guess = if std::str::from_utf8(bytes).is_ok() {
            UTF_8
        } else {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Allow)
        };
        let (content, encoding, _) = guess.decode(bytes);
        let coding = Coding { encoding, has_mark: Encoding::for_bom(bytes).is_some() };
        (!content.contains('\0')).then(|| Self { content: content.into_owned(), coding })
    }

    /// `edited` in this text's own encoding. `original` are the bytes that it was read from.
    pub fn rewritten(&self, original: &[u8], edited: &str, spot: &Spot) -> Result<Vec<u8>, Refusal> {
        let refuse = |why: &str| {
            Cause::Impossible
                .because(format!("{spot} is saved as {}, {why}. Save it as UTF-8 first.", self.coding.name()))
        };
        if self.coding.encode(&self.content).as_deref() != Some(original) {
            return Err(refuse("and could not be written back unchanged"));
        }
        self.coding.encode(edited).ok_or_else(|| refuse("which cannot hold the new text"))
    }
}

impl Coding {
    pub fn name(self) -> &'static str {
        self.encoding.name()
    }

    pub fn is_unicode(self) -> bool {
        self.encoding.output_encoding() == UTF_8
    }

    /// `None` if the encoding lacks one of the characters.
    fn encode(self, content: &str) -> Option<Vec<u8>> {
        let marked = if self.has_mark { &format!("\u{feff}{content}") } else { content };
        // The library reads UTF-16 but does not write it.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Some(marked.encode_utf16().flat_map(bytes).collect());
        }
        let (bytes, _, lacks_some) = self.encoding.encode(marked);
        (!lacks_some).then(|| bytes.into_owned())
    }
}
