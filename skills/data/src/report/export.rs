//! Rows as CSV, JSON and XLSX. No cell becomes a formula, and no digit is lost.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use belay_message::message;
use belay_plan::{Cause, Field, FieldKind, Refusal, Table, Value, defused};
use rust_xlsxwriter::{Format, Workbook, XlsxError};
use serde_json::value::RawValue;

use crate::sheet::workbook;

const LONGEST_WORKBOOK_TEXT: usize = 32_767;

/// Spells out what a file would otherwise lose: bytes as hexadecimal, and the currency of amounts in a column beside them.
pub fn spelt_out(mut table: Table) -> Table {
    for value in table.rows.iter_mut().flat_map(|row| &mut row.cells) {
        if let Value::Bytes(bytes) = value {
            *value = Value::Text(hex::encode(bytes));
        }
    }
    for at in (0..table.schema.fields.len()).rev() {
        let field = &table.schema.fields[at];
        let decimals = field.facts.decimals.unwrap_or(0);
        for row in &mut table.rows {
            if let Some(Value::Number(number)) = row.cells.get_mut(at) {
                number.rescale(number.scale().max(decimals));
            }
        }
        let Some(currency) = field.facts.currency.clone() else { continue };
        let mut name = format!("{} currency", field.name);
        while table.schema.fields.iter().any(|field| field.name == name) {
            name.push('_');
        }
        table.schema.fields.insert(at + 1, Field::new(name, FieldKind::Text));
        for row in &mut table.rows {
            let is_an_amount = matches!(row.cell(at), Value::Number(_));
            row.cells.insert((at + 1).min(row.cells.len()), is_an_amount.then_some(currency.as_str()).into());
        }
    }
    table
}

pub fn delimited(table: &Table, separator: u8, file: &mut File) -> io::Result<()> {
    // Without the mark, Excel misreads all but ASCII.
    let cells = table
        .rows
        .iter()
        .flat_map(|row| &row.cells)
        .filter_map(|value| if let Value::Text(text) = value { Some(text) } else { None });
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

pub fn require_room_in_a_workbook(table: &Table) -> Result<(), Refusal> {
    let is_too_long =
        |value: &Value| matches!(value, Value::Text(text) if text.chars().count() > LONGEST_WORKBOOK_TEXT);
    let column = table.rows.iter().find_map(|row| row.cells.iter().position(is_too_long));
    column
        .and_then(|column| table.schema.fields.get(column))
        .map_or(Ok(()), |field| Err(Cause::Limit.because(message!("export-cell-too-long", name = field.name))))
}

pub fn xlsx(table: &Table, tab: Option<&str>, file: &mut File) -> Result<(), XlsxError> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    if let Some(name) = tab {
        sheet.set_name(name)?;
    }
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
