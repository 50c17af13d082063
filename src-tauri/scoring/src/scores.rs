//! Marks, added up.

use std::collections::BTreeSet;

use belay_agent::Answer;
use serde::Serialize;

use crate::{Grade, Mark};

#[derive(Debug, Serialize)]
pub struct Scores {
    pub summary: Answer,
    pub marks: Vec<Mark>,
}

const GRADES: [(&str, Grade); 4] = [
    ("right", Grade::Right),
    ("asked", Grade::Asked),
    ("wrong answer", Grade::WrongAnswer),
    ("wrong change", Grade::WrongChange),
];

impl Scores {
    pub(crate) fn of(marks: Vec<Mark>) -> Self {
        let mut rows = Vec::new();
        for (name, set_aside) in [("tuned on", false), ("set aside", true)] {
            let marks: Vec<_> = marks.iter().filter(|mark| mark.set_aside == set_aside).collect();
            rows.extend(figures(&marks).map(|figures| (name.to_owned(), figures)));
            for group in marks.iter().flat_map(|mark| &mark.groups).collect::<BTreeSet<_>>() {
                let marks: Vec<_> = marks.iter().copied().filter(|mark| mark.groups.contains(group)).collect();
                rows.extend(figures(&marks).map(|figures| (format!("{name}: {group}"), figures)));
            }
        }
        let columns = [&["worlds", "requests"][..], &GRADES.map(|(name, _)| name), &["median ms"]].concat();
        Self { summary: crate::table(&columns, rows), marks }
    }
}

fn figures(marks: &[&Mark]) -> Option<Vec<String>> {
    let mut times: Vec<_> = marks.iter().map(|mark| mark.milliseconds as usize).collect();
    times.sort_unstable();
    let counts = GRADES.map(|(_, grade)| marks.iter().filter(|mark| mark.grade == grade).count());
    let figures = [&[marks.len()][..], &counts, &[*times.get(times.len() / 2)?]].concat();
    Some(figures.iter().map(usize::to_string).collect())
}
