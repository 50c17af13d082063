//! One sheet of a workbook, with its cells at hand by row and column.

use std::collections::{BTreeMap, HashMap};

use belay_message::message;
use belay_plan::Refusal;

use super::calculator::Stored;
use super::references::{Area, Corner, cell_name, copied};
use crate::office::{Element, damaged};

pub struct Worksheet {
    pub name: String,
    pub part: String,
    /// Without its rows.
    pub root: Element,
    pub rows: BTreeMap<u32, Row>,
    /// The cells that array formulas fill.
    pub arrays: Vec<Area>,
    pub is_changed: bool,
}

#[derive(Clone)]
pub struct Row {
    /// Without its cells.
    pub element: Element,
    pub cells: BTreeMap<u32, Cell>,
}

#[derive(Clone)]
pub struct Cell {
    pub element: Element,
    /// The calculator gave the same result for its formula as was saved with it.
    pub is_calculable: bool,
    /// It has just been filled down.
    pub is_new: bool,
}

impl Worksheet {
    /// A formula that cells share is given to each, so that any of them can move or change.
    pub fn of(name: String, part: String, mut root: Element) -> Result<Self, Refusal> {
        let stored = root
            .child_mut("sheetData")
            .ok_or_else(|| damaged(message!("office-no-cells")))?
            .take(|child| child.name() == "row");
        let mut rows = BTreeMap::new();
        let mut arrays = Vec::new();
        let mut shared = HashMap::new();
        let mut row = 0;
        for mut element in stored {
            row = element.number("r").unwrap_or(row + 1);
            Area::parse(&format!("A{row}")).ok_or_else(|| damaged(message!("office-no-row-number")))?;
            let mut cells = BTreeMap::new();
            let mut column = 0;
            for mut cell in element.take(|child| child.name() == "c") {
                column =
                    cell.get("r").and_then(|name| Area::parse(&name)?.columns()).map_or(column + 1, |(own, _)| own);
                if let Some(formula) = cell.child_mut("f") {
                    match formula.get("t").as_deref() {
                        Some("shared") => unshare(formula, (row, column), &mut shared),
                        Some("array" | "dataTable") => {
                            arrays.extend(formula.get("ref").and_then(|area| Area::parse(&area)))
                        }
                        _ => {}
                    }
                }
                cells.insert(column, Cell { element: cell, is_calculable: false, is_new: false });
            }
            rows.insert(row, Row { element, cells });
        }
        Ok(Self { name, part, root, rows, arrays, is_changed: false })
    }

    pub fn cells(&self) -> impl Iterator<Item = ((u32, u32), &Cell)> {
        self.rows.iter().flat_map(|(row, own)| own.cells.iter().map(|(column, cell)| ((*row, *column), cell)))
    }

    pub fn cells_mut(&mut self) -> impl Iterator<Item = ((u32, u32), &mut Cell)> {
        self.rows.iter_mut().flat_map(|(row, own)| own.cells.iter_mut().map(|(column, cell)| ((*row, *column), cell)))
    }

    /// It is made if it is missing.
    pub fn cell_mut(&mut self, row: u32, column: u32) -> &mut Cell {
        self.is_changed = true;
        let row =
            self.rows.entry(row).or_insert_with(|| Row { element: self.root.sibling("row"), cells: BTreeMap::new() });
        row.cells.entry(column).or_insert_with(|| Cell {
            element: self.root.sibling("c"),
            is_calculable: false,
            is_new: false,
        })
    }

    pub fn formula_at(&self, row: u32, column: u32) -> Option<String> {
        self.rows.get(&row)?.cells.get(&column)?.formula()
    }

    pub fn is_in_an_array(&self, row: u32, column: u32) -> bool {
        self.arrays.iter().any(|area| area.last.is_some() && area.holds(row, column))
    }

    pub fn copy_style(&mut self, (row, column): (u32, u32), to: (u32, u32)) {
        if let Some(style) = self.rows.get(&row).and_then(|row| row.cells.get(&column)?.element.get("s")) {
            self.cell_mut(to.0, to.1).element.set("s", style);
        }
    }

    pub fn into_element(mut self) -> Element {
        let corner =
            self.cells().fold((1, 1), |(bottom, right), ((row, column), _)| (row.max(bottom), column.max(right)));
        let extent = Area { first: Corner::at(1, 1), last: Some(Corner::at(corner.0, corner.1)) };
        self.root.child_mut("dimension").into_iter().for_each(|dimension| dimension.set("ref", extent));
        for (number, Row { mut element, cells }) in self.rows {
            element.set("r", number);
            element.unset("spans");
            for (column, cell) in cells {
                element.push(cell.element.with("r", cell_name(number, column)));
            }
            if let Some(data) = self.root.child_mut("sheetData") {
                data.push(element);
            }
        }
        self.root
    }
}

fn unshare(formula: &mut Element, (row, column): (u32, u32), shared: &mut HashMap<Option<String>, (String, u32, u32)>) {
    let (text, top, left) = shared.entry(formula.get("si")).or_insert_with(|| (formula.text(), row, column));
    formula.set_text(&copied(text, i64::from(row) - i64::from(*top), i64::from(column) - i64::from(*left)));
    ["t", "ref", "si"].into_iter().for_each(|name| formula.unset(name));
}

impl Cell {
    pub fn formula(&self) -> Option<String> {
        self.element.child("f").map(Element::text)
    }

    /// Its value, or its formula's result. `texts` are those that the workbook's cells share.
    pub fn stored(&self, texts: &[String]) -> Option<Stored> {
        let value = || self.element.child("v").map(Element::text);
        Some(match self.element.get("t").as_deref() {
            Some("s") => Stored::Text(texts.get(value()?.parse::<usize>().ok()?)?.clone()),
            Some("inlineStr") => Stored::Text(text_in(self.element.child("is")?)),
            Some("str") => Stored::Text(value()?),
            Some("b") => Stored::Flag(value()? == "1"),
            Some("e" | "d") => Stored::Error,
            _ => Stored::Number(value()?.parse().ok()?),
        })
    }

    /// Keeps its formula, if it has one.
    pub fn store(&mut self, value: Option<&Stored>) {
        let cell = &mut self.element;
        cell.take(|child| matches!(child.name(), "v" | "is"));
        ["t", "vm"].into_iter().for_each(|name| cell.unset(name));
        let (kind, text) = match value {
            None | Some(Stored::Error) => return,
            Some(Stored::Number(number)) => (None, number.to_string()),
            Some(Stored::Flag(flag)) => (Some("b"), u8::from(*flag).to_string()),
            Some(Stored::Text(text)) if cell.child("f").is_some() => (Some("str"), text.clone()),
            Some(Stored::Text(text)) => {
                let mut inline = cell.sibling("is");
                inline.push(cell.sibling("t").with("xml:space", "preserve").with_text(text));
                cell.set("t", "inlineStr");
                return cell.insert_after(&[], inline);
            }
        };
        kind.into_iter().for_each(|kind| cell.set("t", kind));
        cell.insert_after(&["f"], cell.sibling("v").with_text(&text));
    }

    pub fn remove_formula(&mut self) {
        self.element.take(|child| child.name() == "f");
        self.element.unset("cm");
    }
}

/// Of a text with several fonts, all its runs.
pub fn text_in(text: &Element) -> String {
    let runs = text.children().filter(|child| child.name() == "r").filter_map(|run| run.child("t"));
    text.child("t").into_iter().chain(runs).map(Element::text).collect()
}
