//! A sheet that is held whole, to be changed.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use belay_disk::{Entry, Text, Tree};
use belay_executor::{Result, World};

use super::delimited::Records;
use super::layout::Layout;
use super::record::Record;
use super::totals::Body;
use super::{Sheet, Storage, encoding, in_file, read_fault, read_whole};
use crate::assignment::Destination;
use crate::cell::Cell;

pub struct WholeSheet {
    pub entry: Entry,
    pub columns: Vec<Destination>,
    pub(super) bytes: Vec<u8>,
    pub(super) text: Option<Delimited>,
    pub(super) body: Arc<Body>,
    pub sheet: Arc<Sheet>,
    /// Those of a CSV file.
    records: Vec<Record>,
}

pub struct Delimited {
    pub text: Text,
    pub separator: char,
    /// Of each record, without its line ending.
    pub spans: Vec<Range<usize>>,
}

impl WholeSheet {
    pub fn read(sheet: Arc<Sheet>, world: &World) -> Result<Self> {
        let tree = Tree::new(world);
        let entry = sheet.entry.clone();
        let bytes = read_whole(&entry, &tree)?;
        let names = sheet.column_names();
        let (body, loaded) = sheet.body_and_columns(&Vec::from_iter(0..names.len()), world, &|| Ok(()))?;
        sheet.require_unchanged(&tree)?;
        let columns = names.into_iter().zip(loaded);
        let columns =
            columns.map(|(name, column)| Destination { name, survey: column.survey.clone(), scale: None }).collect();
        let mut whole = Self { entry, columns, bytes, text: None, body, sheet, records: Vec::new() };
        if let Storage::Text { coding, separator } = whole.sheet.storage {
            let mut content = String::new();
            let decoded = encoding::decoded(whole.bytes.as_slice(), coding).read_to_string(&mut content);
            decoded.map_err(|cause| read_fault(&whole.entry, cause))?;
            let records = Records::new(content.as_bytes(), separator).head(usize::MAX);
            whole.records = records.map_err(|refusal| in_file(&whole.entry, refusal))?;
            let spans = whole.records.iter().map(|record| record.span.clone()).collect();
            whole.text = Some(Delimited { text: Text { content, coding }, separator: separator.into(), spans });
        }
        Ok(whole)
    }

    /// How many records it has.
    pub fn count(&self) -> usize {
        self.body.records.len()
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.sheet.layout
    }

    pub(super) fn header(&self) -> Option<usize> {
        self.layout().header.as_ref().map(|header| header.index)
    }

    pub(super) fn tab(&self) -> Option<&String> {
        self.sheet.tab.as_ref()
    }

    /// A record's cells, a column each.
    pub(super) fn stored(&self, index: usize) -> Vec<Cell> {
        let records = if self.text.is_some() { &self.records } else { &self.sheet.head };
        records.get(index).map_or_else(Vec::new, |record| self.sheet.stored(record))
    }
}
