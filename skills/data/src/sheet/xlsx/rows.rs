//! Where rows and ranges of a sheet end up when a table in it gains or loses records.

use super::references::Area;

pub struct RowChange {
    /// The table's first and last records. With none, `last` is its header.
    pub first: u32,
    pub last: u32,
    /// They come right after `last`.
    pub added: u32,
    /// In order.
    pub deleted: Vec<u32>,
}

/// Whether a range that ends at the last record takes in the new ones.
#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    Never,
    /// As a total does, or a table.
    IfItHasAllRecords,
    /// As a format does, or the subtotal right below it.
    IfItHasSeveral,
}

impl RowChange {
    pub fn is_a_record(&self, row: u32) -> bool {
        (self.first..=self.last).contains(&row)
    }

    /// `None` for one that is deleted.
    pub fn row(&self, row: u32) -> Option<u32> {
        self.deleted.binary_search(&row).is_err().then(|| self.row_or_next(row))
    }

    /// For one that is deleted, where the next one ends up.
    pub fn row_or_next(&self, row: u32) -> u32 {
        let deleted_above = self.deleted.partition_point(|deleted| *deleted < row) as u32;
        row - deleted_above + if row > self.last { self.added } else { 0 }
    }

    /// `None` if all its rows are deleted.
    pub fn area(&self, area: Area, growth: Growth) -> Option<Area> {
        let Some((top, bottom)) = area.rows() else { return Some(area) };
        let grows = match growth {
            Growth::Never => false,
            Growth::IfItHasAllRecords => top <= self.first,
            Growth::IfItHasSeveral => top <= self.first || top < bottom,
        };
        let added = if grows && bottom == self.last && area.last.is_some() { self.added } else { 0 };
        let top = self.row_or_next(top);
        let bottom = self.row(bottom).unwrap_or_else(|| self.row_or_next(bottom) - 1);
        (top <= bottom).then(|| area.with_rows(top, bottom + added))
    }

    /// A list with spaces between its ranges, as formats have. It may end up empty.
    pub fn areas(&self, list: &str, growth: Growth) -> String {
        let moved = |text: &str| {
            Area::parse(text).map_or(Some(text.to_owned()), |area| Some(self.area(area, growth)?.to_string()))
        };
        list.split_whitespace().filter_map(moved).collect::<Vec<_>>().join(" ")
    }
}
