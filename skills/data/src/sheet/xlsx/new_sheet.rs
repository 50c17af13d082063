//! Adding a sheet of rows to a workbook.

use belay_disk::{Draft, Entry};
use belay_executor::Result;
use belay_message::message;
use belay_plan::{Cause, Refusal, Table, Value, fold, one_line};

use super::book::Book;
use super::worksheet::Worksheet;
use super::{Shown, replace};
use crate::office::{Element, damaged};
use crate::sheet::edit::LINES_SHOWN;
use crate::sheet::{in_file, read_whole};

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const CONTENT_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml";
/// Its columns are wide enough for a date.
const EMPTY_SHEET: &str = r#"<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/><sheetData/></worksheet>"#;

pub fn add_sheet(file: &Entry, name: &str, table: &Table, draft: &mut Draft) -> Result<Entry> {
    let bytes = read_whole(file, &draft.tree)?;
    let header: Vec<_> = table.schema.fields.iter().map(|field| Value::from(field.name.as_str())).collect();
    let rows = || [&header].into_iter().chain(table.rows.iter().map(|row| &row.cells));
    let filled = || {
        let mut book = Book::open(&bytes)?;
        let at = add_empty(&mut book, name)?;
        for (row, cells) in (1..).zip(rows()) {
            (1..).zip(cells).try_for_each(|(column, value)| book.set(at, (row, column), value, false))?;
        }
        Ok(book)
    };
    let book = filled().map_err(|refusal| in_file(file, refusal))?;
    let line = |cells: &Vec<Value>| one_line(&cells.iter().map(ToString::to_string).collect::<Vec<_>>().join(" | "));
    replace(
        file,
        &bytes,
        book,
        Shown { before: Vec::new(), after: rows().take(LINES_SHOWN).map(line).collect() },
        draft,
    )
}

/// Returns its position among the sheets.
fn add_empty(book: &mut Book, name: &str) -> Result<usize, Refusal> {
    let mut root = book.package.read(&book.main)?;
    if root.child("workbookProtection").is_some_and(|protection| protection.is_on("lockStructure")) {
        return Err(Cause::Denied.because(message!("workbook-structure-protected")));
    } else if root.list("sheets").any(|sheet| sheet.get("name").is_some_and(|own| fold(&own) == fold(name))) {
        return Err(Cause::Impossible.because(message!("workbook-sheet-exists", name)));
    } else if rust_xlsxwriter::utility::check_sheet_name(name).is_err() {
        return Err(Cause::Impossible.because(message!("workbook-bad-sheet-name", name)));
    }
    let taken = book.package.names();
    let part = (1..).map(|number| format!("xl/worksheets/sheet{number}.xml")).find(|part| !taken.contains(part));
    let part = part.unwrap_or_default();
    let empty = Element::parse(EMPTY_SHEET)?;
    let id = book.package.add(&part, &empty, &book.main, [&format!("{RELATIONSHIPS}/worksheet"), CONTENT_TYPE])?;
    let sheets = root.child_mut("sheets").ok_or_else(|| damaged(message!("office-no-sheets")))?;
    let number = sheets.children().filter_map(|sheet| sheet.number("sheetId")).max().unwrap_or(0).saturating_add(1);
    let sheet = sheets.sibling("sheet").with("name", name).with("sheetId", number);
    sheets.push(sheet.with("xmlns:r", RELATIONSHIPS).with("r:id", id));
    book.package.write(&book.main, &root);
    book.sheets.push(Worksheet::of(name.to_owned(), part, empty)?);
    Ok(book.sheets.len() - 1)
}
