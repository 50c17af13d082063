//! The skills that read tables. Each is a query, whose tables may be in databases, sheets, other skills or earlier steps.

mod disagreement;
mod join;
mod matching;
mod names;
mod narrowing;
mod reconcile;
mod run;
mod sheet;

use std::sync::Arc;

use belay_executor::{Binding, Bound, Impact, Place, Previewing, Result, Stage};
use belay_intent::{Cause, Condition, Expr, Filter, Select, Statement, Step, Table, TableName};
use belay_query::{Guest, Purpose, with_following};
use serde_json::json;

pub use join::join;
pub use reconcile::reconcile;

use crate::database::{Database, Needs, Wishes};
use crate::location::Location;
use crate::reading::Habits;
use crate::sheet::Recent;
use run::Run;
use sheet::SheetTable;

/// A query whose names have been found.
struct Search {
    /// Its tables are those of `databases` by their full names, and `givens` by their number.
    select: Select,
    databases: Vec<(Place, Database)>,
    givens: Vec<Given>,
    wishes: Wishes,
    reads: Vec<Impact>,
}

/// Rows that are in no database.
enum Given {
    /// Those that the step takes.
    Input,
    Step(usize),
    /// What another skill finds.
    Found(Box<Bound>),
    Sheet(SheetTable),
}

pub fn find(
    table: String,
    conditions: &[Condition],
    habits: Habits,
    recent: &Arc<Recent>,
    binding: &Binding,
) -> Result<Bound> {
    let filter = Some(Expr::of_conditions(conditions)?).filter(|_| !conditions.is_empty());
    let mut select = Select { filter, ..Select::all_of(TableName::Named(table)) };
    // So that `orders.status` is never taken for the table's own name and one of its columns.
    select.from[0].alias = Some(String::new());
    query(select, habits, recent, binding)
}

pub fn query(select: Select, habits: Habits, recent: &Arc<Recent>, binding: &Binding) -> Result<Bound> {
    Search::bind(select, habits, recent, binding)?.into_step(binding)
}

impl Search {
    fn bind(mut select: Select, habits: Habits, recent: &Arc<Recent>, binding: &Binding) -> Result<Self> {
        let copies = |skill: &&str| ["db.import", "db.append", "report.export"].contains(skill);
        let wishes = Wishes {
            named: [binding.fields_named, &select.fields()].concat(),
            wanted: binding.fields_wanted.to_vec(),
            needs: Needs { gives_bytes: binding.later_skills.iter().any(copies), joins: select.tables().len() > 1 },
            are_only_changed: matches!(binding.later_skills, ["db.update" | "db.delete"]),
            habits,
        };
        let mut search =
            Self { select: Select::default(), databases: Vec::new(), givens: Vec::new(), wishes, reads: Vec::new() };
        select.change_each(&mut |query| {
            (0..query.from.len()).try_for_each(|at| search.place(query, at, recent, binding))
        })?;
        Ok(Self { select, ..search })
    }

    /// Finds the table at that position in the query's FROM.
    fn place(&mut self, query: &mut Select, at: usize, recent: &Arc<Recent>, binding: &Binding) -> Result<()> {
        query.from[at].alias = query.from[at].name().map(str::to_owned);
        let given = match query.from[at].table.clone() {
            TableName::Query(_) | TableName::Combined(..) => return Ok(()),
            TableName::Given(_) => Given::Input,
            TableName::Step(number) => Given::Step(number - 1),
            TableName::Named(name) if binding.package().finder(&name).is_some() => {
                found(&name, None, query, at, binding)?
            }
            TableName::Within(name, place) => found(&name, Some(place), query, at, binding)?,
            TableName::Named(path) => match Location::of(&path, binding.world)? {
                Location::File => Given::Sheet(SheetTable::open(&path, recent, &self.wishes, binding.world)?),
                Location::Table(place, table) => {
                    query.from[at].table = TableName::Named(self.open(place, &table, binding)?);
                    return Ok(());
                }
            },
        };
        match &given {
            Given::Found(search) => self.reads.extend(search.reads.clone()),
            Given::Sheet(sheet) => self.reads.push(finding_in(sheet.place())),
            Given::Input | Given::Step(_) => {}
        }
        query.from[at].table = TableName::Given(self.givens.len());
        self.givens.push(given);
        Ok(())
    }

    /// Returns the table's full name.
    fn open(&mut self, place: &Place, table: &str, binding: &Binding) -> Result<String> {
        let at = self.databases.iter().position(|(known, _)| known.id == place.id).unwrap_or(self.databases.len());
        if at == self.databases.len() {
            self.databases.push((place.clone(), Database::as_planned_with(place, self.wishes.habits, binding)?));
            self.reads.push(finding_in(place.name.clone()));
        }
        Ok(format!("{}.{}", place.name, self.databases[at].1.relation(table)?.name))
    }

    /// What it would give, with no row read.
    fn schema(&mut self, binding: &Binding) -> Result<belay_intent::Schema> {
        let empty = |given: &Given| match given {
            Given::Input => Ok(Guest::empty(binding.input)),
            Given::Step(index) => Ok(Guest::empty(binding.earlier_outputs[*index])),
            Given::Found(search) => Ok(Guest::empty(search.schema())),
            Given::Sheet(sheet) => sheet.outline(binding.world),
        };
        let guests = self.givens.iter().map(empty).collect::<Result<_>>()?;
        let mut run = Run::new(&mut self.databases, &self.wishes, binding.world, None);
        Ok(run.query(self.select.clone(), guests, Purpose::Step)?.table.schema)
    }

    fn into_step(mut self, binding: &Binding) -> Result<Bound> {
        let (schema, reads) = (self.schema(binding)?, std::mem::take(&mut self.reads));
        let bound = Bound::new(schema, |input, previewing| {
            let (select, purpose) = with_following(self.select.clone(), previewing);
            self.run(select, purpose, input, previewing)
        });
        Ok(reads.into_iter().fold(bound, Bound::reading))
    }

    fn run(self, select: Select, purpose: Purpose, mut input: Table, previewing: &mut Previewing) -> Result<Table> {
        let mut guests = Vec::new();
        for given in self.givens {
            guests.push(match given {
                Given::Input => std::mem::take(&mut input).into(),
                Given::Step(index) => previewing.rows_of(index).into(),
                Given::Found(search) => previewing.whole(*search, &select)?.into(),
                Given::Sheet(sheet) => sheet.load(select.takes_unnamed_columns(), previewing)?,
            });
        }
        let drafted = |(place, planned): (Place, Database)| Ok((planned.into_drafted(&place, previewing)?, place));
        let databases: Result<Vec<_>> = self.databases.into_iter().map(drafted).collect();
        let mut databases: Vec<_> = databases?.into_iter().map(|(database, place)| (place, database)).collect();
        let (world, watch) = (previewing.world, previewing.watch);
        let carry_on = || watch.advance(Stage::Looking, 0, None);
        let mut run = Run::new(&mut databases, &self.wishes, world, Some(&carry_on));
        if purpose == Purpose::Answer || previewing.is_only_sent() {
            disagreement::in_the_table_of(&select, &mut run)?.into_iter().for_each(|note| previewing.assume(note));
        }
        let mut found = run.query(select, guests, purpose)?;
        if purpose == Purpose::Answer {
            names::add_linked_names(&mut found.table, &mut run)?;
        }
        run.notes.iter().for_each(|note| previewing.assume(note));
        Ok(found.tell(previewing))
    }
}

fn finding_in(place: String) -> Impact {
    Impact { places: vec![place], same_as: Some("db.find"), ..Impact::default() }
}

/// Has the skill that finds the table's rows do so, narrowed by the conditions that it can test itself.
fn found(table: &str, mut place: Option<String>, query: &mut Select, at: usize, binding: &Binding) -> Result<Given> {
    let package = binding.package();
    let unknown = || Cause::UnknownName.because(format!("“{table}” is no table that can be read within a place."));
    let finder = package.finder(table).ok_or_else(unknown)?;
    let schema = belay_intent::Schema { fields: package.fields_of(&finder.gives).to_vec(), ..Default::default() };
    let own_name = |name: &str| Some(schema.fields[schema.index_of(name).ok()?].name.clone());
    let conditions = narrowing::take_conditions(query, at, &own_name);
    Filter::bind(&conditions, &schema, binding.world.now.datetime())?;
    let mut step = Step::new(&finder.id).with("where", json!(conditions));
    if let Some(Statement::Table { located_by, args, .. }) = &finder.sql {
        place = place.or_else(|| narrowing::required_value(&conditions, located_by.as_ref()?));
        step.args.extend(args.clone());
    }
    step.args.extend(place.map(|place| ("in".to_owned(), place.into())));
    Ok(Given::Found(Box::new(binding.search(&step)?)))
}
