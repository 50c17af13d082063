//! Workbooks changed in place, and then opened in LibreOffice.

use std::collections::BTreeSet;
use std::fs;

use rust_xlsxwriter::{
    Chart, ChartType, ConditionalFormatCell, ConditionalFormatCellRule, ExcelDateTime, Format, Formula, Table,
    TableColumn, TableFunction, Workbook,
};

use super::{says, shown};
use crate::support::documents::parts_of;
use crate::support::{Person, id_of};

const FILE: &str = "Money/accounts.xlsx";
const SPENDING: &str = "'Money/accounts.xlsx#Spending'";

/// Spending has formulas filled down, a total and a chart. Summary reads it, and Rates is hidden.
fn accounts(has_a_table: bool) -> Workbook {
    let formula = |text: &str, result: f64| Formula::new(text).set_result(result.to_string());
    let mut book = Workbook::new();
    let as_a_day = Format::new().set_num_format("dd/mm/yyyy");
    let sheet = book.add_worksheet().set_name("Spending").unwrap();
    let titles = ["Day", "Shop", "Kind", "Net", "Gross"];
    sheet.write_row(0, 0, titles).unwrap().write(4, 0, "Total").unwrap();
    if has_a_table {
        let mut columns = titles.map(|title| TableColumn::new().set_header(title));
        columns[0] = columns[0].clone().set_total_label("Total");
        columns[3] = columns[3].clone().set_total_function(TableFunction::Sum);
        sheet.add_table(0, 0, 4, 4, &Table::new().set_name("Costs").set_columns(&columns).set_total_row(true)).unwrap();
    }
    for (row, (shop, kind, net)) in
        (1..).zip([("Ink Co", "Office", 10.0), ("Rail", "Travel", 40.0), ("Pens", "Office", 50.0)])
    {
        sheet.write_with_format(row, 0, ExcelDateTime::from_ymd(2024, 3, row as u8).unwrap(), &as_a_day).unwrap();
        sheet.write_row(row, 1, [shop, kind]).unwrap().write(row, 3, net).unwrap();
        sheet.write(row, 4, formula(&format!("=D{}*(1+Rates!$A$1)", row + 1), net * 1.5)).unwrap();
    }
    let net_total = if has_a_table { "=SUBTOTAL(109,Costs[Net])" } else { "=SUM(D2:D4)" };
    sheet.write(4, 3, formula(net_total, 100.0)).unwrap().write(4, 4, formula("=SUM(E2:E4)", 150.0)).unwrap();
    let large = ConditionalFormatCell::new().set_rule(ConditionalFormatCellRule::GreaterThan(45));
    sheet.add_conditional_format(1, 3, 3, 3, &large.set_format(Format::new().set_bold())).unwrap();
    let mut chart = Chart::new(ChartType::Column);
    chart.add_series().set_categories("Spending!$B$2:$B$4").set_values("Spending!$D$2:$D$4");
    sheet.insert_chart(1, 7, &chart).unwrap();
    let summary = book.add_worksheet().set_name("Summary").unwrap();
    summary.write_row(0, 0, ["What", "Sum"]).unwrap().write_column(1, 0, ["Office", "Everything"]).unwrap();
    summary.write(1, 1, formula("=SUMIF(Spending!C2:C4,A2,Spending!D2:D4)", 60.0)).unwrap();
    summary.write(2, 1, formula("=Spending!E5", 150.0)).unwrap();
    book.add_worksheet().set_name("Rates").unwrap().set_hidden(true).write(0, 0, 0.5).unwrap();
    book
}

fn with_accounts(mut book: Workbook) -> (Person, Vec<u8>) {
    let person = Person::with(&["Money/"]);
    let bytes = book.save_to_buffer().unwrap();
    person.write(FILE, &bytes);
    (person, bytes)
}

/// The lines of each sheet, as LibreOffice works them out.
fn in_libreoffice(person: &Person, sheets: &[&str]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let mut office = std::process::Command::new("soffice");
    office.arg(format!("-env:UserInstallation=file://{}", folder.path().display()));
    office.args([
        "--headless",
        "--convert-to",
        "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1",
    ]);
    assert!(office.arg("--outdir").arg(folder.path()).arg(person.path(FILE)).output().unwrap().status.success());
    let text = |sheet| fs::read_to_string(folder.path().join(format!("accounts-{sheet}.csv"))).unwrap();
    sheets.iter().flat_map(|sheet| text(sheet).lines().map(str::to_owned).collect::<Vec<_>>()).collect()
}

fn summary(person: &Person) -> Vec<String> {
    shown(&person.carry_out("done", "SELECT * FROM 'Money/accounts.xlsx#Summary'"), &["Sum"])
}

fn changed_parts(person: &Person, original: &[u8]) -> BTreeSet<String> {
    let before = parts_of(original);
    let after = parts_of(&fs::read(person.path(FILE)).unwrap());
    after.into_iter().filter(|(name, text)| before.get(name) != Some(text)).map(|(name, _)| name).collect()
}

#[test]
fn a_new_row_goes_above_the_total_and_all_that_refers_to_the_rows_follows() {
    for has_a_table in [false, true] {
        let (person, original) = with_accounts(accounts(has_a_table));
        let done = person.approve(&format!(
            "INSERT INTO {SPENDING} (Day, Shop, Kind, Net) VALUES ('18 April 2024', 'Bolts', 'Office', 20)"
        ));
        says(&done, "D5 (Net): 20");
        assert_eq!(summary(&person), ["80", "180"]);
        let lines = in_libreoffice(&person, &["Spending", "Summary"]);
        assert_eq!(
            lines[4..],
            ["18/04/2024,Bolts,Office,20,30", "Total,,,120,180", "What,Sum", "Office,80", "Everything,180"]
        );

        let parts = parts_of(&fs::read(person.path(FILE)).unwrap());
        for (part, text) in [
            ("xl/worksheets/sheet1.xml", "D5*(1+Rates!$A$1)"),
            ("xl/worksheets/sheet1.xml", "SUM(E2:E5)"),
            ("xl/worksheets/sheet1.xml", "sqref=\"D2:D5\""),
            ("xl/charts/chart1.xml", "Spending!$D$2:$D$5"),
            ("xl/workbook.xml", "state=\"hidden\""),
        ] {
            assert!(parts[part].contains(text), "no {text} in {}", parts[part]);
        }
        // The drawing holds the chart's place, which reaches below the new row.
        let may_change = ["drawing1.xml", "sheet1.xml", "sheet2.xml", "chart1.xml", "table1.xml", "workbook.xml"];
        let changed = changed_parts(&person, &original);
        assert!(changed.iter().all(|name| may_change.iter().any(|part| name.ends_with(part))), "{changed:?}");
        assert_eq!(parts.get("xl/tables/table1.xml").map(|table| table.contains("A1:E6")), has_a_table.then_some(true));

        person.expect("done", &["undo", &id_of(&done), "--yes"]);
        assert_eq!(fs::read(person.path(FILE)).unwrap(), original);
    }
}

#[test]
fn no_result_is_left_stale_by_a_changed_cell_or_a_deleted_row() {
    let (person, _) = with_accounts(accounts(true));
    person.approve(&format!("UPDATE {SPENDING} SET Net = 30 WHERE Shop = 'Ink Co'"));
    assert_eq!(summary(&person), ["80", "180"]);
    person.approve(&format!("DELETE FROM {SPENDING} WHERE Shop = 'Pens'"));
    assert_eq!(summary(&person), ["30", "105"]);
    assert_eq!(in_libreoffice(&person, &["Spending"])[2..], ["02/03/2024,Rail,Travel,40,60", "Total,,,70,105"]);
}

#[test]
fn totals_by_kind_leave_out_the_total_row_and_can_become_a_sheet() {
    let (person, original) = with_accounts(accounts(false));
    person.approve(&format!(
        "EXPORT TO '{FILE}#By kind' SELECT Kind, sum(Net) AS Net FROM {SPENDING} GROUP BY 1 ORDER BY 1"
    ));
    assert_eq!(in_libreoffice(&person, &["By kind"]), ["Kind,Net", "Office,60", "Travel,40"]);
    assert!(!changed_parts(&person, &original).contains("xl/worksheets/sheet1.xml"));
}

#[test]
fn a_protected_sheet_is_refused() {
    let mut book = accounts(false);
    book.worksheet_from_index(0).unwrap().protect();
    let (person, original) = with_accounts(book);
    says(&person.carry_out("refused", &format!("UPDATE {SPENDING} SET Net = 1 WHERE Shop = 'Rail'")), "is protected");
    assert_eq!(fs::read(person.path(FILE)).unwrap(), original);
}
