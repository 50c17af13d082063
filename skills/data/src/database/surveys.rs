//! Finding out how a table's columns are to be read.

use belay_executor::Result;

use super::dialect::Dialect;
use super::engine::listed;
use super::{Column, Database, Relation};
use crate::cell::Cell;
use crate::reading::{Habits, Mark, Reading, Survey};

/// How many rows from each end of a table show how its columns are to be read.
const ROWS_SAMPLED: usize = 200;
const ISO_DAY: &str = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*";

impl Database {
    /// The first rows, with every column.
    pub fn sample(&mut self, relation: &Relation, count: usize) -> Result<Vec<Vec<Cell>>> {
        self.ordered_sample(relation, "", count)
    }

    fn ordered_sample(&mut self, relation: &Relation, order: &str, count: usize) -> Result<Vec<Vec<Cell>>> {
        let list = listed(&relation.columns, |column| self.engine.dialect().exact(&format!("t.{}", column.sql)));
        self.engine.rows(&format!("SELECT {list} FROM {} t {order} LIMIT {count}", relation.sql), &[])
    }

    /// How each column is read.
    pub fn surveys(&mut self, relation: &Relation) -> Result<&[Survey]> {
        if !self.surveys.contains_key(&relation.name) {
            let surveys = match self.engine.dialect() {
                Dialect::Sqlite => self.surveys_by_content(relation)?,
                Dialect::Postgres { .. } => relation.columns.iter().map(survey_by_type).collect(),
            };
            self.surveys.insert(relation.name.clone(), surveys);
        }
        Ok(&self.surveys[&relation.name])
    }

    fn surveys_by_content(&mut self, relation: &Relation) -> Result<Vec<Survey>> {
        let mut rows = self.sample(relation, ROWS_SAMPLED)?;
        if let Some(first) = relation.handle.first().filter(|_| rows.len() == ROWS_SAMPLED) {
            rows.extend(self.ordered_sample(relation, &format!("ORDER BY t.{} DESC", first.sql), ROWS_SAMPLED)?);
        }
        let habits = self.habits_in_sqlite();
        let survey = |(index, column): (usize, &Column)| {
            let cells: Vec<_> = rows.iter().map(|row| &row[index]).filter(|cell| **cell != Cell::Null).collect();
            let is_declared = |parts: &[&str]| parts.iter().any(|part| column.declared.contains(part));
            let is_numeric = is_declared(&["int", "real", "floa", "doub", "num", "dec", "money"]);
            let survey = Survey::of(&column.name, &column.declared, &cells, habits);
            match survey.reading {
                _ if is_declared(&["bool"]) && cells.iter().all(|cell| cell.text().is_none()) => {
                    Survey::certain(Reading::Flag)
                }
                Reading::Date(_) | Reading::Counted(_) if !cells.is_empty() => survey,
                _ if is_numeric && 2 * cells.iter().filter_map(|cell| cell.text()).count() <= cells.len() => {
                    Survey { notes: survey.notes, ..Survey::certain(Reading::Number) }
                }
                _ => survey,
            }
        };
        Ok(relation.columns.iter().enumerate().map(survey).collect())
    }

    fn habits_in_sqlite(&self) -> Habits {
        Habits { mark: self.habits.mark.or(Some(Mark::Point)), ..self.habits }
    }

    /// Looks at all of a column whose dates or numbers are text, since a sample can miss the cell that settles its reading.
    pub(super) fn thorough_survey(&mut self, relation: &Relation, index: usize) -> Result<Survey> {
        let (sampled, column) = (self.surveys(relation)?[index].clone(), &relation.columns[index]);
        let (pattern, survey) = match sampled.reading {
            _ if self.engine.dialect() != Dialect::Sqlite => return Ok(sampled),
            Reading::Date(_) => {
                (format!("NOT GLOB '{ISO_DAY}'"), Survey::of_dates as fn(&str, &[&Cell], Habits) -> Survey)
            }
            Reading::Written(_) => ("GLOB '*[^0-9-]*'".to_owned(), Survey::of_numbers as _),
            _ => return Ok(sampled),
        };
        let sql = format!("SELECT DISTINCT t.{0} FROM {1} t WHERE t.{0} {pattern}", column.sql, relation.sql);
        let cells = self.engine.rows(&sql, &[])?.concat();
        let survey =
            survey(&column.name, &cells.iter().chain([&sampled.like]).collect::<Vec<_>>(), self.habits_in_sqlite());
        Ok(Survey { like: sampled.like, ..survey })
    }
}

fn survey_by_type(column: &Column) -> Survey {
    match column.declared.as_str() {
        "smallint" | "integer" | "bigint" | "numeric" | "real" | "double precision" | "money" => {
            Survey::certain(Reading::PLAIN_NUMBER)
        }
        "date" | "timestamp without time zone" => Survey::certain(Reading::ISO_DATE),
        "timestamp with time zone" => {
            Survey { like: Cell::Text(jiff::Timestamp::UNIX_EPOCH.to_string()), ..Survey::certain(Reading::ISO_DATE) }
        }
        "boolean" => Survey::certain(Reading::Flag),
        _ => Survey::certain(Reading::Text),
    }
}
