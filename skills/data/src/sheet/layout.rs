//! Where the table is in a grid that also has titles, blank rows and totals.

use belay_intent::{Value, fold, one_line};
use jiff::tz::TimeZone;

use crate::cell::Cell;
use crate::reading::{Mark, Order, Reading};

const RECORDS_SEARCHED: usize = 100;
const TOTAL_WORDS: [&str; 9] = ["total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "合计", "总计"];

pub struct Layout {
    pub header: Option<usize>,
    /// Each column's name, and where it is in a record.
    pub columns: Vec<(String, usize)>,
    pub body: Vec<usize>,
    /// Totals and footnotes.
    pub left_out: Vec<usize>,
    /// A record with more cells than the header has room for.
    pub overflow: Option<usize>,
}

impl Layout {
    pub fn of(records: &[Vec<Cell>]) -> Self {
        let grid = Grid::of(records);
        let (header, start) = grid.header_and_start();
        let is_repeat = |index: usize| header.is_some_and(|header| records[header] == records[index]);
        let mut body: Vec<_> = grid.used.iter().copied().filter(|&it| it >= start && !is_repeat(it)).collect();
        let left_out = grid.take_footer(&mut body);

        let titles = header.map_or(&[][..], |header| &records[header]);
        let width = body.iter().map(|&index| records[index].len()).fold(titles.len(), usize::max);
        let is_used = |at: usize, index: usize| records[index].get(at).is_some_and(|cell| !cell.is_blank());
        let outgrows_a_header = header.is_none() && grid.used.iter().any(|&it| it < start && grid.filled(it) > 1);
        let overflows = |&index: &usize| header.is_some() && (titles.len()..width).any(|at| is_used(at, index));
        let overflow = body.iter().copied().find(overflows).or(outgrows_a_header.then_some(start));
        let used = (0..width).filter(|&at| header.iter().chain(&body).any(|&index| is_used(at, index)));
        Self { header, columns: named(used, titles), body, left_out, overflow }
    }
}

struct Grid<'a> {
    records: &'a [Vec<Cell>],
    /// The records that are neither blank nor comments.
    used: Vec<usize>,
    /// How many cells the first records fill: at most, and at most more than once.
    widest: usize,
    usual: usize,
}

impl<'a> Grid<'a> {
    fn of(records: &'a [Vec<Cell>]) -> Self {
        let text = |index: usize| records[index].first().and_then(Cell::text).unwrap_or_default();
        let is_marked = |index: usize| text(index).starts_with("# ");
        let mut used: Vec<_> =
            (0..records.len()).filter(|&it| filled(&records[it]) > 0 && !text(it).starts_with("sep=")).collect();
        let first = used.iter().copied().find(|&index| !is_marked(index)).unwrap_or_default();
        let longest = used.iter().filter(|&&it| !is_marked(it)).map(|&it| records[it].len()).max().unwrap_or(0);
        // "# of guests" and "# 12 Mill Lane" are cells, in a record as wide as the table that stands above no header.
        let is_a_remark = |index: usize| {
            let is_short = records[index].len() < longest || longest > 1 && filled(&records[index]) == 1;
            is_short || index < first && !records[first].iter().any(is_data)
        };
        used.retain(|&index| !(is_marked(index) && is_a_remark(index)));

        let mut widths: Vec<_> = used.iter().take(RECORDS_SEARCHED).map(|&index| filled(&records[index])).collect();
        widths.sort_unstable();
        let widest = widths.last().copied().unwrap_or(0);
        let usual = widths.windows(2).rfind(|pair| pair[0] == pair[1]).map_or(widest, |pair| pair[0]);
        Self { records, used, widest, usual }
    }

    fn filled(&self, index: usize) -> usize {
        filled(&self.records[index])
    }

    /// The header, if there is one, and where the body starts.
    fn header_and_start(&self) -> (Option<usize>, usize) {
        // A header may lack a name or two, which a title cannot be mistaken for once there are enough columns.
        let least = if self.usual > 3 { self.usual - 1 } else { self.usual.max(self.widest.min(2)) };
        let wide = || self.used.iter().copied().filter(|&index| self.filled(index) >= least);
        let has_data = |index: &usize| self.records[*index].iter().any(is_data);
        let first_data = wide().find(has_data);
        let fuller =
            |best, next| if self.filled(next) > self.filled(best) && first_data.is_some() { next } else { best };
        let header = wide().take(RECORDS_SEARCHED).take_while(|&index| Some(index) != first_data).reduce(fuller);
        // "Account, 12345" above a table of two columns is a title too.
        let is_wordy = |index: &usize| self.filled(*index) == self.widest && !has_data(index);
        let header = header.or_else(|| self.used.iter().copied().take(10).find(is_wordy).filter(|_| self.widest == 2));
        (header, header.map(|header| header + 1).or(first_data).unwrap_or(0))
    }

    /// Takes totals and footnotes off the end.
    fn take_footer(&self, body: &mut Vec<usize>) -> Vec<usize> {
        let mut footer = Vec::new();
        while let [.., before, last] = body[..] {
            let record = &self.records[last];
            let label = record.iter().find(|cell| !cell.is_blank()).map(|cell| fold(&cell.to_string()));
            let is_total = label.is_some_and(|label| TOTAL_WORDS.contains(&label.trim_matches([' ', ':', '：'])));
            let is_footnote = filled(record) == 1 && self.usual > 2 && (last > before + 1 || record.len() == 1);
            if !is_total && !is_footnote {
                break;
            }
            footer.extend(body.pop());
        }
        footer
    }
}

fn filled(record: &[Cell]) -> usize {
    record.iter().filter(|cell| !cell.is_blank()).count()
}

/// Gives each of these columns a name of its own.
fn named(used: impl Iterator<Item = usize>, titles: &[Cell]) -> Vec<(String, usize)> {
    let mut columns: Vec<(String, usize)> = Vec::new();
    for at in used {
        let title = titles.get(at).map(|cell| one_line(&cell.to_string())).filter(|title| !title.is_empty());
        let title = title.unwrap_or_else(|| format!("column {}", at + 1));
        let is_taken = columns.iter().any(|(name, _)| fold(name) == fold(&title));
        columns.push((if is_taken { format!("{title} {}", at + 1) } else { title }, at));
    }
    columns
}

/// A date, or a number that is not a year, as no column's name is.
fn is_data(cell: &Cell) -> bool {
    let readings =
        [Reading::PLAIN_NUMBER, Reading::Written(Mark::Comma), Reading::ISO_DATE, Reading::Date(Order::MonthFirst)];
    readings.iter().any(|reading| match reading.read(cell, &TimeZone::UTC) {
        Value::Number(number) => number.scale() > 0 || !(1900.into()..=2100.into()).contains(&number),
        other => other.day().is_some(),
    })
}
