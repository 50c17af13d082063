//! CSV and its relatives: which separator a text has, and its records with their places in the text.

use std::collections::HashMap;
use std::ops::Range;

use belay_intent::{Cause, Refusal};

use super::admit_cells;
use crate::cell::Cell;

const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 16_384;
const RECORDS_SNIFFED: usize = 500;

pub struct Delimited {
    pub separator: char,
    /// Of each record, without its line ending.
    pub spans: Vec<Range<usize>>,
}

pub fn parse(text: &str) -> Result<(Delimited, Vec<Vec<Cell>>), Refusal> {
    // Excel's own way of saying it.
    let declared = text.strip_prefix("sep=").and_then(|rest| rest.bytes().next()).filter(u8::is_ascii_punctuation);
    let separator = declared.unwrap_or_else(|| likeliest_separator(text));
    let (mut reader, mut record) = (reader(text, separator), csv::StringRecord::new());
    let (mut spans, mut records, mut start, mut width) = (Vec::new(), Vec::new(), 0, 0);
    while reader.read_record(&mut record).map_err(|error| Cause::Malformed.because(error.to_string()))? {
        width = record.len().max(width);
        if width > MAX_COLUMNS {
            return Err(Cause::Limit.because("A row has more than 16,384 cells. Save a part of it."));
        }
        admit_cells(width * (records.len() + 1))?;
        let end = reader.position().byte() as usize;
        let raw = text[start..end].trim_start_matches(['\r', '\n']);
        let span = end - raw.len()..end - raw.len() + raw.trim_end_matches(['\r', '\n']).len();
        let is_unclosed = |field: &&str| field.starts_with('"') && field.matches('"').count() % 2 == 1;
        if raw.contains('"') && raw_fields(&text[span.clone()], separator.into()).iter().any(is_unclosed) {
            let line = line_at(text, span.start);
            return Err(
                Cause::Malformed.because(format!("Line {line} opens a quote that is never closed. Correct it first."))
            );
        }
        records.push(record.iter().map(|field| Cell::Text(field.to_owned())).collect());
        spans.push(span);
        start = end;
    }
    Ok((Delimited { separator: separator.into(), spans }, records))
}

/// The last line break that is in no quoted cell, or else the last of all.
pub fn end_of_last_record(bytes: &[u8]) -> Option<usize> {
    let mut is_quoted = false;
    let ends = bytes.iter().enumerate().filter(|(_, byte)| {
        is_quoted ^= **byte == b'"';
        **byte == b'\n' && !is_quoted
    });
    ends.map(|(at, _)| at).max().or_else(|| bytes.iter().rposition(|byte| *byte == b'\n'))
}

pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text[..offset].matches(if text.contains('\n') { '\n' } else { '\r' }).count()
}

/// The one that gives the most records of one width. A header without it rules a separator out, as a decimal comma would.
fn likeliest_separator(text: &str) -> u8 {
    let merit = |separator: &u8| {
        let mut widths: HashMap<usize, (usize, bool)> = HashMap::new();
        for record in reader(text, *separator).into_records().take(RECORDS_SNIFFED).flatten() {
            let (count, has_words) = widths.entry(record.len()).or_default();
            let is_wordy = record.iter().filter(|field| field.contains(char::is_alphabetic)).count() > 1;
            (*count, *has_words) = (*count + 1, *has_words || is_wordy);
        }
        let commonest = widths.into_iter().max_by_key(|(width, (count, _))| (*count * (*width).min(3), *width));
        commonest.filter(|(width, _)| *width > 1).map(|(width, (count, has_words))| (has_words, count, width))
    };
    SEPARATORS.into_iter().rev().filter(|it| merit(it).is_some()).max_by_key(merit).unwrap_or(b',')
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

/// A record's fields with their quotes, so that those left alone are written back as they were.
pub fn raw_fields(record: &str, separator: char) -> Vec<&str> {
    let (mut fields, mut start, mut is_inside) = (Vec::new(), 0, false);
    for (at, character) in record.char_indices() {
        if character == '"' && record[start..].starts_with('"') {
            is_inside = !is_inside;
        } else if character == separator && !is_inside {
            fields.push(&record[start..at]);
            start = at + 1;
        }
    }
    fields.push(&record[start..]);
    fields
}

pub fn field(text: &str, separator: char, must_quote: bool) -> String {
    let needs_quotes = must_quote || text.contains([separator, '"', '\r', '\n']);
    if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() }
}
