//! From a file's bytes to its text, through the confined children.

use std::time::Duration;

use belay_confine::{Helper, HelperError, WaitLimit};
use belay_disk::Text;
use belay_plan::tidy_lines;

use crate::format::{Format, may_be_plain_text};
use crate::parsers::Page;
use crate::{MAX_TEXT_BYTES, Unreadable, recognition};

pub const ROLE: &str = "parse";
/// For one document, and again for each of its scanned pages.
pub const MAX_TIME: Duration = Duration::from_secs(60);

/// Its child serves one document after another, since starting it costs more than a small one does.
#[derive(Default)]
pub struct Parser(Option<Helper>);

impl Parser {
    /// `name` tells the format.
    pub fn text_of(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<String, Unreadable> {
        let Some(format) = Format::of_content(name, &bytes) else {
            let text = may_be_plain_text(name).then(|| Text::decode(&bytes)).flatten();
            return text.map(|text| text.content).ok_or(Unreadable::OtherFormat);
        };
        let wait_limit = WaitLimit { time: MAX_TIME, is_cancelled };
        let mut helper = self.0.take().map_or_else(|| Helper::start(ROLE), Ok)?;
        let pages: Result<Vec<Page>, Unreadable> = helper.ask(&(format, bytes), wait_limit)?;
        self.0 = Some(helper);
        let text_of = |page| match page {
            Page::Text(text) => Ok(text),
            Page::Picture(picture) => recognition::text_in(picture, wait_limit),
        };
        let text = pages?.into_iter().map(text_of).collect::<Result<Vec<_>, _>>()?.join("\n");
        if text.len() > MAX_TEXT_BYTES {
            return Err(Unreadable::TooMuchText);
        }
        Some(as_typed(&text)).filter(|text| !text.is_empty()).ok_or(Unreadable::NoText)
    }
}

/// With the plain spaces and hyphens that a person would type to find it.
fn as_typed(text: &str) -> String {
    let text = text.replace(['\u{2010}', '\u{2011}'], "-").replace('\u{ad}', "");
    tidy_lines(&text)
}

impl From<HelperError> for Unreadable {
    fn from(error: HelperError) -> Self {
        if let HelperError::Failed = error { Self::Damaged } else { Self::Closed(error.message()) }
    }
}
