//! Marks, added up.

use serde::Serialize;

use super::{Mark, Verdict};
use crate::Answer;

#[derive(Debug, Serialize)]
pub struct Scores {
    pub summary: Answer,
    pub marks: Vec<Mark>,
}

const VERDICTS: [(&str, Verdict); 4] = [
    ("right", Verdict::Right),
    ("asked", Verdict::Asked),
    ("wrong answer", Verdict::WrongAnswer),
    ("wrong change", Verdict::WrongChange),
];

impl Scores {
    pub(super) fn of(marks: Vec<Mark>) -> Self {
        let row = |(name, set_aside): (&str, bool)| {
            let marks: Vec<_> = marks.iter().filter(|mark| mark.set_aside == set_aside).collect();
            let count = |holds: &dyn Fn(&Mark) -> bool| marks.iter().filter(|mark| holds(mark)).count();
            let mut times: Vec<_> = marks.iter().map(|mark| mark.milliseconds).collect();
            times.sort_unstable();
            let mut cells = vec![marks.len().to_string()];
            cells.extend(VERDICTS.map(|(_, verdict)| count(&|mark| mark.verdict == verdict).to_string()));
            cells.push(format!("{} of {}", count(&|mark| mark.rank.is_some()), count(&|mark| mark.has_a_plan)));
            cells.push(times.get(times.len() / 2)?.to_string());
            Some((name.to_owned(), cells))
        };
        let rows: Vec<_> = [("tuned on", false), ("set aside", true)].into_iter().filter_map(row).collect();
        let columns =
            [&["worlds", "requests"][..], &VERDICTS.map(|(name, _)| name), &["right plan on offer", "median ms"]]
                .concat();
        Self { summary: super::table(&columns, rows), marks }
    }
}
