//! One line of a CSV file, or one row of a workbook.

use std::ops::Range;

use csv::StringRecord;

#[derive(Clone, Default)]
pub struct Record {
    pub fields: StringRecord,
    /// Its place among the file's records.
    pub index: usize,
    /// Where a person finds it, counting from 1.
    pub line: usize,
    /// An empty line, which is no record, stands above it.
    pub follows_a_gap: bool,
    /// Where it is in the decoded text, without its line ending.
    pub span: Range<usize>,
}

impl Record {
    /// Spaces after a separator are layout.
    pub fn text(&self, at: usize) -> &str {
        let field = self.fields.get(at).unwrap_or_default();
        match field.as_bytes() {
            [b'!'..=b'~', .., b'!'..=b'~'] | [] => field,
            _ => field.trim(),
        }
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        (0..self.fields.len()).map(|at| self.text(at)).filter(|text| !text.is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }
}
