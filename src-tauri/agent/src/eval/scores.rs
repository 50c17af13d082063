//! Marks, added up.

use serde::Serialize;

use super::{Mark, Verdict};
use crate::{Answer, FieldKind};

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
            let mut cells = vec![name.to_owned(), marks.len().to_string()];
            cells.extend(VERDICTS.map(|(_, verdict)| count(&|mark| mark.verdict == Some(verdict)).to_string()));
            cells.push(format!("{} of {}", count(&|mark| mark.rank.is_some()), count(&|mark| mark.has_a_plan)));
            cells.push(times.get(times.len() / 2)?.to_string());
            Some(cells.into_iter().map(Some).collect())
        };
        let rows: Vec<_> = [("tuned on", false), ("set aside", true)].into_iter().filter_map(row).collect();
        let columns =
            [&["worlds", "requests"][..], &VERDICTS.map(|(name, _)| name), &["right plan on offer", "median ms"]]
                .concat();
        let kinds =
            columns.iter().map(|it| if *it == "worlds" { FieldKind::Text } else { FieldKind::Number }).collect();
        let columns = columns.into_iter().map(str::to_owned).collect();
        Self { summary: Answer { columns, kinds, total_rows: rows.len(), rows, chart: None }, marks }
    }
}
