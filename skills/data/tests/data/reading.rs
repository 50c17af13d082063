//! Cells and rows are read as a person reads them, or the plan is refused.

use rust_decimal::Decimal;
use rust_xlsxwriter::{Format, Workbook, Worksheet};

use crate::scene::*;

/// The sum of the column `n`.
#[track_caller]
fn total(scene: &Scene, table: &str, conditions: &[Value]) -> Decimal {
    scene.answer(&[find(table, conditions), sum("n")])[0].parse().unwrap()
}

#[track_caller]
fn adds_up_to(content: &str, expected: &str) {
    assert_eq!(total(&Scene::with_file("a.csv", content), "a.csv", &[]), expected.parse().unwrap(), "{content}");
}

#[track_caller]
fn is_not_added(content: &str, cause: &str) {
    Scene::with_file("a.csv", content).refuses(&[find("a.csv", &[]), sum("n")], cause);
}

fn column_of(cells: &[&str]) -> String {
    cells.iter().fold("what;n\n".to_owned(), |text, cell| text + &format!("thing;{cell}\n"))
}

fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Scene {
    let mut book = Workbook::new();
    fill(book.add_worksheet().write_row(0, 0, ["what", "n"]).unwrap());
    Scene::with_file("a.xlsx", book.save_to_buffer().unwrap())
}

/// A table of 900 rows whose column holds `usual`, except in the middle.
fn long_table(column: &str, usual: &str, unusual: &[&str]) -> Scene {
    let scene = Scene::new(
        Engine::Sqlite,
        &format!(
            "CREATE TABLE t (id integer PRIMARY KEY, {column});
            WITH RECURSIVE r(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM r WHERE i < 900) INSERT INTO t SELECT i, {usual} FROM r"
        ),
    );
    for (id, cell) in (450..).zip(unusual) {
        scene.sql(&format!("REPLACE INTO t VALUES ({id}, {cell})"));
    }
    scene
}

#[test]
fn amounts_are_read_in_any_currency_and_with_any_ledger_mark() {
    for (cells, expected) in [
        (["2 500 Ft", "40 Ft"], "2540"),
        (["₺1.000,25", "₺2,50"], "1002.75"),
        (["R 70.00", "R 1 000.10"], "1070.10"),
        (["HK$7", "-HK$2"], "5"),
        (["3,50 €", "EUR 1,25"], "4.75"),
        (["12,00 S", "30,00 H"], "18"),
        (["9.00 Dr", "4.00 Cr"], "-5"),
        (["80.00", "30.00 CR"], "50"),
        (["25%", "2.5%"], "0.275"),
    ] {
        adds_up_to(&column_of(&cells), expected);
    }
}

#[test]
fn what_is_not_one_kind_of_number_is_not_added() {
    for cells in [["£4", "₹90"], ["5 SEK", "5 NOK"], ["5%", "7"], ["2 kg", "300 g"], ["5K", "2M"], ["007", "12"]] {
        is_not_added(&column_of(&cells), "");
    }
}

#[test]
fn totals_and_balances_are_not_records() {
    let ledger = "day,who,n\n2025-06-02,Baker,-7\n2025-06-03,Wage,90\n2025-06-09,Taxi,-13\n";
    for rest in [
        ",Ending balance,570\n",
        "2025-06-30,Closing balance,570\n",
        ",,70\n",
        ",Kokku,70\n",
        "\nSissetulek,,90\nVäljaminek,,-20\nJääk,,570\n",
        "Total paid in,,90\nTotal paid out,,20\n",
    ] {
        adds_up_to(&format!("{ledger}{rest}"), "70");
    }
    for content in [
        "day,who,n\n,Algsaldo,500\n2025-06-02,Baker,-20\n2025-06-03,Wage,90\n,Lõppsaldo,570\n",
        "room,thing,n\nHall,Lamp,12\nHall,Mat,8\nHall total,,20\nDen,Desk,50\nDen total,,50\nGrand total,,70\n",
        "room,thing,n\nHall,Lamp,12\nHall,Mat,8\nKokku,,20\nDen,Desk,50\nKokku,,50\n",
        "thing,n\nLamp,12\nMat,8\nTotal hall,20\nDesk,50\nTotal den,50\nTotal,70\n",
        "n,thing\n20.00,Lamp\n50.00,Desk\n70.00,\n",
        "thing,n\nLamp,20\nDesk,50\nTotal,70\nAverage,35\n",
        "thing,n\nTotal,70\nLamp,20\nDesk,50\n",
        "thing,n\n灯,20\n桌,50\n合计,70\n",
    ] {
        adds_up_to(content, "70");
    }
    adds_up_to("thing,n\nLamp,12.35\nMat,8.10\nDesk,50.02\nKokku,70.47\n", "70.47");
}

#[test]
fn a_record_that_resembles_a_total_is_kept_or_named() {
    for content in [
        "thing,n\nLamp,10\nMat,20\nDesk,30\n",
        "id,thing,n\n1,Lamp,10\n2,Mat,20\n3,,30\n",
        "day,who,n\n2025-06-02,Esso,15\n2025-06-03,Total,40\n2025-06-04,New Balance,5\n",
        "day,who,n\n2025-06-02,Esso,15\n,Kiosk,40\n2025-06-04,Cafe,4\n,Bus,1\n",
        "firm,land,n\nEni,Italy,15\nOMV,Austria,5\nTotal,France,40\n",
        "grade,n\nGood,25\nAverage,25\nPoor,10\n",
        "what,n\nDeposit,10\nBalance transfer to a/c,20\nFinal balance,25\nTip,5\n",
        "firm,n\nEni,15\nTotal,40\nOMV,5\n",
    ] {
        adds_up_to(content, "60");
    }
    is_not_added("firm,n\nEni,15\nOMV,5\nTotal,40\n", "Line 4 could be a record or a total");
    is_not_added("day,who,n\n2025-06-02,Esso,15\n2025-06-03,Bus,4\n,Jääk,519\n", "Line 4 could be a record or a total");
}

#[test]
fn a_long_file_is_judged_by_all_its_lines() {
    let lines: String = (1..=9000).map(|number| format!("{number},Shop {number},2.50\r\n")).collect();
    let text = format!("code,who,n\r\n{lines}0042,Caf\u{e9} Ol\u{e9},1.25\r\n{lines},Total,45001.25\r\n");
    let scene = Scene::with_file("a.csv", text.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    assert_eq!(total(&scene, "a.csv", &[]), Decimal::new(4_500_125, 2));
    assert_eq!(scene.answer(&[find("a.csv", &[test("code", "=", "0042")])]), ["0042|Café Olé|1.25"]);
    is_not_added(&format!("code,who,n\r\n{lines}1,Lee, Bo,2\r\n"), "Line 9002 has more cells");
}

#[test]
fn dates_are_read_in_other_languages_and_never_in_a_wrong_century() {
    let before_april = [test("day", "<", "2021-04")];
    for [early, late] in
        [["9 de enero de 2021", "1 de abril de 2021"], ["2 mrt 2021", "3 okt 2021"], ["30/03/58", "30/05/21"]]
    {
        let scene = Scene::with_file("a.csv", format!("day;n\n{early};3\n{late};50\n"));
        assert_eq!(total(&scene, "a.csv", &before_april), 3.into(), "{early}");
    }
    Scene::with_file("a.csv", "who,birthday\nAl,20/05/48\nDi,21/07/01\n")
        .refuses(&[find("a.csv", &[test("birthday", "<", "1960")])], "either of two centuries");
    let scene = Scene::with_file("a.csv", "payment_due,on_hand,paid_at\n1250000000,310000000,1700000000\n");
    assert!(scene.answer(&[find("a.csv", &[])])[0].starts_with("1250000000|310000000|2023-11-1"));
}

#[test]
fn files_with_no_header_or_an_unnamed_index_are_read() {
    let scene = Scene::with_file("a.csv", "13.05.2025;Ek, Ada;;7,50\n14.05.2025;Oz, Cy;1,25;\n");
    assert_eq!(scene.answer(&[find("a.csv", &[])]), ["2025-05-13|Ek, Ada||7.50", "2025-05-14|Oz, Cy|1.25|"]);
    adds_up_to("\"\",\"n\"\n\"1\",4\n\"2\",9\n", "13");
}

#[test]
fn an_edit_keeps_signs_of_money_and_phone_numbers_and_defuses_formulas() {
    let scene = Scene::with_file("a.csv", b"who,phone,note,n\nAl,+44 20 7946 0000,,\xa32.00\n");
    let changes = json!({"phone": "+44 (0)20-7946-0999", "note": "+SUM(A1)", "n": 3.5});
    scene.done(&[find("a.csv", &[]), set(changes)]);
    assert_eq!(
        std::fs::read(scene.path("a.csv")).unwrap(),
        b"who,phone,note,n\nAl,+44 (0)20-7946-0999,'+SUM(A1),\xa33.50\n"
    );
}

#[test]
fn a_workbook_is_read_as_it_is_seen() {
    let mut book = Workbook::new();
    book.add_worksheet().set_hidden(true).write_row_matrix(0, 0, [["a", "b"], ["c", "d"]]).unwrap();
    let sheet = book.add_worksheet().set_active(true).write_row(0, 0, ["what", "zip", "n"]).unwrap();
    sheet.merge_range(1, 0, 2, 0, "Night", &Format::new()).unwrap();
    for (row, hours) in [(1, 7.5), (2, 30.0)] {
        sheet.write_with_format(row, 1, 501, &Format::new().set_num_format("00000")).unwrap();
        sheet.write_with_format(row, 2, hours / 24.0, &Format::new().set_num_format("[h]:mm")).unwrap();
    }
    let scene = Scene::with_file("a.xlsx", book.save_to_buffer().unwrap());
    assert_eq!(scene.answer(&[find("a.xlsx", &[])]), ["Night|00501|7.5", "Night|00501|30"]);
    scene.done(&[find("a.xlsx", &[test("n", "=", 30)]), set(json!({"n": 2.25}))]);
    assert_eq!(scene.answer(&[find("a.xlsx", &[])]), ["Night|00501|7.5", "Night|00501|2.25"]);
}

#[test]
fn a_workbook_with_uncomputed_formulas_or_mixed_currencies_is_not_added() {
    let scene = workbook(|sheet| {
        sheet.write_column(1, 0, ["x", "y"]).unwrap().write(1, 1, 4).unwrap().write_formula(2, 1, "=B2*3").unwrap();
    });
    scene.refuses(&[find("a.xlsx", &[]), sum("n")], "cell B3 has no saved result");
    assert_eq!(scene.answer(&[find("a.xlsx", &[]), show(&["what"])]), ["x", "y"]);

    let scene = workbook(|sheet| {
        for (row, format) in [(1, "[$€-407] 0.00"), (2, "\"$\"#,##0.00")] {
            sheet
                .write(row, 0, "x")
                .unwrap()
                .write_with_format(row, 1, 5, &Format::new().set_num_format(format))
                .unwrap();
        }
    });
    assert_eq!(scene.answer(&[find("a.xlsx", &[])]), ["x|€ 5", "x|$ 5"]);
    scene.refuses(&[find("a.xlsx", &[]), sum("n")], "");
}

#[test]
fn a_sqlite_column_is_judged_by_cells_that_no_sample_holds() {
    let ids = |scene: &Scene, condition| scene.answer(&[find("t", &[condition]), show(&["id"])]);
    assert_eq!(ids(&long_table("code text", "i", &["'0031'"]), test("code", "=", "0031")), ["450"]);
    assert_eq!(ids(&long_table("fee text", "''", &["'8.25'", "'70'"]), test("fee", ">", 9)), ["451"]);
    let closed = long_table("closed_at integer", "NULL", &["1400000123", "1720000123"]);
    assert_eq!(ids(&closed, test("closed_at", "<", "2020")), ["450"]);
    long_table("n text", "'$' || i", &["'€5'"]).refuses(&[find("t", &[]), sum("n")], "");
}

#[test]
fn a_column_that_the_plan_does_not_use_loses_nothing() {
    for (usual, unusual) in [("i", "+4930"), ("'$' || i", "€5"), ("'2024-01-13'", "01/02/2024")] {
        let scene = long_table("cell text", usual, &[&format!("'{unusual}'")]);
        assert_eq!(scene.answer(&[by_id("t", 450)]), [format!("450|{unusual}")]);
    }
}

on_both! {
    fn amounts_beside_one_currency_are_added(engine) {
        let scene = Scene::new(engine, "CREATE TABLE t (n integer, currency text);
            WITH RECURSIVE r(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM r WHERE i < 500) INSERT INTO t SELECT 2, 'NZD' FROM r");
        assert_eq!(total(&scene, "t", &[]), 1000.into());
    }

    fn a_line_total_never_takes_a_linked_rows_price(engine) {
        let scene = Scene::new(engine, "CREATE TABLE products (id SERIAL, price integer); INSERT INTO products (price) VALUES (4);
            CREATE TABLE sold (product_id integer REFERENCES products, quantity integer); INSERT INTO sold VALUES (1, 2)");
        scene.refuses(&[find("sold", &[]), sum("line total")], "line total");
    }
}
