//! Choosing between two ways of reading a column. What could be read in both is never guessed.

use belay_intent::{Cause, FieldKind, counted};

use super::{Reading, Survey};
use crate::cell::Cell;

/// How the two readings take a cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Vote {
    Neither,
    Only(usize),
    Same,
    Different,
}

/// Each example is the first cell of its sort.
pub struct Votes {
    readings: [Reading; 2],
    /// How many cells can be read.
    pub count: usize,
    pub like: Option<Cell>,
    only: [Option<Cell>; 2],
    either: Option<Cell>,
    pub stray: Option<Cell>,
    strays: usize,
    /// A cell that cannot be read, and seems to be a date in another layout.
    other_layout: Option<Cell>,
}

impl Vote {
    pub fn of<T: PartialEq>(values: &[Option<T>; 2]) -> Self {
        match values {
            [None, None] => Self::Neither,
            [Some(_), None] => Self::Only(0),
            [None, Some(_)] => Self::Only(1),
            [first, second] if first == second => Self::Same,
            _ => Self::Different,
        }
    }
}

impl Votes {
    pub fn between(readings: [Reading; 2]) -> Self {
        Self {
            readings,
            count: 0,
            like: None,
            only: [None, None],
            either: None,
            stray: None,
            strays: 0,
            other_layout: None,
        }
    }

    /// `cell` is asked for only when it is needed as an example.
    pub fn add(&mut self, vote: Vote, cell: impl Fn() -> Cell) {
        if vote == Vote::Neither {
            self.strays += 1;
            self.stray.get_or_insert_with(cell);
            return;
        }
        self.count += 1;
        self.like.get_or_insert_with(&cell);
        match vote {
            Vote::Only(which) => drop(self.only[which].get_or_insert_with(cell)),
            Vote::Different => drop(self.either.get_or_insert_with(cell)),
            Vote::Same | Vote::Neither => {}
        }
    }

    pub fn add_other_layout(&mut self, cell: &Cell) {
        self.other_layout.get_or_insert_with(|| cell.clone());
    }

    /// `habit` settles what the cells leave open.
    pub fn survey(&self, name: &str, habit: Option<Reading>) -> Survey {
        let (things, ways) = match self.readings[0].kind() {
            FieldKind::Date => ("date", "Say “day first” or “month first”"),
            _ => ("number", "Say “decimal comma” or “decimal point”"),
        };
        let proven = self.only.iter().position(Option::is_some).map(|which| self.readings[which]);
        let reading = proven.or(habit).unwrap_or(self.readings[0]);
        let both_proven = self.only[0].as_ref().zip(self.only[1].as_ref());
        let doubt = if let Some((one, other)) = both_proven.or(self.like.as_ref().zip(self.other_layout.as_ref())) {
            Some(format!(
                "{name} mixes two ways of writing {things}s, as in “{one}” and “{other}”. Make them alike first."
            ))
        } else {
            let open = self.either.as_ref().filter(|_| proven.is_none() && habit.is_none());
            open.map(|cell| format!("“{cell}” in {name} could be either of two {things}s. {ways}."))
        };
        let has_one_way = self.readings[0] == self.readings[1];
        let is_worth_telling =
            has_one_way || self.either.is_some() || proven.is_some_and(|proven| proven != Reading::PLAIN_NUMBER);
        let style = reading.in_words().filter(|_| is_worth_telling && doubt.is_none());
        let mut notes: Vec<_> = style.map(|style| format!("{name} is read {style}")).into_iter().collect();
        if let Some(stray) = &self.stray {
            let cells = counted(self.strays, "cell");
            notes.push(format!("{cells} in {name} with no {things}, such as “{stray}”, cannot be compared"));
        }
        Survey {
            like: self.only.iter().chain([&self.like]).flatten().next().cloned().unwrap_or_default(),
            is_proven: proven.is_some(),
            doubt: doubt.map(|doubt| Cause::Ambiguous.because(doubt)),
            notes,
            ..Survey::certain(reading)
        }
    }
}
