//! Where the table is in a grid that also has titles, blank rows and totals.

use belay_intent::{Value, fold};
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
        let filled = |index: usize| records[index].iter().filter(|cell| !cell.is_blank()).count();
        let is_comment = |index: usize| {
            records[index].first().and_then(Cell::text).is_some_and(|it| it.starts_with("# ") || it.starts_with("sep="))
        };
        let used: Vec<_> = (0..records.len()).filter(|&index| filled(index) > 0 && !is_comment(index)).collect();
        let mut widths: Vec<_> = used.iter().take(RECORDS_SEARCHED).map(|&index| filled(index)).collect();
        widths.sort_unstable();
        let widest = widths.last().copied().unwrap_or(0);
        let usual = widths.windows(2).rfind(|pair| pair[0] == pair[1]).map_or(widest, |pair| pair[0]);
        // A header may lack a name or two, which a title cannot be mistaken for once there are enough columns.
        let least = if usual > 3 { usual - 1 } else { usual.max(widest.min(2)) };
        let wide = used.iter().copied().filter(|&index| filled(index) >= least);
        let first_data =
            used.iter().copied().find(|&index| filled(index) >= least && records[index].iter().any(is_data));
        let named = wide.take(RECORDS_SEARCHED).take_while(|&index| Some(index) != first_data);
        let header =
            named.reduce(|best, next| if filled(next) > filled(best) && first_data.is_some() { next } else { best });
        // "Account, 12345" above a table of two columns is a title too.
        let is_wordy = |index: &usize| filled(*index) == widest && !records[*index].iter().any(is_data);
        let header = header.or_else(|| used.iter().copied().take(10).find(is_wordy).filter(|_| widest == 2));
        let start = header.map(|header| header + 1).or(first_data).unwrap_or(0);

        let outgrows_a_header = header.is_none() && used.iter().any(|&index| index < start && filled(index) > 1);
        let is_repeat = |index: usize| header.is_some_and(|header| records[header] == records[index]);
        let (mut body, mut left_out): (Vec<_>, Vec<_>) =
            (used.into_iter().filter(|&it| it >= start && !is_repeat(it)).collect(), Vec::new());
        while let [.., before, last] = body[..] {
            let label = records[last].iter().find(|cell| !cell.is_blank()).map(|cell| fold(&cell.to_string()));
            let is_total = label.is_some_and(|label| TOTAL_WORDS.contains(&label.trim_matches([' ', ':', '：'])));
            let is_footnote = filled(last) == 1 && usual > 2 && (last > before + 1 || records[last].len() == 1);
            if !is_total && !is_footnote {
                break;
            }
            left_out.extend(body.pop());
        }
        let titles = header.map_or(&[][..], |header| &records[header]);
        let width = body.iter().map(|&index| records[index].len()).fold(titles.len(), usize::max);
        let is_used = |at: usize, index: usize| records[index].get(at).is_some_and(|cell| !cell.is_blank());
        let overflow =
            body.iter().copied().find(|&index| header.is_some() && (titles.len()..width).any(|at| is_used(at, index)));
        let overflow = overflow.or(outgrows_a_header.then_some(start));
        let mut columns: Vec<(String, usize)> = Vec::new();
        for at in (0..width).filter(|&at| header.iter().chain(&body).any(|&index| is_used(at, index))) {
            let title = titles.get(at).map(|cell| cell.to_string().split_whitespace().collect::<Vec<_>>().join(" "));
            let title = title.filter(|title| !title.is_empty()).unwrap_or_else(|| format!("column {}", at + 1));
            let is_taken = columns.iter().any(|(name, _)| fold(name) == fold(&title));
            columns.push((if is_taken { format!("{title} {}", at + 1) } else { title }, at));
        }
        Self { header, columns, body, left_out, overflow }
    }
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
