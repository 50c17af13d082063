//! Documents as other programs save them.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::process::{Command, Stdio};

use zip::write::SimpleFileOptions;

/// One page with these lines.
pub fn pdf(text: &str) -> Vec<u8> {
    let lines: String = text.lines().map(|line| format!("({line}) Tj T* ")).collect();
    pdf_drawn_by(&format!("BT /F 14 Tf 20 TL 50 780 Td {lines}ET"), &[])
}

/// A JPEG of that page.
pub fn photograph(text: &str) -> Vec<u8> {
    let mut drawing = Command::new("pdftoppm");
    drawing.args(["-jpeg", "-scale-to-x", "1190", "-scale-to-y", "1684", "-"]);
    let mut drawing = drawing.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drawing.stdin.take().unwrap().write_all(&pdf(text)).unwrap();
    drawing.wait_with_output().unwrap().stdout
}

/// A PDF that holds only that picture.
pub fn scan(text: &str) -> Vec<u8> {
    pdf_drawn_by("595 0 0 842 0 0 cm /Picture Do", &photograph(text))
}

pub fn pdf_drawn_by(content: &str, picture: &[u8]) -> Vec<u8> {
    let stream = |keys: &str, bytes: &[u8]| {
        [format!("<<{keys}/Length {}>>stream\n", bytes.len()).as_bytes(), bytes, b"\nendstream"].concat()
    };
    let objects = [
        b"<</Type/Catalog/Pages 2 0 R>>".to_vec(),
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>".to_vec(),
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources 6 0 R>>".to_vec(),
        stream("/Subtype/Form/BBox[0 0 595 842]/Resources 6 0 R", content.as_bytes()),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_vec(),
        b"<</Font<</F 5 0 R>>/XObject<</Itself 4 0 R/Picture 7 0 R>>>>".to_vec(),
        stream(
            "/Subtype/Image/Width 1190/Height 1684/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode",
            picture,
        ),
    ];
    let mut file = b"%PDF-1.4\n".to_vec();
    let mut index = "xref\n0 8\n0000000000 65535 f \n".to_owned();
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    let end = format!("{index}trailer\n<</Size 8/Root 1 0 R>>\nstartxref\n{}\n%%EOF", file.len());
    [file, end.into_bytes()].concat()
}

/// One paragraph, with a run for each part between bars.
pub fn docx(text: &str) -> Vec<u8> {
    let runs: String = text.split('|').map(|run| format!("<w:r><w:t>{run}</w:t></w:r>")).collect();
    zipped("word/document.xml", &format!("<w:document><w:body><w:p>{runs}</w:p></w:body></w:document>"))
}

pub fn zipped(name: &str, content: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, SimpleFileOptions::default()).unwrap();
    archive.write_all(content.as_bytes()).unwrap();
    archive.finish().unwrap().into_inner()
}

pub fn parts_of(zipped: &[u8]) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(zipped)).unwrap();
    let part = |index| {
        let mut file = archive.by_index(index).unwrap();
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().into_owned(), text)
    };
    (0..zip::ZipArchive::new(Cursor::new(zipped)).unwrap().len()).map(part).collect()
}
