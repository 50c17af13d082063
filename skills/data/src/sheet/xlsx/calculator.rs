//! Working out a workbook's formulas with IronCalc, in a confined child, since a formula can take any time or memory.

use std::process::ExitCode;
use std::time::Duration;

use belay_confine::{Helper, WaitLimit};
use bitcode::{Decode, Encode};
use ironcalc_base::Model;
use ironcalc_base::cell::CellValue;
use ironcalc_base::types::{self, CellType, TableColumn};

const ROLE: &str = "calculate";
const MAX_TIME: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub enum Stored {
    Number(f64),
    Text(String),
    Flag(bool),
    /// Also for what the calculator cannot be told.
    Error,
}

#[derive(Encode, Decode)]
pub enum Input {
    Value(Stored),
    Formula(String),
}

#[derive(Default, Encode, Decode)]
pub struct Calculation {
    pub sheets: Vec<String>,
    /// Each with its sheet, row and column.
    pub cells: Vec<((u32, u32, u32), Input)>,
    /// Each with the sheet that it holds for, if only one, and its formula.
    pub names: Vec<(String, Option<u32>, String)>,
    pub tables: Vec<Table>,
}

#[derive(Encode, Decode)]
pub struct Table {
    pub name: String,
    pub sheet: String,
    pub area: String,
    pub header_rows: u32,
    pub total_rows: u32,
    pub columns: Vec<String>,
}

impl Calculation {
    /// The result of each formula, in order. It is empty if the calculator fails.
    pub fn results(&self, is_cancelled: &dyn Fn() -> bool) -> Vec<Stored> {
        let wait_limit = WaitLimit { time: MAX_TIME, is_cancelled };
        Helper::start(ROLE).and_then(|mut helper| helper.ask(self, wait_limit)).unwrap_or_default()
    }
}

/// The exit code, if this process was started as the calculator.
pub fn serve_if_worker() -> Option<ExitCode> {
    belay_confine::serve_as_helper(ROLE, |calculation| calculate(calculation).unwrap_or_default())
}

fn calculate(Calculation { sheets, cells, names, tables }: Calculation) -> Result<Vec<Stored>, String> {
    let mut empty = Model::new_empty("", "en", "UTC", "en")?;
    for (index, name) in (0..).zip(&sheets) {
        if index == 0 { empty.rename_sheet_by_index(0, name)? } else { empty.add_sheet(name)? }
    }
    empty.workbook.tables = tables.into_iter().map(|table| (table.name.clone(), table.into())).collect();
    let mut model = Model::from_workbook(empty.workbook, "en")?;
    for (name, sheet, formula) in names {
        // A formula that uses a name which it does not take gives an error, and so has no result saved.
        let _ = model.new_defined_name(&name, sheet, &formula);
    }
    let mut formulas = Vec::new();
    for ((sheet, row, column), input) in cells {
        let row = row as i32;
        let column = column as i32;
        match input {
            Input::Value(Stored::Number(number)) => model.update_cell_with_number(sheet, row, column, number)?,
            Input::Value(Stored::Text(text)) => model.update_cell_with_text(sheet, row, column, &text)?,
            Input::Value(Stored::Flag(flag)) => model.update_cell_with_bool(sheet, row, column, flag)?,
            Input::Value(Stored::Error) => model.update_cell_with_formula(sheet, row, column, "=NA()".into())?,
            Input::Formula(formula) => {
                model.update_cell_with_formula(sheet, row, column, format!("={formula}"))?;
                formulas.push((sheet, row, column));
            }
        }
    }
    model.evaluate();
    let result = |(sheet, row, column)| {
        Ok(match model.get_cell_value_by_index(sheet, row, column)? {
            _ if model.get_cell_type(sheet, row, column)? == CellType::ErrorValue => Stored::Error,
            CellValue::Number(number) if number.is_finite() => Stored::Number(number),
            CellValue::String(text) => Stored::Text(text),
            CellValue::Boolean(flag) => Stored::Flag(flag),
            _ => Stored::Error,
        })
    };
    formulas.into_iter().map(result).collect()
}

impl From<Table> for types::Table {
    fn from(table: Table) -> Self {
        Self {
            display_name: table.name.clone(),
            name: table.name,
            sheet_name: table.sheet,
            reference: table.area,
            totals_row_count: table.total_rows,
            header_row_count: table.header_rows,
            header_row_dxf_id: None,
            data_dxf_id: None,
            totals_row_dxf_id: None,
            columns: (1..)
                .zip(table.columns)
                .map(|(id, name)| TableColumn { id, name, ..TableColumn::default() })
                .collect(),
            style_info: Default::default(),
            has_filters: false,
        }
    }
}
