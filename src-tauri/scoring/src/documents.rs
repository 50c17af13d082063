//! The workbooks and DOCX files of a made-up world.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::io::{self, Write};

pub fn write_workbook(sheets: &BTreeMap<String, String>, file: &mut File) -> Result<(), Box<dyn Error + Send + Sync>> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(name)?;
        let rows = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(rows.as_bytes());
        for (row, record) in (0..).zip(rows.into_records()) {
            for (column, text) in (0..).zip(&record?) {
                match text.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number)?,
                    Err(_) => sheet.write(row, column, text)?,
                };
            }
        }
    }
    Ok(workbook.save_to_writer(file)?)
}

/// With only the part that Belay reads.
pub fn write_docx(text: &str, file: &mut File) -> io::Result<()> {
    let paragraph = |line: &str| format!("<p><r><t>{}</t></r></p>", line.replace('&', "&amp;").replace('<', "&lt;"));
    let mut archive = zip::ZipWriter::new(file);
    archive.start_file("word/document.xml", zip::write::SimpleFileOptions::default())?;
    write!(archive, "<document><body>{}</body></document>", text.lines().map(paragraph).collect::<String>())?;
    Ok(archive.finish().map(drop)?)
}
