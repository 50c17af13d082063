//! Running sums of a table's records, against which a row is tested for being their total.

use super::pattern::{Figure, ONE};

/// How many earlier totals a later one may reach back over.
const TOTALS_REMEMBERED: usize = 64;

#[derive(Clone)]
struct Snapshot {
    records: usize,
    /// For each column of numbers.
    positive: Vec<Figure>,
    negative: Vec<Figure>,
}

pub struct Sums {
    now: Snapshot,
    /// At the start, and at each of the latest totals.
    earlier: Vec<Snapshot>,
}

/// How a row adds up.
#[derive(Clone, Copy)]
pub struct Match {
    /// How many records it is the total of.
    pub records: usize,
    pub is_of_all_records: bool,
    /// Every number in the row is a total.
    pub is_of_all_columns: bool,
    /// So many digits agree that it is no accident, as 10 + 20 = 30 may be.
    pub is_beyond_chance: bool,
}

impl Sums {
    pub fn new(columns: usize) -> Self {
        let now = Snapshot { records: 0, positive: vec![0; columns], negative: vec![0; columns] };
        Self { earlier: vec![now.clone()], now }
    }

    pub fn add(&mut self, figures: &[Figure]) {
        self.now.records += 1;
        for (column, &figure) in figures.iter().enumerate() {
            let sum = if figure < 0 { &mut self.now.negative[column] } else { &mut self.now.positive[column] };
            *sum = sum.wrapping_add(figure);
        }
    }

    /// A new group starts here.
    pub fn close_group(&mut self) {
        if self.earlier.len() > TOTALS_REMEMBERED {
            self.earlier.remove(1);
        }
        self.earlier.push(self.now.clone());
    }

    pub fn total(&self, column: usize) -> Figure {
        self.now.positive[column].wrapping_add(self.now.negative[column])
    }

    /// A total of rounded figures may be a cent or so out, which `allows_rounding` forgives.
    pub fn matching(&self, figures: &[Figure], allows_rounding: bool) -> Option<Match> {
        let filled = || (0..figures.len()).filter(|&column| figures[column] != 0);
        self.earlier.iter().filter(|start| start.records < self.now.records).find_map(|start| {
            let records = self.now.records - start.records;
            let slack = if allows_rounding { ONE / 200 * records.min(20) as Figure } else { records as Figure };
            let adds_up = |&column: &usize| {
                let positive = self.now.positive[column].wrapping_sub(start.positive[column]);
                let negative = self.now.negative[column].wrapping_sub(start.negative[column]);
                let mut sums = vec![positive.wrapping_add(negative)];
                // Money in and money out have totals of their own, but a refund of the only payment is no total.
                sums.extend([positive, negative, negative.wrapping_neg()].into_iter().filter(|_| allows_rounding));
                sums.into_iter().any(|sum| sum.abs_diff(figures[column]) <= slack.unsigned_abs())
            };
            let digits = filled().filter(adds_up).map(|column| significant_digits(figures[column])).max()?;
            Some(Match {
                records,
                is_of_all_records: start.records == 0,
                is_of_all_columns: filled().all(|column| adds_up(&column)),
                is_beyond_chance: records > 1 && digits + records.min(3) >= 6,
            })
        })
    }
}

fn significant_digits(figure: Figure) -> usize {
    figure.unsigned_abs().to_string().trim_end_matches('0').len()
}
