//! Rows as CSV, JSON and XLSX. No cell becomes a formula, and no digit is lost.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use belay_intent::{Table, Value, defused};
use rust_xlsxwriter::{Format, Workbook, XlsxError};
use serde_json::value::RawValue;

use crate::sheet::workbook;

pub fn delimited(table: &Table, separator: u8, file: &mut File) -> io::Result<()> {
    // Without the mark, Excel misreads all but ASCII.
    let cells = table
        .rows
        .iter()
        .flat_map(|row| &row.cells)
        .filter_map(|it| if let Value::Text(text) = it { Some(text) } else { None });
    if cells.chain(table.schema.fields.iter().map(|field| &field.name)).any(|text| !text.is_ascii()) {
        file.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(file);
    writer.write_record(table.schema.fields.iter().map(|field| defused(&field.name)))?;
    let cell = |value: &Value| match value {
        Value::Text(text) => defused(text),
        Value::Time(time) => time.to_string().replacen('T', " ", 1),
        other => other.to_string(),
    };
    table.rows.iter().try_for_each(|row| writer.write_record(row.cells.iter().map(cell)))?;
    writer.flush()
}

pub fn json(table: &Table, file: &mut File) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    let cell = |value: &Value| match value {
        Value::Number(_) | Value::Flag(_) => RawValue::from_string(value.to_string()),
        other => serde_json::value::to_raw_value(&other.to_cell()),
    };
    writer.write_all(b"[")?;
    for (index, row) in table.rows.iter().enumerate() {
        writer.write_all(if index == 0 { b"\n  " } else { b",\n  " })?;
        let cells = row.cells.iter().map(cell).collect::<Result<Vec<_>, _>>()?;
        let names = table.schema.fields.iter().map(|field| &field.name);
        serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut writer), names.zip(cells))?;
    }
    writer.write_all(b"\n]\n")?;
    writer.flush()
}

pub fn xlsx(table: &Table, file: &mut File) -> Result<(), XlsxError> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row_with_format(
        0,
        0,
        table.schema.fields.iter().map(|field| &field.name),
        &Format::new().set_bold(),
    )?;
    for (index, row) in table.rows.iter().enumerate() {
        row.cells
            .iter()
            .enumerate()
            .try_for_each(|(column, value)| workbook::write(sheet, index + 1, column, value))?;
    }
    sheet.set_freeze_panes(1, 0)?.autofit();
    book.save_to_writer(file)
}
