//! XLSX workbooks, as values.

use std::io::Cursor;

use belay_intent::{Cause, Refusal, Value};
use calamine::{DataRef, Reader, SheetType, Xlsx};
use jiff::civil::{Date, DateTime, Time};
use rust_xlsxwriter::{ExcelDateTime, Format, Worksheet, XlsxError};

use super::admit_cells;
use crate::cell::Cell;

/// A spreadsheet keeps no more of a number.
const SIGNIFICANT_DIGITS: u32 = 15;

pub struct Workbook<'a>(Xlsx<Cursor<&'a [u8]>>);

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Refusal> {
        Xlsx::new(Cursor::new(bytes)).map(Self).map_err(damaged)
    }

    pub fn tabs(&self) -> Vec<String> {
        self.0
            .sheets_metadata()
            .iter()
            .filter(|tab| tab.typ == SheetType::WorkSheet)
            .map(|tab| tab.name.clone())
            .collect()
    }

    /// The first `rows` rows. A formula gives the result that was saved with it.
    pub fn values(&mut self, tab: &str, rows: usize) -> Result<Vec<Vec<Value>>, Refusal> {
        let (mut reader, mut grid, mut cells) = (self.0.worksheet_cells_reader(tab).map_err(damaged)?, Vec::new(), 0);
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            let (row, column, value) =
                (cell.get_position().0 as usize, cell.get_position().1 as usize, value(cell.get_value()));
            if row >= rows {
                break;
            } else if value == Value::Null {
                continue;
            }
            cells +=
                (row + 1).saturating_sub(grid.len()) + (column + 1).saturating_sub(grid.get(row).map_or(0, Vec::len));
            admit_cells(cells)?;
            grid.resize(grid.len().max(row + 1), Vec::new());
            let record: &mut Vec<_> = &mut grid[row];
            record.resize(record.len().max(column + 1), Value::Null);
            record[column] = value;
        }
        Ok(grid)
    }
}

fn damaged(error: calamine::XlsxError) -> Refusal {
    Cause::Malformed.because(format!("It is damaged, encrypted or no XLSX workbook ({error}). Save it again as XLSX."))
}

fn value(data: &DataRef) -> Value {
    let number = |number: f64| {
        let rounded = format!("{number:.*e}", SIGNIFICANT_DIGITS as usize - 1);
        rust_decimal::Decimal::from_scientific(&rounded)
            .map_or(Value::Text(number.to_string()), |it| Value::Number(it.normalize()))
    };
    match data {
        DataRef::Int(whole) => Value::Number((*whole).into()),
        DataRef::Float(real) => number(*real),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.as_str().into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::Bool(flag) => Value::Flag(*flag),
        DataRef::DateTime(duration) if duration.is_duration() => number(duration.as_f64()),
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let time = Time::new(hour as i8, minute as i8, second as i8, 0).unwrap_or_default();
            match Date::new(year as i16, month as i8, day as i8) {
                Ok(day) if moment.as_f64() >= 1.0 && time == Time::midnight() => Value::Day(day),
                Ok(day) if moment.as_f64() >= 1.0 => Value::Time(day.to_datetime(time)),
                _ => Value::Text(time.to_string()),
            }
        }
        DataRef::Error(error) => Value::Text(error.to_string()),
        DataRef::Empty => Value::Null,
    }
}

pub fn cell(value: Value) -> Cell {
    match value {
        Value::Null => Cell::Null,
        Value::Number(number) => crate::reading::native(number),
        Value::Text(text) => Cell::Text(text),
        other => Cell::Text(other.to_string()),
    }
}

/// Text is always written as text, and so is a number that a spreadsheet would round.
pub fn write(sheet: &mut Worksheet, row: usize, column: usize, value: &Value) -> Result<(), XlsxError> {
    let (row, column) = (u32::try_from(row).unwrap_or(u32::MAX), u16::try_from(column).unwrap_or(u16::MAX));
    let moment = |it: DateTime| {
        let day = ExcelDateTime::from_ymd(it.year().try_into().ok()?, it.month() as u8, it.day() as u8).ok()?;
        day.and_hms(it.hour() as u16, it.minute() as u8, it.second()).ok()
    };
    let dated = match value {
        Value::Day(day) => moment((*day).into()).map(|it| (it, "yyyy-mm-dd")),
        Value::Time(time) => moment(*time).map(|it| (it, "yyyy-mm-dd hh:mm:ss")),
        _ => None,
    };
    match (value, dated) {
        (Value::Null, _) => return Ok(()),
        (_, Some((moment, layout))) => {
            sheet.write_datetime_with_format(row, column, moment, &Format::new().set_num_format(layout))
        }
        (Value::Flag(flag), _) => sheet.write_boolean(row, column, *flag),
        (Value::Number(number), _) if number.normalize().mantissa().abs() < 10_i128.pow(SIGNIFICANT_DIGITS) => {
            sheet.write_number(row, column, number.to_string().parse::<f64>().unwrap_or_default())
        }
        (other, _) => sheet.write_string(row, column, other.to_string()),
    }
    .map(drop)
}
