//! The skill that turns a table into rows.

use std::sync::Arc;

use belay_disk::{Draft, Tree};
use belay_executor::{Binding, Bound, Place, Previewing, Result, Stage};
use belay_intent::{Condition, Filter, Formula, Operator, Row, Schema, Shape, Source, Table, loosely};
use serde::Deserialize;

use crate::database::{Database, Scope, Search};
use crate::derived::{self, LINE_TOTAL};
use crate::location::Location;
use crate::reading::{Habits, Mark, Order, Survey};
use crate::sheet::{Loaded, LoadedColumn, Recent};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Find {
    pub r#in: String,
    r#where: Vec<Condition>,
    day_first: Option<bool>,
    decimal_comma: Option<bool>,
}

impl Find {
    pub fn all_of(table: String) -> Self {
        Self { r#in: table, ..Self::default() }
    }

    pub fn bind(self, recent: &Arc<Recent>, binding: &Binding) -> Result<Bound> {
        match Location::of(&self.r#in, binding.world)? {
            Location::Table(place, table) => self.in_database(place, &table, binding),
            Location::File => self.in_sheet(recent.clone(), binding),
        }
    }

    fn habits(&self) -> Habits {
        Habits {
            mark: self.decimal_comma.map(|comma| if comma { Mark::Comma } else { Mark::Point }),
            order: self.day_first.map(|day| if day { Order::DayFirst } else { Order::MonthFirst }),
        }
    }

    fn schema(&self, name: String, fields: Vec<belay_intent::Field>) -> Schema {
        let source = Source {
            path: self.r#in.clone(),
            name,
            is_whole: self.r#where.is_empty(),
            detail: Arc::new(self.habits()),
        };
        Schema { fields, noun: "row".into(), source: Some(source) }
    }

    fn in_database(self, place: &Place, table: &str, binding: &Binding) -> Result<Bound> {
        let mut database = Database::as_planned_with(place, self.habits(), binding)?;
        let place = place.clone();
        let gives_bytes =
            binding.later_skills.iter().any(|skill| ["db.import", "db.append", "report.export"].contains(skill));
        let (relation, named, wanted) =
            (database.relation(table)?, binding.fields_named.to_vec(), binding.fields_wanted.to_vec());
        let fields = Scope::new(relation.clone(), true).fields(&mut database, &named, &wanted)?;
        let schema = self.schema(relation.name.clone(), fields.into_iter().map(|(field, _)| field).collect());
        let (filter, carried) = (Filter::bind(&self.r#where, &schema, binding.world.now.datetime())?, schema.carried());
        Ok(Bound::new(carried.clone(), move |_, previewing| {
            let mut database = database.into_drafted(&place, previewing)?;
            let (following, watch) = (previewing.following().to_vec(), previewing.watch);
            let (is_for_show, limits) = (previewing.is_for_show(), previewing.world.limits);
            let search = Search {
                relation,
                named: &named,
                wanted: &wanted,
                filter,
                following: &following,
                is_for_show,
                gives_bytes,
                limits,
            };
            let found =
                database.watched(&|| watch.advance(Stage::Looking, 0, None), |database| search.run(database))?;
            tell(&found.surveys, previewing)?;
            previewing.absorb(found.absorbed);
            found.total.into_iter().for_each(|total| previewing.stop_short_of(total));
            let schema = following[..found.absorbed].iter().fold(carried, |schema, shape| shape.schema_after(&schema));
            Ok(Table { schema, rows: found.rows })
        }))
    }

    fn in_sheet(self, recent: Arc<Recent>, binding: &Binding) -> Result<Bound> {
        let sheet = recent.sheet(&self.r#in, self.habits(), &mut Tree::new(binding.world))?;
        let names = sheet.column_names();
        let all: Vec<_> = (0..names.len()).collect();
        let loaded: Loaded = sheet.load(&all, binding.world, &|| Ok(()))?;
        let fields = names.iter().zip(&loaded.columns).map(|(name, column)| column.survey.field(name)).collect();
        let (own, guessed) = (self.schema(sheet.name(), fields), sheet.fields());
        let mut named: Vec<_> = binding.fields_named.iter().map(|name| loosely(name)).collect();
        let factors = derived::factors(&names);
        let factors = factors.filter(|_| named.iter().any(|name| name == LINE_TOTAL));
        named.extend(factors.iter().flatten().map(|name| loosely(name)));
        let factor = |name: &String| own.index_of(name).map(|field| Box::new(Formula::Field(field)));
        let line_total = factors.map(|[quantity, price]| -> Result<_> {
            Ok(Formula::Operation(factor(&quantity)?, Operator::Times, factor(&price)?))
        });
        let line_total = line_total.transpose()?;
        let schema = line_total
            .clone()
            .map_or(own.clone(), |formula| Shape::Compute { name: LINE_TOTAL.into(), formula }.schema_after(&own));
        let filter = Filter::bind(&self.r#where, &schema, binding.world.now.datetime())?;
        Ok(Bound::new(schema.clone(), move |_, previewing| {
            let current = Draft::during(previewing, |draft| recent.sheet(&self.r#in, self.habits(), &mut draft.tree))?;
            if current.fields() != guessed {
                return Err(belay_intent::Cause::Impossible
                    .because(format!("{} has other columns by now. Ask again.", self.r#in))
                    .into());
            }
            let loaded = current.load(&all, previewing.world, &|| previewing.watch.advance(Stage::Looking, 0, None))?;
            loaded.notes.iter().for_each(|note| previewing.assume(note));
            for (name, column) in names.iter().zip(&loaded.columns) {
                if named.contains(&loosely(name)) || column.survey.doubt.is_none() {
                    tell([&column.survey], previewing)?;
                } else {
                    previewing.assume(format!("{name} can be read in two ways, so it is left as text"));
                }
            }
            let mut rows = Vec::new();
            for done in 0..loaded.count {
                let cells =
                    loaded.columns.iter().map(|column: &Arc<LoadedColumn>| column.values[done].clone()).collect();
                let mut row = Row { cells, item: Some((loaded.items)(done)) };
                if done % 4096 == 0 {
                    previewing.watch.advance(Stage::Looking, done, None)?;
                }
                row.cells.extend(line_total.as_ref().map(|formula| formula.of(&row)));
                rows.extend(filter.holds(&row).then_some(row));
                previewing.world.limits.admit_rows(rows.len())?;
            }
            Ok(Table { schema, rows })
        }))
    }
}

/// Shows how the columns that the plan uses are read, or stops at one that is in doubt.
fn tell<'a>(surveys: impl IntoIterator<Item = &'a Survey>, previewing: &mut Previewing) -> Result<()> {
    for survey in surveys {
        survey.doubt.clone().map_or(Ok(()), Err)?;
        survey.notes.iter().for_each(|note| previewing.assume(note));
    }
    Ok(())
}
